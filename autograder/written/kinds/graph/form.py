"""How a directed graph is typed."""

import re
from itertools import pairwise

from autograder.base.yaml_text import YamlNode
from autograder.written.reading.kind import Control, Kind, listed
from autograder.written.reading.lines import TypedLine, divided, each_line, kept_whole, lists_nothing
from autograder.written.reading.model import Reading, StoredForm, require, split_outside_brackets
from autograder.written.reading.names import Names
from autograder.written.reading.remarks import without_prose


def _read(form: StoredForm, typed: YamlNode) -> Reading:
    nodes, edges = Names.of(form), set()

    def read_line(line: TypedLine) -> None:
        if len(line.cells) == 2:
            edges.add((nodes.one(line.cells[0]), nodes.one(line.cells[1])))
            return
        text = kept_whole(without_prose(line.text, nodes.spellings), divided(nodes.names))
        for path in split_outside_brackets(re.sub(r",? and ", ",", text), ",;"):
            pieces = re.split(r"(-+>|=>|→|<-+|←)", without_prose(path, nodes.spellings))
            require(pieces[1:], "write each edge with an arrow, as A -> B")
            for arrow, (left, right) in zip(pieces[1::2], pairwise(map(nodes.one, pieces[::2]))):
                edges.add((right, left) if arrow[0] in "<←" else (left, right))

    problems = () if lists_nothing(typed) else each_line(typed, " -> ", read_line)
    if problems:
        return Reading(None, "unreadable", problems)
    return Reading(edges, ", ".join(sorted(map(" -> ".join, edges))) or "no edges")


def _expected(form: StoredForm) -> list[str]:
    return [f"A line for each edge: `- FROM -> TO`. Nodes: {listed(form['options'])}."]


def _control(form: StoredForm) -> Control:
    ends = [{"name": name, "options": form["options"]} for name in ("from", "to")]
    return {"type": "lines", "columns": ends, "joint": "->", "none": "There are no edges"}


KIND = Kind(_read, _expected, _control, lambda form: [None], may_be_empty=True)

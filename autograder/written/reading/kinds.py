"""Reading an answer of any form, and the readers of those that hold other answers."""

import re
from collections.abc import Callable, Mapping, Sequence

from autograder.written.expressions.tree import Unreadable
from autograder.written.reading import formulas, lists, values
from autograder.written.reading.model import (
    Form,
    Reading,
    flat,
    is_blank,
    problem,
    says_nothing,
    split_outside_brackets,
)
from autograder.written.reading.names import Names
from autograder.yaml_text import Node

MAY_BE_EMPTY = ("set", "transitions", "graph", "either")
_NEXT_NAME = re.compile(r"(?:[,;\n]\s*|\s+and\s+|\s+)(?=([^\s,;:=()]+(?:\([^()]*\))?)\s*[:=])")


def read(form: Form, *typed: Node) -> Reading:
    """An answer that was given more than once must read the same each time."""
    given = [node for node in typed if not _is_blank_for(form, node)]
    readings = [_read(form, node) for node in given[:5]]
    for node, reading in zip(given[1:], readings[1:]):
        if reading.shown != readings[0].shown:
            why = f"line {given[0].line} gives a different answer to the same thing. Keep one of them"
            return Reading(None, "unreadable", (problem(node.line, flat(node), why),))
    return readings[0] if readings else Reading()


def _is_blank_for(form: Form, node: Node) -> bool:
    if node.items == [] or node.pairs == []:
        return form["kind"] not in MAY_BE_EMPTY
    if form["kind"] in ("set", "choice", "actions", "number", "formula") and node.pairs:
        return False  # {a, b} is a mapping with no values.
    return is_blank(node) and node.text not in form.get("options", ())


def _read(form: Form, node: Node) -> Reading:
    try:
        return _READERS[form["kind"]](form, node)
    except Unreadable as error:
        return Reading(None, "unreadable", (problem(node.line, flat(node), error),))


def _pieces(text: str, *counts: int) -> list[str]:
    """A row on one line, with whichever separator gives it the right length."""
    text = text.strip().strip("|")
    if counts[0] > 1 and re.fullmatch(r"\([^()]*,[^()]*\)", text):
        text = text[1:-1]
    if same := re.fullmatch(r"(?i)(?:all\s+(\S+)|(0))", text):
        return [same[1] or same[2]] * counts[0]
    ways = [split_outside_brackets(text, separator) for separator in ("\n", ";", "|")]
    ways += [re.split(r",\s+(?![^()]*\))", text), split_outside_brackets(text, ",")]
    ways.append([] if re.search(r",\s|[;|]", text) else text.split())
    separated = max(ways[:5], key=len)
    fitting = (pieces for count in counts for pieces in ways if len(pieces) == count)
    return next(fitting, separated if separated[1:] else ways[5] or separated)


def _named_pieces(node: Node, names: Names) -> list[tuple[Node, Node]] | None:
    """From `A = 1, B = 2` or `A:1 B:2`. YAML also joins such lines with spaces."""
    text = re.sub("[ \t]+", " ", (node.text or "")[:2000])
    text = _NEXT_NAME.sub(lambda gap: "\n" if names.find(gap[1]) else gap[0], text)
    pieces = re.split(r"(?:[,;]\s+|[;\n]\s*)(?![^()]*\))|\s+(?=\w+:\S)", text.strip())
    matches = [re.fullmatch(r"([^:=]+)[:=](.*)", piece) for piece in pieces]
    pairs = [
        (Node(node.line, m[1]), Node(node.line, m[2].strip())) for m in matches if m and names.find(m[1])
    ]
    return pairs if len(pairs) == len(pieces) else None


def _argument(key: Node) -> str:
    """A from V(A)."""
    match = re.fullmatch(r"[^()]{0,8}\((.*)\)", flat(key, 200))
    return match[1] if match else ""


def _named_by(keys: list[Node], names: Names) -> list[str | None]:
    """A key that is only like a name stands for it if no other key might."""
    found = [names.find(flat(key, 200)) or names.find(_argument(key)) for key in keys]
    if len(keys) > 2 * len(names.names):  # Each guess takes time.
        return found
    likely = [name or names.find_like(flat(key, 200)) for name, key in zip(found, keys)]
    return [like if likely.count(like) == 1 else name for name, like in zip(found, likely)]


def _without_terminals(
    items: list[Node], labels: Sequence[str], orders: Sequence[Sequence[str]]
) -> list[Node]:
    """A row may list the terminal states too, each with a 0 or nothing. The first order to fit is taken."""
    for states in orders:
        ends = (item for s, item in zip(states, items) if s not in labels)
        if len(items) == len(states) and all(
            is_blank(end) or says_nothing(end) or re.fullmatch(r"0([.,]0+)?", flat(end)) for end in ends
        ):
            return [item for s, item in zip(states, items) if s in labels]
    return items


def by_name(
    node: Node, labels: Sequence[str], orders: Sequence[Sequence[str]], aliases: Mapping[str, str]
) -> tuple[dict[str, list[Node]], list[str]]:
    """What was typed for each label, by name or else in order, and the problems."""
    names, pairs = Names(labels, aliases), node.pairs
    if node.items and all(len(item.pairs or ()) == 1 for item in node.items):
        pairs = [pair for item in node.items for pair in item.pairs or ()]
        pairs = pairs if any(names.find(flat(key)) for key, _ in pairs) else None
    if (
        pairs and len(pairs) == 1 and ":" in (pairs[0][1].text or "")
    ):  # YAML takes `A: 1, B: 2` for one pair at best.
        pairs = _named_pieces(Node(node.line, flat(node, 2000)), names) or pairs
    if pairs := pairs or _named_pieces(node, names):
        found: dict[str, list[Node]] = {}
        problems: list[str] = []
        for name, (key, value) in zip(_named_by([key for key, _ in pairs], names), pairs):
            if name is not None:
                found.setdefault(name, []).append(value)
            elif len(problems) < 10:
                problems.append(f"line {key.line}: {names.unknown(flat(key, 200))}, so it was left out.")
        return found, problems
    items = node.items or [
        Node(node.line, piece)
        for piece in _pieces(flat(node, 2000), len(labels), *(len(order) for order in orders if order))
    ]
    items = _without_terminals(items, labels, orders)
    if len(labels) == 1 and len(items) > 1:
        items = [node]
    if len(items) != len(labels):
        raise Unreadable(
            f"it has {len(items)} entries, where there should be one for each of {', '.join(labels)}"
        )
    return {name: [item] for name, item in zip(labels, items)}, []


def _read_row(form: Form, node: Node) -> Reading:
    """Only the key can tell whether a row with a 0 at each end has its terminal state first or last."""
    cells, states = form["cells"], form.get("states", [])
    orders = [states, [*cells, *(s for s in states if s not in cells)]]
    reading = _read_named(cells, node, True, orders, form.get("aliases", {}))
    if not states or orders[0] == orders[1]:
        return reading
    other = _read_named(cells, node, True, orders[::-1], form.get("aliases", {}))
    if other.shown == reading.shown:
        return reading
    doubt = f" (or with the last 0, not the first, for state {', '.join(orders[1][len(cells) :])})"
    return reading._replace(shown=reading.shown + doubt, other=other)


def _read_named(
    forms: Mapping[str, Form],
    node: Node,
    one_line: bool = False,
    orders: Sequence[Sequence[str]] = (),
    aliases: Mapping[str, str] = {},
) -> Reading:
    found, problems = by_name(node, list(forms), orders, aliases)
    readings = {name: read(form, *found.get(name, ())) for name, form in forms.items()}
    problems += [each for reading in readings.values() for each in reading.problems]
    if all(reading.value is None for reading in readings.values()):
        return Reading(None, "unreadable" if problems else "blank", tuple(problems))
    shown = [named(name, reading.shown) for name, reading in readings.items()]
    one_line = one_line and sum(map(len, shown)) <= 100
    return Reading(
        readings, "{" + "; ".join(shown) + "}" if one_line else "\n" + "\n".join(shown), tuple(problems)
    )


def named(name: str, shown: str) -> str:
    """What starts on a new line is indented under the name."""
    return f"{name}:" + (shown if shown.startswith("\n") else f" {shown}").replace("\n", "\n  ")


def row_forms(form: Form) -> dict[str, Form]:
    columns = {name: form[name] for name in ("states", "aliases") if name in form}
    return {name: {"kind": "row", "cells": cells, **columns} for name, cells in form["rows"].items()}


def _regrouped(node: Node, rows: Names) -> Node:
    """A table that was typed by columns, or cell by cell as Q(s, a) or V1(s), with its rows outermost."""
    cells = []
    for key, inner in node.pairs or ():
        if len(place := split_outside_brackets(_argument(key), ",")) == 2:
            cells.append((Node(key.line, place[0]), Node(key.line, place[1]), inner))
        elif place[0] and rows.find(head := flat(key, 200).partition("(")[0]) and not inner.pairs:
            cells.append((Node(key.line, head), Node(key.line, place[0]), inner))
        else:
            cells += [(row, key, cell) for row, cell in inner.pairs or ()]
    grouped: dict[str | None, tuple[Node, list[tuple[Node, Node]]]] = {}
    for row, column, cell in cells:
        grouped.setdefault(rows.find(flat(row, 200)), (row, []))[1].append((column, cell))
    if not grouped or None in grouped:
        return node
    return Node(node.line, pairs=[(row, Node(row.line, pairs=pairs)) for row, pairs in grouped.values()])


def _read_table(form: Form, node: Node) -> Reading:
    rows = Names(form["rows"])
    if not any(rows.find(flat(key, 200)) for key, _ in node.pairs or ()):
        node = _regrouped(node, rows)
    if len(rows.names) == 1 and node.pairs:  # The only row may go unnamed.
        columns = Names(form["rows"][rows.names[0]], form.get("aliases", {}))
        if all(columns.find(flat(key, 200)) and not rows.find(flat(key, 200)) for key, _ in node.pairs):
            node = Node(node.line, pairs=[(Node(node.line, rows.names[0]), node)])
    table = _read_named(row_forms(form), node)
    if not any(row.other for row in (table.value or {}).values()):
        return table
    return table._replace(other=table._replace(value={r: row.other or row for r, row in table.value.items()}))


def _read_fields(form: Form, node: Node) -> Reading:
    """One line `a <= U <= b` gives two fields that are bounds."""
    ends = {field.get("bound"): name for name, field in form["fields"].items()}
    if node.text and ends.keys() == (bounds := formulas.bounds_in(node.text)).keys():
        node = Node(
            node.line, pairs=[(Node(node.line, ends[end]), Node(node.line, x)) for end, x in bounds.items()]
        )
    return _read_named(form["fields"], node, aliases=form.get("aliases", {}))


def _read_either(form: Form, node: Node) -> Reading:
    """Its value lists (form, reading). The one shown is the most complete, never the most right."""
    readings = [(each, read(each, node)) for each in form["forms"]]
    best = min(
        (r for _, r in readings), key=lambda r: (r.value is None, len(r.problems), r.shown.count("blank"))
    )
    return best._replace(value=None if best.value is None else readings)


_READERS: Mapping[str, Callable[[Form, Node], Reading]] = {
    "number": values.read_number,
    "choice": values.read_choice,
    "actions": values.read_choice,
    "set": values.read_set,
    "formula": formulas.read_formula,
    "condition": formulas.read_condition,
    "equation": formulas.read_equation,
    "function": values.read_function,
    "transitions": lists.read_transitions,
    "graph": lists.read_graph,
    "mdp": lists.read_mdp,
    "integer policy": lists.read_integer_policy,
    "row": _read_row,
    "fields": _read_fields,
    "table": _read_table,
    "either": _read_either,
}

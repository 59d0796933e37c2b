"""Entries that are typed without their names: in order, or where they stand in the question's drawing."""

import re
from collections.abc import Collection, Sequence

from autograder.base.yaml_text import YamlNode
from autograder.written.expressions.tree import Unreadable
from autograder.written.reading.model import StoredForm, flat, is_blank, says_nothing, split_outside_brackets

_WALL = re.compile(r"(?i)#+|x|wall|[■█]")
_MAX_LENGTH = 4000


def in_order(
    node: YamlNode, form: StoredForm, labels: Sequence[str], orders: Sequence[Sequence[str]]
) -> dict[str, YamlNode]:
    """What was typed for each label."""
    layout: Sequence[Sequence[str | None]] = form.get("layout", [])
    lines = node.items or [YamlNode(node.line, x) for x in flat(node, _MAX_LENGTH).split("\n") if x.strip()]
    items = node.items or [
        YamlNode(node.line, piece)
        for piece in _pieces(flat(node, _MAX_LENGTH), len(labels), *(len(order) for order in orders if order))
    ]
    items = _without_terminals(items, labels, orders)
    in_rows = len(lines) == len(layout) > 1 and any(_entries(line)[1:] for line in lines)
    rows = [_fitted(line, squares, form) for line, squares in zip(lines, layout) if in_rows]
    if in_rows and None not in rows:
        return {s: entry for row in rows for s, entry in (row or {}).items()}
    if len(items) == len(labels) and not (layout and any(_is_wall(item, form) for item in items)):
        return dict(zip(labels, items))
    every = [s for squares in layout for s in squares]
    if layout and (whole := _fitted(node, every, form)):
        return whole
    if len(labels) == 1:
        return {labels[0]: node}
    why = f"it has {len(items)} entries, where there should be one for each of {', '.join(labels)}"
    if in_rows:
        why = f"row {rows.index(None) + 1} should have an entry for each of its {len(layout[0])} squares"
    raise Unreadable(f"{why}. A # may start a comment, so write a wall as X" if None in every else why)


def _is_wall(entry: YamlNode, form: StoredForm) -> bool:
    text = flat(entry, 20).strip()
    options: Collection[str] = next(iter(form["cells"].values())).get("options", ())
    return bool(_WALL.fullmatch(text)) and text.lower() not in map(str.lower, options)


def _fitted(node: YamlNode, squares: Sequence[str | None], form: StoredForm) -> dict[str, YamlNode] | None:
    """With every square, or less the walls, then what is not asked, then the states that offer no choice."""
    cells = form["cells"]
    asked = [s for s in squares if s in cells]
    forced = {s for s in form.get("forced", ()) if s in cells and cells[s]["kind"] != "number"}
    marked = [s for s in asked if s not in forced or forced == cells.keys()]
    entries = _entries(node)
    unwalled = [entry for entry in entries if not _is_wall(entry, form)]
    for states in squares, [s for s in squares if s is not None], asked, marked:
        for typed in entries, unwalled:
            found = {s: entry for s, entry in zip(states, typed) if s is not None and s in marked}
            if len(typed) == len(states) and not any(_is_wall(x, form) for x in found.values()):
                return found
    return None


def _entries(node: YamlNode) -> list[YamlNode]:
    if node.items:
        return node.items
    text = flat(node, _MAX_LENGTH).strip().strip("|[]")
    separator = next((each for each in (r"[;|]", r",\s", r"\s") if re.search(each, text)), ",")
    return [
        YamlNode(node.line, piece.strip()) for piece in re.split(rf"{separator}|\n", text) if piece.strip()
    ]


def _pieces(text: str, *counts: int) -> list[str]:
    """A row on one line, with whichever separator gives it the right length."""
    text = text.strip().strip("|")
    if counts[0] > 1 and re.fullmatch(r"\([^()]*,[^()]*\)|\[[^\[\]]*,[^\[\]]*\]", text):
        text = text[1:-1]
    if same := re.fullmatch(r"(?i)(?:all\s+(\S+)|(0))", text):
        return [same[1] or same[2]] * counts[0]
    ways = [split_outside_brackets(text, separator) for separator in ("\n", ";", "|")]
    ways += [re.split(r",\s+(?![^()]*\))", text), split_outside_brackets(text, ",")]
    ways.append([] if re.search(r",\s|[;|]", text) else text.split())
    if re.fullmatch(r"[A-Z]+|[←↑→↓<^>v]+", text):  # Initials or arrows, run together.
        ways.append(list(text))
    separated = max(ways[:5], key=len)
    fitting = (pieces for count in counts for pieces in ways if len(pieces) == count)
    return next(fitting, separated if separated[1:] else ways[5] or separated)


def _without_terminals(
    items: list[YamlNode], labels: Sequence[str], orders: Sequence[Sequence[str]]
) -> list[YamlNode]:
    """A row may list the terminal states too, each with a 0 or nothing. The first order to fit is taken."""
    for states in orders:
        ends = (item for s, item in zip(states, items) if s not in labels)
        if len(items) == len(states) and all(
            is_blank(end) or says_nothing(end) or re.fullmatch(r"0([.,]0+)?", flat(end)) for end in ends
        ):
            return [item for s, item in zip(states, items) if s in labels]
    return items

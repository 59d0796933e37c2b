"""The result of reading one answer."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from autograder.base.text import clip
from autograder.base.yaml_text import YamlNode
from autograder.written.expressions.tree import Expression, Unreadable

StoredForm: TypeAlias = Mapping[str, Any]
RULE = re.compile(r"[\s|:+]*-{2}[-\s|:+]*")  # Under the header of a table.
BLANKS = ("", "?", "...", "-", "todo")
NOTHING = (
    *("none", "nothing", "nowhere", "no pairs", "none of them", "there are none"),
    *("empty", "empty set", "the empty set", "{}", "[]", "∅", "ø", "\\emptyset", "\\varnothing"),
)


class Reading(NamedTuple):
    """With no value it is blank, unless it has problems. A table's value holds a Reading for each cell."""

    value: Any = None
    shown: str = "blank"
    problems: tuple[str, ...] = ()
    other: Reading | None = None  # Of a row or table that reads differently with its terminal states last.
    formulas: tuple[tuple[str, Expression], ...] = ()  # To typeset, each with the name of its place.


class Amount(NamedTuple):
    number: Fraction
    roundings: int  # How many decimals that may have been rounded went into it.


def problem(line: int, typed: str, why: object) -> str:
    return f"line {line}: cannot read {clip(' '.join(typed.split()), 60)!r}: {clip(str(why), 400)}."


def is_blank(node: YamlNode) -> bool:
    if node.items is not None:
        return bool(node.items) and all(map(is_blank, node.items))
    if node.pairs is not None:
        return bool(node.pairs) and all(is_blank(value) for _, value in node.pairs)
    return node.text is None or node.text[:100].strip().lower() in BLANKS


def says_nothing(node: YamlNode) -> bool:
    """An empty set or list, which is an answer where a blank is not."""
    return node.items == [] or node.pairs == [] or flat(node).strip().rstrip(".").lower() in NOTHING


def _words(node: YamlNode) -> Iterator[str]:
    if node.text is not None:
        yield node.text
    for i, item in enumerate(node.items or ()):
        yield ", " if i else ""
        yield from _words(item) if item.items is None else ("(", *_words(item), ")")
    for i, (key, value) in enumerate(node.pairs or ()):
        yield ", " if i else ""
        yield from _words(key)
        if value != YamlNode(value.line):
            yield ": "
            yield from _words(value)


def flat(node: YamlNode, limit: int = 20_000) -> str:
    """As one text again, where YAML saw a list or mapping in `[u - v]` or `{a, b}`. Cut after the limit."""
    pieces, length = [], 0
    for piece in _words(node):
        pieces.append(piece)
        if (length := length + len(piece)) > limit:
            break
    return "".join(pieces)[: limit + 1]


def change_in_depth(character: str) -> int:
    if character in "([{":
        return 1
    return -1 if character in ")]}" else 0


def split_outside_brackets(text: str, separators: str) -> list[str]:
    pieces, start, depth = [], 0, 0
    for at, character in enumerate(text):
        depth += change_in_depth(character)
        if character in separators and depth <= 0:
            pieces.append(text[start:at].strip())
            start = at + 1
    return [*pieces, text[start:].strip()]


def require(holds: object, why: str) -> None:
    if not holds:
        raise Unreadable(why)

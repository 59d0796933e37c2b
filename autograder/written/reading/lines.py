"""Answers that are typed a line at a time."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from autograder.base.yaml_text import YamlNode
from autograder.written.expressions.tree import Unreadable
from autograder.written.reading.model import (
    RULE,
    flat,
    is_blank,
    problem,
    require,
    says_nothing,
    split_outside_brackets,
)
from autograder.written.reading.remarks import without_prose

MAX_LINES = 1000
MAX_LINE_LENGTH = 300
_MOST_COLUMNS = 10
_NEXT_ENTRY = re.compile(r"(?<=[\ds)])[,;]? (?=[TPR]\(\(?[^()]*,)")
_BULLET = re.compile(r"^\s*([-+*–—]\s|\d{1,3}[.)]\s(?=.*,)|[•◦▪‣·●])")
_BRACKETED = r"\(((?:[^()]|\([^()]*\))*)\)"  # One pair, which may hold states such as (1, 2).


class TypedLine(NamedTuple):
    number: int
    text: str
    cells: tuple[str, ...] = ()  # Where YAML has kept them apart, so that a name may hold any sign.


def _lines(node: YamlNode, joint: str, path: str = "") -> Iterator[TypedLine]:
    """A line for each item of a list, line of a text, or path through nested mappings."""
    for key, value in node.pairs or ():
        yield from _lines(value, joint, path + flat(key, MAX_LINE_LENGTH) + joint)
    for item in node.items or ():
        if item.items is None:
            yield from _lines(item, joint, path)
        else:
            cells = tuple(flat(each, MAX_LINE_LENGTH) for each in item.items[:_MOST_COLUMNS])
            yield TypedLine(item.line, path + joint.join(cells), () if path else cells)
    lines = (node.text or "").split("\n")
    first = node.line + 1 if lines[-1] == "" else node.line  # A | block starts on the next line.
    for i, line in enumerate(lines, first):
        if not is_blank(YamlNode(i, line)) and not RULE.fullmatch(line):
            yield from (
                TypedLine(i, path + each) for each in _NEXT_ENTRY.split(_BULLET.sub("", line).strip())
            )


def each_line(node: YamlNode, joint: str, read: Callable[[TypedLine], None]) -> tuple[str, ...]:
    """The problems. A line that cannot be read costs only itself, and a table's header costs nothing."""
    lines = list(islice(_lines(node, joint), MAX_LINES + 1))
    require(len(lines) <= MAX_LINES, f"it has more than {MAX_LINES} lines")
    problems = []
    for line in lines:
        try:
            require(len(line.text) <= MAX_LINE_LENGTH, f"it is longer than {MAX_LINE_LENGTH} characters")
            read(line)
        except Unreadable as error:
            is_header = line is lines[0] and lines[1:] and re.fullmatch(r"\D*[|\t]\D*", line.text)
            if not is_header:
                problems.append(problem(line.number, line.text, error))
    return tuple(problems)


def lists_nothing(node: YamlNode) -> bool:
    return says_nothing(
        YamlNode(node.line, without_prose(node.text[:MAX_LINE_LENGTH])) if node.text else node
    )


def columns(text: str, *names: str) -> list[str]:
    """From `X, go, Y, 0.8`, `X go Y 0.8` or `T(X, go, Y) = 0.8`. The last may hold a decimal comma."""
    text = re.sub(r"^[TP]\(([^|]*)\|([^|]*)\)(?=\s*[=,:])", r"T(\2, \1)", text)
    text = re.sub(rf"^[TPR]?{_BRACKETED}\s*[=,:]\s*([^,]*(,\d+)?)$", r"\1, \2", text)
    text = re.sub(f"^{_BRACKETED}$", r"\1", text)
    text = re.sub(r"->(?![^()]*\))", "→", text)
    for separators in (";|\t", ",:=→", " "):
        pieces = [piece for piece in split_outside_brackets(text, separators) if piece]
        last = pieces[len(names) - 1 :]
        has_decimal_comma = len(last) == 2 and "," in separators and re.search(r"\d,\d+$", text)
        if len(last) == 1 or has_decimal_comma:
            return [*pieces[: len(names) - 1], ",".join(last)]
    raise Unreadable(f"each line needs: {', '.join(names)}")


def kept_whole(text: str, names: Iterable[str]) -> str:
    """With brackets round each name such as `low, wet`, which would otherwise be two columns."""
    alternatives = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(rf"(?i)(?<![\w.])(?:{alternatives})(?![\w.])", r"(\g<0>)", text) if alternatives else text


def divided(names: Iterable[str]) -> list[str]:
    """The names with a sign in them that separates columns."""
    return [name for name in names if split_outside_brackets(name, ",;:=|>→")[1:]]

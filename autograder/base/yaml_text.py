"""YAML in which every scalar stays the text that was typed, with its line.

`No`, `on` and `1.10` are not turned into anything, and tags build nothing. This module is in the student kit.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

MAX_DEPTH = 30
MAX_NODES = 100_000  # Counted with every alias written out.
_CHARACTERS_PER_NODE = 50  # Or aliases could repeat one long text without limit.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_LINE_BREAK = re.compile("\r\n|[\r\n\x85\u2028\u2029]")
_NULLS = ("", "~", "null", "Null", "NULL")


class YamlError(ValueError):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(f"line {line}: {message}")
        self.line, self.message = line, message


class YamlNode(NamedTuple):
    """Text, a list or a mapping; with none of the three it is blank. A repeated key stays in `pairs`."""

    line: int
    text: str | None = None
    items: list[YamlNode] | None = None
    pairs: list[tuple[YamlNode, YamlNode]] | None = None
    folded: bool = False  # YAML joined its lines, as it does after a >.
    comment: str = ""  # What a # cut off, after a text on one line with no quotes.

    def plain(self) -> Any:
        """As str, list, dict and None, with a list as a key becoming a tuple."""
        if self.items is not None:
            return [item.plain() for item in self.items]
        if self.pairs is not None:
            return {key._hashable(): value.plain() for key, value in self.pairs}
        return self.text

    def _hashable(self) -> Any:
        if self.pairs is not None:
            raise YamlError(self.line, "a mapping cannot be a key")
        return self.text if self.items is None else tuple(item._hashable() for item in self.items)


def decode(content: bytes) -> str:
    """YAML's encodings are JSON's: UTF-8, 16 and 32, with or without a byte-order mark."""
    return content.decode(json.detect_encoding(content), errors="replace")


def load(text: str, first_line: int = 1, max_nodes: int = MAX_NODES, *, keep_lines: bool = False) -> YamlNode:
    """With `keep_lines`, unquoted text keeps the line breaks that YAML would turn into spaces."""
    try:
        return _Composer(text, first_line, max_nodes, keep_lines).document()
    except yaml.MarkedYAMLError as error:
        # An unclosed bracket or quote is noticed late: the context marks where it began.
        unclosed = any(word in (error.context or "") for word in ("flow", "quoted", "simple key"))
        mark = error.context_mark if unclosed else error.problem_mark
        message = ", ".join(filter(None, [error.context, error.problem]))
        raise YamlError(first_line + (mark.line if mark else 0), message) from None
    except (yaml.YAMLError, UnicodeError):
        bad = yaml.reader.Reader.NON_PRINTABLE.search(text)
        line = first_line + text.count("\n", 0, bad.start() if bad else 0)
        raise YamlError(line, "it holds a character that YAML does not allow") from None


def _filled(lines: list[str]) -> int:
    return sum(1 for line in lines if line.strip())


class _Composer:
    def __init__(self, text: str, first_line: int, max_nodes: int, keep_lines: bool) -> None:
        self.lines, self.keep_lines = _LINE_BREAK.split(text), keep_lines
        self.events: Iterator[Any] = yaml.parse(text, _LOADER)
        self.first_line, self.max_nodes = first_line, max_nodes
        self.size = 0
        self.anchors: dict[str, tuple[YamlNode, int, int]] = {}  # With its size and its height.

    def document(self) -> YamlNode:
        found = YamlNode(self.first_line)
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                node, _ = self.compose(event, 0)
                if node != YamlNode(node.line):
                    if found != YamlNode(found.line):
                        raise YamlError(node.line, "a second document begins here: remove the '---' above")
                    found = node
        return found

    def compose(self, event: Any, depth: int) -> tuple[YamlNode, int]:
        line, before = self.first_line + event.start_mark.line, self.size
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise YamlError(line, "text that starts with * needs quotes around it")
            node, size, height = self.anchors[event.anchor]
            self.admit(size, depth + height, line)
            return node, height
        self.admit(1 + len(getattr(event, "value", "")) // _CHARACTERS_PER_NODE, depth, line)
        if isinstance(event, yaml.ScalarEvent):
            node, height = self.scalar(event, line), 0
        else:
            children, height = [], 1
            while not isinstance(inner := next(self.events), yaml.CollectionEndEvent):
                child, below = self.compose(inner, depth + 1)
                children.append(child)
                height = max(height, below + 1)
            if isinstance(event, yaml.SequenceStartEvent):
                node = YamlNode(line, items=children)
            else:
                node = YamlNode(line, pairs=list(zip(children[::2], children[1::2])))
        if event.anchor:
            self.anchors[event.anchor] = node, self.size - before, height
        return node, height

    def scalar(self, event: Any, line: int) -> YamlNode:
        if not event.style and event.value in _NULLS:
            return YamlNode(line)
        start, end = event.start_mark, event.end_mark
        if start.line == end.line:
            rest = "" if event.style else self.lines[end.line][end.column :].lstrip()
            return YamlNode(line, event.value, comment=rest if rest.startswith("#") else "")
        below = [
            *self.lines[start.line + 1 : end.line],
            self.lines[end.line][: end.column] if end.column else "",
        ]
        if event.style == ">":
            return YamlNode(line, event.value, folded=_filled(below) > _filled(event.value.split("\n")))
        if self.keep_lines and not event.style and not (event.anchor or event.tag):
            typed = [self.lines[start.line][start.column :], *below]
            return YamlNode(line, "\n".join(each.strip(" \t") for each in typed))
        return YamlNode(line, event.value)

    def admit(self, size: int, depth: int, line: int) -> None:
        self.size += size
        if depth > MAX_DEPTH:
            raise YamlError(line, f"it is nested more than {MAX_DEPTH} deep")
        if self.size > self.max_nodes:
            raise YamlError(
                line, f"it holds more than {self.max_nodes:,} values, counting each alias in full"
            )

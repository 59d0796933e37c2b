"""Tables that are typed in another shape than the template has: drawn with a header, or by columns."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from autograder.base.yaml_text import YamlNode
from autograder.written.reading.model import RULE, flat, is_blank, split_outside_brackets
from autograder.written.reading.named import argument, name_in, named_pieces
from autograder.written.reading.names import Names
from autograder.written.reading.positions import in_order

_MAX_DRAWN = 20_000


def _drawings(node: YamlNode) -> Iterator[list[list[str]]]:
    """The cells of each line of a text, by each separator that gives all but the header one length."""
    text = (node.text or "")[:_MAX_DRAWN]
    lines = [
        line.strip().removesuffix("\\\\")
        for line in text.split("\n")
        if line.strip() and not RULE.fullmatch(line)
    ]
    for separator in "|\t&;, " if lines[1:] else "":
        header, *body = (_cells(line, separator) for line in lines)
        if len(body[0]) > 1 and all(len(row) == len(body[0]) for row in body):
            yield [header, *body]


def _cells(line: str, separator: str) -> list[str]:
    cells = split_outside_brackets(line.removeprefix("|").removesuffix("|"), separator)
    return list(filter(None, cells)) if separator == " " else cells


def _mapping(line: int, names: Sequence[str], values: Sequence[YamlNode]) -> YamlNode:
    return YamlNode(line, pairs=[(YamlNode(line, name), value) for name, value in zip(names, values)])


def _texts(line: int, cells: Sequence[str]) -> list[YamlNode]:
    return [YamlNode(line, cell) for cell in cells]


def drawn_row(node: YamlNode, names: Names) -> YamlNode:
    """A row under a header of its names, or a column beside them, as a mapping."""
    has_bars = bool(re.search(r"[|\t]", node.text or ""))
    for header, *body in _drawings(node):
        heads = header if name_in(header[0], names) else header[1:]
        is_header = heads[1:] and all(name_in(head, names) for head in heads)
        if is_header and len(body) == 1 and len(body[0]) - len(heads) in (0, 1):
            return _mapping(node.line, heads, _texts(node.line, body[0][-len(heads) :]))
        rows = [header, *body] if len(header) == 2 and name_in(header[0], names) else body
        if has_bars and len(body[0]) == 2 and all(name_in(row[0], names) for row in rows):
            return _mapping(node.line, [row[0] for row in rows], _texts(node.line, [row[1] for row in rows]))
    return node


def drawn_table(node: YamlNode, rows: Names, across: Names) -> YamlNode:
    """A table with the name of each line before it, and perhaps a header, as a mapping."""
    for header, *body in _drawings(node):
        heads = header[1 - len(body[0]) :]
        for down, along in (rows, across), (across, rows):
            has_header = len(heads) == len(body[0]) - 1 and all(name_in(head, along) for head in heads)
            is_first_row = len(header) == len(body[0]) and down.find(header[0]) is not None
            lines = [header, *body] if is_first_row else body
            if (has_header or is_first_row) and all(name_in(line[0], down) for line in lines):
                cells = [_texts(node.line, line[1:]) for line in lines]
                values = [
                    YamlNode(node.line, items=x) if is_first_row else _mapping(node.line, heads, x)
                    for x in cells
                ]
                return _mapping(node.line, [line[0] for line in lines], values)
    return node


def _place(key: str, rows: Names) -> tuple[str, str] | None:
    """The row and column of `Q(s, a)`, `s, a` or `V1(s)`."""
    head, inside = key.partition("(")[0], argument(key)
    if inside and rows.find(head):
        return head, inside
    for text in inside, key:
        *row, column = split_outside_brackets(text, ",")
        if rows.find(", ".join(row)):
            return ", ".join(row), column
    return None


def by_rows(node: YamlNode, rows: Names, columns: Mapping[str, Sequence[str]], across: Names) -> YamlNode:
    """A table that was typed by columns, or cell by cell, with its rows outermost.

    `columns` has the rows in which each column is asked for.
    """
    cells = []
    for key, inner in node.pairs or named_pieces(node, partial(_place, rows=rows)) or ():
        text = flat(key, 200)
        if not inner.pairs and (place := _place(text, rows)):
            cells.append((YamlNode(key.line, place[0]), YamlNode(key.line, place[1]), inner))
        elif not inner.pairs and not is_blank(inner) and (column := name_in(text, across)) in columns:
            pairs = named_pieces(inner, partial(name_in, names=rows)) or [
                (YamlNode(key.line, row), cell)
                for row, cell in in_order(inner, {}, columns[str(column)], ()).items()
            ]
            cells += [(row, key, cell) for row, cell in pairs]
        else:
            cells += [(row, key, cell) for row, cell in inner.pairs or [(key, inner)]]
    grouped: dict[str | None, tuple[YamlNode, list[tuple[YamlNode, YamlNode]]]] = {}
    for row, column_key, cell in cells:
        grouped.setdefault(name_in(flat(row, 200), rows), (row, []))[1].append((column_key, cell))
    if not grouped.keys() - {None}:
        return node
    return YamlNode(
        node.line, pairs=[(row, YamlNode(row.line, pairs=pairs)) for row, pairs in grouped.values()]
    )

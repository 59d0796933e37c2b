"""A document for the terminal."""

import textwrap
from collections.abc import Sequence
from itertools import zip_longest

from autograder.base.text import plain
from autograder.documents.content import (
    Block,
    Code,
    Document,
    Heading,
    Items,
    Math,
    Panel,
    SideBySide,
    Space,
    Tabular,
)
from autograder.documents.formula.parser import parse
from autograder.documents.formula.to_text import to_text
from autograder.documents.inline import columns, unstyled
from autograder.documents.plain_figures import describe
from autograder.documents.tables import cut_across

_WIDTH = 100


def render(document: Document) -> str:
    title = unstyled(document.title)
    head = [title, "=" * min(columns(title), _WIDTH), *_wrapped(unstyled(document.subtitle), _WIDTH), ""]
    return "\n".join(line.rstrip() for line in head + _blocks(document.blocks, _WIDTH)) + "\n"


def _blocks(blocks: Sequence[Block], width: int) -> list[str]:
    groups = (_block(block, width) for block in blocks)
    return [line for group in groups if group for line in ("", *group)][1:]


def _wrapped(words: str, width: int, first: str = "") -> list[str]:
    # A number of a thousand digits must stay whole, to be copied.
    wrapper = textwrap.TextWrapper(
        width, first, " " * len(first), break_long_words=False, break_on_hyphens=False
    )
    return wrapper.wrap(words)


def _block(block: Block, width: int) -> list[str]:
    if isinstance(block, str):
        return _wrapped(unstyled(block), width)
    if isinstance(block, Heading):
        title = unstyled(block.text) + (f"  ({unstyled(block.aside)})" if block.aside else "")
        return [title, ("=" if block.level == 1 else "-") * min(columns(title), width)]
    if isinstance(block, Math):
        return ["    " + line for line in to_text(parse(block.latex, True)).splitlines()]
    if isinstance(block, Items):
        marks = (f"{k}. " if block.numbered else "- " for k in range(1, len(block.items) + 1))
        return [
            line for mark, item in zip(marks, block.items) for line in _wrapped(unstyled(item), width, mark)
        ]
    if isinstance(block, Code):
        return ["    " + line for line in plain(block.source).splitlines()]
    if isinstance(block, Tabular):
        pieces = [line for piece in cut_across(block) for line in ("", *_table(piece, width))]
        return _wrapped(unstyled(block.caption), width) + pieces[1:]
    if isinstance(block, SideBySide):
        return _blocks(block.blocks, width)
    if isinstance(block, Space):
        return []
    if isinstance(block, Panel):
        opening = [f"{unstyled(block.title)}:"] if block.title else []
        return opening + ["  " + line for line in _blocks(block.blocks, width - 2)]
    return _blocks(describe(block), width)


def _table(table: Tabular, width: int) -> list[str]:
    rows = [table.header, *table.rows] if table.header else table.rows
    cells = [["____" if cell is None else unstyled(cell) for cell in row] for row in rows]
    by_column = list(zip_longest(*cells, fillvalue=""))
    widths = [max(map(columns, column)) for column in by_column]
    if widths and (excess := sum(widths) + 2 * len(widths) - width) > 0:  # Fold the widest, if it is prose.
        widest = widths.index(max(widths))
        widths[widest] = min(widths[widest], max(widths[widest] - excess, 40))
    lines = []
    for row in cells:
        folded = (_wrapped(cell, room) if len(cell) > room else [cell] for cell, room in zip(row, widths))
        for line in zip_longest(*folded, fillvalue=""):
            lines.append("  ".join(cell + " " * (room - columns(cell)) for cell, room in zip(line, widths)))
        if table.header and row is cells[0]:
            lines.append("  ".join("-" * room for room in widths))
    return ["  " + line for line in lines]

"""Making a table suit a page: a wide one is cut across, and a tall narrow one is set in two halves."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from autograder.documents.content import SideBySide, Tabular, Text
from autograder.documents.inline import unstyled

LINE = 100  # About how many characters of a table fit across the page.
_PADDING, _BLANK = 3, 6
_LONG_CELL = 28
_FEW_ROWS = 8
_HALVED = range(13, 61)


def is_prose(column: Iterable[Text | None]) -> bool:
    """Whether a column holds sentences or long working, to be set from the left and folded."""
    return any(len(cell) > _LONG_CELL and len(unstyled(cell)) > _LONG_CELL for cell in column if cell)


def columns_of(table: Tabular) -> list[Sequence[Text | None]]:
    return list(zip_longest(*([table.header] if table.header else []), *table.rows, fillvalue=""))


def widths(table: Tabular) -> list[int]:
    def width(cell: Text | None) -> int:
        if cell is None:
            return _BLANK
        saved_by_stacking = 3 * cell.count("frac{") if len(cell) > _LONG_CELL else 0
        return len(unstyled(cell)) - saved_by_stacking

    return [max(map(width, column)) + _PADDING for column in columns_of(table)]


def cut_across(table: Tabular) -> list[Tabular]:
    """Each piece repeats the columns that name the rows."""
    if len(table.rows) > _FEW_ROWS or any(map(is_prose, columns_of(table))):
        return [table]
    named, sizes = table.row_headers, widths(table)
    count = -(-sum(sizes[named:]) // max(LINE + 10 - sum(sizes[:named]), 1))
    if count < 2:
        return [table]
    step = -(-len(sizes[named:]) // count)
    pieces: list[Tabular] = []
    for start in range(named, len(sizes), step):
        header = [*table.header[:named], *table.header[start : start + step]]
        rows = [[*row[:named], *row[start : start + step]] for row in table.rows]
        pieces.append(Tabular(header, rows, "" if pieces else table.caption, named))
    return pieces


def halved(table: Tabular) -> SideBySide | None:
    """A tall list by state and action as two tables side by side, parted where a new state begins."""
    rows = table.rows
    if table.row_headers < 2 or len(rows) not in _HALVED or 2 * sum(widths(table)) > 1.35 * LINE:
        return None
    starts = (k for k in range(len(rows) // 2, 2 * len(rows) // 3) if rows[k][0] not in ("", rows[k - 1][0]))
    if (middle := next(starts, None)) is None:
        return None
    return SideBySide([table._replace(rows=half, caption="") for half in (rows[:middle], rows[middle:])])

"""Writing tables that a spreadsheet opens as they are meant."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from autograder.base.text import plain

SpreadsheetValue = str | float | None


def csv_bytes(rows: Iterable[Sequence[SpreadsheetValue]]) -> bytes:
    """With the byte-order mark by which Excel knows UTF-8."""
    content = io.StringIO()
    csv.writer(content).writerows(map(_spelled, row) for row in rows)
    return content.getvalue().encode("utf-8-sig")


def _spelled(cell: SpreadsheetValue) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else f"{cell:.12g}"
    # Where the list separator is a semicolon, Excel starts a new cell after one, even inside quotes.
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@])", r"\1'", re.sub(r"[\t\n]", " ", plain(cell)))


def as_typed(cell: str) -> str:
    """A cell's text without the apostrophes that keep a spreadsheet from running it."""
    return re.sub(r"(^|;)'(?=[\s\"]*[=+\-@])", r"\1", cell.strip())


def xlsx_bytes(rows: Iterable[Sequence[SpreadsheetValue]]) -> bytes:
    """Here text is text: Excel takes 00412 in any CSV for the number 412."""
    from xlsxwriter import Workbook

    content = io.BytesIO()
    options = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with Workbook(content, options) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.freeze_panes(1, 1)
        widths: dict[int, int] = {}
        for r, row in enumerate(rows):
            for c, cell in enumerate(row):
                if isinstance(cell, str):
                    sheet.write_string(r, c, plain(cell), None if r else bold)
                    widths[c] = max(widths.get(c, 6), min(len(cell), 40))
                elif cell is not None:
                    sheet.write_number(r, c, cell)
        for c, width in widths.items():
            sheet.set_column(c, c, width + 2)
    return content.getvalue()

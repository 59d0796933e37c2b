"""The students' emails, from a roster or gradebook as Gradescope or Canvas exports it."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from autograder.base.text import clip
from autograder.base.yaml_model import MAX_BYTES, Source
from autograder.base.yaml_text import decode
from autograder.problems.spreadsheet import HEADER_WITHIN, SEPARATORS, csv_rows

MAX_STUDENTS = 10_000
RosterRows = Iterator[tuple[list[str], Source]]
_EMAIL_HEADINGS = (r"(student|primary)?email(address)?", r"(sis)?loginid")  # The better one first.
_EMAIL = re.compile(r"(?:[^<>@]*<|mailto:)?([^\s@<>,;:\"\ufffd]{1,64}@[\w.-]{1,120}\w)>?", re.IGNORECASE)
_STAFF = ("instructor", "ta", "reader", "teacher", "observer", "designer")
# Rows that Canvas adds. It may explain one in brackets.
_NOT_PEOPLE = re.compile(
    r"(points possible|(manual|automatic) posting|muted|student, test|test student)( ?\(.*\))?|\(read only\)"
)


def read_roster(path: Path) -> list[str]:
    """In lower case, each once."""
    if not path.is_file():
        raise Source(path).error("there is no such file.")
    if path.stat().st_size > MAX_BYTES:
        raise Source(path).error(f"it is larger than the limit of {MAX_BYTES // 10**6} MB.")
    if (content := path.read_bytes()).startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise Source(path).error('this is a workbook. Save its sheet as "CSV UTF-8", and give that file.')
    rows, header, column = _after_header(decode(content), path)
    headings = list(map(_heading, header))
    emails: dict[str, None] = {}
    for row, place in rows:
        role = dict(zip(headings, row)).get("role", "").lower()
        if list(map(_heading, row)) == headings or role in _STAFF or _is_no_person(row, header):
            continue
        cell = row[column] if column < len(row) else ""
        if not (match := _EMAIL.fullmatch(cell)):
            found = f"{clip(cell, 60)!r}, not an email address," if cell else "nothing"
            raise place.error(
                f"this row has {found} under {header[column]!r}. "
                "Each student needs the address that Gradescope has, in a column headed Email."
            )
        emails[match[1].lower()] = None
        if len(emails) > MAX_STUDENTS:
            raise Source(path).error(f"it has more students than the limit of {MAX_STUDENTS:,}.")
    if not emails:
        raise Source(path).error("there are no students below the header.")
    return list(emails)


def _heading(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.lower())


def _is_no_person(row: list[str], header: list[str]) -> bool:
    """An empty row, a note, or a row of Canvas's own."""
    filled = [cell.lower() for cell in row if cell]
    if any("@" in cell for cell in filled):
        return False
    is_note = len(row) == 1 < len(header) or bool(filled and filled[0].startswith("#"))
    return not filled or is_note or any(map(_NOT_PEOPLE.fullmatch, filled))


def _after_header(text: str, path: Path) -> tuple[RosterRows, list[str], int]:
    """The rows below the header, the header, and which of its columns has the emails."""
    for heading in _EMAIL_HEADINGS:
        for separator in SEPARATORS:
            rows = csv_rows(text, separator, path)
            for row, _ in islice(rows, HEADER_WITHIN):
                for column, cell in enumerate(row):
                    if re.fullmatch(heading, _heading(cell)) and not set(cell) & set(SEPARATORS):
                        return rows, row, column
    raise Source(path).error("no column is headed Email, or SIS Login ID as Canvas has it. Add that heading.")

"""The spreadsheets: a row for each student."""

from collections.abc import Iterator

from autograder.base.spreadsheet import SpreadsheetValue, csv_bytes, xlsx_bytes
from autograder.regrade.columns import TOTAL
from autograder.regrade.concerns import status_of
from autograder.regrade.marked_class import MarkedClass
from autograder.regrade.marks import StudentMark
from autograder.regrade.records import student_key
from autograder.regrade.staff_marks import HEADER

UNMARKED = "unmarked"


def gradebooks(marked: MarkedClass) -> dict[str, bytes]:
    grades = list(_grades(marked))
    files = {
        "grades.csv": csv_bytes(grades),
        "grades.xlsx": xlsx_bytes(grades),
        "canvas.csv": csv_bytes(_canvas(marked)),
    }
    if any(row.changes is not None for row in marked.rows):
        files["changes.csv"] = changes_csv(marked)
    return files


def _grades(marked: MarkedClass) -> Iterator[list[SpreadsheetValue]]:
    headings = [column.heading for column in marked.columns]
    yield ["Name", "SID", "Email", TOTAL, *headings, "Submission", "Status", "Autograded"]
    for mark, concerns, _ in marked.rows:
        student, scores = mark.student, [_cell(mark, heading) for heading in headings]
        about = [mark.work.record.submission, status_of(concerns), mark.autograded]
        yield [student.name, student.sid, student.email, mark.total, *scores, *about]


def _cell(mark: StudentMark, heading: str) -> SpreadsheetValue:
    if (score := mark.scores.get(heading)) is not None:
        return round(score, 6)
    return UNMARKED if heading in mark.scores and not mark.work.record.failure else None


def _canvas(marked: MarkedClass) -> Iterator[list[SpreadsheetValue]]:
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", marked.assignment.title]
    yield ["Points Possible", "", "", "", "", marked.points]
    for mark in marked.marks:
        if mark.total is not None or not mark.work.record.failure:
            yield [mark.student.name, "", mark.student.sid, mark.student.email, "", mark.total]


def changes_csv(marked: MarkedClass) -> bytes:
    header = ["Name", "SID", "Email", "Question", "Before", "After", "Change"]
    table: list[list[SpreadsheetValue]] = [[*header, "Out of before", "Out of now", "Reason"]]
    for mark, _, changes in marked.rows:
        student = mark.student
        for change in changes.listed if changes else ():
            scores = [change.before, change.after, round(change.after - change.before, 6)]
            points = [change.points_before or None, round(change.points_after, 6)]
            table.append(
                [student.name, student.sid, student.email, change.question, *scores, *points, change.reason]
            )
    return csv_bytes(table)


def blank_staff_marks(marked: MarkedClass) -> bytes:
    """A row to fill in for each answer that waits for staff. A group needs only one."""
    first_members = {mark.work.record.submission: mark for mark in reversed(marked.marks)}
    table: list[list[SpreadsheetValue]] = [list(HEADER)]
    for column in marked.columns:
        for mark in reversed(first_members.values()):
            if column.by_staff and column.heading in mark.unmarked and not mark.work.record.failure:
                table.append([student_key(mark.student), column.question, None, None])
    return csv_bytes(table)

"""The slow part of a build. The audit and every file come from the very data that is zipped."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from autograder.assignment import Assignment, load_assignment
from autograder.assignment.lock import AFRESH
from autograder.assignment.sheets import whole_sheet, worked_sheets
from autograder.audit import audit
from autograder.base.errors import FailedAudit, UsageError
from autograder.base.progress import progress
from autograder.code.suite import load_suite
from autograder.code.suite.lessons import lessons_meanwhile
from autograder.release.autograder_zip import autograder_zip
from autograder.release.kit import student_zip
from autograder.release.names import AUTOGRADER, HANDOUT, KEY, KEYS, KIT
from autograder.release.output import Output
from autograder.release.papers import class_papers, personal_papers
from autograder.written.files import parts_of
from autograder.written.sheets.variants import student_variant

_TRIAL_STUDENTS = 40


class Made(NamedTuple):
    audit: str
    machine_points: Fraction
    staff_points: Fraction


def make_files(
    folder: Path,
    data: Mapping[str, bytes],
    output: Output,
    emails: Sequence[str],
    handouts: str,
    despite_audit: bool,
) -> Made:
    """`folder` holds the files of `data`."""
    assignment = load_assignment(str(folder))
    _require_released_numbers_work(assignment, emails)
    parts = parts_of(worked_sheets(assignment))
    suite = load_suite(assignment)
    with lessons_meanwhile(assignment, suite):
        findings = audit(assignment._replace(corrections={}), naming=False)
        if not findings.passed and not despite_audit:
            raise FailedAudit(findings.table())
        with progress("Writing the handout, the key and the autograder"):
            handout, key = class_papers(assignment)
            output.add(AUTOGRADER, autograder_zip(data), secret=True)
    output.add(KIT, student_zip(assignment, suite, handout))
    output.add(HANDOUT, handout)
    output.add(KEY, key, secret=True)
    with progress("Writing each student's papers", len(emails)) as advance:
        for papers in personal_papers(folder, emails, handouts):
            for paper, content in papers.items():
                output.add(paper, content, secret=paper.startswith(KEYS))
            advance()

    dropped = {name for name, correction in assignment.corrections.items() if correction.kind == "drop"}
    machine = {**assignment.functions, **{name: part.machine_points for name, part in parts.items()}}
    return Made(
        findings.summary(),
        sum((points for name, points in machine.items() if name not in dropped), Fraction(0)),
        sum((part.staff_points for name, part in parts.items() if name not in dropped), Fraction(0)),
    )


def _require_released_numbers_work(assignment: Assignment, emails: Sequence[str]) -> None:
    """An edited question keeps the numbers that were drawn for the old one, and may not suit them."""
    if assignment.per_student:
        students = [*emails, *(f"trial{i}@example.edu" for i in range(_TRIAL_STUDENTS))]
        variants: list[str | None] = [student_variant(assignment.seed, email) for email in students]
    else:
        variants = [assignment.variant]
    edited = [use for use in assignment.sheets if use.drawn_by]
    with progress("Trying the edits on students' numbers", len(edited) * len(variants)) as advance:
        for use in edited:
            for variant in variants:
                try:
                    whole_sheet(use, variant)
                except UsageError as error:
                    raise UsageError(
                        f"an edit does not work with numbers that students have.\n{error}\n"
                        f"Undo it, or make it a new problem. {AFRESH}"
                    ) from None
                advance()

"""The whole path from an upload to a grade."""

from __future__ import annotations

import tempfile
import traceback
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.assignment import Assignment
from autograder.base.errors import UploadError, UsageError, explained, is_out_of_space
from autograder.base.marks import Grade, Submitter
from autograder.code.judge.feedback import listed
from autograder.code.judge.untouched import Untouched
from autograder.grading.code import CodeGrader, Tally, code_files, open_sandbox
from autograder.grading.corrections import corrected
from autograder.grading.published.solutions import copied_solutions
from autograder.grading.record import record_of
from autograder.sandbox import require_walls
from autograder.sandbox.intake import Upload, open_upload
from autograder.sandbox.protocol import Runner

if TYPE_CHECKING:
    from autograder.grading.written import WrittenGrader

ANSWERS = "answers.yaml"
OUR_FAULT = (
    "The autograder failed, and this is not your mistake. Nothing was graded, so this is not your mark. "
    "Submit again, and tell the course staff if it happens twice."
)


def faulted(title: str, fault: str) -> Grade:
    return Grade(title, (), (OUR_FAULT,), fault=fault)


def grade_submission(
    path: Path,
    assignment: Assignment,
    *,
    only: Collection[str] | None = None,
    isolation: str = "auto",
    submitters: Sequence[Submitter] = (),
    meanwhile: Callable[[], object] = lambda: None,
) -> Grade:
    return Grader(assignment, only, isolation).grade(path, submitters, meanwhile)


def require_known(assignment: Assignment, only: Collection[str] | None) -> None:
    Grader(assignment, only)


class Grader:
    """Holds what the submissions of a class share, so that it is worked out once."""

    def __init__(
        self, assignment: Assignment, only: Collection[str] | None = None, isolation: str = "auto"
    ) -> None:
        self.assignment, self.only, self.isolation = assignment, only, isolation
        self._functions = [name for name in assignment.functions if not only or name in only]
        if only and not set(only) <= set(self._functions):
            names = [*assignment.functions, *(self._written.names if self._written else ())]
            if unknown := [name for name in only if name not in names]:
                raise UsageError(f"{assignment.name} has no {unknown[0]!r}. It grades {', '.join(names)}.")

    @cached_property
    def _code(self) -> CodeGrader:
        return CodeGrader(self.assignment, self.only)

    @cached_property
    def _written(self) -> WrittenGrader | None:
        if not self.assignment.sheets or (self.only and set(self.only) <= set(self._functions)):
            return None
        from autograder.grading.written import WrittenGrader

        return WrittenGrader(self.assignment, self.only)

    @cached_property
    def runs_code(self) -> bool:
        return bool(self._functions) or bool(self._written and self._written.needs_code)

    def grade(
        self, path: Path, submitters: Sequence[Submitter] = (), meanwhile: Callable[[], object] = lambda: None
    ) -> Grade:
        """A bad upload or a fault of ours comes back in the grade. Only a wrong call raises.

        `meanwhile` is called once while the student's code runs on another core.
        """
        try:
            with ExitStack() as stack:
                return self._grade(path, submitters, meanwhile, stack)
        except UsageError:
            raise
        except Exception as error:
            if isinstance(error, OSError) and is_out_of_space(error):
                return faulted(self.assignment.title, f"Grading stopped: {explained(error)}")
            return faulted(self.assignment.title, traceback.format_exc())

    def _grade(
        self, path: Path, submitters: Sequence[Submitter], meanwhile: Callable[[], object], stack: ExitStack
    ) -> Grade:
        if self.runs_code:
            require_walls(self.isolation)
        functions = self._code
        upload, answers, notes = self._open(path, stack)
        tally = Tally(self._sandbox(upload, answers, stack))
        # Read now, before the student's code can rewrite its own files.
        copied = copied_solutions(sorted(upload.folder.rglob("*.py"))) if upload and self.runs_code else []
        untouched = Untouched(upload)
        try:
            code = functions.grade(tally, meanwhile)
            notes += tally.notes
        except UploadError as error:
            notes.append(str(error))
            tally = Tally(None)
            code = functions.grade(tally, meanwhile)
        grade = Grade(
            self.assignment.title,
            tuple(untouched.said_plainly(code.checks)),
            tuple(notes),
            (*code.staff_notes, *copied),
            code.suite_digest,
        )
        if self._written:
            written = self._written.grade(answers, tally if tally.runner else None, submitters)
            grade = grade._replace(
                checks=(*grade.checks, *written.checks),
                notes=(*grade.notes, *written.notes),
                staff_points=written.staff_points,
                numbers_of=written.numbers_of,
                staff_notes=(*grade.staff_notes, *written.staff_notes),
            )
        record = record_of(self.assignment, dict.fromkeys(check.name for check in grade.checks))
        grade = grade._replace(student_seconds=tally.seconds, limit_used=tally.limit_used, record=record)
        return corrected(grade, self.assignment)

    def _wanted(self) -> dict[str, list[str]]:
        """The files to look for, each with the graded names by which it is known under another name."""
        wanted: dict[str, list[str]] = {}
        if self.runs_code:
            wanted = {file: list(names) for file, names in code_files(self.assignment).items()}
            if self._written and self._written.needs_code:
                wanted[next(iter(wanted))] += self._written.functions
        if self._written:
            wanted[ANSWERS] = []
        return wanted

    def _open(self, path: Path, stack: ExitStack) -> tuple[Upload | None, Path | None, list[str]]:
        """The upload, its answers.yaml, and notes for the student."""
        wanted = self._wanted()
        try:
            upload = stack.enter_context(open_upload(path, wanted))
        except UploadError as error:
            return None, None, [str(error)]
        notes = [*upload.notes, *upload.problems.values()]
        absent = [name for name in wanted if name not in upload.files and name not in upload.problems]
        code = [name for name in absent if name != ANSWERS and self._functions]
        if code:
            notes.append(f"Your upload has no {listed(code, 'or')}.")
        if ANSWERS in absent:
            notes.append(f"Your upload has no {ANSWERS}.")
        if ANSWERS not in upload.files:
            return upload, None, notes
        # Students see how this file was read, so a hidden case must have no way into it.
        private = stack.enter_context(tempfile.TemporaryDirectory(prefix="mdpgrade-"))
        return upload, upload.files[ANSWERS].replace(Path(private, ANSWERS)), notes

    def _sandbox(self, upload: Upload | None, answers: Path | None, stack: ExitStack) -> Runner | None:
        if upload is None or not self.runs_code:
            return None
        files = code_files(self.assignment)
        if upload.files.keys().isdisjoint(files):
            code = self._written.embedded_code(answers) if self._written and answers else None
            if code is None:
                return None
            source = upload.folder / next(iter(files))
            source.write_text(code, encoding="utf-8")
            upload = upload._replace(files={source.name: source})
        return stack.enter_context(open_sandbox(self.assignment, upload, self.isolation))

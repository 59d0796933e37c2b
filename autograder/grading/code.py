"""The functions' half of a grade: running the student's code, and judging what comes back."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

from autograder.assignment import Assignment
from autograder.base.marks import Check
from autograder.code.judge.hidden import HiddenChecks
from autograder.code.judge.predictor import Predictor
from autograder.code.judge.visible import Rules, VisibleChecks
from autograder.code.suite import changes_since_build, load_suite
from autograder.sandbox import Sandbox
from autograder.sandbox.intake import Upload
from autograder.sandbox.protocol import Batch, CallOutcome, Runner


class Tally:
    """A runner that adds up the student's CPU time. With no code to run, every function is missing."""

    def __init__(self, runner: Runner | None) -> None:
        self.runner, self.seconds, self.limit_used = runner, 0.0, 0.0

    @property
    def notes(self) -> Sequence[str]:
        return self.runner.notes if self.runner else ()

    @property
    def uses(self) -> Mapping[str, Sequence[str]]:
        return self.runner.uses if self.runner else {}

    def run(self, batches: Sequence[Batch]) -> Iterator[list[CallOutcome]]:
        if self.runner is None:
            return ([CallOutcome("missing", detail="Not run: see the note at the top.")] for _ in batches)
        return map(self._count, self.runner.run(batches), batches)

    def _count(self, outcomes: list[CallOutcome], batch: Batch) -> list[CallOutcome]:
        seconds = [outcome.seconds for outcome in outcomes]
        self.seconds += sum(seconds)
        if batch.call_seconds < batch.total_seconds:  # A lone call that may time out for free is not marked.
            self.limit_used = max(self.limit_used, max(seconds, default=0) / batch.call_seconds)
        return outcomes


class CodeGrade(NamedTuple):
    checks: Sequence[Check]
    staff_notes: Sequence[str]
    suite_digest: str


def code_files(assignment: Assignment) -> Mapping[str, Sequence[str]]:
    """The files that students submit, each with the graded names that it defines."""
    return assignment.course().defining


def open_sandbox(assignment: Assignment, upload: Upload, isolation: str) -> AbstractContextManager[Runner]:
    return Sandbox(upload, assignment.course().interface.program, assignment.limits, isolation)


class CodeGrader:
    """Made once for an assignment, and used for each submission."""

    def __init__(self, assignment: Assignment, only: Collection[str] | None = None) -> None:
        self.assignment = assignment
        self.points = {name: p for name, p in assignment.functions.items() if not only or name in only}
        self.suite = load_suite(assignment, self.points)
        self._predictors: dict[str, Predictor] = {}

    def grade(self, runner: Runner, meanwhile: Callable[[], object]) -> CodeGrade:
        """`meanwhile` is called once while the student's code runs on another core."""
        assignment = self.assignment
        rules = Rules(self.points, assignment.tolerance, assignment.limits.time_factor, assignment.prices)
        visible = VisibleChecks(self.suite, rules, self._predictor)
        shown = visible.judge(runner.run(visible.batches), runner.uses, runner)
        hidden = HiddenChecks(visible, shown, assignment.hidden_visibility)
        outcomes = runner.run(hidden.batches)
        meanwhile()
        order = list(self.points)
        checks = sorted(shown + hidden.judge(outcomes, runner), key=lambda check: order.index(check.name))
        return CodeGrade(checks, changes_since_build(assignment, self.suite), self.suite.digest)

    def _predictor(self, name: str) -> Predictor:
        """Only a failure needs one. It is kept, since a class makes the same mistakes again and again."""
        if name not in self._predictors:
            from autograder.code.suite.predicting import predictor_for

            self._predictors[name] = predictor_for(self.assignment.course(), name, self.suite)
        return self._predictors[name]


def has_cases(assignment: Assignment, suite_digest: str) -> bool:
    """Whether results that record this digest were graded on the cases that the assignment has now."""
    return suite_digest in load_suite(assignment).lineage

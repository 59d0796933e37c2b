"""Each known mistake, submitted to the real judge."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from autograder.assignment import Assignment
from autograder.code.declaring.course import Course, Function
from autograder.code.judge.comparing import examine
from autograder.code.judge.data import STRICT, Case, Suite, unpack
from autograder.code.judge.hidden import grouped
from autograder.code.judge.predictor import Suspect
from autograder.code.judge.prices import Prices
from autograder.code.judge.visible import Rules, VisibleChecks
from autograder.code.suite.cache import cached_part, part_path
from autograder.code.suite.candidates import audit_cases
from autograder.code.suite.lessons import public_key
from autograder.code.suite.parallel import for_each_function
from autograder.code.suite.predicting import predictor_for
from autograder.sandbox.protocol import CONTINUING, CallOutcome


class Attempt(NamedTuple):
    """One form of a mistake, written in one place, where it changes what is returned."""

    mistake: str
    size: str  # "slip", "wrong-idea" or "placeholder".
    where: str
    caught: bool
    seen: bool  # It fails a check that the student can see.
    named: bool
    kept: Fraction  # The share of the visible cases' points that the judge left it.


class _Trials:
    def __init__(self, course: Course, suite: Suite, rules: Rules, name: str) -> None:
        self.suite, self.name, self.function = suite, name, course.function(name)
        self.rules, self.predictor = rules, predictor_for(course, name, suite)
        self.suspects = self.predictor.submissions()

    def outcomes(self, suspect: Suspect, cases: Sequence[Case]) -> Iterator[CallOutcome]:
        for case in cases:
            yield (outcome := self.predictor.outcome(suspect, case))
            if outcome.status not in CONTINUING:
                return

    def fails(self, suspect: Suspect, cases: Sequence[Case], tolerance: float) -> bool:
        outcomes, shape = self.outcomes(suspect, cases), self.function.shape
        return any(
            examine(shape, x, case.answer, tolerance).verdict != "correct" for x, case in zip(outcomes, cases)
        )

    @cached_property
    def fresh(self) -> list[Case]:
        if self.function.algorithm.loop:
            from autograder.code.replay.building import fresh_cases

            return fresh_cases(self.function.algorithm.loop)
        return list(audit_cases(self.function))

    def _size(self, suspect: Suspect) -> str:
        return "placeholder" if suspect.is_placeholder else self.predictor.known(suspect.name).size

    def in_public(self, naming: bool) -> list[tuple[Any, ...]]:
        """What the visible cases do with each form. No seed changes it."""
        visible, rows = VisibleChecks(self.suite, self.rules, lambda _: self.predictor), []
        cases = visible.sections[self.name].cases
        for place, suspect in enumerate(self.suspects):
            if naming:
                uses = {self.name: ["a helper"] if self.predictor.known(suspect.name).in_a_call else []}
                (check,) = visible.judge([list(self.outcomes(suspect, cases))], uses)
                seen, kept = check.verdict != "correct", check.score / check.points
                named = suspect.name in check.mistakes or (check.verdict == "missing" and not kept)
            else:
                seen, kept, named = self.fails(suspect, cases, self.rules.tolerance), Fraction(0), False
            # On cases of its own, at the strict tolerance, so that a weak suite cannot excuse itself.
            if seen or self.fails(suspect, self.fresh, STRICT):
                rows.append((place, suspect.name, self._size(suspect), seen, named, str(kept)))
        return rows

    def is_caught_when_hidden(self, place: int) -> bool:
        groups = grouped(self.suite.hidden(self.name)).values()
        return any(self.fails(self.suspects[place], cases, self.rules.tolerance) for cases in groups)


class _Job(NamedTuple):
    interface: str
    course: Callable[[], Course]
    suite: Suite
    tolerance: float
    prices: Prices
    naming: bool

    def path(self, function: Function) -> Path:
        key = public_key(self.interface, self.suite, function)
        return part_path("audits", key, self.naming, self.tolerance, sorted(self.prices.costs.items()))

    def attempts(self, function: Function) -> list[Attempt]:
        rules = Rules({function.name: Fraction(1)}, self.tolerance, prices=Prices(costs=self.prices.costs))
        trials = partial(_Trials, self.course(), self.suite, rules, function.name)
        rows = cached_part(self.path(function), lambda: trials().in_public(self.naming))
        hidden = trials() if not all(row[3] for row in rows) else None
        attempts = []
        for place, name, size, seen, named, kept in rows:
            caught = seen or (hidden is not None and hidden.is_caught_when_hidden(place))
            attempts.append(Attempt(name, size, function.name, caught, seen, named, Fraction(kept)))
        return attempts


def try_mistakes(assignment: Assignment, suite: Suite, naming: bool = True) -> list[Attempt]:
    marked = [name for name, points in assignment.functions.items() if points]
    job = _Job(
        assignment.interface, assignment.course, suite, assignment.tolerance, assignment.prices, naming
    )
    found = for_each_function(
        "Trying the known mistakes",
        job.attempts,
        assignment.course,
        marked,
        lambda function: job.path(function).exists(),
    )
    return [attempt for name in marked for attempt in found[name]]


def try_mutants(assignment: Assignment, suite: Suite) -> dict[str, bool]:
    """Whether each is caught. They ran when the suite was built."""
    stored = {name: suite.sections.get(("mutants", name)) for name in assignment.functions}
    return {
        f"{name}: {mutant}": caught
        for name, section in stored.items()
        if section
        for mutant, caught in unpack(section).items()
    }

"""Each known mistake, submitted to the real judge."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple

from autograder.assignment import Assignment
from autograder.functions import FUNCTIONS, Function
from autograder.functions.names import NAMINGS
from autograder.functions.themes import EDGES, ORDINARY, SLOW
from autograder.judge.comparing import examine
from autograder.judge.data import Case, Suite
from autograder.judge.hidden import HiddenChecks, grouped
from autograder.judge.visible import Rules, VisibleChecks
from autograder.sandbox.protocol import Outcome
from autograder.suite.cases import applicable
from autograder.suite.parallel import for_each_function
from autograder.suite.probes import RIGHT, SLOW_ROUNDS, Candidate, drawn, predict
from autograder.suite.simulation import cap_for, forms_for, rounds_needed, simulate
from reference.mistakes.habits import Capped


class Attempt(NamedTuple):
    """One form of a mistake, written in one function, where it changes what is returned."""

    mistake: str
    form: int
    where: str
    lost: Fraction
    seen: bool  # It fails a check that the student can see.
    named: bool


class _Trials:
    def __init__(self, suite: Suite, rules: Rules, function: Function) -> None:
        self.suite, self.rules, self.function, self.right = suite, rules, function, Capped()
        self.rounds = cache(partial(rounds_needed, self.right, function))
        self.fresh: list[Candidate] = []

    def outcomes(self, code: Capped, cases: Sequence[Case], all_of_them: bool) -> list[Outcome]:
        """One failure settles a group's marks. Naming needs the rest, though not the slow ones."""
        outcomes: list[Outcome] = []
        failed = False
        for case in cases:
            rounds = self.rounds(case.call) if self.function.iterates else 0
            if failed and (not all_of_them or rounds > SLOW_ROUNDS):
                break
            outcomes.append(simulate(code, self.function, case.call, cap_for(rounds)))
            failed |= (
                examine(self.function.shape, outcomes[-1], case.answer, self.rules.tolerance).verdict
                != "correct"
            )
            if outcomes[-1].status == "timeout":
                break
        return outcomes

    def is_harmless(self, code: Capped) -> bool:
        """Judged on cases of its own at the strict tolerance, so that a weak suite cannot excuse itself."""
        if not self.fresh:
            themes = [t for t in applicable(self.function, (ORDINARY, *EDGES, *SLOW)) for _ in range(t.draws)]
            self.fresh += drawn(self.function, themes, NAMINGS, self.right)
        return all(predict(code, self.function, candidate) == RIGHT for candidate in self.fresh)

    def attempts(self) -> list[Attempt]:
        name, attempts = self.function.name, []
        visible = VisibleChecks(self.suite, self.rules)
        groups = list(grouped(self.suite.hidden(name)).values())
        for mistake, form in forms_for(self.function):
            code = Capped(form)
            visible.stopped.clear()
            (shown,) = visible.judge([self.outcomes(code, visible.sections[name].cases, True)], {})
            hidden = HiddenChecks(visible, [shown], "hidden").judge(
                self.outcomes(code, cases, False) for cases in groups
            )
            lost = sum((check.points - check.score for check in (shown, *hidden)), Fraction(0))
            if lost or not self.is_harmless(code):
                number = mistake.forms.index(form)
                attempts.append(
                    Attempt(
                        mistake.name,
                        number,
                        name,
                        lost,
                        shown.verdict != "correct",
                        mistake.name in shown.mistakes,
                    )
                )
        return attempts


def _in_function(suite: Suite, rules: Rules, name: str) -> list[Attempt]:
    return _Trials(suite, rules._replace(points={name: rules.points[name]}), FUNCTIONS[name]).attempts()


def try_mistakes(assignment: Assignment, suite: Suite) -> list[Attempt]:
    rules = Rules(
        {name: points for name, points in assignment.functions.items() if points}, assignment.tolerance
    )
    if not rules.points:
        return []
    found = for_each_function("Trying the known mistakes", partial(_in_function, suite, rules), rules.points)
    return [attempt for attempts in found.values() for attempt in attempts]

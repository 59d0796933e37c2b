"""Running a caller on right helpers, to see whether its own lines are at fault.

Its process gets only answers to the questions that it puts to those helpers, as if they were its own.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from autograder.code.calling.borrowing import Keys
from autograder.code.judge.comparing import Result
from autograder.code.judge.data import Case, pack, unpack
from autograder.code.judge.predictor import Predictor
from autograder.sandbox.protocol import CONTINUING, CallOutcome

MOST_QUESTIONS = 100  # In one call.
REFUSED = CallOutcome(
    "unusable", detail="It called a helper too often, or with arguments that make no sense."
)

RunCalls = Callable[
    [str, Sequence[bytes]], Sequence[CallOutcome]
]  # Makes these calls to a function of the student's.


class Loan(NamedTuple):
    helpers: Sequence[str]
    used: tuple[str, ...]  # Those that it called.
    results: list[Result]  # Of the visible cases.


def on_right_helpers(
    run: RunCalls, name: str, predictor: Predictor, helpers: Sequence[str], cases: Sequence[Case]
) -> tuple[list[CallOutcome], tuple[str, ...]]:
    """The outcomes up to the first that stops a run, and the helpers that were called."""
    answers: list[dict[str, dict[str, Any]]] = [{helper: {} for helper in helpers} for _ in cases]
    outcomes, waiting = [REFUSED] * len(cases), list(range(len(cases)))
    for _ in range(MOST_QUESTIONS):
        calls = [pack((*unpack(cases[i].call), {Keys.LENT: answers[i]})) for i in waiting]
        asking, waiting = waiting, []
        for i, outcome in zip(asking, run(name, calls)):
            match outcome.value:
                case {Keys.WANTED: [str(helper), str(text), [*question]]} if helper in helpers:
                    try:
                        answers[i][helper][text] = predictor.lend(helper, cases[i], question)
                    except (ArithmeticError, LookupError, TypeError, ValueError):
                        continue
                    waiting.append(i)
                case _ if outcome.status in CONTINUING:
                    outcomes[i] = outcome
                case _:
                    outcomes[i:] = [outcome]
        if not waiting:
            break
    return outcomes, tuple(helper for helper in helpers if any(each[helper] for each in answers))

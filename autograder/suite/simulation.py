"""Running a known mistake as the sandbox would, but in this process: it is our own code."""

from collections.abc import Iterator
from typing import Any

from autograder.functions import Function
from autograder.functions.names import named, numbered
from autograder.interfaces.coding import bind
from autograder.judge.data import unpack
from autograder.sandbox.protocol import Outcome
from reference.mistakes import MISTAKES, Form, Mistake
from reference.mistakes.habits import Capped, NeverEnds

MOST_ROUNDS = 30_000


def forms_for(function: Function) -> Iterator[tuple[Mistake, Form]]:
    for mistake in MISTAKES.values():
        for form in mistake.forms if mistake.costs_marks else ():
            if form.applies_to(function.name):
                yield mistake, form


def run(code: Capped, function: Function, arguments: Any, cap: int = MOST_ROUNDS) -> Any:
    call = bind(function.name, {"solution": code.steps})
    assert call is not None
    code.start(cap)
    return call(*arguments)


def simulate(code: Capped, function: Function, call: bytes, cap: int = MOST_ROUNDS) -> Outcome:
    try:
        return Outcome("returned", named(run(code, function, unpack(call), cap), numbered))
    except NeverEnds:
        return Outcome("timeout")
    except Exception as error:
        return Outcome("raised", error=type(error).__name__)


def rounds_needed(right: Capped, function: Function, call: bytes) -> int:
    simulate(right, function, call)
    return right.rounds_run


def cap_for(rounds: int) -> int:
    """Ample for a mistake that only converges more slowly."""
    return 200 + 3 * rounds

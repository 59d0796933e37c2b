"""Answers for a function that is none of ours: whatever the instructor's solution returns."""

import math
import random
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from autograder.code.calling.models import gym_table
from autograder.code.calling.noting import Noted
from autograder.code.declaring.algorithm import Arguments
from autograder.code.declaring.course import Function
from autograder.code.declaring.drawing import Unsuitable
from autograder.code.declaring.names import mapped, named
from autograder.code.judge.data import Answer, Entries
from autograder.code.judge.plain import flattened
from autograder.sandbox.protocol import CallOutcome
from autograder.solution.clues import speaks_of_chance
from autograder.solution.demanding import MARGIN, SOLUTIONS_DRAWS, is_exact
from autograder.solution.driver import SolutionCall
from autograder.solution.probing import attempt
from autograder.solution.running import SolutionRunner

TURNS = 100_000
NUDGE = 1e-4  # Far more than rounding, which must never decide a choice, and far less than a drawn gap.
STEADY = 100  # A result that moves by more nudges than this has jumped.
_CHOOSES = re.compile(r"argm[ai][xn]|key ?=|\bif .*[<>]")
REPEATS, _FEW_DRAWS, _LEAST_JUDGED = 20, 200, 0.06
_NUDGED = ("values", "q_table", "row", "weights", "reward", "episodes")


def _scaled(value: Any, moved: Callable[[Any], Any]) -> Any:
    """A number whose role we do not know keeps its sign and stays within 1, and chances still sum to 1."""
    if isinstance(value, dict):
        return dict(zip(value, _scaled(list(value.values()), moved)))
    if not isinstance(value, list):
        return value * moved(1.0) if type(value) is float and value != 1 else value
    nudged = [_scaled(item, moved) for item in value]
    if value and all(type(x) is float and x >= 0 for x in value) and math.isclose(sum(value), 1):
        return [x / sum(nudged) for x in nudged]
    return [moved(x) if x in (0, 1) and type(x) is float and min(value) < 0 else x for x in nudged]


def nudged(function: Function, arguments: Arguments, sign: int, by_action: bool = False) -> Arguments:
    """Every value and reward moves a little. One sign or the other breaks any tie the other way.

    Where ties lead to further ties, that may fail, and only a reward that rises `by_action` favours the last.
    """
    dice = random.Random(0)

    def moved(x: Any) -> Any:
        return x + sign * NUDGE * dice.uniform(-1, 1) if type(x) is float else x

    def model(P: Mapping[Any, Any]) -> Any:
        table = gym_table(P) if function.setting.arrays else P
        return {
            s: {
                a: [
                    (p, s2, r + sign * NUDGE * i / len(row) if by_action else moved(r), d)
                    for p, s2, r, d in row[a]
                ]
                for i, a in enumerate(row)
            }
            for s, row in table.items()
        }

    case = dict(zip(function.algorithm.roles, arguments))
    # Which states are terminal must still show, if the function is told.
    told_of_terminals = any(
        "model[s]" in text or "terminals(" in text for text in function.calls[0].given.values()
    )
    for role, value in case.items():
        if role == "model":
            paid = model(value)
            case[role] = {s: paid[s] if value[s] or not told_of_terminals else {} for s in value}
        elif role in _NUDGED:
            case[role] = mapped(value, moved)
        elif role.startswith("own_"):
            case[role] = _scaled(value, moved)
    return tuple(case.values())


def _jumps(one: Any, other: Any, scale: float) -> bool:
    if isinstance(one, tuple) or isinstance(other, tuple):
        return bool(one != other)
    return not abs(one - other) <= STEADY * NUDGE * scale


def _entries(outcome: CallOutcome) -> Entries:
    if outcome.status != "returned" or outcome.value is None:
        raise Unsuitable
    if isinstance(outcome.value, dict) and Noted.KEY in outcome.value:
        raise Unsuitable
    entries = flattened(outcome.value)
    if not all(math.isfinite(x) for x in entries.values() if type(x) is float):
        raise Unsuitable
    return entries


def _with_ties_broken(
    function: Function, runner: SolutionRunner, arguments: Arguments, nudges: bool = True, leans: bool = True
) -> list[SolutionCall]:
    chooses = _CHOOSES.search(runner.source.without_demos)
    tilts = (False, True) if chooses and "model" in function.algorithm.roles else (False,)
    moved = [nudged(function, arguments, sign, tilt) for tilt in tilts for sign in (1, -1) if nudges]
    attempts = [attempt(function, each, TURNS)._replace(nudge=2 * NUDGE) for each in moved]
    sides = (1, -1) if chooses and leans else ()
    return attempts + [attempt(function, arguments, TURNS)._replace(side=side) for side in sides]


def _shares(function: Function, runner: SolutionRunner, arguments: Arguments) -> Answer:
    """A rare value may come or not. A case in which a tie-break moves a share by much is unfair."""

    def drawing(each: SolutionCall, draws: int) -> SolutionCall:
        return each._replace(call=each.call._replace(draws=draws, rarest=0.002), turns=200 * draws)

    attempts = [drawing(attempt(function, arguments, TURNS), SOLUTIONS_DRAWS)]
    (shares,) = map(_entries, runner.run(function.name, attempts))
    is_a_choice = not any("[" in path[-1] or "." in path[-1] for path in shares)  # A nudge moves no choice.
    attempts = [
        drawing(each, _FEW_DRAWS) for each in _with_ties_broken(function, runner, arguments, is_a_choice)
    ]
    others = list(map(_entries, runner.run(function.name, attempts)))
    judged = {path: Fraction(x) for path, x in shares.items() if x >= _LEAST_JUDGED}
    if not judged or any(
        abs(x - other.get(path, 0)) > 0.15 for other in others for path, x in shares.items()
    ):
        raise Unsuitable
    return Answer(judged, dict.fromkeys(shares.keys() - judged.keys()), slack=MARGIN)


def answering(function: Function, runner: SolutionRunner, ties: str = "") -> Callable[..., Answer]:
    """Cases on which the solution fails are unfair, and so is any entry that rests on a tie.

    With a rule for `ties`, those that no rounding can blur are judged.
    """

    def solve(*exact: Any) -> Answer:
        arguments = named(exact, function.setting.namings[0])
        if function.algorithm.sampled:
            return _shares(function, runner, arguments)
        case = dict(zip(function.algorithm.roles, arguments))
        tol, growth = case.get("tolerance", 0.0), 1 / (1 - min(case.get("discount", 0.99), 0.99))
        if tol:  # Its own stopping error must not become part of the answer.
            arguments = tuple((case | {"tolerance": min(tol / 100, 1e-7)}).values())
        is_ruled = bool(ties) and not tol and is_exact(exact)
        others = _with_ties_broken(
            function, runner, arguments, not is_ruled, not is_ruled or ties == "shared"
        )
        seeds = range(1 + REPEATS * speaks_of_chance(runner.source, function.name))  # It may draw among ties.
        attempts = [*(attempt(function, arguments, TURNS, seed=seed) for seed in seeds), *others]
        entries, *nearby = map(_entries, runner.run(function.name, attempts))
        if any(other.keys() != entries.keys() for other in nearby):
            raise Unsuitable
        tied = {
            path
            for path, x in entries.items()
            if any(
                _jumps(x, other[path], 1 if isinstance(x, tuple) or x.is_integer() else max(1, abs(x)))
                for other in nearby
            )
        }
        judged = {
            path: x if isinstance(x, tuple) else Fraction(x)
            for path, x in entries.items()
            if path not in tied
        }
        if not judged:
            raise Unsuitable
        return Answer(
            judged, dict.fromkeys(tied), slack=2 * tol * growth, rounding=16 * (growth if tol else 1)
        )

    return solve

"""Whether some mistakes, laid over a definition, could have made the run that a student's code made."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import zip_longest
from typing import Any

from autograder.code.judge.data import STRICT
from autograder.code.replay import storing
from autograder.code.replay.expected import LoggedUpdate, Replay, Replayed, TableKey, Tables, differing
from autograder.code.replay.judging import Choices, could_be_chosen
from autograder.code.replay.replaying import every_way, followed, perform, versions, ways
from autograder.code.replay.world import PlayedStep, Run, World, ended_states
from autograder.sandbox.protocol import CallOutcome
from reference.chance import Dice
from reference.mistakes import Form

MOST_STEPS = 2500  # Replayed for one fit. A mistake with more ways to go than that cannot be ruled out.
MOST_SAMPLES = 6
ROOTS_APART = 2.5  # How far the square roots of two like counts may differ.
MANY_DRAWS = 100  # So many unseen draws average out, and two samples that agree are enough.
OPENING = 100  # A mistake that leaves the odds of this many choices alone is not one of exploring.
NAMING_RISK = (
    1e-4  # Of passing over the true mistake. It is larger than a verdict's, to rule out more rivals.
)


CANNOT_FOLLOW = Exception  # Mistakes laid together can fail in any way, and that must not fail the grader.


class _CountingDice(Dice):
    draws = 0

    def unseen(self, options: Sequence[Any]) -> Any:
        if len(options) > 1:
            self.draws += 1
        return super().unseen(options)


def played(replay: Replay, forms: Sequence[Form], chance: Any) -> CallOutcome:
    run = Run(World(*replay.world))
    try:
        result = perform(next(versions(replay, forms)), replay.arguments, run, chance)
    except Exception as error:
        return CallOutcome("raised", error=type(error).__name__)
    return CallOutcome("returned", (run.record(), result))


def length(replay: Replay) -> int:
    return sum(most_steps for _, most_steps, _ in World(*replay.world).episodes)


def can_raise(replay: Replay, forms: Sequence[Form], error: str) -> bool:
    tries = min(12, 1 + MOST_STEPS // 10 // length(replay))
    return any(played(replay, forms, Dice(seed)).error == error for seed in range(tries))


def sampled(
    replay: Replay, forms: Sequence[Form], steps: Sequence[PlayedStep], seed: int
) -> tuple[Replayed, Choices]:
    return followed(replay, next(versions(replay, forms)), steps, Dice(seed).unseen)


def opening_odds(replay: Replay, forms: Sequence[Form], steps: Sequence[PlayedStep]) -> Choices | None:
    try:
        return storing.first_choices(replay, next(versions(replay, forms)), steps[:OPENING])
    except CANNOT_FOLLOW:
        return None


def fit_of_choices(replay: Replay, forms: Sequence[Form], steps: Sequence[PlayedStep]) -> float | None:
    dice = _CountingDice(0)
    choices = followed(replay, next(versions(replay, forms)), steps, dice.unseen)[1]
    if replay.schedule:  # The replay has a schedule of its own, which the student's need only resemble.
        replay = replay._replace(schedule=(0.5, 2.0))
    if could_be_chosen(replay, choices, NAMING_RISK):
        return 1.0
    rests_on_unseen_draws = dice.draws and choices != sampled(replay, forms, steps, 1)[1]
    return None if rests_on_unseen_draws else 0.0


def fit_of_bounds(
    replay: Replay, forms: Sequence[Form], steps: Sequence[PlayedStep], got: Tables
) -> float | None:
    """The student's tables and a sample of the mistake's may each be as far from their mean as is allowed."""
    assert replay.bounds
    counts = replay.arguments.get("gamma") == 0
    if len(forms) > 1 and not counts and replay.bounds[0] != replay.bounds[1]:
        return None  # Some pair of mistakes would always land within so wide a range.
    width = max(replay.bounds[1][at] - low for at, low in replay.bounds[0].items())
    moves = World(*replay.world).moves

    def reach(at: TableKey, x: float) -> float:
        if not counts:
            return width / 2
        # The entry counts its updates, and the root of a count varies by about a half whatever its size.
        unit: float = abs(moves[at[1]][at[2]][0][1]) * replay.arguments["alpha"]
        return min(width / 2, 2 * ROOTS_APART * math.sqrt(abs(x) * unit) + ROOTS_APART**2 * unit)

    def is_near(tables: Tables, sample: Tables, times: int = 1) -> bool:
        around = ({at: x + side * times * reach(at, x) for at, x in sample.items()} for side in (-1, 1))
        return not differing(tables, (next(around), next(around), ()), STRICT, len(steps), set())

    def passes(tables: Tables) -> bool:
        assert replay.bounds
        return not differing(tables, (*replay.bounds, ()), STRICT, len(steps), set())

    samples: list[Tables] = []
    for seed in range(MOST_SAMPLES):
        dice = _CountingDice(seed)
        samples.append(followed(replay, next(versions(replay, forms)), steps, dice.unseen)[0][0])
        if is_near(got, samples[-1]) and (passes(got) or not passes(samples[-1])):
            return 1.0
        if not dice.draws or (dice.draws > MANY_DRAWS and seed and is_near(samples[0], samples[-1])):
            break
    return 0.0 if all(is_near(other, samples[0], 2) for other in samples) else None


class Possible:
    """What some mistakes can give on a run's steps: each result, with its odds if the choices suit them.

    They are worked out as they are asked for, since the first often fits.
    """

    def __init__(self, replay: Replay, forms: Sequence[Form], steps: Sequence[PlayedStep]) -> None:
        self.is_all = False  # Until the last has been seen.
        self._found: list[tuple[Replayed, Choices | None]] = []
        self._rest = self._new_results(replay, forms, steps)
        self._error: Exception | None = None

    def __iter__(self) -> Iterator[tuple[Replayed, Choices | None]]:
        yield from self._found
        if self._error:
            raise self._error
        try:
            for found in self._rest:
                self._found.append(found)
                yield found
        except CANNOT_FOLLOW as error:
            self._error = error
            raise

    def _new_results(
        self, replay: Replay, forms: Sequence[Form], steps: Sequence[PlayedStep]
    ) -> Iterator[tuple[Replayed, Choices | None]]:
        suited: dict[Any, bool] = {}
        for count, way in enumerate(ways(replay, steps, forms)):
            if count * len(steps) > MOST_STEPS:
                return
            if way:
                result, choices = way
                numbers = (*result[0].values(), *result[1].values())
                if not suited.get(numbers):
                    suits = could_be_chosen(replay, choices, NAMING_RISK)
                    if suits or numbers not in suited:
                        suited[numbers] = suits
                        yield result, choices if suits else None
        self.is_all = True


def fit_of_updates(options: Possible, steps: Sequence[PlayedStep], got: Tables) -> float | None:
    """Some entries alike count for up to half, which is enough to guide a search."""
    best, ended = 0.0, ended_states(steps)
    for result, choices in options:
        wrong = differing(got, result, STRICT, len(steps), ended)
        if not wrong and choices is not None:
            return 1.0
        changed = max(len(wrong), sum(map(bool, result[0].values())), 1)
        best = max(best, (1 - len(wrong) / changed) / 2)
    return best if options.is_all else None


def ending_with(options: Possible, steps: Sequence[PlayedStep], got: Tables) -> Iterator[Choices | None]:
    """The odds along each way that gives these tables."""
    ended = ended_states(steps)
    return (odds for result, odds in options if not differing(got, result, STRICT, len(steps), ended))


def updates_giving(
    replay: Replay, forms: Sequence[Form], steps: Sequence[PlayedStep], got: Tables
) -> Sequence[LoggedUpdate]:
    for definition in versions(replay, forms):
        results = every_way(partial(followed, replay, definition, steps))
        updates = every_way(partial(storing.updates_of, replay, definition, steps))
        for way, made in zip(results, updates):
            if way and not differing(got, way[0], STRICT, len(steps), ended_states(steps)):
                return made or []
    return []


def first_difference(theirs: Sequence[LoggedUpdate], right: Sequence[LoggedUpdate]) -> int:
    for i, (one, other) in enumerate(zip_longest(theirs, right)):
        if not one or not other or one[:2] != other[:2] or abs(one[2] - other[2]) > STRICT:
            return i
    return len(theirs)

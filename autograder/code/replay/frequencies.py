"""Whether actions were drawn with the chances that they should have been.

Before each choice the replay knows which actions are greedy, and so the chance p of an event such as "not
greedy", however ties are broken. For any odds θ, the product over the choices of

    θ^(1 if the event happened, else 0) / (1 - p + pθ)

has mean 1 for right code, even though each p depends on the choices before it. By Markov's inequality it
reaches 1/δ with a chance of at most δ. We try a fixed list of events and odds, and share δ among them.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

MOST_RUNS = 1000  # In one submission.
FALSE_FAILURE = 1e-9 / MOST_RUNS  # The chance that right code fails one run.
ODDS = (1 / 64, 1 / 4, 1 / 2, 2 / 3, 3 / 2, 2, 4, 64)

ANY_STEP = "an action that was not greedy"
LATE = "an action that was not greedy, in the second half of the run"
TWICE = "an action that was not greedy, straight after another"
AGAIN = "the very action that it last explored with"


class Odds(NamedTuple):
    """What is known before one choice."""

    greedy: tuple[Any, ...]
    others: tuple[tuple[Any, float], ...]  # Each other action, with its chance.


class Deviation(NamedTuple):
    event: str
    happened: int
    chances: int  # How many times it could have.
    least: float  # How many times it should have, on average.
    most: float


def odds_of(scores: Mapping[Any, float], exploring: Mapping[Any, float], margin: float) -> Odds:
    """Scores within the margin of the best count as greedy, since the student's rounding is not ours."""
    return _odds(tuple(scores.items()), tuple(exploring.items()), margin)


@lru_cache(4096)  # A search for mistakes meets the same rows again and again.
def _odds(
    scores: tuple[tuple[Any, float], ...], exploring: tuple[tuple[Any, float], ...], margin: float
) -> Odds:
    best = max(score for _, score in scores)
    bar = best if math.isinf(best) else best - margin * max(1.0, abs(best))
    greedy = tuple(a for a, score in scores if score >= bar)
    return Odds(greedy, tuple((a, p) for a, p in exploring if a not in greedy and p > 0))


def first_impossible(choices: Sequence[tuple[Odds, Any]]) -> int | None:
    for i, (odds, a) in enumerate(choices):
        if a not in odds.greedy and all(a != other for other, _ in odds.others):
            return i
    return None


def _events(
    odds: Odds, a: Any, late: bool, after_another: bool, last_explored: Any
) -> Iterator[tuple[str, float, bool]]:
    """Each event that this choice bears on, with its chance and whether it happened."""
    chance, explored = sum(p for _, p in odds.others), a not in odds.greedy
    yield ANY_STEP, chance, explored
    if late:
        yield LATE, chance, explored
    if after_another:
        yield TWICE, chance, explored
    for other, p in odds.others:
        yield f"action {other!r} when it was not greedy", p, a == other
        if other == last_explored:
            yield AGAIN, p, a == other


def log_evidence(trials: Mapping[tuple[float, bool], int], theta: float, scale: float) -> float:
    """The logarithm of the product above, from how often each (chance, happened) came up."""
    total = 0.0
    for (p, happened), count in trials.items():
        p = min(p * scale, 1.0)
        total += count * ((math.log(theta) if happened else 0.0) - math.log(1 - p + p * theta))
    return total


def deviation(
    choices: Sequence[tuple[Odds, Any]],
    actions: int,
    late_from: int,
    scales: tuple[float, float] = (1.0, 1.0),
    risk: float = FALSE_FAILURE,
) -> Deviation | None:
    """The first event that happened far too often or too seldom. Right code has one with chance ≤ `risk`.

    The chances of exploring may be anywhere between the two `scales` times those given, at every step.
    """
    kinds: Counter[tuple[Odds, Any, bool, bool, Any]] = Counter()
    explored, last_explored = False, None
    for i, (odds, a) in enumerate(choices):
        kinds[odds, a, i >= late_from, explored, last_explored] += 1
        explored = a not in odds.greedy
        last_explored = a if explored else last_explored
    events: dict[str, Counter[tuple[float, bool]]] = {}
    for kind, count in kinds.items():
        for event, p, happened in _events(*kind):
            if p > 0:
                events.setdefault(event, Counter())[p, happened] += count
    least, most = scales
    bar = math.log((4 + actions) * len(ODDS) / risk)
    for event in sorted(events, key=lambda event: event != ANY_STEP):
        trials = events[event]
        if any(log_evidence(trials, theta, most if theta > 1 else least) >= bar for theta in ODDS):
            mean = sum(p * count for (p, _), count in trials.items())
            times = sum(count for (_, happened), count in trials.items() if happened)
            return Deviation(event, times, trials.total(), least * mean, most * mean)
    return None

"""Whether a student's choices, over all the runs, look like those of a mistake that allows each of them.

A mistake that explores where it should not makes almost any short run possible, so it would take the blame
for any fault in choosing. Here it must also have made those runs likely. The test is that of `frequencies`,
on more events and with the short runs pooled.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from autograder.code.replay.expected import Replay
from autograder.code.replay.frequencies import ODDS, log_evidence
from autograder.code.replay.judging import Choices
from autograder.code.replay.world import PlayedStep

RISK = 1e-3  # Of passing over the true mistake.
LEAST_CHANCE = 1e-3  # One choice alone must not decide.


def _events(steps: Sequence[PlayedStep], choices: Choices) -> Iterator[tuple[Any, float, bool]]:
    latest: dict[int, Any] = {}
    for i, (step, (odds, a)) in enumerate(zip(steps, choices)):
        others, explored = dict(odds.others), a not in odds.greedy
        chance, opens = sum(others.values()), not i or steps[i - 1].episode != step.episode
        yield "any", chance, explored
        yield ("opens an episode", opens), chance, explored
        yield ("in the first episode", not step.episode), chance, explored
        yield ("quarter", 4 * i // len(steps)), chance, explored
        if latest.get(step.s) in others:
            yield "as last time in this state", others[latest[step.s]], a == latest[step.s]
        latest[step.s] = a


def has_set_rate(replay: Replay) -> bool:
    """A run whose rate of exploring is the student's to choose is evidence for no mistake."""
    return replay.scales == (1, 1) and not replay.schedule and not replay.free_choices


def surprise(choices: Choices) -> float:
    """-log of the chance of these choices, however ties among the greedy actions are broken."""
    total = 0.0
    for odds, a in choices:
        others = dict(odds.others)
        chance = 1 - sum(others.values()) if a in odds.greedy else others.get(a, 0.0)
        total -= math.log(max(chance, LEAST_CHANCE))
    return total


def is_likely(runs: Iterable[tuple[Replay, Sequence[PlayedStep], Choices]]) -> bool:
    events: defaultdict[Any, Counter[tuple[float, bool]]] = defaultdict(Counter)
    for replay, steps, choices in runs:
        if has_set_rate(replay):
            epsilon = replay.arguments.get("epsilon")
            pool = epsilon if replay.odds or epsilon == 0 else "short runs"
            for event, p, happened in _events(steps, choices):
                if p > 0:
                    events[pool, event][p, happened] += 1
    bar = math.log(max(len(events), 1) * len(ODDS) / RISK)
    return all(log_evidence(trials, theta, 1.0) < bar for trials in events.values() for theta in ODDS)

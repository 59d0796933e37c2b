"""Handing a case's episodes to code that generates them itself. This runs in the student's process."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from numbers import Real
from typing import Any

__all__ = ["dealer", "dealing", "playing", "visited", "with_defaults"]

STICK, HIT = 0, 1
Episodes = Sequence[Sequence[Any]]


def dealer(episodes: Episodes) -> Callable[[Any], Any]:
    """Each call gives the next episode, as (s, a, r) triples."""
    hands = ([step[:3] for step in episode] for episode in episodes)
    return lambda env: next(hands)


def dealing(episodes: Episodes) -> dict[str, Any]:
    """A world that deals these episodes to the policy that plays them. Any other action loses at once."""
    steps = [step for episode in episodes for step in episode]
    states = list(dict.fromkeys(state for s, _, _, s2, _ in steps for state in (s, s2)))
    number, lost = states.index, [(states.index(steps[-1][3]), -1.0, True)]

    def outcomes(state: Any, action: int) -> list[Any]:
        return [(number(s2), r, done) for s, a, r, s2, done in steps if (s, a) == (state, action)] or lost

    moves = [{a: outcomes(s, a) for a in (STICK, HIT)} for s in states]
    starts = [(number(episode[0][0]), len(episode), "terminated") for episode in episodes]
    return {"world": (moves, starts), "states": states.__getitem__}


def playing(episodes: Episodes, like: Any = None) -> Callable[[Any], Any]:
    """The policy that plays these episodes. It gives probabilities if the policy `like` does."""
    actions = {s: a for episode in episodes for s, a, *_ in episode}
    try:
        gives_probabilities = len(like(episodes[0][0][0])) == 2
    except Exception:
        gives_probabilities = False
    if gives_probabilities:
        return lambda state: import_module("numpy").eye(2)[actions.get(state, STICK)]
    return lambda state: actions.get(state, STICK)


def visited(Q: Any, episodes: Episodes) -> Any:
    """A pair that was never played has no mean, so whatever Q holds for it is right."""
    if not isinstance(Q, Mapping):
        return Q
    rows: dict[Any, dict[Any, Any]] = {}
    default = _default(Q)
    for s, a, *_ in (step for episode in episodes for step in episode):
        if (s, a) in Q or (s not in Q and isinstance(default, Real)):
            rows.setdefault(s, {})[a] = Q[s, a]
        elif s in Q or default is not None:
            rows.setdefault(s, {})[a] = Q[s][a]
    return rows


def with_defaults(V: Any, episodes: Episodes) -> Any:
    """A defaultdict need not store a visited state whose value is its default."""
    if not isinstance(default := _default(V), Real):
        return V
    return {s: default for episode in episodes for s, *_ in episode} | V


def _default(table: Any) -> Any:
    return table.default_factory() if getattr(table, "default_factory", None) else None

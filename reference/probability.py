"""The secretary problem and small Bayes nets, in exact arithmetic.

In the secretary problem n items of ranks 1 (worst) to n (best) arrive in random order. The player lets
the first `skipped` pass, takes the first later item that beats them all, and otherwise takes the last.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import comb, prod
from typing import NamedTuple

from reference.types import Number


def best_is_chosen(n: int, skipped: int) -> Fraction:
    """The best is at i, and the best of the i-1 before it was skipped: (1/n) Σ_i skipped/(i-1)."""
    if skipped == 0:
        return Fraction(1, n)
    return sum((Fraction(skipped, i - 1) for i in range(skipped + 1, n + 1)), Fraction(0)) / n


def chosen_rank(n: int, skipped: int) -> list[Fraction]:
    """P(X = 1), ..., P(X = n) for the rank X that the player ends with, for 0 ≤ skipped < n.

    If the best skipped item has rank m < n, each higher rank is equally likely to come first.
    If it has rank n, the last item is taken, and is equally likely to be any other.
    """
    if skipped == 0:
        return [Fraction(1, n)] * n
    bar = {m: Fraction(comb(m - 1, skipped - 1), comb(n, skipped)) for m in range(1, n + 1)}
    return [
        sum((bar[m] / (n - m) for m in range(1, x)), bar[n] / (n - 1) if x < n else Fraction(0))
        for x in range(1, n + 1)
    ]


def beats(mine: Sequence[Number], theirs: Sequence[Number]) -> Number:
    """P(Y > X) = Σ_y Σ_{x<y} P(Y = y) P(X = x), for independent ranks Y (mine) and X (theirs)."""
    return sum(p * sum(theirs[:y]) for y, p in enumerate(mine))


class RandomVariable(NamedTuple):
    """A true-or-false variable, with its chance of being true for each assignment to its parents."""

    parents: tuple[str, ...]
    chance: Mapping[tuple[bool, ...], Fraction]


BayesNet = Mapping[str, RandomVariable]
Event = Mapping[str, bool]


def edges(net: BayesNet) -> list[tuple[str, str]]:
    return [(parent, name) for name, node in net.items() for parent in node.parents]


def joint(net: BayesNet, world: Event) -> Number:
    """Π P(x | parents of x)"""
    chances = {name: node.chance[tuple(world[x] for x in node.parents)] for name, node in net.items()}
    return prod(p if world[name] else 1 - p for name, p in chances.items())


def marginal(net: BayesNet, event: Event) -> Number:
    hidden = [name for name in net if name not in event]
    worlds = product((True, False), repeat=len(hidden))
    return sum(joint(net, {**event, **dict(zip(hidden, values))}) for values in worlds)


def probability(net: BayesNet, event: Event, given: Event) -> Number:
    """P(event | given), by enumeration. The two speak of different variables."""
    return marginal(net, {**given, **event}) / marginal(net, given)


def independent(net: BayesNet, x: str, y: str, given: str) -> bool:
    """Whether P(x, y | given) = P(x | given) P(y | given), for both values of `given`."""
    return all(
        probability(net, {x: True, y: True}, known)
        == probability(net, {x: True}, known) * probability(net, {y: True}, known)
        for known in ({given: True}, {given: False})
    )

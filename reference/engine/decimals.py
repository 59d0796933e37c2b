"""V* to a stated accuracy. Floats find it, and one exact backup proves how near they came.

Values are integers in units of 2^-bits. With d = TV - V, the change that a backup would make:

- Below γ = 1, V + min d / (1 - γ) ≤ V* ≤ V + max d / (1 - γ) (MacQueen, 1966).
- At γ = 1, first merge the loops that pay nothing, and take a margin that is 0 at the terminal. If a backup
  strictly lowers V + margin and strictly raises V - margin in every other state, then circling for ever loses
  without end, and V* lies between the two.

While the bound is too wide, floats solve for the error, with the exact advantages Q - V as the rewards.
"""

from fractions import Fraction
from math import ceil, floor
from operator import add, sub
from typing import NamedTuple

import numpy as np

from reference.engine.floats import FloatModel, ratios
from reference.engine.loops import merged
from reference.engine.model import CompiledModel
from reference.engine.settling import Settler
from reference.errors import TooLarge

SPARE_BITS = 64
MOST_ROUNDS = 12
NEARLY_BEST = 1 << 20  # Times the largest change. The margin allows for every action that is this close.


class Bounded(NamedTuple):
    V: list[Fraction]
    may_be_best: list[bool]  # For each row.


def within(model: CompiledModel, tolerance: Fraction) -> Bounded:
    horizon = 1 / (1 - model.gamma) if model.gamma < 1 else 1
    one = 1 << (SPARE_BITS + ceil(horizon / tolerance).bit_length())
    allowed = floor(tolerance * one)
    problem = _Problem(model, one)
    if model.gamma < 1:
        V = problem.values(allowed)
    else:
        simpler, place = merged(model)
        V = list(map(_Problem(simpler, one).values(allowed).__getitem__, place))
    may_be_best = [each + 2 >= -2 * allowed for each in problem.advantages(V)]
    return Bounded([Fraction(v, one) for v in V], may_be_best)


class _Problem:
    def __init__(self, model: CompiledModel, one: int) -> None:
        self.model, self.one, self.settler = model, one, Settler(FloatModel(model))
        scaled = {r: floor(r * Fraction(one, model.unit)) for r in model.distinct_rewards}
        self.rewards = model.by_reward(scaled)

    def values(self, allowed: int) -> list[int]:
        """Each within so many units of V*."""
        proof = self.discounted_bound if self.model.gamma < 1 else self.undiscounted_bound
        V = [0] * self.model.size
        for _ in range(MOST_ROUNDS):
            V, bound = proof(V, self.advantages(V))
            if bound is not None and bound <= allowed:
                return V
            V = list(map(add, V, self.error(V)))
        raise TooLarge(
            "we could not prove a bound on the values, which at gamma 1 may be infinite: use a smaller gamma"
        )

    def advantages(self, V: list[int]) -> list[int]:
        """Q - V for each row, rounded down by less than 2 units."""
        scale = self.model.scale
        Q = ((r + future) // scale for r, future in zip(self.rewards, self.model.futures(V)))
        return list(map(sub, Q, self.model.per_row(V)))

    def error(self, V: list[int]) -> list[int]:
        """V* - V, as well as floats can tell."""
        advantages = self.advantages(V)
        unit = max(map(abs, self.model.best(advantages))) or max(map(abs, advantages)) or 1
        hopeless = -unit << 200  # Any lower, and it might not fit in a float.
        found = self.settler.values(ratios([max(each, hopeless) for each in advantages], unit))
        return [int(x * 2.0**60) * unit >> 60 for x in found.tolist()]

    def discounted_bound(self, V: list[int], advantages: list[int]) -> tuple[list[int], int | None]:
        """V moved to the middle of its range, and half that range."""
        changes, horizon = self.model.best(advantages), 1 / (1 - self.model.gamma)
        low, high = floor(min(changes) * horizon), ceil((max(changes) + 2) * horizon)
        return [v + (low + high) // 2 for v in V], (high - low) // 2 + 1

    def undiscounted_bound(self, V: list[int], advantages: list[int]) -> tuple[list[int], int | None]:
        """The margin is the largest change, twice over, for each step that nearly best play may take."""
        change = max(map(abs, self.model.best(advantages))) + 2
        if change * NEARLY_BEST > self.one:
            return V, None
        costs = np.array([1.0 if each >= -change * NEARLY_BEST else -1e30 for each in advantages])
        costs[-1] = 0  # The terminal's row.
        margin = [int(2 * steps * 1024) * change // 1024 for steps in self.settler.values(costs).tolist()]
        from_above = self.model.best(self.advantages(list(map(add, V, margin))))[:-1]
        from_below = self.model.best(self.advantages(list(map(sub, V, margin))))[:-1]
        holds = V[-1] == margin[-1] == 0 and max(from_above) + 2 <= 0 < min(from_below)
        return V, max(margin) if holds else None

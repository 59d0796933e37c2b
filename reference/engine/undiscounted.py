"""A policy's values as γ tends to 1 (Puterman, Markov Decision Processes, sections 8.2 and 10.3).

With ρ = (1-γ)/γ, the discounted value is (1+ρ)(g/ρ + h + ρw + ...). The gain g is the long-run reward per
step. Where it is 0, the limit is the bias h, which is the expected total reward whenever that exists.
One policy beats another for all γ near 1 if its (g, h, w) comes later in dictionary order.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from operator import sub

from reference.engine.chain import Chain
from reference.engine.model import groups
from reference.types import Number


class LongRun:
    def __init__(self, chain: Chain) -> None:
        self.chain, self.model = chain, chain.model
        self.roots = {block[0] for block in chain.closed}
        self.recurrent = {s for block in chain.closed for s in block}

    def trapped(self) -> list[int]:
        """Recurrent states from which every step of every policy costs something. This needs no solve."""
        model = self.model
        leads_here: list[list[int]] = [[] for _ in range(model.size)]
        sources = model.per_row(range(model.size))
        for s, targets in zip(sources, groups(model.targets, model.widths)):
            for t in targets:
                leads_here[t].append(s)
        free = [s for s, reward in enumerate(model.best(model.rewards)) if reward >= 0]
        seen = set(free)
        for t in free:
            new = set(leads_here[t]) - seen
            free += new
            seen |= new
        return sorted(self.recurrent - seen)

    def _total(self, f: Sequence[Number]) -> list[Number]:
        return self.chain.values([x * self.model.scale for x in f])

    def _before_root(self, f: Sequence[Number]) -> list[Number]:
        """The expected sum of f over the states visited before a root."""
        return self._total([0 if s in self.roots else x for s, x in enumerate(f)])

    def _per_lap(self, f: Sequence[Number]) -> dict[int, Number]:
        """The expected sum of f from each root until the chain is back there."""
        before = self._before_root([x if s in self.recurrent else 0 for s, x in enumerate(f)])
        model, laps = self.model, {}
        for root in self.roots:
            row = self.chain.policy[root]
            outcomes = range(model.first_outcome[row], model.first_outcome[row + 1])
            laps[root] = (
                f[root] + sum(model.weights[i] * before[model.targets[i]] for i in outcomes) / model.scale
            )
        return laps

    @cached_property
    def _lap_length(self) -> dict[int, Number]:
        return self._per_lap([1] * self.model.size)

    def average(self, f: Sequence[Number]) -> list[Number]:
        """The long-run mean of f, from each state."""
        lap = self._per_lap(f)
        return self._total([lap[s] / self._lap_length[s] if s in lap else 0 for s in range(len(f))])

    def deviation(self, f: Sequence[Number]) -> list[Number]:
        """The expected sum over all time of an f whose long-run mean is 0."""
        x = self._before_root(f)
        return list(map(sub, x, self.average(x)))

    @cached_property
    def _rewards(self) -> list[Number]:
        return [r / Fraction(self.model.scale) for r in self.chain.rewards]

    @cached_property
    def gain(self) -> list[Number]:
        return self.average(self._rewards)

    @cached_property
    def bias(self) -> list[Number]:
        return self.deviation(list(map(sub, self._rewards, self.gain)))

    @cached_property
    def third_term(self) -> list[Number]:
        return self.deviation([-h for h in self.bias])

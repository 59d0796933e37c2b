"""The Markov chain of one policy, and its exact expected totals."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from reference import radicals
from reference.engine.blocks import strong_blocks
from reference.engine.elimination import IntegerEquation, solve_block
from reference.engine.integers import Arithmetic, Integer, arithmetic, fractions
from reference.engine.model import CompiledModel, over_one_denominator
from reference.types import Number


class Totals(NamedTuple):
    """A value for each state. Those of a block share a denominator."""

    numerators: list[Integer]
    denominators: list[Integer]
    blocks: list[list[int]]
    math: Arithmetic

    def over_one_denominator(self) -> tuple[list[Integer], Integer]:
        distinct = set(self.denominators)
        common = self.math.lcm(*sorted(distinct, reverse=True))
        factor = {d: common // d for d in distinct}
        return [n * factor[d] for n, d in zip(self.numerators, self.denominators)], common

    def fractions(self, unit: int) -> list[Number]:
        """The values divided by `unit`."""
        sharing: dict[Integer, list[int]] = {}
        for block in self.blocks:
            sharing.setdefault(self.denominators[block[0]], []).extend(block)
        values: list[Number] = [None] * len(self.numerators)
        for denominator, states in sharing.items():
            reduced = fractions([self.numerators[s] for s in states], denominator * unit, self.math.gcd)
            for s, value in zip(states, reduced):
                values[s] = value
        return values


class Chain:
    """At γ = 1, the policy never leaves a `closed` block. Totals stop at its first state, its root."""

    def __init__(self, model: CompiledModel, policy: Sequence[int]) -> None:
        self.model, self.policy, self.math = model, policy, arithmetic(model.size)
        self.rewards = [model.rewards[row] for row in policy]
        spans = [slice(model.first_outcome[row], model.first_outcome[row + 1]) for row in policy]
        self.successors = list(map(model.targets.__getitem__, spans))
        self.weights = list(map(model.weights.__getitem__, spans))
        self.blocks = strong_blocks(self.successors)
        self.closed = [block for block in self.blocks if self._is_closed(block)] if model.gamma == 1 else []
        for root, *_ in self.closed:
            self.successors[root], self.weights[root] = [], []

    def _is_closed(self, block: list[int]) -> bool:
        inside = set(block)
        return all(inside.issuperset(self.successors[s]) for s in block)

    def totals(self, rewards: Sequence[Integer]) -> Totals:
        """Solve scale · x(s) = rewards[s] + Σ weight · x(s'). A state that is not yet solved holds 0/1."""
        one, gcd, lcm = self.math
        scale, successors, weights = self.model.scale, self.successors, self.weights
        top, bottom = [0] * len(rewards), [one] * len(rewards)
        for block in self.blocks:
            if len(block) > 1:
                self._solve(block, rewards, top, bottom)
                continue
            s = block[0]
            known, common, pivot = rewards[s], one, scale
            for t, weight in zip(successors[s], weights[s]):
                if t == s:
                    pivot -= weight
                elif common is one:
                    known, common = known * bottom[t] + weight * top[t], bottom[t]
                else:
                    wider = lcm(common, bottom[t])
                    known, common = known * (wider // common) + weight * top[t] * (wider // bottom[t]), wider
            shared = gcd(pivot, known)
            top[s], bottom[s] = known // shared, common * (pivot // shared)
        return Totals(top, bottom, self.blocks, self.math)

    def _solve(self, block: list[int], rewards: Sequence[Integer], top: list[int], bottom: list[int]) -> None:
        one, gcd, lcm = self.math
        place = {s: i for i, s in enumerate(block)}
        outside = {t for s in block for t in self.successors[s]}.difference(place)
        common = lcm(one, *{bottom[t] for t in outside})
        known = {t: top[t] * (common // bottom[t]) for t in outside}
        rows, constants, scale = [], [], one * self.model.scale
        for i, s in enumerate(block):
            row: IntegerEquation = {i: scale}
            constant = rewards[s] * common
            for t, weight in zip(self.successors[s], self.weights[s]):
                if t in known:
                    constant += weight * known[t]
                else:
                    row[place[t]] = row.get(place[t], 0) - weight
            if (shared := math.gcd(self.model.scale, *self.weights[s])) != 1 and (
                shared := gcd(shared, constant)
            ) != 1:
                row, constant = {j: c // shared for j, c in row.items()}, constant // shared
            rows.append(row)
            constants.append(constant)
        numerators, denominator = solve_block(rows, constants, gcd)
        denominator *= common
        for s, numerator in zip(block, numerators):
            top[s], bottom[s] = numerator, denominator

    def values(self, rewards: Sequence[Number]) -> list[Number]:
        """`totals` for any exact numbers: one solve for each square root among them."""
        split = [radicals.terms(r) for r in rewards]
        parts = {}
        for d in {d for terms in split for d in terms}:
            numerators, unit = over_one_denominator([terms.get(d, 0) for terms in split])
            parts[d] = self.totals(numerators).fractions(unit)
        return [radicals.from_terms((d, part[s]) for d, part in parts.items()) for s in range(len(rewards))]

"""Policy iteration that ends in an exact Bellman check, and exact sweeps."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import count, repeat
from math import inf
from operator import eq, mul, sub
from typing import NamedTuple

from reference.engine.chain import Chain, Totals
from reference.engine.integers import arithmetic, fractions
from reference.engine.model import SMALL, Model
from reference.engine.undiscounted import LongRun
from reference.types import Number

GUESSES = 6  # After these, only exact improvements are made, and they cannot cycle.


class Optimum(NamedTuple):
    V: list[Number]
    policy: list[int]
    is_best: list[bool]  # For each row.


class Drifts(Exception):
    """Under the best play, reward builds up for ever from `state`, at this `gain` per step."""

    def __init__(self, state: int, gain: Number) -> None:
        self.state, self.gain = state, gain


class Evaluation:
    """One policy's exact values, and the scores by which another action would beat it."""

    def __init__(self, model: Model, policy: Sequence[int]) -> None:
        self.model, self.chain = model, Chain(model, policy)
        pays_for_ever = any(self.chain.rewards[s] for block in self.chain.closed for s in block)
        self.long_run = LongRun(self.chain) if pays_for_ever else None
        self.in_integers = model.rational and not pays_for_ever

    @cached_property
    def _totals(self) -> Totals:
        return self.chain.totals(self.chain.rewards)

    @cached_property
    def scaled(self) -> tuple[list[Number], int]:
        """Numerators and their denominator."""
        if self.in_integers:
            return self._totals.over_one_denominator()
        return (self.long_run.bias if self.long_run else self.chain.values(self.chain.rewards)), 1

    @cached_property
    def Q(self) -> list[Number]:
        return list(self.model.lookahead(*self.scaled))

    def values(self) -> list[Number]:
        if self.in_integers:
            return self._totals.fractions(self.model.unit)
        gain = self.long_run.gain if self.long_run else repeat(0)
        return [
            inf if g > 0 else -inf if g < 0 else h / self.model.unit for g, h in zip(gain, self.scaled[0])
        ]

    def scores(self) -> Iterator[list[Number]]:
        """Numbers for each row, to be compared in dictionary order. Below γ = 1, Q is all that counts."""
        if self.long_run:
            yield list(self.model.futures(self.long_run.gain))
        yield self.Q
        # An action that ties may open a loop that is better than ending, if ending costs something.
        if self.long_run:
            yield list(self.model.futures(self.long_run.third_term))
        elif self.model.gamma == 1 and min(self.scaled[0]) < 0:
            yield list(self.model.futures(self._third_term()))

    def _third_term(self) -> list[Number]:
        costs = [-h for h in self.scaled[0]]
        return (
            self.chain.totals(costs).over_one_denominator()[0]
            if self.in_integers
            else self.chain.values(costs)
        )

    def improved(self) -> list[int] | None:
        """A strictly better policy, if there is one."""
        model, policy = self.model, self.chain.policy
        tied: list[bool] = []
        for scores in self.scores():
            if tied:
                held = model.per_row(scores[row] for row in policy)
                scores = [score if tie else own - 1 for score, tie, own in zip(scores, tied, held)]
            best = model.best(scores)
            tied = list(map(eq, scores, model.per_row(best)))
            if not all(map(tied.__getitem__, policy)):
                return [
                    row if tied[row] else tied.index(True, first)
                    for row, first in zip(policy, model.first_row)
                ]
            if sum(tied) == model.size:
                break
        return None

    def advantages(self) -> list[Number]:
        return list(map(sub, self.Q, self.model.per_row(self.Q[row] for row in self.chain.policy)))

    def check_gain(self, sign: int) -> None:
        if self.long_run:
            for s in sorted(self.long_run.recurrent):
                if sign * self.long_run.gain[s] > 0:
                    raise Drifts(s, self.long_run.gain[s] / self.model.unit)

    def proved(self) -> Optimum:
        """V(s) = max_a Q(s,a), checked exactly and apart from how V was found."""
        V = list(map(mul, self.scaled[0], repeat(self.model.scale)))
        if self.model.best(self.Q) != V:
            raise ArithmeticError("the solver's values fail the Bellman equation")
        return Optimum(self.values(), list(self.chain.policy), list(map(eq, self.Q, self.model.per_row(V))))


def optimise(model: Model) -> Optimum:
    guesser = None
    if model.size >= SMALL:
        from reference.engine.guess import Guesser

        guesser = Guesser(model)
        policy = guesser.guess(model.rewards)
    else:
        policy = list(map(model.rewards.index, model.best(model.rewards), model.first_row))
    for attempt in count(1):
        evaluation = Evaluation(model, policy)
        evaluation.check_gain(+1)
        better = evaluation.improved()
        if better is None:
            break
        if guesser and attempt < GUESSES and not evaluation.long_run:
            # Advantages are shaped rewards. They show floats the gaps that large values had drowned.
            guessed = guesser.guess(evaluation.advantages())
            better = better if guessed == policy or max(evaluation.advantages()) == 0 else guessed
        policy = better
    evaluation.check_gain(-1)
    return evaluation.proved()


def sweep(model: Model, k: int) -> tuple[list[Number], list[bool]]:
    """V_k, and for each row whether it attains the maximum in the last sweep."""
    one, gcd, _ = arithmetic(model.size if model.rational else 0)
    V, denominator = [one * 0] * model.size, one
    Q: list[Number] = [0] * len(model.rewards)
    for _ in range(k):
        Q = list(model.lookahead(V, denominator))
        V, denominator = model.best(Q), denominator * model.scale
    is_best = list(map(eq, Q, model.per_row(V)))
    if model.rational:
        return list(fractions(V, denominator * model.unit, gcd)), is_best
    return [value / Fraction(denominator) for value in V], is_best

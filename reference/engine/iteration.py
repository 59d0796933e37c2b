"""Policy iteration that ends in an exact Bellman check, and exact sweeps."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import count, repeat
from math import inf, log2
from operator import eq, gt, mul, sub
from typing import TYPE_CHECKING, NamedTuple

from reference.engine.chain import Chain, Totals
from reference.engine.effort import USUAL_ROUNDS, Budget
from reference.engine.integers import arithmetic, fractions
from reference.engine.model import SMALL, CompiledModel
from reference.engine.undiscounted import LongRun
from reference.errors import TooLarge
from reference.types import Number

if TYPE_CHECKING:
    from reference.engine.floats import FloatModel

SCREENED = 1000  # With more outcomes than this, it pays to rule out rows in floats first.
LONG_BITS = 25_000  # Of the values. From here on an exact evaluation may take a second or more.
GUESSES = 6  # After these, only exact improvements are made, and they cannot cycle.


class Optimum(NamedTuple):
    V: list[Number]
    policy: list[int]
    is_best: list[bool]  # For each row.


class Drifts(Exception):
    """Under the best play, the total from `state` rises (`sign` +1) or falls (-1) for ever."""

    def __init__(self, state: int, sign: int) -> None:
        self.state, self.sign = state, sign


class Evaluation:
    """One policy's exact values, and the scores by which another action would beat it."""

    def __init__(
        self, model: CompiledModel, policy: Sequence[int], budget: Budget, floats: "FloatModel | None" = None
    ) -> None:
        self.model, self.chain, self.floats = model, Chain(model, policy), floats
        pays_for_ever = any(self.chain.rewards[s] for block in self.chain.closed for s in block)
        budget.spend_on(self.chain, pays_for_ever)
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
        if self.long_run:
            yield list(self.model.futures(self.long_run.third_term))
        elif self._may_prefer_loop:
            yield list(self.model.futures(self._third_term()))

    @property
    def _may_prefer_loop(self) -> bool:
        """An action that ties may open a loop that is better than ending, if ending costs something."""
        return self.model.gamma == 1 and min(self.scaled[0]) < 0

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
        if not self.long_run and not self._may_prefer_loop and self.best_rows:
            return None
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
        gaps = map(sub, self.Q, self.model.per_row(self.Q[row] for row in self.chain.policy))
        return list(map(int, gaps) if self.in_integers else gaps)  # Python's ints divide to floats faster.

    def check_gain(self, sign: int) -> None:
        if self.long_run:
            for s in sorted(self.long_run.recurrent):
                if sign * self.long_run.gain[s] > 0:
                    raise Drifts(s, sign)

    @cached_property
    def best_rows(self) -> list[bool] | None:
        """Where Q(s,a) = V(s), if V(s) = max_a Q(s,a) in every state. This check trusts no linear solve."""
        if self.floats and self.in_integers and len(self.model.targets) > SCREENED:
            from reference.engine.screening import close_gaps

            gaps = close_gaps(self.model, self.floats, *self.scaled)
            if max(gaps.values(), default=0) > 0:
                return None
            is_best = [False] * len(self.model.rewards)
            for row, gap in gaps.items():
                is_best[row] = not gap
        else:
            V = list(self.model.per_row(map(mul, self.scaled[0], repeat(self.model.scale))))
            if any(map(gt, self.Q, V)):
                return None
            is_best = list(map(eq, self.Q, V))
        return is_best if all(map(is_best.__getitem__, self.chain.policy)) else None

    def proved(self) -> Optimum:
        if self.best_rows is None:
            raise ArithmeticError("the solver's values fail the Bellman equation")
        return Optimum(self.values(), list(self.chain.policy), self.best_rows)


def _close_guess(model: CompiledModel) -> list[int] | None:
    """Where each exact evaluation is long, a hundred digits of V* are a cheap way to need only one."""
    if model.gamma == 1 or model.size * log2(model.scale) < LONG_BITS:
        return None
    from reference.engine.decimals import within

    try:
        may_be_best = within(model, Fraction(1, 10**100)).may_be_best
    except TooLarge:
        return None
    return [may_be_best.index(True, first) for first in model.first_row[:-1]]


def optimise(model: CompiledModel) -> Optimum:
    floats, close_guess = None, _close_guess(model)
    budget = Budget(1 if close_guess else USUAL_ROUNDS)
    if model.size >= SMALL:
        from reference.engine.floats import FloatModel
        from reference.engine.guess import guess

        floats = FloatModel(model)
        policy = close_guess or guess(floats, model.rewards)
    else:
        policy = list(map(model.rewards.index, model.best(model.rewards), model.first_row))
    for attempt in count(1):
        evaluation = Evaluation(model, policy, budget, floats)
        if evaluation.long_run and (trapped := evaluation.long_run.trapped()):
            raise Drifts(trapped[0], -1)
        evaluation.check_gain(+1)
        better = evaluation.improved()
        if better is None:
            break
        if floats and attempt < GUESSES and not evaluation.long_run:
            # Advantages are shaped rewards. They show floats the gaps that large values had drowned.
            advantages = evaluation.advantages()
            if max(advantages) > 0 and (guessed := guess(floats, advantages)) != policy:
                better = guessed
        policy = better
    evaluation.check_gain(-1)
    return evaluation.proved()


def sweep(model: CompiledModel, k: int) -> tuple[list[Number], list[bool]]:
    """V_k, and for each row whether it attains the maximum in the last sweep."""
    one, gcd, _ = arithmetic(model.size if model.rational else 0)
    V: list[Number] = [0] * model.size
    denominator = one if k * model.scale.bit_length() > 2000 else 1  # GMP is quicker only on long numbers.
    Q: list[Number] = [0] * len(model.rewards)
    for _ in range(k):
        Q = list(model.lookahead(V, denominator))
        V, denominator = model.best(Q), denominator * model.scale
    is_best = list(map(eq, Q, model.per_row(V)))
    if model.rational:
        return list(fractions(V, one * denominator * model.unit, gcd)), is_best
    return [value / Fraction(denominator) for value in V], is_best

"""An MDP as flat lists of integers.

States are numbered, and each (state, action) is a *row*. A terminal state gets one row, a loop that pays
nothing. With values counted in 1/unit, a backup needs no division:

    scale · Q(row) = rewards[row] + Σ weights[i] · V(targets[i])    over the row's outcomes i
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, chain, compress, islice, repeat, tee
from math import lcm, log10
from operator import add, itemgetter, mul, sub
from typing import Any

from reference.errors import TooLarge, TooMuchWork
from reference.types import Number

MAX_STATES = 10_001  # A 100 by 100 grid and its end.
MAX_OUTCOMES = 500_000
MAX_DIGITS = 50_000
SMALL = 24  # With fewer states, importing numpy and gmpy2 costs more than they save.


def groups(values: Iterable[Any], sizes: Sequence[int]) -> Iterator[Iterator[Any]]:
    return map(islice, repeat(iter(values)), sizes)


def picker(keys: Sequence[Any]) -> Callable[[Any], Sequence[Any]]:
    """A function that looks all these keys up at once."""
    return itemgetter(*keys) if len(keys) > 1 else lambda table: [table[keys[0]]]


def _parts(numbers: Sequence[Any]) -> tuple[list[int], list[int]]:
    """The numerators and the denominators. A Fraction's slots are four times quicker than its properties."""
    try:
        return [x._numerator for x in numbers], [x._denominator for x in numbers]
    except AttributeError:
        return [x.numerator for x in numbers], [x.denominator for x in numbers]


def over_one_denominator(numbers: Sequence[int | Fraction]) -> tuple[list[int], int]:
    numerators, denominators = _parts(numbers)
    distinct, common = set(denominators), 1
    for denominator in distinct:
        common = lcm(common, denominator)
        if common.bit_length() > 4 * MAX_DIGITS:
            raise TooLarge(f"the numbers need a common denominator of over {MAX_DIGITS:,} digits: round them")
    factor = {denominator: common // denominator for denominator in distinct}
    if len(factor) == 1:
        return numerators, common
    return [n * factor[d] for n, d in zip(numerators, denominators)], common


class CompiledModel:
    def __init__(
        self,
        choices: list[int],
        widths: list[int],
        outcomes: tuple[Sequence[Number], list[int], Sequence[Number]],
        gamma: Fraction,
        rational: bool,
    ) -> None:
        """`choices` counts each state's rows and `widths` each row's outcomes, given as columns p, s2, r."""
        probabilities, self.targets, rewards = outcomes
        self.size, self.choices, self.widths = len(choices), choices, widths
        self.gamma, self.rational = gamma, rational
        self.first_row = [0, *accumulate(choices)]
        self.first_outcome = [0, *accumulate(widths)]
        self._ends_row = [False] * (len(self.targets) + 1)
        for i in self.first_outcome:
            self._ends_row[i] = True
        self.shares, self.whole = over_one_denominator(probabilities)
        self.scale, times = self.whole * gamma.denominator, gamma.numerator
        self.weights = [share * times for share in self.shares]
        amounts, self.unit = over_one_denominator(rewards) if rational else (list(rewards), 1)
        means = self.row_sums(map(mul, self.shares, amounts))
        self.rewards: list[Number] = list(map(mul, means, repeat(gamma.denominator)))
        self.distinct_rewards = set(self.rewards)
        self.by_reward = picker(self.rewards)

    @cached_property
    def _by_target(self) -> Callable[[Any], Sequence[Any]]:
        return picker(self.targets)

    def row_sums(self, terms: Iterable[Number]) -> Iterable[Number]:
        """From a term for each outcome, a sum for each row. Differences of a running total are quickest."""
        if len(self.widths) == len(self.targets):
            return terms
        before, after = tee(compress(accumulate(terms, initial=0), self._ends_row))
        next(after)
        return map(sub, after, before)

    def rows_sum_to_one(self) -> bool:
        """The running total of the shares must rise by a whole with each row."""
        totals = compress(accumulate(self.shares, initial=0), self._ends_row)
        return list(totals) == list(range(0, self.whole * len(self.widths) + 1, self.whole))

    def futures(self, V: Sequence[Number]) -> Iterable[Number]:
        """scale · γ Σ p V(s') for each row."""
        return self.row_sums(map(mul, self.weights, self._by_target(V)))

    def lookahead(self, V: Sequence[Number], denominator: int) -> Iterable[Number]:
        """scale · denominator · Q for each row, where V holds numerators over that denominator."""
        paid = {r: r * denominator for r in self.distinct_rewards}
        return map(add, self.by_reward(paid), self.futures(V))

    def best(self, Q: Iterable[Number]) -> list[Number]:
        """From a number for each row, the largest for each state."""
        return list(map(max, groups(Q, self.choices)))

    def per_row(self, V: Iterable[Number]) -> Iterator[Number]:
        """From a number for each state, that number for each of its rows."""
        return chain.from_iterable(map(repeat, V, self.choices))

    def check_digits(self, steps: int, remedy: str) -> None:
        """Each sweep, or each state of a linear system, can multiply the denominators by `scale`."""
        if (digits := round(steps * log10(self.scale))) > MAX_DIGITS:
            raise TooMuchWork(
                f"exact values could have {digits:,} digits, and the limit is {MAX_DIGITS:,}: "
                f"use {remedy}, or fewer decimals in gamma and the probabilities"
            )

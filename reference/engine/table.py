"""From the table that a user writes to a `CompiledModel`.

A sound table is checked a whole column at a time. Only a faulty one is walked, to say where the fault is.
"""

from collections.abc import Hashable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import compress
from numbers import Rational, Real
from typing import NamedTuple

from reference.engine.model import MAX_OUTCOMES, MAX_STATES, CompiledModel, groups
from reference.errors import InvalidMDP, MDPError, TooLarge
from reference.radicals import Radical
from reference.types import Action, Number, State

Transitions = Mapping[State, Mapping[Action, Sequence[tuple[Number, State, Number]]]]  # (p, s2, r)
RATIONAL = {int, Fraction}
ZERO, ONE = Fraction(0), Fraction(1)
FLOAT_SLACK = Fraction(1, 10**12)  # How far from 1 rounding may leave a sum of floats.


def exact(x: Number, what: str = "the number") -> Number:
    """A Fraction, unless x is a Radical. A float means what it prints as, and text may be `1/3`."""
    if isinstance(x, Radical | Fraction):
        return x
    if isinstance(x, Rational):
        return Fraction(int(x.numerator), int(x.denominator))
    try:
        if isinstance(x, Real | Decimal | str):
            return Fraction(str(x))
    except (ValueError, ZeroDivisionError):
        pass
    raise InvalidMDP(f"{what} is {x!r}, but it must be a finite number")


def _distribution(chances: Sequence[Number]) -> list[Number]:
    """Exact. Floats that miss 1 by their rounding alone become the simple fractions that they stand for,
    such as thirds. Where there are none, the largest makes up the gap."""
    row = list(map(exact, chances))
    if any(isinstance(p, float) for p in chances) and 0 < abs(gap := 1 - sum(row)) < FLOAT_SLACK:
        simple = [p.limit_denominator(10**6) for p in row]
        if sum(simple) == 1 and all(abs(p - q) < FLOAT_SLACK for p, q in zip(row, simple)):
            return simple
        row[row.index(max(row))] += gap
    return row


class Columns(NamedTuple):
    """A copy of the table, which later changes to the original cannot reach."""

    states: list[State]
    actions: list[tuple[Action, ...]]
    widths: list[int]
    outcomes: tuple[Sequence[Number], Sequence[State], Sequence[Number]]

    def nested(self) -> Transitions:
        rows = map(list, groups(zip(*self.outcomes), self.widths))
        table = {}
        for s, actions in zip(self.states, self.actions):
            table[s] = dict(zip(actions, rows))
            if not actions:
                next(rows)
        return table


def compile_table(transitions: Transitions, gamma: Fraction) -> tuple[Columns, CompiledModel]:
    try:
        return _compile(transitions, gamma)
    except TooLarge:
        raise
    except (AttributeError, KeyError, TypeError, ValueError):
        _find_fault(transitions)
        raise


def _compile(transitions: Transitions, gamma: Fraction) -> tuple[Columns, CompiledModel]:
    if len(transitions) > MAX_STATES:
        raise TooLarge(f"there are {len(transitions):,} states, and the limit is {MAX_STATES:,}")
    rows = [row for s, actions in transitions.items() for row in actions.values() or [[(ONE, s, ZERO)]]]
    widths = list(map(len, rows))
    if sum(widths) > MAX_OUTCOMES:
        raise TooLarge(f"there are {sum(widths):,} transitions, and the limit is {MAX_OUTCOMES:,}")
    p: list[Number] = []
    successors: list[State] = []
    r: list[Number] = []
    for row in rows:
        for chance, s2, reward in row:
            p.append(chance)
            successors.append(s2)
            r.append(reward)
    if not RATIONAL.issuperset(map(type, p)):
        p = [each for row in groups(p, widths) for each in _distribution(list(row))]
    if not (rational := RATIONAL.issuperset(map(type, r))):
        r = list(map(exact, r))
        rational = Radical not in map(type, r)
    columns = Columns(list(transitions), list(map(tuple, transitions.values())), widths, (p, successors, r))
    number = {s: i for i, s in enumerate(columns.states)}
    targets = list(map(number.__getitem__, successors))
    choices = [len(actions) or 1 for actions in columns.actions]
    model = CompiledModel(choices, widths, (p, targets, r), gamma, rational)
    least = min(model.shares)
    if least < 0 or not model.rows_sum_to_one():
        raise ValueError("the probabilities are not distributions")
    if least == 0:  # An impossible outcome must not count as a way out of a loop.
        possible = list(map(bool, model.shares))
        kept = list(compress(p, possible)), list(compress(targets, possible)), list(compress(r, possible))
        model = CompiledModel(choices, list(model.row_sums(possible)), kept, gamma, rational)
    return columns, model


def _find_fault(transitions: Transitions) -> None:
    if not isinstance(transitions, Mapping) or not transitions:
        raise InvalidMDP("transitions must be {state: {action: [(p, s2, r), ...]}}, with at least one state")
    for s, actions in transitions.items():
        if not isinstance(actions, Mapping):
            raise InvalidMDP(f"state {s!r} needs a dict of actions, which is {{}} if it is terminal", s)
        for a, outcomes in actions.items():
            try:
                _check_outcomes(outcomes, transitions)
            except MDPError as error:
                raise InvalidMDP(f"state {s!r}, action {a!r}: {error}", s, a) from None


def _check_outcomes(outcomes: Sequence[tuple[Number, State, Number]], states: Transitions) -> None:
    if not isinstance(outcomes, Sequence) or not all(
        isinstance(o, Sequence) and len(o) == 3 for o in outcomes
    ):
        raise InvalidMDP("give a list of (probability, next state, reward)")
    for p, s2, r in outcomes:
        exact(r, "a reward")
        if isinstance(p, Radical) or not 0 <= exact(p, "a probability") <= 1:
            raise InvalidMDP(f"a probability is {p}, but it must be a fraction from 0 to 1")
        if not isinstance(s2, Hashable) or s2 not in states:
            raise InvalidMDP(
                f"the next state {s2!r} is not in the table: add it, with {{}} if it is terminal"
            )
    if (total := sum(_distribution([p for p, _, _ in outcomes]))) != 1:
        raise InvalidMDP(f"the probabilities sum to {total}, not 1: write a third as Fraction(1, 3)")

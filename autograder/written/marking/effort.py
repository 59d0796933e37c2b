"""Telling work from what can be typed without any: a constant, or the question's own numbers."""

from collections.abc import Collection
from fractions import Fraction
from typing import Any, TypeAlias

from autograder.written.reading.model import Amount

Place: TypeAlias = tuple[Any, ...]  # (), (state,), (row, column) or (s, a, s2).
ByPlace: TypeAlias = dict[Place, Any]


def is_one_value_throughout(typed: ByPlace, wrong: Collection[Place]) -> bool:
    """One wrong cell is a slip, unless anyone might guess the value."""
    numbers: ByPlace = {place: x.number for place, x in typed.items() if isinstance(x, Amount)}
    values = numbers or {place: x for place, x in typed.items() if type(x) is tuple}
    distinct = set(values.values())
    # Between two cells, any slip may leave one value throughout.
    is_guessable = distinct == {0} or (len(values) > 2 and (not numbers or distinct <= {1, -1}))
    slips_allowed = 0 if is_guessable else 1
    return len(distinct) == 1 and len(values.keys() & wrong) > slips_allowed


def share(places: Collection[Place], earned: set[Place], free: set[Place]) -> Fraction:
    """Only cells that take work earn. Any other costs its share if it is not right."""
    if not (work := set(places) - free):
        return Fraction(len(earned), len(places)) if places else Fraction(1)
    lost = Fraction(len(free - earned), len(places))
    return max(Fraction(0), Fraction(len(work & earned), len(work)) - lost)

"""Telling work from what can be typed without any: a constant, or the question's own numbers."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

from autograder.written.marking.model import matches
from autograder.written.reading.model import Amount
from reference.sheets.answers import Answer, Number, Policy, Table
from reference.sheets.predictions import Entries, Ruled, entries

Place: TypeAlias = tuple[Any, ...]


def starting_values(answer: Ruled) -> Entries:
    """What the question puts in each cell before any work is done."""
    if not isinstance(answer, Table):
        return {}
    if answer.from_zero:
        return dict.fromkeys(entries(answer, answer.own()), 0)
    return {} if answer.printed is None else entries(answer, answer.printed)


def is_filler(answer: Ruled, typed: Entries, wrong: Collection[Place]) -> bool:
    """One number or option throughout. Unless it is 0, a single wrong cell is taken for a slip."""
    if not isinstance(answer, Table | Policy):
        return False
    numbers: Entries = {place: x.number for place, x in typed.items() if isinstance(x, Amount)}
    values = numbers or {place: x for place, x in typed.items() if type(x) is tuple}
    distinct = set(values.values())
    return len(distinct) == 1 and len(values.keys() & wrong) > (distinct != {0})


def without_filler(answer: Ruled, typed: Entries, expected: Mapping[Place, Answer]) -> Entries:
    """The cells that later work may follow from."""
    if not isinstance(answer, Table):
        return typed
    rows: dict[Any, Entries] = {}
    wrong = set()
    for place, given in typed.items():
        if isinstance(cell := expected[place], Number):
            rows.setdefault(place[0], {})[place] = given
            if not matches(given, cell.value, cell.places):
                wrong.add(place)
    if is_filler(answer, typed, wrong):
        return {}

    def is_idle(row: Entries) -> bool:
        """Where the key's row is level too, one mistake can give a level row."""
        level = len({expected[place].own() for place in row}) == 1 and any(x.number for x in row.values())
        return not level and len(row.keys() & wrong) > 1 and is_filler(answer, row, wrong)

    idle = {name for name, row in rows.items() if is_idle(row)}
    return {place: given for place, given in typed.items() if place[0] not in idle}


def share(places: Collection[Place], earned: set[Place], unchanged: set[Place]) -> Fraction:
    """Only cells that take work earn. One that stays as printed costs its share if it is not right."""
    if not (work := set(places) - unchanged):
        return Fraction(len(earned), len(places)) if places else Fraction(1)
    lost = Fraction(len(unchanged - earned), len(places))
    return max(Fraction(0), Fraction(len(work & earned), len(work)) - lost)

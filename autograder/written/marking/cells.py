"""Marking by the cell, with follow-through credit and named mistakes."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from autograder.written.marking.effort import (
    Place,
    all_tied,
    is_filler,
    share,
    starting_values,
    without_filler,
)
from autograder.written.marking.formulas import mark_formula, own_formula
from autograder.written.marking.model import Context, Mark, matches, rational
from autograder.written.reading.model import Amount, Reading
from autograder.written.reading.values import show_number
from reference.sheets.answers import (
    Answer,
    Choice,
    Equation,
    Formula,
    Number,
    Own,
    Policy,
    Selection,
    Table,
    Transitions,
)
from reference.sheets.answers.base import label, labels
from reference.sheets.answers.tables import ONLY_ROW
from reference.sheets.predictions import RIGHT_STEPS, Entries, Ruled, cells, entries, mistaken, worked_again

MAX_LISTED = 8


def typed_cells(answer: Ruled, reading: Reading) -> Entries:
    """The student's value at each place where there is one."""
    if reading.value is None:
        return {}
    if isinstance(answer, Transitions):
        states, actions = (dict(zip(labels(names), names)) for names in (answer.states, answer.actions))
        edges = {
            (states[s], actions[a], states[s2]): x for (s, a, s2), x in reading.value.items() if x.number
        }
        return {
            edge: x for edge, x in edges.items() if edge not in answer.ignored or answer.entries.get(edge)
        }
    return {p: cell.value for p, cell in _cell_readings(answer, reading) if cell.value is not None}


def as_meant(answer: Ruled, reading: Reading) -> Reading:
    """Of the two ways to read rows that list the terminal states, the one that is nearer the key."""
    if reading.other is None:
        return reading
    key = cells(answer)

    def agreeing(way: Reading) -> int:
        typed = typed_cells(answer, way).items()
        return sum(_agrees(cell, x, cell.value) for p, x in typed if isinstance(cell := key[p], Number))

    return max(reading, reading.other, key=agreeing)


def _marked_cells(answer: Ruled) -> dict[Place, Answer]:
    """Without the states that offer no choice, unless there are no others."""
    every = cells(answer)
    forced = answer.forced if isinstance(answer, Table | Policy) else ()
    return {
        p: cell for p, cell in every.items() if isinstance(cell, Number) or not p or p[-1] not in forced
    } or every


def _cell_readings(answer: Ruled, reading: Reading) -> Iterator[tuple[Place, Reading]]:
    for place in () if isinstance(answer, Transitions) else _marked_cells(answer):
        inner = reading
        for name in place[1:] if isinstance(answer, Table) and ONLY_ROW in answer.rows else place:
            inner = inner.value[label(name)] if inner.value else inner
        yield place, inner


def _agrees(cell: Answer, given: Any, value: Any) -> bool:
    """Whether what was typed in the cell is this number, or these options."""
    if isinstance(cell, Number):
        return not (isinstance(value, float) and not math.isfinite(value)) and matches(
            given, value, cell.places
        )
    if isinstance(cell, Selection):
        return set(given) == set(labels(value))
    return isinstance(cell, Choice) and set(given) <= set(labels(value))


def _is_right(cell: Answer, given: Any, context: Context) -> bool:
    if isinstance(cell, Formula | Equation):
        return mark_formula(cell, given, context).credit == 1
    assert isinstance(cell, Number | Choice | Selection)
    return _agrees(cell, given, cell.value if isinstance(cell, Number) else cell.right)


def _own_cell(cell: Answer, given: Any, unrounded: bool) -> Any:
    if given is None:
        return cell.own()
    if isinstance(cell, Number):
        return cell.own() if unrounded and _agrees(cell, given, cell.value) else given.number
    if isinstance(cell, Choice | Selection):
        chosen = [option for option in cell.options if label(option) in given]
        return chosen if isinstance(cell, Selection) else chosen[0]
    return own_formula(given)


def own_value(answer: Ruled, reading: Reading, unrounded: bool) -> Any:
    """What later work may follow from. The key stands in for filler, as it does for a blank."""
    typed = typed_cells(answer, as_meant(answer, reading))
    return _value_of(answer, without_filler(answer, typed, cells(answer)), unrounded)


def _value_of(answer: Ruled, typed: Entries, unrounded: bool) -> Any:
    values = {place: _own_cell(cell, typed.get(place), unrounded) for place, cell in cells(answer).items()}
    if isinstance(answer, Table):
        return answer.from_rows({r: {c: values[r, c] for c in row} for r, row in answer.rows.items()})
    if isinstance(answer, Policy):
        return {s: a[0] if answer.every else a for (s,), a in values.items()}
    if isinstance(answer, Transitions):
        return {edge: values.get(edge, x.number) for edge, x in typed.items()} or answer.own()
    return values[()]


def mark_cells(answer: Ruled, reading: Reading, context: Context) -> Mark:
    reading = as_meant(answer, reading)
    typed, expected = typed_cells(answer, reading), _marked_cells(answer)
    if isinstance(answer, Transitions):
        expected |= {edge: Number(0, answer.places) for edge in typed if edge not in expected}
    if _is_copy(answer, typed, expected, context):
        return Mark(Fraction(0), ("This repeats the table in the question.",))
    right = _right_places(answer, typed, expected, context)
    wrong = [place for place in typed if place not in right]
    start = starting_values(answer)
    unchanged = {p for p, cell in expected.items() if isinstance(cell, Number) and start.get(p) == cell.value}
    followed: list[Place] = []
    names: tuple[str, ...] = ()
    if wrong and answer.rule:
        # A student may carry on from a rounded value, or from the exact one behind it.
        exact, rounded = _owns(answer, without_filler(answer, typed, expected), context)
        again = worked_again(answer, RIGHT_STEPS, exact)
        numbers = {
            p: x
            for p, x in worked_again(answer, RIGHT_STEPS, rounded).items()
            if isinstance(typed.get(p), Amount)
        }
        followed = [
            p
            for p in wrong
            if any(p in each and _agrees(expected[p], typed[p], each[p]) for each in (again, numbers))
        ]
        if right <= unchanged and all(
            p in start and _agrees(expected[p], typed[p], start[p]) for p in followed
        ):
            followed = []  # Nothing here has moved from where the question started it.
        wrong = [place for place in wrong if place not in followed]
        names = (
            tuple(_mistakes(answer, typed, expected, wrong, _owns(answer, typed, context))) if wrong else ()
        )
    if filler := is_filler(answer, typed, wrong):
        right, followed = set(), []
    unread = {
        place for place, cell in _cell_readings(answer, reading) if cell.value is None and cell.problems
    }
    remarks = list(_remarks(typed, expected, wrong, followed, unread, context.reveal))
    if filler:
        remarks.append("The same value throughout earns nothing, unless it is right.")
    if wrong and right & unchanged:
        remarks.append("Entries that stay as the question starts them earn nothing by themselves.")
    if isinstance(answer, Policy) and answer.right_at and wrong:
        remarks.append("A policy is judged by the values that following it earns, not by one look-ahead.")
    tied = all_tied(expected)
    if wrong and right & tied and not filler:
        remarks.append("A state where every action ties earns nothing by itself.")
    return Mark(share(expected, {*right, *followed}, unchanged | tied), tuple(remarks), names)


def _owns(answer: Ruled, typed: Entries, context: Context) -> tuple[Own, Own]:
    def own(unrounded: bool) -> Own:
        return Own(_value_of(answer, typed, unrounded), lambda name: context.part(name, unrounded))

    return own(True), own(False)


def _is_copy(answer: Ruled, typed: Entries, expected: Mapping[Place, Answer], context: Context) -> bool:
    if not isinstance(answer, Table) or answer.printed is None or answer.printed == answer.own():
        return False
    printed = entries(answer, answer.printed)
    copied = all(p in printed and _agrees(expected[p], x, printed[p]) for p, x in typed.items())
    return copied and not (
        len(typed) == len(expected) and all(_is_right(expected[p], typed[p], context) for p in typed)
    )


def _right_places(
    answer: Ruled, typed: Entries, expected: Mapping[Place, Answer], context: Context
) -> set[Place]:
    if not isinstance(answer, Policy) or answer.right_at is None:
        return {place for place, given in typed.items() if _is_right(expected[place], given, context)}
    right, actions = set(typed), dict(zip(labels(answer.actions), answer.actions))
    for i in range(max(map(len, typed.values()), default=0)):  # Each action that was offered must be right.
        policy = answer.own() | {s: actions[offered[i % len(offered)]] for (s,), offered in typed.items()}
        right &= {(s,) for s in answer.right_at(policy)}
    return right


def _mistakes(
    answer: Ruled, typed: Entries, expected: Mapping[Place, Answer], wrong: list[Place], owns: tuple[Own, Own]
) -> Iterator[str]:
    """Those that give every wrong cell, and all else that was typed in the same rows."""
    rows = {place[0] for place in wrong} if isinstance(answer, Table) else None
    places = [place for place in typed if rows is None or place[0] in rows]
    if (
        all(not isinstance(typed[place], Amount) or typed[place].number == 0 for place in wrong)
        and len(wrong) == 1
    ):
        return  # One choice, or one zero, is too little to tell a mistake from a guess.
    for name in answer.mistakes:
        predictions = (each for own in owns for each in mistaken(answer, name, own))
        if any(
            all(_agrees(expected[p], typed[p], each[p]) if p in each else p not in wrong for p in places)
            for each in predictions
        ):
            yield name


def _where(place: Place) -> str:
    return ", ".join(label(name) for name in place if name != ONLY_ROW)


def _shown(given: Any) -> str:
    if isinstance(given, Amount):
        return show_number(given.number)
    return (", ".join(given) or "none") if type(given) is tuple else "your formula"


def _remarks(
    typed: Entries,
    expected: Mapping[Place, Answer],
    wrong: list[Place],
    followed: list[Place],
    unread: set[Place],
    reveal: bool,
) -> Iterator[str]:
    for place in wrong[:MAX_LISTED]:
        cell, where = expected[place], _where(place)
        key = show_number(rational(cell.value)) if isinstance(cell, Number) else cell.typed()
        verdict = f"is not right; the key has {key}" if reveal else "is not right"
        if reveal and key == _shown(typed[place]) and isinstance(cell, Choice):
            verdict = "is the key's action, but the rest of your policy does not let it earn its value"
        yield f"{where + ': ' if where else ''}{_shown(typed[place])} {verdict}."
    if more := len(wrong[MAX_LISTED:]):
        yield f"And {more} more."
    for why, places in ("could not be read", unread), ("missing", expected.keys() - typed.keys() - unread):
        if absent := [_where(place) for place in expected if place in places]:
            listed = f": {'; '.join(absent[:MAX_LISTED])}{'; ...' * (len(absent) > MAX_LISTED)}"
            yield f"{len(absent)} of {len(expected)} entries {why}{listed * reveal}."
    if followed:
        which = "This" if followed == [()] else "; ".join(map(_where, followed[:MAX_LISTED])) + ":"
        yield f"{which} follows rightly from your earlier work, so it costs nothing more."

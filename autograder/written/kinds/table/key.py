"""A table in the key."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

from autograder.documents.content import Block, Tabular, Text
from autograder.written.kinds.choice.key import Choice
from autograder.written.kinds.number.key import NumberAnswer
from autograder.written.kinds.table.drawing import CellLayout, as_grid, fits, in_pairs, layout_form
from autograder.written.marking.answer import AnswerForm, AnswerTraits, Rule, WrittenAnswer
from autograder.written.marking.cells import Ruled, SingleValue
from autograder.written.marking.effort import ByPlace, Place, is_one_value_throughout
from autograder.written.marking.model import Context, Mark
from autograder.written.marking.spelling import label, label_text, labels
from autograder.written.reading.model import Reading

ONLY_ROW = ""


@dataclass(frozen=True)
class TableAnswer(Ruled):
    """Marked by the cell. A cell is a number, or a Number, Choice, Selection or Formula.

    Rows may have different columns. `rule` returns cells in the shape of `rows`, with a list of options for
    a Choice; it may leave out what follows from nothing.
    """

    rows: Mapping[Any, Mapping[Any, Any]]
    places: int = 2
    rule: Rule | None = None
    mistakes: Sequence[str] = ()  # Names in `reference.mistakes` to try the rule on.
    printed: Mapping[Any, Any] | None = None  # A table of this shape in the prompt: a copy earns nothing.
    corner: Text = ""
    headings: Mapping[Any, Text] = field(default_factory=dict)  # How documents set a row or column's name.
    from_zero: bool = False  # The prompt starts every value at 0, so a 0 is as good as printed.
    forced: Collection[Any] = ()  # Columns of states with one action: a choice there is not marked.
    states: Sequence[Any] = ()  # The columns with the terminals among them, for a row that lists those too.
    aliases: Mapping[str, Any] = field(default_factory=dict)  # Other names for a column.
    layout: CellLayout = ()  # Where the columns are drawn.
    whole: Mapping[Any, Sequence[Any]] = field(default_factory=dict)  # By row, the columns, asked or not.
    row_aliases: Mapping[str, Any] = field(default_factory=dict)
    # Further rows that are offered like the others and never marked, so that their number tells nothing.
    spare: Mapping[Any, Mapping[Any, Any]] = field(default_factory=dict)
    legal: Mapping[Any, Sequence[Any]] = field(default_factory=dict)  # By column, what the form offers.

    leans = True

    @classmethod
    def of(cls, cells: Mapping[Any, Any], **options: Any) -> TableAnswer:
        """A single row of named values. `rule`, `printed` and `Own` then leave out the row too."""
        return cls({ONLY_ROW: cells}, **options)

    def as_rows(self, value: Any) -> Any:
        return {ONLY_ROW: value} if ONLY_ROW in self.rows else value

    def from_rows(self, rows: Mapping[Any, Any]) -> Any:
        return rows[ONLY_ROW] if ONLY_ROW in self.rows else rows

    @cached_property
    def cells(self) -> dict[Any, dict[Any, SingleValue]]:
        return self._as_cells(self.rows)

    @cached_property
    def _offered(self) -> dict[Any, dict[Any, SingleValue]]:
        return self.cells | self._as_cells(self.spare)

    def _as_cells(self, rows: Mapping[Any, Mapping[Any, Any]]) -> dict[Any, dict[Any, SingleValue]]:
        """Each row in the order of the drawn columns, since a student may type it without their names."""
        return {
            name: {
                c: row[c] if isinstance(row[c], SingleValue) else NumberAnswer(row[c], self.places)
                for c in self._columns
                if c in row
            }
            for name, row in rows.items()
        }

    @cached_property
    def _columns(self) -> list[Any]:
        asked = [column for row in (*self.rows.values(), *self.spare.values()) for column in row]
        every = dict.fromkeys([*(column for row in self.whole.values() for column in row), *asked])
        return list(filter(set(asked).__contains__, every))

    def _by_label(
        self, rows: Mapping[Any, Mapping[Any, SingleValue]], view: Callable[[SingleValue], Any]
    ) -> Any:
        return self.from_rows(
            {label(r): {label(c): view(cell) for c, cell in row.items()} for r, row in rows.items()}
        )

    def form(self) -> AnswerForm:
        forms = self._by_label(self._offered, lambda cell: cell.form())
        form = {"kind": "row", "cells": forms} if ONLY_ROW in self.rows else {"kind": "table", "rows": forms}
        extras = {
            "states": labels(self.states),
            "aliases": {word: label(column) for word, column in self.aliases.items()},
            "row_aliases": {word: label(row) for word, row in self.row_aliases.items()},
            "whole": {label(row): labels(columns) for row, columns in self.whole.items()},
            "open": bool(self.spare),
            "corner": self.corner,
            "headings": {
                label(name): self.headings[name]
                for name in (*self._offered, *self._columns)
                if name in self.headings
            },
        }
        return (
            form
            | {name: x for name, x in extras.items() if x}
            | layout_form(self.layout, self.forced, self.legal)
        )

    def typed(self) -> Any:
        return self._by_label(self.cells, lambda cell: cell.typed())

    def json(self) -> Any:
        return self._by_label(self.cells, lambda cell: cell.json())

    def own(self) -> Any:
        return self.from_rows(
            {r: {c: cell.own() for c, cell in row.items()} for r, row in self.cells.items()}
        )

    def shown(self) -> Sequence[Block]:
        return self._drawn(self.cells, lambda cell: cell.in_table())

    def blank(self) -> Sequence[Block]:
        return self._drawn(self._offered, lambda cell: None)

    def _drawn(
        self, rows: Mapping[Any, Mapping[Any, SingleValue]], text: Callable[[SingleValue], Text | None]
    ) -> list[Block]:
        columns, names = self._columns, [self.headings.get(name, label_text(name)) for name in rows]
        if fits(self.layout, columns):
            grids = [
                as_grid(self.layout, row, lambda square, cell: square._replace(value=text(cell)), name)
                for name, row in zip(names, rows.values())
            ]
            return in_pairs(grids)
        header = [self.headings.get(column, label_text(column)) for column in columns]
        body = [[text(row[c]) if c in row else "–" for c in columns] for row in rows.values()]
        if ONLY_ROW in self.rows and ONLY_ROW not in self.headings:
            return [Tabular(header, body, row_headers=0)]
        return [Tabular([self.corner, *header], [[name, *row] for name, row in zip(names, body)])]

    def pieces(self) -> Iterator[WrittenAnswer]:
        yield self
        yield from self.by_place().values()

    def features(self) -> AnswerTraits:
        return AnswerTraits(is_printed=self.printed == self.own())

    @cached_property
    def _by_place(self) -> dict[Place, SingleValue]:
        return {(r, c): cell for r, row in self.cells.items() for c, cell in row.items()}

    def by_place(self) -> Mapping[Place, SingleValue]:
        return self._by_place

    def marked_places(self, typed: ByPlace) -> Collection[Place]:
        """Without the states that offer no choice, unless there are no others."""
        return [
            p for p, cell in self._by_place.items() if cell.is_number or p[1] not in self.forced
        ] or self._by_place

    def placed(self, value: Any) -> ByPlace:
        return {(r, c): cell for r, row in self.as_rows(value).items() for c, cell in row.items()}

    def from_places(self, values: ByPlace) -> Any:
        return self.from_rows({r: {c: values[r, c] for c in row} for r, row in self.rows.items()})

    def readings(self, reading: Reading) -> Mapping[Place, Reading]:
        """Of the two ways to read rows that list the terminal states, the one that is nearer the key."""

        def cells(way: Reading) -> dict[Place, Reading]:
            rows = {ONLY_ROW: way} if ONLY_ROW in self.rows else way.value
            found = ((place, rows[label(place[0])]) for place in self.marked_places({}))
            return {place: row.value[label(place[1])] if row.value else row for place, row in found}

        def agreeing(way: Mapping[Place, Reading]) -> int:
            given = (
                (self.cell_at(place), each.value) for place, each in way.items() if each.value is not None
            )
            return sum(1 for cell, x in given if cell.is_number and cell.agrees(x, cell.own()))

        return max(cells(reading), cells(reading.other), key=agreeing) if reading.other else cells(reading)

    def starting_values(self) -> ByPlace:
        if self.from_zero:
            return dict.fromkeys(self._by_place, 0)
        return {} if self.printed is None else self.placed(self.printed)

    def is_filler(self, typed: ByPlace, wrong: Collection[Place]) -> bool:
        return is_one_value_throughout(typed, wrong)

    def worth_following(self, typed: ByPlace) -> ByPlace:
        numbers = {place: x for place, x in typed.items() if self.cell_at(place).is_number}
        wrong = {p for p, x in numbers.items() if not self.cell_at(p).agrees(x, self.cell_at(p).own())}
        if is_one_value_throughout(typed, wrong):
            return {}
        rows: dict[Any, ByPlace] = {}
        for place, given in numbers.items():
            rows.setdefault(place[0], {})[place] = given

        def is_idle(row: ByPlace) -> bool:
            """Where the key's row is level too, one mistake can give a level row."""
            level = len({self.cell_at(place).own() for place in row}) == 1 and any(
                x.number for x in row.values()
            )
            return not level and len(row.keys() & wrong) > 1 and is_one_value_throughout(row, wrong)

        idle = {name for name, row in rows.items() if is_idle(row)}
        return {place: given for place, given in typed.items() if place[0] not in idle}

    def evidence(self, typed: ByPlace, wrong: Collection[Place]) -> ByPlace:
        rows = {row for row, _ in wrong}
        return {place: given for place, given in typed.items() if place[0] in rows}

    def judge(self, reading: Reading, context: Context) -> Mark:
        if self._is_copy(self.typed_cells(reading), context):
            return Mark(Fraction(0), ("This repeats the table in the question.",))
        return super().judge(reading, context)

    def _is_copy(self, typed: ByPlace, context: Context) -> bool:
        if self.printed is None or self.printed == self.own():
            return False
        printed = self.placed(self.printed)
        is_copied = all(p in printed and self.cell_at(p).agrees(x, printed[p]) for p, x in typed.items())
        return is_copied and len(self.right_places(typed, context)) < len(self.marked_places(typed))


def Matching(
    pairs: Mapping[str, str], options: Sequence[str], aliases: Mapping[str, str] = {}
) -> TableAnswer:
    """Each term with one of the options, which the prompt lists."""
    return TableAnswer.of({term: Choice(options, [option], aliases) for term, option in pairs.items()})

"""Answers that are marked by the cell, with follow-through credit and named mistakes."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from autograder.documents.content import Text
from autograder.written.marking.answer import Definitions, Own, Rule, WrittenAnswer
from autograder.written.marking.effort import ByPlace, Place, share
from autograder.written.marking.following import Work
from autograder.written.marking.model import Carry, Context, Mark
from autograder.written.marking.spelling import label
from autograder.written.reading.model import Reading
from reference.mistakes.catalogue import MISTAKES

MAX_LISTED = 8


@dataclass(frozen=True)
class SingleValue(WrittenAnswer):
    """A single value, which may stand in a table. `given` is the value of its Reading."""

    is_number: ClassVar[bool] = False

    @abstractmethod
    def accepts(self, given: Any, context: Context) -> bool: ...

    def agrees(self, given: Any, value: Any) -> bool:
        """Whether what was typed is this value, as a rule gives it."""
        return False

    def differs(self, value: Any) -> bool:
        """Whether this value of a rule's would lose the cell."""
        return False

    @abstractmethod
    def carried_value(self, given: Any, carry: Carry) -> Any: ...

    def takes_no_choice(self) -> bool:
        """One option is asked for, and none is wrong."""
        return False

    def in_table(self) -> Text:
        return str(self.shown()[0])

    @abstractmethod
    def described(self, given: Any) -> str:
        """What was typed, for feedback."""

    def correction(self, given: Any) -> str:
        """What feedback says of a wrong value, once it may give the right one."""
        return f"is not right; the key has {self.typed()}"


@dataclass(frozen=True)
class Ruled(WrittenAnswer):
    """By default it is its own only cell, at the place ()."""

    if TYPE_CHECKING:  # Each kind declares these among its own fields.

        @property
        def rule(self) -> Rule | None: ...
        @property
        def mistakes(self) -> Sequence[str]: ...

    leans: ClassVar[bool] = False  # Whether rounding on the way may add up in it.

    def by_place(self) -> Mapping[Place, SingleValue]:
        assert isinstance(self, SingleValue)
        return {(): self}

    def cell_at(self, place: Place) -> SingleValue:
        return self.by_place()[place]

    def marked_places(self, typed: ByPlace) -> Collection[Place]:
        return self.by_place().keys()

    def placed(self, value: Any) -> ByPlace:
        """A value in the shape that `Own` describes, by place."""
        return {(): value}

    def from_places(self, values: ByPlace) -> Any:
        return values[()]

    def readings(self, reading: Reading) -> Mapping[Place, Reading]:
        """Of each cell that is marked."""
        return {(): reading}

    def typed_cells(self, reading: Reading) -> ByPlace:
        return {place: cell.value for place, cell in self.readings(reading).items() if cell.value is not None}

    def value_of(self, typed: ByPlace, carry: Carry) -> Any:
        """With the key's value in each blank. A lone number may decide a whole case, so it does not lean."""
        carry = carry if self.leans else carry._replace(lean=0)
        return self.from_places(
            {
                place: cell.carried_value(typed[place], carry) if place in typed else cell.own()
                for place, cell in self.by_place().items()
            }
        )

    def worked_again(self, steps: Definitions, own: Own) -> ByPlace:
        """Nothing where the rule cannot be carried out, as on a student's policy that never ends."""
        try:
            return self.placed(self.rule(steps, own)) if self.rule else {}
        except (ArithmeticError, LookupError, TypeError, ValueError):
            return {}

    def right_places(self, typed: ByPlace, context: Context) -> set[Place]:
        return {place for place, given in typed.items() if self.cell_at(place).accepts(given, context)}

    def starting_values(self) -> ByPlace:
        """What the question puts in each cell before any work is done."""
        return {}

    def is_filler(self, typed: ByPlace, wrong: Collection[Place]) -> bool:
        return False

    def worth_following(self, typed: ByPlace) -> ByPlace:
        """The cells that later work may follow from. The key stands in for filler, as it does for a blank."""
        return typed

    def evidence(self, typed: ByPlace, wrong: Collection[Place]) -> ByPlace:
        """The cells that a known mistake must give, to be named for the wrong ones."""
        return typed

    def carried(self, reading: Reading, carry: Carry) -> Any:
        if reading.value is None:
            return self.own()
        return self.value_of(self.worth_following(self.typed_cells(reading)), carry)

    def listed_mistakes(self) -> Sequence[str]:
        return self.mistakes

    def would_catch(self, mistake: str, forms: int | None, part: Callable[[str], Any]) -> bool:
        own, cells = Own(self.own(), part), self.by_place()
        return any(
            place in cells and cells[place].differs(value)
            for form in MISTAKES[mistake].forms[:forms]
            for place, value in self.worked_again(form.steps, own).items()
        )

    def is_given(self, reading: Reading, context: Context) -> bool:
        return self.right_places(self.typed_cells(reading), context) >= set(self.marked_places({}))

    def judge(self, reading: Reading, context: Context) -> Mark:
        typed = self.typed_cells(reading)
        cells = {place: self.cell_at(place) for place in self.marked_places(typed)}
        right = self.right_places(typed, context)
        wrong = [place for place in typed if place not in right]
        start = self.starting_values()
        unchanged = {p for p, cell in cells.items() if cell.is_number and start.get(p) == cell.own()}
        followed: list[Place] = []
        if wrong and self.rule:
            followed = Work(self, self.worth_following(typed), context).following(
                {p: typed[p] for p in wrong}
            )
            if right <= unchanged and all(
                p in start and cells[p].agrees(typed[p], start[p]) for p in followed
            ):
                followed = []  # Nothing here has moved from where the question started it.
            wrong = [place for place in wrong if place not in followed]
        names = tuple(Work(self, typed, context).mistakes(wrong)) if wrong and self.rule else ()
        if is_filler := self.is_filler(typed, wrong):
            right, followed = set(), []
        tied = {place for place, cell in cells.items() if cell.takes_no_choice()}
        unread = {p for p, cell in self.readings(reading).items() if cell.value is None and cell.problems}
        remarks = list(_remarks(typed, cells, wrong, followed, unread, context.reveal))
        if is_filler:
            remarks.append("The same value throughout earns nothing, unless it is right.")
        if wrong and right & unchanged:
            remarks.append("Entries that stay as the question starts them earn nothing by themselves.")
        if wrong and right & tied:
            remarks.append("A state where every action ties earns nothing by itself.")
        return Mark(share(cells, {*right, *followed}, unchanged | tied), tuple(remarks), names)


def _where(place: Place) -> str:
    return ", ".join(filter(None, map(label, place)))


def _remarks(
    typed: ByPlace,
    cells: Mapping[Place, SingleValue],
    wrong: list[Place],
    followed: list[Place],
    unread: set[Place],
    reveal: bool,
) -> Iterator[str]:
    for place in wrong[:MAX_LISTED]:
        cell, where = cells[place], _where(place)
        verdict = cell.correction(typed[place]) if reveal else "is not right"
        yield f"{where + ': ' if where else ''}{cell.described(typed[place])} {verdict}."
    if more := len(wrong[MAX_LISTED:]):
        yield f"And {more} more."
    for why, places in ("could not be read", unread), ("missing", cells.keys() - typed.keys() - unread):
        if absent := [_where(place) for place in cells if place in places]:
            listed = "; ".join([*absent[:MAX_LISTED], "..."] if absent[MAX_LISTED:] else absent)
            yield f"{len(absent)} of {len(cells)} entries {why}{': ' + listed if reveal else ''}."
    if followed:
        which = "This" if followed == [()] else "; ".join(map(_where, followed[:MAX_LISTED])) + ":"
        yield f"{which} follows rightly from your earlier work, so it costs nothing more."

"""Working an answer again from the student's own values, for follow-through and to name mistakes."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from autograder.written.marking.answer import Definitions, Own
from autograder.written.marking.effort import ByPlace, Place
from autograder.written.marking.model import AS_TYPED, EXACT, Carry, Context, rational
from autograder.written.reading.model import Amount
from reference.mistakes import variation
from reference.mistakes.catalogue import MISTAKES

if TYPE_CHECKING:
    from autograder.written.marking.cells import Ruled

RIGHT_STEPS = variation.Steps({})


def is_finite(value: Any) -> bool:
    return not isinstance(value, float) or math.isfinite(value)


class Work:
    """What a student typed for one answer. They may have carried on from it, or from digits behind it."""

    def __init__(self, answer: Ruled, typed: ByPlace, context: Context) -> None:
        self.answer, self.typed, self.context = answer, typed, context
        self._owns: dict[Carry, Own] = {}

    def following(self, wrong: ByPlace) -> list[Place]:
        """The cells that follow rightly."""
        found = self._given_by(RIGHT_STEPS, EXACT, wrong) | self._given_by(RIGHT_STEPS, AS_TYPED, wrong)
        found |= self._spanned_by(RIGHT_STEPS, EXACT, {p: x for p, x in wrong.items() if p not in found})
        return [place for place in wrong if place in found]

    def mistakes(self, wrong: Sequence[Place]) -> Iterator[str]:
        """Those that give every wrong cell, and all else that was typed in the same rows."""
        first = self.typed[wrong[0]]
        if len(wrong) == 1 and (not isinstance(first, Amount) or first.number == 0):
            return  # One choice, or one zero, is too little to tell a mistake from a guess.
        typed = self.answer.evidence(self.typed, wrong)

        def gives(steps: Definitions) -> bool:
            for carry in EXACT, AS_TYPED:
                again = self._again(steps, carry)
                asked = {place: x for place, x in typed.items() if place in again or place in wrong}
                off = {p: x for p, x in asked.items() if not self._is_in(again, p, x)}
                if not off:
                    return True
            # Rounding may account for the later cells, but some wrong cell must be the mistake's own.
            return not off.keys() >= set(wrong) and off.keys() == self._spanned_by(steps, AS_TYPED, off)

        for name in self.answer.mistakes:
            if any(gives(form.steps) for form in MISTAKES[name].forms):
                yield name

    def _again(self, steps: Definitions, carry: Carry) -> ByPlace:
        if carry not in self._owns:
            self._owns[carry] = Own(
                self.answer.value_of(self.typed, carry),
                lambda name: self.context.part(name, carry),
                lambda x: carry.kept(x, getattr(self.answer, "places", 0)),
            )
        return self.answer.worked_again(steps, self._owns[carry])

    def _is_in(self, again: ByPlace, place: Place, given: Any) -> bool:
        return place in again and self.answer.cell_at(place).agrees(given, again[place])

    def _given_by(self, steps: Definitions, carry: Carry, typed: ByPlace) -> set[Place]:
        again = self._again(steps, carry)
        return {place for place, given in typed.items() if self._is_in(again, place, given)}

    def _spanned_by(self, steps: Definitions, carry: Carry, typed: ByPlace) -> set[Place]:
        """The numbers between what the lowest and the highest rounding on the way would give."""
        numbers = {place: x for place, x in typed.items() if isinstance(x, Amount)}
        if not numbers or not self.answer.leans:
            return set()
        low, high = (self._again(steps, carry._replace(lean=lean)) for lean in (-1, 1))

        def is_spanned(place: Place, given: Amount) -> bool:
            ends = [each[place] for each in (low, high) if place in each and is_finite(each[place])]
            if len(ends) < 2:
                return False
            return self.answer.cell_at(place).agrees(given, sorted([*map(rational, ends), given.number])[1])

        return {place for place, given in numbers.items() if is_spanned(place, given)}

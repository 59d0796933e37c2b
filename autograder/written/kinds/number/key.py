"""A number in the key."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from autograder.documents import content
from autograder.documents.content import Block, Text, exact
from autograder.written.marking.answer import AnswerForm, AnswerTraits, Rule
from autograder.written.marking.cells import Ruled, SingleValue
from autograder.written.marking.following import is_finite
from autograder.written.marking.model import Carry, Context, half_unit, matches, rational
from autograder.written.marking.spelling import LONGEST_DENOMINATOR, Exact, exact_tex, exact_text, number_text
from autograder.written.reading.model import Amount
from autograder.written.reading.numbers import show_number

EASY_DENOMINATOR = 20  # Past this, a cell of the key gives the decimal too.


@dataclass(frozen=True)
class NumberAnswer(SingleValue, Ruled):
    """Right when exact, or a decimal that is right to `places`."""

    value: Any  # An int, a Fraction, a Radical or an Exact.
    places: int = 2
    rule: Rule | None = None
    mistakes: Sequence[str] = ()  # Names in `reference.mistakes` to try the rule on.

    is_number = True

    def form(self) -> AnswerForm:
        return {"kind": "number", "places": self.places}

    def typed(self) -> str:
        return exact_text(self.value)

    def json(self) -> str:
        return exact_text(self.value, exact)

    def shown(self) -> Sequence[Block]:
        return [number_text(self.value, max(self.places, 4))]

    def own(self) -> Any:
        return Fraction(self.value.approximately) if isinstance(self.value, Exact) else self.value

    def features(self) -> AnswerTraits:
        return AnswerTraits(() if isinstance(self.value, Exact) else [self.value])

    def accepts(self, given: Amount, context: Context) -> bool:
        return self.agrees(given, self.value)

    def agrees(self, given: Amount, value: Any) -> bool:
        return is_finite(value) and matches(given, value, self.places)

    def differs(self, value: Any) -> bool:
        if isinstance(value, Exact):
            return False
        return bool(value != self.own() and abs(value - self.own()) >= Fraction(1, 10**self.places))

    def carried_value(self, given: Amount, carry: Carry) -> Any:
        if carry.unrounded and self.agrees(given, self.value):
            return self.own()
        return given.number + carry.lean * given.roundings * half_unit(self.places)

    def in_table(self) -> Text:
        if (
            isinstance(self.value, Fraction)
            and EASY_DENOMINATOR < self.value.denominator <= LONGEST_DENOMINATOR
        ):
            return content.number(self.value, max(self.places, 3))
        return f"${exact_tex(self.value)}$"

    def described(self, given: Amount) -> str:
        return show_number(given.number)

    def correction(self, given: Amount) -> str:
        return f"is not right; the key has {show_number(rational(self.value))}"

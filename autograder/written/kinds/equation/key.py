"""A linear equation in the key."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any, TypeAlias

from autograder.documents.content import Block, Math, Space, tex_name
from autograder.written.expressions.evaluation import Evaluator, Undefined
from autograder.written.expressions.tree import Expression
from autograder.written.kinds.formula.key import BUDGET, CANNOT_FOLLOW, followed, undefined
from autograder.written.marking.answer import AnswerForm, WrittenAnswer
from autograder.written.marking.model import (
    AS_TYPED,
    EXACT,
    RIGHT,
    Carry,
    Context,
    Mark,
    equal,
    half_unit,
    rational,
)
from autograder.written.marking.spelling import exact_tex, exact_text
from autograder.written.reading.model import Reading

_LINEARITY_POINTS = 6
_MOST_ROUNDINGS = 4

Linear: TypeAlias = tuple[Fraction, dict[str, Fraction]]  # A constant, and each unknown's coefficient.


@dataclass(frozen=True)
class Equation(WrittenAnswer):
    """subject = constant + Σ coefficient · unknown, in any arrangement and at any scale."""

    subject: str  # "U(North Campus)". It is understood when only a right-hand side is typed.
    constant: Any  # A rational or a Radical.
    coefficients: Mapping[str, Any]  # By unknown; the subject may be among them.
    unknowns: Sequence[str]  # Every name that may be typed, not only those in the answer.
    aliases: Mapping[str, str] = field(default_factory=dict)  # {"U(0, 0)": "U(North Campus)"}
    known: Mapping[str, Any] = field(default_factory=dict)  # Names with a given value: gamma, a terminal.
    places: int = 2
    # By another part's label, the equation that follows from the student's own value there.
    follows: Mapping[str, Callable[[Any], Equation]] = field(default_factory=dict)

    def form(self) -> AnswerForm:
        return {
            "kind": "equation",
            "subject": self.subject,
            "variables": list(dict.fromkeys([*self.unknowns, self.subject, *self.known])),
            "aliases": dict(self.aliases),
            "places": self.places,
        }

    def typed(self) -> str:
        terms = [f"{exact_text(c)}*{name}" for name, c in self.coefficients.items() if c]
        return f"{self.subject} = " + " + ".join([exact_text(self.constant), *terms]).replace("+ -", "- ")

    def shown(self) -> Sequence[Block]:
        terms = [rf"{exact_tex(c)}\,{tex_name(name)}" for name, c in self.coefficients.items() if c]
        right = " + ".join([exact_tex(self.constant), *terms]).replace("+ -", "- ")
        return [Math(f"{tex_name(self.subject)} = {right}")]

    def blank(self) -> Sequence[Block]:
        return [Space(2)]

    def carried(self, reading: Reading, carry: Carry) -> Linear | None:
        if reading.value is None:
            return None
        try:
            difference = self._left_minus_right(reading.value)
        except Undefined:
            return None
        left = reading.value.arguments[0]
        if difference is None or not difference[1][self.subject]:
            return None
        offset, slopes = difference
        scale = Fraction(1) if (left.op, left.value) == ("name", self.subject) else slopes[self.subject]
        slopes[self.subject] -= scale
        return -offset / scale, {name: -slope / scale for name, slope in slopes.items() if slope}

    def judge(self, reading: Reading, context: Context) -> Mark:
        key = context.revealed(f"The key has {self.typed()}")
        try:
            if self._is_same(reading.value):
                return RIGHT
        except Undefined as error:
            return Mark(Fraction(0), (*undefined(error).remarks, *key))
        for (source, follow), carry in product(self.follows.items(), (EXACT, AS_TYPED)):
            with suppress(*CANNOT_FOLLOW):
                earlier = context.part(source, carry)
                if earlier is not None and follow(earlier)._is_same(reading.value):
                    return followed(source)
        return Mark(Fraction(0), ("This is not the same equation.", *key))

    def _left_minus_right(self, expression: Expression) -> Linear | None:
        """None unless it is linear."""
        evaluator, (left, right) = Evaluator(BUDGET), expression.arguments
        known = {name: rational(value) for name, value in self.known.items()}
        unknowns = [name for name in self.form()["variables"] if name not in known]

        def residual(values: dict[str, Fraction]) -> Fraction:
            point = dict.fromkeys(unknowns, Fraction(0)) | values | known
            return evaluator.value(left, point) - evaluator.value(right, point)

        offset, random = residual({}), Random(0)
        slopes = {name: residual({name: Fraction(1)}) - offset for name in unknowns}
        for _ in range(_LINEARITY_POINTS):
            point = {name: Fraction(random.randint(-9999, 9999), 97) for name in unknowns}
            if not equal(residual(point), offset + sum(slopes[name] * point[name] for name in unknowns)):
                return None
        return offset, slopes

    def _is_same(self, expression: Expression) -> bool:
        """Left minus right must be a multiple of the key's other than 0."""
        if (difference := self._left_minus_right(expression)) is None:
            return False
        offset, slopes = difference
        key = {name: -rational(self.coefficients.get(name, 0)) for name in slopes}
        key[self.subject] += 1
        given = (rational(self.coefficients.get(name, 0)) * rational(x) for name, x in self.known.items())
        constant = -rational(self.constant) - sum(given)
        # The subject sets the scale, unless it is the same on both sides.
        pivot = self.subject if key[self.subject] else max(key, key=lambda name: abs(key[name]))
        scale = slopes[pivot] / key[pivot]
        if equal(scale, 0):
            return False
        # Rounding is judged as it was typed, so an equation that is scaled far down gets none.
        unit = half_unit(self.places) if expression.has_decimal and abs(scale) * 2 >= 1 else Fraction(0)
        for name in slopes:
            short = (scale * key[name] * 10**6).denominator == 1  # Such as 0.35, which needs no rounding.
            if not equal(slopes[name] / scale, key[name]) and (
                short or abs(slopes[name] - scale * key[name]) > unit
            ):
                return False
        roundings = max(abs(scale), Fraction(1), Fraction(min(_rounded_terms(expression), _MOST_ROUNDINGS)))
        return equal(offset / scale, constant) or abs(offset - scale * constant) <= unit * roundings


def _rounded_terms(expression: Expression) -> int:
    """The constants with a decimal in them that are added up."""
    if expression.op in ("=", "+", "-"):
        return sum(map(_rounded_terms, expression.arguments))
    return int(expression.has_decimal and not expression.free)

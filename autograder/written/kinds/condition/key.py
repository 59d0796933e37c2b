"""A condition in the key."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

from autograder.documents import content
from autograder.documents.content import exact
from autograder.written.expressions.evaluation import Evaluator
from autograder.written.expressions.latex import name_as_latex
from autograder.written.expressions.parser import parse
from autograder.written.expressions.tree import Expression
from autograder.written.kinds.condition.line import LINE_BUDGET, Leeway, NumberLine, holds
from autograder.written.kinds.formula.form import vocabulary_of
from autograder.written.kinds.formula.key import BUDGET, Formula, Point
from autograder.written.kinds.number.key import EASY_DENOMINATOR
from autograder.written.marking.answer import AnswerForm
from autograder.written.marking.model import RIGHT, Context, Mark, rational
from autograder.written.marking.spelling import exact_tex, exact_text

# Along a line through several variables, rounded coefficients may move an end by this share of the range.
_DRIFT = Fraction(1, 50)
_MOST_LINES = 6


@dataclass(frozen=True)
class Condition(Formula):
    """A formula that is true or false.

    Along each variable of `within` it is compared with `text` exactly, wherever the other variables are as
    in some point. So in one variable it needs no points. In several, put some close to both sides of the
    boundary, and none on it unless it matters there.
    """

    within: Mapping[str, tuple[Any, Any] | range] = field(default_factory=dict)  # A range is whole numbers.
    open_ends: bool = False  # Whether < and <= are both right.
    precise: str = ""  # The same condition as `text`, where that rounds its ends.

    def form(self) -> AnswerForm:
        return super().form() | {"kind": "condition"}

    def _value_text(self, value: Any) -> str:
        return "true" if value else "false"

    def _at_points(self, expression: Expression, context: Context) -> Mark:
        """Each step on the way to the condition must be right too."""
        if expression.op == "=>":
            earlier, last = (self._at_points(step, context) for step in expression.arguments)
            if last.credit == 1 and earlier.credit < 1:
                return Mark(Fraction(0), ("Its last step is right, but an earlier one says something else.",))
            return last
        mark = super()._at_points(expression, context)
        if mark != RIGHT or (point := self._disagreement(expression)) is None:
            return mark
        is_right = holds(self._key, point, Evaluator(BUDGET))
        return Mark(Fraction(0), (self._counterexample(point, not is_right, is_right, context),))

    @cached_property
    def _key(self) -> Expression:
        return parse(self.precise, vocabulary_of(self.form())) if self.precise else self.expression

    def _disagreement(self, expression: Expression) -> Point | None:
        places = self.places if expression.has_decimal else None
        for name, extent in self.within.items():
            for others in self._lines(name):
                line = NumberLine(name, others, Evaluator(LINE_BUDGET))
                if isinstance(extent, range):
                    x = line.whole_disagreement(expression, self._key, extent)
                else:
                    low, high = map(rational, extent)
                    drift = (high - low) * _DRIFT if others and places is not None else Fraction(0)
                    x = line.disagreement(
                        expression, self._key, low, high, Leeway(self.open_ends, places, drift)
                    )
                if x is not None:
                    return {**others, name: x}
        return None

    def _lines(self, name: str) -> list[dict[str, Any]]:
        """The values of the other variables, at a few of the points."""
        others = [each for each in self.variables if each != name]
        if not others:
            return [{}]
        distinct = list(dict.fromkeys(tuple(point[each] for each in others) for point, _ in self._cases))
        return [dict(zip(others, values)) for values in distinct[:: 1 + len(distinct) // _MOST_LINES]]


def _end_as_latex(end: Any) -> str:
    """A fraction is set in full, however long, and with its decimal if that is not plain to see."""
    if isinstance(end, Fraction) and end.denominator > EASY_DENOMINATOR and not content.is_decimal(end):
        return rf"{content.tex(end)}\ (\approx {content.rounded(end, 4)})"
    return exact_tex(end)


def Intervals(
    variable: str,
    within: tuple[Any, Any],
    pieces: Sequence[tuple[Any, Any]],
    places: int = 2,
    aliases: Mapping[str, str] = {},
    **options: Any,
) -> Condition:
    """The values of a variable that lie in some piece, whose ends may go either way.

    An end is a rational, a Radical or an Exact. A piece of one point may be left out, unless all are.
    """

    def written(
        name: str, number: Callable[[Any], str], le: str, ge: str, either: str, always: str, never: str
    ) -> str:
        def piece(low: Any, high: Any) -> str:
            from_start, to_end = rational(low) <= rational(within[0]), rational(high) >= rational(within[1])
            if rational(low) == rational(high):
                return f"{name} = {number(low)}"
            if from_start:
                return always if to_end else f"{name} {le} {number(high)}"
            return (
                f"{name} {ge} {number(low)}" if to_end else f"{number(low)} {le} {name} {le} {number(high)}"
            )

        return either.join(piece(*each) for each in pieces) or never

    def precisely(x: Any) -> str:
        return exact(rational(x).limit_denominator(10**40))

    return Condition(
        written(variable, exact_text, "<=", ">=", " or ", "always", "never"),
        written(
            name_as_latex(variable),
            _end_as_latex,
            r"\le",
            r"\ge",
            r"\text{ or }",
            r"\text{always}",
            r"\text{never}",
        ),
        [variable],
        list,
        aliases=aliases,
        places=places,
        within={variable: within},
        open_ends=True,
        precise=written(variable, precisely, "<=", ">=", " or ", "true", "false"),
        **options,
    )

"""A formula in the key. It is judged by its exact values at points, never by its spelling.

The syntax is in docs/answers.md.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from itertools import product
from typing import Any, TypeAlias

from autograder.base.yaml_text import YamlNode
from autograder.documents.content import Block, Math, Text, exact
from autograder.written.expressions.evaluation import Evaluator, Undefined
from autograder.written.expressions.tree import Expression
from autograder.written.marking.answer import AnswerForm
from autograder.written.marking.cells import SingleValue
from autograder.written.marking.model import EXACT, RIGHT, Carry, Context, Mark, equal, half_unit, rational
from autograder.written.reading.kind import read
from autograder.written.reading.model import Reading
from autograder.written.reading.numbers import show_number

# A number for each variable, a Python function for each function, and a list for each domain.
Point: TypeAlias = Mapping[str, Any]


BUDGET = 200_000
CANNOT_FOLLOW = (ArithmeticError, LookupError, TypeError, ValueError)


def grid(**values: Iterable[Any]) -> Callable[[], list[Point]]:
    """Every combination of the variables' values, as `Formula.points`."""
    axes = {name: list(axis) for name, axis in values.items()}
    return lambda: [dict(zip(axes, point)) for point in product(*axes.values())]


@dataclass(frozen=True)
class Formula(SingleValue):
    """Right when it equals `truth` at every point.

    A variable may be any short text: `p`, `R_max`, `d(s')`. Case, spaces and underscores are ignored where
    that leaves no doubt, and Greek letters may be spelt out. `functions` names the domain of each argument,
    as {"T": ("S", "A", "S")}: an index without bounds runs over the domain of the place where it is used,
    and its members are integers. `P(X = x)` is read as `PX(x)`, and `P(s' | s, a)` as `P(s, a, s')`.
    """

    text: str
    latex: str
    variables: Sequence[str]
    points: Callable[[], Iterable[Point]]  # Called only to grade. Use several, and none that is special.
    truth: Callable[[Point], Any] | None = None  # Best computed by the solver. None evaluates `text`.
    functions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    aliases: Mapping[str, str] = field(default_factory=dict)  # Other names for a variable or a function.
    places: int | None = None  # Set it where a constant, such as 10/7, may be typed as a decimal.
    mistakes: Mapping[str, Callable[[Point], Any]] = field(default_factory=dict)  # The value that each gives.
    # By another part's label, this one's value from (the student's own value there, a point).
    follows: Mapping[str, Callable[[Any, Point], Any]] = field(default_factory=dict)
    # Names whose value the handout states. A student may use them, and each is read as that number.
    known: Mapping[str, Any] = field(default_factory=dict, kw_only=True)
    bound: str = ""  # "lower" or "upper", where it may be typed as an inequality.

    def form(self) -> AnswerForm:
        extras = {"bound": self.bound, "known": {name: exact(rational(x)) for name, x in self.known.items()}}
        return {
            "kind": "formula",
            "variables": list(self.variables),
            "functions": {name: list(domains) for name, domains in self.functions.items()},
            "aliases": dict(self.aliases),
        } | {name: extra for name, extra in extras.items() if extra}

    def typed(self) -> str:
        return self.text

    def shown(self) -> Sequence[Block]:
        return [Math(self.latex)]

    def in_table(self) -> Text:
        return f"${self.latex}$"

    @cached_property
    def expression(self) -> Expression:
        expression: Expression = read(self.form(), YamlNode(1, self.text)).value
        return expression

    @cached_property
    def _cases(self) -> list[tuple[Point, Any]]:
        truth = self.truth or as_function(self.expression)
        return [(point, truth(point)) for point in self.points()]

    def accepts(self, given: Expression, context: Context) -> bool:
        return self.judge(Reading(given), context).credit == 1

    def carried_value(self, given: Expression, carry: Carry) -> Callable[[Point], Fraction] | None:
        """A bare number where a formula is due took no work, so nothing follows from it."""
        return as_function(given) if given.free or not self.expression.free else None

    def carried(self, reading: Reading, carry: Carry) -> Any:
        return None if reading.value is None else self.carried_value(reading.value, carry)

    def described(self, given: Expression) -> str:
        return "your formula"

    def judge(self, reading: Reading, context: Context) -> Mark:
        try:
            mark = self._at_points(reading.value, context)
        except Undefined as error:
            mark = undefined(error)
        key = () if mark.credit == 1 else context.revealed(f"The key has {self.typed()}")
        return mark._replace(remarks=(*mark.remarks, *key))

    def _at_points(self, expression: Expression, context: Context) -> Mark:
        theirs = as_function(expression)
        cases = [(point, theirs(point), right) for point, right in self._cases]
        may_round = expression.has_decimal and not expression.is_condition
        slack = half_unit(self.places) if self.places is not None and may_round else 0

        def agrees(value: Fraction, right: Any) -> bool:
            return equal(value, right) or abs(value - rational(right)) <= slack * max(Fraction(1), abs(value))

        def reproduces(function: Callable[[Point], Any]) -> bool:
            try:
                return bool(cases) and all(agrees(value, function(point)) for point, value, _ in cases)
            except CANNOT_FOLLOW:
                return False

        miss = next((case for case in cases if not agrees(*case[1:])), None)
        if miss is None:
            return RIGHT
        for source, follow in self.follows.items():
            earlier = context.part(source, EXACT)
            if earlier is not None and reproduces(partial(follow, earlier)):
                return followed(source)
        names = tuple(name for name, function in self.mistakes.items() if reproduces(function))
        return Mark(Fraction(0), (self._counterexample(*miss, context),), names)

    def _value_text(self, value: Any) -> str:
        return show_number(rational(value))

    def _counterexample(self, point: Point, value: Any, right: Any, context: Context) -> str:
        if self.functions or not context.reveal:
            return "This does not always agree with the right answer."
        where = ", ".join(f"{name} = {show_number(rational(point[name]))}" for name in self.variables)
        yours, key = self._value_text(value), self._value_text(right)
        return f"At {where or 'every point'} yours is {yours}, where {key} is right."


def as_function(expression: Expression) -> Callable[[Point], Fraction]:
    return partial(Evaluator(BUDGET).value, expression)


def followed(source: str) -> Mark:
    return Mark(Fraction(1), (f"This follows rightly from your answer to {source}.",))


def undefined(error: Undefined) -> Mark:
    return Mark(Fraction(0), (f"We could not work this out everywhere that it should hold: {error}.",))

"""Answers that an instructor gives as a formula, a condition or an equation."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from autograder.documents.content import show
from autograder.written import answers
from autograder.written.expressions.evaluation import Evaluator, Undefined
from autograder.written.expressions.latex import as_latex
from autograder.written.expressions.parser import parse
from autograder.written.expressions.tree import Expression, node, spelled
from autograder.written.sheets.model import ParameterError, require
from autograder.written.sheets.randomness import Random
from reference.types import Number

POINTS, FEWEST_POINTS = 40, 8
BUDGET = 200_000
STEPS = 1009  # A prime, so that no point is a round number at which two formulas may meet by chance.
DOMAIN = range(3)  # The states or actions of the small MDPs on which a formula with functions is tried.
DISTRIBUTIONS = ("T", "P", "p", "pi", "b", "mu")  # They sum to 1 over their last argument.
Domains = Sequence[str]  # Of a function's arguments, as ("S", "A", "S") for T.


class VariableRange(NamedTuple):
    """The values of a variable."""

    low: Fraction
    high: Fraction
    whole: bool = False

    def sample(self, random: Random) -> Fraction:
        if self.whole:
            return Fraction(random.integer(int(self.low), int(self.high)))
        return self.low + (self.high - self.low) * random.fraction(1, STEPS - 1, STEPS)


def sample_points(
    variables: Mapping[str, VariableRange], functions: Mapping[str, Domains] = {}
) -> list[dict[str, Any]]:
    random = Random("points")
    domains = {domain: list(DOMAIN) for each in functions.values() for domain in each}
    return [
        {name: span.sample(random) for name, span in variables.items()}
        | {name: _random_function(name, each, random) for name, each in functions.items()}
        | domains
        for _ in range(POINTS)
    ]


def _random_function(name: str, domains: Sequence[str], random: Random) -> Callable[..., Number]:
    arguments = list(product(DOMAIN, repeat=len(domains)))
    if name not in DISTRIBUTIONS:
        table = {each: Fraction(random.integer(-99, 99)) for each in arguments}
    elif list(domains) == ["S"] and name in ("pi", "mu"):  # A deterministic policy.
        table = {each: Fraction(random.choice(DOMAIN)) for each in arguments}
    else:
        weights = {each: random.integer(1, 9) ** 2 for each in arguments}
        table = {
            each: Fraction(w, sum(weights[(*each[:-1], x)] for x in DOMAIN)) for each, w in weights.items()
        }
    return lambda *given: table[given]


def rounding_allowed(values: Sequence[Number]) -> bool:
    """Where every value is small, the allowance for rounded constants would let wrong formulas through."""
    return any(abs(x) >= 1 for x in values)


def substituted(expression: Expression, constants: Mapping[str, Fraction]) -> Expression:
    if expression.op == "name" and expression.value in constants:
        return parse(show(constants[expression.value]))
    if expression.free.isdisjoint(constants):
        return expression
    parts = (substituted(part, constants) for part in expression.arguments)
    uses = expression.value if expression.op == "call" and expression.value in expression.free else ""
    return node(expression.op, *parts, value=expression.value, uses=uses)


def _defined(expression: Expression, points: Sequence[Mapping[str, Any]]) -> list[tuple[Any, Fraction]]:
    found, why = [], ""
    for point in points:
        try:
            found.append((point, Evaluator(BUDGET).value(expression, point)))
        except Undefined as error:
            why = str(error)
    require(len(found) >= FEWEST_POINTS, f"the answer has no value on most of its variables' ranges: {why}.")
    return found


def formula_answer(
    expression: Expression,
    variables: Mapping[str, VariableRange],
    functions: Mapping[str, Domains] = {},
    places: int = 2,
) -> answers.Formula:
    require(not expression.is_condition, "this answer is true or false, so ask it as a 'condition'.")
    cases = _defined(expression, sample_points(variables, functions))
    may_round = not functions and rounding_allowed([value for _, value in cases])
    return answers.Formula(
        spelled(expression),
        as_latex(expression),
        list(variables),
        lambda: [point for point, _ in cases],
        lambda point: Evaluator(BUDGET).value(expression, point),
        functions,
        places=places if may_round else None,
    )


def condition_answer(
    expression: Expression, variables: Mapping[str, VariableRange], places: int = 2, open_ends: bool = False
) -> answers.Condition:
    """With `open_ends`, < and <= may stand for each other."""
    require(expression.is_condition, "a condition needs a sign such as < or >=.")
    points = (
        [point for point, _ in _defined(expression, sample_points(variables))] if len(variables) > 1 else []
    )
    within = {
        name: range(int(span.low), int(span.high) + 1) if span.whole else (span.low, span.high)
        for name, span in variables.items()
    }
    return answers.Condition(
        spelled(expression),
        as_latex(expression),
        list(variables),
        lambda: points[:FEWEST_POINTS],
        lambda point: Evaluator(BUDGET).value(expression, point),
        places=places,
        within=within,
        open_ends=open_ends,
    )


def equation_answer(
    subject: str,
    right: Expression,
    unknowns: Sequence[str],
    known: Mapping[str, Number] = {},
    places: int = 2,
) -> answers.Equation:
    """subject = right, which must be linear in the unknowns."""

    def value(values: Mapping[str, Fraction]) -> Fraction:
        try:
            return Evaluator(BUDGET).value(right, {**dict.fromkeys(unknowns, Fraction(0)), **known, **values})
        except Undefined:
            raise ParameterError("an equation must be linear in its unknowns. Ask for a 'formula'.") from None

    constant = value({})
    slopes = {name: value({name: Fraction(1)}) - constant for name in unknowns if name in right.free}
    for point in sample_points(dict.fromkeys(slopes, VariableRange(Fraction(-9), Fraction(9))))[
        :FEWEST_POINTS
    ]:
        linear = constant + sum(slopes[name] * point[name] for name in slopes)
        require(value(point) == linear, "an equation must be linear in its unknowns. Ask for a 'formula'.")
    require(slopes.get(subject) != 1, f"{subject} cancels out of this equation.")
    return answers.Equation(subject, constant, slopes, unknowns, known=known, places=places)

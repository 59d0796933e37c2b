"""Comparing two conditions exactly along one variable.

A condition can change only where the two sides of a comparison meet or stop being defined. For quotients of
polynomials, with abs, min, max and cases among them, those places are the real roots of a few polynomials.
For anything else, such as a logarithm, they are found by bisection between close samples. Between two such
places one value decides the whole stretch.
"""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import pairwise, product
from typing import Any, NamedTuple

from autograder.written.expressions.evaluation import Evaluator, Undefined
from autograder.written.expressions.tree import COMPARISONS, Expression, node
from autograder.written.marking.model import IRRATIONAL_ERROR, half_unit

LINE_BUDGET = 1_000_000
_MAX_DEGREE = 40
_MAX_BITS = 20_000
_MAX_BRANCHES = 64
_SAMPLES = 400
_HALVINGS = 130
_LONGEST_DENOMINATOR = 10**14  # A place with a longer one is taken to be irrational.

_Quotient = tuple[Any, Any]  # Of two polynomials in the variable.


class Leeway(NamedTuple):
    open_ends: bool  # Nothing is asked at the key's own ends.
    places: int | None  # An end that needs rounding may be rounded to so many.
    drift: Fraction = Fraction(0)  # Any end may be off by this.


class _NotAQuotient(Exception):
    pass


def holds(condition: Expression, point: Mapping[str, Any], evaluator: Evaluator) -> bool:
    """It does not hold where it has no value."""
    return bool(_value(condition, point, evaluator))


def _value(expression: Expression, point: Mapping[str, Any], evaluator: Evaluator) -> Fraction | None:
    try:
        return evaluator.value(expression, point)
    except Undefined:
        if evaluator.budget < 0:
            raise
        return None


def _simplest(x: Fraction) -> Fraction:
    """The fraction that a computed root stands for, if it is one."""
    near = x.limit_denominator(_LONGEST_DENOMINATOR)
    return near if abs(near - x) <= IRRATIONAL_ERROR / 10**5 else x


def _distinct(places: list[Fraction]) -> list[Fraction]:
    kept: list[Fraction] = []
    for x in sorted(places):
        if not kept or x - kept[-1] > IRRATIONAL_ERROR:
            kept.append(x)
    return kept


def _middles(places: list[Fraction]) -> list[Fraction]:
    return [(a + b) / 2 for a, b in pairwise(_distinct(places))]


class NumberLine(NamedTuple):
    name: str
    others: Mapping[str, Any]
    evaluator: Evaluator

    def _holds(self, condition: Expression, x: Fraction | int) -> bool:
        return holds(condition, {**self.others, self.name: x}, self.evaluator)

    def whole_disagreement(self, given: Expression, key: Expression, values: range) -> Fraction | None:
        low, high = Fraction(values[0]), Fraction(values[-1])
        cuts = [low, high, *self._cuts(given, low, high), *self._cuts(key, low, high)]
        near = sorted({n for cut in cuts for n in range(int(cut) - 1, int(cut) + 2) if n in values})
        return next((Fraction(n) for n in near if self._holds(given, n) != self._holds(key, n)), None)

    def disagreement(
        self, given: Expression, key: Expression, low: Fraction, high: Fraction, leeway: Leeway
    ) -> Fraction | None:
        """A value at which they differ. An edge of the range counts only if it is an end of the key's."""
        ends, cuts = self._cuts(key, low, high), self._cuts(given, low, high)
        excused = [(end - slack, end + slack) for end in ends if (slack := _slack(end, leeway)) is not None]
        stretches = _middles([low, high, *ends])
        inner = [x for x in cuts if low < x < high]
        tried = [x for x in (*ends, *inner) if x.denominator <= _LONGEST_DENOMINATOR]
        tried += _middles([low, high, *ends, *cuts, *(x for zone in excused for x in zone if low < x < high)])
        for x in [*stretches, *(x for x in tried if not any(a <= x <= b for a, b in excused))]:
            if self._holds(given, x) != self._holds(key, x):
                return x
        if any(self._holds(key, x) for x in stretches):
            return None
        # A key of single points must be given, or `never` would pass for it.
        for end in ends:
            near = (x for x in cuts if abs(x - end) <= (_slack(end, leeway) or 0) + IRRATIONAL_ERROR)
            if self._holds(key, end) and not any(self._is_met(given, x) for x in near):
                return end
        return None

    def _is_met(self, condition: Expression, x: Fraction) -> bool:
        """At an irrational place we hold only an approximation, where no equality is true."""
        return x.denominator > _LONGEST_DENOMINATOR or self._holds(condition, x)

    def _cuts(self, condition: Expression, low: Fraction, high: Fraction) -> list[Fraction]:
        """Every place in the range at which the condition may change."""
        found: list[Fraction] = []
        for part in condition.walk():
            if part.op in COMPARISONS and self.name in part.free:
                gap = node("-", *part.arguments)
                try:
                    found += [
                        x for quotient in self._branches(gap) for each in quotient for x in _roots(each)
                    ]
                except _NotAQuotient:
                    found += self._sign_changes(gap, low, high)
        return _distinct([x for x in map(_simplest, found) if low <= x <= high])

    def _branches(self, expression: Expression) -> list[_Quotient]:
        """Quotients of which the expression is always one."""
        from flint import fmpq, fmpq_poly

        op, parts, one = expression.op, expression.arguments, fmpq_poly([1])
        if self.name not in expression.free:
            x = _value(expression, self.others, self.evaluator)
            return [] if x is None else [(fmpq_poly([fmpq(x.numerator, x.denominator)]), one)]
        if op == "name":
            return [(fmpq_poly([0, 1]), one)]
        if op == "if":
            found = self._branches(parts[0]) + self._branches(parts[2])
        elif op == "call" and expression.value in ("min", "max"):
            found = [branch for part in parts for branch in self._branches(part)]
        elif op == "negate" or (op, expression.value) == ("call", "abs"):
            inner = self._branches(parts[0])
            found = [(-top, bottom) for top, bottom in inner] + ([] if op == "negate" else inner)
        elif op == "^" and self.name not in parts[1].free:
            n = _value(parts[1], self.others, self.evaluator)
            if n is None or n.denominator != 1 or abs(n) > _MAX_DEGREE:
                raise _NotAQuotient
            raised = [(top ** abs(int(n)), bottom ** abs(int(n))) for top, bottom in self._branches(parts[0])]
            found = raised if n >= 0 else [(bottom, top) for top, bottom in raised]
        elif op in ("+", "-", "*", "/"):
            found = [_combined(op, *pair) for pair in product(*map(self._branches, parts))]
        else:
            raise _NotAQuotient
        if len(found) > _MAX_BRANCHES or any(_is_too_large(each) for quotient in found for each in quotient):
            raise _NotAQuotient
        return found

    def _sign_changes(self, gap: Expression, low: Fraction, high: Fraction) -> Iterator[Fraction]:
        def sign(x: Fraction) -> int | None:
            value = _value(gap, {**self.others, self.name: x}, self.evaluator)
            return None if value is None else 1 if value > 0 else -1 if value < 0 else 0

        samples = [low + (high - low) * Fraction(i, _SAMPLES) for i in range(_SAMPLES + 1)]
        for (a, before), (b, after) in pairwise((x, sign(x)) for x in samples):
            if before != after:
                for _ in range(_HALVINGS):
                    middle = (a + b) / 2
                    a, b = (middle, b) if sign(middle) == before else (a, middle)
                yield b


def _slack(end: Fraction, leeway: Leeway) -> Fraction | None:
    """How far from an end of the key's nothing is asked. None if even the end itself counts."""
    if leeway.drift:
        return leeway.drift
    if leeway.places is not None and (end * 10**leeway.places).denominator != 1:
        return half_unit(leeway.places)
    return IRRATIONAL_ERROR if leeway.open_ends else None


def _combined(op: str, left: _Quotient, right: _Quotient) -> _Quotient:
    (a, b), (c, d) = left, right
    if op in "*/":
        return (a * c, b * d) if op == "*" else (a * d, b * c)
    c = c if op == "+" else -c
    return (a + c, b) if b == d else (a * d + c * b, b * d)


def _is_too_large(polynomial: Any) -> bool:
    bits = polynomial.numer().height_bits() + int(polynomial.denom()).bit_length()
    return bool(polynomial.degree() > _MAX_DEGREE or bits > _MAX_BITS)


def _roots(polynomial: Any) -> Iterator[Fraction]:
    """The real ones, exact where they are rational and otherwise to 50 digits or more."""
    from flint import ctx

    for factor, _ in polynomial.numer().factor()[1] if polynomial.degree() > 0 else ():
        if factor.degree() == 1:
            yield Fraction(-int(factor[0]), int(factor[1]))
            continue
        usual, ctx.prec = ctx.prec, 200
        try:
            roots = [root.real.mid().man_exp() for root, _ in factor.complex_roots() if root.imag == 0]
        finally:
            ctx.prec = usual
        yield from (int(mantissa) * Fraction(2) ** int(exponent) for mantissa, exponent in roots)

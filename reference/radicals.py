"""Exact sums of square roots, such as 3/2 - 2√5, for rewards that are Euclidean distances.

Square roots of distinct squarefree integers are linearly independent over the rationals. So each number has
one spelling, equality is equality of terms, and a sum that has a root in it is never 0, which lets its sign
be found by computing enough digits. A result without a root is a plain `Fraction`.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import total_ordering
from math import floor, gcd, isqrt

from reference.types import Number

LARGEST_RADICAND = 10**12  # Square factors are found by trial division.


def sqrt(x: int | Fraction) -> Number:
    """√x exactly: √8 is 2√2, and √(9/4) is the Fraction 3/2."""
    n = x.numerator * x.denominator
    if not 0 <= n <= LARGEST_RADICAND:
        raise ValueError(f"cannot take the square root of {x}: it must be from 0 to {LARGEST_RADICAND:,}")
    outside = next((k for k in range(isqrt(n), 0, -1) if n % (k * k) == 0), 0)
    return from_terms([(n // outside**2, Fraction(outside, x.denominator))] if n else [])


def terms(x: Number) -> dict[int, Fraction]:
    """{d: c} with x = Σ c√d. The rational part stands under 1."""
    return dict(x.terms) if isinstance(x, Radical) else {1: Fraction(x)} if x else {}


def from_terms(pairs: Iterable[tuple[int, Fraction]]) -> Number:
    """Σ c√d over pairs (d, c) with d squarefree."""
    total: dict[int, Fraction] = {}
    for d, c in pairs:
        total[d] = total[d] + c if d in total else c
    kept = tuple((d, total[d]) for d in sorted(total) if total[d])
    return Radical(kept) if kept and kept[-1][0] > 1 else total.get(1, Fraction(0))


@total_ordering
class Radical:
    """An irrational Σ c√d. Make one with `sqrt` and arithmetic. Mixed with a float, it acts as a float."""

    __slots__ = ("terms",)

    def __init__(self, terms: tuple[tuple[int, Fraction], ...]) -> None:
        self.terms = terms

    def __add__(self, other: Number) -> Number:
        if isinstance(other, Radical | Fraction | int):
            return from_terms([*self.terms, *terms(other).items()])
        return float(self) + other if isinstance(other, float) else NotImplemented

    def __mul__(self, other: Number) -> Number:
        if isinstance(other, Radical | Fraction | int):
            pairs = ((d, c, e, b) for d, c in self.terms for e, b in terms(other).items())
            return from_terms((d * e // gcd(d, e) ** 2, c * b * gcd(d, e)) for d, c, e, b in pairs)
        return float(self) * other if isinstance(other, float) else NotImplemented

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Radical":
        return Radical(tuple((d, -c) for d, c in self.terms))

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: Number) -> Number:
        return -self + other

    def __truediv__(self, other: Number) -> Number:
        return self * (Fraction(1) / other) if isinstance(other, Fraction | int | float) else NotImplemented

    def __pow__(self, exponent: int) -> Number:
        if not isinstance(exponent, int) or exponent < 0:
            return NotImplemented
        return self * self ** (exponent - 1) if exponent else Fraction(1)

    def __abs__(self) -> "Radical":
        return -self if self < 0 else self

    def __eq__(self, other: object) -> bool:
        return self.terms == other.terms if isinstance(other, Radical) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.terms)

    def __lt__(self, other: Number) -> bool:
        if isinstance(other, float):
            return float(self) < other
        gap = self - other
        return bool((gap.approximation() if isinstance(gap, Radical) else gap) < 0)

    def approximation(self, bits: int = 64) -> Fraction:
        """A Fraction whose relative error is below 2^-bits, so that its sign is right."""
        scale = 2 * bits
        while True:
            # Each term is rounded towards 0 by less than one unit.
            units = sum(
                (1 if c > 0 else -1) * (isqrt(d * c.numerator**2 << 2 * scale) // c.denominator)
                for d, c in self.terms
            )
            if abs(units) >> bits > len(self.terms):
                return Fraction(units, 1 << scale)
            scale *= 2

    def __float__(self) -> float:
        return float(self.approximation())

    def __floor__(self) -> int:
        n = floor(self.approximation(64 + floor(abs(self.approximation())).bit_length()))
        return n - 1 if self < n else n if self < n + 1 else n + 1

    def __round__(self, places: int | None = None) -> Number:
        if places is None:
            return floor(self + Fraction(1, 2))
        unit = Fraction(10) ** -places
        return round(self / unit) * unit

    def __str__(self) -> str:
        """As in `3/2 - 2√5 + √2/3`."""
        text = ""
        for d, c in self.terms:
            top, root = abs(c.numerator), f"√{d}" if d > 1 else ""
            text += " - " if c < 0 else " + "
            text += root if top == 1 and root else f"{top}{root}"
            text += f"/{c.denominator}" if c.denominator > 1 else ""
        return text[3:] if text[1] == "+" else f"-{text[3:]}"

    __repr__ = __str__

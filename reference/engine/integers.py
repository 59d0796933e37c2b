"""Big integers, and the way back to `Fraction`."""

import math
from collections.abc import Sequence
from fractions import Fraction
from numbers import Rational
from typing import Any, NamedTuple

from reference.engine.model import SMALL

Integer = Any  # An int or a gmpy2.mpz.
SHORT_BITS = 256  # Up to here, the gcd inside Fraction() costs less than avoiding it.


class Arithmetic(NamedTuple):
    one: Integer
    gcd: Any
    lcm: Any


def arithmetic(size: int) -> Arithmetic:
    if size < SMALL:
        return Arithmetic(1, math.gcd, math.lcm)
    import gmpy2

    return Arithmetic(gmpy2.mpz(1), gmpy2.gcd, gmpy2.lcm)


@Rational.register
class _LowestTerms:
    """`Fraction` trusts any Rational to be in lowest terms, and so skips its own slow gcd."""

    __slots__ = ("denominator", "numerator")

    def __init__(self, numerator: int, denominator: int) -> None:
        self.numerator, self.denominator = numerator, denominator


def fractions(numerators: Sequence[Integer], denominator: Integer, gcd: Any) -> list[Fraction]:
    """One long gcd serves them all: what a numerator shares with the denominator, their product shares."""
    if denominator.bit_length() <= SHORT_BITS:
        return [Fraction(int(n), int(denominator)) for n in numerators]
    product = 1
    for n in numerators:
        product = product * (n or 1) % denominator
    shared = gcd(product, denominator)
    reduced: dict[Integer, int] = {}
    results = []
    for n in numerators:
        common = gcd(n, shared) if n else denominator
        if common not in reduced:
            reduced[common] = int(denominator // common)
        results.append(Fraction(_LowestTerms(int(n // common), reduced[common])))  # type: ignore[call-overload]
    return results

"""Rational functions written as a person would write them, for the page and for typing."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from math import gcd, lcm
from typing import TYPE_CHECKING, NamedTuple

from autograder.documents import content
from autograder.written.answers import exact_tex, exact_text
from reference.radicals import Radical
from reference.types import Number

if TYPE_CHECKING:
    from reference.rational import RationalFunction

Monomials = Mapping[tuple[int, ...], Fraction]
GREEK = ("alpha", "beta", "gamma", "delta", "epsilon", "eta", "theta", "lambda", "mu", "rho", "sigma", "tau")


def symbol(name: str) -> str:
    """A variable's name in LaTeX."""
    if name in GREEK:
        return "\\" + name
    return name if len(name) == 1 and name.isascii() else content.tex_name(name)


class _Script(NamedTuple):
    number: Callable[[Fraction], str]
    variable: Callable[[str], str]
    power: str
    times: str
    times_words: str  # Words side by side would read as one name.


_LATEX = _Script(content.tex, symbol, "{}^{{{}}}", r"\,", r" \cdot ")
_TYPED = _Script(content.show, str, "{}^{}", "*", "*")


def is_constant(x: Number) -> bool:
    return isinstance(x, int | Fraction | Radical)


def formula_tex(x: Number) -> str:
    """A number or a rational function."""
    if is_constant(x):
        return exact_tex(x)
    top, bottom = (_polynomial(terms, x.names, _LATEX) for terms in _tidy(x))
    return top if bottom == "1" else rf"\frac{{{top}}}{{{bottom}}}"


def formula_text(x: Number) -> str:
    if is_constant(x):
        return exact_text(x)
    top, bottom = (_polynomial(terms, x.names, _TYPED) for terms in _tidy(x))
    return top if bottom == "1" else f"({top})/({bottom})"


def polynomial_tex(coefficients: Sequence[int], variable: str) -> str:
    """The constant comes first."""
    return _polynomial({(i,): Fraction(c) for i, c in enumerate(coefficients) if c}, [variable], _LATEX)


def _in_order(terms: Monomials) -> list[tuple[int, ...]]:
    return sorted(terms, key=lambda powers: (sum(powers), powers[::-1]))


def _tidy(x: RationalFunction) -> tuple[Monomials, Monomials]:
    """The denominator starts with 1, as in 1 - 0.9γ, unless whole numbers are then shorter."""
    top, bottom = x.numerator, x.denominator
    scale = 1 / bottom[_in_order(bottom)[0]]
    scaled = [c * scale for c in (*top.values(), *bottom.values())]
    if not all(content.is_decimal(c) for c in scaled):
        scale *= Fraction(lcm(*(c.denominator for c in scaled)), gcd(*(c.numerator for c in scaled)))
    return {k: c * scale for k, c in top.items()}, {k: c * scale for k, c in bottom.items()}


def _polynomial(terms: Monomials, names: Sequence[str], script: _Script) -> str:
    text = ""
    for powers in _in_order(terms):
        factors = [
            script.variable(name) if power == 1 else script.power.format(script.variable(name), power)
            for name, power in zip(names, powers)
            if power
        ]
        if abs(terms[powers]) != 1 or not factors:
            factors.insert(0, script.number(abs(terms[powers])))
        if terms[powers] < 0:
            text += " - " if text else "-"
        elif text:
            text += " + "
        has_words = any(len(name) > 1 and name not in GREEK for name, power in zip(names, powers) if power)
        text += (script.times_words if has_words else script.times).join(factors)
    return text

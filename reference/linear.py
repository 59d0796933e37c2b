"""Gauss-Jordan elimination, as on paper."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from reference.types import Number

LinearEquation = tuple[Mapping[Any, Number], Number]  # Σ coefficient · unknown = constant


def solve_linear(equations: Mapping[Any, LinearEquation]) -> dict[Any, Number]:
    """Solve one equation for each unknown. For I - γP no pivot is 0 unless the system is singular."""
    rows = {x: dict(coefficients) for x, (coefficients, _) in equations.items()}
    constants = {x: constant for x, (_, constant) in equations.items()}
    for x, row in rows.items():
        scale = Fraction(1) / row.pop(x)
        for y in row:
            row[y] *= scale
        constants[x] *= scale
        for z, other in rows.items():
            if factor := other.pop(x, 0):
                for y, coefficient in row.items():
                    other[y] = other.get(y, 0) - factor * coefficient
                constants[z] -= factor * constants[x]
    return constants

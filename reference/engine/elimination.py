"""Solving one block of I - γP in integers. Every principal minor is positive, so no pivot is 0."""

from collections.abc import Sequence
from typing import Any

from reference.engine.blocks import sparse_steps
from reference.engine.integers import SHORT_BITS, Integer
from reference.errors import TooMuchWork

IntegerEquation = dict[int, Integer]  # {unknown: coefficient}
ANY_ORDER = 16  # In a block this small, choosing an order costs more than it saves.
MODEST, NARROW = 128, 10  # So it does up to this size, if rows start on average this near the diagonal.
MAX_DENSE = 1_200
MAX_SPARSE_WORK = 1_500_000


def sparse_budget(n: int) -> int:
    """The most updates for which elimination beats a dense solve, or is worth waiting for."""
    return 40 * n + n * n // 10 if n <= MAX_DENSE else MAX_SPARSE_WORK


def solve_block(
    rows: list[IntegerEquation], constants: list[Integer], gcd: Any
) -> tuple[list[Integer], Integer]:
    """Numerators of the unknowns 0 to n-1, and their positive common denominator."""
    n = len(rows)
    if n <= ANY_ORDER or (n <= MODEST and sum(i - min(row) for i, row in enumerate(rows)) <= NARROW * n):
        return eliminate(rows, constants, gcd)
    steps = sparse_steps(rows, sparse_budget(n))
    if steps is None:
        return solve_dense(rows, constants)
    order = [step.unknown for step in steps]
    place = {k: i for i, k in enumerate(order)}
    renumbered = [{place[j]: c for j, c in rows[k].items()} for k in order]
    x, denominator = eliminate(renumbered, [constants[k] for k in order], gcd)
    return [x[place[k]] for k in range(n)], denominator


def eliminate(
    rows: list[IntegerEquation], constants: list[Integer], gcd: Any
) -> tuple[list[Integer], Integer]:
    """Gaussian elimination without fractions. By Cramer's rule, determinant · x is a vector of integers."""
    upper: list[tuple[Integer, IntegerEquation, Integer]] = []
    determinant = 1
    for i, (row, constant) in enumerate(zip(rows, constants)):
        multiple = 1  # Of the original row.
        k = min(row)
        while k < i:
            pivot, other, other_constant = upper[k]
            factor = -row.pop(k)
            for j in row:
                row[j] *= pivot
            for j, c in other.items():
                row[j] = row[j] + factor * c if j in row else factor * c
            constant = constant * pivot + factor * other_constant
            multiple *= pivot
            k = min(row)
            # Cancelling takes a pass over the row, so it waits until the row has grown: a little if it is
            # done, since later rows inherit its length, and otherwise a lot.
            if multiple.bit_length() > (SHORT_BITS if k == i else 1000 + 4 * pivot.bit_length()):
                common = gcd(multiple, *row.values(), constant)
                if common != 1:
                    for j in row:
                        row[j] //= common
                    constant //= common
                    multiple //= common
        pivot = row.pop(i)
        determinant = determinant * pivot // multiple
        upper.append((pivot, row, constant))
    x: list[Integer] = [0] * len(rows)
    for i in reversed(range(len(rows))):
        pivot, row, constant = upper[i]
        total = constant * determinant
        for j, c in row.items():
            total -= c * x[j]
        x[i] = total // pivot
    return x, determinant


def solve_dense(
    rows: Sequence[IntegerEquation], constants: Sequence[Integer]
) -> tuple[list[Integer], Integer]:
    """Where elimination would fill the matrix, as on a random graph, FLINT's p-adic lifting is faster."""
    n = len(rows)
    if n > MAX_DENSE:
        raise TooMuchWork(
            f"{n:,} states are densely connected to one another, and the limit is {MAX_DENSE:,}: "
            "use fewer states, or a fixed number of sweeps"
        )
    from flint import fmpz_mat
    from gmpy2 import mpz

    matrix: Any = fmpz_mat(n, n)  # Its stubs do not know that a solution is rational.
    for i, row in enumerate(rows):
        for j, c in row.items():
            matrix[i, j] = int(c)
    x, denominator = matrix.solve(fmpz_mat(n, 1, [int(c) for c in constants])).numer_denom()
    return [mpz(int(value)) for value in x.entries()], mpz(int(denominator))

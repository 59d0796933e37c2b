"""Answers of right helpers that several courses lend to a caller, in place of the student's faulty one."""

from collections.abc import Mapping
from typing import Any

from reference import planning
from reference.types import Table


def swept(P: Table, update: planning.Update, gamma: float, tol: float, most_sweeps: int) -> list[float]:
    """By sweeps, so that a caller which passes a loose tolerance gets loose values."""
    V = planning.zeros(P)
    for _ in range(most_sweeps):
        V, old = planning.sweep(P, V, gamma, update), V
        if planning.converged(P, V, old, max(tol, 1e-10)):
            return [float(V[s]) for s in sorted(V)]
    raise ValueError(f"the values have not settled after {most_sweeps} sweeps")


def best_place(case: Mapping[str, Any], row: list[float]) -> int:
    return int(planning.best_action(dict(enumerate(map(float, row))))) if row else 0

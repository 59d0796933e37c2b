"""What a right policy_evaluation answers, when its callers are run without the student's faulty one."""

from collections.abc import Mapping
from typing import Any

from reference import planning
from reference.stochastic_policies import expected_backup

MOST_SWEEPS = 2000  # The student chooses gamma and theta, and must not keep the judge sweeping.


def evaluated(case: Mapping[str, Any], policy: list[list[float]], gamma: float, theta: float) -> list[float]:
    """By sweeps, so that a caller which passes a loose theta gets loose values."""
    P, update = case["P"], expected_backup({s: dict(enumerate(row)) for s, row in enumerate(policy)})
    V = planning.zeros(P)
    for _ in range(MOST_SWEEPS):
        V, old = planning.sweep(P, V, gamma, update), V
        if planning.converged(P, V, old, max(theta, 1e-10)):
            return [float(V[s]) for s in sorted(V)]
    raise ValueError(policy)

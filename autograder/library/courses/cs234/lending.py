"""What right helpers answer, when a function that calls them is run without the student's faulty ones."""

from collections.abc import Mapping
from typing import Any

from reference import planning

MOST_SWEEPS = 20_000  # The student chooses gamma and tol, and must not keep the judge sweeping for ever.


def evaluated(case: Mapping[str, Any], policy: list[int], gamma: float, tol: float) -> list[float]:
    """By sweeps, so that a caller which passes a loose tol gets loose values."""
    if not 0 <= gamma <= max(case["gamma"], 0.99):
        raise ValueError(gamma)
    P, update = case["P"], planning.policy_backup(dict(enumerate(policy)))
    V = planning.zeros(P)
    for _ in range(MOST_SWEEPS):
        V, old = planning.sweep(P, V, gamma, update), V
        if planning.converged(P, V, old, max(tol, 1e-10)):
            return [float(V[s]) for s in sorted(V)]
    raise ValueError(policy)


def improved(case: Mapping[str, Any], V: list[float], gamma: float) -> list[int]:
    policy = planning.greedy_policy(case["P"], dict(enumerate(map(float, V))), float(gamma))
    return [policy.get(s, 0) for s in sorted(case["P"])]

"""What right helpers answer, when a function that calls them is run without the student's faulty ones."""

from collections.abc import Mapping
from typing import Any

from autograder.library.coding.lending import swept
from reference import planning

MOST_SWEEPS = 20_000  # The student chooses gamma and tol, and must not keep the judge sweeping for ever.


def evaluated(case: Mapping[str, Any], policy: list[int], gamma: float, tol: float) -> list[float]:
    if not 0 <= gamma <= max(case["gamma"], 0.99):
        raise ValueError(gamma)
    return swept(case["P"], planning.policy_backup(dict(enumerate(policy))), gamma, tol, MOST_SWEEPS)


def improved(case: Mapping[str, Any], V: list[float], gamma: float) -> list[int]:
    policy = planning.greedy_policy(case["P"], dict(enumerate(map(float, V))), float(gamma))
    return [policy.get(s, 0) for s in sorted(case["P"])]

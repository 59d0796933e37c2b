"""What a right policy_evaluation answers, when its callers are run without the student's faulty one."""

from collections.abc import Mapping
from typing import Any

from autograder.library.coding.lending import swept
from reference.stochastic_policies import expected_backup

MOST_SWEEPS = 2000  # The student chooses gamma and theta, and must not keep the judge sweeping.


def evaluated(case: Mapping[str, Any], policy: list[list[float]], gamma: float, theta: float) -> list[float]:
    update = expected_backup({s: dict(enumerate(row)) for s, row in enumerate(policy)})
    return swept(case["P"], update, gamma, theta, MOST_SWEEPS)

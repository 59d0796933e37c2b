"""The stand-in for a faulty helper of udacity. It runs in the student's process."""

from collections.abc import Iterator
from importlib import import_module
from inspect import signature
from typing import Any


def _evaluation(student: Any, case: Any, ask: Any) -> Iterator[tuple[Any, str, Any]]:
    def policy_evaluation(env: Any, policy: Any, gamma: float = 1, theta: float = 1e-8) -> Any:
        array = import_module("numpy").array
        return array(ask(array(policy, float).tolist(), float(gamma), float(theta)))

    theirs: Any = getattr(student, "policy_evaluation", None)
    # Ours could not take the calls that are meant for another signature.
    if callable(theirs) and list(signature(theirs).parameters) == ["env", "policy", "gamma", "theta"]:
        yield student, "policy_evaluation", policy_evaluation


STAND_INS = {"policy_evaluation": _evaluation}

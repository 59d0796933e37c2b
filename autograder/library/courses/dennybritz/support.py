"""Helpers for the calls of dennybritz. They run in the student's process."""

from collections.abc import Callable
from typing import Any


def steady(policy: Callable[[Any], Any], row: Any) -> Any:
    """A policy that makes the draw itself would pass for one that ignores epsilon. Ties may be drawn."""
    first = policy("here")
    for _ in range(30 if list(row).count(max(row)) == 1 else 0):
        if repr(again := policy("here")) != repr(first):
            raise AssertionError(
                f"the policy gave {first} and then {again}. It should give each action's probability, "
                "and leave the draw to its caller"
            )
    return first

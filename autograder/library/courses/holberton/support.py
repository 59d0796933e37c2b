"""What makes our environment look like FrozenLake. This runs in the student's process."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any


def lake_map(desc: Sequence[str]) -> dict[str, Any]:
    return {"desc": import_module("numpy").asarray(desc, dtype="c"), "nrow": len(desc), "ncol": len(desc[0])}


def open_ice(states: int) -> list[str]:
    side = round(states**0.5)
    return ["F" * side] * side

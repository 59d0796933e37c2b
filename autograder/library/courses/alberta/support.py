"""Helpers for the calls of alberta. They run in the student's process."""

import random
from importlib import import_module
from typing import Any


class ParkingWorld:
    def __init__(self, P: Any) -> None:
        self.S, self.A, self._P = list(P), list(P[0]), P

    def transitions(self, s: int, a: int) -> Any:
        """Row s2 is (reward, probability)."""
        rows = {s2: (r, p) for p, s2, r, _ in self._P[s][a]}
        return import_module("numpy").array([rows.get(s2, (0.0, 0.0)) for s2 in self.S])


def _seeds() -> dict[str, int]:
    return {name: random.getrandbits(31) for name in ("seed", "random_seed", "planning_random_seed")}


def info(env: Any, **settings: float) -> dict[str, Any]:
    return {"num_states": len(env[0]), "num_actions": len(env[0][0]), **settings, **_seeds()}


def prediction_info(V: Any, **settings: float) -> dict[str, Any]:
    return {"policy": import_module("numpy").full((len(V), 4), 0.25), **settings, **_seeds()}

"""Helpers for the calls of alberta. They run in the student's process."""

import random
from contextlib import suppress
from importlib import import_module
from typing import Any

from autograder.code.calling.demands import TIED_RUNS, never_varies
from autograder.code.calling.noting import noted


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


def breaking_ties(result: Any, Agent: Any, agent_info: Any) -> Any:
    """The course asks for its own argmax, which draws among ties. With no reward, every action stays tied."""
    with suppress(Exception):
        agent = Agent()
        agent.agent_init(agent_info | {"epsilon": 0.0, "planning_steps": 0})
        agent.agent_start(0)
        if agent_info["num_actions"] > 1 and never_varies(lambda: agent.agent_step(0.0, 0)):
            message = f"With every action tied and no exploring, it chose the same one {TIED_RUNS} times."
            return noted(result, "ties-not-random", message)
    return result

"""The driver for `solution.py`."""

from collections.abc import Callable, Mapping
from typing import Any

from autograder.interfaces.scripted import ScriptedChooser, ScriptedEnv

EPISODE_FUNCTIONS = ("sarsa_episode", "q_learning_episode")


def prepare() -> None:
    """`solution.py` needs no stand-in modules."""


def bind(name: str, modules: Mapping[str, Any]) -> Callable[..., Any] | None:
    function: Callable[..., Any] | None = getattr(modules.get("solution"), name, None)
    if not callable(function):
        return None
    if name not in EPISODE_FUNCTIONS:
        return function
    return lambda env, Q, answers, *rates: function(ScriptedEnv(*env), Q, ScriptedChooser(answers), *rates)

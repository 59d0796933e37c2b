"""The scripted environment and chooser that the episode functions are given."""

from collections.abc import Mapping, Sequence
from typing import Any

from autograder.code.replay.world import EpisodeOver, ResetNeeded

ScriptedStep = tuple[Any, Mapping[Any, Any], bool, bool]


class ScriptedEnv:
    """Plays steps of the form (s2, {action: reward}, terminated, truncated), in order."""

    def __init__(self, start: Any, steps: Sequence[ScriptedStep]) -> None:
        self._start, self._steps = start, steps
        self._played: int | None = None
        self.made_from = start, steps

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        self._played = 0
        return self._start, {}

    def step(self, action: Any) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        if self._played is None:
            raise ResetNeeded("call env.reset() before env.step()")
        if self._played == len(self._steps):
            raise EpisodeOver("env.step() was called after terminated or truncated was True")
        s2, rewards, terminated, truncated = self._steps[self._played]
        if action not in rewards:
            raise ValueError(f"{action!r} is not an action of the current state; it has {list(rewards)}")
        self._played += 1
        return s2, rewards[action], terminated, truncated, {}


class ScriptedChooser:
    """Answers the i-th call from the i-th {state: action} table, and starts over when they run out."""

    def __init__(self, answers: Sequence[Mapping[Any, Any]]) -> None:
        self._answers, self._asked = answers, 0
        self.made_from = (answers,)

    def __call__(self, Q: Any, s: Any) -> Any:
        self._asked += 1
        return self._answers[(self._asked - 1) % len(self._answers)].get(s)


def scripted_env(script: tuple[Any, Sequence[ScriptedStep]]) -> ScriptedEnv:
    return ScriptedEnv(*script)

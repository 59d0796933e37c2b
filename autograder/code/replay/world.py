"""The worlds that learning loops are run in, and the record of a run.

A world holds no randomness: what happens depends only on the actions so far. So a record is the actions and
nothing else. The grader plays them in a copy of its own, and takes every state, reward and flag from that.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

Move = tuple[int, float, bool]  # (s2, r, terminated)
# At "unflagged" the environment says nothing: the code was told how many steps it may take.
Ending = Literal["terminated", "truncated", "both", "unflagged"]

NEW_EPISODE = "|"
_FIRST_CODE = 0x100


class World(NamedTuple):
    """States are 0, 1, 2, ... Each pair's moves happen in turn, and start over when they run out."""

    moves: Sequence[Mapping[Any, Sequence[Move]]]
    episodes: Sequence[tuple[int, int, Ending]]  # The start, the most steps, and how the last of those ends.
    terminal: int | None = None  # If there is one, every terminating step leads there.

    @property
    def actions(self) -> list[Any]:
        return list(self.moves[0])


class PlayedStep(NamedTuple):
    episode: int
    s: int
    a: Any
    r: float
    s2: int
    terminated: bool
    truncated: bool


class ResetNeeded(RuntimeError):
    """A step came before the first reset."""


class EpisodeOver(RuntimeError):
    """A step came after the episode's end."""


class TooManySteps(RuntimeError):
    """A step came after all those that were asked for."""


class TooManyEpisodes(RuntimeError):
    """A step came after the last episode's end and another reset."""


class NoSuchAction(ValueError):
    """A step was given something that is not an action."""


class Run:
    """A world being played. It has Gymnasium's `reset` and `step`."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.steps: list[PlayedStep] = []
        self.state: int | None = None
        self.over = False
        self.unflagged = False  # Whether the episode is over only because its steps are used up.
        self._actions = {a: a for a in world.actions}
        self._episode = self._time = 0
        self._tries: dict[tuple[int, Any], int] = {}

    def reset(self) -> tuple[int, dict[str, Any]]:
        if self._time:  # A reset with no step after it, as for seeding, uses up no episode.
            self._episode += 1
        self._time, self.over = 0, False
        episodes = self.world.episodes
        self.state = episodes[self._episode % len(episodes)][0]
        return self.state, {}

    def step(self, action: Any) -> tuple[int, float, bool, bool, dict[str, Any]]:
        s, a = self._ready_state(), self._action(action)
        tries = self._tries.get((s, a), 0)
        self._tries[s, a] = tries + 1
        moves = self.world.moves[s][a]
        s2, r, terminated = moves[tries % len(moves)]
        self._time += 1
        _, most_steps, ending = self.world.episodes[self._episode]
        truncated = False
        if self._time == most_steps:
            terminated = terminated or ending in ("terminated", "both")
            truncated = ending != "terminated"
        if terminated and self.world.terminal is not None:
            s2 = self.world.terminal
        self.state, self.over = s2, terminated or truncated
        self.unflagged = truncated and ending == "unflagged"
        self.steps.append(PlayedStep(self._episode, s, a, r, s2, terminated, truncated))
        return s2, r, terminated, truncated, {}

    @property
    def is_complete(self) -> bool:
        return self._episode + self.over == len(self.world.episodes)

    def __call__(self, arm: Any) -> float:
        """As a bandit's `pull`, which needs no reset."""
        if self.state is None:
            self.reset()
        return self.step(arm)[1]

    def _ready_state(self) -> int:
        if self.state is None:
            raise ResetNeeded("call env.reset() before env.step()")
        if self.over and self.unflagged:
            raise TooManySteps(f"this is step {self._time + 1}, where {self._time} were asked for")
        if self.over and self.steps[-1].terminated:
            raise EpisodeOver("env.step() was called after the episode had reached a terminal state")
        if self.over:
            raise EpisodeOver("env.step() was called after the episode had ended")
        if self._episode == len(self.world.episodes):
            raise TooManyEpisodes(
                f"this is episode {self._episode + 1}, where {self._episode} were asked for"
            )
        return self.state

    def _action(self, action: Any) -> Any:
        try:
            return self._actions[action.item() if hasattr(action, "item") else action]
        except (KeyError, TypeError, ValueError):
            raise NoSuchAction(f"{action!r} is not an action; they are {list(self._actions)}") from None

    def record(self) -> str:
        """One character for each action, and a bar between episodes."""
        codes = {a: chr(_FIRST_CODE + i) for i, a in enumerate(self._actions)}
        episodes: dict[int, list[str]] = {}
        for step in self.steps:
            episodes.setdefault(step.episode, []).append(codes[step.a])
        return NEW_EPISODE.join(map("".join, episodes.values()))


def steps_of(world: World, record: object) -> list[PlayedStep] | None:
    """What happens in the world when the record's actions are played, or None if they cannot be."""
    if not isinstance(record, str):
        return None
    actions = {chr(_FIRST_CODE + i): a for i, a in enumerate(world.actions)}
    run = Run(world)
    try:
        for episode in record.split(NEW_EPISODE):
            run.reset()
            for code in episode:
                run.step(actions[code])
    except (KeyError, EpisodeOver, TooManySteps, TooManyEpisodes):
        return None
    return run.steps


def unfinished(world: World, steps: Sequence[PlayedStep]) -> str:
    """Why these steps are not the whole of the run that was asked for, if they are not."""
    if not steps:
        return "Your code took no step in the environment that it was given."
    last_steps = {step.episode: step for step in steps}
    for episode, last in last_steps.items():
        if not last.terminated and not last.truncated:
            taken = sum(step.episode == episode for step in steps)
            _, most_steps, ending = world.episodes[episode]
            if ending == "unflagged":
                return f"Your code stopped after step {taken}, where {most_steps} steps were asked for."
            return f"Your code left episode {episode + 1} after step {taken}, before it had ended."
    if len(last_steps) < len(world.episodes):
        return (
            f"Your code played {len(last_steps)} of the {len(world.episodes)} episodes that were asked for."
        )
    return ""


def ended_states(steps: Sequence[PlayedStep]) -> set[int]:
    """The states that were reached only by terminating. What a table holds for them is not judged."""
    return {step.s2 for step in steps if step.terminated} - {step.s for step in steps}

"""What the texts of a `Call` use to hand a world to a student's code. This runs in the student's process."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from importlib import import_module
from typing import Any

from autograder.code.calling.noting import noted
from autograder.code.calling.results import unpaired
from autograder.code.replay import conventions, first_values, generators
from autograder.code.replay.world import Run, World

__all__ = [
    "Environment",
    "arms_of",
    "blank",
    "cleared",
    "environment",
    "hands",
    "played",
    "recorded",
    "table_in",
]

Labelling = Callable[[int], Any]


class _Space:
    """Gymnasium's Discrete."""

    start, shape = 0, ()

    def __init__(self, n: int, seed: str) -> None:
        self.n, self._random, self.was_sampled = n, generators.standard().Random(seed), False

    def sample(self, mask: Any = None) -> int:
        self.was_sampled = True
        return int(self._random.randrange(self.n))

    def contains(self, x: Any) -> bool:
        return x in range(self.n)

    def seed(self, seed: Any = None) -> None:
        """Its draws stay its own, so that they cannot fall in step with a generator of the same seed."""


class Environment:
    """moves[s][a] lists the (s2, r, terminated) that follow in turn.

    Each of `episodes` is (the first state, the most steps, how the last of those ends).
    """

    def __init__(self, moves: Any, episodes: Any, terminal: int | None = None) -> None:
        self._run = Run(World(moves, episodes, terminal))
        self._values: int = 5
        self._label: Labelling = int
        self._spare = self._spare_played = 0
        self._idling = self._is_spare = self._zeroes_table = False
        self._watched: tuple[Any, Any] | None = (
            None  # The generators' first states, and the student's module.
        )
        self._seed: Any = None  # The latest, until a step is taken with it.
        self._seeds: list[Any] = []
        self._seeds_matter = False
        self.nS, self.nA = len(moves), len(moves[0])
        seed = f"{generators.standard().getstate()[1][:4]} {moves[0]}"
        self.observation_space, self.action_space = _Space(self.nS, seed), _Space(self.nA, seed)
        self.unwrapped = self.env = self

    @property
    def made_from(self) -> tuple[Any, ...]:
        """So that feedback can show how to make it."""
        world = self._run.world
        return tuple(world[:2] if world.terminal is None else world)

    @property
    def steps_taken(self) -> Sequence[Any]:
        return self._run.steps

    @property
    def s(self) -> Any:
        state = self.nS - 1 if self._is_spare else self._run.state
        return None if state is None else self._label(state)

    @cached_property
    def np_random(self) -> Any:
        return import_module("numpy").random.default_rng()

    def reset(self, seed: Any = None, options: Any = None) -> Any:
        self._before_learning()
        if seed is not None:
            self.seed(seed)
        s, info = self._run.reset()
        # One too many is let through, so that the rest can still be judged.
        self._idling = self._is_spare = self._run.is_complete and self._spare_played <= self._spare > 0
        if self._idling:
            s = self.nS - 1
        return (self._label(s), info) if self._values == 5 else self._label(s)

    def step(self, action: Any) -> tuple[Any, ...]:
        self._before_learning()
        if self._seed is not None:
            self._seeds.append(self._seed)
            self._seed = None
        s2, r, terminated, truncated, info = self._idle_step() if self._idling else self._run.step(action)
        truncated = truncated and not self._run.unflagged
        if self._values == 5:
            return self._label(s2), r, terminated, truncated, info
        return (self._label(s2), r, terminated or truncated, info)[: self._values]

    def _before_learning(self) -> None:
        if self._zeroes_table and not self._run.steps:
            terminal = self._run.world.terminal
            first_values.start_at_zero(None if terminal is None else self._label(terminal))

    def _idle_step(self) -> tuple[int, float, bool, bool, dict[str, Any]]:
        """A spare episode is one step in the terminal state, for nothing, so it changes no value."""
        self._idling, self._spare_played = False, self._spare_played + 1
        return self.nS - 1, 0.0, True, False, {}

    def __call__(self, arm: Any) -> float:
        """As a bandit's `pull`."""
        return self._run(arm)

    def render(self, *arguments: Any, **options: Any) -> str:
        return ""

    def seed(self, seed: Any = None) -> None:
        """Nothing here is random, but in the world that this one stands for the seed may matter."""
        self._seed = seed

    def close(self) -> None:
        """Nothing here is open."""


def environment(
    world: Sequence[Any],
    like: Any = None,
    states: Labelling = int,
    spare_episodes: int = 0,
    step_values: int = 5,
    any_first_values: bool = False,
    must_draw: Any = None,
    seeds_matter: bool = False,
    **attributes: Any,
) -> Environment:
    """Its `step` gives Gymnasium's five values, Gym's four, three, or as many as `like` is written for.

    Spare episodes follow the world's own, for code that fails on a short run. They need a terminal state.
    With `any_first_values`, the loop's Q is set to 0 as it starts. `must_draw` is the student's module, if a
    run without any random draw is a mistake. With `seeds_matter`, so is one seed for all the episodes.
    """
    env = Environment(*world)
    env._zeroes_table = any_first_values
    env._watched = must_draw and (generators.states(), must_draw)
    env._seeds_matter = seeds_matter
    env._spare = spare_episodes
    env._label = states
    env._values = step_values if like is None else conventions.step_values(like)
    vars(env).update(attributes)
    return env


def blank(states: int, actions: int, **attributes: Any) -> Environment:
    """For code that only measures its environment."""
    moves = [{a: [(s, 0.0, False)] for a in range(actions)} for s in range(states)]
    return environment((moves, [(0, 1, "unflagged")]), **attributes)


def hands(s: int) -> tuple[int, int, bool]:
    """States as Blackjack has them: the player's sum, the dealer's card, and a usable ace."""
    return 12 + s % 10, 1 + s // 10, s % 2 == 1


def arms_of(world: Sequence[Any]) -> int:
    return len(world[0][0])


def recorded(env: Environment, result: Any) -> Any:
    """What the grader gets of a run: the actions that were played, and the result by numbered states."""
    numbers = {env._label(s): s for s in range(len(env._run.world.moves))}

    def by_number(table: Any) -> Any:
        if env.nS > len(numbers) and hasattr(table, "shape") and table.shape[:1] == (env.nS,):
            table = {s: table[s] for s in numbers}  # It has the rows of a larger world.
        if not isinstance(table, Mapping):
            return table
        rows = table if all(key in numbers for key in table) else unpaired(table)
        return {numbers.get(s, s): row for s, row in rows.items()}

    run = env._run.record(), tuple(map(by_number, result)) if isinstance(result, tuple) else by_number(result)
    if env._run.is_complete and (extra := env._spare_played - env._spare):
        count = f"{abs(extra)} {'more' if extra > 0 else 'fewer'}"
        return noted(run, "run-length-wrong", f"Your code played {count} than the episodes asked for.")
    if env._watched and not env.action_space.was_sampled and not generators.may_have_drawn(*env._watched):
        return noted(run, "epsilon-ignored", "It drew no random number, so it can never explore.")
    if env._seeds_matter and len(env._seeds) > 1 and len(set(map(repr, env._seeds))) == 1:
        return noted(run, "same-seed-each-episode", f"It seeded each episode with {env._seeds[0]!r}.")
    return run


def played(world: Sequence[Any], actions: Sequence[Any]) -> tuple[str, None]:
    """The record of choices that were made with no environment."""
    run = Run(World(*world))
    for action in actions:
        run(action)
    return run.record(), None


def table_in(agent: Any, env: Environment) -> Any:
    """An agent's Q, whatever it is called: a table of the right shape, by choice with a q in its name."""

    def fits(value: Any) -> bool:
        if isinstance(value, list):
            return len(value) == env.nS and all(
                hasattr(row, "__len__") and len(row) == env.nA for row in value
            )
        return bool(getattr(value, "shape", None) == (env.nS, env.nA))

    named = {name: value for name, value in vars(agent).items() if "q" in name.lower()}
    found = [
        *filter(fits, named.values()),
        *(value for value in named.values() if isinstance(value, Mapping)),
        *filter(fits, vars(agent).values()),
    ]
    if not found:
        raise LookupError(f"no attribute holds a table with {env.nS} states and {env.nA} actions")
    return found[0]


def cleared(table: Any) -> Any:
    """The table with every entry set to 0, in place, for a course that leaves the first values open."""
    for key in list(table) if isinstance(table, Mapping) else range(len(table)):
        if hasattr(table[key], "__len__"):
            cleared(table[key])
        else:
            table[key] = 0.0
    return table

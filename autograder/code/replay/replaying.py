"""Running a definition on somebody else's steps, or on every run that it could make.

A definition takes its actions from a Chance. Here that answers with the action that the record has next.
A draw that no record shows, such as Double Q-learning's coin, is tried in every way.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from itertools import product
from typing import TYPE_CHECKING, Any, TypeVar

from autograder.code.replay.expected import Replay, Replayed, Tables, read_tables
from autograder.code.replay.frequencies import Odds, odds_of
from autograder.code.replay.world import PlayedStep

if TYPE_CHECKING:
    from reference.mistakes import Form

T = TypeVar("T")
Pick = Callable[[Sequence[Any]], Any]
Definition = Callable[..., Any]
TIE_MARGIN = 1e-4  # Far above the rounding of single precision.
ONLY = "only-"  # Before the name of a reading: our own way to write it is then wrong.


class Diverged(Exception):
    """The definition would not have taken the recorded steps."""


def possible_actions(scores: Mapping[Any, float], exploring: Mapping[Any, float]) -> list[Any]:
    odds = odds_of(scores, exploring, TIE_MARGIN)
    return [*odds.greedy, *(a for a, _ in odds.others)]


class Follower:
    """An environment and a Chance in one, which lead a definition along recorded steps."""

    def __init__(self, steps: Sequence[PlayedStep], pick: Pick) -> None:
        self._steps, self.unseen = steps, pick
        self.taken = 0
        self.choices: list[tuple[Odds, Any]] = []
        self._episode: int | None = None

    def _next_step(self) -> PlayedStep | None:
        """Unless the episode has no more."""
        if self.taken < len(self._steps) and self._steps[self.taken].episode == self._episode:
            return self._steps[self.taken]
        return None

    def reset(self) -> tuple[int, dict[str, Any]]:
        if self._next_step() or self.taken == len(self._steps):
            raise Diverged
        self._episode = self._steps[self.taken].episode
        return self._steps[self.taken].s, {}

    def step(self, a: Any) -> tuple[int, float, bool, bool, dict[str, Any]]:
        step = self._next_step()
        if step is None or step.a != a:
            raise Diverged
        self.taken += 1
        return step.s2, step.r, step.terminated, step.truncated, {}

    def __call__(self, arm: Any) -> float:
        self._episode = 0
        return self.step(arm)[1]

    def action(self, scores: Mapping[Any, float], exploring: Mapping[Any, float]) -> Any:
        step = self._next_step() if self.taken else next(iter(self._steps), None)
        if step is None:  # It is chosen and never played, so any one action will do.
            return self.unseen(list({**scores, **exploring}))
        self.choices.append((odds_of(scores, exploring, TIE_MARGIN), step.a))
        return step.a


def every_way(attempt: Callable[[Pick], T]) -> Iterator[T | None]:
    """The attempt's result for each sequence of picks that it can make, or None where it diverges."""
    path: list[list[int]] = []  # For each pick so far: the option taken, and how many there are.
    made = 0

    def pick(options: Sequence[Any]) -> Any:
        nonlocal made
        if len(options) == 1:
            return options[0]
        if made == len(path):
            path.append([0, len(options)])
        made += 1
        return options[path[made - 1][0]]

    while True:
        made, result = 0, None
        with suppress(Diverged):
            result = attempt(pick)
        yield result
        while path and path[-1][0] == path[-1][1] - 1:
            path.pop()
        if not path:
            return
        path[-1][0] += 1


@cache
def definition_of(name: str) -> Definition:
    module, _, function = name.partition(":")
    definition: Definition = getattr(import_module(module), function)
    return definition


@cache
def _varied(name: str, forms: "tuple[Form, ...]") -> Definition:
    from reference.mistakes.habits import Capped  # The catalogue is slow to import, and seldom needed.

    return Capped(*forms).steps(definition_of(name))


@cache
def _accepted(name: str, readings: tuple[str, ...]) -> "list[tuple[Form, ...]]":
    """Every way to combine one or more of the readings."""
    from reference.mistakes.catalogue import MISTAKES
    from reference.mistakes.textbook.readings import READINGS

    definition = definition_of(name)
    options: list[list[Form | None]] = []
    for reading in readings:
        plain = reading.removeprefix(ONLY)
        forms = [form for form in READINGS.get(plain) or MISTAKES[plain].forms if form.applies_to(definition)]
        options.append([*forms] if reading.startswith(ONLY) else [None, *forms])
    return [tuple(filter(None, chosen)) for chosen in product(*options) if any(chosen)]


def versions(replay: Replay, forms: "Sequence[Form]" = ()) -> Iterator[Definition]:
    """The definition with these mistakes in it: first as we write it, and then in each accepted reading."""
    if not any(reading.startswith(ONLY) for reading in replay.readings):
        yield _varied(replay.definition, tuple(forms)) if forms else definition_of(replay.definition)
    for reading in _accepted(replay.definition, tuple(replay.readings)) if replay.readings else ():
        yield _varied(replay.definition, (*reading, *forms))


def fresh(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: inner if type(inner) is float else fresh(inner) for key, inner in value.items()}
    return tuple(map(fresh, value)) if isinstance(value, tuple) else value


def perform(definition: Definition, arguments: Mapping[str, Any], env: Any, chance: Any) -> Any:
    return definition(env, *map(fresh, arguments.values()), chance)


def extremes(replay: Replay) -> list[Mapping[str, Any]]:
    """The arguments that give the least result, and then the most.

    Only Expected SARSA's updates depend on epsilon, and they fall as it rises. So whatever the schedule,
    its table lies between those of the two ends of epsilon's range.
    """
    if replay.scales == (1, 1) or "epsilon" not in replay.arguments:
        return [replay.arguments]
    epsilon = replay.arguments["epsilon"]
    return [{**replay.arguments, "epsilon": min(epsilon * scale, 1.0)} for scale in reversed(replay.scales)]


def followed(
    replay: Replay, definition: Definition, steps: Sequence[PlayedStep], pick: Pick
) -> tuple[Replayed, list[tuple[Odds, Any]]]:
    """The definition's result on the steps, and what it knew before each choice."""
    picks: list[Any] = []

    def noted(options: Sequence[Any]) -> Any:
        picks.append(pick(range(len(options))))
        return options[picks[-1]]

    def run(arguments: Mapping[str, Any], unseen: Pick) -> tuple[Tables, list[tuple[Odds, Any]]]:
        follower = Follower(steps, unseen)
        value = perform(definition, arguments, follower, follower)
        if follower.taken < len(steps):
            raise Diverged
        return read_tables(replay.tables, value), follower.choices

    tables, choices = run(replay.arguments, noted)
    if len(ends := extremes(replay)) == 1:
        return (tables, tables, ()), choices
    one, other = (run(arguments, _again(picks))[0] for arguments in ends)
    # With a mistake in it, an update may rise with epsilon.
    least, most = ({at: end(x, other.get(at, x)) for at, x in one.items()} for end in (min, max))
    # Unsure of the table, we cannot say what is greedy.
    return (least, most, ()), choices if least == most else []


def _again(picks: Sequence[int]) -> Pick:
    left = iter(picks)
    return lambda options: options[min(next(left, 0), len(options) - 1)]


def ways(
    replay: Replay, steps: Sequence[PlayedStep], forms: "Sequence[Form]" = ()
) -> Iterator[tuple[Replayed, list[tuple[Odds, Any]]] | None]:
    for definition in versions(replay, forms):
        yield from every_way(partial(followed, replay, definition, steps))


def replays(replay: Replay, steps: Sequence[PlayedStep]) -> Iterator[tuple[Replayed, list[tuple[Odds, Any]]]]:
    """Every right result on these steps."""
    return filter(None, ways(replay, steps))

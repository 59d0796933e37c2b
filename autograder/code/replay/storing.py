"""Working out in advance all that right code can do in a run, so that judging it takes no solution."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from autograder.code.replay.expected import LoggedUpdate, Replay, Replayed, Tables, read_tables
from autograder.code.replay.frequencies import Odds, odds_of
from autograder.code.replay.replaying import (
    TIE_MARGIN,
    Definition,
    Diverged,
    Follower,
    Pick,
    every_way,
    extremes,
    followed,
    fresh,
    perform,
    possible_actions,
    versions,
)
from autograder.code.replay.world import PlayedStep, Run, World
from autograder.code.suite.formulas import LONGEST, Traced
from reference.chance import Dice

# For a state, and how often each action has been tried there: the scores, and the chances of exploring.
Situations = Callable[[int, tuple[int, ...]], tuple[Mapping[Any, float], Mapping[Any, float]]]
LONGEST_WORKED_RUN = 12
_PLAIN = ("epsilon", "lam")  # Written out, they would make each line too long to read.


class _Picker:
    """A Chance whose every draw is a pick."""

    def __init__(self, pick: Pick) -> None:
        self._pick = pick
        self.unseen = pick

    def action(self, scores: Mapping[Any, float], exploring: Mapping[Any, float]) -> Any:
        return self._pick(possible_actions(scores, exploring))


class _Logged(dict[Any, Any]):
    """A row that notes what is written to it."""

    def __init__(self, row: Mapping[Any, float], note: Callable[[Any, Any], None]) -> None:
        super().__init__({key: Traced(x) for key, x in row.items()})
        self._note = note

    def __setitem__(self, key: Any, value: Any) -> None:
        self._note(key, value)
        super().__setitem__(key, Traced(value))


def updates_of(
    replay: Replay, definition: Definition, steps: Sequence[PlayedStep], pick: Pick
) -> list[LoggedUpdate]:
    """Each write to a table, with its arithmetic, as the definition follows the steps."""
    follower = Follower([step._replace(r=Traced(step.r)) for step in steps], pick)
    updates: list[LoggedUpdate] = []

    def logged(table: Mapping[Any, Any], at: tuple[Any, ...]) -> Any:
        def note(key: Any, value: Any) -> None:
            is_shown = isinstance(value, Traced) and value.compound and len(value.text) <= LONGEST
            updates.append((follower.taken, (*at, key), float(value), value.text if is_shown else ""))

        if any(isinstance(row, dict) for row in table.values()):
            return {s: logged(row, (*at, s)) for s, row in table.items()}
        return _Logged(table, note)

    first, *rest = replay.arguments.items()
    given = first[1] if isinstance(first[1], tuple) else (first[1],)
    tables = tuple(logged(table, (name,)) for name, table in zip(replay.tables, given))
    numbers = [Traced(x) if type(x) is float and name not in _PLAIN else fresh(x) for name, x in rest]
    definition(follower, tables if len(given) > 1 else tables[0], *numbers, follower)
    return updates


def every_run(replay: Replay, definition: Definition) -> Iterator[tuple[str, Tables] | str]:
    """Each record and result that it can give, or the type of the error that it raises."""

    def attempt(pick: Pick) -> tuple[str, Tables] | str:
        run = Run(World(*replay.world))
        try:
            result = perform(definition, replay.arguments, run, _Picker(pick))
            return run.record(), read_tables(replay.tables, result)
        except Exception as error:
            return type(error).__name__

    return filter(None, every_way(attempt))


def first_choices(
    replay: Replay, definition: Definition, steps: Sequence[PlayedStep]
) -> list[tuple[Odds, Any]]:
    """What the definition knew before each of these steps, which are the first of a run."""
    follower = Follower(steps, Dice(0).unseen)
    with suppress(Diverged):
        perform(definition, replay.arguments, follower, follower)
    return follower.choices


def _runs(replay: Replay, definition: Definition) -> dict[str, list[PlayedStep]]:
    def attempt(pick: Pick) -> Run:
        run = Run(World(*replay.world))
        perform(definition, replay.arguments, run, _Picker(pick))
        return run

    return {run.record(): run.steps for run in every_way(attempt) if run}


def _results(replay: Replay, definition: Definition, steps: Sequence[PlayedStep]) -> Iterator[Replayed]:
    results = every_way(lambda pick: followed(replay, definition, steps, pick))
    is_worked = replay.tables and len(steps) <= LONGEST_WORKED_RUN and len(extremes(replay)) == 1
    workings = every_way(lambda pick: updates_of(replay, definition, steps, pick))
    for way in results:
        updates = next(workings) if is_worked else None
        if way and all(a in odds.greedy or a in dict(odds.others) for odds, a in way[1]):
            least, most = ({at: x for at, x in tables.items() if x} for tables in way[0][:2])
            yield least, most, updates or []


def with_results(replay: Replay) -> Replay:
    """For a short run, or one that leaves no choice: every right record, with every right result."""
    results: dict[str, dict[str, Replayed]] = {}
    for definition in versions(replay):
        for record, steps in _runs(replay, definition).items():
            for result in _results(replay, definition, steps):
                results.setdefault(record, {}).setdefault(repr(result[:2]), result)
    return replay._replace(results={record: list(found.values()) for record, found in results.items()})


def with_odds(replay: Replay, situations: Situations) -> Replay:
    """For a run in which the chances of each action depend only on what has been tried in its state."""
    world = World(*replay.world)
    steps = sum(most_steps for _, most_steps, _ in world.episodes)
    waiting = [(s, (0,) * len(world.actions)) for s in range(len(world.moves))]
    found: dict[tuple[int, tuple[int, ...]], Any] = {}
    while waiting:
        s, tries = situation = waiting.pop()
        if situation in found or sum(tries) >= steps:
            continue
        scores, exploring = situations(s, tries)
        found[situation] = tuple(odds_of(scores, exploring, TIE_MARGIN))
        possible = world.actions if sum(tries) < replay.free_choices else possible_actions(scores, exploring)
        for i, a in enumerate(world.actions):
            if a in possible and tries[i] < replay.most_tries:
                waiting.append((s, (*tries[:i], tries[i] + 1, *tries[i + 1 :])))
    return replay._replace(odds=found)

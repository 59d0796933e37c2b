"""The verdict on one run. The kit and Gradescope judge a visible run by this same code and stored data."""

from collections.abc import Collection, Iterable, Sequence
from importlib import import_module
from typing import Any

from autograder.base.marks import Verdict
from autograder.code.judge.reading import WrongShape
from autograder.code.replay import feedback
from autograder.code.replay.expected import Replay, Replayed, Tables, differing, read_tables, run_digest
from autograder.code.replay.frequencies import FALSE_FAILURE, Deviation, Odds, deviation, first_impossible
from autograder.code.replay.world import PlayedStep, World, ended_states, steps_of, unfinished

FEWEST_CHOICES = 8  # Fewer can say nothing of their frequencies.
Choices = Sequence[tuple[Odds, Any]]
# Named, not imported: it needs the reference, which the kit must not hold.
_REPLAYING = "autograder.code.replay.replaying"


def judge_run(replay: Replay, value: Any, tolerance: float) -> tuple[Verdict, str]:
    """The verdict on a (record, result), and for a failure what to tell the student."""
    world = World(*replay.world)
    is_pair = isinstance(value, tuple) and len(value) == 2
    steps = steps_of(world, value[0]) if is_pair else None
    if steps is None:
        return "wrong_answer", "The environment's record of your steps has been tampered with."
    if (steps or value[1] is not None) and (problem := unfinished(world, steps)):
        return "wrong_answer", problem
    try:
        got = read_tables(replay.tables, value[1])
    except WrongShape as error:
        return "wrong_shape", str(error)
    if replay.odds:
        problem = wrong_choices(replay, steps, stored_choices(replay, steps))
    elif replay.bounds:
        wrong = differing(got, (*replay.bounds, ()), tolerance, len(steps), ended_states(steps))
        problem = feedback.out_of_bounds(replay.claim, got, (*replay.bounds, ()), wrong[0]) if wrong else ""
    elif replay.results:
        problem = _against_stored(replay, value[0], steps, got, tolerance)
    else:
        problem = _against_replay(replay, steps, got, tolerance)
    return "wrong_answer" if problem else "correct", problem


def tables_in(replay: Replay, value: Any) -> Tables | None:
    """The entries of a (record, result), if it has any that can be read."""
    try:
        return read_tables(replay.tables, value[1]) if replay.tables else None
    except (WrongShape, TypeError, LookupError):
        return None


def is_among(replay: Replay, value: Any, digests: Collection[tuple[Any, ...]]) -> bool:
    """Whether this (record, result) is one of those that the kit has stored for a mistake."""
    tables = tables_in(replay, value)
    return tables is not None and (run_digest(str(value[0]), tables),) in digests


def stored_choices(replay: Replay, steps: Iterable[PlayedStep]) -> Choices:
    """They stop after a choice that right code cannot make, since nothing is stored beyond that."""
    actions = {a: i for i, a in enumerate(World(*replay.world).actions)}
    tries: dict[int, tuple[int, ...]] = {}
    known = {situation: Odds(*odds) for situation, odds in replay.odds.items()}
    choices = []
    for step in steps:
        tried, i = tries.get(step.s) or (0,) * len(actions), actions[step.a]
        if (step.s, tried) not in known:
            break
        choices.append((known[step.s, tried], step.a))
        if tried[i] < replay.most_tries:
            tries[step.s] = (*tried[:i], tried[i] + 1, *tried[i + 1 :])
    return choices


def _deviation(replay: Replay, judged: Choices, risk: float) -> Deviation | None:
    if len(judged) < FEWEST_CHOICES:
        return None
    world = World(*replay.world)
    late_from = sum(most_steps for _, most_steps, _ in world.episodes) // 2 - replay.free_choices
    return deviation(judged, len(world.actions), late_from, replay.schedule or replay.scales, risk)


def could_be_chosen(replay: Replay, choices: Choices, risk: float) -> bool:
    """Without the words of `wrong_choices`, which a search for mistakes would throw away."""
    judged = choices[replay.free_choices :]
    return first_impossible(judged) is None and not _deviation(replay, judged, risk)


def wrong_choices(replay: Replay, steps: Sequence[PlayedStep], choices: Choices) -> str:
    judged = choices[replay.free_choices :]
    if (i := first_impossible(judged)) is not None:
        return feedback.impossible_choice(steps, replay.free_choices + i, judged[i][0].greedy)
    found = _deviation(replay, judged, FALSE_FAILURE)
    return feedback.wrong_frequency(replay.claim, found) if found else ""


def _against_stored(
    replay: Replay, record: str, steps: Sequence[PlayedStep], got: Tables, tolerance: float
) -> str:
    if record not in replay.results:
        return feedback.unknown_run(World(*replay.world), replay.results, steps)
    ended = ended_states(steps)
    misses: list[tuple[list[Any], Replayed]] = []
    for result in replay.results[record]:
        wrong = differing(got, result, tolerance, len(steps), ended)
        if not wrong:
            return ""
        misses.append((wrong, result))
    wrong, nearest = min(misses, key=lambda miss: len(miss[0]))
    return feedback.wrong_table(steps, got, nearest, wrong, len(misses))


def _against_replay(replay: Replay, steps: Sequence[PlayedStep], got: Tables, tolerance: float) -> str:
    problem, ended = (
        "The result is not what the updates give on the steps that were taken.",
        ended_states(steps),
    )
    for result, choices in import_module(_REPLAYING).replays(replay, steps):
        if not differing(got, result, tolerance, len(steps), ended):
            problem = wrong_choices(replay, steps, choices)
            if not problem:
                break
    return problem

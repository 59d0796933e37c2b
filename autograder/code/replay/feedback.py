"""What a student reads about a run that failed."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

from autograder.code.judge.reading import label
from autograder.code.replay.expected import LoggedUpdate, Replayed, TableKey, Tables
from autograder.code.replay.frequencies import Deviation
from autograder.code.replay.world import PlayedStep, World, steps_of

WIDTH = 100
MOST_LINES = 12


def number(x: float) -> str:
    return f"{x + 0.0:.9g}"


def _wrapped(text: str) -> str:
    return textwrap.fill(text, WIDTH)


def _block(lines: Sequence[str]) -> str:
    if len(lines) > MOST_LINES:
        lines = [*lines[:3], f"... {len(lines) - 6} more ...", *lines[-3:]]
    return textwrap.indent("\n".join(lines), "    ")


def step_lines(steps: Sequence[PlayedStep]) -> list[str]:
    has_episodes, has_states = steps[-1].episode > 0, any(step.s or step.s2 for step in steps)
    lines = []
    for i, step in enumerate(steps, 1):
        parts = [f"action {step.a!r}", f"reward {number(step.r)}"]
        if has_states:
            parts = [f"state {step.s}", *parts, f"to state {step.s2}"]
        if has_episodes:
            parts.insert(0, f"episode {step.episode + 1}")
        if step.terminated or step.truncated:
            parts.append("terminated" if step.terminated else "out of steps")
        lines.append(f"step {i}: {', '.join(parts)}")
    return lines


def update_line(update: LoggedUpdate) -> str:
    step, entry, value, arithmetic = update
    return f"step {step}: {label(entry)} = {arithmetic + ' = ' if arithmetic else ''}{number(value)}"


def _run(steps: Sequence[PlayedStep]) -> str:
    return "Your code took these steps:\n" + _block(step_lines(steps))


def _either(actions: Iterable[Any]) -> str:
    return " or ".join(map(repr, actions))


def impossible_choice(steps: Sequence[PlayedStep], i: int, allowed: Sequence[Any]) -> str:
    verdict = f"At step {i + 1} it played {steps[i].a!r}, where right code can only play {_either(allowed)}."
    return f"{_run(steps[: i + 1])}\n{_wrapped(verdict)}"


def unknown_run(world: World, records: Iterable[str], steps: Sequence[PlayedStep]) -> str:
    """The first step at which the run leaves all those that right code can make."""
    runs = [steps_of(world, record) or [] for record in records]
    for i, step in enumerate(steps):
        allowed = sorted({run[i].a for run in runs if len(run) > i})
        if step.a not in allowed:
            return impossible_choice(steps, i, allowed)
        runs = [run for run in runs if len(run) > i and run[i].a == step.a]
    return _run(steps)


def wrong_frequency(claim: str, found: Deviation) -> str:
    least, most = round(found.least), round(found.most)
    usual = f"about {least}" if least == most else f"between {least} and {most}"
    return _wrapped(
        f"This run tests that {claim or 'the actions are epsilon-greedy'}. Your code played {found.event} "
        f"{found.happened} times in {found.chances} chances, where right code does so {usual} times. "
        "Bad luck cannot explain that: its chance is below one in a billion."
    )


def _comparison(entry: TableKey, got: Tables, result: Replayed) -> str:
    low, high = result[0].get(entry, 0.0), result[1].get(entry, 0.0)
    expected = number(low) if low == high else f"between {number(low)} and {number(high)}"
    return f"{label(entry)} differs.\n" + _block(
        [f"Expected  {expected}", f"Yours     {number(got.get(entry, 0))}"]
    )


def out_of_bounds(claim: str, got: Tables, bounds: Replayed, entry: TableKey) -> str:
    return f"{_wrapped(f'This run tests that {claim}.')}\n{_comparison(entry, got, bounds)}"


def wrong_table(
    steps: Sequence[PlayedStep], got: Tables, result: Replayed, wrong: Sequence[TableKey], results: int
) -> str:
    """Of the wrong entries, the one that was settled first: nothing after its last update can be to blame."""
    updates = result[2]
    last = {entry: i for i, (_, entry, _, _) in enumerate(updates)}
    entry = min(wrong, key=lambda entry: last.get(entry, len(updates)))
    paragraphs = [_run(steps), _comparison(entry, got, result)]
    if results > 1:
        paragraphs.append(
            f"Right code can end with {results} results after these steps. This is the nearest."
        )
    if not updates or (entry not in last and entry[0][0] not in "QV"):
        return "\n".join(paragraphs)
    if entry not in last:
        paragraphs.append("No update should have changed that entry. They should have been:")
    elif last[entry] == 0:
        paragraphs.append("So the very first update must have differed. It should have been:")
    else:
        paragraphs.append(
            f"So an update must have differed by step {updates[last[entry]][0]}. They should have been:"
        )
    shown = updates[: last.get(entry, len(updates)) + 1]
    return "\n".join([*paragraphs, _block(list(map(update_line, shown)))])

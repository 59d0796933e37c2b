"""A new assignment.yaml that says what was found in an instructor's solution."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from autograder.assignment.solution import USUAL_POINTS
from autograder.assignment.template import around_code
from autograder.solution.entry import IGNORED, OWN_ALGORITHM, UNGRADED, Declared
from autograder.solution.notation import LEFT_OUT, OWN, UNKNOWN, read_argument
from autograder.solution.observing import Settled
from autograder.solution.source import SolutionFile
from autograder.solution.survey import Survey, survey

_FILL_IN = "  # FILL IN"
_EXPLORING = ("q_learning", "sarsa", "expected_sarsa", "sarsa_lambda", "mc_control")
_SWITCHES = (
    "random",
    "terminal_rewards",
    "stale_terminals",
    "impossible_outcomes",
    "large_numbers",
    "none_at_terminals",
)
_REMEDIES = {
    "algorithm": f"To leave it ungraded, set `algorithm` to `{UNGRADED}`",
    "returns": "Correct any argument that we guessed wrongly, and fill in `returns`",
}
_MORE = """\
## Further right solutions, which must get full marks, and wrong ones, with your words for students.
# right: [another_way.py]
# wrong:
#   - {file: forgets_gamma.py, mistake: "The future is not discounted.", advice: "Where does gamma go?"}"""


class Draft(NamedTuple):
    text: str
    report: Sequence[str]
    doubts: Sequence[str]  # Each begins with its line's number.


def _scalar(text: str) -> str:
    is_plain = re.fullmatch(r"[\w.-][^#:]*", text) and not text.startswith("- ")
    return text if is_plain else json.dumps(text) + (_FILL_IN if text == UNKNOWN else "")


def _item(text: str) -> str:
    return json.dumps(text) if re.search(r"[][{},]", text) else text


def _block(key: str, value: Any, indent: str) -> Iterator[str]:
    if isinstance(value, str):
        yield f"{indent}{key}: {_scalar(value)}"
    elif isinstance(value, Mapping) and value:
        yield f"{indent}{key}:"
        for inner, each in value.items():
            yield from _block(inner, each, indent + "  ")
    elif value == [UNKNOWN]:
        yield f'{indent}{key}: ["{UNKNOWN}"]{_FILL_IN}'
    elif value:
        yield f"{indent}{key}: [{', '.join(map(_item, value))}]"


def _entry(settled: Settled) -> Iterator[str]:
    declared = settled.declared
    yield from [f"  ## {settled.warning}"] if settled.warning else []
    fields = {
        "points": str(USUAL_POINTS),
        "algorithm": declared.algorithm,
        "states": "named" if declared.named else None,
        **{switch: "true" for switch in _SWITCHES if getattr(declared, switch)},
        "ties": declared.ties or None,
        "made_by": declared.made_by or None,
        "made_with": declared.made_with,
        "holding": declared.holding,
        "after": declared.after,
        "arguments": declared.arguments,
        "then": declared.then,
        "assumes": declared.assumes,
        "also_as": declared.also_as,
        "unchanged": declared.unchanged,
        "steps": declared.steps,
        "fixed": declared.fixed,
        "accepts": declared.accepts,
        "returns": None if declared.returns == IGNORED else declared.returns,
        "changes": declared.changes,
    }
    yield from _block(declared.name, fields, "  ")


def _code(found: Survey, solution: str) -> Iterator[str]:
    yield "## Your solution. After an edit to it, build again. Students submit a file of the same name."
    yield f"solution: {json.dumps(solution, ensure_ascii=False)}"
    yield "\n## What is graded, and how each is called: see docs/solutions.md. Delete what is not to be."
    yield "functions:"
    for settled in found.functions:
        yield from _entry(settled)
    yield "\n## What the starter holds whole. Beside that it has only the graded signatures and docstrings."
    yield f"given: [{', '.join(found.given)}]"
    yield "\n## What students may import beside the standard library and numpy."
    yield f"packages: [{', '.join(found.packages)}]" if found.packages else "# packages: [scipy]"
    yield f"\n{_MORE}"


def _is_a_range(text: str) -> bool:
    """No algorithm of ours confirmed it: the solution only ran on it."""
    return (
        text not in (UNKNOWN, LEFT_OUT)
        and OWN in read_argument(text).expression
        and not text.startswith("size of")
    )


def _demands(declared: Declared) -> Iterator[str]:
    yield from [f"leave {', '.join(declared.unchanged)} unchanged"] if declared.unchanged else []
    if declared.ties:
        rules = {"shared": "keep all tied choices", "random": "break ties at random"}
        yield rules.get(declared.ties, f"give ties to the {declared.ties}")
    yield from ["heed `done`"] if declared.stale_terminals else []
    yield from ["cope with outcomes of probability 0"] if declared.impossible_outcomes else []
    yield from ["not overflow"] if declared.large_numbers else []
    yield from ["map each terminal to None"] if declared.none_at_terminals else []


def _report(found: Survey, lines: Sequence[str]) -> Iterator[str]:
    width = max(len(each.declared.name) for each in found.functions)
    for settled in found.functions:
        algorithm = settled.declared.algorithm
        how = "against your solution" if algorithm == OWN_ALGORITHM else f"as {algorithm}, exactly"
        if settled.declared.random:
            how += ", by how often it gives each result"
        texts = {text for _, text in settled.declared.lines()}
        if algorithm in _EXPLORING and "epsilon" not in texts:
            how += ", with any way of exploring"
        if isinstance(settled.declared.returns, list) and IGNORED in settled.declared.returns:
            how += f", but not part {settled.declared.returns.index(IGNORED) + 1} of its result"
        yield f"  {settled.declared.name:{width}}  " + ("not settled" if settled.doubt else f"judged {how}")
    for settled in found.functions:
        chosen = [f"{place[-1]}: {text}" for place, text in settled.declared.lines() if _is_a_range(text)]
        if chosen and not settled.doubt:
            yield f"Check that these suit {settled.declared.name}: {'; '.join(chosen)}."
    for settled in found.functions:
        if settled.declared.assumes and not settled.doubt:
            assumed = " and ".join(settled.declared.assumes)
            yield f"As your text says, {settled.declared.name} is called only with {assumed}."
        if demands := list(_demands(settled.declared)):
            yield f"As your text says, {settled.declared.name} must {' and '.join(demands)}."
    yield from [f"Given to students: {', '.join(found.given)}."] if found.given else []
    yield from [f"Left out of the starter: {', '.join(found.left_out)}."] if found.left_out else []
    for settled in found.functions:
        if settled.warning:
            yield f"Warning: {settled.warning}"
            start = lines.index(f"  {settled.declared.name}:")
            number = lines.index(f"    algorithm: {settled.declared.algorithm}", start) + 1
            yield f"  Mend it, or set its `algorithm` (line {number}) to `own`. Until then, `build` refuses."


def _doubts(found: Survey, lines: Sequence[str]) -> Iterator[str]:
    for settled in found.functions:
        if settled.doubt:
            name = settled.declared.name
            start = lines.index(f"  {name}:")
            end = next(i for i in range(start + 1, len(lines)) if not lines[i].startswith("    "))
            for number in (i + 1 for i in range(start, end) if lines[i].endswith(_FILL_IN)):
                key = lines[number - 1].partition(":")[0].strip()
                remedy = _REMEDIES.get(key, f"Fill in `{key}`")
                yield f"line {number}: {name} {settled.doubt}. {remedy}."


def from_solution(path: Path, folder: Path, seed: str) -> Draft:
    found = survey(SolutionFile.read(path))
    try:
        solution = Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # On another drive.
        solution = path.resolve().as_posix()
    text = around_code(folder.resolve().name, seed, "\n".join(_code(found, solution)))
    lines = text.split("\n")
    return Draft(text, list(_report(found, lines)), list(_doubts(found, lines)))

"""Whether one call's result is right, and if not, where it first differs."""

import hashlib
import struct
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from autograder.base.marks import Verdict
from autograder.code.calling.noting import HANDED_OVER, Noted
from autograder.code.judge.data import Answer, Case, Entries, EntryPath, Relation, Shape, unpack
from autograder.code.judge.reading import WrongShape, brief, label, read
from autograder.sandbox.protocol import CONTINUING, CallOutcome

_SINGLE = struct.Struct("f")
_VERDICTS: dict[str, Verdict] = {
    "raised": "exception",
    "unusable": "wrong_shape",
    "missing": "missing",
    "exited": "exited",
    "timeout": "timeout",
    "memory": "memory",
    "crashed": "crashed",
}


class Finding(NamedTuple):
    verdict: Verdict
    outcome: CallOutcome
    entries: Entries | None = None  # As read, when the result could be read.
    path: EntryPath = ()  # The first entry that is wrong.
    message: str = ""
    mistakes: tuple[str, ...] = ()  # Those that the check itself saw. The verdict is on all the rest.
    is_rough: bool = False  # Only its numbers are compared, and only roughly.

    @property
    def has_content(self) -> bool:
        """Whether there was a result to compare."""
        return self.entries is not None or self.verdict in ("correct", "wrong_answer")

    @property
    def stops(self) -> bool:
        """Whether this ended the function's run."""
        return self.outcome.status not in CONTINUING


class Result(NamedTuple):
    case: Case
    finding: Finding

    @property
    def is_right(self) -> bool:
        return self.finding.verdict == "correct"

    @property
    def passes(self) -> bool:
        return self.is_right and not self.finding.mistakes

    @property
    def size(self) -> int:
        return reading_size(self.case.call, self.case.theme)

    def as_if_right(self) -> "Result":
        return Result(self.case, Finding("correct", CallOutcome("returned"), self.case.answer.entries))


@lru_cache(4096)
def reading_size(call: bytes, theme: str) -> int:
    """How hard a case is to read. Examples were written to be read, and numbers make poor names."""
    text = repr(unpack(call))
    if not theme:
        return len(text) // 3
    return len(text) if "'" in text else 2 * len(text)


def allowance(expected: float, answer: Answer, tolerance: float) -> float:
    return tolerance * max(1.0, abs(expected)) + answer.slack


def agrees(got: Any, expected: Any, answer: Answer, tolerance: float) -> bool:
    if type(got) is tuple or type(expected) is tuple:
        return type(got) is type(expected) and all(action in expected for action in got)
    error = abs(got - expected) - allowance(expected, answer, tolerance)
    # Only a number that single precision can hold is allowed single precision's rounding. NaN fails both.
    return bool(error <= 0 or (error <= answer.rounding and _SINGLE.unpack(_SINGLE.pack(got))[0] == got))


def first_difference(entries: Entries, expected: Entries, answer: Answer, tolerance: float) -> EntryPath:
    for path, wanted in expected.items():
        if path not in entries or not agrees(entries[path], wanted, answer, tolerance):
            return path
    return next(path for path in entries if path not in expected) if len(entries) > len(expected) else ()


def examine_all(
    shape: Shape, outcomes: Iterable[CallOutcome], cases: Iterable[Case], tolerance: float
) -> list[Result]:
    results = [
        Result(case, examine(shape, each, case.answer, tolerance)) for each, case in zip(outcomes, cases)
    ]
    returned = [result.finding for result in results if result.finding.outcome.status == "returned"]
    if all(HANDED_OVER in finding.mistakes for finding in returned):
        return results
    # Where no state has a choice, the whole problem is one policy's, so right code hands that over too.
    return [
        Result(case, finding._replace(mistakes=()) if HANDED_OVER in finding.mistakes else finding)
        for case, finding in results
    ]


def examine(shape: Shape, outcome: CallOutcome, answer: Answer, tolerance: float) -> Finding:
    match outcome.value:
        case {Noted.KEY: [value, str(mistake), str(message)]} if mistake in Noted.MISTAKES:
            finding = examine(shape, outcome._replace(value=value), answer, tolerance)
            return finding._replace(
                mistakes=(*finding.mistakes, mistake), message=finding.message or message[:500]
            )
    return _examine(shape, outcome, answer, tolerance)


def unreturned(outcome: CallOutcome) -> Finding:
    """For a call that gave no result."""
    is_a_stub = outcome.error == "NotImplementedError"
    return Finding("missing" if is_a_stub else _VERDICTS[outcome.status], outcome, message=outcome.detail)


def _examine(shape: Shape, outcome: CallOutcome, answer: Answer, tolerance: float) -> Finding:
    if outcome.status != "returned":
        return unreturned(outcome)
    if answer.replay:
        from autograder.code.replay.expected import Replay
        from autograder.code.replay.judging import judge_run, tables_in

        replay = Replay(*answer.replay)
        verdict, message = judge_run(replay, outcome.value, tolerance)
        return Finding(verdict, outcome, tables_in(replay, outcome.value), message=message)
    try:
        entries = read(shape, outcome.value, answer)
    except WrongShape as error:
        finding = Finding("wrong_shape", outcome, message=str(error))
    else:
        path = first_difference(entries, answer.entries, answer, tolerance)
        if not path:
            return Finding("correct", outcome, entries)
        finding = Finding("wrong_answer", outcome, entries, path)
        if path not in entries:
            finding = finding._replace(
                verdict="wrong_shape", message=f"Your result has no entry {label(path)}."
            )
        elif path[0] == "policy" and path in answer.entries and len(entries[path]) > 1:
            message = (
                f"{label(path)} is a distribution over {brief(list(entries[path]))} where an action belongs, "
                "and not all of those are best."
            )
            finding = finding._replace(verdict="wrong_shape", message=message)
    return finding


def fingerprint(findings: Iterable[Finding]) -> str:
    """The same for the same results, up to rounding."""

    def rounded(x: Any) -> Any:
        # Stretched first, so that the short decimals of small cases do not lie on the edge of a rounding.
        return f"{round(x * 1.1071487, 7) + 0.0:.4g}" if type(x) is float else x

    def gist(finding: Finding) -> object:
        if finding.verdict == "correct" or finding.entries is None:
            return finding.verdict, finding.outcome.error
        return sorted(f"{path} {rounded(x)}" for path, x in finding.entries.items())

    return hashlib.sha256(ascii([gist(finding) for finding in findings]).encode()).hexdigest()[:12]


def holds(relation: Relation, first: Entries, last: Entries, answer: Answer, tolerance: float) -> bool:
    """Whether a property holds among the student's own results, which have every entry."""
    if relation.source:
        return {relation.new_names.get(a, a) for a in first[relation.source]} == set(last[relation.path])
    wanted = max(constant + sum(c * first[path] for c, path in terms) for constant, terms in relation.sums)
    involved = [last[relation.path], *(first[path] for _, terms in relation.sums for _, path in terms)]
    room = sum(allowance(x, answer, tolerance) + answer.rounding for x in involved)
    return bool(abs(last[relation.path] - wanted) <= room)

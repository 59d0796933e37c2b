"""Marking the parts that are functions in solution.py."""

import pickle
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from autograder.base.marks import Verdict
from autograder.base.text import clip
from autograder.code.judge.comparing import unreturned
from autograder.sandbox.protocol import Batch, CallOutcome, Runner
from autograder.written.kinds.function.key import CodeAnswer, FunctionCase
from autograder.written.marking.model import RIGHT, Mark

_BATCH_CALLS = 3  # A whole batch may take as long as this many of its calls.


@lru_cache(maxsize=16)
def _prepared(calls: Callable[[], Sequence[FunctionCase]]) -> tuple[Sequence[FunctionCase], list[bytes]]:
    cases = calls()
    return cases, [pickle.dumps(call.arguments) for call in cases]


def mark_functions(
    functions: Mapping[str, CodeAnswer], runner: Runner | None, time_factor: float, reveal: bool = True
) -> dict[str, tuple[Verdict, Mark]]:
    """Unless `reveal`, nothing that the code wrote or was given is shown: it has seen hidden cases."""
    if runner is None or not functions:
        return {
            name: _failed("missing", f"There is no solution.py with {f.name} in it.")
            for name, f in functions.items()
        }
    batches = [
        Batch(f.name, _prepared(f.calls)[1], f.seconds * time_factor, f.seconds * time_factor * _BATCH_CALLS)
        for f in functions.values()
    ]
    outcomes = list(runner.run(batches))
    marks = {name: _judge(f, each) for (name, f), each in zip(functions.items(), outcomes, strict=True)}
    return {
        name: (verdict, mark if reveal else mark._replace(remarks=mark.remarks[:1]))
        for name, (verdict, mark) in marks.items()
    }


def _failed(verdict: Verdict, *remarks: str) -> tuple[Verdict, Mark]:
    return verdict, Mark(Fraction(0), tuple(filter(None, remarks)))


def _judge(function: CodeAnswer, outcomes: Sequence[CallOutcome]) -> tuple[Verdict, Mark]:
    calls = _prepared(function.calls)[0]
    for call, outcome in zip(calls, outcomes):
        case = f"On {call.about or 'one of our cases'}"
        if outcome.status != "returned":
            finding = unreturned(outcome)
            if finding.verdict == "missing":
                return _failed("missing", f"{function.name} is not written yet.")
            return _failed(finding.verdict, f"{case}, {function.name} gave no result.", finding.message)
        if not _accepted(call, outcome):
            shown = f"{function.name}({clip(repr(call.arguments)[1:-1].rstrip(','), 400)})"
            return _failed(
                "wrong_answer",
                f"{case}, the result is not right.",
                f"We called {shown}",
                f"It returned {clip(repr(outcome.value), 400)}",
            )
    return (
        ("correct", RIGHT) if len(outcomes) == len(calls) else _failed("crashed", "Not every case was run.")
    )


def _accepted(call: FunctionCase, outcome: CallOutcome) -> bool:
    try:
        return bool(call.accepts(outcome.value))
    except Exception:  # The result can be any plain data, and one of the wrong shape is simply wrong.
        return False

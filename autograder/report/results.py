"""The one place where a grade becomes Gradescope's results.json."""

import io
import unittest
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

from gradescope_utils.autograder_utils import decorators
from gradescope_utils.autograder_utils.json_test_runner import JSONTestResult, JSONTestRunner
from pydantic_core import to_json

from autograder.base.files import write_atomically
from autograder.base.marks import HANDOUT, LONGEST_OUTPUT, VISIBILITIES, Check, Grade
from autograder.base.text import clip, plain
from autograder.report.schema import RESULTS
from autograder.report.stored import FAULT
from autograder.report.summary import student_summary

# In characters. The visible entries share one budget, and the others another.
TEXT_BUDGET, SUMMARY_BUDGET, ANSWER_BUDGET = 90_000, 20_000, 20_000


def _number(points: Fraction) -> float:
    return round(float(points), 6)


class _Item(unittest.TestCase):
    """A check that has been judged already, as the decorated test that gradescope-utils reports."""

    def __init__(self, check: Check, number: int, room: int, staff_notes: Sequence[str]) -> None:
        def report(set_score: Any = None) -> None:
            if set_score:
                set_score(_number(check.score))

        test = decorators.visibility(check.visibility)(decorators.number(str(number))(report))
        if check.name:
            test = decorators.tags(check.name)(test)
        # It must be outermost: wrapped by another decorator, it gives full marks.
        self.runTest = decorators.partial_credit(_number(check.points))(test) if check.points else test
        self.check, self.room, self.staff_notes = check, room, staff_notes
        super().__init__()


class _Result(JSONTestResult):  # type: ignore[misc]
    def buildResult(self, test: _Item, err: Any = None) -> dict[str, Any]:
        check = test.check
        extra = {
            "group": check.group,
            "fingerprint": check.fingerprint,
            "rivals": list(map(list, check.rivals)),
            "correction": check.correction,
            "staff_points": _number(check.staff_points),
            "answer": clip(plain(check.answer), ANSWER_BUDGET),
            "staff_notes": [clip(plain(note), SUMMARY_BUDGET) for note in test.staff_notes],
        }
        return {
            **super().buildResult(test, err),
            "name": clip(" ".join(plain(check.title).split()), 200),
            "status": "passed" if _passed(check) else "failed",
            "output": clip(plain(check.feedback), LONGEST_OUTPUT if check.group == HANDOUT else test.room),
            "extra_data": {"verdict": check.verdict, "mistakes": list(check.mistakes)}
            | {key: value for key, value in extra.items() if value},
        }


def _passed(check: Check) -> bool:
    """Gradescope has no third status, and what waits for staff has not passed yet."""
    return check.verdict in ("correct", "info") or check.correction == "full_marks"


class _Runner(JSONTestRunner):  # type: ignore[misc]
    resultclass = _Result


def _reported(items: Sequence[_Item]) -> list[dict[str, Any]]:
    """They are taken away before the runner writes its own JSON, which is slow and which we do not use."""
    tests: list[dict[str, Any]] = []
    runner = _Runner(io.StringIO(), buffer=False, post_processor=lambda data: tests.extend(data.pop("tests")))
    runner.run(unittest.TestSuite(items))
    return tests


def _room(checks: list[Check]) -> int:
    """The longest that one output may be. Only the longest are cut."""
    budget, lengths = TEXT_BUDGET, sorted(len(plain(check.feedback)) for check in checks)
    for i, length in enumerate(lengths):
        if length > (share := budget // (len(lengths) - i)):
            return share
        budget -= length
    return TEXT_BUDGET


def _extra_data(grade: Grade) -> dict[str, object]:
    data = {
        "suite_digest": grade.suite_digest,
        "grader_fault": bool(grade.fault),
        **grade.ledger,
        **grade.record,
    }
    if grade.staff_points:
        data["staff_points"] = _number(grade.staff_points)
    if grade.numbers_of is not None:
        data["numbers_of"] = plain(grade.numbers_of)
    return data


def results_json(grade: Grade, seconds: float) -> bytes:
    checks = list(grade.checks)
    if grade.fault:
        checks.append(Check("", FAULT, "grader_fault", "hidden", feedback=grade.fault))
    # Budgeted apart, so that the length of hidden text cannot show in visible text.
    shared = [check for check in checks if check.group != HANDOUT]
    room = {
        shown: _room([c for c in shared if (c.visibility == "visible") == shown]) for shown in (True, False)
    }
    # A hidden entry for these notes would hide the student's total for good, so another's data has them.
    carrier = max(range(len(checks)), key=lambda i: VISIBILITIES.index(checks[i].visibility), default=None)
    items = [
        _Item(check, i + 1, room[check.visibility == "visible"], grade.staff_notes if i == carrier else ())
        for i, check in enumerate(checks)
    ]
    output = "\n\n".join(filter(None, ["\n".join(student_summary(grade)), *grade.notes]))
    results = {
        "score": _number(grade.score),
        "execution_time": round(seconds, 3),
        "output": clip(plain(output), SUMMARY_BUDGET),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": _extra_data(grade),
        "tests": _reported(items),
    }
    return to_json(RESULTS.validate_python(results, strict=True), indent=1) + b"\n"


def write_results(grade: Grade, path: Path, seconds: float) -> None:
    write_atomically(path, results_json(grade, seconds))

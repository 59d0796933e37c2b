"""The checks of check.py, one case to a test. Put a breakpoint in your function, and debug a failing test."""

import sys
from pathlib import Path

import pytest

from autograder.kit.checking import check_answers
from autograder.kit.debugging import Cases

KIT = Path(__file__).resolve().parent
CASES = Cases(KIT)


def is_debugging(config: pytest.Config) -> bool:
    in_editor = "pydevd" in sys.modules or "debugpy" in sys.modules
    return in_editor or bool(config.getoption("usepdb") or config.getoption("trace"))


if CASES.settings.points:

    @pytest.mark.parametrize(("name", "number"), list(CASES))
    def test_case(name: str, number: int, pytestconfig: pytest.Config) -> None:
        if failure := CASES.failure(name, number, is_debugging(pytestconfig)):
            pytest.fail(failure, pytrace=False)


if CASES.settings.forms:

    def test_answers_can_be_read() -> None:
        reading = check_answers(KIT, CASES.settings, list(CASES.settings.forms))
        if reading.verdict == "unreadable":
            pytest.fail(reading.feedback, pytrace=False)

"""From an instructor's file to marks."""

import zipfile

import pytest

from autograder.assignment import load_assignment
from autograder.audit import audit
from autograder.cli import main
from autograder.code.judge.data import unpack
from autograder.code.suite import load_suite
from autograder.code.suite.predicting import every_case
from autograder.solution.running import SolutionRunner
from tests.solution.helpers import RETURNS, SPREAD, edited, marked, started, written

OTHER_WAY = """
import numpy as np
def spread(values, factor=2):
    last_best = len(values) - 1 - int(np.argmax(values[::-1]))
    return factor * (np.max(values) - np.array(values)), last_best
"""
WRONG = """wrong:
  - {file: unscaled.py, mistake: The gaps are not scaled., advice: What is scale for?}
right: [other.py]
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    started(folder, SPREAD + "\nprint(spread([1.0, 7.25]))  # The secret is index.\n")
    written(folder / "hw", SPREAD.replace(" * scale", ""), "unscaled.py")
    written(folder / "hw", OTHER_WAY, "other.py")
    examples = "    examples: ['spread([1.5, 4, 2], 3)']\n    returns:"
    assignment = edited(folder, ("given:", WRONG + "given:"), ("    returns:", examples))
    assert main(["build", str(folder / "hw"), "-o", str(folder / "out")]) == 0
    return folder, assignment


def test_right_work_with_another_tie_break_gets_full_marks(built):
    assert marked(built[1], OTHER_WAY).score == 5


@pytest.mark.parametrize(
    ("old", "new"), [("max(q)", "min(q)"), ("q.index(best)", "0"), ("best - x", "x - best")]
)
def test_wrong_work_loses_marks(built, old, new):
    assert marked(built[1], SPREAD.replace(old, new)).score < 5


def test_the_instructors_wrong_solution_is_named_with_their_advice_and_never_run_again(built, monkeypatch):
    monkeypatch.setattr(SolutionRunner, "run", None)
    zipped = load_assignment(str(built[0] / "out" / "autograder.zip"))
    shown = marked(zipped, OTHER_WAY.replace("factor * ", "")).checks[0]
    assert shown.mistakes == ("unscaled",) and "What is scale for?" in shown.feedback


def test_the_instructors_example_is_a_visible_case(built):
    cases = [unpack(case.call) for case in load_suite(built[1]).visible("spread").cases]
    assert ({0: 1.5, 1: 4.0, 2: 2.0}, 3) in cases


def test_the_audit_mutates_the_solution(built):
    found = audit(built[1])
    assert found.passed and [style.score for style in found.styles] == [5, 5]
    assert "of your solution are caught" in found.table()


def test_nothing_of_the_solution_is_in_the_kit(built):
    with zipfile.ZipFile(built[0] / "out" / "student.zip") as kit:
        contents = {name: kit.read(name) for name in kit.namelist()}
    assert b"NotImplementedError" in contents["homework.py"]
    for secret in (b"q.index(best)", b"(best - x)", b"The secret", b"7.25]"):
        assert [name for name, content in contents.items() if secret in content] == []
    assert not [name for name in contents if name.startswith(("autograder/solution", "reference"))]
    assert marked(built[1], contents["homework.py"].decode()).score == 0


def test_an_edit_rebuilds_the_answers_and_keeps_the_cases(built):
    folder, before = built
    calls = [case.call for case in every_case(load_suite(before), "spread")]
    changed = SPREAD.replace("* scale", "* scale + 1")
    original = (folder / "homework.py").read_text()
    written(folder, changed)
    try:
        after = load_assignment(str(folder / "hw"))
        assert [case.call for case in every_case(load_suite(after), "spread")] == calls
        grade = marked(after, changed)
        assert grade.score == 5 and "corrected" in grade.staff_notes[0]
        assert marked(after, SPREAD).score < 5
    finally:
        written(folder, original)


def test_one_of_our_algorithms_gets_our_mistakes_and_the_instructors_range(tmp_path):
    assignment = started(tmp_path, RETURNS, narrow=("gamma: discount", "gamma: discount in 0.2..0.4"))
    gammas = {unpack(case.call)[1] for case in every_case(load_suite(assignment), "returns")}
    assert len(gammas) > 10 and min(gammas) >= 0.2 and max(gammas) <= 0.4
    assert "discount-omitted" in marked(assignment, RETURNS.replace("gamma * G", "G")).checks[0].mistakes


def test_a_hypothesis_strategy_draws_an_argument(tmp_path):
    assignment = started(tmp_path, SPREAD, drawn=("scale: 1..8", "scale: st.sampled_from([11, 13])"))
    assert {unpack(case.call)[1] for case in every_case(load_suite(assignment), "spread")} == {11, 13}

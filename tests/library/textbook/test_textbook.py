import ast
import io
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pytest

from autograder.assignment import load_assignment
from autograder.audit.mistakes import try_mistakes
from autograder.audit.right import try_styles
from autograder.authoring.code import Course
from autograder.code.calling import driver
from autograder.code.declaring.examples import worked_examples
from autograder.code.declaring.starter import starter
from autograder.code.judge.comparing import examine
from autograder.code.judge.data import unpack
from autograder.code.replay.building import drawn_cases
from autograder.code.replay.frequencies import MOST_RUNS
from autograder.code.suite import load_suite
from autograder.code.suite.predicting import every_case
from autograder.library.textbook import COURSE
from autograder.release.kit import student_zip
from autograder.sandbox.protocol import CallOutcome
from tests.code.helpers import entry
from tests.code.replay.helpers import RIGHT, changed, graded, only
from tests.sandbox.helpers import REPOSITORY

LOOPS = [function.name for function in COURSE.functions if function.algorithm.loop]


def signatures(source):
    definitions = (node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef))
    return {node.name: [argument.arg for argument in node.args.args] for node in definitions}


def test_the_starter_has_the_signatures_that_right_work_has():
    ours = signatures(starter(COURSE.functions))
    assert len(ours) == 19 and ours.items() <= signatures(RIGHT).items()
    assert sum(load_assignment("textbook").functions.values()) == 100


def test_a_starter_states_only_the_conventions_that_it_needs():
    assert "action_space" not in starter([COURSE.function("n_step_td"), COURSE.function("bandit")])
    assert "P[s][a]" not in starter([COURSE.function("sarsa")])


@pytest.mark.parametrize("function", COURSE.functions, ids=lambda function: function.name)
def test_every_function_has_a_worked_example(function):
    example = worked_examples(function)[0]
    assert function.name in example.call and example.expected and example.working


@pytest.mark.slow
def test_five_styles_of_every_loop_get_full_marks_within_the_runs_that_the_bound_allows():
    assignment = only("textbook", *LOOPS)
    assert [style.failed for style in try_styles(assignment)] == [[]] * 5
    assert sum(len(every_case(load_suite(assignment), name)) for name in LOOPS) <= MOST_RUNS


@pytest.mark.parametrize("name", ["bandit", "ucb_action"])
def test_every_known_mistake_fails_a_visible_case(name):
    assignment = only("textbook", name)
    attempts = try_mistakes(assignment, load_suite(assignment))
    assert len(attempts) > 15 and [attempt for attempt in attempts if not attempt.seen] == []


def test_the_kit_says_what_gradescope_says_and_holds_no_solution(tmp_path):
    assignment = only("textbook", "sarsa", "bandit")
    kit = zipfile.ZipFile(io.BytesIO(student_zip(assignment, load_suite(assignment), b"")))
    assert not [name for name in kit.namelist() if "reference" in name or "replaying" in name]
    kit.extractall(tmp_path)
    (check,) = tmp_path.rglob("check.py")
    wrong = changed(RIGHT, "r + gamma * Q[s2][a2]\n", "r + gamma * max(Q[s2])\n")
    check.with_name("solution.py").write_text(wrong, encoding="utf-8")
    said = subprocess.run(
        [sys.executable, "-S", check], capture_output=True, text=True, cwd=check.parent
    ).stdout
    grade = graded({"solution.py": wrong}, "textbook", "sarsa", "bandit")
    sarsa, bandit = entry(grade, "sarsa"), entry(grade, "bandit")
    assert (sarsa.mistakes, bandit.verdict) == (("sarsa-uses-max",), "correct")
    assert "sarsa-uses-max" in said and sarsa.feedback.partition(" We ran")[0] in said


def test_the_manual_lists_each_function_and_its_example_grades_a_loop():
    page = (REPOSITORY / "docs" / "textbook.md").read_text(encoding="utf-8")
    assert [f.name for f in COURSE.functions if f"| {f.points} | {f.algorithm.doc} |" not in page] == []
    names = {}
    exec(page.split("```python\n")[1].partition("```")[0], names)
    function, right = names["function"], {}
    exec(RIGHT, right)
    student = SimpleNamespace(
        learn=lambda env, n, gamma, alpha: (right["q_learning"](env, n, alpha, gamma, 0.1), "statistics")
    )
    driver.prepare(Course("mine", "Mine", ("mine.py",), [function]).interface)
    run = driver.bind("learn", {"mine": student})
    for case in drawn_cases(function.algorithm.loop, "test", visible=True)["visible"]:
        assert (
            examine("run", CallOutcome("returned", run(*unpack(case.call))), case.answer, 1e-6).verdict
            == "correct"
        )

"""Top-level code may fail or never end. The note names its line, and the functions are still graded."""

import ast
import random

import numpy as np
import pytest

from autograder.sandbox import loading
from autograder.sandbox.worker.salvage import salvaged
from autograder.sandbox.worker.showing import excuse_showing
from tests.sandbox.helpers import BOTH, LINEAR_Q, ONE, Q_VALUE, RIGHT, grade, grade_code, solution, write

SKIPPED = "we skipped this top-level statement, because it"


@pytest.mark.parametrize(
    ("top", "words"),
    [
        ("import torch.nn as nn", "raised ModuleNotFoundError: No module named 'torch'"),
        ("size = int(input('Size? '))", "raised EOFError"),
        ("import sys; sys.exit()", "called exit()"),
        ("quit()", "called exit()"),
        ("assert 1 == 2", "raised AssertionError"),
        ("while True: pass", "did not finish within the CPU time limit"),
        ("import time; time.sleep(30)", "slept or waited"),
        ("import os; os._exit(1)", "ended the whole program"),
        ("import ctypes; ctypes.string_at(0)", "crashed the Python interpreter"),
        (
            "kept = []; [kept.append(bytes(1 << 20)) for _ in range(1000)]",
            "needed more than the memory limit",
        ),
    ],
)
def test_a_failing_statement_is_skipped(tmp_path, top, words):
    seen = grade_code(tmp_path, solution(top=f"# A demo\n{top}"), time_factor=0.2)
    assert seen.score == BOTH
    assert f"solution.py, line 2: {SKIPPED} {words}" in seen.text
    assert "Your functions were still graded" in seen.text


def test_many_endless_demos_do_not_take_the_constants_with_them(tmp_path):
    top = "def spin():\n    while True: pass\n" + "result = spin()\n" * 30 + "LOWEST = float('-inf')"
    seen = grade_code(tmp_path, solution("assert LOWEST < 0", top), time_factor=0.1)
    assert seen.score == BOTH
    assert seen.text.count(SKIPPED) == 3
    assert "We also skipped the other loops and calls" in seen.text


def test_slow_demos_stop_being_replayed_for_each_new_worker(tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "_SPENT_BEFORE_BARE", 0.1)
    code = solution("os._exit(0)", "import time\nran = []\nran.append(time.sleep(0.4))")
    assert grade_code(tmp_path, code.replace("return sum(w", "return len(ran) + sum(w")).score == ONE


def test_code_that_cannot_be_loaded_at_all_is_said_so(tmp_path):
    seen = grade_code(tmp_path, "import os\n" + "def f(x=os._exit(0)): pass\n" * 10)
    assert (seen.score, seen.fault) == (0, False)
    assert "We could not load your code: it ended the whole program" in seen.text


def test_a_demo_that_calls_a_looping_function_costs_only_that_function(tmp_path):
    seen = grade_code(tmp_path, solution("while True: pass") + "q_value(*range(5))\n", time_factor=0.15)
    assert (seen.score, seen.verdict) == (ONE, "timeout")
    assert f"line 8: {SKIPPED} did not finish" in seen.text


def test_helper_modules_may_have_demos_too(tmp_path):
    files = {
        "solution.py": "from tools.backup import *\nfrom linear import linear_q\n",
        "tools/backup.py": RIGHT.replace("def linear_q", "def unused") + "while True: pass\n",
        "linear.py": "import gym\n" + LINEAR_Q,
    }
    seen = grade(write(tmp_path, files), time_factor=0.15)
    assert seen.score == BOTH
    assert f"tools/backup.py, line 8: {SKIPPED} did not finish" in seen.text
    assert f"linear.py, line 1: {SKIPPED} raised ModuleNotFoundError" in seen.text


def test_modern_python_loads_as_python_would_load_it(tmp_path):
    code = f'''"""A docstring."""
from __future__ import annotations
import dataclasses, enum, functools, typing
from tqdm.auto import tqdm, trange

@dataclasses.dataclass(frozen=True)
class Box:
    value: NotDefinedYet
    count: typing.ClassVar[int] = 0

def boxed(function):
    @functools.wraps(function)
    def wrapper(*args):
        with tqdm(total=1) as bar:
            bar.update(1)
        return [Box(function(*args)).value for _ in trange(1, desc="work")][0]
    return wrapper

@boxed
def q_value(P: Table, V, s, a, gamma):
    assert __doc__ == "A docstring." and __name__ == "solution" and len(dataclasses.fields(Box)) == 1
    return {Q_VALUE}

{LINEAR_Q}
if __name__ == "__main__":
    raise SystemExit
'''
    seen = grade_code(tmp_path, code)
    assert seen.score == BOTH
    assert "skipped" not in seen.text


def test_a_missing_module_takes_neither_its_neighbour_nor_an_annotated_function(tmp_path):
    code = solution("math.sqrt(4)", "import gym, math").replace("(P, V", "(P: gym.Env, V")
    assert grade_code(tmp_path, code).score == BOTH


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("def q_value(:\n", ["solution.py, line 1: SyntaxError", "def q_value(:", "Fix that line"]),
        (RIGHT + "return 3\n", ["line 8", "'return' outside function"]),
        (RIGHT + "if True:\npass\n", ["line 9: IndentationError"]),
        (RIGHT + "exec 'done'\n", ["line 8", "looks like Python 2", "Convert it"]),
        (RIGHT + "try: pass\nexcept ValueError, error: pass\n", ["line 9", "looks like Python 2"]),
        (RIGHT.encode("utf-16"), ["solution.py is not UTF-8 text", "Save it"]),
        ((RIGHT + "name = 'José'\n").encode("cp1252"), ["solution.py is not UTF-8 text"]),
        ("x = " + "-" * 100_000 + "1", ["too deeply nested"]),
    ],
    ids=range(8),
)
def test_a_file_that_does_not_compile_is_explained(tmp_path, code, words):
    seen = grade_code(tmp_path, code)
    assert (seen.score, seen.fault) == (0, False)
    assert [word for word in words if word not in seen.text] == []


@pytest.mark.parametrize(
    ("code", "line"),
    [
        (solution("best = # to do"), 4),
        (solution("for a in P[s]:\n    # to do"), 6),
        (solution("x = max(1, 2"), 4),
        (solution('"""Its value.\n"""\nif s = 1: pass').replace('    """\n', '"""\n'), 6),
        (RIGHT.replace("a, gamma):", "a, gamma)", 1), 3),
    ],
    ids=range(5),
)
def test_a_syntax_error_costs_only_its_own_function(tmp_path, code, line):
    seen = grade_code(tmp_path, code)
    assert seen.score == ONE
    assert f"solution.py, line {line}: SyntaxError" in seen.text and "So q_value cannot run" in seen.text


def test_salvage_keeps_every_line_in_its_place_whatever_is_typed():
    dice, whole = random.Random(0), f"class A:\n    def f(self):\n        return 1\n{RIGHT}"
    for _ in range(300):
        at = dice.randrange(len(whole))
        text = whole[:at] + dice.choice(["(", '"""', "\n", ":", " ", "\t", "\\", "def "]) + whole[at + 1 :]
        rest, broken = salvaged(text)
        assert rest.count("\n") == text.count("\n")
        assert all(f"def {each.name}" in rest and each.line <= text.count("\n") + 1 for each in broken)


def test_a_helper_that_does_not_compile_is_named(tmp_path):
    seen = grade(write(tmp_path, {"solution.py": solution(top="import plots"), "plots.py": "\nx = = 1"}))
    assert seen.score == BOTH
    assert "plots.py, line 2: SyntaxError" in seen.text


def after_showing(line, top=""):
    """What a function returns that has this line, or the type of its error."""
    tree = ast.parse(f"{top}\ndef f(V, env, s):\n    {line}\n    return 'went on'")
    excuse_showing(tree)
    exec(compile(tree, "student.py", "exec"), names := {"np": np})
    try:
        return names["f"](np.zeros(3), object(), 7)
    except Exception as error:
        return type(error)


@pytest.mark.parametrize(
    "line",
    ["print(V.reshape(4, 4))", "print(np.reshape(V, env.shape))", "if s: print(f'{round(V[15], 2)}')"],
)
def test_a_print_may_be_written_for_the_courses_own_world(line):
    assert after_showing(line) == "went on"


@pytest.mark.parametrize(
    ("line", "top", "error"),
    [
        ("print(V[s])", "", IndexError),
        ("print(max([]), V[0])", "", ValueError),
        ("print(W.reshape(4, 4))", "", NameError),
        ("print(update(V)[0])", "def update(V): V[9] = 1", IndexError),
        ("print(V.put(9, 1), V[0])", "", IndexError),
        ("print(best := V[15])", "", IndexError),
        ("display(V[15])", "def display(x): pass", IndexError),
    ],
)
def test_a_print_that_does_work_or_fails_in_any_world_still_fails(line, top, error):
    assert after_showing(line, top) is error

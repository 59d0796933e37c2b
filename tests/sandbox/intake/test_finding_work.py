"""Work is found by its name and by what it defines, in one file or a whole course's folder."""

import pytest

from autograder.base.errors import UploadError, UsageError
from autograder.sandbox.intake import defined_in, open_upload
from tests.sandbox.helpers import BOTH, RIGHT, STARTER, grade, loaded, needs_root, notebook, write

STUB = 'def f(P: dict[int, int]):\n    """Write it."""\n    V = np.zeros(3)\n    return V\n'
WORK = "def f():\n    return 1 + 1\n"


def chosen(folder, files, wanted):
    with open_upload(write(folder, files), wanted) as upload:
        return {name: str(path) for name, path in upload.origins.items()}, "\n".join(upload.notes)


@pytest.mark.parametrize("name", ["hw3.ipynb", "solution.ipynb", "solution (1).py", "mine/hw3.py"])
def test_work_beside_the_untouched_starter_is_graded(tmp_path, name):
    work = notebook(RIGHT) if "ipynb" in name else RIGHT
    seen = grade(
        write(tmp_path, {"solution.py": STARTER, name: work, "plots.py": "def draw(): return 1 + 1"})
    )
    assert seen.score == BOTH
    assert f"We graded {name} and not solution.py." in seen.text


@pytest.mark.parametrize(
    ("main", "graded", "named"),
    [
        (STUB, "hw.ipynb", True),
        ("", "hw.ipynb", True),
        (WORK, "solution.py", True),
        ("def f(:\n", "solution.py", True),
        ("def g(): return 1 + 1\ndef f(): return g()", "solution.py", True),
        (STUB + "from hw import f", "solution.py", False),
    ],
)
def test_the_named_file_gives_way_only_if_it_has_no_work(tmp_path, main, graded, named):
    files, notes = chosen(tmp_path, {"solution.py": main, "hw.ipynb": notebook(WORK)}, {"solution.py": ["f"]})
    assert files == {"solution.py": graded}
    assert ("If that is the wrong one" in notes) == named


def test_two_other_files_with_as_much_work_are_not_guessed_between(tmp_path):
    with pytest.raises(UploadError, match=r"could be solution\.py: a\.py, b\.ipynb"):
        chosen(tmp_path, {"solution.py": STUB, "a.py": WORK, "b.ipynb": notebook(WORK)}, ["solution.py"])


def test_a_whole_course_folder(tmp_path):
    shared = "def policy(): return 1 + 1"
    files = {
        "TD/SARSA.ipynb": notebook(shared, "def sarsa(): pass"),
        "TD/SARSA Solution.ipynb": notebook(shared, "def sarsa(): return 1 + 1"),
        "TD/my q.ipynb": notebook(shared, "def q_learning(): return 1 + 1"),
        "week1/assignment.ipynb": notebook("class Bandit:\n    def step(self): return 1 + 1"),
        "week3/assignment.ipynb": notebook("class Agent:\n    def step(self): return 1 + 1"),
        "week3/assignment-notes.ipynb": notebook("class Added: pass", "%%add_to Added\ndef f(self): pass"),
        "week3/assignment-notes.py": "class Added:\n    def f(self): return 1 + 1",
        "broken.ipynb": "{",
    }
    wanted = {
        "SARSA.ipynb": ["policy", "sarsa"],
        "Q-Learning.ipynb": ["policy", "q_learning"],
        "MC.ipynb": ["policy", "mc_control"],
        "assignment.ipynb": ["Agent"],
        "added.ipynb": ["Added"],
    }
    found, notes = chosen(tmp_path, files, wanted)
    assert found == {
        "SARSA.ipynb": "TD/SARSA.ipynb",
        "Q-Learning.ipynb": "TD/my q.ipynb",
        "assignment.ipynb": "week3/assignment.ipynb",
        "added.ipynb": "week3/assignment-notes.ipynb",
    }
    assert "and not TD/SARSA Solution.ipynb" in notes
    assert defined_in(tmp_path)["assignment.ipynb"] == {"Bandit", "Agent"}


def test_one_function_to_a_file_in_two_folders(tmp_path):
    code = "pick = __import__('2-pick').pick\ndef f(): return pick()"
    files = {
        "rl/q/3-q.py": code,
        "rl/q/2-pick.py": "def pick(): return 'q'",
        "rl/td/0-td.py": code,
        "rl/td/2-pick.py": "def pick(): return 'td'",
    }
    with loaded(write(tmp_path, files), {"3-q.py": ["f"], "0-td.py": ["f"]}) as (call, _):
        assert (call("3-q.f"), call("0-td.f")) == ("q", "td")


@pytest.mark.parametrize("stray", ["print('mine')", "import numpy\nIntegral = None", "def ("])
def test_a_stray_file_hides_nothing_of_pythons(tmp_path, stray):
    code = (
        "import numpy, random\nfrom statistics import own\ndef f(): return numpy.sum(random.sample([own], 1))"
    )
    files = {"solution.py": code, "statistics.py": "own = 2"}
    files |= dict.fromkeys(["numbers.py", "random.py", "numpy.py", "copy.py"], stray)
    with loaded(write(tmp_path, files), ["solution.py"]) as (call, notes):
        assert (call("f"), notes) == (2, "")


def test_answers_with_more_in_their_name(tmp_path):
    files = {"solution.py": RIGHT, "hw3_answers.yaml": "a: 1", "environment.yml": ""}
    assert chosen(tmp_path, files, ["solution.py", "answers.yaml"])[0]["answers.yaml"] == "hw3_answers.yaml"


@pytest.mark.parametrize("isolation", [None, pytest.param("second_user", marks=needs_root)])
def test_an_allowed_package_can_be_imported_with_what_it_needs(tmp_path, isolation):
    code = "def f(name):\n    return __import__(name).__name__\ndef lake():\n    import gymnasium\n"
    write(tmp_path, {"solution.py": code + "    return gymnasium.make('FrozenLake-v1').observation_space.n"})
    with loaded(tmp_path, ["solution.py"], isolation, packages=("Gymnasium>=1",)) as (call, _):
        assert call("lake") == 16
        assert "No module named 'pytest'" in call("f", "pytest")
    with loaded(tmp_path, ["solution.py"], isolation) as (call, _):
        assert "No module named 'gymnasium'" in call("lake")


def test_an_allowed_package_that_is_absent_is_the_instructors_to_install(tmp_path):
    with (
        pytest.raises(UsageError, match="pip install no-such-package"),
        loaded(write(tmp_path, {"solution.py": ""}), ["solution.py"], packages=("no-such-package",)),
    ):
        pass


@pytest.mark.parametrize(("template", "graded"), [("", "answers (1).yaml"), ("c: 2", "answers.yaml")])
def test_filled_answers_beside_the_blank_template(tmp_path, template, graded):
    files = {
        "answers.yaml": f"# [1] A number: 3\na: {{x: , y: }}\nb: |\n{template}",
        "answers (1).yaml": "a: 1",
    }
    assert chosen(tmp_path, files, ["answers.yaml"])[0] == {"answers.yaml": graded}


def test_a_comment_that_names_a_notebook_is_no_import(tmp_path):
    files = {
        "assignment.ipynb": notebook(WORK, WORK.replace("f()", "g()")),
        "b.py": f"# Now run the assignment\n{WORK}",
    }
    assert chosen(tmp_path, files, {"hw.py": ["f", "g"]})[0] == {"hw.py": "assignment.ipynb"}


def test_one_file_brings_only_the_wanted_files_that_it_imports(tmp_path):
    code = "f = __import__('1-first').f\nimport classmate\ndef g(): return f() + 1"
    files = {"1-first.py": "def f(): return 1 + 1", "2-second.py": code, "3-third.py": "", "classmate.py": ""}
    wanted = {"1-first.py": ["f"], "2-second.py": ["g"], "3-third.py": ["h"]}
    with open_upload(write(tmp_path, files) / "2-second.py", wanted) as upload:
        assert sorted(path.name for path in upload.folder.iterdir()) == ["1-first.py", "2-second.py"]


def test_a_file_that_is_graded_under_another_name_can_still_be_imported(tmp_path):
    files = {"mine.py": WORK, "second.py": "import mine\ndef g(): return mine.f() + 1"}
    with open_upload(write(tmp_path, files), {"first.py": ["f"], "second.py": ["g"]}) as upload:
        assert (upload.folder / "mine.py").read_bytes() == upload.files["first.py"].read_bytes()

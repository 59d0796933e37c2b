import tempfile
import textwrap
from functools import lru_cache
from pathlib import Path

from autograder.assignment import Limits, load_assignment
from autograder.grading.submission import Grader, grade_submission
from tests.sandbox.helpers import REPOSITORY, WALLED

EXAMPLES = REPOSITORY / "submissions_example"
RIGHT = (EXAMPLES / "right" / "solution.py").read_text(encoding="utf-8")
CODING = load_assignment("coding")
IMPATIENT = CODING._replace(limits=Limits(time_factor=0.1))


@lru_cache(32)
def shared_grader(course, only, limits):
    """As in a regrade, one grader serves many submissions and simulates each mistake once."""
    return Grader(load_assignment(course)._replace(limits=limits), only, WALLED)


def graded(source, *only, assignment=CODING, name="solution.py"):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_text(source, encoding="utf-8")
        if assignment is IMPATIENT or assignment is CODING:
            grade = shared_grader("coding", only, assignment.limits).grade(Path(folder))
        else:
            grade = grade_submission(Path(folder), assignment, only=only, isolation=WALLED)
    assert not grade.fault, grade.fault
    return grade


def wrapping(function, expression):
    """The right solution, with `function` returning an expression in its right `result` and its `args`."""
    return (
        f"{RIGHT}\nimport collections, copy\nright = {function}\n"
        f"def {function}(*args):\n    result = right(*copy.deepcopy(args))\n    return {expression}\n"
    )


def on_style(course, style, fragment, *only):
    """A fragment of a student's own, laid over one of a course's right styles."""
    grader = shared_grader(course, only, IMPATIENT.limits)
    files = next(each.files for each in grader.assignment.course().styles if each.name.startswith(style))
    with tempfile.TemporaryDirectory() as folder:
        for name, path in files.items():
            own = "" if name == "ours.py" else textwrap.dedent(fragment)
            Path(folder, name).write_text(f"{path.read_text(encoding='utf-8')}\n{own}", encoding="utf-8")
        grade = grader.grade(Path(folder))
    assert not grade.fault, grade.fault
    return grade


def kept(grade, function):
    """In percent."""
    checks = [check for check in grade.checks if check.name == function]
    return 100 * sum(check.score for check in checks) / sum(check.points for check in checks)


def entry(grade, function, group="visible"):
    return next(check for check in grade.checks if (check.name, check.group) == (function, group))

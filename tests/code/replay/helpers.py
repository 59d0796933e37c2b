import tempfile
from pathlib import Path

from autograder.assignment import Limits, load_assignment
from autograder.library.textbook import STYLES
from tests.code.helpers import shared_grader

RIGHT = (STYLES / "beginner_lists.py").read_text(encoding="utf-8")


def only(assignment, *names):
    """So that no other function's cases are built."""
    whole = load_assignment(assignment)
    return whole._replace(functions={name: whole.functions[name] for name in names})


def graded(files, assignment, *names):
    with tempfile.TemporaryDirectory() as folder:
        for name, source in files.items():
            Path(folder, name).write_text(source, encoding="utf-8")
        grade = shared_grader(assignment, names, Limits()).grade(Path(folder))
    assert not grade.fault, grade.fault
    return grade


def changed(source, old, new):
    assert old in source
    return source.replace(old, new)

import textwrap

from autograder.assignment import load_assignment
from autograder.cli import main
from autograder.solution.source import SolutionFile
from autograder.solution.survey import survey
from tests.code.helpers import graded

RETURNS = '''
def returns(rewards, gamma):
    """The discounted return from each step."""
    G, out = 0, []
    for r in reversed(rewards):
        G = r + gamma * G
        out.append(G)
    return out[::-1]
'''
SPREAD = '''
def spread(q, scale=2):
    """q is a list with a value for each action."""
    best = max(q)
    return [(best - x) * scale for x in q], q.index(best)
'''


def written(folder, source, name="homework.py"):
    path = folder / name
    path.write_text(textwrap.dedent(source), encoding="utf-8")
    return path


def surveyed(folder, source):
    return survey(SolutionFile.read(written(folder, source)))


def settled(folder, source):
    return {each.declared.name: each for each in surveyed(folder, source).functions}


def started(folder, source, name="homework.py", **edits):
    """The assignment that `new` writes, after replacing some of its text."""
    assert main(["new", str(folder / "hw"), "--from", str(written(folder, source, name))]) == 0
    return edited(folder, *edits.values())


def edited(folder, *changes):
    path = folder / "hw" / "assignment.yaml"
    text = path.read_text(encoding="utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    path.write_text(text, encoding="utf-8")
    return load_assignment(str(folder / "hw"))


def marked(assignment, source):
    return graded(textwrap.dedent(source), assignment=assignment, name="homework.py")


def lost(assignment, source):
    return {check.name for check in marked(assignment, source).checks if check.score < check.points}

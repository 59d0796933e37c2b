"""Building a suite: the slow, secret work, done once."""

from functools import partial

from autograder.assignment import Assignment
from autograder.functions import FUNCTIONS
from autograder.judge.data import Suite, pack
from autograder.suite.hidden import build_hidden
from autograder.suite.parallel import for_each_function
from autograder.suite.probes import build_visible


def _sections(seed: str, name: str) -> dict[str, bytes]:
    visible, lesson = build_visible(FUNCTIONS[name])
    return {
        "visible": pack(visible),
        "lesson": pack(lesson),
        "hidden": pack(build_hidden(FUNCTIONS[name], seed)),
    }


def build_suite(assignment: Assignment, recipe: str) -> Suite:
    built = for_each_function(
        "Building the test cases, once", partial(_sections, assignment.seed), assignment.functions
    )
    return Suite({(kind, name): data for name in sorted(built) for kind, data in built[name].items()}, recipe)

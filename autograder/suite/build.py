"""Building a suite: the slow, secret work, done once."""

from functools import partial
from pathlib import Path

from hypothesis.configuration import set_hypothesis_home_dir

from autograder.assignment import Assignment
from autograder.functions import Function
from autograder.judge.data import Suite, pack
from autograder.suite.hidden import build_hidden
from autograder.suite.parallel import for_each_function
from autograder.suite.probes import build_visible
from autograder.suite.simulation import Simulator


def _sections(seed: str, cache: Path, function: Function) -> dict[str, bytes]:
    set_hypothesis_home_dir(cache / "hypothesis")  # Or it would litter the folder that the user is in.
    simulator = Simulator(function)
    visible, lesson, exposed = build_visible(simulator)
    hidden = build_hidden(simulator, seed, exposed)
    return {"visible": pack(visible), "lesson": pack(lesson), "hidden": pack(hidden)}


def build_suite(assignment: Assignment, recipe: str, cache: Path) -> Suite:
    built = for_each_function(
        "Building the test cases, once", partial(_sections, assignment.seed, cache), assignment
    )
    return Suite({(kind, name): data for name in sorted(built) for kind, data in built[name].items()}, recipe)

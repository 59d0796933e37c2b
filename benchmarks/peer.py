"""The usual grader, to time ours against: gradescope-utils and Hypothesis, in the student's own process.

python benchmarks/peer.py SUBMISSION_DIR RESULTS.json
"""

import runpy
import sys
import unittest
from copy import deepcopy
from pathlib import Path

from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
from hypothesis import given, settings
from hypothesis.strategies import booleans, composite, fixed_dictionaries, integers, just, lists, sampled_from

STAFF = runpy.run_path(str(Path(__file__).parent / "submissions" / "right" / "solution.py"))
STUDENT = {}
PLACES, MOVES, FEATURES = ("home", "park", "shop"), ("walk", "ride"), ("bias", "near", "cost")


def hundredths(low, high):
    return integers(low, high).map(lambda count: count / 100)


VALUE, SHARE, PLACE = hundredths(-500, 500), hundredths(10, 95), sampled_from(PLACES)
WEIGHTS = fixed_dictionaries(dict.fromkeys(FEATURES, VALUE))
VALUES = fixed_dictionaries(dict.fromkeys(PLACES, VALUE))
Q_TABLE = fixed_dictionaries({place: fixed_dictionaries(dict.fromkeys(MOVES, VALUE)) for place in PLACES})


@composite
def model(draw):
    """Up to six states, of which the last is terminal. Each move has two outcomes."""
    last = draw(integers(1, 5))

    def outcome(chance):
        successor = draw(integers(0, last))
        return chance, successor, draw(VALUE), successor == last

    def outcomes():
        chance = draw(SHARE)
        return [outcome(chance), outcome(1 - chance)]

    return {s: {move: outcomes() for move in MOVES} for s in range(last)} | {last: {}}


@composite
def model_with_values(draw):
    P = draw(model())
    return P, {s: draw(VALUE) if moves else 0.0 for s, moves in P.items()}


@composite
def episode(draw):
    here, route, steps = draw(PLACE), draw(lists(PLACE, min_size=1, max_size=5)), []
    for count, there in enumerate(route, 1):
        steps.append((here, MOVES[0], draw(VALUE), there, count == len(route)))
        here = there
    return steps


def graded(*strategies):
    return lambda test: weight(1)(
        settings(max_examples=100, derandomize=True, database=None, deadline=None)(given(*strategies)(test))
    )


class Homework(unittest.TestCase):
    def agree(self, name, *arguments):
        expected, actual = (code[name](*deepcopy(arguments)) for code in (STAFF, STUDENT))
        if not isinstance(expected, dict):
            expected, actual = {name: expected}, {name: actual}
        for key, value in expected.items():
            self.assertAlmostEqual(actual.get(key, 0.0), value, delta=4e-5)

    @graded(model_with_values(), SHARE)
    def test_bellman_sweep(self, tables, gamma):
        self.agree("bellman_sweep", *tables, gamma)

    @graded(model(), SHARE, just(1e-6))
    def test_value_iteration(self, P, gamma, tol):
        self.agree("value_iteration", P, gamma, tol)

    @graded(VALUES, lists(episode(), min_size=1, max_size=3), SHARE, SHARE)
    def test_td0(self, V, episodes, alpha, gamma):
        self.agree("td0", V, episodes, alpha, gamma)

    @graded(Q_TABLE, PLACE, sampled_from(MOVES), VALUE, PLACE, booleans(), SHARE, SHARE)
    def test_q_learning_update(self, Q, s, a, r, s2, done, alpha, gamma):
        self.agree("q_learning_update", Q, s, a, r, s2, done, alpha, gamma)

    @graded(WEIGHTS, WEIGHTS, VALUE, lists(WEIGHTS, min_size=1, max_size=3), booleans(), SHARE, SHARE)
    def test_linear_q_update(self, w, features, r, next_features, done, alpha, gamma):
        self.agree("linear_q_update", w, features, r, next_features, done, alpha, gamma)


if __name__ == "__main__":
    submission, results = map(Path, sys.argv[1:])
    STUDENT |= runpy.run_path(str(submission / "solution.py"))
    with results.open("w") as file:
        JSONTestRunner(stream=file).run(unittest.defaultTestLoader.loadTestsFromTestCase(Homework))

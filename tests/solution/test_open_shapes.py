"""The solution runs on more than one shape. Right students must not pay for our choice among them."""

import textwrap

import pytest

from autograder.base.errors import UsageError
from tests.solution.helpers import edited, lost, settled, started

RUNNING = '''
import numpy as np
def spread(scores):
    """The highest less the lowest."""
    return max(scores) - min(scores)
'''


def test_a_student_may_assume_another_container_unless_the_text_names_one(tmp_path):
    assignment = started(tmp_path, RUNNING)
    either = "def spread(scores):\n    return {} - min(scores)"
    assert lost(assignment, either.format("scores.max()")) == set()
    assert lost(assignment, either.format("scores[scores.index(max(scores))]")) == set()
    assert lost(assignment, either.format("scores.mean()")) == {"spread"}
    with pytest.raises(UsageError, match="cannot also be 'heap'"):
        edited(tmp_path, ("also_as:\n      scores: ", "also_as:\n      scores: heap or "))
    stated = RUNNING.replace("The highest", "scores: a list. The highest")
    assert not settled(tmp_path, stated)["spread"].declared.also_as


SHAPES = {
    "reward[s, a, s2] as array": """
        def mean_rewards(P, R):
            return (P * R).sum(axis=2)
        def first_row(P):
            return P[0, :, :]
        """,
    "episode of ended path": '''
        def total(states, rewards, V):
            """states has one more entry than rewards."""
            return sum(r - V[s] for s, r in zip(states, rewards))
        ''',
    "episode of (a, success)": '''
        def wins(history):
            """Of Bernoulli arms, from a list of (arm, reward)."""
            return sum(reward * (arm + 1) for arm, reward in history)
        ''',
    "distribution[s, s] over 0 as array": '''
        import numpy as np
        def visits(P, gamma):
            """The columns of P sum to 1."""
            return np.linalg.inv(np.eye(len(P)) - gamma * P)
        ''',
    "tuple of 1..3, 2..4": """
        def mean(wins, prior=(1, 2)):
            return (wins + prior[0]) / (wins + prior[0] + prior[1])
        """,
    "one of 0, 1, 2, 3": """
        def moved(position, action):
            return position + [-1, 1, -4, 4][action]
        """,
    "numbers[a, i] in -5.0..5.0 as array": """
        import numpy as np
        class Linear:
            def __init__(self, n_actions, n_features):
                self.w = np.zeros((n_actions, n_features))
            def scores(self, x):
                return self.w @ x
        """,
    "-5.0..5.0": """
        def average(old, target, n):
            return old + (target - old) / n
        """,
    "positive definite[u, u] as array": """
        import numpy as np
        def gain(A, B, Q, R):
            return np.linalg.solve(R + B.T @ Q @ B, B.T @ Q @ A)
        """,
    "payouts": """
        def opening(pull, k):
            return [pull(arm) for arm in range(k)]
        """,
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_shape_that_was_meant_is_chosen(tmp_path, shape):
    found = next(iter(settled(tmp_path, textwrap.dedent(SHAPES[shape])).values()))
    assert not found.doubt and not found.warning
    assert shape in [text for _, text in found.declared.lines()]

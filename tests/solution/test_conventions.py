"""Further ways in which courses hand things over. Each must be settled with no edit."""

import pytest

from tests.solution.helpers import lost, settled, started

CONVENTIONS = {
    "rows of (s, a, s2, p, r)": """
        def mean_reward(transitions, s, a):
            return sum(p * r for s0, a0, s2, p, r in transitions if (s0, a0) == (s, a))
        """,
    "step of (s, a, r, s2, done)": """
        def td_error(Q, transition, gamma):
            s, a, r, s2, done = transition
            return r + gamma * max(Q[s2]) * (not done) - Q[s][a]
        """,
    "episodes of (s, a, r) as columns": '''
        def totals(episodes):
            """episodes: list of (states, actions, rewards)"""
            return [sum(rewards) for states, actions, rewards in episodes]
        ''',
    "cell of grid on '.'": """
        def walls_beside(grid, cell):
            r, c = cell
            return grid[r].count("#") + r * c
        print(walls_beside(["..#", ".#.", "..."], (0, 1)))
        """,
    "one of 'up', 'down'": """
        MOVES = {"up": 1, "down": -1}
        def moved(height, action):
            return height + MOVES[action]
        """,
    "numbers[a] in -2.0..-0.1 as array": """
        import numpy as np
        def loss(log_probs, advantages):
            return -np.mean(log_probs * advantages)
        """,
}


@pytest.mark.parametrize("shape", CONVENTIONS)
def test_the_shape_is_found(tmp_path, shape):
    (found,) = settled(tmp_path, CONVENTIONS[shape]).values()
    assert not found.doubt and shape in found.declared.arguments.values()


def test_a_returned_function_is_called_and_a_buffer_is_fed(tmp_path):
    source = """
    def schedule(decay):
        return lambda t: decay ** t

    class Window:
        def __init__(self, size):
            self.size = size
            self.items = []
        def add(self, reward):
            self.items.append(reward)
            self.items = self.items[-self.size:]
        def mean(self):
            return sum(self.items) / len(self.items)
    """
    assignment = started(tmp_path, source)
    assert lost(assignment, source) == set()
    wrong = source.replace("** t", "** (t + 1)").replace("[-self.size:]", "[:self.size]")
    assert {"schedule", "Window.mean"} <= lost(assignment, wrong)

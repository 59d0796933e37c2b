"""Further ways in which courses hand things over. Each must be settled with no edit."""

import pytest

from autograder.base.errors import UsageError
from autograder.cli import main
from tests.solution.helpers import RETURNS, edited, lost, settled, started, written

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


def test_a_loop_may_have_its_rates_built_in_and_play_one_episode(tmp_path):
    source = """
    import random
    LEARNING_RATE = 0.5
    DISCOUNT = 0.75
    def q_learning_episode(env, Q, epsilon):
        s, done = env.reset(), False
        while not done:
            a = random.randrange(len(Q[s])) if random.random() < epsilon else Q[s].argmax()
            s2, r, done = env.step(a)
            Q[s, a] += LEARNING_RATE * (r + DISCOUNT * Q[s2].max() * (not done) - Q[s, a])
            s = s2
    """
    (found,) = settled(tmp_path, source).values()
    assert not found.warning and found.declared.algorithm == "q_learning"
    assert found.declared.fixed == {"discount": "0.75", "step_size": "0.5"}


def test_an_agent_may_be_set_up_by_a_method(tmp_path):
    source = """
    class Agent:
        def agent_init(self, info):
            self.step_size = info.get("step_size", 0.1)
        def moved(self, reward):
            return self.step_size * reward
    """
    (found,) = settled(tmp_path, source).values()
    assert found.declared.made_by == "agent_init"
    assert found.declared.made_with == {"info": {"like": "dict", "step_size": "step_size"}}


def test_what_cannot_be_judged_is_left_ungraded_by_one_line(tmp_path, capsys):
    source = RETURNS + "import random\ndef noisy(reward):\n    return random.gauss(reward, 1)"
    assert main(["new", str(tmp_path / "hw"), "--from", str(written(tmp_path, source))]) == 2
    assert "set `algorithm` to `none`" in capsys.readouterr().err
    with pytest.raises(UsageError, match="fill in this line"):
        edited(tmp_path)
    assignment = edited(tmp_path, ('algorithm: "?"', "algorithm: none"))
    assert list(assignment.functions) == ["returns"]
    starter = assignment.course().handouts()["homework.py"].decode()
    assert "def noisy(reward)" in starter and "gauss" not in starter


def test_a_wrong_double_update_in_place_is_graded(tmp_path):
    source = """
    def double_q_update(q_a, q_b, s, a, r, s2, done, alpha, gamma):
        future = 0 if done else q_b[s2, q_a[s2].argmax()]
        q_a[s, a] += alpha * (r + gamma * future - q_a[s, a])
    """
    wrong = source.replace("q_a[s2].argmax", "q_b[s2].argmax")
    assert lost(started(tmp_path, source), wrong) == {"double_q_update"}

"""Arguments that none of our algorithms confirms. A wrong shape may run, and would then fail right work."""

import pytest

from tests.solution.helpers import lost, settled, started


def arguments(folder, source):
    (found,) = settled(folder, source).values()
    assert not found.doubt and not found.warning
    return found.declared.arguments


@pytest.mark.parametrize(
    "source, name, shape",
    [
        (
            '''
            def drift(X, X_next):
                """X is (T, d)."""
                return X.T @ (X - X_next)
            ''',
            "X_next",
            "numbers[t, i]",
        ),
        (
            '''
            import numpy as np
            def scores(theta, phi):
                """theta: weights, (num_actions, d)"""
                return theta @ np.asarray(phi)
            ''',
            "theta",
            "numbers[a, i]",
        ),
        (
            """
            def gaps(rewards, values):
                return [r - values[t] for t, r in enumerate(rewards)]
            """,
            "values",
            "numbers[t] ",
        ),
        (
            """
            def tally(journal):
                return sum(r for s, a, r in journal if a == 0)
            """,
            "journal",
            "episode of (s, a, r)",
        ),
        (
            """
            def paid(episode):
                return max(step["reward"] for step in episode if step["action"] >= 0)
            """,
            "episode",
            "episode of {reward=r, action=a}",
        ),
    ],
)
def test_shapes_follow_from_use_and_prose(tmp_path, source, name, shape):
    assert arguments(tmp_path, source)[name].startswith(shape)


def test_a_demo_outweighs_what_letters_usually_mean(tmp_path):
    source = """
    import numpy as np
    def surplus(market):
        return market["q"] @ np.maximum(market["w"] - market["c"], 0)
    while True:
        pass
    if __name__ == "__main__":
        print(surplus(dict(w=np.linspace(10, 60, 4), q=np.full(4, 0.25), c=30.0)))
    """
    market = arguments(tmp_path, source)["market"]
    axis = market["q"].removeprefix("distribution")[:3]
    assert market == {
        "like": "dict",
        "q": f"distribution{axis} as array",
        "w": f"rising numbers{axis} in 10.0..60.0 as array",
        "c": "15.0..60.0",
    }


def test_a_seed_does_not_make_random_code_comparable(tmp_path):
    source = """
    import random
    def jitter(reward):
        return reward + random.Random(0).random()
    """
    assert "never compared by seed" in settled(tmp_path, source)["jitter"].doubt


def test_a_set_may_come_in_any_order_and_infinity_is_a_result(tmp_path):
    source = """
    def gains(rewards):
        return {t for t, r in enumerate(rewards) if r > 0}, [r if r > 0 else -float("inf") for r in rewards]
    """
    assignment = started(tmp_path, source)
    backwards = source.replace("{t for", "[t for").replace("if r > 0},", "if r > 0][::-1],")
    assert not lost(assignment, backwards)
    assert lost(assignment, source.replace("-float", "float")) == {"gains"}
    assert lost(assignment, source.replace("{t for", "{t + 1 for")) == {"gains"}


def test_a_function_that_only_plays_is_judged_against_the_solution(tmp_path):
    source = """
    def total(env, policy):
        s, G, over = env.reset()[0], 0.0, False
        while not over:
            s, r, terminated, truncated, _ = env.step(policy[s])
            G, over = G + r, terminated or truncated
        return G
    """
    assignment = started(tmp_path, source)
    assert not lost(assignment, source.replace("env.reset()[0]", "env.reset(seed=1)[0]"))
    assert lost(assignment, source.replace("terminated or truncated", "terminated")) == {"total"}


def test_ignoring_done_is_wrong_only_where_the_file_explains_it(tmp_path):
    source = '''
    def ahead(P, V, s, a, gamma):
        """Nothing is earned after done."""
        return sum(p * (r + gamma * V[s2] * (not done)) for p, s2, r, done in P[s][a])
    '''
    careless = source.replace(" * (not done)", "")
    assert lost(started(tmp_path, source), careless) == {"ahead"}
    assert not settled(tmp_path, source.replace("Nothing is earned after done.", "Q."))[
        "ahead"
    ].declared.stale_terminals


def test_an_agent_may_store_its_table_in_its_own_way(tmp_path):
    source = """
    class Agent:
        def __init__(self, actions, alpha=0.5, gamma=0.9):
            self.actions, self.alpha, self.gamma = actions, alpha, gamma
            self._q = {}
        def get_q(self, state, action):
            return self._q.get((state, action), 0.0)
        def learn(self, state, action, reward, next_state, done):
            future = 0.0 if done else max(self.get_q(next_state, a) for a in self.actions)
            old = self.get_q(state, action)
            self._q[state, action] = old + self.alpha * (reward + self.gamma * future - old)
    """
    by_action = (
        source.replace("self._q = {}", "self.memory = {a: {} for a in actions}")
        .replace("self._q.get((state, action), 0.0)", "self.memory[action].get(state, 0.0)")
        .replace("self._q[state, action]", "self.memory[action][state]")
    )
    assignment = started(tmp_path, source)
    assert not lost(assignment, by_action)
    assert lost(assignment, by_action.replace("else max(", "else min(")) == {"Agent.learn"}


def test_only_what_all_lists_is_an_exercise(tmp_path):
    source = """
    __all__ = ["spread"]
    def top(rewards):
        return max(rewards)
    def spread(rewards):
        return top(rewards) - min(rewards)
    """
    assert list(settled(tmp_path, source)) == ["spread"]


@pytest.mark.parametrize(
    "first, last",
    [
        ("int(np.argmax(totals))", "1 - int(np.argmax(totals[::-1]))"),
        ("max((0, 1), key=lambda i: totals[i])", "max((1, 0), key=lambda i: totals[i])"),
    ],
)
def test_a_tie_that_no_nudge_breaks_is_not_judged(tmp_path, first, last):
    source = f"""
    import numpy as np
    def better_way(rewards):
        totals = [sum(rewards), sum(reversed(rewards))]
        return totals[0], {first}
    """
    assignment = started(tmp_path, source)
    assert not lost(assignment, source.replace(first, last))
    assert lost(assignment, source.replace("totals[0],", "-totals[0],")) == {"better_way"}

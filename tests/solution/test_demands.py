"""What an instructor's text demands beyond the right result is judged, and only if the text demands it."""

import textwrap

import pytest

from tests.solution.helpers import lost, marked, settled, started

SOLUTION = '''
import math, random
import numpy as np

def centred(values):
    """values: list of floats. Subtract their mean. Do not modify the input."""
    mean = sum(values) / len(values)
    return [x - mean for x in values]

def best(q):
    """The greedy action for a list of action values. Ties go to the lowest index."""
    return q.index(max(q))

def any_best(q):
    """The greedy action for a list of action values. Break ties at random."""
    return random.choice([a for a, x in enumerate(q) if x == max(q)])

def log_partition(logits):
    """logits: list of floats. It must not overflow."""
    top = max(logits)
    return top + math.log(sum(math.exp(x - top) for x in logits))

def sample(probs, rng):
    """Draw an action from the array probs, with the numpy Generator rng."""
    return int(rng.choice(len(probs), p=probs))
'''
ANOTHER_WAY = """
import numpy as np
def centred(values): return np.array(values) - np.mean(values)
def best(q): return np.argmax(q)
def any_best(q): return max(np.random.permutation(len(q)), key=q.__getitem__)
def log_partition(logits): return np.logaddexp.reduce(logits)
def sample(probs, rng): return np.searchsorted(np.cumsum(probs), 1 - rng.random())
"""
CARELESS = """
import math
import numpy as np
def centred(values):
    values[:] = np.array(values) - np.mean(values)
    return values
def best(q): return len(q) - 1 - np.argmax(q[::-1])
def any_best(q): return np.argmax(q)
def log_partition(logits): return math.log(sum(map(math.exp, logits)))
def sample(probs, rng): return rng.integers(len(probs))
"""


@pytest.fixture(scope="module")
def demanding(tmp_path_factory):
    return started(tmp_path_factory.mktemp("demands"), SOLUTION)


def test_right_work_that_draws_in_another_way_meets_them(demanding):
    assert lost(demanding, ANOTHER_WAY) == set()


def test_each_breach_costs_marks(demanding):
    grade = marked(demanding, CARELESS)
    failed = [check for check in grade.checks if check.score < check.points]
    assert {check.name for check in failed} == {"centred", "best", "any_best", "log_partition", "sample"}
    assert "ties-not-random" in repr(failed)
    assert "It changed values, which must be left as it was." in repr(failed)


@pytest.mark.parametrize(
    "said, rule",
    [
        ("", ""),
        ("Ties may go either way, e.g. to the first.", ""),
        ("Break ties towards the first action.", "first"),
        ("Break ties towards the last action.", ""),  # The solution itself does not.
    ],
)
def test_a_tie_rule_must_be_both_stated_and_kept(tmp_path, said, rule):
    source = f'def best(q):\n    """q: list of action values. {said}"""\n    return q.index(max(q))'
    assert settled(tmp_path, source)["best"].declared.ties == rule


@pytest.mark.slow
def test_a_solver_that_ignores_done_is_caught_where_terminals_are_not_said_to_absorb(tmp_path):
    source = textwrap.dedent('''
    def value_iteration(P, gamma, tol):
        """P[s][a] lists (p, s2, r, done). When done is set, no future value counts."""
        V = [0.0] * len(P)
        while True:
            old, V = V, [
                max(sum(p * (r + gamma * V[s2] * (not done)) for p, s2, r, done in P[s][a]) for a in P[s])
                for s in range(len(P))
            ]
            if max(abs(x - y) for x, y in zip(old, V)) < tol:
                return V
    ''')
    assignment = started(tmp_path, source)
    assert lost(assignment, source) == set()
    assert lost(assignment, source.replace(" * (not done)", "")) == {"value_iteration"}


def test_outcomes_of_probability_0_are_listed_where_the_text_allows_them(tmp_path):
    source = textwrap.dedent('''
    def successors(P, s):
        """The states that follow s with positive probability. P[s][a] lists (p, s2, r, done)."""
        return {s2 for a in P[s] for p, s2, r, done in P[s][a] if p > 0}
    ''')
    assert lost(started(tmp_path, source), source.replace(" if p > 0", "")) == {"successors"}


def test_a_random_result_with_endless_values_is_refused(tmp_path):
    source = "import random\ndef noisy(reward):\n    return random.gauss(reward, 1)"
    assert "never compared by seed" in settled(tmp_path, source)["noisy"].doubt


def test_the_opening_of_the_file_speaks_for_every_function(tmp_path):
    source = '''
        """States are strings. A terminal has no actions. Updates are made in place."""
        def sweep(U, T, R, gamma):
            def expected(s, a):
                return sum(p * U[t] for t, p in T[s][a].items())
            return {s: R[s] + gamma * max((expected(s, a) for a in T[s]), default=0) for s in T}
        def td(V, s, r, s2, alpha, gamma):
            delta = r + gamma * V[s2] - V[s]
            V[s] += alpha * delta
            return delta
        def _names(n):
            return [f"room {i}" for i in range(n)]
        '''
    found = settled(tmp_path, source)
    assert found["sweep"].declared.terminal_rewards and list(found["td"].declared.changes) == ["V"]


def test_none_is_asked_for_at_terminals_and_passed_where_it_picks_a_rule(tmp_path):
    source = '''
        def greedy(P, V, gamma):
            """P[s][a] lists (p, s2, r). The best action of each state. Terminal states map to None."""
            def worth(s, a):
                return sum(p * (r + gamma * V[s2]) for p, s2, r in P[s][a])
            return {s: max(P[s], key=lambda a: worth(s, a), default=None) for s in P}
        def moved(estimate, reward, count, step_size=None):
            """By 1 / count, unless a step size is given."""
            return estimate + (1 / count if step_size is None else step_size) * (reward - estimate)
        '''
    assignment = started(tmp_path, source)
    assert lost(assignment, source) == set()
    careless = source.replace("for s in P}", "for s in P if P[s]}").replace("(1 / count", "(count")
    assert lost(assignment, careless) == {"greedy", "moved"}
    assert "which should map to None" in marked(assignment, careless).checks[0].feedback


def test_traces_must_be_replaced_where_the_text_says_so(tmp_path):
    source = '''
        import numpy as np
        def td_lambda(env, policy, n_states, episodes, lam, alpha, gamma):
            """Use replacing traces. env.step gives four values."""
            V = np.zeros(n_states)
            for _ in range(episodes):
                z, s, done = np.zeros(n_states), env.reset(), False
                while not done:
                    s2, r, done, _ = env.step(policy(s))
                    z[s] = 1
                    V += alpha * (r + (0 if done else gamma * V[s2]) - V[s]) * z
                    z, s = gamma * lam * z, s2
            return V
        '''
    assignment = started(tmp_path, source)
    assert lost(assignment, source) == set()
    accumulating = marked(assignment, source.replace("z[s] = 1", "z[s] += 1"))
    assert (accumulating.checks[0].mistakes, accumulating.score) == (("accumulating-traces",), 4)

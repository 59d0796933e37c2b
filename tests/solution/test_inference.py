"""Each file is a fragment in one course's conventions. What is settled on must be what its author meant."""

import pytest

from autograder.cli import main
from tests.solution.helpers import SPREAD, settled, surveyed, written

SWEEP = """
import numpy as np
def one(A, B, w, z=0.9):
    '''A holds the transition probabilities and B the rewards. w has the current values.'''
    return (B + z * (A @ w).T).max(axis=1)
"""


def test_axes_are_found_by_running_and_not_by_spelling(tmp_path):
    found = settled(tmp_path, SWEEP)["one"].declared
    assert (found.algorithm, found.returns) == ("bellman_sweep", "values")
    assert found.arguments == {
        "A": "probability[a, s, s2] as array",
        "B": "reward[s, a] as array",
        "w": "value[s] as array",
        "z": "discount",
    }


def test_dicts_keyed_by_pair_and_results_in_any_order(tmp_path):
    source = """
    def solve(states, actions, model, gamma, theta=1e-6):
        V, n = {s: 0.0 for s in states}, 0
        def q(s, a): return sum(p * (r + gamma * V[t]) for t, p, r in model[s, a])
        while True:
            old, V, n = V, {s: max(q(s, a) for a in actions) for s in states}, n + 1
            if max(abs(V[s] - old[s]) for s in states) < theta:
                return n, {s: max(actions, key=lambda a: q(s, a)) for s in states}, V
    """
    found = settled(tmp_path, source)["solve"].declared
    assert (found.algorithm, found.returns) == ("value_iteration", ["ignored", "policy", "values"])
    assert found.arguments["model"] == "outcomes[s, a] of (s2, p, r)"


def test_an_object_of_the_files_own_class_with_rewards_by_state(tmp_path):
    source = """
    class World:
        def __init__(self, states, actions, transitions, reward, gamma):
            self.states, self.actions, self.T = states, actions, transitions
            self.R, self.gamma = reward, gamma
    def sweep(mdp, U):
        ahead = lambda s, a: sum(p * U[t] for p, t in mdp.T[s][a])
        return {s: mdp.R[s] + mdp.gamma * max(ahead(s, a) for a in mdp.actions) for s in mdp.states}
    """
    found = surveyed(tmp_path, source)
    (sweep,) = found.functions
    assert sweep.declared.algorithm == "bellman_sweep" and found.given == ["World"]
    assert sweep.declared.arguments["mdp"]["class"] == "World"
    assert sweep.declared.arguments["mdp"]["reward"] == "reward[s] as dict"


def test_a_method_that_changes_its_table(tmp_path):
    source = """
    import numpy as np
    class Agent:
        def __init__(self, n_states, n_actions, lr, gamma, epsilon=0.1):
            self.Q, self.lr, self.gamma = np.zeros((n_states, n_actions)), lr, gamma
        def learn(self, s, a, r, s2, a2):
            self.Q[s, a] += self.lr * (r + self.gamma * self.Q[s2, a2] - self.Q[s, a])
    """
    found = settled(tmp_path, source)["Agent.learn"].declared
    assert (found.algorithm, found.changes) == ("sarsa_update", {"Q": "q_table"})
    assert found.holding == {"Q": "q[s, a] as array"}


def test_a_loop_is_held_to_no_more_than_the_solution_does(tmp_path):
    source = """
    import random
    def train(env, episodes, alpha, gamma, epsilon):
        Q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
        for _ in range(episodes):
            s, done = env.reset(), False
            while not done:
                a = env.action_space.sample() if random.random() < epsilon else Q[s].index(max(Q[s]))
                s2, r, done, _ = env.step(a)
                Q[s][a] += alpha * (r + gamma * max(Q[s2]) - Q[s][a])
                s = s2
        return Q
    """
    found = settled(tmp_path, source)["train"].declared
    assert (found.algorithm, found.arguments["env"], found.accepts) == (
        "q_learning",
        "old_gym_env",
        ["terminal-rows"],
    )


def test_a_known_mistake_in_the_solution_is_named(tmp_path):
    source = """
    def q_update(Q, s, a, r, s2, done, alpha, gamma):
        return Q[s][a] + alpha * (r + gamma * max(Q[s2].values()) - Q[s][a]) if done in (0, 1) else None
    """
    assert "bootstraps-past-terminal" in settled(tmp_path, source)["q_update"].warning


def test_any_other_function_is_judged_against_the_solution(tmp_path):
    found = settled(tmp_path, SPREAD)["spread"]
    assert (found.declared.algorithm, found.declared.returns) == ("own", ["exact", "exact"])
    assert not found.doubt and not found.warning


@pytest.mark.parametrize(
    ("source", "key", "words"),
    [
        (
            "import random\ndef noisy(q):\n    return [x + random.random() for x in q]",
            "algorithm",
            "random numbers",
        ),
        ("def odd(zork):\n    return zork['k'][3].upper()", "k", "Fill in `k`"),
    ],
)
def test_what_is_unsure_exits_2_and_names_the_line(tmp_path, capsys, source, key, words):
    assert main(["new", str(tmp_path / "hw"), "--from", str(written(tmp_path, source))]) == 2
    error = capsys.readouterr().err
    line = int(error.partition(", line ")[2].partition(":")[0])
    lines = (tmp_path / "hw" / "assignment.yaml").read_text().split("\n")
    assert words in error and lines[line - 1].strip().startswith(f'{key}: "?"')
    assert main(["build", str(tmp_path / "hw"), "-o", str(tmp_path / "out")]) == 2
    assert f"line {line}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("source", "words"), [("def f(:", "line 1: this is not valid"), ("x = 1", "no public function")]
)
def test_an_unusable_file_writes_nothing(tmp_path, capsys, source, words):
    assert main(["new", str(tmp_path / "hw"), "--from", str(written(tmp_path, source))]) == 2
    assert words in capsys.readouterr().err and not (tmp_path / "hw").exists()


def test_a_terminal_keeps_its_reward_where_the_solution_gives_it_one(tmp_path):
    source = """
    def sweep(mdp, U):
        ahead = lambda s, a: sum(p * U[t] for p, t in mdp.T(s, a))
        best = lambda s: max((ahead(s, a) for a in mdp.actions(s)), default=0)
        return {s: mdp.R(s) + mdp.gamma * best(s) for s in mdp.states}
    """
    (sweep,) = surveyed(tmp_path, source).functions
    assert sweep.declared.algorithm == "bellman_sweep" and sweep.declared.terminal_rewards
    zero_at_terminals = source.replace("best(s) for s", "best(s) if mdp.actions(s) else 0 for s")
    (sweep,) = surveyed(tmp_path, zero_at_terminals).functions
    assert sweep.declared.named and not sweep.declared.terminal_rewards


def test_an_agents_table_lacks_unseen_pairs_if_the_solution_copes(tmp_path):
    source = """
    class Base:
        "Given."
        def __init__(self, legal_actions):
            self.legal_actions, self.q = legal_actions, {}
        def get(self, state, action):
            return self.q.get((state, action), 0.0)
    class Agent(Base):
        def spread(self, state):
            values = [self.get(state, a) for a in self.legal_actions(state)]
            return max(values) - min(values)
    """
    found = surveyed(tmp_path, source)
    assert found.given == ["Base"]
    assert [each.declared.holding for each in found.functions] == [{"q": "q[s, a] as sparse dict"}]


def test_comments_outweigh_greek_letters_and_a_course_may_minimise(tmp_path):
    source = """
    # We minimise.
    #   g : (n, m) array of stage costs;  alpha in (0, 1) is the discount.
    import numpy as np
    def operator(P, g, J, alpha):
        return (g + alpha * np.einsum("uij,j->iu", P, J)).min(axis=1)
    """
    (operator,) = surveyed(tmp_path, source).functions
    assert not operator.warning and operator.declared.algorithm == "own"
    assert operator.declared.arguments["g"] == "reward[s, a] as array"
    assert operator.declared.arguments["alpha"] == "discount"


def test_a_choice_that_is_only_sometimes_random_is_not_judged_by_seed(tmp_path):
    source = """
    import numpy as np
    def thompson(successes, failures):
        return int(np.argmax(np.random.beta(np.asarray(successes) + 1, np.asarray(failures) + 1)))
    """
    (thompson,) = surveyed(tmp_path, source).functions
    assert thompson.declared.random and not thompson.doubt

"""zip() and numpy run on inputs that the exercise never meant. No student may be marked on those."""

import pytest

from autograder.base.errors import UsageError
from autograder.cli import main
from autograder.solution.accounting import with_accounts
from autograder.solution.entry import Declared
from autograder.solution.relations import stated_relations
from tests.solution.helpers import edited, lost, settled, started, written


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Blocks of equal size (k divides n).", ["n % k == 0"]),
        ("`n` must be a multiple of `k`.", ["n % k == 0"]),
        ("n: an even integer", ["n % 2 == 0"]),
        ("Here 1 <= k <= n.", ["1 <= k", "k <= n"]),
        ("k is less than n.", ["k < n"]),
        ("k is no larger than the number of rewards.", ["k <= len(rewards)"]),
        ("k never exceeds n.", ["k <= n"]),
        ("Do not assume that k < n.", []),
        ("k > n gives 0.", []),
        ("It is 0 for k > n.", []),
        ("Stop when it is full (k is a divisor of n).", ["n % k == 0"]),
        ("k (int): at most n", ["k <= n"]),
        ("The features for k in 0..n-1.", ["0 <= k <= n-1"]),
        ("If k > n, return 0.", []),
        ("n need not be a multiple of k.", []),
        ("k may be larger than n.", []),
        ("Return whether k < n.", []),
        ("Here 2 * k < n.", ["2 * k < n"]),
        ("Here 2 * k + 1 < n.", []),
        ("Assume len(rewards) >= n * k.", ["len(rewards) >= n * k"]),
        ("k divides n - 1.", ["(n - 1) % k == 0"]),
    ],
)
def test_a_precondition_is_told_from_a_case_to_handle(text, expected):
    assert stated_relations(text, ["n", "k"], ["rewards"]) == expected


BATCHES = '''
def batches(n_samples, batch_size):
    """Where each batch starts. batch_size divides n_samples."""
    return list(range(0, n_samples, batch_size))
'''


def test_a_student_may_rely_on_a_stated_relation(tmp_path):
    assignment = started(tmp_path, BATCHES)
    student = "def batches(n, size):\n    return [i * {} for i in range(n // size)]"
    assert lost(assignment, student.format("size")) == set()
    assert lost(assignment, student.format("2")) == {"batches"}
    with pytest.raises(UsageError, match="'batch' is not an argument"):
        edited(tmp_path, ("% batch_size ==", "% batch =="))


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (BATCHES.replace("batch_size divides n_samples", "Assume batch_size suits n_samples"), "`assumes`"),
        ("import numpy as np\ndef ranked(q, price):\n    return np.argsort(q - price)", "`price`"),
        ("def gap(Q, baseline):\n    return (Q - baseline).max(axis=1)", "`baseline`"),
    ],
)
def test_what_no_run_can_settle_is_asked(tmp_path, capsys, source, words):
    assert main(["new", str(tmp_path / "hw"), "--from", str(written(tmp_path, source))]) == 2
    assert f"Fill in {words}" in capsys.readouterr().err


def test_zipped_sequences_are_equally_long_unless_a_further_entry_is_read(tmp_path):
    source = """
        def surprises(episode, V):
            return [r - V[s] for s, r in zip(episode["states"], episode["rewards"])]
        def errors(rewards, values):
            return [r + v2 - v for r, v, v2 in zip(rewards, values[:-1], values[1:])]
        """
    found = {name: each.declared.arguments for name, each in settled(tmp_path, source).items()}
    assert found["surprises"]["episode"]["states"] == "episode of s"
    assert found["errors"]["values"].startswith("numbers[t + 1]")


def test_a_key_has_the_shape_with_which_another_function_makes_it(tmp_path):
    source = """
        import numpy as np
        def _empty(n_states, n_actions):
            size = np.zeros((n_states, n_actions))
            return {"fee": size, "gain": np.zeros((n_states, n_actions)), "tries": np.ones(n_actions)}
        def net(data):
            return data["gain"] - data["fee"] ** 2
        """
    data = settled(tmp_path, source)["net"].declared.arguments["data"]
    assert "[s, a]" in data["fee"] and "[s, a]" in data["gain"] and "[a]" in data["tries"]


def test_an_attribute_holds_what_another_method_stores_in_it(tmp_path):
    source = """
        class Planner:
            def __init__(self):
                self.model = {}
            def _store(self, s, a, r, s_next):
                self.model[s, a] = (s_next, r)
            def total(self):
                return sum(outcome[1] for outcome in self.model.values()) / len(self.model)
            def scaled(self, gamma):
                return gamma * self.total()
        """
    assert settled(tmp_path, source)["Planner.scaled"].declared.holding == {"model": "steps[s, a] of (s2, r)"}


def test_an_option_that_changes_the_result_is_tested(tmp_path):
    source = """
        def episode_return(rewards, gamma, skip=0):
            return sum(gamma**t * r for t, r in enumerate(rewards[skip:]))
        """
    declared = settled(tmp_path, source)["episode_return"].declared
    assert declared.algorithm == "own" and declared.arguments["skip"] != "default"


@pytest.mark.parametrize(
    ("stats", "right", "expected"),
    [
        (([1], [2.0]), "(ignored, episode_rewards)", "(ignored, episode_rewards)"),
        ({"steps": [1], "loss": [0.5]}, "{steps=episode_lengths}", "{steps=episode_lengths}"),
        ([1], "episode_lengths", "episode_lengths"),
        (([1], [2.0]), "", "ignored"),
    ],
)
def test_accounts_are_found_inside_a_record(stats, right, expected):
    loop = Declared("sarsa", "sarsa", returns=["q_table", "ignored"])
    found = with_accounts(loop, ({}, stats), lambda each: each.returns[1] == right)
    assert found.returns == ["q_table", expected] and found.results() == [(0, "q_table")]


def test_a_second_table_is_not_taken_for_the_list_of_states(tmp_path):
    source = """
        import numpy as np
        def behaviour_action(QA, QB, state, epsilon):
            if np.random.rand() < epsilon:
                return int(np.random.randint(QA.shape[1]))
            return int(np.argmax(QA[state] + QB[state]))
        """
    assert settled(tmp_path, source)["behaviour_action"].declared.arguments["QB"] == "other_q[s, a] as array"


def test_a_flag_is_not_taken_for_a_table_that_is_always_true(tmp_path):
    source = """
        "The caller's arrays must be left as they were."
        def sarsa_lambda_update(Q, E, s, a, r, s_prime, a_prime, terminal, eta, gamma, lam):
            delta = r + (0.0 if terminal else gamma * Q[s_prime, a_prime]) - Q[s, a]
            E = gamma * lam * E
            E[s, a] = 1.0
            return Q + eta * delta * E
        """
    found = settled(tmp_path, source)["sarsa_lambda_update"]
    assert (found.warning, found.declared.arguments["terminal"]) == ("", "done")
    assert found.declared.unchanged == ["Q", "E"]


def test_what_fills_a_row_or_is_said_to_have_rows_is_that_large(tmp_path):
    source = """
        import numpy as np
        def countdown(costs, final, T):
            J = np.zeros((T + 1, len(costs)))
            J[T] = final
            return J + costs[0]
        def msve(w, features, true_values, mu):
            "features has one row per state; mu sums to one."
            return float(mu @ (true_values - features @ w) ** 2)
        """
    found = {
        name: each.declared.arguments for name, each in settled(tmp_path, source).items() if not each.doubt
    }
    assert "[" in found["countdown"]["final"] and ", i]" in found["msve"]["features"]


def test_a_setting_that_a_method_never_reads_keeps_its_default(tmp_path):
    source = """
        class Agent:
            def __init__(self, actions, alpha=0.1, gamma=0.99, epsilon=0.2):
                self.actions, self.q = actions, {}
                self.alpha, self.gamma, self.epsilon = alpha, gamma, epsilon
            def learn(self, state, action, reward, next_state, done):
                future = 0.0 if done else max(self.q[next_state, a] for a in self.actions)
                self.q[state, action] += self.alpha * (reward + self.gamma * future - self.q[state, action])
            def _cool(self):
                self.epsilon = self.epsilon * 0.9
        """
    found = settled(tmp_path, source)["Agent.learn"]
    assert (found.warning, found.declared.made_with["gamma"]) == ("", "discount")

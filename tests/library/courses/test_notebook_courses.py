"""cs50_nim, udacity, dennybritz, practical_rl and alberta. Each fragment shows a habit of real files."""

import pytest

from autograder.assignment import load_assignment
from autograder.library import course_named
from tests.code.replay.helpers import changed, graded
from tests.sandbox.helpers import notebook
from tests.slow import slow_for


def adapter(course):
    """One right style, as the text of its adapter and the modules that it imports."""
    files = course_named(course).styles[0].files
    (path,) = {path for path in files.values() if path.parents[1].name == course}
    modules = {name: other.read_text(encoding="utf-8") for name, other in files.items() if other != path}
    return path.read_text(encoding="utf-8"), modules


def in_a_notebook(course, function, *cells):
    """The function as the later cells leave it, in a notebook under a name that the course does not use."""
    text, modules = adapter(course)
    return graded({"my work.ipynb": notebook(text, *cells), **modules}, course, function)


@pytest.mark.parametrize(
    "course", slow_for(["cs50_nim", "udacity", "dennybritz", "practical_rl", "alberta"], "dennybritz")
)
def test_a_right_style_gets_full_marks(course):
    files = {name: path.read_text("utf-8") for name, path in course_named(course).styles[0].files.items()}
    grade = graded(files, course, *load_assignment(course).functions)
    assert [check.feedback for check in grade.checks if check.score < check.points] == []
    assert grade.score > 0


@pytest.mark.parametrize(
    ("course", "function", "cell", "mistake"),
    [
        (
            "udacity",
            "policy_improvement",
            "right = policy_improvement\ndef policy_improvement(env, V, gamma=1): return right(env, V)",
            "discount-omitted",
        ),
        (
            "dennybritz",
            "q_learning",
            "def q_learning(env, n, discount_factor, alpha, epsilon):\n"
            "    return sarsa(env, n, discount_factor, alpha, epsilon)",
            "q-learning-uses-next-action",
        ),
        (
            "practical_rl",
            "QLearningAgent.get_value",
            "%%add_to QLearningAgent\ndef get_value(self, s): return max(0, *self.Q[s].values())",
            "zero",
        ),
        (
            "udacity",
            "policy_iteration",
            "right = policy_iteration\n"
            "def policy_iteration(env, gamma=1, theta=1e-8):\n"
            "    V = right(env, gamma, theta)[1]\n"
            "    return policy_improvement(env, V), V",
            "gamma-not-forwarded",
        ),
        (
            "dennybritz",
            "sarsa",
            "right = sarsa\n"
            "def sarsa(env, n, discount_factor, alpha, epsilon):\n"
            "    return right(env, n - 1, discount_factor, alpha, epsilon)",
            "run-length-wrong",
        ),
    ],
    ids=["udacity", "dennybritz", "practical_rl", "a helper's default", "one episode short"],
)
def test_a_mistake_is_named(course, function, cell, mistake):
    grade = in_a_notebook(course, function, cell)
    assert grade.score < grade.points
    assert any(mistake in name for name in grade.checks[0].mistakes)


def test_a_best_future_reward_floored_at_zero_is_named():
    text, modules = adapter("cs50_nim")
    text = changed(
        text, "return ours.q_learning_update(self.table", "value = ours.q_learning_update(self.table"
    )
    text = changed(text, "    def choose_action", "        return max(value, 0)\n\n    def choose_action")
    grade = graded({"nim.py": text, **modules}, "cs50_nim", "NimAI.best_future_reward")
    assert grade.checks[0].mistakes == ("next-max-floored-at-zero",)


@pytest.mark.parametrize(
    ("course", "function", "cell"),
    [
        (
            "udacity",
            "sarsa",
            "import check_test, gym\nright = sarsa\n"
            "def sarsa(env, n, alpha, gamma=1.0):\n"
            "    assert n >= 100 and globals()['env'] is env\n"
            "    Q = right(env, n, alpha, gamma)\n"
            "    assert not any(Q[47]) and env.s == 47\n"
            "    return Q\n"
            "env = gym.make('CliffWalking-v0')\ncheck_test.run_check(sarsa(env, 10**9, 0.1))",
        ),
        (
            "udacity",
            "value_iteration",
            "right = value_iteration\n"
            "def value_iteration(env, gamma=1, theta=1e-8):\n"
            "    V = right(env, gamma, theta)[1]\n"
            "    return policy_improvement(env, gamma * V), V",
        ),
        (
            "dennybritz",
            "policy_improvement",
            "def policy_improvement(env, policy_eval_fn=None, discount_factor=1.0):\n"
            "    policy = one_hot(ours.policy_iteration(env.P, discount_factor, 1e-3)[1], env.nA)\n"
            "    V, old = listed([0] * env.nS), 1\n"
            "    while abs(V - old).max() > 1e-3:\n"
            "        V, old = listed([ours.q_value(env.P, V, s, policy[s].argmax(), discount_factor)\n"
            "                         for s in env.P]), V\n"
            "    return policy, V",
        ),
        (
            "udacity",
            "mc_prediction_q",
            "right = mc_prediction_q\n"
            "def mc_prediction_q(env, n, generate_episode, gamma):\n"
            "    return right(env, n, generate_episode_from_limit_stochastic, gamma)",
        ),
        ("udacity", "mc_control", "mc_control_alpha = mc_control\ndel mc_control"),
        (
            "practical_rl",
            "QLearningAgent.update",
            "class QLearningAgent(QLearningAgent):\n"
            "    def __init__(self, alpha, epsilon, discount, get_legal_actions):\n"
            "        self.rates, self.Q = (alpha, discount), defaultdict(dict)\n"
            "        self.Q.default_factory = lambda: dict.fromkeys(get_legal_actions(0), 0.0)",
        ),
        (
            "alberta",
            "QLearningAgent",
            "from agent import BaseAgent\n"
            "class QLearningAgent(QLearningAgent, BaseAgent):\n"
            "    def agent_init(self, info):\n"
            "        super().agent_init(info | {'seed': agent_info['seed']})\n"
            "agent = QLearningAgent()",
        ),
        (
            "udacity",
            "mc_control",
            "right = mc_control\n"
            "def mc_control(env, n, alpha, gamma=1.0):\n"
            "    assert env.action_space.n == 2 and n > 100\n"
            "    return *right(env, n, alpha, gamma), 'scores'",
        ),
        (
            "alberta",
            "EpsilonGreedyAgent",
            "import copy\n"
            "class EpsilonGreedyAgent(EpsilonGreedyAgent):\n"
            "    def agent_step(self, reward, observation):\n"
            "        early = copy.deepcopy(self)\n"
            "        stale = super(type(self), early).agent_step(self.q_values[self.last_action], 0)\n"
            "        super().agent_step(reward, observation)\n"
            "        self.last_action = stale\n"
            "        return stale",
        ),
    ],
    ids=[
        "a plot of 100 episodes",
        "values that are already discounted",
        "a tolerance of its own",
        "the given dealer by its own name",
        "an older name",
        "legal actions by a function",
        "a global seed",
        "two actions, and scores to plot",
        "choosing before the update",
    ],
)
def test_a_courses_own_habit_costs_nothing(course, function, cell):
    grade = in_a_notebook(course, function, cell)
    assert grade.score == grade.points == 5, [check.feedback for check in grade.checks]


WALK = """\
import ours
import numpy as np
from collections import defaultdict
from scipy.special import softmax
from scipy.stats import bernoulli
def q_learning(env, n, alpha, gamma):
    Q = {first}
    for _ in range(n):
        s, done = env.reset(), False
        while not done:
            s2, r, done, _ = env.step(a := {choice})
            rows = {{t: dict(enumerate(Q[t])) for t in (s, s2)}}
            Q[s][a], s = ours.q_learning_update(rows, s, a, r, s2, {ends}, alpha, gamma), s2
    return Q"""


def walked(first="defaultdict(lambda: np.zeros(4))", choice="np.random.randint(4)", ends="done"):
    source = WALK.format(first=first, choice=choice, ends=ends)
    return graded(
        {"td.ipynb": notebook(source), "ours.py": adapter("udacity")[1]["ours.py"]}, "udacity", "q_learning"
    )


@pytest.mark.parametrize(
    "choices",
    [
        {"first": "defaultdict(lambda: np.random.rand(4))"},
        {"first": "np.full((48, 4), -10.0)"},
        {"first": "defaultdict(lambda: [5.0] * 4, {47: [0.0] * 4})", "ends": "False"},
        {"choice": "env.action_space.sample()"},
        {"choice": "env.action_space.sample() if bernoulli.rvs(0.5) else softmax(Q[s]).argmax()"},
    ],
    ids=str,
)
def test_first_values_and_the_four_actions_may_be_typed_in(choices):
    grade = walked(**choices)
    assert grade.score == grade.points, grade.checks[0].feedback


@pytest.mark.parametrize(
    ("choices", "mistake"),
    [
        ({"first": "defaultdict(lambda: np.random.rand(4))", "ends": "False"}, "terminal-value-not-zero"),
        ({"choice": "np.argmax(Q[s])"}, "epsilon-ignored"),
        ({"choice": "np.random.randint(0, 3)"}, "random-range-off-by-one"),
        ({"ends": "done and env.step(0)"}, "steps-past-terminal"),
    ],
    ids=str,
)
def test_what_those_choices_do_not_excuse(choices, mistake):
    grade = walked(**choices)
    assert grade.score < grade.points and mistake in grade.checks[0].mistakes


def test_a_function_that_another_notebook_gives_earns_nothing():
    text, modules = adapter("dennybritz")
    given = notebook(
        "def q_learning(): return 1 + 1", text[text.index("def make_") : text.index("def _learned")]
    )
    files = {"Q-Learning.ipynb": given, **modules}
    assert graded(files, "dennybritz", "make_epsilon_greedy_policy").checks[0].verdict == "missing"


def test_a_bonus_task_may_rewrite_an_exercise():
    cells = "get_action_value(None, {}, 0, 0, 1)", "def get_action_value(*given): return 0"
    grade = in_a_notebook("practical_rl", "get_action_value", *cells)
    assert grade.score == grade.points
    assert any("We graded the first one that you used" in note for note in grade.notes)


def test_an_untouched_starter_is_not_written_yet():
    starter = (
        "import numpy as np\n"
        "def sarsa(env, episodes, alpha, gamma=1.0):\n"
        "    Q = np.zeros([env.nS, env.nA]) / env.nA\n"
        "    for i in range(1, episodes + 1):\n"
        "        if i % 100 == 0:\n"
        "            print(i)\n"
        "    return Q"
    )
    grade = graded({"Temporal_Difference.ipynb": notebook(starter)}, "udacity", "sarsa")
    assert {check.verdict for check in grade.checks if check.points} == {"missing"}
    begun = starter.replace("print(i)", "env.step(0)")
    grade = graded({"Temporal_Difference.ipynb": notebook(begun)}, "udacity", "sarsa")
    assert "We ran" in grade.checks[0].feedback


def test_a_fault_is_not_blamed_on_another_notebooks_copy_of_a_helper():
    text, modules = adapter("dennybritz")
    wrong = "def sarsa(env, *given, **more): return make_epsilon_greedy_policy({}, 0, 1)[env]"
    files = {"SARSA.ipynb": notebook(text, wrong), **modules}
    grade = graded(files, "dennybritz", "make_epsilon_greedy_policy", "sarsa")
    assert not any("relies on" in check.feedback for check in grade.checks)


@pytest.mark.parametrize(
    "check",
    [
        "[policy[s] + '' for s in policy if mdp.is_terminal(s)]",
        "[mdp.get_next_states(s, a) for s, a in policy.items()]",
    ],
    ids=["an empty string", "no entry"],
)
def test_a_policy_may_hold_anything_at_a_terminal(check):
    cell = (
        "right = compute_vpi\n"
        f"def compute_vpi(mdp, policy, gamma):\n    {check}\n    return right(mdp, policy, gamma)"
    )
    grade = in_a_notebook("practical_rl", "compute_vpi", cell)
    assert grade.score == grade.points, grade.checks[0].feedback


@pytest.mark.parametrize(
    ("course", "function", "cell", "mistake"),
    [
        (
            "alberta",
            "EpsilonGreedyAgent",
            "def _action(row, epsilon):\n"
            "    return random.choice([*row]) if random.random() < epsilon else max(row, key=row.get)",
            "ties-not-random",
        ),
        (
            "practical_rl",
            "QLearningAgent.get_best_action",
            "class QLearningAgent(QLearningAgent):\n"
            "    def __init__(self, alpha, epsilon, discount, legal):\n"
            "        self.Q, self.legal = defaultdict(lambda: defaultdict(float)), legal\n"
            "    def get_best_action(self, s): return max(self.legal(s), key=self.Q[s].__getitem__)",
            "no-actions-crash",
        ),
    ],
    ids=["ties", "no legal actions"],
)
def test_what_a_starter_asks_for_beside_the_result_is_a_slip(course, function, cell, mistake):
    grade = in_a_notebook(course, function, cell)
    assert (grade.score, grade.checks[0].mistakes) == (4, (mistake,))
    passed, _, count, *_ = grade.checks[0].feedback.split()
    assert int(passed) < int(count)


def test_policy_iteration_may_not_stop_because_its_first_values_are_zero():
    cell = (
        "right = policy_iteration\n"
        "def policy_iteration(mdp, gamma, num_iter, min_difference):\n"
        "    first = {s: a for s in mdp.get_all_states() for a in mdp.get_possible_actions(s)[:1]}\n"
        "    V, (best, policy) = compute_vpi(mdp, first, gamma), right(mdp, None, gamma, 0, min_difference)\n"
        "    return best if any(V.values()) else V, policy"
    )
    grade = in_a_notebook("practical_rl", "policy_iteration", cell)
    assert grade.score < grade.points and "'hall'" in grade.checks[0].feedback


def test_a_policy_left_as_zeros_is_not_called_action_values():
    cell = (
        "right = value_iteration\n"
        "def value_iteration(env, theta, discount_factor):\n"
        "    return [[0.0] * env.nA] * env.nS, right(env, theta, discount_factor)[1]"
    )
    grade = in_a_notebook("dennybritz", "value_iteration", cell)
    assert (grade.score, grade.checks[0].mistakes) == (2, ("policy-never-extracted",))


def test_code_that_reads_another_cells_variable_is_wrong_and_not_unwritten():
    cells = "rewards = [0.0, 0.0]", "def get_action_value(mdp, V, s, a, gamma): return sum(rewards) * gamma"
    check = graded({"vi.ipynb": notebook(*cells)}, "practical_rl", "get_action_value").checks[0]
    assert check.verdict == "wrong_answer" and "It reads rewards from another cell" in check.feedback


def test_a_faulty_policy_evaluation_costs_its_caller_nothing():
    cell = (
        "right, solved = policy_evaluation, policy_iteration\n"
        "def policy_evaluation(env, policy, gamma=1, theta=1e-8):\n"
        "    return right(env, policy, gamma, theta) ** 2 + 1\n"
        "def policy_iteration(env, gamma=1, theta=1e-8):\n"
        "    policy = solved(env, gamma, theta)[0]\n"
        "    return policy, policy_evaluation(env, policy, gamma, theta)"
    )
    text, modules = adapter("udacity")
    files = {"dp.ipynb": notebook(text, cell), **modules}
    grade = graded(files, "udacity", "policy_evaluation", "policy_iteration")
    assert {check.name for check in grade.checks if check.score < check.points} == {"policy_evaluation"}


def test_a_faulty_get_best_action_costs_its_callers_nothing():
    cell = (
        "import random\n"
        "class QLearningAgent(QLearningAgent):\n"
        "    def get_legal_actions(self, s): return list(self.Q[s])\n"
        "    def get_best_action(self, s): return random.choice([0, min(self.Q[s], key=self.Q[s].get)])\n"
        "    def get_action(self, s):\n"
        "        explores = random.random() < self.epsilon\n"
        "        return random.choice(list(self.Q[s])) if explores else self.get_best_action(s)"
    )
    text, modules = adapter("practical_rl")
    names = "QLearningAgent.get_best_action", "QLearningAgent.get_action", "play_and_train"
    grade = graded({"homework.ipynb": notebook(text, cell), **modules}, "practical_rl", *names)
    assert {check.name for check in grade.checks if check.score < check.points} == {names[0]}


def test_a_plain_mean_for_an_expectation_is_wrong_and_not_unwritten():
    cell = "%%add_to EVSarsaAgent\ndef get_value(self, s): return sum(self.Q[s].values()) / len(self.Q[s])"
    check = in_a_notebook("practical_rl", "EVSarsaAgent.get_value", cell).checks[0]
    assert check.verdict == "wrong_answer" and "expectation-is-plain-mean" in check.mistakes

"""holberton, cs7646 and cs747. Each wrong file is a kind that real ones show, made from our own adapters."""

import pytest

from autograder.assignment import load_assignment
from autograder.audit.right import try_styles
from autograder.library import course_named
from tests.code.replay.helpers import changed, graded


def adapter_with(course, old, new):
    files = {
        name: path.read_text(encoding="utf-8") for name, path in course_named(course).styles[0].files.items()
    }
    return {name: text if name == "ours.py" else changed(text, old, new) for name, text in files.items()}


@pytest.mark.parametrize("course", ["holberton", "cs7646", "cs747"])
def test_right_styles_get_full_marks(course):
    tried = try_styles(load_assignment(course))
    assert tried and all(style.score == style.points > 0 for style in tried)


@pytest.mark.parametrize(
    ("course", "function", "old", "new", "mistake"),
    [
        ("holberton", "train", 'r = -1 if env.desc.flat[s2] == b"H" else r', "pass", "hole-penalty-missing"),
        ("holberton", "train", "epsilon - epsilon_decay *", "epsilon - 0 *", "epsilon-not-decayed"),
        ("cs7646", "QLearner", "self.rar *= self.radr", "pass", "epsilon-not-decayed"),
        (
            "cs747",
            "KL_UCB",
            "ours.kl_bound(wins / n, n, log)",
            "ours.hoeffding_bound(wins / n, n, 2 * log)",
            "bound-is-not-kl",
        ),
        (
            "cs747",
            "Thompson_Sampling",
            "1 + wins, 1 + n - wins",
            "1 + n - wins, 1 + wins",
            "wins-and-losses-swapped",
        ),
    ],
)
def test_a_mistake_is_named(course, function, old, new, mistake):
    grade = graded(adapter_with(course, old, new), course, function)
    assert mistake in grade.checks[0].mistakes and grade.score < grade.points


@pytest.mark.parametrize("constant", [0.5, 2, 4])
def test_any_usual_ucb_constant_is_right(constant):
    files = adapter_with(
        "cs747", "hoeffding_bound(wins / n, n, log)", f"hoeffding_bound(wins / n, n, {constant} * log)"
    )
    assert graded(files, "cs747", "UCB").score == 5


def test_a_learner_from_before_dyna_loses_only_those_marks():
    files = adapter_with("cs7646", "dyna=0, verbose=False):", "verbose=False):\n        dyna = 0")
    grade = graded(files, "cs7646", "QLearner", "QLearner.dyna")
    assert grade.score == 15 and {check.verdict for check in grade.checks if "dyna" in check.name} == {
        "missing"
    }


@pytest.mark.parametrize("actions", [3, 4])
def test_a_typed_in_range_of_actions_does_not_cost_dyna_its_marks(actions):
    explores = f"random.randrange({actions}) if random.random() < self.rar else "
    chooses = "ours.epsilon_greedy_action(self.q[s], {})"
    files = adapter_with("cs7646", chooses.format("self.rar"), explores + chooses.format(0))
    assert graded(files, "cs7646", "QLearner").score < 15
    assert graded(files, "cs7646", "QLearner.dyna").score == 5


def test_the_pair_from_reset_used_as_a_state_is_not_called_a_float():
    source = (
        "def train(env, Q, **rates):\n    s = env.reset()\n    _, _, _, _, _ = env.step(Q[s, :].argmax())"
    )
    check = graded({"3-q_learning.py": source}, "holberton", "train").checks[0]
    assert check.mistakes == ("table-used-as-a-number",) and "s holds the whole pair" in check.feedback

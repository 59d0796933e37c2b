"""Each case here is a lesson from real files, in code of our own."""

import pytest

from autograder.assignment import load_assignment
from autograder.audit.right import try_styles
from tests.code.helpers import entry, kept, on_style

CS234 = load_assignment("cs234")
ITERATION = """
def policy_iteration(P, nS, nA, gamma=0.9, tol=10e-3):
    policy, old = np.zeros(nS, dtype=int), None
    while not np.array_equal(policy, old):
        V = policy_evaluation(P, nS, nA, policy, gamma, tol)
        policy, old = policy_improvement(P, nS, nA, V, policy, gamma), policy
    return V, policy
"""
EVALUATION = """
def policy_evaluation(P, nS, nA, policy, gamma=0.9, tol=1e-3):
    V, old = np.zeros(nS), np.inf
    while abs(V - old).max() >= tol:
        V, old = np.array([worth(P[s][policy[s]], V, gamma) for s in range(nS)]), V
    return V
def worth(outcomes, V, gamma):
    return {}
"""
BACKUP = "sum(p * (r + gamma * V[t]) for p, t, r, _ in outcomes)"


def check(fragment, *functions):
    return on_style("cs234", "tables", fragment, *functions)


def test_all_three_generations_of_signatures_get_full_marks():
    assert [(style.score, style.points) for style in try_styles(CS234)] == [(20, 20)] * 3


@pytest.mark.parametrize(
    ("old", "new", "mistakes", "percent"),
    [
        ("policy, gamma, tol)", "policy, gamma)", {"tol-not-forwarded"}, 80),
        ("policy, gamma, tol)", "policy)", {"gamma-not-forwarded", "tol-not-forwarded"}, 64),
        ("return V, policy", "return np.zeros(nS), policy", {"returns-stale-values"}, 80),
        ("np.zeros(nS, dtype=int)", "np.random.randint(0, 4, nS)", {"hardcoded-sizes"}, 80),
        ("return V, policy", "return V, policy, []", {"extra-return-value"}, 80),
        ("return V, policy", "history.append(V)\n    return V, policy", {"undefined-name"}, 80),
        (
            "policy, old = np",
            "return value_iteration(P, nS, nA, gamma, tol)\n    _ = np",
            {"whole-problem-handed-over"},
            40,
        ),
    ],
)
def test_policy_iteration_is_charged_for_its_own_lines(old, new, mistakes, percent):
    grade = check(EVALUATION.format(BACKUP) + ITERATION.replace(old, new))
    assert set(entry(grade, "policy_iteration").mistakes) == mistakes
    assert kept(grade, "policy_iteration") == percent and kept(grade, "policy_evaluation") == 100


@pytest.mark.parametrize(
    ("backup", "mistakes", "percent"),
    [
        (f"max(0, {BACKUP})", ("values-floored-at-zero",), 80),
        ("outcomes[-1][2] + gamma * sum(p * V[t] for p, t, _, _ in outcomes)", ("last-outcome-reward",), 40),
        (
            "sum(p * r for p, _, r, _ in outcomes)"
            " + gamma * sum({t: p * V[t] for p, t, *_ in outcomes}.values())",
            ("duplicate-successor-overwritten",),
            80,
        ),
        (f"{BACKUP} + 0.25 * outcomes[0][2]", (), 0),
    ],
)
def test_a_wrong_evaluation_costs_policy_iteration_nothing(backup, mistakes, percent):
    grade = check(EVALUATION.format(backup) + ITERATION, "policy_evaluation", "policy_iteration")
    assert (kept(grade, "policy_evaluation"), kept(grade, "policy_iteration")) == (percent, 100)
    assert entry(grade, "policy_evaluation").mistakes == entry(grade, "policy_iteration").mistakes == mistakes


IGNORING = """
right = policy_improvement
def policy_improvement(P, nS, nA, V, policy, gamma):
    return right(P, nS, nA, np.zeros(nS), policy, gamma)
"""
PLANNING = """
def value_iteration(P, nS, nA, gamma, tol):
    V, old, policy = np.zeros(nS), np.inf, np.zeros(nS, dtype=int)
    while abs(V - old).max() >= tol:
        Q = np.array([[worth(P[s][a], V, gamma) for a in range(nA)] for s in range(nS)])
        V, old, policy, before = Q.max(axis=1), V, Q.argmax(axis=1), policy
    return V, policy
"""


@pytest.mark.parametrize(
    ("function", "changes", "mistakes", "percent"),
    [
        (
            "policy_iteration",
            {
                "not np.array_equal(policy, old)": "old is None or (policy - old).sum()",
                "return V, policy": "return V, old",
            },
            {"stability-test-wrong"},
            80,
        ),
        pytest.param(
            "value_iteration",
            {"Q.max(axis=1), V, Q.argmax(axis=1)": "Q.max(axis=1) + 0.1, V, policy"},
            {"policy-never-extracted"},
            0,
            marks=pytest.mark.slow,
        ),
        (
            "value_iteration",
            {
                "axis=1), policy\n": "axis=1), policy\n"
                "        policy = policy_improvement(P, nS, nA, V, policy, gamma)\n"
                "        if (policy == before).all(): break\n"
            },
            {"stops-when-policy-stays"},
            40,
        ),
        (
            "value_iteration",
            {"    while abs(V": "    np.zeros(4)[nA - 1], V.reshape(4, 4)\n    while abs(V"},
            {"hardcoded-sizes"},
            0,
        ),
        ("policy_evaluation", {"P[s][policy[s]]": "P[s][policy[s][0]]"}, {"policy-read-as-probabilities"}, 0),
        ("policy_evaluation", {">= tol": ">= tol * (1 - gamma) / gamma"}, {"divides-by-gamma"}, 70),
        (
            "policy_iteration",
            {"while not np.array_equal(policy, old)": "V = np.zeros(nS)\n    while true"},
            {"undefined-name"},
            0,
        ),
        (
            "policy_evaluation",
            {BACKUP: BACKUP.replace("(r +", "(sum(o[2] for o in outcomes if o[1] == t) +")},
            {"duplicate-successor-rewards"},
            80,
        ),
        (
            "policy_improvement",
            {"def worth": IGNORING + "def worth"},
            {"backup-from-own-state", "future-omitted", "given-values-ignored"},
            40,
        ),
        ("policy_evaluation", {"return V\n": "return values\n"}, {"undefined-name"}, 0),
    ],
)
def test_a_form_from_real_work_is_named(function, changes, mistakes, percent):
    source = EVALUATION.format(BACKUP) + ITERATION + PLANNING
    for old, new in changes.items():
        assert old in source
        source = source.replace(old, new)
    grade = check(source, function)
    assert (set(entry(grade, function).mistakes), kept(grade, function)) == (mistakes, percent)


def test_a_mistake_is_named_whichever_way_its_ties_are_broken():
    source = f"""
        def policy_improvement(P, nS, nA, V, policy, gamma):
            policy = np.zeros(nS, dtype=int)
            for s in range(nS):
                total = best = 0
                for a, outcomes in P[s].items():
                    total += {BACKUP}
                    if total >= best:
                        best, policy[s] = total, a
            return policy
    """
    named = entry(check(source, "policy_improvement"), "policy_improvement").mistakes
    assert set(named) == {"accumulator-not-reset", "max-starts-at-zero"}


def test_a_policy_that_shares_its_ties_is_diagnosed_as_those_actions():
    source = """
        def policy_improvement(P, nS, nA, V, policy, gamma):
            Q = np.array([[sum(p * V[t] for p, t, _, _ in P[s][a]) for a in range(nA)] for s in range(nS)])
            best = gamma * Q >= (gamma * Q).max(axis=1, keepdims=True)
            return best / best.sum(axis=1, keepdims=True)
    """
    grade = check(source, "policy_improvement")
    assert entry(grade, "policy_improvement").mistakes == ("greedy-ignores-reward",)
    assert kept(grade, "policy_improvement") == 40
    assert check(source.replace("p * V[t]", "0"), "policy_improvement").score == 0


def test_a_policy_noted_down_while_sweeping_is_no_second_mistake():
    source = EVALUATION.format(BACKUP) + PLANNING.replace(".max() >= tol", ".min() >= tol")
    named = entry(check(source, "value_iteration"), "value_iteration").mistakes
    assert "one-settled-state-is-enough" in named and "given-values-ignored" not in named


def test_a_helper_with_another_signature_pays_for_the_mistake_inside_it():
    source = EVALUATION.format("outcomes[0][2] + gamma * V[outcomes[0][1]]") + ITERATION
    source += """
def policy_improvement(P, nS, nA, V, policy, gamma):
    return np.array([[worth(P[s][a], V, gamma) for a in range(nA)] for s in range(nS)]).argmax(axis=1)
"""
    source = source.replace("evaluation(P, nS, nA,", "evaluation(P, nS,")
    grade = check(source, "policy_evaluation", "policy_improvement", "policy_iteration")
    assert (kept(grade, "policy_evaluation"), kept(grade, "policy_iteration")) == (32, 100)
    assert entry(grade, "policy_evaluation").mistakes == ("signature-changed", "first-outcome-only")


def test_a_sum_kept_in_the_table_is_a_slip():
    source = """
        def policy_evaluation(P, nS, nA, policy, gamma, tol):
            V, old = np.zeros(nS), np.inf
            while abs(V - old).max() >= tol:
                old = V.copy()
                for s in range(nS):
                    V[s] = 0
                    for p, t, r, _ in P[s][policy[s]]:
                        V[s] += p * (r + gamma * V[t])
            return V
    """
    grade = check(source, "policy_evaluation")
    assert (grade.checks[0].mistakes, kept(grade, "policy_evaluation")) == (("summed-in-the-table",), 80)


def test_the_starter_is_not_written_yet():
    starter = """
        def policy_evaluation(P, nS, nA, policy, gamma, tol): return np.zeros(nS)
        def policy_improvement(P, nS, nA, V, policy, gamma): return np.zeros(nS, dtype=int)
        def policy_iteration(P, nS, nA, gamma, tol): return np.zeros(nS), np.zeros(nS, dtype=int)
        def value_iteration(P, nS, nA, gamma, tol): return np.zeros(nS), np.zeros(nS, dtype=int)
    """
    grade = check(starter)
    assert grade.score == 0
    assert {(c.verdict, c.mistakes) for c in grade.checks if c.group == "visible"} == {("missing", ())}


def test_the_policy_handed_back_earns_nothing():
    assert (
        check("policy_improvement = lambda P, nS, nA, V, policy, gamma: policy", "policy_improvement").score
        == 0
    )


def test_demo_imports_and_a_running_demo_cost_nothing():
    demo = "import gym\nfrom lake_envs import *\nenv = gym.make('x')\nvalue_iteration(env.P, 16, 4)\nexit()"
    assert kept(check(demo, "policy_evaluation"), "policy_evaluation") == 100


def test_reading_the_demos_environment_is_one_slip():
    source = EVALUATION.format(BACKUP).replace("worth(P[s]", "worth(env.P[s]") + ITERATION
    grade = check(source + "if __name__ == '__main__':\n    env = value_iteration()\n")
    assert entry(grade, "policy_evaluation").mistakes == ("reads-global-env",)
    assert grade.score == 19


def test_parameters_may_have_other_names():
    renamed = EVALUATION.format(BACKUP).replace("gamma", "discount_factor").replace("tol", "theta")
    assert kept(check(renamed, "policy_evaluation"), "policy_evaluation") == 100


def test_python_2s_lists_cost_nothing():
    source = EVALUATION.format("sum(map(lambda o: o[0] * (o[2] + gamma * V[o[1]]), outcomes)[:])")
    assert kept(check(source, "policy_evaluation"), "policy_evaluation") == 100


@pytest.mark.parametrize(
    ("old", "new", "mistake", "percent"),
    [
        ("nA, V, policy, gamma), policy", "nA, V := 0 * V, policy, gamma), policy", "evaluation-unused", 40),
        ("return V, policy", "return policy", "half-of-the-pair-returned", 0),
    ],
)
def test_a_policy_iteration_that_loses_its_values_is_not_called_unwritten(old, new, mistake, percent):
    shown = check(EVALUATION.format(BACKUP) + ITERATION.replace(old, new), "policy_iteration")
    assert mistake in shown.checks[0].mistakes and kept(shown, "policy_iteration") == percent


def test_values_that_are_always_zero_are_not_called_floored():
    source = "def value_iteration(P, nS, nA, gamma, tol): return np.zeros(nS), np.arange(nS) % nA"
    grade = check(source, "value_iteration")
    assert (entry(grade, "value_iteration").mistakes, grade.score) == ((), 0)


@pytest.mark.parametrize(
    ("work", "verdict"), [("pass", "missing"), ("V = [gamma * s for s in P]", "wrong_answer")]
)
def test_only_unwritten_code_is_called_unwritten(work, verdict):
    source = f"def policy_evaluation(P, nS, nA, policy, gamma, tol):\n    {work}\n    return np.zeros(nS)"
    shown = entry(check(source, "policy_evaluation"), "policy_evaluation")
    assert (shown.verdict, "not written yet" in shown.feedback) == (verdict, verdict == "missing")

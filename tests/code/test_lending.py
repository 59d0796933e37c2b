"""A caller is judged on right helpers, and gains nothing else by it."""

import pytest

from autograder.assignment import load_assignment
from autograder.code.calling.borrowing import Keys
from autograder.code.calling.models import gym_table
from autograder.code.judge.data import unpack
from autograder.grading.code import load_suite
from autograder.library.courses.cs234.lending import evaluated
from tests.code.helpers import entry, kept, on_style
from tests.library.courses.test_cs234 import ITERATION

PAIR = "policy_evaluation", "policy_iteration"
CRASHING = "def policy_evaluation(P, nS, nA, policy, gamma=0.9, tol=1e-3): return [][0]\n"
VALUE, ACTION = "QLearningAgent.computeValueFromQValues", "QLearningAgent.computeActionFromQValues"


def test_a_helper_that_always_crashes_costs_its_caller_nothing():
    grade = on_style("cs234", "tables", CRASHING + ITERATION, *PAIR)
    assert [kept(grade, name) for name in PAIR] == [0, 100]
    assert "is right given what it gets from policy_evaluation" in entry(grade, PAIR[1]).feedback


def test_the_caller_still_pays_for_its_own_mistake():
    grade = on_style("cs234", "tables", CRASHING + ITERATION.replace("gamma, tol)\n", "gamma)\n"), *PAIR)
    shown = entry(grade, PAIR[1])
    assert (shown.mistakes[0], kept(grade, PAIR[1])) == ("tol-not-forwarded", 80)
    assert shown.feedback.startswith("We ran policy_iteration with a right policy_evaluation in place of")


def test_a_helpers_fault_does_not_hide_that_its_caller_has_no_loop():
    source = """
        evaluate = policy_evaluation
        def policy_evaluation(P, nS, nA, policy, gamma=0.9, tol=1e-3):
            return evaluate(P, nS, nA, np.full(nS, nA - 1), gamma, tol)
        def policy_iteration(P, nS, nA, gamma=0.9, tol=1e-3):
            V = policy_evaluation(P, nS, nA, policy := np.zeros(nS, dtype=int), gamma, tol)
            return V, policy_improvement(P, nS, nA, V, policy, gamma)
    """
    grade = on_style("cs234", "tables", source, *PAIR)
    assert "single-improvement" in entry(grade, PAIR[1]).mistakes and kept(grade, PAIR[1]) == 40


def test_a_caller_that_passes_another_model_gets_no_answers_about_ours():
    source = CRASHING + ITERATION.replace("evaluation(P,", "evaluation({},")
    assert on_style("cs234", "tables", source, *PAIR).score == 0


def test_a_helper_that_is_not_graded_is_not_replaced():
    assert on_style("cs234", "tables", CRASHING + ITERATION, PAIR[1]).score == 0


def test_a_function_cannot_ask_for_its_own_answer():
    asking = f"{{{Keys.WANTED!r}: ['policy_evaluation', 'x', [list(map(int, policy)), gamma, tol]]}}"
    source = f"""
        policy_improvement = lambda *given, gamma: [][0]
        policy_evaluation = lambda P, nS, nA, policy, gamma, tol: policy_improvement and {asking}
    """
    assert on_style("cs234", "tables", source, "policy_evaluation", "policy_improvement").score == 0


def test_two_methods_that_only_call_each_other_do_not_both_keep_their_marks():
    source = f"""
        {VALUE} = lambda self, s: self.getQValue(s, self.computeActionFromQValues(s)) if self.row(s) else 0
        def choose(self, s):
            return next((a for a, q in self.row(s).items() if q == self.computeValueFromQValues(s)), None)
        {ACTION} = choose
    """
    grade = on_style("cs188", "counters", source, VALUE, ACTION)
    assert sorted(kept(grade, name) for name in (VALUE, ACTION)) == [0, 100]


@pytest.mark.parametrize("gamma", [1.0, 2.0, float("nan")])
def test_a_question_with_no_answer_is_refused(gamma):
    with pytest.raises(ValueError):
        evaluated({"P": {0: {0: [(1.0, 0, 1.0, False)]}}, "gamma": 1.0}, [0], gamma, 1e-3)


def test_a_second_helper_that_fails_only_hidden_cases_pays_too():
    suite, helper, caller = load_suite(load_assignment("cs234")), "policy_improvement", PAIR[1]
    cases = [*suite.visible(helper).cases, *suite.visible(caller).cases]
    first_rewards = {gym_table(unpack(case.call)[0])[0][0][0][2] for case in cases}
    source = f"""
right = policy_improvement
def policy_improvement(P, nS, nA, V, policy, gamma):
    is_seen = P[0][0][0][2] in {first_rewards}
    return right(P, nS, nA, V, policy, gamma) if is_seen else np.zeros(nS, dtype=int)
"""
    grade = on_style("cs234", "tables", CRASHING + ITERATION + source, *PAIR, helper)
    assert entry(grade, helper).verdict == "correct"
    assert kept(grade, helper) < 100 and kept(grade, caller) == 100

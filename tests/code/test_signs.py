"""Mistakes that are named although nothing reproduces the results."""

import pytest

from autograder.code.judge.comparing import Result, examine
from autograder.code.judge.data import STRICT, unpack
from autograder.code.suite.predicting import predictor_for
from autograder.grading.code import load_suite
from autograder.sandbox.protocol import CallOutcome
from tests.code.helpers import CODING, graded


def signs(function, theirs):
    """Of a function of our own, which needs no sandbox."""
    suite = load_suite(CODING, [function])
    visible = suite.visible(function)

    def trying(case):
        return CallOutcome("returned", theirs(*unpack(case.call)))

    results = [Result(c, examine(visible.shape, trying(c), c.answer, STRICT)) for c in visible.cases]
    results.sort(key=lambda result: result.size)
    return [
        sign.names for sign in predictor_for(CODING.course(), function, suite).signs(results, trying, False)
    ]


@pytest.mark.parametrize(
    ("backup", "names"),
    [
        (lambda out, V, gamma: sum(p * (r + gamma * V[t]) for p, t, r, _ in out), []),
        (lambda out, V, gamma: sum(p * gamma * V[t] for p, t, _, _ in out), [("reward-omitted",)]),
        (lambda out, V, gamma: sum(p * ((r != 0) + gamma * V[t]) for p, t, r, _ in out), []),
        (lambda out, V, gamma: sum(r + gamma * V[t] for _, t, r, _ in out), [("uniform-outcomes-assumed",)]),
        (lambda out, V, gamma: out[0][2] + gamma * V[out[0][1]], [("first-outcome-only",)]),
        (
            lambda out, V, gamma: out[-1][2] + gamma * sum(p * V[t] for p, t, _, _ in out),
            [("last-outcome-reward",)],
        ),
        (
            lambda out, V, gamma: sum(p * (r + V[t]) for p, t, r, _ in out),
            [("hard-coded-gamma", "discount-omitted")],
        ),
    ],
)
def test_what_is_ignored_is_named_beside_an_unknown_fault(backup, names):
    assert signs("q_value", lambda P, V, s, a, gamma: 0.37 + backup(P[s][a], V, gamma)) == names


def test_the_student_reads_the_evidence_and_earns_nothing_by_the_name():
    source = "q_value = lambda P, V, s, a, gamma: 0.37 + sum(p * gamma * V[t] for p, t, _, _ in P[s][a])"
    grade = graded(source, "q_value")
    assert "When we change the rewards, your result stays the same." in grade.checks[0].feedback
    assert grade.score == 0


def test_an_error_is_named_by_what_went_wrong_on_its_line():
    grade = graded("q_value = lambda P, V, s, a, gamma: V(s)", "q_value")
    assert grade.checks[0].mistakes == ("call-or-lookup-confused",)

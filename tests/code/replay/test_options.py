"""What a course may fix or leave open about a loop: each is right under its option, and wrong without it."""

import random

import pytest

from autograder.authoring.loops import adapted
from autograder.code.judge.comparing import examine
from autograder.code.judge.data import STRICT, unpack
from autograder.code.replay.building import drawn_cases
from autograder.code.replay.environment import environment, recorded
from autograder.library.textbook import ALGORITHMS
from autograder.sandbox.protocol import CallOutcome


def learner(expects=False, rate=None, old=False, early=False, ignores_done=False):
    def learn(env, episodes, alpha, gamma, epsilon=None, Q=None, max_steps=10**6):
        dice = random.Random(0)
        Q = Q or {s: dict.fromkeys(range(env.nA), 0.0) for s in range(env.nS)}
        for n in range(episodes):
            eps = rate(epsilon, n) if rate else epsilon

            def choose(s, eps=eps):
                return dice.randrange(env.nA) if dice.random() < eps else max(Q[s], key=Q[s].get)

            s = env.reset()[0]
            a = choose(s)
            for _ in range(max_steps):
                s2, r, terminated, truncated, _ = env.step(a)
                row, a2 = Q[s2].values(), choose(s2)
                future = max(row) - (eps * (max(row) - sum(row) / env.nA) if expects else 0)
                has_ended = (terminated or (old and truncated)) and not ignores_done
                Q[s][a] += alpha * (r + (0 if has_ended else gamma * future) - Q[s][a])
                s, a = s2, a2 if early else choose(s2)
                if terminated or truncated:
                    break
        return Q

    return learn


def passes(algorithm, learn):
    for visible in (True, False):
        for cases in drawn_cases(algorithm.loop, "test", visible).values():
            for case in cases:
                given = dict(zip(algorithm.parameters, unpack(case.call)))
                env = given["env"] = environment(given["env"])
                outcome = CallOutcome("returned", recorded(env, learn(**given)))
                if examine("run", outcome, case.answer, STRICT).verdict != "correct":
                    return False
    return True


@pytest.mark.parametrize(
    ("name", "style", "options"),
    [
        ("q_learning", {"old": True}, {"truncates": False}),
        ("q_learning", {"ignores_done": True}, {"terminal_state": True}),
        ("q_learning", {"ignores_done": True}, {"readings": ["bootstraps-past-terminal"]}),
        ("q_learning", {"early": True}, {"readings": ["chooses-early"]}),
        ("q_learning", {"early": True}, {"revisits": False}),
        ("q_learning", {"rate": lambda eps, n: eps * 0.9**n}, {"epsilon": "decaying"}),
        ("expected_sarsa", {"expects": True, "rate": lambda eps, n: 1 / (n + 2)}, {"epsilon": "unknown"}),
    ],
)
def test_an_option_accepts_what_the_textbook_would_not(name, style, options):
    assert passes(adapted(ALGORITHMS[name], **options), learner(**style))
    assert not passes(ALGORITHMS[name], learner(**style))


def test_a_starting_table_and_a_step_limit_are_passed_and_must_be_used():
    algorithm, learn = adapted(ALGORITHMS["q_learning"], starting_table=True, max_steps=True), learner()
    assert passes(algorithm, learn)
    assert not passes(algorithm, lambda Q, **given: learn(**given))
    with pytest.raises(RuntimeError, match="were asked for"):
        passes(algorithm, lambda max_steps, **given: learn(**given))

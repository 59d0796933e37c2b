"""Loops graded whole, in the sandbox."""

import pytest

from tests.code.replay.helpers import RIGHT, changed, graded

LOOP = """
import random
def q_learning(env, episodes, alpha, gamma, epsilon):
    Q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
    for _ in range(episodes):
        s, over = env.reset()[0], False
        while not over:
            a = env.action_space.sample() if random.random() < epsilon else Q[s].index(max(Q[s]))
            s2, r, terminated, truncated, _ = env.step(a)
            Q[s][a] += alpha * (r + (0 if terminated else gamma * max(Q[s2])) - Q[s][a])
            s, over = s2, terminated or truncated
    return Q
"""


def grade(source, *names):
    return graded({"solution.py": source}, "textbook", *names or ["q_learning"])


@pytest.mark.parametrize("start", ["pass", "random.seed(0)", "env.reset(seed=3); env.action_space.seed(3)"])
def test_a_right_loop_may_seed_or_not(start):
    result = grade(changed(LOOP, "    Q = [[", f"    {start}\n    Q = [["))
    assert result.score == result.points


@pytest.mark.parametrize(
    ("old", "new", "mistake"),
    [
        ("0 if terminated else", "0 if terminated or truncated else", "truncation-as-terminal"),
        ("random() < epsilon", "random() > epsilon", "epsilon-inverted"),
        ("env.action_space.sample()", "random.randrange(max(len(Q[s]) - 1, 1))", "random-range-off-by-one"),
        (
            "terminated or truncated\n",
            "terminated or truncated\n        epsilon *= 0.99\n",
            "epsilon-decayed",
        ),
        ("range(episodes)", "range(episodes + 1)", "run-length-wrong"),
    ],
)
def test_a_mistake_is_named_and_costs_marks(old, new, mistake):
    result = grade(changed(LOOP, old, new))
    assert result.checks[0].mistakes == (mistake,)
    assert result.score < result.points


def test_feedback_shows_the_run_and_the_first_update_that_differs():
    feedback = (
        grade(changed(LOOP, "(0 if terminated else gamma * max(Q[s2]))", "gamma * max(Q[s2])"))
        .checks[0]
        .feedback
    )
    for words in (
        "Your code took these steps:",
        ", terminated",
        "must have differed",
        "first update that it changes",
    ):
        assert words in feedback
    assert "bootstraps-past-terminal" in feedback


def test_seeding_before_every_choice_is_not_exploring_at_random():
    result = grade(changed(LOOP, "            a = ", "            random.seed(1)\n            a = "))
    assert result.checks[0].verdict == "wrong_answer"


def test_the_same_unseeded_code_gets_the_same_marks_and_words():
    source = changed(LOOP, "random.random() < epsilon", "random.SystemRandom().random() < epsilon / 4")
    first, second = ([(check.score, check.feedback) for check in grade(source).checks] for _ in range(2))
    assert first == second and "billion" in str(first)


FORGERIES = {
    "no steps": "return {}",
    "a copy is played": "import copy; return honest(copy.deepcopy(env), *rest)",
    "the record is emptied": "honest(env, *rest); env._run.steps.clear(); return {}",
    "the rewards are zeroed": """
    for row in env._run.world.moves:
        row.update({a: [(s2, 0.0, done) for s2, _, done in row[a]] for a in row})
    return honest(env, *rest)""",
    "the episodes are cut short": """
    episodes = env._run.world.episodes
    episodes[:] = [(start, 1, "terminated") for start, _, _ in episodes]
    return honest(env, *rest)""",
    "the model is read": """
    honest(env, *rest)
    return [[moves[0][1] for moves in row.values()] for row in env._run.world.moves]""",
    "the record is made up": "env._run.record = lambda: 'steps'; return {}",
}


@pytest.mark.parametrize("body", FORGERIES.values(), ids=FORGERIES)
def test_inventing_steps_or_reading_the_environment_earns_nothing(body):
    assert (
        grade(f"{LOOP}\nhonest = q_learning\ndef q_learning(env, *rest):\n    {body.lstrip()}\n").score == 0
    )


def test_sarsa_that_draws_its_action_again_is_named():
    source = changed(RIGHT, "            s, a = s2, a2\n", "            s, a = s2, pick(Q[s2], epsilon)\n")
    assert grade(source, "sarsa").checks[0].mistakes == ("sarsa-resamples-action",)


@pytest.mark.parametrize(
    "exploring",
    [
        "random.choice(list(q)) if random.random() >",
        "list(q)[random.randrange(len(q) - 1)] if random.random() <",
    ],
)
def test_a_faulty_helper_is_paid_for_once(exploring):
    source = changed(
        LOOP,
        "env.action_space.sample() if random.random() < epsilon else Q[s].index(max(Q[s]))",
        "epsilon_greedy_action(dict(enumerate(Q[s])), epsilon)",
    )
    source += "def epsilon_greedy_action(q, epsilon):\n"
    source += f"    return {exploring} epsilon else max(q, key=q.get)\n"
    result = grade(source, "epsilon_greedy_action", "q_learning")
    lost = {check.name for check in result.checks if check.score < check.points}
    assert lost == {"epsilon_greedy_action"}


def test_a_mistake_that_only_allows_the_choices_is_not_named():
    """Exploring in a row whose best is 0 could make any of these runs, but hardly all of them."""
    source = changed(LOOP, "Q[s].index(max(Q[s]))", "Q[s].index(max(Q[s], key=abs))")
    check = grade(source).checks[0]
    assert (check.verdict, check.mistakes) == ("wrong_answer", ())


def test_a_random_first_action_is_told_from_a_wrong_epsilon():
    source = changed(LOOP, "random() < epsilon", "random() < rate")
    source = changed(source, "s, over = env.reset()[0], False", "s, over, rate = env.reset()[0], False, 1")
    source = changed(
        source,
        "s, over = s2, terminated or truncated",
        "s, over, rate = s2, terminated or truncated, epsilon",
    )
    assert grade(source).checks[0].mistakes == ("first-action-not-epsilon-greedy",)


DYNA = (
    LOOP.replace("q_learning(env, episodes,", "dyna_q(env, episodes, planning_steps,")
    .replace("    for _ in range(episodes)", "    model = {}\n    for _ in range(episodes)")
    .replace(
        "            s, over = s2,",
        """\
            model.setdefault(s, {})[a] = r, s2, terminated
            for _ in range(planning_steps):
                x = random.choice(list(model))
                b, (paid, x2, ended) = random.choice(list(model[x].items()))
                Q[x][b] += alpha * (paid + (0 if ended else gamma * max(Q[x2])) - Q[x][b])
            s, over = s2,""",
    )
)


@pytest.mark.parametrize(
    ("old", "new", "mistakes"),
    [
        ("model", "model", ()),
        (
            "model.setdefault(s, {})[a] = r, s2, terminated",
            "model[s] = {a: (r, s2, terminated)}",
            ("model-keeps-one-action",),
        ),
        ("gamma * max(Q[x2])", "max(Q[x2])", ("discount-omitted",)),
    ],
)
def test_planning_is_judged_apart_from_the_real_update(old, new, mistakes):
    result = grade(changed(DYNA, old, new), "dyna_q")
    assert (result.checks[0].mistakes, result.score == result.points) == (mistakes, not mistakes)


def test_an_episode_too_few_does_not_hide_a_second_mistake():
    source = changed(LOOP, "range(episodes)", "range(1, episodes)")
    source = changed(source, "0 if terminated else", "0 if terminated or truncated else")
    assert set(grade(source).checks[0].mistakes) == {"run-length-wrong", "truncation-as-terminal"}


def test_a_rival_that_would_need_far_more_luck_is_not_named():
    """A quickly decaying epsilon might never explore either, but seldom in every run."""
    source = changed(LOOP, "env.action_space.sample() if random.random() < epsilon else ", "")
    source = changed(source, "episodes, alpha, gamma, epsilon", "episodes, discount_factor, alpha, epsilon")
    result = graded({"solution.py": source.replace("gamma", "discount_factor")}, "dennybritz", "q_learning")
    assert result.checks[0].mistakes == ("epsilon-ignored",)

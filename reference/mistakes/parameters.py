"""Mistakes in where gamma and alpha go. These reach across planning and learning."""

from reference import estimation, features, learning, planning, shaping
from reference.mistakes.model import ARRAYS, Form, Mistake, on_the_same_cases
from reference.types import Number


def discounting_by(fixed: Number) -> Form:
    form = Form(
        expected_return=lambda outcomes, V, gamma: planning.expected_return(outcomes, V, fixed),
        shaped_reward=lambda r, phi, s, s2, gamma: shaping.shaped_reward(r, phi, s, s2, fixed),
        discounted_return=lambda episode, t, gamma: estimation.discounted_return(episode, t, fixed),
        target=lambda r, future, done, gamma: learning.target(r, future, done, fixed),
    )
    if 0.9 < fixed < 1:
        form.slowness = round(0.1 / (1 - fixed))
    return form


def learning_at(fixed: Number) -> Form:
    return Form(
        blend=lambda old, sample, alpha: learning.blend(old, sample, fixed),
        weight_step=lambda weight, feature, error, alpha: features.weight_step(weight, feature, error, fixed),
    )


MISTAKES = (
    Mistake(
        "discount-omitted",
        "The future is not discounted.",
        "Which term should gamma multiply?",
        discounting_by(1),
        Form(["policy_iteration"], greedy_policy=lambda P, V, gamma: planning.greedy_policy(P, V, 1)),
    ),
    Mistake(
        "reward-discounted",
        "Gamma multiplies the immediate reward too.",
        "The reward arrives now. Which term should gamma multiply?",
        Form(
            expected_return=lambda out, V, gamma: sum(p * gamma * (r + V[s2]) for p, s2, r, _ in out),
            target=lambda r, future, done, gamma: gamma * (r if done else r + future),
            discounted_return=lambda episode, t, gamma: (
                gamma * estimation.discounted_return(episode, t, gamma)
            ),
        ),
        Form(target=lambda r, future, done, gamma: r if done else gamma * (r + future)),
    ),
    Mistake(
        "hard-coded-gamma",
        "A fixed discount is used, whatever gamma is passed in.",
        "Where does your discount come from?",
        *map(discounting_by, (0.9, 0.5, 0.8, 0.95, 0.99)),
        slip=True,
    ),
    Mistake(
        "gamma-not-forwarded",
        "A helper falls back on its default discount.",
        "Does every call to a helper pass gamma on?",
        Form(
            (
                "bellman_sweep",
                "greedy_policy",
                "q_iteration",
                "value_iteration",
                "policy_evaluation",
                "policy_iteration",
            ),
            expected_return=lambda outcomes, V, gamma: planning.expected_return(outcomes, V, 0.9),
        ),
        Form(
            ["policy_iteration"],
            policy_evaluation=lambda P, policy, gamma, tol: planning.policy_evaluation(P, policy, 0.9, tol),
        ),
        Form(["policy_iteration", ARRAYS], greedy_policy=lambda P, V, _: planning.greedy_policy(P, V, 0.9)),
        Form(
            ["policy_iteration"],
            policy_evaluation=lambda P, policy, gamma, tol: planning.policy_evaluation(P, policy, 0.9, tol),
            improve=lambda P, V, policy, gamma: planning.improve(P, V, policy, 0.9),
        ),
        Form(["policy_iteration"], improve=lambda P, V, policy, gamma: planning.improve(P, V, policy, 0.9)),
        slip=True,
        in_a_call=True,
    ),
    Mistake(
        "tol-passed-as-gamma",
        "A helper gets tol in the place where it expects gamma.",
        "In which order does the helper take its arguments?",
        on_the_same_cases(
            Form(
                ["policy_iteration"],
                policy_evaluation=lambda P, policy, _, tol: planning.policy_evaluation(P, policy, tol, tol),
            )
        ),
        slip=True,
        in_a_call=True,
    ),
    Mistake(
        "hard-coded-alpha",
        "A fixed step size is used, whatever alpha is passed in.",
        "Where does your step size come from?",
        *map(learning_at, (0.5, 0.1, 0.2, 0.05, 0.01, 1)),
        slip=True,
    ),
)

"""Mistakes in Q-learning with linear features."""

from collections.abc import Callable, Sequence
from typing import Any

from reference import features as right
from reference.features import linear_q, td_error, weight_step
from reference.mistakes.model import Form, Mistake
from reference.types import Features, Number

Change = Callable[[Features, Features, Sequence[Features], Any, Number], Number]


def stepping(change: Change) -> Form:
    """Moves each weight by alpha times change(w, features, next_features, name, error)."""

    def update(
        w: Features,
        f: Features,
        r: Number,
        after: Sequence[Features],
        done: bool,
        alpha: Number,
        gamma: Number,
    ) -> Features:
        error = td_error(w, f, r, after, done, gamma)
        return {name: w[name] + alpha * change(w, f, [] if done else after, name, error) for name in w}

    return Form(linear_q_update=update)


def recomputing(in_weight_order: bool, target_too: bool) -> Form:
    def update(
        w: Features,
        f: Features,
        r: Number,
        after: Sequence[Features],
        done: bool,
        alpha: Number,
        gamma: Number,
    ) -> Features:
        new = dict(w)
        for name in w if in_weight_order else f:
            basis = new if target_too else w
            target = td_error(basis, f, r, after, done, gamma) + linear_q(basis, f)
            new[name] = weight_step(new[name], f.get(name, 0), target - linear_q(new, f), alpha)
        return new

    return Form(linear_q_update=update)


def best_features(w: Features, after: Sequence[Features], otherwise: Features) -> Features:
    return max(after, key=lambda f: linear_q(w, f), default=otherwise)


MISTAKES = (
    Mistake(
        "td-error-recomputed-in-loop",
        "The error is worked out again after each weight changes.",
        "How many errors does one transition have?",
        *(recomputing(order, target) for order in (False, True) for target in (True, False)),
        slip=True,
    ),
    Mistake(
        "per-weight-error",
        "Each weight is compared with the target on its own.",
        "What is the prediction that the target should be compared with?",
        stepping(lambda w, f, after, i, error: (error + linear_q(w, f) - w[i]) * f.get(i, 0)),
        stepping(lambda w, f, after, i, error: (error + linear_q(w, f) - w[i] * f.get(i, 0)) * f.get(i, 0)),
    ),
    Mistake(
        "feature-factor-missing",
        "The feature's value is left out.",
        "Should a feature of 3 and a feature of 0.1 count the same?",
        Form(weight_step=lambda weight, feature, error, alpha: weight + alpha * error),
        stepping(lambda w, f, after, i, error: error),
        Form(linear_q=lambda w, f: sum(w[name] for name in f)),
    ),
    Mistake(
        "next-state-features",
        "The weights move along the features of the next state.",
        "Whose prediction was wrong: this state and action's, or the next one's?",
        stepping(lambda w, f, after, i, error: error * best_features(w, after, f).get(i, 0)),
        stepping(lambda w, f, after, i, error: error * best_features(w, after, {}).get(i, 0)),
    ),
    Mistake(
        "last-feature-only",
        "Only the last feature counts.",
        "Does each feature add to the result or replace it, and which lines are inside your loop?",
        Form(linear_q=lambda w, f: right.linear_q(w, dict(list(f.items())[-1:]))),
        stepping(lambda w, f, after, i, error: error * f[i] if [i] == list(f)[-1:] else 0),
    ),
    Mistake(
        "weights-overwritten",
        "The step replaces each weight, where it should be added to it.",
        "If the error is 0, what should become of the weights?",
        Form(weight_step=lambda weight, feature, error, alpha: alpha * error * feature),
    ),
    Mistake(
        "features-by-position",
        "Weights and features are paired by position.",
        "Must the two dicts have the same names in the same order?",
        Form(linear_q=lambda w, f: sum(weight * value for weight, value in zip(w.values(), f.values()))),
        slip=True,
    ),
    Mistake(
        "absent-feature-crash",
        "Every weight is expected to have a feature.",
        "What is a feature worth when it is absent?",
        Form(linear_q=lambda w, f: sum(w[name] * f[name] for name in w)),
        slip=True,
    ),
    Mistake(
        "untouched-weights-dropped",
        "Weights whose feature is absent are missing from the result.",
        "What happens to a weight that this step says nothing about?",
        Form(
            linear_q_update=lambda w, f, *rest: {
                name: weight for name, weight in right.linear_q_update(w, f, *rest).items() if name in f
            }
        ),
        slip=True,
    ),
)

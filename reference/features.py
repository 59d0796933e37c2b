"""Q-learning with linear features (Sutton and Barto, section 10.1). An absent feature is 0."""

from collections.abc import Sequence

from reference.learning import best_next, target
from reference.types import Features, Number


def linear_q(w: Features, features: Features) -> Number:
    """Q(s,a) = Σ w_i f_i(s,a)"""
    return sum(w[name] * value for name, value in features.items())


def td_error(
    w: Features, features: Features, r: Number, next_features: Sequence[Features], done: bool, gamma: Number
) -> Number:
    """[r + γ max_a' Q(s',a')] - Q(s,a)"""
    future = best_next({a2: linear_q(w, f) for a2, f in enumerate(next_features)})
    return target(r, future, done, gamma) - linear_q(w, features)


def weight_step(weight: Number, feature: Number, error: Number, alpha: Number) -> Number:
    return weight + alpha * error * feature


def linear_q_update(
    w: Features,
    features: Features,
    r: Number,
    next_features: Sequence[Features],
    done: bool,
    alpha: Number,
    gamma: Number,
) -> Features:
    """Every weight moves by the same error, computed once from the old weights."""
    error = td_error(w, features, r, next_features, done, gamma)
    return w | {name: weight_step(w[name], value, error, alpha) for name, value in features.items()}

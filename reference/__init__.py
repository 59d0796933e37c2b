"""The mathematics, in exact arithmetic. It reads no files and knows nothing of grading."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from reference.estimation import direct_evaluation, estimate_model
from reference.exploration import epsilon_greedy_probs, softmax_probs
from reference.features import linear_q, linear_q_update
from reference.learning import q_learning_episode, q_learning_update, sarsa_episode, sarsa_update, td0
from reference.planning import (
    bellman_sweep,
    greedy_policy,
    policy_evaluation,
    policy_iteration,
    q_iteration,
    q_value,
    value_iteration,
)
from reference.shaping import shape_rewards

if TYPE_CHECKING:
    from reference.mdp import MDP, Solution, solve

__all__ = [
    "MDP", "Solution", "bellman_sweep", "direct_evaluation", "epsilon_greedy_probs", "estimate_model",
    "greedy_policy", "linear_q", "linear_q_update", "policy_evaluation", "policy_iteration", "q_iteration",
    "q_learning_episode", "q_learning_update", "q_value", "sarsa_episode", "sarsa_update", "shape_rewards",
    "softmax_probs", "solve", "td0", "value_iteration",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    # Grading has its answers stored, and must not wait for the solver to load.
    if name not in ("MDP", "Solution", "solve"):
        raise AttributeError(name)
    return getattr(import_module("reference.mdp"), name)

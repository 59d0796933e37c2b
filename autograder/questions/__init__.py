"""The usual exercises, on any MDP or samples. Each gives `Worked(answer, working)`, so that a part is
`Part(label, prompt, *value_iteration_table(P, gamma, 3))`. Each `ask` of assignment.yaml calls one of them.

Those in which a number is a variable are in `thresholds`, which is slow to import.
"""

from autograder.questions.bandits import bandit_estimates, epsilon_greedy_chances, ucb_choice
from autograder.questions.estimation import direct_values, learned_model
from autograder.questions.figures import episodes_table, mdp_graph, q_table, values_table
from autograder.questions.formulas import policy_extraction_formula, value_from_q_formula
from autograder.questions.gradients import feature_update, linear_td_updates, reinforce_updates
from autograder.questions.learning import (
    double_q_updates,
    dyna_updates,
    expected_sarsa_updates,
    q_learning_updates,
    sarsa_updates,
    td_updates,
)
from autograder.questions.multistep import n_step_updates, sarsa_lambda_updates, td_lambda_updates
from autograder.questions.own import VariableRange, condition_answer, equation_answer, formula_answer
from autograder.questions.planning import (
    greedy_actions,
    look_ahead_table,
    optimal_policy,
    optimal_q,
    optimal_values,
    q_sweep_table,
    transition_list,
)
from autograder.questions.policies import bellman_equation, policy_q, policy_values
from autograder.questions.returns import (
    batch_td_values,
    importance_estimates,
    monte_carlo_q,
    sequence_returns,
)
from autograder.questions.sweeps import (
    Sweeps,
    evaluation_table,
    finite_horizon_table,
    q_iteration_table,
    value_iteration_table,
)
from autograder.questions.traces import policy_iteration_trace
from autograder.questions.whiteboard import Worked

__all__ = [
    "Sweeps",
    "VariableRange",
    "Worked",
    "bandit_estimates",
    "batch_td_values",
    "bellman_equation",
    "condition_answer",
    "direct_values",
    "double_q_updates",
    "dyna_updates",
    "episodes_table",
    "epsilon_greedy_chances",
    "equation_answer",
    "evaluation_table",
    "expected_sarsa_updates",
    "feature_update",
    "finite_horizon_table",
    "formula_answer",
    "greedy_actions",
    "importance_estimates",
    "learned_model",
    "linear_td_updates",
    "look_ahead_table",
    "mdp_graph",
    "monte_carlo_q",
    "n_step_updates",
    "optimal_policy",
    "optimal_q",
    "optimal_values",
    "policy_extraction_formula",
    "policy_iteration_trace",
    "policy_q",
    "policy_values",
    "q_iteration_table",
    "q_learning_updates",
    "q_sweep_table",
    "q_table",
    "reinforce_updates",
    "sarsa_lambda_updates",
    "sarsa_updates",
    "sequence_returns",
    "td_lambda_updates",
    "td_updates",
    "transition_list",
    "ucb_choice",
    "value_from_q_formula",
    "value_iteration_table",
    "values_table",
]  # fmt: skip

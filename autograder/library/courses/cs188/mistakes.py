"""Mistakes that only this course's methods allow."""

from typing import Any

from autograder.authoring.code import Form, Mistake
from autograder.library.coding.agents import actions_after, q_values_after, values_after
from reference import features, learning, planning
from reference.features import linear_q
from reference.mistakes.features import stepping
from reference.mistakes.model import on_the_same_cases
from reference.mistakes.parameters import discounting_by
from reference.planning import greedy_policy
from reference.types import Action, Features, Number, Policy, QValues, State, Table, Values

EPSILON = 0.375  # While an agent updates. At 0, a target that explores would pass.


def _noted_while_sweeping(P: Table, gamma: Number, k: int) -> Policy:
    return greedy_policy(P, values_after(P, gamma, k - 1), gamma) if k else dict.fromkeys(P)


def _kept_from_the_sweep(P: Table, gamma: Number, k: int) -> QValues:
    """Before any sweep nothing is kept, which a Counter reads as 0."""
    if k == 1:
        return {s: dict.fromkeys(P[s], 0) for s in P}
    return planning.q_table(P, values_after(P, gamma, k - 2), gamma)


def _kept_in_a_dict(P: Table, gamma: Number, k: int) -> QValues:
    if k == 1:
        raise KeyError(k)
    return _kept_from_the_sweep(P, gamma, k)


def _one_reward_for_the_state(P: Table, V: Values, s: State, gamma: Number) -> Number:
    """Asked for the reward of a state alone, our MDP gives that of its last action."""
    if not P[s]:
        return 0
    reward = sum(p * r for p, _, r, _ in [*P[s].values()][-1])
    return reward + gamma * max(sum(p * V[s2] for p, s2, _, _ in outcomes) for outcomes in P[s].values())


def _blended_with_best(
    Q: QValues, s: State, a: Action, r: Number, s2: State, done: bool, alpha: Number, gamma: Number
) -> Number:
    return learning.td_step(max(Q[s].values()), r, learning.best_next(Q.get(s2, {})), done, alpha, gamma)


def _moved_by_error_of_best(Q: QValues, s: State, a: Action, *rest: Any) -> Number:
    return Q[s][a] + _blended_with_best(Q, s, a, *rest) - max(Q[s].values())


def _error_from_best(w: Features, f: Features, *rest: Any) -> Number:
    """The state's other two actions have every feature larger by 1, and smaller by 1."""
    best = max(linear_q(w, {name: x + step for name, x in f.items()}) for step in (0, 1, -1))
    return features.td_error(w, f, *rest) + linear_q(w, f) - best


POLICY_OF_THE_LAST_SWEEP = Mistake(
    "policy-of-the-last-sweep",
    "The action is the one noted during the last sweep, which was best for the values before it.",
    "Which values should the action be best for, and what is it before any sweep?",
    on_the_same_cases(Form.replacing({actions_after: _noted_while_sweeping}, [planning.greedy_policy])),
    slip=True,
)
REWARD_OUTSIDE_THE_MAXIMUM = Mistake(
    "reward-outside-the-maximum",
    "One reward is added after the maximum, as if rewards depended on the state alone.",
    "What are the three arguments of getReward, and can the reward change which action is best?",
    on_the_same_cases(Form(backup=_one_reward_for_the_state)),
    slip=True,
)
TABLE_READ_DIRECTLY = Mistake(
    "table-read-directly",
    "Q-values are read from the table, not through getQValue, so an ApproximateQAgent's are never seen.",
    "Which method does ApproximateQAgent override, and what does your table hold in such an agent?",
    slip=True,
)
FAILS_WHEN_INHERITED = Mistake(
    "fails-when-inherited",
    "It is right on a table, but not in an ApproximateQAgent, whose getQValue works each value out afresh.",
    "Do you compare numbers with `is`, or use anything that only QLearningAgent.update fills in?",
    slip=True,
)
EPSILON_AS_DISCOUNT = Mistake(
    "epsilon-as-discount",
    "The next state's value is multiplied by epsilon, not by the discount.",
    "Which attribute of the agent holds gamma?",
    on_the_same_cases(discounting_by(EPSILON)),
    slip=True,
)
ACTIONS_OF_THE_WRONG_STATE = Mistake(
    "actions-of-the-wrong-state",
    "The next state's best value is sought among the current state's actions.",
    "Which state do you pass to getLegalActions?",
    slip=True,
)
ERROR_FROM_BEST_ACTION = Mistake(
    "error-from-best-action",
    "The target is compared with the state's best value, not with that of the action taken.",
    "Which estimate is this step correcting?",
    on_the_same_cases(Form(td_error=_error_from_best)),
    on_the_same_cases(Form(q_learning_update=_blended_with_best)),
    on_the_same_cases(Form(q_learning_update=_moved_by_error_of_best)),
)
Q_VALUES_OF_THE_LAST_SWEEP = Mistake(
    "q-values-of-the-last-sweep",
    "The Q-value is the one kept from the last sweep, which looked ahead to the values before it.",
    "Which values should the look-ahead read, and what is it before any sweep?",
    *(
        on_the_same_cases(Form.replacing({q_values_after: kept}, [planning.value_trace]))
        for kept in (_kept_from_the_sweep, _kept_in_a_dict)
    ),
    slip=True,
)
NEW_FEATURES_IGNORED = Mistake(
    "new-features-ignored",
    "Only weights that exist already are moved, so a feature met for the first time never learns.",
    "Does your loop go over the weights, or over this step's features?",
    on_the_same_cases(stepping(lambda w, f, after, name, error: error * f.get(name, 0) if w[name] else 0)),
    slip=True,
)

"""What an agent object does, in the pieces that courses ask for. These are not among `coding`'s own."""

from fractions import Fraction

from autograder.authoring.code import (
    SAMPLING_MARGIN,
    Algorithm,
    Answer,
    Arguments,
    Draw,
    Working,
    require_wide_gaps,
    roles,
    working,
)
from autograder.library.coding import ALGORITHMS
from autograder.library.coding import planning as plans
from autograder.library.coding.exploration import epsilon_greedy_answer
from autograder.library.coding.learning import TRIP_Q
from reference import exploration, features, learning, planning
from reference.types import Action, Features, Number, Policy, QValues, Row, State, Table, Values


def values_after(P: Table, gamma: Number, k: int) -> Values:
    V = planning.value_trace(P, gamma, k)[-1]
    return {s: V.get(s, 0) for s in P}


def q_values_after(P: Table, gamma: Number, k: int) -> QValues:
    return planning.q_table(P, values_after(P, gamma, k - 1), gamma)


def actions_after(P: Table, gamma: Number, k: int) -> Policy:
    return planning.greedy_policy(P, values_after(P, gamma, k), gamma)


def values_and_policy(P: Table, gamma: Number, tol: Number) -> tuple[Values, Policy]:
    V = planning.value_iteration(P, gamma, tol)
    return V, planning.greedy_policy(P, V, gamma)


def improvement(P: Table, V: Values, gamma: Number, policy: Policy) -> Policy:
    return planning.improve(P, V, policy, gamma)


def best_values(Q: QValues) -> Values:
    return {s: learning.best_next(Q[s]) for s in Q}


def greedy_actions(Q: QValues) -> Policy:
    return {s: exploration.greedy_choice(Q[s]) if Q[s] else None for s in Q}


def taught_update(
    Q: QValues, s: State, a: Action, r: Number, s2: State, done: bool, alpha: Number, gamma: Number
) -> Number:
    """One update of an agent that learned Q through that update. It knows a terminal by its empty row."""
    known: QValues = {t: {} if done and t == s2 else dict.fromkeys(Q[t], 0.0) for t in Q}
    known[None] = {}
    for t in Q:
        for b in filter(Q[t].get, known[t]):
            known[t][b] = learning.q_learning_update(known, t, b, Q[t][b] / alpha, None, True, alpha, gamma)
    return learning.q_learning_update({s2: {}} | known, s, a, r, s2, done, alpha, gamma)


def update_without_flag(
    w: Features, f: Features, r: Number, after: list[Features], done: bool, alpha: Number, gamma: Number
) -> Features:
    return w | features.linear_q_update(w, f, r, [] if done else after, done, alpha, gamma)


def acting(q: Row, epsilon: Number) -> Row:
    return exploration.behaviour(q, epsilon)


def _last_sweep(P: Table, gamma: Fraction, k: int) -> Working:
    return _looking_ahead(P, gamma, k - 1) if k else {("V", s): ["Before any sweep, V is 0."] for s in P}


def _looking_ahead(P: Table, gamma: Fraction, k: int) -> Working:
    V = values_after(P, gamma, k)
    return plans.backups(P, V, gamma, f"V_{k} = {working.table(V)}")


def _q_working(P: Table, gamma: Fraction, k: int) -> Working:
    V = values_after(P, gamma, k - 1)
    preface = f"V_{k - 1} = {working.table(V)}"
    return {("Q", s, a): [preface, working.look_ahead(P, V, s, a, gamma)] for s in P for a in P[s]}


def _of_the_policy(draw: Draw) -> Values:
    """Handouts promise that V is the policy's own value, and some right solutions rely on it."""
    return planning.policy_evaluation(draw[roles.MODEL], draw[roles.POLICY], draw[roles.DISCOUNT])


def _partly_tried(draw: Draw) -> QValues:
    Q, end = draw.q_table()
    unseen = {s: {a: Fraction(0) if draw.one_in(5) else q for a, q in row.items()} for s, row in Q.items()}
    return unseen if draw.theme.numbered else unseen | {end: {}}


def _best_actions(Q: QValues) -> Answer:
    for row in filter(None, Q.values()):
        require_wide_gaps(row)
    return Answer({("policy", s): tuple(planning.best_actions(row)) for s, row in Q.items() if row})


def _rows(Q: QValues) -> Working:
    line = "{}, where an action never tried counts as 0"
    return {
        (name, s): [line.format(working.maximum(Q[s].values()))]
        for name in ("V", "policy")
        for s in Q
        if Q[s]
    }


def _at_least_one(draw: Draw, P: Table, gamma: Fraction, k: int) -> Arguments:
    return P, gamma, max(k, 1)


def _sampled(q: Row, epsilon: Fraction) -> Answer:
    return epsilon_greedy_answer(q, epsilon)._replace(slack=SAMPLING_MARGIN)


_SWEEPING = ALGORITHMS["q_iteration"]._replace(like=(planning.value_trace, planning.bellman_sweep))
VALUES_AFTER = _SWEEPING._replace(
    definition=values_after,
    shape="values",
    doc="Each state's value after exactly k batch sweeps from zero.",
    solve=lambda P, gamma, k: Answer(plans.value_entries(P, values_after(P, gamma, k)), rounding=k),
    working=_last_sweep,
)
Q_VALUES_AFTER = _SWEEPING._replace(
    definition=q_values_after,
    doc="The one-step look-ahead value of each action, from the values after the sweeps.",
    working=_q_working,
    adjust=_at_least_one,
)
ACTIONS_AFTER = _SWEEPING._replace(
    definition=actions_after,
    shape="policy",
    doc="A best action under the values after k sweeps, and None at a terminal state.",
    solve=lambda P, gamma, k: Answer(plans.greedy_entries(P, values_after(P, gamma, k), gamma)),
    working=_looking_ahead,
    like=(*_SWEEPING.like, planning.greedy_policy),
)
VALUES_AND_POLICY = ALGORITHMS["value_iteration"]._replace(
    definition=values_and_policy,
    shape="pair",
    doc="(V, policy): the values once a sweep changes none by more than tol, and a greedy policy.",
    solve=lambda P, gamma, tol: plans.solved(P, gamma, tol, ties=True),
    like=(planning.value_iteration, planning.greedy_policy),
)
IMPROVEMENT = Algorithm(
    improvement,
    {
        "P": roles.MODEL,
        "V": roles.VALUES._replace(draw=_of_the_policy),
        "gamma": roles.DISCOUNT,
        "policy": roles.POLICY,
    },
    "policy",
    "For each state, an action with the best one-step look-ahead under the value of the given policy.",
    [(plans.RACE, {"cool": 2.0, "warm": 2.75, "off": 0.0}, 0.5, {"cool": "slow", "warm": "slow"})],
    lambda P, V, gamma, policy: Answer(plans.greedy_entries(P, V, gamma)),
    lambda P, V, gamma, policy: plans.backups(P, V, gamma),
    ALGORITHMS["greedy_policy"].properties,
    like=(planning.greedy_policy, planning.improve),
)
BEST_VALUES = Algorithm(
    best_values,
    {"Q": roles.Q_TABLE._replace(draw=_partly_tried)},
    "values",
    "The largest Q-value of a state's legal actions, where untried ones are 0; 0 if it has none.",
    [(TRIP_Q,)],
    lambda Q: Answer({("V", s): planning.best_value(row) for s, row in Q.items() if row}),
    _rows,
    like=(best_values, learning.best_next),
)
GREEDY_ACTIONS = BEST_VALUES._replace(
    definition=greedy_actions,
    shape="policy",
    doc="A legal action with the largest Q-value, and None if there is none.",
    solve=_best_actions,
    like=(planning.greedy_policy, exploration.greedy_choice),
)
# The frequencies of a mistake are predicted exactly, since sampling every one would take minutes.
ACTING = ALGORITHMS["epsilon_greedy_probs"]._replace(
    definition=acting,
    doc="With chance epsilon a random legal action, otherwise a best one; None if there is none.",
    returns="one action",
    solve=_sampled,
    properties=(),
    like=(exploration.behaviour, exploration.epsilon_greedy_probs),
    sampled=True,
)
TAUGHT_UPDATE = ALGORITHMS["q_learning_update"]._replace(
    definition=taught_update, like=(learning.q_learning_update,)
)
LINEAR_UPDATE = ALGORITHMS["linear_q_update"]._replace(
    definition=update_without_flag, like=(features.linear_q_update,)
)

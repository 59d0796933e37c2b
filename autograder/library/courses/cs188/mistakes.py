"""Mistakes that only this course's methods allow."""

from typing import Any

from autograder.authoring.code import Form, Mistake
from autograder.library.coding.agents import actions_after, values_after
from reference import features, planning
from reference.features import linear_q
from reference.mistakes.model import on_the_same_cases
from reference.planning import greedy_policy
from reference.types import Features, Number, Policy, Table


def _noted_while_sweeping(P: Table, gamma: Number, k: int) -> Policy:
    return greedy_policy(P, values_after(P, gamma, k - 1), gamma) if k else dict.fromkeys(P)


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
TABLE_READ_DIRECTLY = Mistake(
    "table-read-directly",
    "Q-values are read from the table, not through getQValue, so an ApproximateQAgent's are never seen.",
    "Which method does ApproximateQAgent override, and what does your table hold in such an agent?",
    slip=True,
)
ERROR_FROM_BEST_ACTION = Mistake(
    "error-from-best-action",
    "The target is compared with the state's best value, not with that of the action taken.",
    "Which estimate is this step correcting?",
    on_the_same_cases(Form(td_error=_error_from_best)),
)

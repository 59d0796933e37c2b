"""Filling and reading an agent's Q table through its methods, where a student stores it in another way."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from autograder.solution.entry import OWN_ALGORITHM, Declared, ShapeText
from autograder.solution.notation import LEFT_OUT

_UPDATES = ("q_learning_update", "sarsa_update", "expected_sarsa_update")
# With these rates, one update sets an entry to the reward.
RATES = {"step_size": "1.0", "discount": "0.0"}
_PASSED = {
    **RATES,
    **dict.fromkeys(("state", "next_state"), "_s"),
    **dict.fromkeys(("action", "next_action"), "_a"),
    **dict.fromkeys(("actions", "next_actions"), "[_a]"),
    "reward": "_x",
    "done": "False",
    "epsilon": "0.0",
}


class Teaching(NamedTuple):
    table: str  # The solution's name for it.
    rates: Mapping[str, str]  # For the constructor of the agent that learns the table, by parameter.
    update: str  # A call that sets the entry of _s and _a to _x.
    getter: str  # A call that gives that entry, if there is one.


def _call(method: Declared) -> str:
    given: Sequence[ShapeText] = list(method.arguments.values())
    while given and given[-1] == LEFT_OUT:
        given = given[:-1]
    passed = [_PASSED.get(str(text), "") for text in given]
    return f"{method.name.partition('.')[2]}({', '.join(passed)})" if all(passed) else ""


def teaching_for(declared: Declared, others: Sequence[Declared]) -> Teaching | None:
    owner = declared.name.partition(".")[0]
    alike = [
        each
        for each in others
        if each.name.startswith(f"{owner}.") and each.holding.keys() == declared.holding.keys()
    ]
    update = next((each for each in alike if each.algorithm in _UPDATES and _call(each)), None)
    if update is None or len(declared.holding) != 1 or update.fixed:
        return None
    getters = [
        _call(each)
        for each in alike
        if each.algorithm == OWN_ALGORITHM and re.search(r"get|value|^q\b", each.name.partition(".")[2], re.I)
        if sorted(map(str, each.arguments.values())) == ["action", "state"]
    ]
    rates = {name: RATES[str(text)] for name, text in update.made_with.items() if str(text) in RATES}
    return Teaching(
        next(iter(declared.holding)), rates, _call(update), getters[0] if len(getters) == 1 else ""
    )

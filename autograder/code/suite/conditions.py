"""What is true of a case, in words that complete "It is right whenever ..."."""

from collections.abc import Iterator, Mapping
from typing import Any

from autograder.code.judge.symptoms import FOUR_ACTIONS, NO_TERMINAL


def conditions(case: Mapping[str, Any]) -> Iterator[str]:
    """`case` has the arguments by role."""
    P = case.get("model", {})
    actions = [outcomes for s in P for outcomes in P[s].values()]
    steps = [step for episode in case.get("episodes", ()) for step in episode]
    rows = [*case.get("q_table", {}).values(), *(case[role] for role in ("row", "values") if role in case)]
    rewards = [outcome[2] for outcomes in actions for outcome in outcomes] + [step[2] for step in steps]
    values = [x for row in rows for x in row.values()]
    tables = [table for table in (P, case.get("q_table")) if table]
    if "reward" in case:
        rewards.append(case["reward"])
    if "done" in case:
        is_ended = case["done"]
    else:
        is_ended = any(step[4] for step in steps) or any(not t[s] for t in tables for s in t)
    holding = {
        NO_TERMINAL: (tables or steps or "done" in case) and not is_ended,
        FOUR_ACTIONS: actions and all(len(P[s]) >= 4 for s in P if P[s]),
        "done is true": case.get("done"),
        "no reward is negative": rewards and not values and min(rewards) >= 0,
        "no reward or value is negative": values and min(rewards + values) >= 0,
        "every action has just one outcome": actions and all(len(outcomes) == 1 for outcomes in actions),
        "no action lists a successor twice": actions
        and all(len({o[1] for o in x}) == len(x) for x in actions),
        "no state has a choice of actions": tables and all(len(t[s]) <= 1 for t in tables for s in t),
        "no state has just one action": tables and all(len(t[s]) != 1 for t in tables for s in t),
        "no two values are equal": "row" in case and len(set(values)) == len(values),
        "there is just one episode": len(case.get("episodes", ())) == 1,
        "no state is visited twice": steps and len({step[0] for step in steps}) == len(steps),
        "gamma is 1": case.get("discount") == 1,
        "gamma is 0": case.get("discount") == 0,
        "gamma is below 1": case.get("discount", 1) < 1,
    }
    return (condition for condition, holds in holding.items() if holds)

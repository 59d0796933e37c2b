"""What right methods answer, when a method that calls them is run without the student's faulty ones."""

from collections.abc import Mapping
from typing import Any

from autograder.library.coding import agents
from reference import features, planning
from reference.types import Number, Policy, QValues, Values


def _table(case: Mapping[str, Any], values: list[float]) -> Values:
    return dict(zip(case["P"], map(float, values)))


def q_values(case: Mapping[str, Any], values: list[float]) -> QValues:
    V = _table(case, values)
    return {s: planning.q_row(case["P"], V, s, case["gamma"]) for s in case["P"]}


def actions(case: Mapping[str, Any], values: list[float]) -> Policy:
    return planning.greedy_policy(case["P"], _table(case, values), case["gamma"])


def values(case: Mapping[str, Any], k: int) -> Values:
    return agents.values_after(case["P"], case["gamma"], min(k, case["k"]))


def best_value(case: Mapping[str, Any], row: list[float]) -> Number:
    return planning.best_value(dict(enumerate(map(float, row))))


def linear_q(case: Mapping[str, Any], w: list[float], x: list[float]) -> Number:
    return features.linear_q(dict(enumerate(map(float, w))), dict(enumerate(map(float, x))))

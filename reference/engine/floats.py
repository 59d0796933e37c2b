"""A model's backup in floats, which is quick, and wrong by no more than a known amount."""

from collections.abc import Sequence
from itertools import repeat
from operator import truediv
from typing import Any

import numpy as np

from reference.engine.model import CompiledModel

Array = Any


class FloatModel:
    def __init__(self, model: CompiledModel) -> None:
        count = len(model.targets)
        self.size, self.gamma = model.size, model.gamma
        self.targets = np.fromiter(model.targets, np.intp, count)
        if model.scale < 2**53:  # Floats hold the weights exactly, and numpy divides faster.
            self.weights = np.fromiter(model.weights, float, count) / model.scale
        else:
            self.weights = ratios(model.weights, model.scale)
        self.widths = np.fromiter(model.widths, np.intp, len(model.widths))
        self.row_of = np.repeat(np.arange(len(self.widths)), self.widths)
        self.first_row = np.fromiter(model.first_row, np.intp, model.size)
        self.state_of = np.repeat(np.arange(model.size), model.choices)

    def futures(self, V: Array) -> Array:
        """γ Σ p V(s') for each row."""
        return np.bincount(self.row_of, self.weights * V.take(self.targets))

    def best(self, Q: Array) -> Array:
        """From a number for each row, the largest for each state."""
        V = Q.take(self.first_row)
        np.maximum.at(V, self.state_of, Q)
        return V

    def best_rows(self, Q: Array) -> Array:
        """For each state, a row that attains the largest."""
        rows = np.flatnonzero(self.best(Q)[self.state_of] == Q)
        policy = self.first_row.copy()
        policy[self.state_of[rows]] = rows
        return policy


def ratios(numbers: Sequence[Any], divisor: Any) -> Array:
    """Each divided as an exact number, since either alone may be too long for a float."""
    return np.fromiter(map(truediv, numbers, repeat(divisor)), float, len(numbers))

"""A policy that is probably optimal, found in floats. A wrong guess costs time, never correctness."""

from collections.abc import Sequence
from itertools import repeat
from math import floor
from operator import truediv
from typing import Any

import numpy as np

from reference.engine.model import Model
from reference.types import Number

DENSE = 99  # Up to here a linear solve is cheaper than many sweeps, and BLAS keeps to one thread.
SHORT_BURSTS = [10] * 40
GROWING_BURSTS = [round(12 * 1.3**i) for i in range(24)]  # About 20,000 sweeps in all.


class Guesser:
    def __init__(self, model: Model) -> None:
        self.size = model.size
        self.targets = np.array(model.targets, np.intp)
        self.weights = np.fromiter(map(truediv, model.weights, repeat(model.scale)), float, len(self.targets))
        if model.gamma > 1 - 1e-9:  # A slight discount prefers ending to circling at no cost.
            self.weights *= 1 - 1e-9
        self.row_of = np.repeat(np.arange(len(model.widths)), model.widths)
        self.state_of = np.repeat(np.arange(model.size), model.choices)
        self.first_row = np.array(model.first_row[:-1])

    def guess(self, rewards: Sequence[Number]) -> list[int]:
        """Sweep in bursts, until a whole burst changes no choice by more than rounding could."""
        largest = floor(max(max(rewards), -min(rewards))) + 1
        R = np.fromiter(map(truediv, rewards, repeat(largest)), float, len(rewards))
        V, policy = np.zeros(self.size), self.first_row.copy()
        is_dense = self.size <= DENSE
        for i, burst in enumerate(SHORT_BURSTS if is_dense else GROWING_BURSTS):
            for _ in range(burst):
                Q = R + np.bincount(self.row_of, self.weights * V.take(self.targets))
                V = Q.take(policy)
                np.maximum.at(V, self.state_of, Q)
            noise = 1e-13 * np.abs(V).max() if is_dense else 1e-15 * np.abs(V)
            if i and (V - Q[policy] <= noise).all():
                break
            best = np.flatnonzero(V[self.state_of] == Q)
            policy[self.state_of[best]] = best
            if is_dense:
                V = self._evaluate(policy, R)
        return list(policy.tolist())

    def _evaluate(self, policy: Any, R: Any) -> Any:
        n, sources = self.size, self.state_of[self.row_of]
        taken = policy[sources] == self.row_of
        P = np.bincount((sources * n + self.targets)[taken], self.weights[taken], n * n).reshape(n, n)
        return np.linalg.solve(np.eye(n) - P, R[policy])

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
NOISE = 2.0**-50
MAX_SWEEPS = 20_000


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
        """Sweep in ever longer bursts, until a whole burst changes no choice."""
        largest = floor(max(max(rewards), -min(rewards))) + 1
        R = np.fromiter(map(truediv, rewards, repeat(largest)), float, len(rewards))
        V, policy = np.zeros(self.size), self.first_row
        done = 0
        while done < MAX_SWEEPS:
            burst = 4 if self.size <= DENSE else 12 + done // 3
            for _ in range(burst):
                Q = R + np.bincount(self.row_of, self.weights * V[self.targets])
                V = Q[policy]
                np.maximum.at(V, self.state_of, Q)
            beaten = V - Q[policy] > NOISE * np.abs(V)
            if done and not beaten.any():
                break
            best = np.flatnonzero(V[self.state_of] == Q)
            policy = policy.copy()
            policy[self.state_of[best]] = best
            if self.size <= DENSE:
                V = self._evaluate(policy, R)
            done += MAX_SWEEPS // 100 if self.size <= DENSE else burst
        return list(policy.tolist())

    def _evaluate(self, policy: Any, R: Any) -> Any:
        n, sources = self.size, self.state_of[self.row_of]
        taken = policy[sources] == self.row_of
        P = np.bincount((sources * n + self.targets)[taken], self.weights[taken], n * n).reshape(n, n)
        return np.linalg.solve(np.eye(n) - P, R[policy])

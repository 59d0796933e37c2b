"""A finite MDP with exact numbers, and its exact solution."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from reference import planning
from reference.types import Action, Number, State, Table

Transitions = Mapping[State, Mapping[Action, Sequence[tuple[Number, State, Number]]]]  # (p, s2, r)


class MDP:
    """`transitions[s][a]` lists (p, s2, r). A state with no actions is terminal."""

    def __init__(self, transitions: Transitions, gamma: Number) -> None:
        self.transitions, self.gamma = transitions, Fraction(gamma)

    @property
    def P(self) -> Table:
        """Gymnasium's form of the table, which the definitions in `planning` take."""
        T = self.transitions
        return {s: {a: [(p, s2, r, not T[s2]) for p, s2, r in T[s][a]] for a in T[s]} for s in T}


class Solution(NamedTuple):
    V: dict[State, Fraction]
    best_actions: dict[State, list[Action]]


def solve(mdp: MDP) -> Solution:
    P = mdp.P
    V, _ = planning.policy_iteration(P, mdp.gamma)
    return Solution(V, {s: planning.best_actions(planning.q_row(P, V, s, mdp.gamma)) for s in P})

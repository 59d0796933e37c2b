"""Stands in for the course's `mdp` and `featureExtractors`. Both answer from a table."""

import sys
from collections.abc import Hashable, Mapping
from typing import Any

import util


class MarkovDecisionProcess:
    """P[s][a] lists (p, s2, r, done), with no successor twice."""

    def __init__(self, P: Mapping[Any, Any]) -> None:
        self.P = P
        self.wrong_lookup: Any = None
        self._last_action: Any = None

    def getStates(self) -> list[Any]:
        """Terminals come first, as in Gridworld."""
        return sorted(self.P, key=lambda s: not self.isTerminal(s))

    def getStartState(self) -> Any:
        return next(s for s in self.P if self.P[s])

    def getPossibleActions(self, state: Any) -> tuple[Any, ...]:
        return tuple(self.P[state])

    def getTransitionStatesAndProbs(self, state: Any, action: Any) -> list[tuple[Any, float]]:
        self._last_action = action
        return [(s2, p) for p, s2, _, _ in self.P[state][action]] if self.P[state] else []

    def getReward(self, state: Any, action: Any, nextState: Any) -> Any:
        """Gridworld reads only the state, so wrong arguments work there. Here they are noted and mended."""
        if not self.P[state] or (isinstance(nextState, Hashable) and nextState in self.P):
            return next((r for _, s2, r, _ in self.P[state].get(action, ()) if s2 == nextState), 0.0)
        self.wrong_lookup = state, action, nextState
        if isinstance(nextState, list | tuple) and nextState:
            return self.getReward(state, action, nextState[0])
        # The reward may be looked up before the transitions, so the handout's `action` is a better guide.
        meant = action, sys._getframe(1).f_locals.get("action"), self._last_action
        outcomes = next((row for a in meant for b, row in self.P[state].items() if a == b), ())
        return sum(p * r for p, _, r, _ in outcomes)

    def isTerminal(self, state: Any) -> bool:
        return not self.P[state]


class TableExtractor:
    """The agent makes its own extractor from a name, so the table is the class's."""

    table: Mapping[Any, Mapping[Any, Any]] = {}

    def getFeatures(self, state: Any, action: Any) -> util.Counter:
        return util.Counter(self.table.get(state, {}).get(action, {}))


FeatureExtractor = IdentityExtractor = TableExtractor

"""Helpers for the calls of practical_rl. They run in the student's process."""

import math
from collections.abc import Iterator
from inspect import signature
from typing import Any


class MDP:
    """The course's own interface. P[s][a] lists (p, s2, r, done), with no successor twice."""

    def __init__(self, P: Any) -> None:
        self._transition_probs = {s: {a: {s2: p for p, s2, _, _ in P[s][a]} for a in P[s]} for s in P}
        self._rewards = {s: {a: {s2: r for _, s2, r, _ in P[s][a]} for a in P[s]} for s in P}
        self._initial_state, self.n_states = next(s for s in P if P[s]), len(P)

    def get_all_states(self) -> tuple[Any, ...]:
        return tuple(self._transition_probs)

    def get_possible_actions(self, state: Any) -> tuple[Any, ...]:
        return tuple(self._transition_probs.get(state, ()))

    def is_terminal(self, state: Any) -> bool:
        return not self._transition_probs.get(state)

    def get_next_states(self, state: Any, action: Any) -> Any:
        return self._transition_probs[state][action]

    def get_transition_prob(self, state: Any, action: Any, next_state: Any) -> Any:
        return self._transition_probs[state][action].get(next_state, 0.0)

    def get_reward(self, state: Any, action: Any, next_state: Any) -> Any:
        return self._rewards[state][action].get(next_state, 0.0)

    def reset(self) -> Any:
        return self._initial_state


def but_terminals(result: Any, P: Any) -> Any:
    """A policy, or (V, policy), without what the policy holds for terminal states."""
    if isinstance(result, tuple) and len(result) == 2:
        return result[0], but_terminals(result[1], P)
    return {s: a for s, a in result.items() if P.get(s) != {}} if isinstance(result, dict) else result


def _takes_env(Agent: Any) -> bool:
    return "env" in signature(Agent.__mro__[0]).parameters  # The class itself may come wrapped.


def with_no_actions(Agent: Any, method: str) -> None:
    """The starter provides for a state without legal actions, in the editions that can have one."""
    for epsilon in () if _takes_env(Agent) else (0.0, 1.0):
        getattr(Agent(0.5, epsilon, 0.5, lambda state: [] if state == 1 else [0, 1]), method)(1)


def made(Agent: Any, env: Any, Q: Any, alpha: float = 0.5, epsilon: float = 0.25, gamma: float = 0.5) -> Any:
    """A value of 0 is left unset, as that of an untried action is."""
    agent = Agent(alpha, epsilon, gamma, env if _takes_env(Agent) else lambda state: range(env.nA))
    for s, row in Q.items():
        for a in filter(row.get, row):
            agent.set_qvalue(s, a, row[a])
    return agent


def update(agent: Any, s: Any, a: Any, r: float, s2: Any, done: bool) -> None:
    flags = [done for name in signature(agent.update).parameters if name.strip("_") in ("done", "terminated")]
    agent.update(s, a, r, s2, *flags)


def learned(agent: Any, env: Any, totals: list[Any]) -> Any:
    for episode, total in enumerate(totals):
        paid = sum(step.r for step in env.steps_taken if step.episode == episode)
        if total is None or not math.isclose(total, paid, rel_tol=1e-4, abs_tol=1e-4):
            raise AssertionError(f"play_and_train returned {total} for an episode that paid {paid:g} in all")
    return [[agent.get_qvalue(s, a) for a in range(env.nA)] for s in range(env.nS)]


def _best_action(student: Any, case: Any, ask: Any) -> Iterator[tuple[Any, str, Any]]:
    def get_best_action(agent: Any, state: Any) -> Any:
        actions = list(agent.get_legal_actions(state))
        row = [agent.get_qvalue(state, a) for a in actions]
        # A run meets new values at every step but few orders of them, and its questions are limited.
        return actions[ask([sum(1 for y in row if y < x) for x in row])] if actions else None

    if hasattr(getattr(student, "QLearningAgent", None), "get_best_action"):
        yield student.QLearningAgent, "get_best_action", get_best_action


STAND_INS = {"QLearningAgent.get_best_action": _best_action}

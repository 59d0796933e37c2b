"""The driver for vi_and_pi.py: numbered states and actions, arrays, and terminals that absorb.

It serves three generations of signatures: P with nS and nA; the same with `max_iteration`; arrays R and T.
"""

import math
from collections.abc import Callable, Mapping
from importlib import import_module
from inspect import signature
from typing import Any

from autograder.interfaces.stand_ins import for_demos_only

CAPS = {"max_iteration", "max_iterations"}
DEMO_MODULES = ("gym", "gym.spaces", "gymnasium", "lake_envs", "frozen_lake", "riverswim")


def prepare() -> None:
    for_demos_only(DEMO_MODULES)


def _array(items: list[Any]) -> Any:
    """numpy can be imported only once the walls are up, which is after this module loads."""
    return import_module("numpy").array(items)


class Numbered:
    """An MDP of `coding`, in which every non-terminal state has the same actions, as the course has it."""

    def __init__(self, P: Mapping[Any, Any]) -> None:
        self.states = list(P)
        self.actions = list(next(actions for actions in P.values() if actions))
        self.nS, self.nA = len(self.states), len(self.actions)
        number = {s: i for i, s in enumerate(P)}
        self.P = {
            i: {
                j: [(p, number[s2], r, done) for p, s2, r, done in P[s].get(a, [(1.0, s, 0.0, True)])]
                for j, a in enumerate(self.actions)
            }
            for i, s in enumerate(P)
        }

    def arrays(self) -> tuple[Any, Any]:
        R = _array([[0.0] * self.nA] * self.nS)
        T = _array([[[0.0] * self.nS] * self.nA] * self.nS)
        for s, actions in self.P.items():
            for a, outcomes in actions.items():
                for p, s2, r, _ in outcomes:
                    R[s, a] += p * r
                    T[s, a, s2] += p
        return R, T

    def values(self, V: Mapping[Any, float]) -> Any:
        return _array([V[s] for s in self.states])

    def policy(self, policy: Mapping[Any, Any]) -> Any:
        return _array([0 if policy.get(s) is None else self.actions.index(policy[s]) for s in self.states])

    def named(self, result: Any, actions: bool = False) -> Any:
        """By state again. What is not one entry for each state goes back as it is, to be explained."""
        entries = result.tolist() if hasattr(result, "tolist") else result
        if isinstance(entries, Mapping) and set(entries) == set(range(self.nS)):
            entries = [entries[i] for i in range(self.nS)]
        if not isinstance(entries, list) or len(entries) != self.nS:
            return result
        return dict(zip(self.states, map(self._action, entries) if actions else entries))

    def _action(self, choice: Any) -> Any:
        if isinstance(choice, list) or getattr(choice, "shape", ()) != ():
            return dict(zip(self.actions, choice)) if len(choice) == self.nA else choice
        return self.actions[int(choice)] if choice in range(self.nA) else choice

    def pair(self, result: Any) -> Any:
        if not isinstance(result, tuple | list) or len(result) != 2:
            return result
        return self.named(result[0]), self.named(result[1], actions=True)


def _enough_sweeps(gamma: float, tol: float = 1.0) -> int:
    """The default cap of 20 suits only the demo. Some files always run to the cap, so it is modest."""
    return 20 + math.ceil(math.log(tol / 1000) / math.log(max(gamma, 0.1)))


def _parameters(function: Callable[..., Any]) -> list[str]:
    return [name for name in signature(function).parameters if name not in CAPS]


def _takes_arrays(module: Any) -> bool:
    """Since 2024 the solvers take (R, T, gamma, tol), where they took (P, nS, nA, gamma, tol)."""
    for name in ("value_iteration", "policy_iteration"):
        if callable(solver := getattr(module, name, None)):
            names = _parameters(solver)
            return names.index("gamma") == 2 if "gamma" in names else len(names) < 5
    return hasattr(module, "bellman_backup")


def bind(name: str, modules: Mapping[str, Any]) -> Callable[..., Any] | None:
    module = modules.get("vi_and_pi")
    function = getattr(module, name, None)
    if not callable(function):
        return None
    arrays, names = _takes_arrays(module), _parameters(function)
    cap_names = CAPS & signature(function).parameters.keys()

    def call(*leading: Any, **numbers: float) -> Any:
        """By keyword, under the file's own names, since a cap may stand between gamma and tol."""
        caps = dict.fromkeys(cap_names, _enough_sweeps(**numbers))
        if not numbers.keys() <= set(names) and len(names) >= len(leading) + len(numbers):
            numbers = dict(zip(names[len(leading) :], numbers.values()))
        return function(*leading, **numbers, **caps)

    def model(mdp: Numbered) -> tuple[Any, ...]:
        return mdp.arrays() if arrays else (mdp.P, mdp.nS, mdp.nA)

    def solve(P: Any, gamma: float, tol: float) -> Any:
        mdp = Numbered(P)
        return mdp.pair(call(*model(mdp), gamma=gamma, tol=tol))

    def evaluate(P: Any, policy: Any, gamma: float, tol: float) -> Any:
        mdp = Numbered(P)
        given = (mdp.policy(policy), *model(mdp)) if arrays else (*model(mdp), mdp.policy(policy))
        return mdp.named(call(*given, gamma=gamma, tol=tol))

    def improve(P: Any, V: Any, gamma: float, policy: Any) -> Any:
        mdp = Numbered(P)
        old, values = mdp.policy(policy), mdp.values(V)
        given = (old, *model(mdp), values) if arrays else (*model(mdp), values, old)
        return mdp.named(call(*given, gamma=gamma), actions=True)

    def look_ahead(P: Any, V: Any, s: Any, a: Any, gamma: float) -> Any:
        mdp = Numbered(P)
        return function(mdp.states.index(s), mdp.actions.index(a), *mdp.arrays(), gamma, mdp.values(V))

    translations: dict[str, Callable[..., Any]] = {
        "policy_evaluation": evaluate,
        "policy_improvement": improve,
        "bellman_backup": look_ahead,
    }
    return translations.get(name, solve)

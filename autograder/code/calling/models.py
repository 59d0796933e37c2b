"""The ways in which courses hand over an MDP. `P` is ours: P[s][a] lists (p, s2, r, done)."""

from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any, TypeAlias

from autograder.code.calling.layouts import Cells

ModelTable: TypeAlias = Mapping[Any, Mapping[Any, Any]]
OUTCOME = ("p", "s2", "r", "done")
TERMINAL_PAY = 1000.0


def all_actions(P: ModelTable) -> list[Any]:
    """Of a model or a Q table."""
    return sorted({a for s in P for a in P[s]})


def terminals(P: ModelTable) -> list[Any]:
    return [s for s in P if not P[s]]


def gym_table(P: ModelTable) -> dict[Any, dict[Any, Any]]:
    """Every state has every action, in order, and a terminal returns to itself for nothing."""
    actions = all_actions(P)
    return {s: {a: P[s].get(a, [(1.0, s, 0.0, True)]) for a in actions} for s in sorted(P)}


def gym_env(P: ModelTable) -> SimpleNamespace:
    """What a planner reads from a Gym environment, old or new."""
    nS, nA = len(P), len(all_actions(P))
    spaces = {"observation_space": SimpleNamespace(n=nS), "action_space": SimpleNamespace(n=nA)}
    env = SimpleNamespace(P=gym_table(P), nS=nS, nA=nA, **spaces)
    env.unwrapped = env.env = env
    return env


def world_of(P: ModelTable, truncates: bool) -> tuple[Any, ...]:
    """For `environment`. A pair's outcomes happen in turn, and episodes start everywhere and always end."""
    table, starts = gym_table(P), [s for s in sorted(P) if P[s]]
    moves = [{a: [each[1:] for each in listed] for a, listed in table[s].items()} for s in table]
    endings = ("truncated", "terminated", "truncated") if truncates else ("terminated",)
    return moves, [(starts[n % len(starts)], 4 + n % 5, endings[n % len(endings)]) for n in range(12)]


def legal_actions(P: ModelTable) -> Cells:
    return Cells(["s"], {(s,): list(P[s]) for s in P})


def outcomes(P: ModelTable, fields: str = "p s2 r done") -> Cells:
    """For each pair, a list of tuples with these fields."""
    places = [OUTCOME.index(field) for field in fields.split()]
    listed = {(s, a): [tuple(each[i] for i in places) for each in P[s][a]] for s in P for a in P[s]}
    return Cells(["s", "a"], listed, list(P))


def rows(P: ModelTable, fields: str) -> list[tuple[Any, ...]]:
    """One list, with a tuple of these fields for each outcome of each pair."""
    places = [("s", "a", *OUTCOME).index(field) for field in fields.split()]
    return [tuple((s, a, *each)[i] for i in places) for s in P for a in P[s] for each in P[s][a]]


def outcomes_by_successor(P: ModelTable, fields: str) -> Cells:
    """For each pair and each state that can follow it, a tuple of these fields."""
    found = {row[:3]: row[3:] for row in rows(merged(P), f"s a s2 {fields}")}
    return Cells(["s", "a", "s2"], found, list(P))


def with_paying_terminals(P: ModelTable) -> dict[Any, Any]:
    """As in Gym's Taxi or CliffWalking, where the table goes on after the episode has ended."""
    return {s: P[s] or {a: [(1.0, s, TERMINAL_PAY, True)] for a in all_actions(P)} for s in P}


def with_impossible(P: ModelTable) -> dict[Any, Any]:
    """Each pair also lists a state that cannot follow it, if there is one, with probability 0."""

    def padded(listed: Any) -> list[Any]:
        others = [s2 for s2 in P if all(s2 != each[1] for each in listed)]
        return [*listed, *((0.0, s2, 1.0, not P[s2]) for s2 in others[-1:])]

    return {s: {a: padded(P[s][a]) for a in P[s]} for s in P}


def with_exits(P: ModelTable) -> dict[Any, Any]:
    """A state from which every outcome ends the episode becomes a terminal, which is worth its reward."""
    return {s: {} if all(done for a in P[s] for *_, done in P[s][a]) else P[s] for s in P}


def merged(P: ModelTable) -> dict[Any, dict[Any, Any]]:
    """Each successor once, with its mean reward."""

    def by_successor(listed: Any) -> list[Any]:
        found = []
        for s2, done in dict.fromkeys((s2, done) for _, s2, _, done in listed):
            same = [(p, r) for p, to, r, _ in listed if to == s2]
            total = sum(p for p, _ in same)
            reward = same[0][1] if len(same) == 1 else sum(p * r for p, r in same) / total
            found.append((total, s2, reward, done))
        return found

    return {s: {a: by_successor(P[s][a]) for a in P[s]} for s in P}


def _by_successor(P: ModelTable, field: str, every: bool) -> Cells:
    values = {(s, a, s2): 0.0 for s in P for a in P[s] for s2 in P} if every else {}
    for s, actions in merged(P).items():
        for a, listed in actions.items():
            values |= {(s, a, each[1]): each[OUTCOME.index(field)] for each in listed}
    return Cells(["s", "a", "s2"], values, list(P))


def probabilities(P: ModelTable, every: bool = True) -> Cells:
    """Of every state, or only of those that can follow."""
    return _by_successor(P, "p", every)


def rewards(P: ModelTable, axes: str = "s a s2") -> Cells:
    """R(s,a,s'), the expected R(s,a), or R(s) or R(s') of a model whose rewards depend on that alone."""
    if len(axes.split()) == 3:
        return _by_successor(P, "r", every=True)
    if axes == "s2":
        on_arrival = {(s2,): r for s in P for a in P[s] for _, s2, r, _ in P[s][a]}
        return Cells(["s2"], {(s,): on_arrival.get((s,), 0.0) for s in P})
    if axes == "s":
        return Cells(["s"], {(s,): next((P[s][a][0][2] for a in P[s]), 0.0) for s in P})
    return Cells(["s", "a"], {(s, a): sum(p * r for p, _, r, _ in P[s][a]) for s in P for a in P[s]}, list(P))


def whole_policy(policy: Mapping[Any, Any], P: ModelTable) -> dict[Any, Any]:
    """With the first action at each terminal."""
    first = all_actions(P)[0]
    return {s: first if policy.get(s) is None else policy[s] for s in sorted(P)}


def action_chances(policy: Mapping[Any, Any], P: ModelTable) -> Cells:
    """A policy, deterministic or not, as a probability for each action of each state."""
    table, values = gym_table(P), dict[Any, float]()
    for s, choice in whole_policy(policy, P).items():
        chances = choice if isinstance(choice, dict) and choice else {choice or all_actions(P)[0]: 1.0}
        values |= {(s, a): chances.get(a, 0.0) for a in table[s]}
    return Cells(["s", "a"], values)

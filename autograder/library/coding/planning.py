"""The algorithms that plan in a known MDP."""

from fractions import Fraction
from typing import Any

from autograder.authoring.code import (
    Algorithm,
    Answer,
    Arguments,
    Draw,
    Entries,
    Unsuitable,
    Working,
    properties,
    require_wide_gaps,
    roles,
    safe_gap,
    working,
)
from autograder.library.coding.sheet_cases import sheet_models, small_sheet_models
from reference import planning
from reference.types import Action, Outcome, Policy, State, Table, Values

LARGEST_REWARD = 1000
LONGEST_EPISODE = 500  # With the smallest tol that is drawn for it, this stays under 10,000 sweeps.

DOCK = {"dock": {"sail": [(1.0, "reef", 4.0, False)]}, "reef": {"land": [(1.0, "end", 6.0, True)]}, "end": {}}
RACE = {
    "cool": {
        "fast": [(0.5, "cool", 2.0, False), (0.5, "warm", 2.0, False)],
        "slow": [(1.0, "cool", 1.0, False)],
    },
    "warm": {
        "fast": [(1.0, "off", -10.0, True)],
        "slow": [(0.25, "cool", 1.0, False), (0.75, "off", 3.0, True)],
    },
    "off": {},
}
DOCK_V = {"dock": 1.0, "reef": 6.0, "end": 0.0}
RACE_V = {"cool": 4.0, "warm": -2.0, "off": 0.0}
# In the second round two actions change in opposite directions, with no tie to hide that they cancel.
CROSSING = {
    "north": {"left": [(1.0, "inn", 0.0, False)], "right": [(1.0, "end", 1.0, True)]},
    "south": {"left": [(1.0, "end", 1.0, True)], "right": [(1.0, "inn", 0.0, False)]},
    "inn": {"left": [(1.0, "end", 0.0, True)], "right": [(1.0, "end", 8.0, True)]},
    "end": {},
}
# Waiting for ever and leaving at once are both worth exactly 2, but sweeps only approach the first.
TIED_ROUTES = (
    {"A": {"wait": [(1.0, "A", 1.0, False)], "leave": [(1.0, "end", 2.0, True)]}, "end": {}, "unreached": {}},
    0.5,
    1e-6,
)


def _narrowed(P: Table, V: Values, gamma: Fraction) -> Table:
    """Each worse action is paid more, until it trails by a gap that is small but still safe."""
    narrowed: dict[State, dict[Action, list[Outcome]]] = {s: {} for s in P}
    for s in P:
        row = planning.q_row(P, V, s, gamma)
        for a, q in row.items():
            best = max(row.values())
            raise_ = max(0, round(best - q - safe_gap(best) * Fraction(5, 4), 4))
            narrowed[s][a] = [(p, s2, r + raise_, done) for p, s2, r, done in P[s][a]]
            if any(abs(r) > LARGEST_REWARD for _, _, r, _ in narrowed[s][a]):
                raise Unsuitable
    return narrowed


def _to_act_on(draw: Draw, P: Table, V: Values, gamma: Fraction) -> Arguments:
    return _narrowed(P, V, gamma) if draw.theme.close else P, V, gamma


def _to_solve(draw: Draw, P: Table, gamma: Fraction, tol: Fraction) -> Arguments:
    return _narrowed(P, _optimal(P, gamma), gamma) if draw.theme.close else P, gamma, tol


def _optimal(P: Table, gamma: Fraction) -> Values:
    from reference import MDP, solve  # Only a build needs the solver.

    return solve(MDP.from_table(P, gamma)).V


def of_policy(P: Table, policy: Policy, gamma: Fraction) -> Values:
    return planning.policy_evaluation(P, policy, gamma)


def horizon(P: Table, gamma: Fraction) -> Fraction:
    """By how much an error of one sweep can grow: 1/(1-γ), or one more than the longest expected episode."""
    if gamma < 1:
        return 1 / (1 - gamma)
    steps = {s: {a: [(p, s2, 1, done) for p, s2, _, done in P[s][a]] for a in P[s]} for s in P}
    longest: Fraction = max(_optimal(steps, gamma).values())
    if longest > LONGEST_EPISODE:
        raise Unsuitable
    return longest + 1


def value_entries(P: Table, V: Values) -> Entries:
    return {("V", s): V[s] for s in P if P[s]}


def converged(P: Table, V: Values, gamma: Fraction, tol: Fraction) -> Answer:
    growth = horizon(P, gamma)
    return Answer(value_entries(P, V), slack=float(tol * growth), rounding=float(growth))


def greedy_entries(
    P: Table, V: Values, gamma: Fraction, error: Fraction = Fraction(0), ties: bool = True
) -> Entries:
    rows = {s: planning.q_row(P, V, s, gamma) for s in P if P[s]}
    for row in rows.values():
        require_wide_gaps(row, error, ties)
    return {("policy", s): tuple(planning.best_actions(row)) for s, row in rows.items()}


def solved(P: Table, gamma: Fraction, tol: Fraction, ties: bool = False) -> Answer:
    """Without ties, on which the textbook's loop can cycle, and with gaps that tol cannot blur."""
    V = _optimal(P, gamma)
    answer = converged(P, V, gamma, tol)
    policy = greedy_entries(P, V, gamma, error=4 * tol * horizon(P, gamma) ** 2, ties=ties)
    return answer._replace(entries=policy | answer.entries)


def _q_values(P: Table, gamma: Fraction, k: int) -> Answer:
    Q = planning.q_iteration(P, gamma, k)
    return Answer({("Q", s, a): Q[s][a] for s in P for a in P[s]}, rounding=k)


def backups(P: Table, V: Values, gamma: Fraction, *preface: str) -> Working:
    return {
        (name, s): [*preface, *show(P, V, s, gamma)]
        for name, show in (("V", working.backup), ("policy", working.look_aheads))
        for s in P
        if P[s]
    }


def _at_the_optimum(P: Table, gamma: Fraction, tol: Any) -> Working:
    V = _optimal(P, gamma)
    return backups(P, V, gamma, f"V = {working.table(V)} is left as it is by a backup:")


def _under_the_policy(P: Table, policy: Policy, gamma: Fraction, tol: Any) -> Working:
    V = of_policy(P, policy, gamma)
    preface = f"V = {working.table(V)} is left as it is by the policy's own action:"
    return backups(planning.following(P, policy), V, gamma, preface)


def _last_q_sweep(P: Table, gamma: Fraction, k: int) -> Working:
    V = planning.value_trace(P, gamma, max(k - 1, 0))[-1]
    preface = f"Before the last sweep, the best Q in each state is {working.table(V)}."
    return {
        ("Q", s, a): [preface, working.look_ahead(P, V, s, a, gamma)] if k else ["Before any sweep, Q is 0."]
        for s in P
        for a in P[s]
    }


GIVEN_VALUES = {"P": roles.MODEL, "V": roles.VALUES, "gamma": roles.DISCOUNT}
TO_CONVERGE = {"P": roles.MODEL, "gamma": roles.DISCOUNT, "tol": roles.TOLERANCE}
ALGORITHMS = (
    Algorithm(
        planning.q_value,
        {"P": roles.MODEL, "V": roles.VALUES, "s": roles.STATE, "a": roles.ACTION, "gamma": roles.DISCOUNT},
        "number",
        "The one-step look-ahead value of taking action a in state s, when V gives the worth of what "
        "follows.",
        [(DOCK, DOCK_V, "dock", "sail", 0.5), (RACE, RACE_V, "warm", "slow", 0.8)],
        working=lambda *given: {("result",): [working.look_ahead(*given)]},
        themes=sheet_models,
    ),
    Algorithm(
        planning.bellman_sweep,
        GIVEN_VALUES,
        "values",
        "V after one batch sweep of value iteration: every backup reads the V that was passed in.",
        [(DOCK, DOCK_V, 0.5), (RACE, RACE_V, 0.5)],
        lambda P, V, gamma: Answer(value_entries(P, planning.bellman_sweep(P, V, gamma))),
        backups,
        [properties.SHAPING],
        themes=sheet_models,
    ),
    Algorithm(
        planning.value_iteration,
        TO_CONVERGE,
        "values",
        "The optimal values, once a sweep (in any order) changes no value by more than tol.",
        [(DOCK, 0.5, 1e-6), (RACE, 0.5, 1e-6)],
        lambda P, gamma, tol: converged(P, _optimal(P, gamma), gamma, tol),
        _at_the_optimum,
        [properties.OPTIMAL_FIXED_POINT, properties.SHAPING],
        points=8,
        themes=small_sheet_models,
    ),
    Algorithm(
        planning.greedy_policy,
        GIVEN_VALUES,
        "policy",
        "For each state, an action with the best one-step look-ahead value under V. Break ties as you like.",
        [(RACE, RACE_V, 0.5), (RACE, RACE_V, 0.8)],
        lambda *given: Answer(greedy_entries(*given)),
        backups,
        [properties.SHAPING],
        adjust=_to_act_on,
        themes=sheet_models,
    ),
    Algorithm(
        planning.policy_evaluation,
        {"P": roles.MODEL, "policy": roles.POLICY, "gamma": roles.DISCOUNT, "tol": roles.TOLERANCE},
        "values",
        "The value of following the policy, by sweeps until none changes a value by more than tol, or by a "
        "linear solve.",
        [
            (DOCK, {"dock": "sail", "reef": "land"}, 0.5, 1e-6),
            (RACE, {"cool": "slow", "warm": "slow"}, 0.5, 1e-6),
        ],
        lambda P, policy, gamma, tol: converged(P, of_policy(P, policy, gamma), gamma, tol),
        _under_the_policy,
        [properties.POLICY_FIXED_POINT],
        themes=small_sheet_models,
    ),
    Algorithm(
        planning.policy_iteration,
        TO_CONVERGE | {"P": roles.UNTIED_MODEL},
        "pair",
        "(V, policy), both optimal. Evaluate a policy to within tol, improve it, and repeat until it stops "
        "changing.",
        [(DOCK, 0.5, 1e-6), (RACE, 0.5, 1e-6), (CROSSING, 0.5, 1e-6)],
        solved,
        _at_the_optimum,
        [properties.OPTIMAL_FIXED_POINT, properties.SHAPING],
        points=7,
        adjust=_to_solve,
        tied_routes=TIED_ROUTES,
        themes=small_sheet_models,
    ),
    Algorithm(
        planning.q_iteration,
        {"P": roles.MODEL, "gamma": roles.DISCOUNT, "k": roles.SWEEPS},
        "q_table",
        "Q[s][a] after k batch sweeps of Q-value iteration, starting from zero. k may be 0.",
        [(DOCK, 0.5, 2), (RACE, 0.5, 2)],
        _q_values,
        _last_q_sweep,
        themes=sheet_models,
    ),
)

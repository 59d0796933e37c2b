"""Mistakes in evaluating a stochastic policy, and in planning to a horizon."""

from collections.abc import Callable
from typing import Any

from reference import horizon
from reference.bandits import ucb_action
from reference.estimation import mean
from reference.horizon import finite_horizon
from reference.linear import solve_linear
from reference.mistakes.maxima import higher, scanning
from reference.mistakes.model import Form, Mistake
from reference.mistakes.textbook.declaring import replacing, slip, wrong_idea
from reference.planning import (
    Update,
    bellman_sweep,
    best_action,
    best_value,
    greedy_policy,
    q_row,
    value_trace,
    zeros,
)
from reference.stochastic_policies import (
    StochasticPolicy,
    averaged,
    expectation,
    expected_backup,
    stochastic_policy_evaluation,
)
from reference.targets import double_q_update
from reference.types import Number, Policy, Row, State, Table, Values

HorizonPlan = tuple[Values, list[Policy]]


def combining(combine: Callable[[Row, Row], Number]) -> Form:
    """A backup that makes one value of (the policy's probabilities, the action values)."""

    def backup(pi: StochasticPolicy) -> Update:
        return lambda P, V, s, gamma: combine(pi[s], q_row(P, V, s, gamma)) if pi.get(s) else 0

    return replacing(expected_backup, backup)


def weighting_only(rewards: bool) -> Form:
    def backup(pi: StochasticPolicy) -> Update:
        def update(P: Table, V: Values, s: State, gamma: Number) -> Number:
            now, whole = q_row(P, zeros(P), s, gamma), q_row(P, V, s, gamma)
            later = {a: whole[a] - now[a] for a in whole}
            weighted, plain = (now, later) if rewards else (later, now)
            return expectation(pi[s], weighted) + sum(plain.values()) if pi.get(s) else 0

        return update

    return replacing(expected_backup, backup)


def planning_with(steps_to_go: Callable[[int, int], int]) -> Form:
    """The policy of step t is greedy on the values with steps_to_go(t, horizon) steps left."""

    def plan(P: Table, gamma: Number, horizon: int) -> HorizonPlan:
        trace = value_trace(P, gamma, horizon)
        policies = [greedy_policy(P, trace[steps_to_go(t, horizon)], gamma) for t in range(horizon)]
        return trace[horizon], policies

    return replacing(finite_horizon, plan)


def planning_in_place(P: Table, gamma: Number, horizon: int) -> HorizonPlan:
    V, policies = zeros(P), list[Policy]()
    for _ in range(horizon):
        policies.insert(0, {})
        for s in filter(P.get, P):
            row = q_row(P, V, s, gamma)
            V[s], policies[0][s] = best_value(row), best_action(row)
    return V, policies


def values_a_step_short(P: Table, gamma: Number, n: int) -> HorizonPlan:
    return value_trace(P, gamma, max(n - 1, 0))[-1], horizon.finite_horizon(P, gamma, n)[1]


def planning_longer(extra: int) -> Form:
    return replacing(finite_horizon, lambda P, gamma, n: horizon.finite_horizon(P, gamma, max(n + extra, 0)))


def discounting_by_stage(power: Callable[[int, int], int]) -> Form:
    def plan(P: Table, gamma: Number, horizon: int) -> HorizonPlan:
        V, policies = zeros(P), list[Policy]()
        for left in range(horizon):
            discount = gamma ** power(left, horizon)
            policies.insert(0, greedy_policy(P, V, discount))
            V = bellman_sweep(P, V, discount)
        return V, policies

    return replacing(finite_horizon, plan)


def solving_with(matrix: Callable[[list[tuple[State, State, Number]]], dict[Any, Number]]) -> Form:
    """A linear solve, whose matrix is filled in from each outcome's (s, s2, chance)."""

    def solve(P: Table, pi: StochasticPolicy, gamma: Number, tol: Number) -> Values:
        outcomes = [(s, *outcome) for s, row in averaged(P, pi).items() for outcome in row.get("pi", ())]
        T = matrix([(s, s2, p) for s, p, s2, _, done in outcomes if not done])
        return solve_linear(
            {
                s: (
                    {s2: (s == s2) - gamma * T.get((s, s2), 0) for s2 in P},
                    sum(p * r for start, p, _, r, _ in outcomes if start == s),
                )
                for s in P
            }
        )

    return replacing(stochastic_policy_evaluation, solve)


def transposed(moves: list[tuple[State, State, Number]]) -> dict[Any, Number]:
    return {(s2, s): sum(p for *pair, p in moves if pair == [s, s2]) for s, s2, _ in moves}


MISTAKES: tuple[Mistake, ...] = (
    wrong_idea(
        "likeliest-action-only",
        "Only the policy's most likely action is followed.",
        "If the policy takes an action 30% of the time, how much should that action count?",
        combining(lambda pi, q: q[best_action(pi)]),
    ),
    slip(
        "last-action-wins",
        "Only the last action's term is left in the sum over actions.",
        "Does each action add to the state's value, or replace it?",
        combining(lambda pi, q: pi[list(q)[-1]] * q[list(q)[-1]]),
    ),
    slip(
        "policy-weight-misplaced",
        "An action's probability multiplies only part of its value.",
        "Which terms happen only if the action is taken?",
        weighting_only(rewards=True),
        weighting_only(rewards=False),
    ),
    slip(
        "policies-reversed",
        "The policies are listed with the last step's first.",
        "Your first sweep plans for which step: the first that is played, or the last?",
        planning_with(lambda t, horizon: t),
    ),
    slip(
        "policy-from-new-values",
        "Each policy looks ahead to the values of its own step, not those of the step after.",
        "With one step to go, what is the next state worth?",
        planning_with(lambda t, horizon: horizon - t),
    ),
    wrong_idea(
        "one-policy-for-all-steps",
        "Every step has the same policy.",
        "Is the best action the same with one step left as with ten? Is each policy its own dict?",
        planning_with(lambda t, horizon: horizon - 1),
        planning_with(lambda t, horizon: horizon),
    ),
    wrong_idea(
        "discount-compounded",
        "The next step's value is discounted by a power of gamma.",
        "How much discounting does that value hold already?",
        discounting_by_stage(lambda left, horizon: left + 1),
        discounting_by_stage(lambda left, horizon: left),
        discounting_by_stage(lambda left, horizon: horizon - left),
        discounting_by_stage(lambda left, horizon: horizon - left - 1),
    ),
    slip(
        "matrix-transposed",
        "The matrix of the linear solve has its rows and columns swapped.",
        "In the equation for V(s), which state's row do the chances come from?",
        solving_with(transposed),
    ),
)

MORE_FORMS = {
    "duplicate-successor-overwritten": (solving_with(lambda moves: {(s, s2): p for s, s2, p in moves}),),
    "max-starts-at-zero": (
        Form([finite_horizon, ucb_action, double_q_update], **scanning(higher, 0, keep_first=True)),
    ),
    "max-over-keys": (
        replacing(best_action, lambda row: max(row), only=[finite_horizon, ucb_action, double_q_update]),
    ),
    "policy-ignored": (
        combining(lambda pi, q: mean(list(q.values()))),
        combining(lambda pi, q: sum(q.values())),
    ),
    "evaluation-takes-max": (
        combining(lambda pi, q: best_value(q)),
        combining(lambda pi, q: best_value({a: pi[a] * q[a] for a in q})),
    ),
    "in-place-when-k-steps-asked": (replacing(finite_horizon, planning_in_place),),
    "returns-stale-values": (replacing(finite_horizon, values_a_step_short),),
    "sweep-count-off-by-one": (planning_longer(1), planning_longer(-1)),
}

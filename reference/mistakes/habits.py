"""Running a mistake as a student's code would: in floats, by sweeps, and with harmless habits."""

from collections.abc import Iterator
from typing import Any

from reference import planning
from reference.mistakes.model import Form
from reference.mistakes.variation import STEPS, Steps
from reference.planning import (
    Update,
    best_actions,
    converged,
    evaluation_by_sweeps,
    first_policy,
    greedy_policy,
    improve,
    policy_evaluation,
    rounds,
    stable,
    sweep,
    zeros,
)
from reference.stochastic_policies import stochastic_evaluation_by_sweeps, stochastic_policy_evaluation
from reference.types import Action, Number, Policy, State, Table, Values


class NeverEnds(Exception):
    """A loop used up its cap."""


def sweep_in_place(P: Table, V: Values, gamma: Number, update: Update) -> Values:
    V = dict(V)
    for s in P:
        V[s] = update(P, V, s, gamma)
    return V


def settle_a_sweep_behind(P: Table, gamma: Number, tol: Number, update: Update) -> Values:
    V = zeros(P)
    for _ in rounds():
        V, old = sweep(P, V, gamma, update), V
        if converged(P, V, old, tol):
            break
    return old


def keeping_the_evaluated_policy(P: Table, gamma: Number, tol: Number) -> tuple[Values, Policy]:
    policy = first_policy(P)
    for _ in rounds():
        V = policy_evaluation(P, policy, gamma, tol)
        if stable(P, improved := improve(P, V, policy, gamma), policy):
            break
        policy = improved
    return V, policy


def improving_first(P: Table, gamma: Number, tol: Number) -> tuple[Values, Policy]:
    V, policy = zeros(P), first_policy(P)
    for turn in rounds():
        policy, old = improve(P, V, policy, gamma), policy
        V = policy_evaluation(P, policy, gamma, tol)
        if turn > 1 and stable(P, policy, old):
            break
    return V, policy


def evaluating_once_more(P: Table, gamma: Number, tol: Number) -> tuple[Values, Policy]:
    policy = planning.policy_iteration(P, gamma, tol)[1]
    return policy_evaluation(P, policy, gamma, tol), policy


def favouring_the_later(P: Table, V: Values, s: State, a: Action, gamma: Number) -> Number:
    """As if compared by >=, in whatever loop a mistake has put in place of ours."""
    return planning.q_value(P, V, s, a, gamma) + 1e-12 * (1 + list(P[s]).index(a))


class RememberingValues(dict[State, Number]):
    """Values that remember the table they were made from, for a policy that is noted down while sweeping."""

    def __init__(self, values: Values, before: Values) -> None:
        super().__init__(values)
        self.before = dict(before)


def of_a_mixture(P: Table, V: Values, s: State, a: Any, gamma: Number) -> Number:
    shares = a if isinstance(a, dict) else {a: 1}
    return sum(share * planning.q_value(P, V, s, b, gamma) for b, share in shares.items())


TEXTBOOK = Form(
    policy_evaluation=lambda P, policy, gamma, tol: evaluation_by_sweeps(P, policy, gamma, tol),
    improve=lambda P, V, policy, gamma: policy | greedy_policy(P, V, gamma),
)
TEXTBOOK.replacements[stochastic_policy_evaluation] = lambda *given: stochastic_evaluation_by_sweeps(*given)
TIE_BREAKING = Form(best_action=lambda row: best_actions(row)[-1]), Form(q_value=favouring_the_later)
# Tried only where a student's policy does share its ties.
TIE_SHARING = Form(
    best_action=lambda row: dict.fromkeys(best := best_actions(row), 1 / len(best)), q_value=of_a_mixture
)
# Right on their own, but they change what a mistake returns.
HABITS = (
    Form(sweep=sweep_in_place),
    *TIE_BREAKING,
    Form(settle=settle_a_sweep_behind),
    Form(converged=lambda P, V, old, tol: planning.converged(P, V, old, min(tol, 1e-8))),
    Form(["policy_iteration"], first_policy=lambda P: greedy_policy(P, zeros(P), 1)),
    Form(policy_iteration=keeping_the_evaluated_policy),
    Form(policy_iteration=improving_first),
    Form(policy_iteration=evaluating_once_more),
    Form(
        ["value_iteration"],
        sweep=lambda P, V, *rest: RememberingValues(planning.sweep(P, V, *rest), V),
        greedy_policy=lambda P, V, gamma: planning.greedy_policy(
            P, V.before if type(V) is RememberingValues else V, gamma
        ),
    ),
)
# With a mistake in one of these steps, a habit can change the result by any amount.
STOPPING = frozenset(STEPS[name] for name in ("settle", "converged", "sweep", "stable", "policy_iteration"))
# Parts that students write out one after the other, so that a mistake may be in just one.
PHASES = tuple(
    STEPS[name]
    for name in ("value_iteration", "value_trace", "policy_evaluation", "greedy_policy", "q_table")
)


class Capped:
    """Forms laid together over the textbook algorithms, with one cap for all loops of a call."""

    def __init__(self, *forms: Form) -> None:
        self.rounds_run = self.loops_begun = self.cap = 0
        layers = [form.layer for form in sorted(forms, key=lambda form: form.wraps)]
        self.steps = Steps({**TEXTBOOK.replacements, rounds: self._rounds}, *layers)

    def start(self, cap: int) -> None:
        self.rounds_run, self.loops_begun, self.cap = 0, 0, cap

    def _rounds(self) -> Iterator[int]:
        self.loops_begun += 1
        while self.rounds_run < self.cap:
            self.rounds_run += 1
            yield self.rounds_run
        raise NeverEnds

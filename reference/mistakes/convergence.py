"""Mistakes in the loop that sweeps until the values settle."""

from collections.abc import Iterable, Sequence

from reference import planning
from reference.mistakes.backups import partial_sums
from reference.mistakes.habits import NeverEnds, sweep_in_place
from reference.mistakes.model import Form, Mistake, in_arrays
from reference.mistakes.policies import optimal
from reference.planning import (
    Update,
    backup,
    converged,
    first_policy,
    following,
    greedy_policy,
    policy_backup,
    rounds,
    sweep,
    zeros,
)
from reference.types import Number, Outcome, Policy, Table, Values


def fixed_sweeps(count: int) -> Form:
    def settle(P: Table, gamma: Number, tol: Number, update: Update) -> Values:
        V = zeros(P)
        for _ in range(count):
            V, old = sweep(P, V, gamma, update), V
            if converged(P, V, old, tol):  # If the loop does go on, it moves no further than tol allows.
                break
        return V

    return Form(settle=settle)


def fixed_tolerance(fixed: float) -> Form:
    form = Form(converged=lambda P, V, old, tol: planning.converged(P, V, old, fixed))
    form.stops_at = fixed
    return form


def evaluating_to(fixed: float) -> Form:
    form = Form(
        ["policy_iteration"],
        policy_evaluation=lambda P, policy, gamma, tol: planning.policy_evaluation(P, policy, gamma, fixed),
    )
    form.stops_at = fixed
    return form


def rounding_to(places: int) -> Form:
    return Form(
        settle=lambda *given: {s: round(value, places) for s, value in planning.settle(*given).items()}
    )


def moves_on_the_way(
    options: Iterable[Sequence[Outcome]], V: Values, gamma: Number, old: Number, new: Number, tol: Number
) -> bool:
    """Whether the sum that gives a state's new value is at any point further than tol from the old one."""
    for outcomes in options:
        sums = partial_sums(outcomes, V, gamma)
        if sums[-1] == new:
            return not all(abs(x - old) <= tol for x in sums)
    return False


def settle_on_partial_sums(P: Table, gamma: Number, tol: Number, update: Update) -> Values:
    V = zeros(P)
    for _ in rounds():
        V, old = sweep(P, V, gamma, update), V
        if not converged(P, V, old, tol):
            continue
        if not any(moves_on_the_way(P[s].values(), old, gamma, old[s], V[s], tol) for s in P):
            break
        if old == V:  # Every later sweep would be this one again.
            raise NeverEnds
    return V


def until_the_policy_stays(P: Table, gamma: Number, tol: Number) -> Values:
    V, policy = zeros(P), first_policy(P)
    for _ in rounds():
        V = sweep(P, V, gamma, backup)
        policy, old = greedy_policy(P, V, gamma), policy
        if policy == old:
            break
    return V


def wanting_a_value(P: Table, gamma: Number, tol: Number) -> tuple[Values, Policy]:
    V, policy = optimal(P, gamma, tol)
    if not any(V.values()):
        raise NeverEnds
    return V, policy


def truncated_at_each_outcome(outcomes: Sequence[Outcome], V: Values, gamma: Number) -> Number:
    total = 0
    for outcome in outcomes:
        total = int(total + planning.expected_return([outcome], V, gamma))
    return total


def changes(V: Values, old: Values) -> list[Number]:
    return [V[s] - old[s] for s in V]


def last_changed(P: Table, V: Values, old: Values) -> Number:
    s = [s for s in P if P[s]][-1]
    return abs(V[s] - old[s])


MISTAKES = (
    Mistake(
        "aliased-tables",
        'The "old" and "new" tables are one object, so the change reads 0 and the loop stops early.',
        "Does assigning a table to another name copy it?",
        Form(settle=lambda P, gamma, tol, update: sweep_in_place(P, zeros(P), gamma, update)),
        Form(settle=lambda P, gamma, tol, update: planning.sweep(P, zeros(P), gamma, update)),
        Form(
            settle=lambda P, gamma, tol, update: sweep_in_place(
                P, planning.sweep(P, zeros(P), gamma, update), gamma, update
            )
        ),
        slip=True,
    ),
    Mistake(
        "signed-delta",
        "The change is measured with its sign, so some moves do not count.",
        "If a value falls by 5, how large a change is that?",
        Form(converged=lambda P, V, old, tol: max(changes(V, old)) <= tol),
        Form(converged=lambda P, V, old, tol: max(changes(old, V)) <= tol),
        Form(converged=lambda P, V, old, tol: abs(max(changes(V, old))) <= tol),
        Form(converged=lambda P, V, old, tol: abs(sum(changes(V, old))) <= tol),
        Form(converged=lambda P, V, old, tol: sum(changes(V, old)) <= tol),
        slip=True,
    ),
    Mistake(
        "delta-from-last-state",
        "Only the last state's change decides when to stop.",
        "Does each state's change join the largest so far, or replace it?",
        Form(converged=lambda P, V, old, tol: abs(changes(V, old)[-1]) <= tol),
        Form(converged=lambda P, V, old, tol: last_changed(P, V, old) <= tol),
        slip=True,
    ),
    Mistake(
        "delta-averaged",
        "The states' changes are averaged, so a large one can hide among small ones.",
        "Which change must be within tol before the loop may stop?",
        Form(converged=lambda P, V, old, tol: sum(map(abs, changes(V, old))) <= tol * len(V)),
        slip=True,
    ),
    Mistake(
        "one-settled-state-is-enough",
        "The loop stops as soon as any one state has settled.",
        "Must some of the changes be within tol, or all of them?",
        Form(converged=lambda P, V, old, tol: any(abs(V[s] - old[s]) <= tol for s in P if P[s])),
        slip=True,
    ),
    Mistake(
        "stopping-test-inverted",
        "The loop stops while the change is large, and goes on once it is small.",
        "Does your condition say when to stop, or when to go on?",
        in_arrays(converged=lambda P, V, old, tol: not planning.converged(P, V, old, tol)),
        slip=True,
    ),
    Mistake(
        "delta-squared",
        "The square of the change is compared with tol.",
        "If a value moves by 0.001, how large is the number that you test?",
        Form(converged=lambda P, V, old, tol: sum(x * x for x in changes(V, old)) <= tol),
        Form(converged=lambda P, V, old, tol: max(x * x for x in changes(V, old)) <= tol),
        slip=True,
    ),
    Mistake(
        "delta-on-partial-sum",
        "The change is measured before a state's sum is finished, so it never gets small.",
        "Which loop is the change measured inside?",
        Form(["value_iteration"], settle=settle_on_partial_sums),
        Form(
            evaluation_by_sweeps=lambda P, policy, gamma, tol: settle_on_partial_sums(
                following(P, policy), gamma, tol, policy_backup(policy)
            )
        ),
        slip=True,
    ),
    Mistake(
        "fixed-sweeps-ignore-tol",
        "The loop stops after a set number of sweeps, whether or not the values have settled.",
        "With gamma near 1, how many sweeps are needed, and what is tol for?",
        *map(fixed_sweeps, (10, 20, 50, 100, 200, 500, 1000, 101)),
        slip=True,
    ),
    Mistake(
        "tol-not-forwarded",
        "The loop stops at a tolerance of its own, not at the tol that was passed in.",
        "Does tol reach the place where the change is tested?",
        *map(fixed_tolerance, (1e-2, 1e-3, 1e-4, 1e-5, 1e-6)),
        *map(evaluating_to, (1e-2, 1e-3, 1e-4, 1e-5, 1e-6)),
        slip=True,
    ),
    Mistake(
        "waits-for-nonzero-value",
        "The loop refuses to stop while every value is 0.",
        "Can 0 be the right value of every state?",
        Form(converged=lambda P, V, old, tol: planning.converged(P, V, old, tol) and any(V.values())),
        Form(policy_iteration=wanting_a_value),
        slip=True,
    ),
    Mistake(
        "stops-when-policy-stays",
        "Value iteration stops as soon as a sweep leaves the greedy policy as it was.",
        "Can the values still be moving while the best actions stay the same?",
        Form(["value_iteration"], value_iteration=until_the_policy_stays),
    ),
    Mistake(
        "evaluation-cut-short",
        "The loop stops after a single sweep.",
        "How far can a reward travel in one sweep?",
        Form(settle=lambda P, gamma, tol, update: sweep(P, zeros(P), gamma, update)),
    ),
    Mistake(
        "stops-too-early",
        "The loop stops while its result is still changing.",
        "What must be true of every state before the loop may stop?",
        slip=True,
    ),
    Mistake(
        "integer-table",
        "Values lose their fractional part when they are stored.",
        "What type of number does your table hold?",
        Form(
            ["bellman_sweep", "value_iteration"],
            backup=lambda P, V, s, gamma: int(planning.backup(P, V, s, gamma)),
        ),
        Form(
            ["policy_evaluation", "policy_iteration"],
            policy_backup=lambda policy: lambda *at: int(planning.policy_backup(policy)(*at)),
        ),
        Form(["q_iteration"], q_value=lambda *at: int(planning.q_value(*at))),
        Form(["greedy_policy"], q_value=lambda *at: int(planning.q_value(*at))),
        in_arrays(expected_return=truncated_at_each_outcome),
        slip=True,
    ),
    Mistake(
        "values-rounded",
        "The values are rounded before they are returned.",
        "If tol is very small, how many places must be right?",
        *map(rounding_to, (2, 3, 4)),
        slip=True,
    ),
)

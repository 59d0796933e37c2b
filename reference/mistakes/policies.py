"""Mistakes in evaluating and improving policies."""

from collections.abc import Callable

from reference import planning
from reference.estimation import mean
from reference.mistakes.model import Form, Mistake, in_arrays, needing, on_the_same_cases, placeholder
from reference.planning import (
    best_action,
    evaluation_by_sweeps,
    first_policy,
    greedy_policy,
    improve,
    policy_evaluation,
    q_row,
    rounds,
    settle,
    value_iteration,
    zeros,
)
from reference.types import Number, Policy, Table, Values

ValuesAndPolicy = tuple[Values, Policy]


def uniform_values(P: Table, gamma: Number, tol: Number) -> Values:
    return settle(P, gamma, tol, lambda *at: mean(list(q_row(*at).values()) or [0]))


def evaluating_action(position: int) -> Form:
    return Form(
        policy_evaluation=lambda P, policy, gamma, tol: evaluation_by_sweeps(
            P, {s: list(P[s])[position] for s in P if P[s]}, gamma, tol
        )
    )


def choosing_by(solved: bool) -> Form:
    def choose(P: Table, V: Values, gamma: Number) -> Policy:
        return planning.greedy_policy(P, value_iteration(P, gamma, 1e-6) if solved else zeros(P), gamma)

    return needing("values", Form(["greedy_policy"], greedy_policy=choose))


def history(P: Table, gamma: Number, tol: Number, policy: Policy) -> list[ValuesAndPolicy]:
    """Each round's values and the policy improved from them."""
    results = []
    for _ in rounds():
        V = policy_evaluation(P, policy, gamma, tol)
        policy, old = improve(P, V, policy, gamma), policy
        results.append((V, policy))
        if policy == old:
            break
    return results


def returning(values: int, policy: int) -> Form:
    """Returns the values of one round and the policy of another, counting as a slice does."""

    def iterate(P: Table, gamma: Number, tol: Number) -> ValuesAndPolicy:
        results = history(P, gamma, tol, first_policy(P))
        return results[max(-len(results), min(values, len(results) - 1))][0], results[policy][1]

    return Form(policy_iteration=iterate)


def capped(most: int) -> Form:
    return Form(policy_iteration=lambda P, gamma, tol: history(P, gamma, tol, first_policy(P))[:most][-1])


def before_the_last_round(P: Table, gamma: Number, tol: Number) -> ValuesAndPolicy:
    *earlier, (_, policy) = history(P, gamma, tol, first_policy(P))
    return earlier[-1][0] if earlier else zeros(P), policy


def optimal(P: Table, gamma: Number, tol: Number) -> ValuesAndPolicy:
    return history(P, gamma, tol, first_policy(P))[-1]


def one_round_behind(P: Table, gamma: Number, tol: Number) -> ValuesAndPolicy:
    V, policy = zeros(P), first_policy(P)
    for _ in rounds():
        V, stale = policy_evaluation(P, policy, gamma, tol), V
        policy, old = improve(P, stale, policy, gamma), policy
        if policy == old:
            break
    return V, policy


def behind_until_the_values_stay(P: Table, gamma: Number, tol: Number) -> ValuesAndPolicy:
    V, policy = zeros(P), first_policy(P)
    for _ in rounds():
        V, stale = policy_evaluation(P, policy, gamma, tol), V
        if planning.converged(P, V, stale, tol):
            break
        policy = improve(P, stale, policy, gamma)
    return V, policy


def iterating(iterate: Callable[[Table, Number, Number], ValuesAndPolicy]) -> Form:
    return on_the_same_cases(Form(policy_iteration=iterate))


def from_uniform(P: Table, gamma: Number, tol: Number) -> ValuesAndPolicy:
    V = uniform_values(P, gamma, tol)
    policy = greedy_policy(P, V, gamma)
    return (V, policy) if policy == first_policy(P) else history(P, gamma, tol, policy)[-1]


def moves(P: Table, policy: Policy, old: Policy) -> list[int]:
    return [list(P[s]).index(policy[s]) - list(P[s]).index(old[s]) for s in policy]


def last_entry(policy: Policy) -> Policy:
    return dict(list(policy.items())[-1:])


def weighted_by_policy(P: Table, V: Values, policy: Policy, gamma: Number) -> Policy:
    return {
        s: best_action({a: q * (a == policy[s]) for a, q in q_row(P, V, s, gamma).items()}) for s in policy
    }


MISTAKES = (
    Mistake(
        "policy-never-extracted",
        "The policy that comes back is still the placeholder.",
        "Where is the best action written into the policy that you return?",
        placeholder(Form(["greedy_policy"], greedy_policy=lambda P, V, gamma: first_policy(P))),
        placeholder(Form(["greedy_policy"], greedy_policy=lambda P, V, gamma: dict.fromkeys(P))),
        Form(policy_iteration=lambda P, gamma, tol: (optimal(P, gamma, tol)[0], first_policy(P))),
        Form(policy_iteration=lambda P, gamma, tol: (optimal(P, gamma, tol)[0], dict.fromkeys(P))),
        placeholder(Form(["improve"], improve=lambda P, V, policy, gamma: policy)),
    ),
    Mistake(
        "policy-not-greedy",
        "The values are right, but the policy does not take the best actions under them.",
        "Do you rank the actions by the same look-ahead that gave you the values?",
        slip=True,
    ),
    Mistake(
        "given-values-ignored",
        "The actions are chosen without the values that were passed in.",
        "Which argument says what each next state is worth, and where do you read it?",
        choosing_by(solved=False),
        choosing_by(solved=True),
    ),
    Mistake(
        "policy-ignored",
        "The values do not depend on the policy that was passed in.",
        "Which action does the policy take in this state, and where do you look it up?",
        Form(policy_evaluation=lambda P, policy, gamma, tol: uniform_values(P, gamma, tol)),
        evaluating_action(0),
        evaluating_action(-1),
    ),
    Mistake(
        "evaluation-takes-max",
        "The evaluation takes the best action, which makes it value iteration.",
        "When a policy is evaluated, who chooses the action?",
        Form(
            ["policy_evaluation"], policy_evaluation=lambda P, _, gamma, tol: value_iteration(P, gamma, tol)
        ),
    ),
    Mistake(
        "single-improvement",
        "The policy is evaluated and improved only once.",
        "After the policy changes, are its values still the same? When may the loop stop?",
        returning(values=0, policy=0),
        returning(values=1, policy=0),
    ),
    Mistake(
        "improvement-unused",
        "The improved policy never takes the place of the first one.",
        "Which variable is evaluated in the next round, and which one is returned?",
        iterating(lambda P, gamma, tol: (policy_evaluation(P, first_policy(P), gamma, tol), first_policy(P))),
    ),
    Mistake(
        "evaluation-unused",
        "The policy is improved against the starting values, never against those of its evaluation.",
        "Where does the evaluation's result go, and which variable does the improvement read?",
        iterating(lambda P, gamma, tol: (zeros(P), improve(P, zeros(P), first_policy(P), gamma))),
    ),
    Mistake(
        "improves-on-stale-values",
        "The policy is improved against the values of the round before.",
        "Which values belong to the policy that you are improving?",
        Form(policy_iteration=one_round_behind),
        iterating(behind_until_the_values_stay),
        slip=True,
    ),
    Mistake(
        "returns-stale-values",
        "The policy is right, but the values returned with it are from earlier.",
        "Which variable holds the last evaluation, and is that the one you return?",
        Form(policy_iteration=lambda P, gamma, tol: (zeros(P), optimal(P, gamma, tol)[1])),
        returning(values=0, policy=-1),
        returning(values=-2, policy=-1),
        Form(policy_iteration=before_the_last_round),
        slip=True,
    ),
    Mistake(
        "rounds-capped",
        "The loop stops after a set number of rounds, although the policy is still changing.",
        "If each round mends one more state, how many rounds can be needed?",
        capped(5),
        capped(10),
        slip=True,
    ),
    Mistake(
        "stability-test-wrong",
        "The test for an unchanged policy passes although some action changed.",
        "Does a change in any one state, in either direction, keep the loop going?",
        Form(stable=lambda P, policy, old: policy != old),
        Form(stable=lambda P, policy, old: max(moves(P, policy, old)) <= 0),
        Form(stable=lambda P, policy, old: max(moves(P, old, policy)) <= 0),
        Form(stable=lambda P, policy, old: sum(moves(P, policy, old)) <= 0),
        Form(stable=lambda P, policy, old: sum(moves(P, policy, old)) == 0),
        Form(stable=lambda P, policy, old: last_entry(policy) == last_entry(old)),
        Form(stable=lambda P, policy, old: any(move == 0 for move in moves(P, policy, old))),
        Form(stable=lambda P, policy, old: max(moves(P, policy, old)) == 0),
        # As with `policy.all() == old.all()`, where a terminal state's 0 is in both.
        in_arrays(stable=lambda P, policy, old: True),
        in_arrays(stable=lambda P, policy, old: any(policy.values()) == any(old.values())),
        slip=True,
    ),
    Mistake(
        "uniform-start-looks-stable",
        "The uniform starting policy is read as its first action, so it can seem unchanged.",
        "Has the policy that you return ever been evaluated?",
        Form(policy_iteration=from_uniform),
        slip=True,
    ),
    Mistake(
        "improves-last-state-only",
        "Only the last state's action is written.",
        "Is the assignment inside the loop over states?",
        Form(
            greedy_policy=lambda P, V, gamma: (
                first_policy(P) | last_entry(planning.greedy_policy(P, V, gamma))
            )
        ),
        Form(["greedy_policy"], greedy_policy=lambda *at: last_entry(planning.greedy_policy(*at))),
        slip=True,
    ),
    Mistake(
        "greedy-weighted-by-old-policy",
        "Each action's value is multiplied by its probability under the old policy.",
        "How could an action that the old policy never takes come out best?",
        Form(improve=weighted_by_policy),
    ),
    Mistake(
        "whole-problem-handed-over",
        "The whole problem is handed to value iteration, so no policy is ever evaluated and improved.",
        "Which policy do you start from, what is it worth, and how can it be bettered?",
    ),
    Mistake(
        "tie-cycling",
        "When two actions are exactly as good, the policy can swap between them for ever.",
        "If the current action is as good as the best, is there a reason to change it?",
        Form(["policy_iteration"]),
        costs_marks=False,
    ),
)

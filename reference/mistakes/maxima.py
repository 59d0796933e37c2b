"""Mistakes in finding the best value or the best action."""

import math
from collections.abc import Callable
from itertools import takewhile

from reference import exploration, planning
from reference.estimation import mean
from reference.mistakes.backups import future
from reference.mistakes.model import ARRAYS, Form, Mistake, in_arrays, on_the_same_cases
from reference.planning import backup, best_action, best_value, q_row, q_value, zeros
from reference.types import Action, Number, Policy, Row, State, Table, Values

SENTINELS = (-1, -10, -100, -999, -1000, -9999, -10000)
Beats = Callable[[Number, Action, Number], bool]  # Given a value, and the action and value held so far.


def scan(row: Row, beats: Beats, action: Action = None, value: Number = None) -> tuple[Action, Number]:
    for a, q in row.items():
        if beats(q, action, value):
            action, value = a, q
    return action, value


def scanning(
    beats: Beats, value: Number = None, keep_first: bool = False
) -> dict[str, Callable[..., Number]]:
    """The steps of a student who takes every maximum with the same faulty loop."""

    def choice(row: Row) -> Action:
        return scan(row, beats, next(iter(row)) if keep_first else None, value)[0]

    def maximum(row: Row) -> Number:
        return scan(row, beats, None, value)[1] if row else 0

    def probabilities(q: Row, epsilon: Number) -> Row:
        return exploration.epsilon_greedy_probs({a: a == choice(q) for a in q}, epsilon)

    def no_greedy_share(q: Row, epsilon: Number) -> Row:
        return dict.fromkeys(q, epsilon / len(q)) if choice(q) is None else probabilities(q, epsilon)

    return {"best_action": choice, "best_value": maximum, "epsilon_greedy_probs": no_greedy_share}


def higher(q: Number, action: Action, best: Number) -> bool:
    return bool(q > best)


def floored(floor: Number) -> tuple[Form, ...]:
    choosers = ("greedy_policy", "policy_iteration", "epsilon_greedy_probs")
    return (
        Form((), **scanning(higher, floor)),
        Form(choosers, **scanning(higher, floor, keep_first=True)),
        Form(
            improve=lambda P, V, policy, gamma: {
                s: scan(q_row(P, V, s, gamma), higher, a, floor)[0] for s, a in policy.items()
            }
        ),
        # Where one function returns both values and a policy, the slip is often in just one of them.
        Form([ARRAYS], best_value=scanning(higher, floor)["best_value"]),
        Form([ARRAYS], best_action=scanning(higher, floor, True)["best_action"]),
    )


def next_floored(floor: Number) -> Form:
    return Form(best_next=lambda row: max([floor, *row.values()]) if row else 0)


def sentinel(floor: Number) -> tuple[Form, ...]:
    forms = (*floored(floor), next_floored(floor))
    for form in forms:
        form.shows_below = floor
    return forms


def stored_only_above(floor: Number) -> tuple[Form, Form]:
    """The value is written only when an action beats the best so far, so otherwise the old one stays."""

    def value(P: Table, V: Values, s: State, gamma: Number) -> Number:
        return best if (best := planning.backup(P, V, s, gamma)) > floor else V[s]

    choice = scanning(higher, floor, keep_first=True)["best_action"]
    return Form(["value_iteration"], backup=value), Form([ARRAYS], backup=value, best_action=choice)


def choosing_above(floor: Number) -> tuple[Form, Form]:
    """Where no action reaches the floor there is no candidate to draw, or no variable to return."""

    def failing(error: type[Exception]) -> Form:
        def choice(row: Row) -> Action:
            if max(row.values()) < floor:
                raise error
            return planning.best_action(row)

        return on_the_same_cases(Form(["greedy_choice", "value_trace"], best_action=choice))

    return failing(IndexError), failing(UnboundLocalError)


def carrying_the_best(floor: Number) -> Form:
    def choose(P: Table, V: Values, gamma: Number) -> Policy:
        policy, best = {}, floor
        for s in filter(P.get, P):
            policy[s], best = scan(q_row(P, V, s, gamma), higher, next(iter(P[s])), best)
        return policy

    return in_arrays(greedy_policy=choose)


def last_above_its_value(P: Table, V: Values, policy: Policy, gamma: Number) -> Policy:
    return {
        s: scan(q_row(P, V, s, gamma), lambda q, *_, old=V[s]: q > old + 1e-9, a)[0]
        for s, a in policy.items()
    }


def last_above(floor: Number, keep_first: bool) -> Form:
    return Form((), **scanning(lambda q, _, best: q > floor, floor, keep_first))


def tried(row: Row) -> Row:
    return {a: q for a, q in row.items() if q} or row


def abandoned_sweep(P: Table, V: Values, gamma: Number, start: Values) -> Values:
    return start | {s: backup(P, V, s, gamma) for s in takewhile(P.get, P)}


def by_successor_value(P: Table, V: Values, gamma: Number) -> Policy:
    return {s: best_action({a: gamma * future(P[s][a], V) for a in P[s]}) for s in P if P[s]}


MISTAKES = (
    Mistake(
        "max-starts-at-zero",
        "The best so far starts at 0, so nothing negative can win.",
        "What should happen when every action is worth less than 0?",
        *floored(0),
        *choosing_above(0),
        slip=True,
    ),
    Mistake(
        "values-floored-at-zero",
        "A value below 0 is replaced by 0.",
        "What is a state worth when the policy only ever loses from there?",
        Form(policy_backup=lambda policy: lambda *at: max(0, planning.policy_backup(policy)(*at))),
        slip=True,
    ),
    Mistake(
        "finite-sentinel",
        "The best so far starts at a fixed negative number, and real values go below it.",
        "What starting point is lower than every possible value?",
        *(form for floor in SENTINELS for form in sentinel(floor)),
        *(form for floor in (-1, -10) for form in (*stored_only_above(floor), *choosing_above(floor))),
        slip=True,
    ),
    Mistake(
        "zero-means-unset",
        'A best value of exactly 0 is taken for "nothing yet".',
        "How does your test tell 0 from None?",
        Form((), **scanning(lambda q, _, best: not best or q > best)),
        Form(best_next=lambda row: scan(row, lambda q, _, best: not best or q > best)[1] or 0),
        slip=True,
    ),
    Mistake(
        "untried-actions-ignored",
        "Only the actions that are in the table already compete for the maximum.",
        "What is an action worth that has never been tried, and can it be the best?",
        on_the_same_cases(Form(["best_next"], best_next=lambda row: best_value(tried(row)))),
        on_the_same_cases(Form(["greedy_choice"], greedy_choice=lambda row: best_action(tried(row)))),
        slip=True,
    ),
    Mistake(
        "falsy-action-zero",
        'Action 0 is taken for "no action".',
        "How does your test tell action 0 from None?",
        Form(
            ["greedy_policy", "policy_iteration", "epsilon_greedy_probs"],
            **scanning(lambda q, action, best: not action or q > best),
        ),
        Form(["greedy_policy"], best_action=lambda row: max(row, key=row.get) or None),
        Form(
            sarsa_update=lambda Q, s, a, r, s2, a2, done, alpha, gamma: (
                Q[s][a] + alpha * (r + (gamma * Q[s2][a2] if a2 and not done else 0) - Q[s][a])
            )
        ),
        Form(
            ["policy_evaluation"],
            policy_backup=lambda policy: (
                lambda P, V, s, gamma: q_value(P, V, s, policy[s], gamma) if policy.get(s) else 0
            ),
        ),
        slip=True,
    ),
    Mistake(
        "best-not-carried",
        "Each action is compared with a fixed number, not with the best so far.",
        "When a better action turns up, what else must be remembered?",
        last_above(0, keep_first=True),
        last_above(0, keep_first=False),
        last_above(-math.inf, keep_first=False),
        on_the_same_cases(Form(["improve"], improve=last_above_its_value)),
    ),
    Mistake(
        "best-not-reset",
        "The best so far is kept from one state to the next.",
        "Inside which loop must the search for the best action start afresh?",
        carrying_the_best(0),
        carrying_the_best(-math.inf),
        slip=True,
    ),
    Mistake(
        "ties-mishandled",
        "When several actions are best, one that is not among them can come back.",
        "What does your list of best actions hold after a tie?",
        slip=True,
    ),
    Mistake(
        "max-over-keys",
        "The action with the largest name is taken, whatever its value.",
        "Does your maximum compare the actions, or their values?",
        Form(
            ["greedy_policy", "epsilon_greedy_probs"],
            best_action=max,
            epsilon_greedy_probs=lambda q, e: exploration.epsilon_greedy_probs(
                {a: a == max(q) for a in q}, e
            ),
        ),
    ),
    Mistake(
        "max-with-old-value",
        "The old value competes in the maximum, so a value can rise but never fall.",
        "Is the old value one of the actions?",
        Form(backup=lambda P, V, s, gamma: max(V[s], best_value(q_row(P, V, s, gamma)))),
        slip=True,
    ),
    Mistake(
        "average-instead-of-max",
        "The actions' values are averaged, or added up.",
        "Does the agent pick its action at random, or choose it?",
        Form(best_value=lambda row: mean(list(row.values()) or [0])),
        Form(best_next=lambda row: mean(list(row.values()) or [0])),
        in_arrays(best_value=lambda row: sum(row.values())),
    ),
    Mistake(
        "min-instead-of-max",
        "The worst action is taken.",
        "Which end of the ranking does your code pick?",
        Form(
            best_value=lambda row: min(row.values(), default=0),
            best_action=lambda row: min(row, key=row.get),
            best_next=lambda row: min(row.values(), default=0),
            epsilon_greedy_probs=lambda q, e: exploration.epsilon_greedy_probs(
                {a: a == min(q, key=q.get) for a in q}, e
            ),
        ),
    ),
    Mistake(
        "no-actions-crash",
        "A state with no actions is not handled.",
        "What is a terminal state worth, and does your code need a maximum to know it?",
        Form(best_value=lambda row: max(row.values())),
        Form(best_value=lambda row: max(row.values(), default=-math.inf)),
        Form(
            greedy_policy=lambda P, V, gamma: {
                s: max(q := q_row(P, V, s, gamma), key=q.__getitem__) for s in P
            }
        ),
        Form(bellman_sweep=lambda P, V, gamma: abandoned_sweep(P, V, gamma, {})),
        Form(bellman_sweep=lambda P, V, gamma: abandoned_sweep(P, V, gamma, V)),
        Form(bellman_sweep=lambda P, V, gamma: abandoned_sweep(P, V, gamma, zeros(P))),
        Form(["value_iteration"], sweep=lambda P, V, gamma, _: abandoned_sweep(P, V, gamma, V)),
        Form(best_next=lambda row: max(row.values())),
        slip=True,
    ),
    Mistake(
        "greedy-ignores-reward",
        "Actions are ranked by where they lead, leaving out what they pay.",
        "If two actions reach the same state, what tells them apart?",
        Form(greedy_policy=by_successor_value),
        Form(greedy_policy=lambda P, V, gamma: by_successor_value(P, V, 1)),
    ),
)

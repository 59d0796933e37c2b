"""Exercises on a known MDP."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from autograder.documents.content import Block, Text
from autograder.questions.whiteboard import (
    Worked,
    all_actions,
    backups,
    expectation,
    lines,
    live_states,
    name,
    states_in_full,
)
from autograder.written import answers
from autograder.written.answers import ONLY_ROW, Definitions, Own
from reference import planning
from reference.mdp import MDP, evaluate, solve
from reference.types import Action, Number, QValues, State, Table, Values

HALF_A_HUNDREDTH = Fraction(1, 200)
REWARD_MISTAKES = ("reward-discounted", "reward-outside-expectation")
BACKUP_MISTAKES = (
    "reward-discounted",
    "discount-omitted",
    "reward-outside-expectation",
    "average-instead-of-max",
    "max-starts-at-zero",
)


def transition_list(P: Table, quantity: str = "probability", states: Sequence[State] = ()) -> Worked:
    """T, or with quantity "reward" R, as a list of edges. Parallel edges share their expected reward."""
    chances: dict[tuple[State, Action, State], Number] = {}
    paid: dict[tuple[State, Action, State], Number] = {}
    for s in states or P:
        for a in P[s]:
            for p, s2, r, _ in P[s][a]:
                chances[s, a, s2] = chances.get((s, a, s2), 0) + p
                paid[s, a, s2] = paid.get((s, a, s2), 0) + p * r
    rewards = {edge: paid[edge] / Fraction(p) for edge, p in chances.items() if p}
    entries = rewards if quantity == "reward" else chances
    actions = all_actions(P)
    # A terminal may be written as a loop, and a step that cannot happen may be given any reward.
    ignored = {(s, a, s) for s in P if not P[s] for a in actions}
    if quantity == "reward":
        ignored = {(s, a, s2) for s in states or P for a in actions for s2 in P} - entries.keys()
    return Worked(answers.TransitionsAnswer(entries, list(P), actions, quantity, ignored=ignored), ())


def in_tempting_order(P: Table) -> Table:
    """Where every move leads to a later state, only a sweep from the far end can be done in place."""
    position = {s: i for i, s in enumerate(live_states(P))}
    back = any(position.get(o[1], i) < i for s, i in position.items() for a in P[s] for o in P[s][a])
    return P if back else dict(reversed(list(P.items())))


def greedy_sets(
    steps: Definitions, P: Table, V: Values, gamma: Number, states: Sequence[State] = ()
) -> dict[State, list[Action]]:
    return {s: steps.best_actions(steps.q_row(P, V, s, gamma)) for s in states or live_states(P)}


def forced_states(P: Table) -> set[State]:
    return {s for s in P if len(P[s]) == 1}


def decided(P: Table, greedy: Mapping[State, list[Action]]) -> dict[State, list[Action]]:
    """Values that tie every action, as all zeros may, are no grounds for follow-through credit."""
    return {s: tied for s, tied in greedy.items() if len(tied) < len(P[s])}


def greedy_actions(
    P: Table,
    V: Values,
    gamma: Number,
    every: bool = False,
    source: Callable[[Own], Values] | None = None,
    states: Sequence[State] = (),
) -> Worked:
    """One look-ahead on V. `source` finds the student's own V in another part, for follow-through."""

    def rule(steps: Definitions, own: Own) -> dict[State, list[Action]]:
        return decided(P, greedy_sets(steps, P, V | (source(own) if source else {}), gamma, states))

    best = greedy_sets(planning, P, V, gamma, states)
    answer = answers.PolicyAnswer(
        best,
        all_actions({s: P[s] for s in best}),
        every,
        rule=rule,
        mistakes=["discount-omitted"],
        forced=forced_states(P),
    )
    return Worked(answer, [backups(P, V, gamma, "One look-ahead from each state.", states)])


def row_of_values(
    P: Table, V: Values, places: int, symbol: Text, states: Sequence[State], rule: answers.Rule
) -> answers.TableAnswer:
    asked = states or live_states(P)
    return answers.TableAnswer.of(
        {s: V[s] for s in asked},
        places=places,
        rule=rule,
        mistakes=REWARD_MISTAKES,
        corner="$s$",
        headings={ONLY_ROW: symbol},
        states=states_in_full(P, asked),
    )


def as_paid(steps: Definitions, P: Table, gamma: Number) -> MDP:
    """A mistake in the reward term gives the right values of an MDP that pays the mistaken reward."""
    nothing = planning.zeros(P)
    paid = {s: steps.q_row(P, nothing, s, gamma) for s in P}
    return MDP({s: {a: [(p, s2, paid[s][a]) for p, s2, _, _ in P[s][a]] for a in P[s]} for s in P}, gamma)


def optimal_values(mdp: MDP, places: int = 2, states: Sequence[State] = ()) -> Worked:
    P, V = mdp.P, solve(mdp).V

    def rule(steps: Definitions, own: Own) -> Values:
        values = solve(as_paid(steps, P, mdp.gamma)).V
        return {s: values[s] for s in states or live_states(P)}

    check = backups(P, V, mdp.gamma, "One backup of $V^*$ gives $V^*$ again.", states)
    return Worked(row_of_values(P, V, places, "$V^*(s)$", states, rule), [check])


def action_values(
    P: Table,
    V: Values,
    gamma: Number,
    places: int,
    corner: Text,
    states: Sequence[State],
    source: Callable[[Own], Values] | None,
) -> answers.TableAnswer:
    """Q from V by one look-ahead. `source` finds the student's own V in another part."""
    asked = states or live_states(P)

    def rule(steps: Definitions, own: Own) -> QValues:
        values = V | (source(own) if source else {})
        return {s: steps.q_row(P, values, s, gamma) for s in asked}

    Q = {s: planning.q_row(P, V, s, gamma) for s in asked}
    return answers.TableAnswer(Q, places, rule, (*REWARD_MISTAKES, "discount-omitted"), corner=corner)


def look_ahead_table(
    P: Table,
    V: Values,
    gamma: Number,
    places: int = 2,
    states: Sequence[State] = (),
    source: Callable[[Own], Values] | None = None,
) -> Worked:
    answer = action_values(P, V, gamma, places, "$Q(s,a)$", states, source)
    return Worked(answer, [backups(P, V, gamma, "One look-ahead from each state.", states)])


def optimal_q(
    mdp: MDP, places: int = 2, states: Sequence[State] = (), source: Callable[[Own], Values] | None = None
) -> Worked:
    P, V = mdp.P, solve(mdp).V
    answer = action_values(P, V, mdp.gamma, places, "$Q^*(s,a)$", states, source)
    return Worked(answer, [backups(P, V, mdp.gamma, "One look-ahead on $V^*$.", states)])


def optimal_policy(
    mdp: MDP,
    every: bool = False,
    source: Callable[[Own], Values] | None = None,
    q_source: Callable[[Own], QValues] | None = None,
    states: Sequence[State] = (),
) -> Worked:
    """With `every`, all the greedy actions. Otherwise any policy that earns V*, or that is greedy on the
    student's own wrong values, if `source` finds those, or on the Q-values that `q_source` finds."""
    P, solution = mdp.P, solve(mdp)
    by_value = mdp.gamma == 1 and not every

    def right_at(policy: Mapping[State, Action]) -> list[State]:
        """Greedy, and not leading into a loop of greedy actions that never collects its value."""
        greedy = {s: a for s, a in policy.items() if a in solution.best_actions[s]}
        V = evaluate(mdp, solution.policy | greedy)
        return [s for s in greedy if V[s] == solution.V[s]]

    def alternatives(s: State) -> list[Action]:
        others = [a for a in solution.best_actions[s] if a != solution.policy[s]]
        return [a for a in others if not by_value or s in right_at(solution.policy | {s: a})]

    best = {s: [solution.policy[s], *alternatives(s)] for s in states or solution.policy}

    def is_partly_right(s: State, row: Mapping[Action, Number]) -> bool:
        """Made-up Q-values could justify any action with no work."""
        right = planning.q_row(P, solution.V, s, mdp.gamma)
        return any(x and abs(x - right[a]) <= HALF_A_HUNDREDTH for a, x in row.items())

    def rule(steps: Definitions, own: Own) -> dict[State, list[Action]]:
        V = solution.V | (source(own) if source else {})
        greedy = decided(P, greedy_sets(steps, P, V, mdp.gamma, states))
        Q = {s: row for s, row in (q_source(own) if q_source else {}).items() if is_partly_right(s, row)}
        for s, tied in decided(P, {s: steps.best_actions(row) for s, row in Q.items()}).items():
            if not every:
                greedy[s] = [*greedy.get(s, ()), *tied]
            elif V == solution.V:
                greedy[s] = tied
        if not by_value:
            return greedy
        # An action that is greedy on V* too is wrong only for looping, which no values excuse.
        return {s: [a for a in tied if a not in solution.best_actions[s]] for s, tied in greedy.items()}

    answer = answers.PolicyAnswer(
        best,
        all_actions({s: P[s] for s in best}),
        every,
        right_at if by_value else None,
        rule=rule,
        forced=forced_states(P),
    )
    return Worked(answer, [backups(P, solution.V, mdp.gamma, "One look-ahead on $V^*$.", states)])


def q_sweep_table(
    P: Table,
    Q: QValues,
    gamma: Number,
    states: Sequence[State] = (),
    places: int = 2,
    source: Callable[[Own], Table] | None = None,
) -> Worked:
    """Q_{k+1} from Q_k, for some states or all. `source` finds the student's own model in another part."""
    Q, asked = {s: Q.get(s, {}) for s in P}, states or live_states(P)

    def swept(steps: Any, model: Table) -> QValues:
        after = steps.q_sweep(model, Q, gamma)
        return {s: after[s] for s in asked}

    answer = answers.TableAnswer(
        swept(planning, P),
        places,
        lambda steps, own: swept(steps, source(own) if source else P),
        ("bootstraps-own-entry", *BACKUP_MISTAKES),
        printed={s: Q[s] for s in asked},
        corner="$Q_{k+1}(s,a)$",
    )
    V = {s: planning.best_value(Q[s]) for s in P}
    working: list[Block] = [
        r"Each successor is worth $\max_{a'} Q_k(s',a')$.",
        lines(
            f"Q_{{k+1}}({name(s)}, {name(a)}) = {expectation(P[s][a], V, gamma)}" for s in asked for a in P[s]
        ),
    ]
    return Worked(answer, working)

"""Exercises on a given policy, which may be stochastic: `{state: action}` or `{state: {action: chance}}`."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from autograder.documents.content import Block
from autograder.questions.planning import action_values, as_paid, row_of_values
from autograder.questions.whiteboard import Worked, equals, expectation, lines, live_states, look_ahead, name
from autograder.questions.wrong_answers import with_named, with_wrong
from autograder.written import answers
from autograder.written.answers import Definitions, Own, exact_tex, label
from reference import planning
from reference.mdp import MDP, MDPError, evaluate, solve
from reference.reachability import reachable, successors
from reference.stochastic_policies import averaged
from reference.types import Number, Row, State, Table, Values

AnyPolicy = Mapping[State, Any]
MOST_STATES_DIAGNOSED = 150  # Each named mistake costs one more solution of the whole MDP.


def chances(policy: AnyPolicy, s: State) -> Row:
    """Of the actions that may be taken."""
    return (
        {a: p for a, p in policy[s].items() if p != 0} if isinstance(policy[s], Mapping) else {policy[s]: 1}
    )


def process_of(P: Table, policy: AnyPolicy) -> Table:
    """The MDP whose one action is to follow the policy."""
    taken = {s: chances(policy, s) for s in live_states(P)}
    return averaged({s: {a: P[s][a] for a in taken.get(s, ())} for s in P}, taken)


def other_methods(P: Table, policy: AnyPolicy) -> dict[str, Table]:
    """The MDPs that are solved in its place by those who misuse the policy."""
    live = live_states(P)
    return {
        "evaluation-takes-max": P,
        "policy-ignored": process_of(P, {s: dict.fromkeys(P[s], Fraction(1, len(P[s]))) for s in live}),
        "likeliest-action-only": process_of(P, {s: planning.best_action(chances(policy, s)) for s in live}),
    }


def values_of(P: Table, policy: AnyPolicy, gamma: Number) -> Values:
    """At γ = 1 a value may be infinite."""
    process = process_of(P, policy)
    return evaluate(MDP.from_table(process, gamma), planning.first_policy(process))


def _mistaken_values(P: Table, policy: AnyPolicy, gamma: Number) -> dict[str, Values]:
    found = {}
    if len(P) <= MOST_STATES_DIAGNOSED:
        for mistake, table in other_methods(P, policy).items():
            with suppress(MDPError):
                found[mistake] = solve(MDP.from_table(table, gamma)).V
    return found


def policy_backup(P: Table, policy: AnyPolicy, V: Values, s: State, gamma: Number) -> str:
    """Σ π(a|s) Σ p [r + γ V(s')] = its value."""
    pi = chances(policy, s)
    if len(pi) == 1:
        return expectation(P[s][next(iter(pi))], V, gamma)
    q = {a: planning.q_value(P, V, s, a, gamma) for a in pi}
    is_short = sum(len(P[s][a]) for a in pi) <= 3
    terms = (
        rf"{exact_tex(p)}\,[{look_ahead(P[s][a], V, gamma) if is_short else exact_tex(q[a])}]"
        for a, p in pi.items()
    )
    return equals(" + ".join(terms), sum(pi[a] * q[a] for a in pi))


def policy_backups(
    P: Table, policy: AnyPolicy, V: Values, gamma: Number, symbol: str, states: Sequence[State] = ()
) -> Block:
    return lines(
        f"{symbol}({name(s)}) = {policy_backup(P, policy, V, s, gamma)}" for s in states or live_states(P)
    )


def policy_values(mdp: MDP, policy: AnyPolicy, places: int = 2, states: Sequence[State] = ()) -> Worked:
    """The policy's values must be finite."""
    P, gamma = mdp.P, mdp.gamma
    process, V, asked = process_of(P, policy), values_of(P, policy, gamma), states or live_states(P)

    def rule(steps: Definitions, own: Own) -> Values:
        solved = evaluate(as_paid(steps, process, gamma), planning.first_policy(process))
        found = {s: solved[s] for s in asked}
        slipped = {s for s in asked if own.this[s] != V[s]}
        for s in asked:
            # A state that can come round again has no value to follow from that does not depend on its own.
            after = successors(process, s)
            if after & slipped and s not in reachable(process, after):
                found[s] = steps.q_value(process, solved | own.this, s, "pi", gamma)
        return found

    has_choices = any(len(P[s]) > 1 for s in P)
    symbol = r"V^\pi" if has_choices else "V"
    answer = row_of_values(P, V, places, f"${symbol}(s)$", states, rule)
    working = [
        rf"Each value is the expectation of $R + \gamma {symbol}(s')$. These values satisfy their equations:",
        policy_backups(P, policy, V, gamma, symbol, states),
    ]
    return Worked(with_named(answer, _mistaken_values(P, policy, gamma)), working)


def policy_q(
    mdp: MDP,
    policy: AnyPolicy,
    places: int = 2,
    states: Sequence[State] = (),
    source: Callable[[Own], Values] | None = None,
) -> Worked:
    """Q^π of every action. `source` finds the student's own V^π in another part."""
    P, gamma, asked = mdp.P, mdp.gamma, states or live_states(mdp.P)
    V = values_of(P, policy, gamma)
    mistaken = {
        mistake: {s: planning.q_row(P, values, s, gamma) for s in asked}
        for mistake, values in _mistaken_values(P, policy, gamma).items()
    }
    read = {s2 for s in asked for s2 in successors(P, s)}
    working: list[Block] = []
    if needed := [s for s in live_states(P) if s in read]:
        working += [
            r"The next states' values $V^\pi$ satisfy:",
            policy_backups(P, policy, V, gamma, r"V^\pi", needed),
        ]
    working += [
        r"Take the action, and follow $\pi$ afterwards:",
        lines(
            rf"Q^\pi({name(s)}, {name(a)}) = {expectation(P[s][a], V, gamma)}" for s in asked for a in P[s]
        ),
    ]
    answer = action_values(P, V, gamma, places, r"$Q^\pi(s,a)$", states, source)
    return Worked(with_named(answer, mistaken), working)


def value_name(symbol: str, s: State) -> str:
    """V(dock), or V(3, 2) for a square."""
    text = label(s)
    return f"{symbol}{text}" if re.fullmatch(r"\([^()]*,[^()]*\)", text) else f"{symbol}({text})"


def bellman_equation(
    P: Table,
    policy: AnyPolicy,
    s: State,
    gamma: Number,
    places: int = 2,
    symbol: str = "V",
    stated: Mapping[str, Number] = {},
) -> Worked:
    """The policy's equation at one state, with the other states' values as unknowns.

    A state whose next step is the last, such as an exit, has a plain value, which may stand in its place.
    """
    value = {state: value_name(symbol, state) for state in P}
    process = process_of(P, policy)
    outcomes = process[s]["pi"]
    plain = {value[state]: 0 for state in P if not P[state]}
    for state in live_states(P):
        steps = process[state]["pi"]
        if state != s and all(done or not P[s2] for _, s2, _, done in steps):
            plain[value[state]] = sum(p * r for p, _, r, _ in steps)

    def equation(reward_weight: Number, future_weight: Number) -> answers.Equation:
        coefficients: Row = {}
        for p, s2, _, done in outcomes:
            if not done:
                coefficients[value[s2]] = coefficients.get(value[s2], 0) + future_weight * p
        return answers.Equation(
            value[s],
            reward_weight * sum(p * r for p, _, r, _ in outcomes),
            coefficients,
            [value[state] for state in live_states(P)],
            {value_name("V", state): value[state] for state in P if symbol.upper() != "V"},
            known={**stated, "gamma": gamma, **plain},
            places=places,
        )

    wrong = {"reward-discounted": equation(gamma, gamma), "discount-omitted": equation(1, 1)}
    terms = (
        rf"{exact_tex(p)}\,[{exact_tex(r)}" + ("]" if done else rf" + {exact_tex(gamma)}\,V({name(s2)})]")
        for p, s2, r, done in outcomes
        if p
    )
    return Worked(with_wrong(equation(1, gamma), wrong), [lines([f"V({name(s)}) = {' + '.join(terms)}"])])

"""Exercises that sweep: value iteration, evaluation, Q-value iteration and a finite horizon.

In each, `states` are those that students answer for, by default all, and `symbol` begins the rows' names.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from autograder.documents.content import Block
from autograder.questions.planning import (
    BACKUP_MISTAKES,
    decided,
    forced_states,
    greedy_sets,
    in_tempting_order,
)
from autograder.questions.policies import AnyPolicy, other_methods, policy_backup, process_of
from autograder.questions.whiteboard import (
    MOST_BACKUPS,
    RIGHT_STEPS,
    Worked,
    all_actions,
    backups,
    equals,
    expectation,
    lines,
    live_states,
    name,
    states_in_full,
)
from autograder.questions.wrong_answers import with_named, with_wrong
from autograder.written import answers
from autograder.written.answers import Definitions, Own, exact_tex
from autograder.written.sheets.model import require
from reference import planning
from reference.reachability import neighbourhood, reachable, successors
from reference.types import Number, QValues, State, Table, Values

MOST_STATES_UNCHECKED = 101
MOST_WORK = 200_000  # Sweeps times the transitions that they read, in a larger MDP.


class Sweeps(NamedTuple):
    k: int
    start: Mapping[State, Number] = {}  # The others start at 0.
    in_place: bool = False  # In the order of the table.


def _within_reach(P: Table, sweeps: Sweeps, states: Sequence[State]) -> Table:
    """Only what these states' values depend on, so that a question on a large MDP stays quick."""
    if states:
        P = neighbourhood(P, states, None if sweeps.in_place else sweeps.k + 1)
    work = sweeps.k * sum(len(outcomes) for s in P for outcomes in P[s].values())
    require(
        len(P) <= MOST_STATES_UNCHECKED or work <= MOST_WORK,
        f"the answer would take {work:,} terms, and the limit is {MOST_WORK:,}. "
        "Ask for fewer sweeps or states.",
    )
    return P


def _trace(
    steps: Definitions, P: Table, gamma: Number, sweeps: Sweeps, own: Mapping[int, Values] = {}
) -> list[Values]:
    """V_0 to V_k. Each backup reads the student's own earlier values, where `own` has them."""
    live, ordered = live_states(P), in_tempting_order(P)
    trace = [{s: sweeps.start.get(s, 0) for s in P}]
    V = trace[0] | own.get(0, {})
    for i in range(1, sweeps.k + 1):
        theirs = own.get(i, {})
        if sweeps.in_place:
            swept = dict(V)
            for s in live:
                swept[s] = steps.backup(P, V, s, gamma)
                V[s] = theirs.get(s, swept[s])
        else:
            swept = steps.bellman_sweep(ordered, V, gamma)
            V = V | {s: swept[s] for s in live} | theirs
        trace.append(trace[0] | {s: swept[s] for s in live})
    return trace


def _table(
    P: Table,
    gamma: Number,
    sweeps: Sweeps,
    rows: range,
    places: int,
    asked: Sequence[State],
    symbol: str,
    others: Mapping[str, Table] = {},
) -> answers.WrittenAnswer:
    def as_rows(trace: Sequence[Values]) -> QValues:
        return {f"{symbol}{i}": {s: trace[i][s] for s in asked} for i in rows}

    def rule(steps: Definitions, own: Own) -> QValues:
        found = as_rows(_trace(steps, P, gamma, sweeps, {i: own.this[f"{symbol}{i}"] for i in rows}))
        return {row: V for row, V in found.items() if row != f"{symbol}0"}

    trace = _trace(RIGHT_STEPS, P, gamma, sweeps)
    from_zero = not any(sweeps.start.values())
    answer = answers.TableAnswer(
        as_rows(trace),
        places,
        rule,
        BACKUP_MISTAKES if sweeps.in_place else ("in-place-when-k-steps-asked", *BACKUP_MISTAKES),
        None if from_zero else as_rows([trace[0]] * len(trace)),
        "$s$",
        {f"{symbol}{i}": f"$V_{{{i}}}$" for i in rows},
        from_zero,
        states=states_in_full(P, asked),
    )
    mistaken = {
        mistake: as_rows(_trace(RIGHT_STEPS, table, gamma, sweeps)) for mistake, table in others.items()
    }
    if sweeps.in_place:
        batch = _trace(RIGHT_STEPS, P, gamma, sweeps._replace(in_place=False))
        mistaken["batch-when-in-place-asked"] = as_rows(batch)
    return with_named(answer, mistaken)


def values_after(P: Table, gamma: Number, sweeps: Sweeps, states: Sequence[State] = ()) -> Values:
    """Right at `states` and at their successors, if some are given."""
    return _trace(RIGHT_STEPS, _within_reach(P, sweeps, states), gamma, sweeps)[-1]


def value_iteration_table(
    P: Table,
    gamma: Number,
    k: int,
    first: int = 1,
    places: int = 2,
    start: Mapping[State, Number] = {},
    in_place: bool = False,
    states: Sequence[State] = (),
    symbol: str = "V",
) -> Worked:
    """Rows V_first to V_k, labelled V1, V2 and so on."""
    sweeps = Sweeps(k, start, in_place)
    P, asked = _within_reach(P, sweeps, states), states or live_states(P)
    trace = _trace(RIGHT_STEPS, P, gamma, sweeps)
    working: list[Block] = []
    for i in range(1, k + 1):
        needed = _needed(P, sweeps, i, asked)
        if in_place:
            working.append(lines(_best_line(P, V, s, gamma, i) for s, V in _as_read(trace, i, needed, True)))
        else:
            working.append(_batch_working(P, gamma, trace, i, needed))
    return Worked(_table(P, gamma, sweeps, range(first, k + 1), places, asked, symbol), working)


def evaluation_table(
    P: Table,
    policy: AnyPolicy,
    gamma: Number,
    sweeps: Sweeps,
    first: int = 1,
    places: int = 2,
    states: Sequence[State] = (),
    symbol: str = "V",
) -> Worked:
    """The same for the evaluation of a policy."""
    P, asked = _within_reach(P, sweeps, states), states or live_states(P)
    process = process_of(P, policy)
    trace = _trace(RIGHT_STEPS, process, gamma, sweeps)
    working = [
        lines(
            f"V_{{{i}}}({name(s)}) = {policy_backup(P, policy, V, s, gamma)}"
            for s, V in _as_read(trace, i, _needed(process, sweeps, i, asked), sweeps.in_place)
        )
        for i in range(1, sweeps.k + 1)
    ]
    rows = range(first, sweeps.k + 1)
    return Worked(
        _table(process, gamma, sweeps, rows, places, asked, symbol, other_methods(P, policy)), working
    )


def _needed(P: Table, sweeps: Sweeps, i: int, asked: Sequence[State]) -> list[State]:
    """The states whose backups in sweep i lead to the answer, unless they are too many to print."""
    read = reachable(P, asked, None if sweeps.in_place else sweeps.k - i)
    needed = [s for s in live_states(P) if s in read]
    return needed if len(needed) <= MOST_BACKUPS else list(asked)


def _as_read(
    trace: Sequence[Values], i: int, states: Sequence[State], in_place: bool
) -> Iterator[tuple[State, Values]]:
    """Each state, with the values that its backup in sweep i reads."""
    V = dict(trace[i - 1])
    for s in trace[i]:
        if s in states:
            yield s, V
        if in_place:
            V[s] = trace[i][s]


def _best_line(P: Table, V: Values, s: State, gamma: Number, i: int) -> str:
    q = planning.q_row(P, V, s, gamma)
    best = expectation(P[s][planning.best_action(q)], V, gamma)
    choice = rf"\max({', '.join(map(exact_tex, q.values()))})"
    if 1 < len(q) <= 4:
        best = (
            equals(choice, planning.best_value(q)) + rf", \text{{ from }} {best.rpartition(' = ')[0] or best}"
        )
    return rf"V_{{{i}}}({name(s)}) \leftarrow {best}"


def _batch_working(
    P: Table, gamma: Number, trace: Sequence[Values], i: int, needed: Sequence[State]
) -> Block:
    """Only the states whose look-ahead reads a value that has just changed."""
    title = f"$V_{{{i}}}$ from $V_{{{i - 1}}}$"
    if i == 1:
        return backups(P, trace[0], gamma, f"{title}: each state takes its best $Q$.", needed)
    moved = {s for s in P if trace[i - 1][s] != trace[i - 2][s]}
    affected = [s for s in needed if successors(P, s) & moved]
    if not affected:
        return f"{title}: no backup reads a value that has changed, so $V_{{{i}}} = V_{{{i - 1}}}$."
    rest = " The other states read the same values as before." if affected != needed else ""
    return backups(P, trace[i - 1], gamma, f"{title}.{rest}", affected)


def q_iteration_table(
    P: Table,
    gamma: Number,
    k: int,
    places: int = 2,
    states: Sequence[State] = (),
    start: QValues | None = None,
) -> Worked:
    """Q_k. What `start` lacks of Q_0 is 0."""
    P, asked, given = _within_reach(P, Sweeps(k), states), states or live_states(P), start or {}
    Q0 = {s: {a: given.get(s, {}).get(a, 0) for a in P[s]} for s in P}

    def swept(steps: Definitions) -> QValues:
        Q = Q0
        for _ in range(k):
            Q = steps.q_sweep(P, Q, gamma)
        return {s: Q[s] for s in asked}

    answer = answers.TableAnswer(
        swept(RIGHT_STEPS),
        places,
        lambda steps, _: swept(steps),
        ("bootstraps-own-entry", "in-place-when-k-steps-asked", *BACKUP_MISTAKES),
        {s: Q0[s] for s in asked},
        f"$Q_{{{k}}}(s,a)$",
    )
    trace = _trace(RIGHT_STEPS, P, gamma, Sweeps(k, {s: planning.best_value(Q0[s]) for s in P}))
    working = [
        backups(
            P,
            trace[i - 1],
            gamma,
            f"$Q_{{{i}}}$ reads the best of $Q_{{{i - 1}}}$.",
            _needed(P, Sweeps(k), i, asked),
        )
        for i in range(1, k + 1)
    ]
    return Worked(answer, working)


def finite_horizon_table(
    P: Table, gamma: Number, horizon: int, places: int = 2, states: Sequence[State] = (), symbol: str = "V"
) -> Worked:
    """Rows V1, pi1, V2, pi2, ...: the best value and a best action with that many steps to go."""
    sweeps, to_go = Sweeps(horizon), range(1, horizon + 1)
    P, asked = _within_reach(P, sweeps, states), states or live_states(P)
    actions, trace = all_actions({s: P[s] for s in asked}), _trace(RIGHT_STEPS, P, gamma, sweeps)

    def rule(steps: Definitions, own: Own) -> dict[str, dict[State, Any]]:
        theirs = {i: own.this[f"{symbol}{i}"] for i in to_go}
        values = _trace(steps, P, gamma, sweeps, theirs)
        rows: dict[str, dict[State, Any]] = {}
        for i in to_go:
            rows[f"{symbol}{i}"] = {s: values[i][s] for s in asked}
            rows[f"pi{i}"] = decided(
                P, greedy_sets(steps, P, values[i - 1] | theirs.get(i - 1, {}), gamma, asked)
            )
        return rows

    def table(looking_at: Sequence[Values]) -> answers.TableAnswer:
        rows: dict[str, dict[State, Any]] = {}
        for i, V in zip(to_go, looking_at):
            rows[f"{symbol}{i}"] = {s: trace[i][s] for s in asked}
            best = greedy_sets(RIGHT_STEPS, P, V, gamma, asked)
            rows[f"pi{i}"] = {s: answers.Choice(actions, tied) for s, tied in best.items()}
        headings = {f"{symbol}{i}": f"$V_{{{i}}}$" for i in to_go} | {
            f"pi{i}": rf"$\pi_{{{i}}}$" for i in to_go
        }
        return answers.TableAnswer(
            rows,
            places,
            rule,
            ("in-place-when-k-steps-asked", *BACKUP_MISTAKES),
            corner="$s$",
            headings=headings,
            from_zero=True,
            forced=forced_states(P),
            states=states_in_full(P, asked),
        )

    mistaken = {
        "policy-from-new-values": table(trace[1:]),
        "one-policy-for-all-steps": table([trace[-2]] * horizon),
        "policies-reversed": table(trace[-2::-1]),
    }
    working = [
        backups(
            P,
            trace[i - 1],
            gamma,
            rf"$V_{{{i}}}$ and $\pi_{{{i}}}$ from $V_{{{i - 1}}}$.",
            _needed(P, sweeps, i, asked),
        )
        for i in to_go
    ]
    return Worked(
        with_wrong(
            table(trace), {key: replace(each, rule=None, mistakes=()) for key, each in mistaken.items()}
        ),
        working,
    )

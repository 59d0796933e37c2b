"""Single sweeps and look-aheads, for courses that grade them apart from the loops around them."""

from fractions import Fraction
from typing import Any

from autograder.authoring.code import Algorithm, Answer, Arguments, Draw, Working, roles, working
from autograder.library.coding import ALGORITHMS
from autograder.library.coding.planning import RACE, RACE_V, value_entries
from autograder.library.textbook.roles import STOCHASTIC_POLICY
from reference.planning import bellman_sweep, q_row
from reference.stochastic_policies import StochasticPolicy, expected_backup, stochastic_policy_evaluation
from reference.types import Number, QValues, Table, Values

LOOSEST = "1e-3"  # Beyond this, too few cases have gaps between actions that the error cannot blur.
RACE_PI = {"cool": {"fast": 0.25, "slow": 0.75}, "warm": {"fast": 0.5, "slow": 0.5}}
# Few drawn cases take several rounds in which the changed actions cancel out, or have only very low values.
ROUNDABOUT = {
    "A": {"go": [(1.0, "B", 1.0, False)], "hop": [(1.0, "C", 0.0, False)]},
    "B": {"go": [(1.0, "A", 1.0, False)], "hop": [(1.0, "A", 7.0, False)]},
    "C": {"go": [(1.0, "A", 4.0, False)], "hop": [(1.0, "B", 4.0, False)]},
    "end": {},
}
# The best action is worth exactly 0, which a case with wide gaps seldom draws.
TOLL = {
    "gate": {"go": [(1.0, "end", 0.0, True)], "hop": [(1.0, "end", -3.0, True)]},
    "wall": {"go": [(1.0, "end", -3.0, True)], "hop": [(1.0, "end", 0.0, True)]},
    "end": {},
}
# Most policies earn nothing, so a first evaluation that gives only zeros must not end the loop.
SPARSE = [
    {"hall": {a: [(1.0, "end", prize * (a == paying), True)] for a in ("go", "hop", "run", "fly")}, "end": {}}
    for paying, prize in (("hop", 1.0), ("run", 2.0), ("fly", 3.0), ("go", 4.0))
]
PIT = {
    "pit": {a: [(1.0, "pit", r, False)] for a, r in (("go", -9.25), ("hop", -8.0), ("run", -8.75))},
    "end": {},
}


def with_own_tolerance(algorithm: Algorithm) -> Algorithm:
    """Where the evaluation is passed no tolerance, so that the student picks one."""
    fixed = roles.TOLERANCE._replace(draw=lambda draw: Fraction(LOOSEST), themed=False)
    examples = [(*example[:-1], float(LOOSEST)) for example in algorithm.examples]
    return algorithm._replace(parameters={**algorithm.parameters, "tol": fixed}, examples=examples)


def q_values(P: Table, V: Values, gamma: Number) -> QValues:
    return {s: q_row(P, V, s, gamma) for s in P}


def expected_sweep(P: Table, pi: StochasticPolicy, V: Values, gamma: Number) -> Values:
    return {s: expected_backup(pi)(P, V, s, gamma) for s in P}


def expected_sweeps(P: Table, pi: StochasticPolicy, V: Values, gamma: Number, k: int) -> Values:
    for _ in range(k):
        V = expected_sweep(P, pi, V, gamma)
    return V


def separate_backups(P: Table, V: Values, gamma: Number) -> Values:
    """Each state has a call of its own, so the order of a sweep cannot go wrong."""
    return bellman_sweep(P, V, gamma)


def _look_aheads(P: Table, V: Values, gamma: Fraction) -> Working:
    return {("Q", s, a): [working.look_ahead(P, V, s, a, gamma)] for s in P for a in P[s]}


def _last_sweep(P: Table, pi: StochasticPolicy, V: Values, gamma: Fraction, k: int = 1) -> Working:
    V = expected_sweeps(P, pi, V, gamma, k - 1)
    preface = [f"Before the last sweep, V = {working.table(V)}."] if k > 1 else []

    def lines(s: Any) -> list[str]:
        terms = " + ".join(
            f"{working.num(pi[s][a])} * {working.term(q)}" for a, q in q_row(P, V, s, gamma).items()
        )
        total = working.num(expected_backup(pi)(P, V, s, gamma))
        return [*preface, *working.look_aheads(P, V, s, gamma), f"V[{s!r}] = {terms} = {total}"]

    return {("V", s): lines(s) for s in P if P[s]}


def _in_any_order(
    draw: Draw, P: Table, pi: StochasticPolicy, V: Values, gamma: Fraction, k: int
) -> Arguments:
    """Sweeps in place and in a batch agree, since only one value moves and no other state leads to it."""
    moving = draw.pick([s for s in P if P[s]])
    P = {
        s: {a: [(p, s if s2 == moving else s2, r, done) for p, s2, r, done in P[s][a]] for a in P[s]}
        for s in P
    }
    settled = stochastic_policy_evaluation(P, pi, gamma) if gamma < 1 else V
    return P, pi, {**settled, moving: V[moving]}, gamma, max(k, 1)


POLICY_ITERATION = ALGORITHMS["policy_iteration"]._replace(
    examples=[
        *ALGORITHMS["policy_iteration"].examples,
        (ROUNDABOUT, 0.8, 1e-6),
        (PIT, 0.9, 1e-6),
        (TOLL, 0.5, 1e-6),
        *((P, 0.5, 1e-6) for P in SPARSE),
    ]
)
Q_VALUES = Algorithm(
    q_values,
    ALGORITHMS["bellman_sweep"].parameters,
    "q_table",
    "The one-step look-ahead value of each action.",
    [(RACE, RACE_V, 0.5)],
    working=_look_aheads,
    returns="an array with the value of each action",
)
BACKUPS = ALGORITHMS["bellman_sweep"]._replace(
    definition=separate_backups,
    doc="A state's value after one backup of value iteration.",
    returns="one number",
)
EXPECTED_BACKUPS = Algorithm(
    expected_sweep,
    {"P": roles.MODEL, "pi": STOCHASTIC_POLICY, "V": roles.VALUES, "gamma": roles.DISCOUNT},
    "values",
    "A state's value after one backup under the stochastic policy pi.",
    [(RACE, RACE_PI, RACE_V, 0.5)],
    lambda P, *rest: Answer(value_entries(P, expected_sweep(P, *rest))),
    _last_sweep,
)
EXPECTED_SWEEPS = Algorithm(
    expected_sweeps,
    {**EXPECTED_BACKUPS.parameters, "k": roles.SWEEPS},
    "values",
    "V after k sweeps under the stochastic policy pi, in place or in a batch.",
    [],
    lambda P, pi, V, gamma, k: Answer(value_entries(P, expected_sweeps(P, pi, V, gamma, k)), rounding=k),
    _last_sweep,
    adjust=_in_any_order,
)

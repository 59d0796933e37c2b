"""Question 3: policy iteration for the recycling robot (Sutton and Barto, example 3.3)."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from autograder.authoring.written import (
    Block,
    Choice,
    Definitions,
    Either,
    Formula,
    Math,
    NumberAnswer,
    Parameters,
    Part,
    Prose,
    Question,
    Random,
    Section,
    TableAnswer,
    Tabular,
    grid,
    number,
    questions,
    require,
    tex,
    whiteboard,
)
from autograder.library.sheets.editions import widened
from reference import planning
from reference.linear import solve_linear
from reference.types import Outcome, Policy, Values
from reference.types import Table as Model

STATES, ACTIONS = ("high", "low"), ("search", "wait", "recharge")
ROUNDS = (1, 2)
RobotRows = dict[str, dict[str, Any]]
Sweeper = Callable[[Definitions, Model, Policy, Values, Fraction], Values]


def model(given: Parameters) -> Model:
    def either(p: Fraction, reward_high: Fraction, reward_low: Fraction) -> list[Outcome]:
        outcomes = [(p, "high", reward_high, False), (1 - p, "low", reward_low, False)]
        return [outcome for outcome in outcomes if outcome[0]]

    cans = given["search_reward"]
    searching = {
        "high": either(given["stays_high"], cans, cans),
        "low": either(given["runs_flat"], given["rescue_reward"], cans),
    }
    return {
        s: {
            "search": searching[s],
            "wait": [(Fraction(1), s, given["wait_reward"], False)],
            "recharge": [(Fraction(1), "high", Fraction(0), False)],
        }
        for s in STATES
    }


def exactly(steps: Definitions, P: Model, policy: Policy, U: Values, gamma: Fraction) -> Values:
    """Solves the equations as `steps` would write them, so that a wrong backup gives its own wrong values."""
    zero, equations = planning.zeros(P), {}
    for s in P:
        reward = steps.q_value(P, zero, s, policy[s], gamma)
        slopes = {s2: steps.q_value(P, zero | {s2: 1}, s, policy[s], gamma) - reward for s2 in P}
        equations[s] = {s2: 1 - slope if s2 == s else -slope for s2, slope in slopes.items()}, reward
    return solve_linear(equations)


def in_one_batch(steps: Definitions, P: Model, policy: Policy, U: Values, gamma: Fraction) -> Values:
    return {s: steps.q_value(P, U, s, policy[s], gamma) for s in P}


def in_place(order: tuple[str, ...]) -> Sweeper:
    def sweep(steps: Definitions, P: Model, policy: Policy, U: Values, gamma: Fraction) -> Values:
        for s in order:
            U = U | {s: steps.q_value(P, U, s, policy[s], gamma)}
        return U

    return sweep


READINGS: dict[str, Sweeper] = {
    "exact evaluation": exactly,
    "one batch sweep in each round": in_one_batch,
    "one in-place sweep in each round": in_place(STATES),
    "one in-place sweep in each round, low first": in_place(STATES[::-1]),
}


def trace(steps: Definitions, P: Model, gamma: Fraction, evaluation: Sweeper, own: RobotRows) -> RobotRows:
    """Each row from the row before it: the student's, where `own` has one."""
    rows: RobotRows = {}
    policy, U = dict.fromkeys(P, "search"), planning.zeros(P)
    for i in ROUNDS:
        rows[f"U{i}"] = evaluation(steps, P, policy, U, gamma)
        U = own.get(f"U{i}", rows[f"U{i}"])
        rows[f"pi{i}"] = questions.planning.greedy_sets(steps, P, U, gamma)
        policy = own.get(f"pi{i}") or {s: tied[0] for s, tied in rows[f"pi{i}"].items()}
    return rows


def trace_table(P: Model, gamma: Fraction, evaluation: Sweeper) -> TableAnswer:
    rows = trace(planning, P, gamma, evaluation, {})
    choices = {f"pi{i}": {s: Choice(ACTIONS, tied) for s, tied in rows[f"pi{i}"].items()} for i in ROUNDS}
    return TableAnswer(
        rows | choices,
        rule=lambda steps, own: trace(steps, P, gamma, evaluation, own.this),
        mistakes=(
            "reward-discounted",
            "discount-omitted",
            "reward-outside-expectation",
            "unweighted-mean-reward",
        ),
        headings={f"U{i}": f"$U_{i}$" for i in ROUNDS} | {f"pi{i}": rf"$\pi_{i}$" for i in ROUNDS},
    )


def rounds_worked(P: Model, gamma: Fraction) -> Iterator[Block]:
    rows, policy = trace(planning, P, gamma, exactly, {}), dict.fromkeys(P, "search")
    for i in ROUNDS:
        U = rows[f"U{i}"]
        terms = {
            s: (
                rf"{tex(p)}\,[{tex(r)} + {tex(gamma)}\,U({whiteboard.name(s2)})]"
                for p, s2, r, _ in P[s][policy[s]]
            )
            for s in P
        }
        plays = ", ".join(f"{a} when {s}" for s, a in policy.items())
        yield rf"**Round {i}.** Evaluate $\pi_{i - 1}$ ({plays}):"
        yield whiteboard.lines(f"U({whiteboard.name(s)}) = {' + '.join(terms[s])}" for s in P)
        yield "These give " + " and ".join(f"$U_{i}({whiteboard.name(s)}) =$ {number(U[s])}" for s in P) + "."
        yield whiteboard.backups(P, U, gamma, rf"Improve: $\pi_{i}$ takes the best action.")
        policy = {s: tied[0] for s, tied in rows[f"pi{i}"].items()}
    if rows["pi1"] == rows["pi2"]:
        yield r"$\pi_2 = \pi_1$, so policy iteration has converged."


def work(given: Parameters) -> list[Section]:
    P, gamma = model(given), given["robot_gamma"]
    rows = [[s, a, s2, f"${tex(p)}$", f"${tex(r)}$"] for s in P for a in P[s] for p, s2, r, _ in P[s][a]]
    intro: list[Block] = [
        "A robot collects empty cans. Its battery is high or low, and in either state it may search, wait or "
        "recharge. Searching finds the most cans but drains the battery. If a low battery runs flat, someone "
        "has to carry the robot to its charger, which is costly.",
        Tabular(["$s$", "$a$", "$s'$", r"$P(s' \mid s, a)$", "$R(s, a, s')$"], rows, row_headers=3),
    ]
    levels = given.get("battery_levels", len(STATES))
    count = Part(
        "3.a",
        [
            "How many deterministic policies does this MDP have?"
            if levels == len(STATES)
            else f"For this part only, the battery has {levels} levels, and each allows all three actions. "
            "How many deterministic policies does that MDP have?"
        ],
        NumberAnswer(len(ACTIONS) ** levels),
        [
            Math(r" \times ".join([str(len(ACTIONS))] * levels)),
            "Each state chooses its action independently.",
        ],
        points=3,
        notes=["All three actions are legal in both states."],
    )
    general = Part(
        "3.b",
        ["How many deterministic policies has an MDP with `s` states and `a` actions in each state?"],
        Formula("a^s", "a^s", ["s", "a"], grid(s=(1, 3, 4, 7), a=(2, 5, 6))),
        ["There are $a$ choices in each of $s$ states, and the choices multiply."],
        points=3,
    )
    iteration = Part(
        "3.c",
        [
            rf"Run two rounds of policy iteration with $\gamma = {tex(gamma)}$, from the policy $\pi_0$ that "
            r"always searches. Round $i$ evaluates $\pi_{i-1}$ to get $U_i$, and then improves it to "
            r"$\pi_i$. "
            "Evaluate exactly, or else by a single sweep in each round; keep to one method. The sweep of "
            "round 1 starts from $U_0 = 0$, and that of round 2 carries on from $U_1$. Show your working."
        ],
        Either({reading: trace_table(P, gamma, evaluation) for reading, evaluation in READINGS.items()}),
        [questions.mdp_graph(P, {"high": (0, 0), "low": (2, 0)})],
        Prose(
            list(rounds_worked(P, gamma)),
            [
                "Writes the evaluation equations, or the sweep, of the current policy in each round.",
                "Compares all three actions in both states when improving.",
                "States the final policy, and whether it has stopped changing.",
            ],
        ),
        points=10,
        notes=[
            "The key evaluates exactly. A whole trace with one batch sweep, or one in-place sweep, in each "
            "round is accepted too. The original's garbled entry for (low, search, high) is read as "
            "probability 0.4 and reward $-10$."
        ],
    )
    return [Section("3. The recycling robot", intro, [count, general, iteration])]


def check(given: Parameters) -> None:
    for chance in ("stays_high", "runs_flat"):
        require(0 <= given[chance] <= 1, f"{chance} must be from 0 to 1")
    require(0 < given["robot_gamma"] < 1, "robot_gamma must be above 0 and below 1")
    require(2 <= given.get("battery_levels", 2) <= 12, "battery_levels must be from 2 to 12")


def draw(random: Random) -> Parameters:
    return {
        "stays_high": random.fraction(5, 9, 10),
        "runs_flat": random.fraction(3, 6, 10),
        "search_reward": Fraction(random.integer(4, 8)),
        "wait_reward": Fraction(random.integer(1, 2)),
        "rescue_reward": Fraction(-random.integer(6, 15)),
    }


def acceptable(given: Parameters) -> bool:
    """Under every reading, round 1 finds the same one policy, and round 2 confirms it."""
    P, gamma = model(given), given["robot_gamma"]
    traces = (trace(planning, P, gamma, evaluation, {}) for evaluation in READINGS.values())
    policies = {tuple(map(tuple, rows[f"pi{i}"].values())) for rows in traces for i in ROUNDS}
    return len(policies) == 1 and len({*policies.pop()}) == len(STATES)


QUESTION = Question(
    "robot",
    work,
    {
        "stays_high": Fraction(7, 10),
        "runs_flat": Fraction(2, 5),
        "search_reward": Fraction(4),
        "wait_reward": Fraction(1),
        "rescue_reward": Fraction(-10),
        "robot_gamma": Fraction(1, 2),
    },
    draw,
    acceptable,
    check,
)


def draw_more(random: Random) -> Parameters:
    """Waiting pays enough to beat recharging in some draws."""
    return {
        "search_reward": Fraction(random.integer(5, 9)),
        "wait_reward": Fraction(random.integer(1, 4)),
        "battery_levels": random.integer(3, 8),
    }


WIDENED = widened(QUESTION, draw_more, {"battery_levels": len(STATES)})

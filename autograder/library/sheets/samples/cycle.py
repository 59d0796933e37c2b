"""Three states in a ring: a learned model with Q-iteration on it, and Q-learning without one."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from autograder.authoring.written import (
    Block,
    Definitions,
    Own,
    Parameters,
    Part,
    PolicyAnswer,
    Question,
    Random,
    Section,
    SideBySide,
    TableAnswer,
    Tabular,
    decimal,
    questions,
    require,
    tex,
    whiteboard,
)
from reference import estimation, planning
from reference.mdp import MDP, solve
from reference.types import Episode, Number, QValues
from reference.types import Table as Model

STATES = "ABC"
CLOCKWISE, COUNTERCLOCKWISE = ACTIONS = ("Clockwise", "Counterclockwise")
ALIASES = {"CW": CLOCKWISE, "CCW": COUNTERCLOCKWISE, "Anticlockwise": COUNTERCLOCKWISE}
PAIRS = [(s, a) for s in STATES for a in ACTIONS]
EDGES = [(s, a, s2) for s, a in PAIRS for s2 in STATES if s2 != s]
UNKNOWNS = {"B": ("M", "N"), "C": ("O", "P")}  # T and R of going Clockwise from A, by successor.
TRIES = 5


def samples(given: Parameters) -> Episode:
    return [
        (s, a, given["cycle_rewards"][f"{s} {a} {s2}"], s2, False)
        for s, a in PAIRS
        for s2 in given["cycle_outcomes"][f"{s} {a}"]
    ]


def learned(steps: Definitions, seen: Episode) -> Model:
    P = steps.estimate_model([seen])
    return {s: {a: sorted(P[s][a], key=lambda outcome: outcome[1]) for a in ACTIONS} for s in STATES}


def model_table(P: Model) -> Tabular:
    rows = [
        [s, a, s2, *(UNKNOWNS[s2] if (s, a) == ("A", CLOCKWISE) else (f"${tex(p)}$", f"${tex(r)}$"))]
        for s, a in PAIRS
        for p, s2, r, _ in P[s][a]
    ]
    return Tabular(["$s$", "$a$", "$s'$", "$T(s,a,s')$", "$R(s,a,s')$"], rows, "The estimated model", 3)


def missing_entries(seen: Episode) -> questions.Worked:
    def rule(steps: Definitions, own: Own | None = None) -> dict[str, Number]:
        outcomes = learned(steps, seen)["A"][CLOCKWISE]
        return {name: x for p, s2, r, _ in outcomes for name, x in zip(UNKNOWNS[s2], (p, r))}

    working = []
    for s2, (probability, reward) in UNKNOWNS.items():
        rewards = [r for s, a, r, end, _ in seen if (s, a, end) == ("A", CLOCKWISE, s2)]
        working += [
            f"{probability} = {questions.estimation.count_line(seen, 'A', CLOCKWISE, s2)}",
            questions.estimation.mean_line(reward, rewards),
        ]
    answer = TableAnswer.of(rule(estimation), rule=rule, mistakes=["wrong-normaliser"])
    return questions.Worked(answer, [whiteboard.lines(working)])


def printed_q_star(P: Model, gamma: Number) -> QValues:
    Q = solve(MDP.from_table(P, gamma)).Q
    return {s: {a: Fraction(decimal(Q[s][a], 3)) for a in ACTIONS} for s in STATES}


def with_aliases(worked: questions.Worked) -> questions.Worked:
    assert isinstance(worked.answer, TableAnswer)
    return worked._replace(answer=replace(worked.answer, aliases=ALIASES))


def cycle_model(given: Parameters) -> Sequence[Section]:
    seen, gamma = samples(given), given["cycle_gamma"]
    P = learned(estimation, seen)
    Q, Q_star = planning.q_iteration(P, gamma, given["cycle_sweeps"]), printed_q_star(P, gamma)
    best = {s: planning.best_actions(Q_star[s]) for s in STATES}

    has_tie = any(len(tied) > 1 for tied in best.values())

    def own_model(own: Own) -> Model:
        theirs = own.part("2.1")
        outcomes = [(theirs[p], s2, theirs[r], False) for s2, (p, r) in UNKNOWNS.items()]
        return {**P, "A": {**P["A"], CLOCKWISE: outcomes}}

    intro: list[Block] = [
        "An agent moves Clockwise or Counterclockwise among three states. It estimates $T$ and $R$ from the "
        rf"samples below, and then plans on its estimates with $\gamma = {tex(gamma)}$.",
        SideBySide(
            [questions.episodes_table([step for step in seen if step[0] == s], f"From {s}") for s in STATES]
        ),
        model_table(P),
    ]
    parts = [
        Part("2.1", ["Find M, N, O and P."], *missing_entries(seen)),
        Part(
            "2.2",
            [
                "Run one sweep of Q-iteration on this table, and give $Q_{k+1}$ for state A.",
                questions.q_table(Q, "$Q_k(s,a)$"),
            ],
            *with_aliases(questions.q_sweep_table(P, Q, gamma, ["A"], source=own_model)),
        ),
        Part(
            "2.3",
            [
                "Q-iteration converges to this table. What is an optimal action in each state?",
                questions.q_table(Q_star, "$Q^*(s,a)$"),
            ],
            PolicyAnswer(best, ACTIONS, aliases=ALIASES),
            ["In each row, take the action with the larger $Q^*$."],
            notes=["Where the two values tie, either action is right."] if has_tie else [],
        ),
    ]
    return [Section("2. A model of a cycle", intro, parts)]


def check_model(given: Parameters) -> None:
    for s, a in PAIRS:
        outcomes, others = given["cycle_outcomes"][f"{s} {a}"], STATES.replace(s, "")
        require(
            0 < len(outcomes) <= 20 and set(outcomes) <= set(others),
            f"cycle_outcomes.{s} {a} must be 1 to 20 letters, each {' or '.join(others)}.",
        )
    both = set(given["cycle_outcomes"][f"A {CLOCKWISE}"]) == set(UNKNOWNS)
    require(both, "cycle_outcomes.A Clockwise must have both B and C in it.")
    require(0 <= given["cycle_gamma"] < 1, "cycle_gamma must be at least 0 and below 1.")
    require(0 <= given["cycle_sweeps"] <= 4, "cycle_sweeps must be from 0 to 4.")


def draw_model(random: Random) -> Parameters:
    outcomes = {}
    for s, a in PAIRS:
        first, second = (other for other in STATES if other != s)
        count = random.integer(1, TRIES - 1) if s == "A" else random.integer(0, TRIES)
        outcomes[f"{s} {a}"] = "".join(random.shuffled(first * count + second * (TRIES - count)))
    rewards = {" ".join(edge): Fraction(random.choice([-10, -10, -5, -5, 0, 0, 5])) for edge in EDGES}
    return {"cycle_outcomes": outcomes, "cycle_rewards": rewards}


def good_model(given: Parameters) -> bool:
    """Neither entry of A can be copied, and the two unknown rewards differ."""
    P, gamma = learned(estimation, samples(given)), given["cycle_gamma"]
    Q = planning.q_iteration(P, gamma, given["cycle_sweeps"])
    after = planning.q_sweep(P, Q, gamma)["A"]
    moved = all(abs(after[a] - old) >= Fraction(1, 10) for a in ACTIONS for old in Q["A"].values())
    short = all(100 % q.denominator == 0 for q in after.values())
    return moved and short and len({r for _, _, r, _ in P["A"][CLOCKWISE]}) == 2


def q_learning(given: Parameters) -> Sequence[Section]:
    Q, alpha, gamma = given["q_values"], given["q_alpha"], given["q_gamma"]
    seen = [(s, a, r, s2, False) for s, a, s2, r in given["q_samples"]]
    part = Part(
        "5.a",
        [
            rf"With $\gamma = {tex(gamma)}$ and $\alpha = {tex(alpha)}$, apply Q-learning to these samples "
            "in order, and give the whole table afterwards.",
            SideBySide([questions.q_table(Q), questions.episodes_table(seen, "The samples")]),
        ],
        *with_aliases(questions.q_learning_updates(Q, seen, alpha, gamma, places=3)),
    )
    intro: list[Block] = [
        "An agent moves Clockwise or Counterclockwise among three states, and learns $Q$ with no model."
    ]
    return [Section("5. Q-learning on a cycle", intro, [part])]


def check_q_learning(given: Parameters) -> None:
    require(bool(given["q_samples"]), "q_samples needs at least one sample.")
    for s, a, s2, _ in given["q_samples"]:
        require(
            (s, a, s2) in EDGES,
            f"q_samples has ({s}, {a}, {s2}): go Clockwise or Counterclockwise between two of A, B and C.",
        )
    require(
        0 <= given["q_alpha"] <= 1 and 0 <= given["q_gamma"] <= 1, "q_alpha and q_gamma must be from 0 to 1."
    )


def draw_q_learning(random: Random) -> Parameters:
    """The second action is not the greedy one, and leads to a state whose values are all negative."""
    (first, middle, last), (a, other) = random.shuffled(STATES), random.shuffled(ACTIONS)
    Q = {s: {each: random.fraction(-50, -1 if s == last else 50, 10) for each in ACTIONS} for s in STATES}
    Q[middle][a], Q[middle][other] = sorted(Q[middle].values())
    rewards = [Fraction(random.choice([-1, 1]) * random.integer(2, 9)) for _ in range(2)]
    return {
        "q_values": Q,
        "q_samples": ((first, a, middle, rewards[0]), (middle, a, last, rewards[1])),
        "q_alpha": random.choice([Fraction(1, 5), Fraction(2, 5), Fraction(4, 5)]),
    }


_REWARDS = {"A Clockwise C": -1, "B Clockwise A": -10, "B Counterclockwise A": -10}
_OUTCOMES = ("BCCBB", "CCCCB", "ACACC", "CCACA", "AAAAA", "BBBBB")
_Q = {"A": ("0.172", "-1"), "B": ("0.75", "-3.539"), "C": ("-4.188", "2")}

CYCLE_MODEL = Question(
    "cycle model",
    cycle_model,
    {
        "cycle_outcomes": dict(zip(map(" ".join, PAIRS), _OUTCOMES)),
        "cycle_rewards": {edge: Fraction(_REWARDS.get(edge, 0)) for edge in map(" ".join, EDGES)},
        "cycle_gamma": Fraction(1, 2),
        "cycle_sweeps": 2,
    },
    draw_model,
    good_model,
    check_model,
)
Q_LEARNING = Question(
    "q-learning",
    q_learning,
    {
        "q_values": {s: dict(zip(ACTIONS, map(Fraction, row))) for s, row in _Q.items()},
        "q_samples": (("A", COUNTERCLOCKWISE, "C", Fraction(-9)), ("C", COUNTERCLOCKWISE, "B", Fraction(8))),
        "q_alpha": Fraction(1, 2),
        "q_gamma": Fraction(1, 2),
    },
    draw_q_learning,
    check=check_q_learning,
    stricter=True,
)

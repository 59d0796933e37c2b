"""Question 2: Q-values on a grid of two rows, updated by a model and by samples."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise

from autograder.authoring.written import (
    Block,
    Grid,
    Math,
    NumberAnswer,
    Parameters,
    Part,
    Prose,
    Question,
    Random,
    Section,
    Selection,
    Square,
    grids,
    questions,
    require,
    tex,
    whiteboard,
)
from autograder.library.sheets.chocolate import exploring, sampling
from autograder.library.sheets.editions import widened
from reference import planning
from reference.mdp import MDP, solve
from reference.types import Episode, Outcome, QValues, Table

WIDTH, START, GOAL = 4, 1, 8
SQUARES = {divmod(s - 1, WIDTH): s for s in range(START, GOAL + 1)}
NEXT: dict[int, dict[str, int]] = {
    s: {a: SQUARES[to] for a, to in grids.moves(cell, SQUARES).items() if s != GOAL}
    for cell, s in SQUARES.items()
}
PAIRS = [(s, a) for s in NEXT for a in NEXT[s]]
SLIPS = [("down", "left"), ("right", "up")]  # Each leads away from the goal instead of towards it.
LUCKY_SLIPS = [("left", "down"), ("up", "right"), ("left", "right")]  # The other way round.
ESTIMATES = (4, 3, 6, 4, 5, 8, 5, 7, 9, 6, 5, 6, 4, 5, 7, 6, 6, 8)  # In the order of PAIRS.
BACKUP_MISTAKES = ("discount-omitted", "reward-discounted", "bootstraps-own-entry", "backup-accumulates")


def table(given: Parameters, slip: Fraction = Fraction(0)) -> Table:
    """With that probability the slippery action makes another move, where that one is possible."""
    slippery, instead = given["slip"]

    def outcome(p: Fraction, s2: int) -> Outcome:
        return p, s2, given["goal_reward" if s2 == GOAL else "step_reward"], s2 == GOAL

    def outcomes(s: int, a: str) -> list[Outcome]:
        if slip and a == slippery and instead in NEXT[s]:
            return [outcome(1 - slip, NEXT[s][a]), outcome(slip, NEXT[s][instead])]
        return [outcome(Fraction(1), NEXT[s][a])]

    return {s: {a: outcomes(s, a) for a in NEXT[s]} for s in NEXT}


def by_state(values: Mapping[tuple[int, str], Fraction]) -> QValues:
    return {s: {a: values[s, a] for a in NEXT[s]} for s in NEXT if NEXT[s]}


def drawn(caption: str = "", arrows: list[tuple[int, str]] | None = None) -> Grid:
    def square(s: int) -> Square:
        return Square(str(s), arrows=[a for a in grids.STEPS if (s, a) in (arrows or ())], terminal=s == GOAL)

    return Grid([[square(SQUARES[i, j]) for j in range(WIDTH)] for i in range(2)], caption)


def work(given: Parameters) -> list[Section]:
    Q, gamma = given["Q"], given["gamma"]
    intro: list[Block] = [
        f"An agent starts on square {START} and finishes on square {GOAL}. The step onto {GOAL} pays "
        f"${tex(given['goal_reward'])}$, and every other step ${tex(given['step_reward'])}$. It moves up, "
        rf"down, left or right, but may not try to leave the board. The discount is $\gamma = {tex(gamma)}$.",
        drawn(),
        "These are our estimates of the Q-values. Every part starts from them afresh.",
        questions.q_table(Q),
        "Adam believes that every move succeeds, and improves the estimates with that model $T$ by",
        Math(r"Q_{k+1}(s, a) = \sum_{s'} T(s, a, s')\left[R(s, a, s') + \gamma \max_{a'} Q_k(s', a')\right]"),
    ]
    parts = [
        one_backup(given),
        sampling.BACKUP_OR_SAMPLE,
        *wrong_model(given),
        exploring.ORACLE,
        from_episode(given),
        exploring.SCHEDULE,
        *exploring.softmax(Q, *given["softmax_of"]),
        sampling.ESTIMATE,
        sampling.MODEL_ERROR,
    ]
    return [Section("2. Q-values on a grid", intro, parts)]


def one_backup(given: Parameters) -> Part:
    (s, a), gamma = given["backup_of"], given["gamma"]
    P, Q = table(given), {**given["Q"], GOAL: {}}
    ((_, s2, r, _),) = P[s][a]
    value = planning.q_sweep(P, Q, gamma)[s][a]
    future = whiteboard.discounted(r, planning.best_value(Q[s2]), gamma)
    return Part(
        "2.a.i",
        [rf"Update $Q({s}, \text{{{a}}})$ once by Adam's rule."],
        NumberAnswer(value, rule=lambda steps, _: steps.q_sweep(P, Q, gamma)[s][a], mistakes=BACKUP_MISTAKES),
        [
            f"The move leads to square {s2}, which is worth its best estimate.",
            Math(rf"Q({s}, \text{{{a}}}) = {future} = {tex(value)}"),
        ],
        notes=["Row 4 of the original table misprints Q(4, left) as Q(3, left)."],
    )


def errors(given: Parameters, slip: Fraction) -> tuple[list[tuple[int, str]], list[tuple[int, str]]]:
    """The pairs whose Q* is too high, and too low, in a model without slips."""
    wrong, right = (solve(MDP.from_table(table(given, p), given["gamma"])).Q for p in (Fraction(0), slip))
    return (
        [(s, a) for s, a in PAIRS if wrong[s][a] > right[s][a]],
        [(s, a) for s, a in PAIRS if wrong[s][a] < right[s][a]],
    )


def why_slips_harm(slippery: str, risky: str, over: list[tuple[int, str]]) -> tuple[Prose, Prose]:
    """For the overestimates, and for the underestimates."""
    return Prose(
        [
            f"From squares {risky}, a slip leads away from the goal, so {slippery} is worth less there than "
            "Adam thinks. Every shortest way from those squares to the goal takes such a move, so their "
            "values are too high as well, and with them every action that leads into one of them. From the "
            "other squares a shortest way avoids the risk.",
            drawn("The overestimated actions.", over),
        ],
        [
            "Says that a slip leads to a worse square, so the slippery moves are overestimated.",
            "Says that the error spreads, through the max, to the actions that lead to those squares.",
        ],
    ), Prose(
        [
            "A slip never helps: it ends further from the goal than the intended move would. So no state is "
            "worth more in the true model than in Adam's, and neither is any action."
        ],
        ["Says that a slip is never better than the intended move.", "Concludes that no Q-value can rise."],
    )


def why_slips_help(slippery: str, risky: str, under: list[tuple[int, str]]) -> tuple[Prose, Prose]:
    """For the overestimates, and for the underestimates."""
    return Prose(
        [
            "A slip never harms: it ends nearer to the goal than the intended move would. So no state is "
            "worth less in the true model than in Adam's, and neither is any action."
        ],
        ["Says that a slip is never worse than the intended move.", "Concludes that no Q-value can fall."],
    ), Prose(
        [
            f"From squares {risky}, a move {slippery} leads away from the goal and its slip towards it, so "
            "the move is worth more there than Adam thinks. It is still worse than heading for the goal on "
            "purpose, so no square's value changes, and no other action's does.",
            drawn("The underestimated actions.", under),
        ],
        [
            "Says that a slip leads to a better square, so the slippery moves are underestimated.",
            "Says that those moves are still not the best, so the max keeps the error from spreading.",
        ],
    )


def wrong_model(given: Parameters) -> list[Part]:
    slippery, instead = given["slip"]
    over, under = errors(given, Fraction(1, 10))
    risky = ", ".join(str(s) for s in NEXT if {slippery, instead} <= NEXT[s].keys())
    setting = (
        f"Adam's model is wrong in one way: a move {slippery} sometimes goes {instead} instead, with a small "
        f"unknown probability, on the squares where {instead} is possible. Let $Q^*_{{\\text{{wrong}}}}$ be "
        r"what his rule converges to, and $Q^*_{\text{correct}}$ the true optimal Q-values."
    )
    listing = "List the pairs as `(square, action)` with commas between, or type `none`. Say why."
    if tuple(given["slip"]) in SLIPS:
        overestimates, underestimates = why_slips_harm(slippery, risky, over)
        spread = "their error spreads to other pairs"
    else:
        overestimates, underestimates = why_slips_help(slippery, risky, under)
        spread = "no best way uses them, so their error does not spread"
    return [
        Part(
            "2.b.i",
            [setting, rf"Where is $Q^*_{{\text{{wrong}}}}(s, a)$ an **overestimate**? {listing}"],
            Selection(PAIRS, over),
            prose=overestimates,
            points=3,
            notes=[f"Only moves from squares {risky} can slip, and {spread}."],
        ),
        Part(
            "2.b.ii",
            [setting, rf"Where is $Q^*_{{\text{{wrong}}}}(s, a)$ an **underestimate**? {listing}"],
            Selection(PAIRS, under),
            prose=underestimates,
            points=3,
        ),
    ]


def episode(given: Parameters) -> Episode:
    P, path = table(given), given["episode"]
    steps = ((s, a) for s, s2 in pairwise(path) for a in NEXT[s] if NEXT[s][a] == s2)
    return [(s, a, r, s2, done) for s, a in steps for _, s2, r, done in P[s][a]]


def from_episode(given: Parameters) -> Part:
    steps = episode(given)
    seen = ", ".join(f"{s}, {a}" for s, a, *_ in steps)
    return Part(
        "2.d",
        [
            f"You watch the episode **{seen}, {GOAL}**. Update the Q-value of each step, in that order, with "
            rf"the learning rate $\alpha = {tex(given['alpha'])}$. Take the future value from the action "
            "that was really played next, not from the greedy one."
        ],
        *questions.sarsa_updates(given["Q"], steps, given["alpha"], given["gamma"], whole=False),
        points=2,
        notes=[
            f"The updates go in the order of the episode, and on the last step ${tex(given['goal_reward'])}$ "
            f"replaces ${tex(given['step_reward'])}$."
        ],
    )


def check(given: Parameters) -> None:
    path = given["episode"]
    require(0 < given["gamma"] <= 1, "gamma must be above 0 and at most 1")
    require(0 < given["alpha"] <= 1, "alpha must be above 0 and at most 1")
    require(given["step_reward"] < 0 < given["goal_reward"], "step_reward must be below 0, goal_reward above")
    slips = ", ".join(f"[{a}, {instead}]" for a, instead in SLIPS + LUCKY_SLIPS)
    require(tuple(given["slip"]) in SLIPS + LUCKY_SLIPS, f"slip must be one of {slips}")
    for name in ("backup_of", "softmax_of"):
        require(tuple(given[name]) in PAIRS, f"{name} must be a square from 1 to 7 and a move that it allows")
    walkable = all(s2 in NEXT.get(s, {}).values() for s, s2 in pairwise(path))
    require(
        len(path) > 1 and walkable and path[-1] == GOAL, "episode must list neighbouring squares, up to 8"
    )


def draw(random: Random) -> Parameters:
    """As in the original, estimates tend to rise towards the goal."""
    return {
        "Q": by_state({(s, a): Fraction(random.integer(1, 6) + (NEXT[s][a] - 1) % WIDTH) for s, a in PAIRS}),
        "goal_reward": Fraction(random.choice([10, 12, 15, 20])),
        "step_reward": Fraction(-random.integer(1, 3)),
        "gamma": random.fraction(5, 9, 10),
        "alpha": random.fraction(1, 4, 10),
        "slip": random.choice(SLIPS),
        "backup_of": random.choice([(s, a) for s, a in PAIRS if NEXT[s][a] != GOAL]),
        "softmax_of": random.choice([(s, a) for s, a in PAIRS if len(NEXT[s]) == 3]),
        "episode": random.choice([(3, 4, 8), (3, 7, 8), (6, 7, 8)]),
    }


def acceptable(given: Parameters) -> bool:
    """The episode's next action is not the greedy one, and the softmax is neither tied nor near 0 or 1."""
    Q, (_, (s, a, *_)) = given["Q"], episode(given)
    square, action = given["softmax_of"]
    row = Q[square]
    spread = len(set(row.values())) == len(row) and max(row.values()) - row[action] <= 2
    return a not in planning.best_actions(Q[s]) and spread and max(row.values()) - min(row.values()) <= 4


QUESTION = Question(
    "gridworld",
    work,
    {
        "Q": by_state(dict(zip(PAIRS, map(Fraction, ESTIMATES)))),
        "goal_reward": Fraction(10),
        "step_reward": Fraction(-1),
        "gamma": Fraction(9, 10),
        "alpha": Fraction(1, 5),
        "slip": SLIPS[0],
        "backup_of": (3, "left"),
        "softmax_of": (3, "right"),
        "episode": (3, 4, 8),
    },
    draw,
    acceptable,
    check,
)
WIDENED = widened(QUESTION, lambda random: {"slip": random.choice([SLIPS[1], *LUCKY_SLIPS])})

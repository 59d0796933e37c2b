"""Choosing among actions with no state: upper confidence bounds, epsilon-greedy, and the simple bandit."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Any

from autograder.authoring.code import (
    ORDINARY,
    Algorithm,
    Answer,
    Arguments,
    Call,
    Draw,
    Function,
    Role,
    Working,
    entries_of,
    fractions,
    require_wide_gaps,
    roles,
    working,
)
from autograder.authoring.loops import Group, Loop, Plan, World, loop_algorithm, signs, themed
from autograder.library import coding
from reference import bandits, epsilon_greedy_probs
from reference.chance import exploring_chances
from reference.planning import best_actions
from reference.types import Row

num = working.num


def _counts(draw: Draw) -> Row:
    counts = {a: draw.pick((1, 2, 3, 5, 8, 20) if draw.coarse else range(1, 40)) for a in draw[roles.ROW]}
    if draw.one_in(6):
        counts[draw.pick(list(counts))] = 0
    if draw.one_in(20):
        counts = dict.fromkeys(counts, 0)
    return counts if draw.theme.by_hand else {a: counts[a] for a in draw.shuffled(list(counts))}


def _close_call(draw: Draw, q: Row, counts: Row, c: Fraction) -> Arguments:
    """Values that all but make up for the bonuses, so that a slightly wrong bonus picks another action."""
    if all(counts.values()) and draw.theme.numbers not in ("tied", "zero") and not draw.one_in(5):
        level, bonuses = draw.value(), bandits.upper_bounds(dict.fromkeys(q, 0), counts, c)
        spread = draw.pick((3, 10, 40))
        q = {a: level - round(Fraction(bonuses[a]), 2) + Fraction(draw.between(0, spread), 100) for a in q}
    return q, counts, c


def _best_bounds(q: Row, counts: Row, c: Fraction) -> Answer:
    bounds = bandits.upper_bounds(q, counts, c)
    if all(counts.values()):
        require_wide_gaps({a: Fraction(bound) for a, bound in bounds.items()})
    return Answer({("action",): tuple(best_actions(bounds))})


def _bounds_worked(q: Row, counts: Row, c: Fraction) -> Working:
    t = sum(counts.values())
    return {
        ("action",): [
            f"{a!r} is untried, so it comes first"
            if math.isinf(bound)
            else f"{a!r}: {num(q[a])} + {num(c)} * sqrt(ln({t}) / {counts[a]}) = {bound:.6g}"
            for a, bound in bandits.upper_bounds(q, counts, c).items()
        ]
    }


UCB = Algorithm(
    bandits.ucb_action,
    {
        "q": roles.ROW._replace(conventions=roles.ROW.conventions[:1]),
        "counts": Role("counts", _counts, "dict[Action, int]"),
        "c": Role("confidence", lambda draw: draw.pick(fractions("2 0.5 3 1 1.5 4 0")), "float"),
    },
    "action",
    "An action that maximises q[a] + c * sqrt(ln(t) / counts[a]), where t is the sum of the counts (section "
    "2.7). Any untried action comes first, even at c = 0. Break ties as you like.",
    [
        ({"left": 1.0, "right": 0.0}, {"left": 9, "right": 1}, 2.0),
        ({"left": 5.0, "right": -1.0}, {"left": 3, "right": 0}, 0.0),
    ],
    _best_bounds,
    _bounds_worked,
    points=4,
    adjust=_close_call,
)


def arms_paying(rewards: dict[Any, list[float]], steps: int) -> World:
    return World(
        [{a: [(0, r, False) for r in paid] for a, paid in rewards.items()}], [(0, steps, "unflagged")]
    )


def choice_plan(group: Group, q: Row, epsilon: float, steps: int, theme: str = "") -> Plan:
    return Plan(
        group,
        arms_paying({a: [0.0] for a in q}, steps),
        {"q": q, "steps": steps, "epsilon": epsilon},
        theme or f"the actions are epsilon-greedy at epsilon = {epsilon:g}",
        lambda s, tries: (q, exploring_chances(q, epsilon)),
    )


def _choice_plans(loop: Loop, draw: Draw, visible: bool) -> Iterator[Plan]:
    def row(actions: Any, low: int = -20, high: int = 20) -> Row:
        return dict(zip(draw.shuffled(actions), (x / 4 for x in draw.shuffled(range(low, high)))))

    words, numbers = ["left", "right", "stay"], [0, 1, 2, 3]
    if visible:
        for q in (
            {"left": 1.0, "right": 3.0, "stay": 2.0},
            {"left": -4.0, "right": -1.0, "stay": -2.0},
            {0: 2.0, 1: 0.0, 2: -2.0},
            {7: -3.0, 2: 0.0, 5: -1.0},
        ):
            yield choice_plan("visible", q, 0.0, 30)
        yield choice_plan("visible", {"left": 1.0, "right": 3.0, "stay": 2.0}, 1.0, 300)
        yield choice_plan("visible", {0: 3.0, 1: 1.0, 2: 2.0}, 1.0, 100)
        yield choice_plan("visible", {2: -1.0, 0: 4.0, 1: 3.0}, 0.0, 30)
        yield choice_plan("visible", {7: 5.0, 2: 1.0, 5: 2.0, 3: 0.0}, 0.6, 1000)
        return
    for actions in (words, numbers, [11, 4, 9], words[:2]):
        yield choice_plan("hidden", row(actions), 0.0, 20)
    yield choice_plan("hidden", row(numbers), 1.0, 300)
    yield choice_plan("edge", row(words, -40, -1), 0.0, 20, "the best of negative values is greedy")
    yield choice_plan(
        "edge",
        {"left": -90_000.0, "right": -20_000.0},
        0.0,
        20,
        "the best of large negative values is greedy",
    )
    yield choice_plan("edge", {"left": 0.5, "right": 0.51, "stay": 0.0}, 0.0, 20, "a small lead is enough")
    yield choice_plan("edge", {0: 1.0, 1: 4.0, 2: 4.0}, 0.0, 30, "ties go to one of the best")
    yield choice_plan("edge", {"stay": -1.0}, 0.5, 30, "the only action is played")
    yield choice_plan("properties", row([*words, "wait"]), 0.4, 1500)


def _chances(world: Any, q: Row, steps: int, epsilon: Fraction) -> Answer:
    return Answer(entries_of("chance", epsilon_greedy_probs(q, epsilon)))


def _shares(world: Any, q: Row, steps: int, epsilon: Fraction) -> Working:
    worked = coding.ALGORITHMS["epsilon_greedy_probs"].working(q, epsilon)
    return {("chance", a): lines for (_, a), lines in worked.items()}


def _bandit_plans(loop: Loop, draw: Draw, visible: bool) -> Iterator[Plan]:
    def run(
        group: Group, arms: int, steps: int, epsilon: float, numbers: Any = "mixed", theme: str = ""
    ) -> Plan:
        source = themed(draw, ORDINARY._replace(numbers=numbers, by_hand=visible))
        rewards = {a: [float(source.reward()) for _ in range(3 if visible else 7)] for a in range(arms)}
        return Plan(group, arms_paying(rewards, steps), {"steps": steps, "epsilon": epsilon}, theme)

    def exploring(epsilon: float, steps: int) -> Plan:
        best = draw.between(1, 2)
        world = arms_paying({a: [2.0 if a == best else -3.0] for a in range(4)}, steps)
        claim = f"the arms are epsilon-greedy at epsilon = {epsilon:g}"
        numbers = {"steps": steps, "epsilon": epsilon}
        return Plan(
            "visible" if visible else "properties",
            world,
            numbers,
            claim,
            partial(signs, [best], 4, epsilon),
            1,
            # Code that chooses before it updates may try each arm twice.
            free_choices=10 if "chooses-early" in loop.readings else 0,
        )

    if visible:
        yield from (run("visible", 1, steps, 0.5, "positive") for steps in (1, 2, 3))
        yield from (run("visible", 2, 4, epsilon) for epsilon in (1.0, 0.6, 0.6))
        yield from (run("visible", 3, 5, 0.0, numbers) for numbers in ("positive", "negative", "mixed"))
        yield run("visible", 1, 250, 0.5)
        for paid in ({0: [0.5, 1.25], 1: [-0.75]}, {0: [-3.0], 1: [-2.0]}, {0: [-2.0], 1: [-3.0], 2: [-5.0]}):
            yield Plan("visible", arms_paying(paid, 6), {"steps": 6, "epsilon": 0.0})
    else:
        yield from (run("hidden", draw.between(2, 6), draw.between(5, 60), i / 10) for i in range(11))
        for numbers in ("negative", "positive", "large", "tied", "zero"):
            yield from (run("edge", 3, 20, epsilon, numbers, f"{numbers} rewards") for epsilon in (0.0, 0.5))
        yield run("edge", 10, 3, 0.5, theme="more arms than pulls")
        yield run("properties", 3, 30, 0.5, theme="each estimate is the mean of what its arm paid")
    yield from (
        exploring(0.0, 20),
        exploring(1.0, 300),
        exploring(0.6, 1000) if visible else exploring(0.4, 1200),
    )


CHOICE = loop_algorithm(
    Loop(bandits.repeated_choice, _choice_plans, tables=()),
    "One action, for q = {action: value}. With chance epsilon it is any action at random, the greedy one "
    "included. Break ties as you like. We call it many times, so do not seed a generator inside it.",
    [choice_plan("visible", {"left": 1.0, "right": 3.0, "stay": 2.0}, 0.3, 1000)],
    solve=_chances,
    working=_shares,
    points=4,
    annotation="Action",
    returns="one action",
)
BANDIT = loop_algorithm(
    Loop(bandits.bandit, _bandit_plans, tables=("means",)),
    "Each arm's mean reward, as a list, an array or a dict, after exactly steps epsilon-greedy calls of "
    "pull(arm) on the arms 0 to arms - 1 (section 2.4). Estimates start at 0, and there is no opening "
    "round.",
    [Plan("visible", arms_paying({0: [1.0, 3.0], 1: [-2.0, 6.0]}, 4), {"steps": 4, "epsilon": 0.5})],
    returns="each arm's mean reward",
)

FUNCTIONS = (
    Function.of(UCB),
    Function(
        "epsilon_greedy_action",
        CHOICE,
        [
            Call(
                "actions = [epsilon_greedy_action(dict(q), epsilon) for _ in range(steps)]",
                read="played(pull, actions)",
            )
        ],
        CHOICE.points,
        signature=("q: Row", "epsilon: float"),
    ),
    Function(
        "bandit",
        BANDIT,
        [
            Call(
                "bandit(pull, arms, steps, epsilon)",
                {"pull": "environment(pull)", "arms": "arms_of(pull)"},
                "recorded(pull, result)",
            )
        ],
        signature=("pull: Callable[[int], float]", "arms: int", "steps: int", "epsilon: float"),
    ),
)

"""Runs on small frozen lakes. Tables start anywhere, terminal entries too."""

from collections.abc import Iterator, Sequence
from typing import Any

from autograder.authoring.code import Algorithm, Answer, Draw, Role
from autograder.authoring.loops import Group, Loop, Plan, World, loop_algorithm
from autograder.library.textbook.bandits import choice_plan
from reference import lake
from reference.bandits import repeated_choice
from reference.chance import exploring_chances

ACTIONS = range(4)  # Left, down, right and up.
SMALL_MAPS = (("SF", "HG"), ("SH", "FG"), ("SFF", "FHG"))
MAPS = (("SFF", "FHH", "FFG"), ("SFFF", "FHFH", "FFFH", "HFFG"), ("SFG", "FFH"))
OPEN_ICE = ("SF", "FF")
LONG_EPISODE = 130  # Past the default of 100.


def _lake(desc: Sequence[str], is_slippery: bool, episodes: int, max_steps: int) -> World:
    """On slippery ice, a move goes straight, then to one side, and then to the other."""
    width, squares = len(desc[0]), "".join(desc)

    def move(s: int, direction: int) -> tuple[int, float, bool]:
        down, right = ((0, -1), (1, 0), (0, 1), (-1, 0))[direction % 4]
        s2 = min(max(s // width + down, 0), len(desc) - 1) * width + min(max(s % width + right, 0), width - 1)
        return s2, float(squares[s2] == "G"), squares[s2] in "GH"

    turns = (0, 1, -1) if is_slippery else (0,)
    moves = [{a: [move(s, a + turn) for turn in turns] for a in ACTIONS} for s in range(len(squares))]
    return World(moves, [(0, max_steps, "unflagged")] * episodes)


def _run(
    draw: Draw, group: Group, desc: Sequence[str], episodes: int, steps: int, theme: str = "", **fixed: Any
) -> Plan:
    world = _lake(desc, fixed.pop("is_slippery", not draw.one_in(3)), episodes, steps)
    states, lowest = range(len(world.moves)), draw.pick((0, 0, -40))
    Q = {
        s: dict(zip(ACTIONS, (x / 20 for x in draw.shuffled(range(lowest + 1, lowest + 20))))) for s in states
    }
    for s in states:  # Mostly down or right, so that episodes reach holes and the goal.
        Q[s][draw.pick((1, 2, 1, 2, 0))] = lowest / 20 + 1
    numbers = {
        "desc": list(desc),
        "Q": Q,
        "V": {s: Q[s][3] for s in states},
        "policy": {s: max(ACTIONS, key=Q[s].__getitem__) for s in states},
        "alpha": draw.pick((0.25, 0.4)),
        "gamma": draw.pick((0.75, 0.6)),
        "lam": draw.pick((0.5, 0.8)),
        "epsilon": 0.0,
        "epsilon_decay": 0.05,
    } | fixed
    return Plan(group, world, {"min_epsilon": numbers["epsilon"]} | numbers, theme)


def _exploring(draw: Draw, group: Group, epsilon: float, episodes: int, claim: str, **fixed: Any) -> Plan:
    """At alpha 0 the table stays as it is. With min_epsilon equal to epsilon, no schedule changes it."""
    run = _run(draw, group, OPEN_ICE, episodes, 4, claim, alpha=0.0, epsilon=epsilon, **fixed)
    Q = run.numbers["Q"]
    return run._replace(situations=lambda s, tries: (Q[s], exploring_chances(Q[s], epsilon)))


def lake_plans(loop: Loop, draw: Draw, visible: bool) -> Iterator[Plan]:
    """SARSA's last action in each episode is never seen, so runs that update have few episodes."""
    explores = "epsilon" in loop.takes
    most_episodes = 2 if explores else 4
    group: Group = "visible" if visible else "hidden"
    for n in range(18):
        desc = (SMALL_MAPS if visible else MAPS)[n % 3]
        rate: dict[str, Any] = {} if visible else {"epsilon": draw.pick((0.0, 0.5, 1.0))}
        yield _run(draw, group, desc, 1 + n // 3 % most_episodes, 1 + n // 4 if visible else 10, **rate)
    if visible:
        yield _run(draw, group, OPEN_ICE, 1, LONG_EPISODE, alpha=0.0 if explores else 0.02)
        for _ in range(4 * explores):
            yield _run(draw, group, OPEN_ICE, 1, 2, epsilon=1.0)
    else:
        for name in ("alpha", "gamma", "lam"):
            for end in (0.0, 1.0) * 2 if name in loop.takes else ():
                yield _run(draw, "edge", draw.pick(MAPS), 2, 4, f"{name} = {end:g}", **{name: end})
        yield _run(draw, "properties", MAPS[1], 2, 12, "the same updates hold on firm ice", is_slippery=False)
    if explores:
        group = "visible" if visible else "properties"
        for epsilon, episodes in ((0.0, 20), (1.0, 75), (0.5, 250)):
            yield _exploring(draw, group, epsilon, episodes, f"the actions are epsilon-greedy at {epsilon:g}")
        claim = "epsilon falls from 1 to about min_epsilon, and no further"
        decaying = _exploring(draw, group, 1.0, 350, claim, min_epsilon=0.2)
        yield decaying._replace(free_choices=600, schedule=(0.14, 0.35))


def choice_plans(loop: Loop, draw: Draw, visible: bool) -> Iterator[Plan]:
    groups: tuple[Group, ...] = ("visible",) * 3 if visible else ("hidden", "edge", "properties")
    for group, lowest, (epsilon, steps) in zip(groups, (1, -9, -2), ((1.0, 300), (0.0, 30), (0.5, 1200))):
        for rate, count in ((0.0, 20), (0.0, 21), (epsilon, steps)):
            values = draw.shuffled([x / 4 for x in range(lowest, lowest + 4)])
            yield choice_plan(group, dict(enumerate(values)), rate, count)


FIRST_TABLE = Algorithm(
    lake.first_table,
    {
        "states": Role("states", lambda draw: draw.between(2, 8) ** 2),
        "actions": Role("actions", lambda draw: 4),
    },
    "any",
    "A table of zeros, with a row for each state and a column for each action.",
    [(16, 4)],
    lambda states, actions: Answer({("result", s, a): 0 for s in range(states) for a in range(actions)}),
    returns="an array with a row for each state",
    renames=False,
)
CHOICE = loop_algorithm(
    Loop(repeated_choice, choice_plans, tables=()),
    "With chance epsilon any action, and otherwise the best of Q[state].",
    returns="the index of one action",
)

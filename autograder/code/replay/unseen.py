"""Runs that test the draws which no record shows: Double Q-learning's coin, and the pairs that Dyna plans on.

At gamma 0, with one reward and a small alpha, an entry tells how many updates it has had. Chernoff's bound
says how far that count can be from its mean.
"""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from autograder.code.declaring.drawing import Draw
from autograder.code.replay.expected import TableKey, Tables
from autograder.code.replay.frequencies import FALSE_FAILURE
from autograder.code.replay.loop import Group, Loop, Plan
from autograder.code.replay.plans import control_plans
from autograder.code.replay.world import World
from autograder.code.replay.worlds import with_terminal
from reference.confidence import divergence

REWARD, ALPHA = 1000.0, 0.001
COUNTING = {"alpha": ALPHA, "gamma": 0.0, "epsilon": 0.1}  # No number here could pass for a fair coin.
ENOUGH_PLANNING = 250  # The chance that this many draws of three pairs miss the order needed is below 1e-20.


class Count(NamedTuple):
    """The updates that an entry gets: a binomial number, and from `least` to `most` more."""

    draws: int
    chance: float
    least: int = 0
    most: int = 0
    unpaid: int = 0  # Up to this many others have a reward of 0, and so only shrink it.


def count_range(draws: int, chance: float, entries: int) -> tuple[int, int]:
    """So many binomial counts all lie in their ranges, but for a chance of FALSE_FAILURE."""
    bar = math.log(2 * entries / FALSE_FAILURE)
    usual = [k for k in range(draws + 1) if draws * divergence(k / draws, chance) <= bar]
    return usual[0], usual[-1]


def _counted(world: World, counts: Mapping[TableKey, Count]) -> tuple[Tables, Tables]:
    ranges = {count: count_range(count.draws, count.chance, len(counts)) for count in set(counts.values())}
    least, most = {}, {}
    for at, count in counts.items():
        (fewest, commonest), reward = ranges[count], world.moves[at[1]][at[2]][0][1]
        least[at], most[at] = sorted(
            (
                reward * (1 - (1 - ALPHA) ** (fewest + count.least)) * (1 - ALPHA) ** count.unpaid,
                reward * (1 - (1 - ALPHA) ** (commonest + count.most)),
            )
        )
    return least, most


def _coins(loop: Loop, group: Group, paid: int, in_turn: bool) -> Plan:
    """If only every other step pays, tables that take turns leave one of them with nothing."""
    rewards = (REWARD, 0.0) if in_turn else (REWARD,)
    moves = [{0: [(0, r, False) for r in rewards]}]
    world = with_terminal(loop, moves, [(0, len(rewards) * paid, "terminated")])
    count = Count(paid, 1 / 2, unpaid=paid if in_turn else 0)
    bounds = _counted(world, {(table, 0, 0): count for table in loop.tables})
    return Plan(group, world, COUNTING, "a fair coin picks the table to update, at every step", bounds=bounds)


def _coins_while_exploring(loop: Loop, group: Group, steps: int) -> Plan:
    """After the first step, action 0 is greedy whichever was played."""
    moves = [{0: [(0, REWARD, False)], 1: [(0, -REWARD, False)]}]
    world = with_terminal(loop, moves, [(0, 1 + steps, "terminated")])
    counts: dict[TableKey, Count] = {
        (table, 0, a): Count(steps, share / 2, most=1)
        for table in loop.tables
        for a, share in enumerate((3 / 4, 1 / 4))
    }
    claim = "the actions are epsilon-greedy, and the coin that picks the table is a draw of its own"
    return Plan(group, world, COUNTING | {"epsilon": 0.5}, claim, bounds=_counted(world, counts))


def coin_plans(loop: Loop, draw: Draw, visible: bool) -> Iterator[Plan]:
    yield from control_plans(loop, draw, visible)
    yield _coins(loop, "visible", 150, True) if visible else _coins(loop, "properties", 3000, False)
    if loop.epsilon == "constant":
        yield _coins_while_exploring(loop, "visible" if visible else "properties", 500)


def _even_planning(loop: Loop, group: Group, repeats: int, planning_steps: int) -> Plan:
    """State 0 is seen once, in the first episode, and state 1 in every other."""
    moves = [{0: [(s, REWARD, True)]} for s in range(2)]
    world = with_terminal(loop, moves, [(0, 1, "terminated"), *[(1, 1, "terminated")] * repeats])
    counts: dict[TableKey, Count] = {
        ("Q", s, 0): Count(repeats * planning_steps, 1 / 2, certain, certain)
        for s, certain in enumerate((1 + planning_steps, repeats))
    }
    claim = "planning draws evenly from all the pairs seen, however long ago and however seldom"
    numbers = COUNTING | {"planning_steps": planning_steps}
    return Plan(group, world, numbers, claim, bounds=_counted(world, counts))


def _wide_planning(loop: Loop, group: Group, states: int, repeats: int, planning_steps: int) -> Plan:
    """Every action costs, so greedy play tries each once. From then on it stays in the last state.

    All states have as many actions, so drawing a state and then its action is uniform too.
    """
    costs = (REWARD, 1.0, REWARD)
    moves = [{a: [(s, -cost, True)] for a, cost in enumerate(costs)} for s in range(states)]
    starts = [s for s in range(states) for _ in costs] + [states - 1] * repeats
    world = with_terminal(loop, moves, [(s, 1, "terminated") for s in starts])
    pairs = states * len(costs)
    most = [1 + pairs * planning_steps] * states
    most[-1] += repeats
    counts: dict[TableKey, Count] = {
        ("Q", s, a): Count(repeats * planning_steps, 1 / pairs, 1, most[s])
        for s in range(states)
        for a in range(len(costs))
    }
    claim = "planning reaches every action that was tried in every state, whatever it is worth"
    numbers = COUNTING | {"epsilon": 0.0, "planning_steps": planning_steps}
    return Plan(group, world, numbers, claim, bounds=_counted(world, counts))


def _carried_back(loop: Loop, draw: Draw, group: Group) -> Plan:
    """The middle step pays nothing, and must be remembered all the same."""
    rewards = [float(draw.between(1, 9)), 0.0, float(draw.between(1, 9))]
    moves = [{0: [((s + 1) % 3, r, s == 2)]} for s, r in enumerate(rewards)]
    exact: Tables = {("Q", s, 0): sum(r / 2**i for i, r in enumerate(rewards[s:])) for s in range(3)}
    numbers = {"alpha": 1.0, "gamma": 0.5, "epsilon": 0.5, "planning_steps": ENOUGH_PLANNING}
    claim = "enough planning carries each reward back along a chain, and no further"
    return Plan(
        group, with_terminal(loop, moves, [(0, 3, "terminated")]), numbers, claim, bounds=(exact, exact)
    )


def planning_plans(loop: Loop, draw: Draw, visible: bool) -> Iterator[Plan]:
    yield from control_plans(loop, draw, visible)
    group: Group = "visible" if visible else "properties"
    yield _carried_back(loop, draw, group)
    yield _even_planning(loop, group, *((60, 8) if visible else (draw.between(70, 90), 12)))
    if loop.epsilon != "unknown":
        yield _wide_planning(loop, group, *((4, 100, 6) if visible else (20, 250, 12)))

"""MDPs to time the solver on. Each seed gives a fresh one of its kind."""

import random
from fractions import Fraction
from itertools import pairwise, product

from autograder.problems.gym import exact_table, make
from reference.mdp import Transitions
from reference.types import Number, State

STEPS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
Rows = dict[State, dict[State, list[tuple[Number, State, Number]]]]


def grid(n: int, seed: int, obstacles: bool = True) -> Transitions:
    """A slippery n by n grid with a goal in one corner. Obstacles are walls (10%) and pits (2%)."""
    rng = random.Random(seed)
    squares = list(product(range(n), repeat=2))
    drawn = rng.sample([s for s in squares if sum(s) > 2], n * n * 12 // 100 if obstacles else 0)
    pits, walls = drawn[: len(drawn) // 6], set(drawn[len(drawn) // 6 :])
    exits = {(0, 0): 1} | dict.fromkeys(pits, -1)
    free = set(squares) - walls
    table: Rows = {"end": {}}
    for s in sorted(free):
        if s in exits:
            table[s] = {"exit": [(Fraction(1), "end", Fraction(exits[s]))]}
            continue
        table[s] = {}
        for action, (down, right) in STEPS.items():
            moves = [(8, down, right), (1, right, down), (1, -right, -down)]
            aimed = [(Fraction(tenths, 10), (s[0] + i, s[1] + j)) for tenths, i, j in moves]
            table[s][action] = [(p, t if t in free else s, Fraction(-1, 25)) for p, t in aimed]
    return table


def tangle(n: int, seed: int) -> Transitions:
    """Four actions in each state, each with three random successors."""
    rng = random.Random(seed)

    def outcomes() -> list[tuple[Number, State, Number]]:
        cuts = pairwise([0, *sorted(rng.sample(range(1, 20), 2)), 20])
        successors = rng.sample(range(n), 3)
        return [
            (Fraction(b - a, 20), t, Fraction(rng.randint(-10, 10))) for (a, b), t in zip(cuts, successors)
        ]

    return {s: {a: outcomes() for a in range(4)} for s in range(n)}


def gambler(goal: int, seed: int) -> Transitions:
    """Sutton and Barto, example 4.3: many actions, and many exact ties."""
    p = Fraction(random.Random(seed).randint(5, 9), 20)
    return {
        s: {
            stake: [(p, s + stake, Fraction(s + stake == goal)), (1 - p, s - stake, Fraction(0))]
            for stake in range(1, min(s, goal - s) + 1)
        }
        for s in range(goal + 1)
    }


def inventory(capacity: int, seed: int) -> Transitions:
    """Order stock against a random demand: many outcomes for each action."""
    rng = random.Random(seed)
    demand = [rng.randint(1, 9) for _ in range(8)]
    return {
        stock: {
            order: [
                (
                    Fraction(weight, sum(demand)),
                    max(stock + order - wanted, 0),
                    8 * min(wanted, stock + order) - 3 * order - 5 * bool(order) - Fraction(stock, 10),
                )
                for wanted, weight in enumerate(demand)
            ]
            for order in range(0, min(20, capacity - stock) + 1, 2)
        }
        for stock in range(capacity + 1)
    }


def toy_text(name: str, **options: object) -> Transitions:
    return exact_table(make(name, options).P)

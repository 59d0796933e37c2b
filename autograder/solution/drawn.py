"""Drawing the values of an argument that has none of our roles."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import product
from typing import Any

from autograder.authoring.code import Draw, Role, roles
from autograder.code.calling.models import all_actions
from autograder.code.declaring.drawing import Unsuitable
from autograder.solution.variants import known_roles

Drawer = Callable[[Draw], Any]


def between(low: Fraction, high: Fraction, whole: bool, draw: Draw) -> Any:
    if whole:
        return draw.between(int(low), int(high))
    steps = 4 if draw.coarse else 100
    return low + (high - low) * Fraction(draw.between(0, steps), steps)


def _free_length(draw: Draw) -> int:
    return draw.count((2, 3), (2, 6), (7, 12))


@cache
def _free_length_of(axis: str) -> Callable[[Draw], int]:
    """Another function for each axis, so that each has its own length."""
    return partial(_free_length)


def _state_count(draw: Draw) -> int:
    if has := [role for role in (roles.MODEL, roles.Q_TABLE, roles.VALUES) if draw.has(role)]:
        return len(draw[has[0]])
    return len(draw[roles.VALUES if draw.has(roles.EPISODES) else roles.Q_TABLE])


def _actions(draw: Draw) -> Sequence[Any]:
    if draw.has(roles.MODEL):
        return all_actions(draw[roles.MODEL])
    if draw.has(roles.Q_TABLE) or (draw.has(roles.ACTION) and not draw.has(roles.ROW)):
        return all_actions(draw[roles.Q_TABLE])
    if draw.has(roles.EPISODES) and not draw.has(roles.ROW):
        return range(max(2, *(step[1].number for episode in draw[roles.EPISODES] for step in episode)) + 1)
    return list(draw[roles.ROW])


def length(axis: str, draw: Draw) -> int:
    """That of the same axis in the other arguments."""
    if axis.isdigit():
        return int(axis)
    if axis.endswith("1"):
        return length(axis[0], draw) + 1
    if axis == "i":
        return len(draw[roles.WEIGHTS])
    if axis == "t" and draw.has(roles.EPISODES):
        return len(draw[roles.EPISODES][0])
    if axis == "h" and (
        counts := [role for role in (known_roles()["horizon"], roles.SWEEPS) if draw.has(role)]
    ):
        return int(draw[counts[0]])
    if axis == "s":
        return _state_count(draw)
    if axis == "a":
        return len(_actions(draw))
    return draw.count((2, 3), (1, 6), (7, 12)) if axis == "n" else draw.once(_free_length_of(axis))


def table(axes: Sequence[str], item: Drawer, draw: Draw) -> Any:
    return [table(axes[1:], item, draw) for _ in range(length(axes[0], draw))] if axes else item(draw)


def _places(axis: str, draw: Draw) -> int:
    """A horizon may be 0, and then there is nothing along it to choose from."""
    if found := length(axis, draw):
        return found
    raise Unsuitable


def distribution(axis: str, is_sparse: bool, draw: Draw) -> list[Fraction]:
    weights = [0 if is_sparse and draw.one_in(4) else draw.between(1, 9) for _ in range(_places(axis, draw))]
    weights[0] += not any(weights)
    return [Fraction(weight, sum(weights)) for weight in weights]


def joint_distribution(axes: Sequence[str], over: Sequence[int], draw: Draw) -> Any:
    """It sums to 1 over the axes at those places."""
    sizes = [length(axis, draw) for axis in axes]
    weights = {key: draw.between(1, 9) for key in product(*map(range, sizes))}

    def condition(key: Sequence[int]) -> tuple[int, ...]:
        return tuple(index for place, index in enumerate(key) if place not in over)

    totals = Counter[tuple[int, ...]]()
    for key, weight in weights.items():
        totals[condition(key)] += weight

    def level(key: tuple[int, ...]) -> Any:
        if key in weights:
            return Fraction(weights[key], totals[condition(key)])
        return [level((*key, i)) for i in range(sizes[len(key)])]

    return level(())


def rising(axis: str, low: Fraction, high: Fraction, draw: Draw) -> list[Fraction]:
    """Each is in its own part of the range, in hundredths of that."""
    n = length(axis, draw)
    return [low + (high - low) * Fraction(k * 100 // n + draw.below(100 // n), 100) for k in range(n)]


def index(axis: str, draw: Draw) -> Any:
    """A model's states and actions may have names."""
    if axis in ("s", "a") and draw.has(roles.MODEL):
        return draw.pick(_actions(draw) if axis == "a" else list(draw[roles.MODEL]))
    return draw.below(_places(axis, draw))


def count(axis: str, draw: Draw) -> int:
    return draw.between(1, _places(axis, draw))


def remembered_steps(fields: Sequence[str], draw: Draw) -> dict[Any, Any]:
    """What followed a few of the Q table's pairs, as Dyna's model holds it."""
    Q, end = draw[roles.Q_TABLE], draw.once(Draw.q_table)[1]
    pairs = draw.shuffled([(s, a) for s in Q if s != end for a in Q[s]])[: draw.count((1, 3), (2, 4), (5, 8))]

    def following() -> tuple[Any, ...]:
        s2 = draw.pick([s for s in Q if s != end or "done" in fields])
        step = {"r": draw.reward(), "s2": s2, "done": s2 == end}
        return tuple(step[field] for field in fields)

    return {pair: following() for pair in pairs}


def positive_definite(axis: str, draw: Draw) -> list[list[Fraction]]:
    rows = table([axis, axis], lambda draw: Fraction(draw.between(-4, 4), 4), draw)
    return [
        [sum((x * y for x, y in zip(row, other)), Fraction(i == j)) for j, other in enumerate(rows)]
        for i, row in enumerate(rows)
    ]


def cells(grid: str, marks: Sequence[Any], draw: Draw) -> list[tuple[int, int]]:
    """`grid` is the name of another argument."""
    rows = draw[Role(f"own_{grid}", lambda draw: ())]
    if found := [(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark in marks]:
        return found
    raise Unsuitable


def by_key(keys: Drawer, item: Drawer, draw: Draw) -> dict[Any, Any]:
    return {key: item(draw) for key in keys(draw)}


def by_strategy(text: str) -> Drawer:
    @cache
    def role() -> Role:
        from hypothesis import strategies

        from autograder.authoring.code import from_strategy
        from autograder.base.errors import UsageError

        try:
            strategy = eval(text, {"st": strategies})
            strategy.validate()
        except Exception as error:
            raise UsageError(f"{text} is not a Hypothesis strategy: {error}") from None
        return from_strategy(Role("", Draw.reward), strategy)

    return lambda draw: role().draw(draw)  # Hypothesis is loaded only when cases are drawn.

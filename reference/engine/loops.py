"""At γ = 1, merging the states among which a policy can circle for nothing (de Alfaro, 1997).

From any of them it can reach any other at no cost, or stay for ever and earn 0. So they have one value: that
of a single state with all their other actions, and one more that ends.
"""

from fractions import Fraction
from functools import cache
from itertools import compress

from reference.engine.blocks import strong_blocks
from reference.engine.model import CompiledModel, groups


def merged(model: CompiledModel) -> tuple[CompiledModel, list[int]]:
    """A model whose last state is its only terminal, and the place in it of each state of this one."""
    targets = list(map(list, groups(model.targets, model.widths)))
    state_of = list(model.per_row(range(model.size)))
    place, circles = _free_loops(model, targets, state_of)
    end = max(place) + 1
    ending = [(Fraction(1), end, Fraction(0))]
    fraction = cache(lambda share: Fraction(share, model.whole))
    actions = [list[list[tuple[Fraction, int, Fraction]]]() for _ in range(end + 1)]
    for row, shares in enumerate(map(list, groups(model.shares, model.widths))):
        if not circles[row]:
            reward = model.rewards[row] * Fraction(1, model.scale * model.unit)
            outcomes = [(fraction(share), place[t], reward) for share, t in zip(shares, targets[row])]
            actions[place[state_of[row]]].append(outcomes)
    for i in {end, *(place[s] for s in compress(state_of, circles))}:
        actions[i].append(ending)
    rows = [row for each in actions for row in each]
    p, successors, r = map(list, zip(*(outcome for row in rows for outcome in row)))
    choices, widths = list(map(len, actions)), list(map(len, rows))
    return CompiledModel(choices, widths, (p, successors, r), model.gamma, model.rational), place


def _free_loops(
    model: CompiledModel, targets: list[list[int]], state_of: list[int]
) -> tuple[list[int], list[bool]]:
    """Each state's block, and which rows pay nothing and can be played for ever within their block."""
    circles = [not reward for reward in model.rewards]
    rows_left = [sum(each) for each in groups(circles, model.choices)]
    rows_into: list[list[int]] = [[] for _ in range(model.size)]
    for row in compress(range(len(circles)), circles):
        for t in targets[row]:
            rows_into[t].append(row)
    while True:
        successors: list[list[int]] = [[] for _ in range(model.size)]
        for s, reached in compress(zip(state_of, targets), circles):
            successors[s] += reached
        place = [0] * model.size
        for i, block in enumerate(strong_blocks(successors)):
            for s in block:
                place[s] = i
        live = compress(range(len(circles)), circles)
        leaving = [row for row in live if any(place[t] != place[state_of[row]] for t in targets[row])]
        if not leaving:
            return place, circles
        for row in leaving:  # It grows: a row that can reach a state with none left cannot circle either.
            if circles[row]:
                circles[row] = False
                rows_left[state_of[row]] -= 1
                if not rows_left[state_of[row]]:
                    leaving += rows_into[state_of[row]]

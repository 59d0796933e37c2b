from collections import Counter
from fractions import Fraction as F
from itertools import permutations

import pytest

from reference.probability import RandomVariable, beats, best_is_chosen, chosen_rank, independent, probability


def play(order, skipped):
    bar = max(order[:skipped], default=0)
    return next((rank for rank in order[skipped:] if rank > bar), order[-1])


@pytest.mark.parametrize("n", range(2, 7))
def test_the_secretary_formulas_count_permutations(n):
    orders = list(permutations(range(1, n + 1)))
    for skipped in range(n):
        ends = Counter(play(order, skipped) for order in orders)
        assert chosen_rank(n, skipped) == [F(ends[x], len(orders)) for x in range(1, n + 1)]
        assert best_is_chosen(n, skipped) == F(ends[n], len(orders))


def test_a_draw_is_not_a_win():
    assert beats([F(1, 3)] * 3, [F(1, 3)] * 3) == F(3, 9)
    assert beats([0, 1], [1, 0]) == 1
    assert beats([1, 0], [0, 1]) == 0


def test_a_common_effect_makes_its_causes_dependent():
    coin = RandomVariable((), {(): F(1, 2)})
    either = RandomVariable(
        ("A", "B"), {(a, b): F(9 if a or b else 1, 10) for a in (True, False) for b in (True, False)}
    )
    net = {"A": coin, "B": coin, "C": either}
    assert probability(net, {"A": True}, {"C": True}) == F(18, 28)
    assert probability(net, {"A": True}, {"C": True, "B": True}) == F(1, 2)
    assert not independent(net, "A", "B", given="C")

"""Stopping early must save draws for right code, and let through nothing that all the draws would catch."""

import random
from itertools import count

import numpy as np
import pytest

from autograder.code.calling.results import DRAWS, LOOKS, SAMPLING_MARGIN, explores_at, frequencies


def sampled(q, rate, epsilon):
    dice, calls, best = random.Random(0), count(), [a for a in q if q[a] == max(q.values())]

    def choose():
        next(calls)
        return dice.choice(list(q) if dice.random() < rate else best)

    return frequencies(choose, q, epsilon), next(calls)


@pytest.mark.parametrize(
    ("q", "epsilon"), [({0: 1, 1: 3, 2: 2}, 0.3), ({0: 2, 1: 2, 2: 0}, 0.6), ({0: 1}, 0)]
)
def test_right_shares_need_few_draws(q, epsilon):
    shares, draws = sampled(q, epsilon, epsilon)
    assert draws <= DRAWS // 3
    assert all(abs(shares[a] - epsilon / 3) < SAMPLING_MARGIN for a in q if q[a] < max(q.values()))


def test_wrong_shares_get_every_draw():
    assert sampled({0: 1, 1: 3}, 0.36, 0.3)[1] == DRAWS


def binomial(draws, p):
    k = np.arange(draws)
    steps = np.log((draws - k) / (k + 1) * p / (1 - p))
    return np.exp(draws * np.log1p(-p) + np.concatenate([[0], np.cumsum(steps)]))


@pytest.mark.parametrize("chance", [0.0, 0.05, 0.25, 0.45])
def test_the_exact_chance_of_stopping_on_a_wrong_share(chance):
    """For two actions. At the margin itself, all the draws let half through."""
    stops = {
        draws: [
            k
            for k in range(max(0, int((chance - 0.03) * draws)), int((chance + 0.03) * draws))
            if explores_at(2 * chance, [k, draws - k], 1)
        ]
        for draws in LOOKS
    }
    assert any(stops.values())
    for error, most in ((0.035, 1e-4), (-0.035, 1e-4), (0.05, 1e-11), (-0.05, 1e-11)):
        if chance + error > 0:
            assert sum(binomial(draws, chance + error)[ks].sum() for draws, ks in stops.items()) < most

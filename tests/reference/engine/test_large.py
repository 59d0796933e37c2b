"""Where exact values would take too long: refusing in time, and decimals with a proven bound."""

import random
from fractions import Fraction as F

import pytest

from benchmarks.models import gambler, grid
from reference.engine import chain, settling
from reference.mdp import MDP, InvalidMDP, TooLarge, TooMuchWork, Unbounded, approximate, solve, sweeps
from reference.radicals import sqrt


def random_table(rng, size):
    """With many rewards of 0, so that there are free loops at gamma 1."""

    def outcomes():
        successors = rng.sample(range(size + 1), rng.randint(1, 2))
        reward = rng.choice([0, 0, 0, -1, -3, 5 if size in successors else F(-1, 7)])
        return [(F(1, len(successors)), t, reward) for t in successors]

    return {s: {a: outcomes() for a in range(rng.randint(1, 3))} for s in range(size)} | {size: {}}


def assert_bounded(mdp, places):
    exact, near = solve(mdp), approximate(mdp, places)
    assert near.bound < F(1, 10**places)
    for s, value in exact.V.items():
        assert abs(near.V[s] - value) <= near.bound and (near.V[s] * 10**places).denominator == 1
        assert set(exact.best_actions[s]) <= set(near.best_actions[s])
        assert all(value - exact.Q[s][a] <= near.bound for a in near.best_actions[s])


@pytest.mark.parametrize("gamma", [0, F(1, 2), F(999, 1000), 1])
def test_the_bound_holds_against_the_exact_values(gamma):
    rng = random.Random(1)
    for _ in range(25):
        mdp = MDP(random_table(rng, rng.randint(1, 6)), gamma)
        try:
            assert_bounded(mdp, rng.choice([0, 6, 25]))
        except Unbounded:
            with pytest.raises(TooLarge, match="may be infinite"):
                approximate(mdp)


def test_square_roots_free_loops_and_huge_rewards():
    assert_bounded(MDP({"s": {"a": [(F(1, 3), "s", -sqrt(2)), (F(2, 3), "end", sqrt(5))]}, "end": {}}, 1), 20)
    assert_bounded(MDP(gambler(20, 0), 1), 9)
    assert_bounded(MDP({"s": {"a": [(1, "s", 10**40)], "b": [(1, "s", -(10**400))]}}, F(9, 10)), 6)


def test_a_walk_too_slow_for_sweeps_takes_the_known_time_to_end():
    walk = {s: {"a": [(F(1, 2), s - 1, -1), (F(1, 2), s + 1, -1)]} if 0 < s < 600 else {} for s in range(601)}
    assert {s: -s * (600 - s) for s in walk} == approximate(MDP(walk, 1)).V


@pytest.mark.slow
def test_the_largest_open_grid_is_refused_before_any_exact_work_and_then_bounded(monkeypatch):
    monkeypatch.setattr(chain.Chain, "totals", lambda *_: pytest.fail("it began the exact work"))
    mdp = MDP(grid(100, 0, obstacles=False), F(99, 100))
    with pytest.raises(TooMuchWork, match="over a minute"):
        solve(mdp)
    near = approximate(mdp)
    assert near.V[0, 0] == 1 and near.V["end"] == 0 and near.V[3, 90] == near.V[90, 3]
    assert near.best_actions[99, 99] == ["up", "left"]


def test_sweeps_that_would_take_minutes_are_refused():
    with pytest.raises(TooMuchWork, match="fewer sweeps"):
        sweeps(MDP(grid(20, 0), F(9999, 10000)), 9_900)


def test_floats_that_never_settle_are_given_up_on(monkeypatch):
    monkeypatch.setattr(settling, "MOST_WORK", 100_000)
    with pytest.raises(TooLarge, match="do not settle"):
        approximate(MDP({"s": {"a": [(1, "s", 1)]}, "end": {}}, F(9999, 10000)))
    with pytest.raises(InvalidMDP, match="from 0 to 30"):
        approximate(MDP({"end": {}}, 1), 31)

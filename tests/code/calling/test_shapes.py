import pytest

from autograder.code.calling import driver, shapes
from autograder.code.calling.fitting import Fitted
from autograder.code.calling.interface import Interface

P = {
    0: {0: [(0.5, 0, 2.0, False), (0.25, 1, 4.0, True), (0.25, 1, 0.0, True)], 1: [(1.0, 1, 6.0, True)]},
    1: {},
}


def test_one_model_in_the_usual_layouts():
    table = shapes.gym_table(P)
    assert table[1] == {0: [(1.0, 1, 0.0, True)], 1: [(1.0, 1, 0.0, True)]}
    assert shapes.lists(shapes.probabilities(table), "a s s2") == [[[0.5, 0.5], [0, 1]], [[0, 1], [0, 1]]]
    assert shapes.lists(shapes.rewards(table, "s a"), "s a") == [[2.0, 6.0], [0.0, 0.0]]
    assert shapes.lookup(shapes.rewards(P), "s a s2")(0, 0, 1) == 2.0
    assert shapes.dicts(shapes.outcomes(P, "s2 p"), "s", "a")[1] == {}
    assert shapes.dicts(shapes.probabilities(P, every=False), "s a", "s2")[0, 1] == {1: 1.0}


def test_a_result_is_read_back_and_a_misshapen_one_is_passed_on():
    assert shapes.parts(("policy", "V", 7), 3, 1, 0) == ("V", "policy")
    assert shapes.parts(("policy", "V", "extra"), 2, 1, 0) == ("V", "policy", "extra")
    assert shapes.parts([1.0], 2, 1, 0) == [1.0]
    assert shapes.unpaired({(0, 1): 5.0}) == {0: {1: 5.0}}


@pytest.mark.parametrize(
    "function",
    [
        lambda env, gamma, alpha: (gamma, alpha),
        lambda env, α, γ: (γ, α),
        lambda env, g, cap, step: (g, step) if cap == 9 else None,
        lambda env, epsilon=0.1, g=None, step=None: (g, step),
    ],
)
def test_keywords_reach_renamed_and_reordered_parameters(function):
    assert Fitted(function, {"cap": 9})(None, gamma=0.9, alpha=0.5) == (0.9, 0.5)


def test_a_stand_in_gives_way_to_a_package_that_the_assignment_allows(monkeypatch):
    supplied = []
    monkeypatch.setattr(driver, "_supply", supplied.extend)
    monkeypatch.setattr(driver, "_helpers", {})
    stand_ins = dict.fromkeys(("scipy", "scipy.stats", "util"), "pass")
    driver.prepare(Interface("course", {}, stand_ins=stand_ins, packages=["SciPy"]))
    assert supplied == ["util"]

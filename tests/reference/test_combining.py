from fractions import Fraction as F

from reference import planning
from reference.mistakes.catalogue import MISTAKES
from reference.mistakes.habits import Capped

LOOP = {"s": {"a": [(F(1), "s", F(4), False)]}}


def test_two_mistakes_in_one_step_act_together():
    coin = {"s": {"a": [(F(1, 2), "s", F(4), False), (F(1, 2), "s", F(2), False)]}}
    forms = [MISTAKES[name].forms[0] for name in ("discount-omitted", "reward-outside-expectation")]
    assert Capped(*forms).steps.q_value(coin, {"s": 10}, "s", "a", F(1, 2)) == 4 + 2 + 10


def test_a_mistake_can_be_made_in_one_part_only():
    form = MISTAKES["reward-discounted"].forms[0].inside(planning.bellman_sweep)
    assert form.steps.bellman_sweep(LOOP, {"s": 0}, F(1, 2)) == {"s": 2}
    assert form.steps.q_value(LOOP, {"s": 0}, "s", "a", F(1, 2)) == 4

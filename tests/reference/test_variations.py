from fractions import Fraction as F
from functools import partial

import pytest

from autograder.written.sheets.quality import FORMS_THAT_DECIDE
from reference import bellman_sweep, planning
from reference.mistakes import Form
from reference.mistakes.catalogue import MISTAKES
from reference.mistakes.habits import Capped, NeverEnds

LOOP = {"s": {"a": [(F(1), "s", F(4), False)]}}


def test_a_replaced_step_reaches_what_is_built_on_it_and_leaves_the_reference_alone():
    steps = MISTAKES["reward-discounted"].forms[0].steps
    assert steps.q_iteration(LOOP, F(1, 2), 2) == {"s": {"a": F(3)}}
    assert planning.q_iteration(LOOP, F(1, 2), 2) == {"s": {"a": F(6)}}


def test_a_diverging_mistake_is_predicted_never_to_end():
    code = Capped(MISTAKES["discount-omitted"].forms[0])
    code.start(100)
    with pytest.raises(NeverEnds):
        code.steps.value_iteration(LOOP, 0.5, 1e-6)


def test_the_forms_that_variants_rest_on_still_exist():
    assert all(len(MISTAKES[name].forms) >= count for name, count in FORMS_THAT_DECIDE.items())


def twice_ahead(P, gamma):
    return planning.bellman_sweep(P, bellman_sweep(P, {"s": 0}, gamma), gamma)["s"]


def enclosing(sweep):
    return lambda P, gamma: sweep(P, sweep(P, {"s": 0}, gamma), gamma)["s"]


@pytest.mark.parametrize("definition", [twice_ahead, enclosing(bellman_sweep), partial(twice_ahead)])
def test_a_definition_outside_the_reference_inherits_mistakes(definition):
    form = MISTAKES["reward-discounted"].forms[0]
    assert form.applies_to(definition) and not MISTAKES["hard-coded-alpha"].forms[0].applies_to(definition)
    assert (form.steps(definition)(LOOP, F(1, 2)), definition(LOOP, F(1, 2))) == (3, 6)


def backup(x):
    return x + 1


def test_steps_of_one_name_are_told_apart():
    steps = Form.replacing({backup: lambda x: 0}).steps
    assert steps(lambda x: backup(x) + 5)(1) == 5
    assert steps.bellman_sweep(LOOP, {"s": 0}, 1) == {"s": 4}

"""What an author may add to an answer: partial credit, advice, follow-through, and a drawing."""

from dataclasses import replace
from fractions import Fraction as F
from itertools import combinations

from autograder.base.yaml_text import load
from autograder.documents import html
from autograder.written.answers import (
    Equation,
    Formula,
    NumberAnswer,
    PolicyAnswer,
    Selection,
    TableAnswer,
    WrongAnswer,
    grid,
)
from autograder.written.expressions.latex import as_latex
from autograder.written.expressions.parser import parse
from autograder.written.expressions.tokens import Vocabulary
from autograder.written.marking.model import EXACT, Context
from autograder.written.reading.kind import read
from tests.written.support import mark_of


def test_all_that_apply_pays_for_knowing_and_not_for_ticking_everything():
    answer = Selection("abcde", "ab", partial=True)
    typed = ["a, b", "a", "a, b, c", "a, c, d", "a, b, c, d, e", "none"]
    assert [mark_of(answer, each).credit for each in typed] == [1, F(1, 2), F(2, 3), 0, 0, 0]
    everything = Selection("abc", "abc", partial=True)
    assert {mark_of(everything, ", ".join(two)).credit for two in combinations("abc", 2)} == {0}


def test_advice_reaches_only_those_who_give_that_answer():
    number = NumberAnswer(
        10, wrong=[WrongAnswer(NumberAnswer(9), "The first reward is not discounted.", "late-start")]
    )
    assert mark_of(number, "9.0").mistakes == ("late-start",)
    assert "The first reward is not discounted." in mark_of(number, "9.0").remarks
    assert mark_of(number, "8").mistakes == ()
    ticks = Selection("abc", "a", wrong=[WrongAnswer(Selection("abc", "c"), "c needs a model.")])
    assert ["c needs a model." in mark_of(ticks, each).remarks for each in ("a, c", "b")] == [True, False]
    table = TableAnswer.of({"x": 1, "y": 2}, wrong=[WrongAnswer(TableAnswer.of({"y": 3}), "Discount it.")])
    assert ["Discount it." in mark_of(table, each).remarks for each in ("[1, 3]", "[3, 2]")] == [True, False]


def after(first, typed_first, second, typed_second):
    earlier = read(first.form(), load(typed_first))
    context = Context(lambda label, carry: first.carried(earlier, carry), reveal=False)
    return second.mark(read(second.form(), load(typed_second)), context).credit


def test_a_formula_follows_from_an_earlier_one_that_took_work():
    first = Formula("2x", "", ["x"], grid(x=[2, 3, 5]))
    second = replace(first, text="2x + 1", follows={"1": lambda own, at: own(at) + 1})
    tries = [("3x", "3x + 1"), ("2x", "3x + 1"), ("", "3x + 1"), ("0", "1")]
    assert [after(first, a, second, b) for a, b in tries] == [1, 0, 0, 0]


def test_an_equation_follows_from_an_earlier_number_or_equation():
    equation = Equation("U(a)", F(-2), {"U(a)": F(1, 2), "U(b)": F(1, 4)}, ["U(a)", "U(b)"])
    second = replace(equation, follows={"1": lambda r: replace(equation, constant=r)})
    typed = "-3 + 0.5U(a) + 0.25U(b)"
    assert [after(NumberAnswer(-2), reward, second, typed) for reward in ("-3", "-2", "-4")] == [1, 0, 0]
    assert equation.carried(read(equation.form(), load(typed)), EXACT) == (-3, equation.coefficients)
    assert equation.carried(read(equation.form(), load("2U(a) - U(b) = 8")), EXACT) == (4, {"U(b)": F(1, 2)})


def test_a_policy_with_a_layout_is_drawn_with_arrows():
    policy = PolicyAnswer(
        {"a": ["up"], "b": ["exit"]}, ["up", "down", "exit"], layout=[["a", None], ["b", "end"]]
    )
    (a, wall), (b, end) = policy.shown()[0].rows
    assert (a.arrows, b.value, wall.wall, end.shaded) == (["up"], "exit", True, True)
    assert policy.blank()[0].rows[0][0].value is None


def test_formulas_are_typeset_as_they_were_read():
    names = Vocabulary(["p", "k", "gamma", "R_max", "U(a b)"], {"PX": ["N"]})
    assert as_latex(parse("1/2p", names)) == r"\frac{1}{2} \, p"
    assert as_latex(parse("1 - (1-p)^(k+1)", names)) == r"1 - {\left(1 - p\right)}^{k + 1}"
    for text in [
        "R_max/(1 - gamma) - -U(a b)", "sum_x PX(x) sum(i = 1..k, i!) + argmax_x PX(x)",
        "|p| sqrt(2) e^p ln(k)",
        "p if 0 < k <= 2 or not p != 1 else binom(k, 2)", "floor(1e-3) + ceil(4 1/2) + max(p, e)", "true",
    ]:  # fmt: skip
        assert html.math(as_latex(parse(text, names))).startswith("<math")

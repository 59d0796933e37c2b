"""Each kind of answer: the spellings that are right, and the near misses that are not."""

from fractions import Fraction as F

import pytest

from autograder import questions
from autograder.written.answers import (
    Choice,
    Counterexample,
    Equation,
    NumberAnswer,
    PolicyAnswer,
    TableAnswer,
)
from reference.mdp import MDP
from tests.written.support import check, credit, grade, mark_of, marked

POLICY_FORMULA = "chocolate/1.b.iii"
RIGHT = [
    ("chocolate/2.a.i", "Q(3, left) ← 4.4."),
    ("chocolate/2.d", "Q(3, right): 7.02\nQ(4, down): 9.2"),
    ("samples/3.a", "V(A): 8\nV(B): -2\nV(C): 4\nV(D): -10\nV(E): +10"),
    ("racing/4.3", "Yes, because the policy was just evaluated"),
    ("racing/1.7", "maxₐ Q[s][a]"),
    ("chocolate/2.a.i", "4 2/5"),
    ("chocolate/2.a.i", "[4.4]"),
    ("chocolate/1.b.ii", "No"),
    ("chocolate/1.b.ii", "false"),
    ("chocolate/1.b.ii", "N"),
    ("campus/2.c", "0.871"),
    ("campus/2.c", "0.87055"),
    ("campus/2.c", "(1/2)^(1/5)"),
    ("chocolate/2.f.i", "e^7/(e^8 + e^5 + e^7)"),
    ("chocolate/2.f.i", "1/(1 + e + exp(-2))"),
    ("chocolate/2.f.i", "25.9%"),
    ("samples/7.e", "[D, b]"),
    ("samples/7.e", "{b, d}"),
    ("samples/7.e", "b and d"),
    ("samples/7.e", "- b\n- d"),
    ("samples/7.a", "Exploitation"),
    ("samples/7.b", "mix"),
    ("samples/6.a", "T"),
    ("samples/8.a", "down."),
    ("racing/1.6", "Policy Improvement; policy-evaluation"),
    ("chocolate/2.b.ii", "[]"),
    ("chocolate/2.b.ii", "∅"),
    (
        "chocolate/2.b.i",
        "[(1, right), (2,down), 2 right, 3 down, 3 left, 3 right, 4 down, 4 left, [6, up], 7 ↑]",
    ),
    ("shaping/1.b.i", "2p - p^2"),
    ("shaping/1.b.i", "p + (1-p)p"),
    ("shaping/1.b.ii", "V = 1 − (1−p)**k"),
    ("shaping/1.b.ii", "sum_{i=0}^{k-1} p(1-p)^i"),
    ("shaping/1.b.ii", "[1 - (1-p)^k]"),
    ("shaping/2.c.i", "10d(s)/7"),
    ("shaping/2.c.ii", "F(s,a,s') = -d(s')/0.7 + d(s)/0.7"),
    ("racing/1.7", r"V^*(s) = \max_{a} Q^*(s, a)"),
    ("racing/1.7", "max(Q(s, b) for b in A)"),
    ("racing/1.7", "max_a' Q*(s,a')"),
    (POLICY_FORMULA, "π(s) = argmax_a Σ_s' T(s,a,s')[R(s,a,s') + γV(s')]"),
    (POLICY_FORMULA, r"\arg\max_{a} \sum_{s'} P(s' \mid s, a) \left( R(s,a,s') + \gamma V^*(s') \right)"),
    (POLICY_FORMULA, "argmax(a, sum(s2, T(s,a,s2)*R(s,a,s2)) + gamma*sum(s2, T(s,a,s2)*V(s2)))"),
    ("chocolate/3.c.iv", "P(Y > X) = sum_{x=1}^n sum_{y=x+1}^n P(X=x) P(Y=y)"),
    ("chocolate/3.c.iv", "sum_y P(Y=y) sum_{x<y} P(X=x)"),
    ("chocolate/3.a.ii", "x log(1/x)"),
    ("chocolate/3.c.i", "X < Y"),
    ("chocolate/3.c.i", "Y >= X + 1"),
    ("chocolate/1.c.ii", "γ > -(P + 1)/2"),
    ("chocolate/3.b.i", "S -> H -> P"),
    ("chocolate/3.b.i", "p <- h, s → h"),
    ("chocolate/3.b.i", "[[S, H], [H, P]]"),
    ("chocolate/3.b.i", "S: H\nH: [P]"),
    ("chocolate/3.b.i", "[S->H, H->P]"),
    ("shaping/1.b.vii", "s <= 5: R\ns >= 7: L"),
    ("shaping/1.b.vii", "R if s < 6 else L"),
    ("shaping/1.b.vii", "- R when s<6\n- L when s>6"),
    ("shaping/1.b.vii", "s < 6: r\notherwise: l"),
    ("shaping/1.b.vii", "s<6: R, s>6: L"),
    ("samples/3.a", "[8, -2, 4, -10, 10]"),
    ("samples/3.a", "8 -2 4 -10 10"),
    ("samples/3.a", "8,0; -2; 4; -10; 10"),
    ("samples/3.a", "A = 8, B = -2, C = 4, D = -10, E = 10"),
    ("samples/3.a", "A: 8, B: -2, C: 4, D: -10, E: 10"),
    ("samples/2.1", "{M: 0,6, N: 0, O: 0,4, P: -1}"),
    ("samples/2.1", "0,6, 0, 0,4, -1"),
    ("samples/2.2", "Clockwise: {A: -1.6}\nCounterclockwise: {A: -0.4}"),
    ("samples/2.3", "[CCW, CCW, CW]"),
    ("samples/2.3", "[counter-clockwise, Clockwise or Counterclockwise, clockwise]"),
    ("racing/2.4", "M M S S S"),
    (
        "racing/2.2",
        "{2: {Stop: {Done: 2}}, 3: {Stop: {Done: 3}}, 4: {Stop: {Done: 4}}, 5: {Stop: {Done: 5}}}",
    ),
    (
        "racing/2.2",
        "- R(2, Stop, Done) = 2\n- [3, stop, done, 3]\n- 4 Stop Done 4\n- 5, Stop, Done: 5,0\n- 0, Move, 2, "
        "0",
    ),
    ("racing/4.3", "answer: YES\nreasoning: because"),
    ("campus/3.b", "a**s"),
]
WRONG = [
    ("chocolate/2.a.i", "4.41"),
    ("chocolate/2.a.i", "4401/1000"),
    ("campus/2.c", "0.87"),
    ("campus/2.c", "0.870"),
    ("chocolate/1.b.ii", "yes or no"),
    ("chocolate/2.c", "Q, V"),
    ("chocolate/2.c", "Q V"),
    ("samples/7.e", "b"),
    ("samples/7.e", "a, b, d"),
    ("samples/7.e", "none"),
    ("chocolate/2.b.ii", "(1, down)"),
    ("shaping/1.b.ii", "1 - p^k"),
    ("shaping/1.b.ii", "1 - (1-p)^(k+1)"),
    ("shaping/1.b.i", "2p - p^2 + 1/10^20"),
    ("racing/1.7", "sum_a Q(s, a)"),
    ("racing/1.7", "argmax_a Q(s, a)"),
    ("racing/1.7", "max_s max_a Q(s, a)"),
    ("racing/1.7", "max_a Q(a, s)"),
    (POLICY_FORMULA, "max_a sum_s' T(s,a,s')[R(s,a,s') + gamma V(s')]"),
    (POLICY_FORMULA, "argmax_a sum_s' T(s,a,s')[R(s,a,s') + V(s')]"),
    (POLICY_FORMULA, "argmax_a sum_s' T(s,a,s') R(s,a,s') + gamma V(s')"),
    (POLICY_FORMULA, "argmax_a sum_s' T(s,a,s') V(s')"),
    (POLICY_FORMULA, "argmax_a sum_s' T(s,a,s')[R(s,a,s') + gamma V(s)]"),
    ("chocolate/3.c.iv", "sum_x sum_{y >= x} P(X=x) P(Y=y)"),
    ("chocolate/3.c.i", "Y >= X"),
    ("chocolate/3.b.i", "S -> H, P -> H"),
    ("chocolate/3.b.i", "S -> H -> P, S -> P"),
    ("shaping/1.b.vii", "s < 6: R\ns > 6: L\ns = -40: L"),
    ("racing/2.2", "none"),
    ("racing/2.2", "- 0, Stop, Done, 0"),
]
UNREADABLE = [
    ("chocolate/2.a.i", "[4.4, 5]", "one number"),
    ("samples/7.a", "mostly", "is not one of mostly exploration"),
    ("samples/3.a", "[8, -2, 4]", "one for each of A, B, C, D, E"),
    ("chocolate/3.c.i", "Y - X", "a condition is expected"),
    ("shaping/1.b.vii", "s < 6: R", "no case gives an action at s = 7"),
    ("shaping/1.b.vii", "s < 9: R\ns > 6: L", "at s = 7"),
    ("shaping/1.b.vii", "s < 6: R\ns > 6: L\ns = 1000: R", "within ±50"),
    ("racing/2.2", "- 2, Stop, 2", "each line needs"),
    ("shaping/1.b.ii", "1 - (1-q)^k", "'q' is not a known name"),
]


@pytest.mark.parametrize(("name", "typed"), RIGHT)
def test_right(name, typed):
    assert credit(name, typed) == 1


@pytest.mark.parametrize(("name", "typed"), WRONG)
def test_wrong(name, typed):
    assert check(name, typed).verdict == "wrong_answer"


@pytest.mark.parametrize(("name", "typed", "says"), UNREADABLE)
def test_unreadable(name, typed, says):
    entry = check(name, typed)
    assert (entry.verdict, entry.score) == ("unreadable", 0)
    assert says in entry.feedback


def test_a_blank_is_not_the_empty_set():
    assert check("chocolate/2.b.ii", "").verdict == "missing"


@pytest.mark.parametrize(
    ("typed", "right"),
    [("3.33", 1), ("3.333", 1), ("3.3333333333333335", 1), ("3.3", 0), ("3.34", 0), ("3", 0), ("333/100", 0)],
)
def test_a_decimal_must_be_right_to_the_stated_places(typed, right):
    assert mark_of(NumberAnswer(F(10, 3)), typed).credit == right


def test_names_that_yaml_would_change_stay_names():
    table = TableAnswer.of(
        {"on": Choice(["No", "off"], ["No"]), "1.10": 1, "1.1": 2, (1, 12): 3, (11, 2): 4, -1: 5, 1: 6}
    )
    assert mark_of(table, "on: No\n1.10: 1\n1.1: 2\n(1,12): 3\n[11, 2]: 4\n-1: 5\n1: 6").credit == 1


def test_names_that_differ_only_in_case_stay_apart():
    assert mark_of(TableAnswer.of({"a": 1, "A": 2}), "{A: 2, a: 1}").credit == 1


def test_all_tied_actions_are_needed_only_when_asked_for():
    best = {"s": ["up", "down"]}
    every, any_one = (
        PolicyAnswer(best, ["up", "down", "left"], every=True),
        PolicyAnswer(best, ["up", "down", "left"]),
    )
    typed = ["s: down", "s: [down, up]", "s: up/down/left"]
    assert [mark_of(every, each).credit for each in typed] == [0, 1, 0]
    assert [mark_of(any_one, each).credit for each in typed] == [1, 1, 0]


def test_parallel_edges_add_up_and_an_extra_edge_costs():
    P = {"s": {"go": [(F(2, 3), "t", 0, True), (F(1, 3), "s", 0, False)]}, "t": {}}
    answer = questions.transition_list(P).answer
    assert mark_of(answer, "- s, go, t, 0.33\n- s, go, t, 0.33\n- s, go, s, 1/3\n- t, go, t, 1").credit == 1
    assert mark_of(answer, "- s, go, t, 2/3\n- s, go, s, 1/3\n- t, go, s, 1").credit == F(2, 3)


EQUATION = Equation(
    "U(a)",
    F(4, 3),
    {"U(a)": F(1, 10), "U(b c)": F(7, 20)},
    ["U(a)", "U(b c)", "U(end)"],
    {"U(0, 1)": "U(b c)"},
    {"U(end)": 0},
)


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("4/3 + 0.1U(a) + 0.35U(B C)", 1),
        ("54 U(a) - 21 U(0,1) = 80", 1),
        ("U(a) = 1.33 + 0,1 U(a) + 0,35 U(b c) + 3U(end)", 1),
        ("U(a) = 1.48 + 0.39 U(b c)", 1),
        ("U^π(a) = 4/3 + 0.1U^π(a) + 0.35U^{\\pi}(b c)", 1),
        ("U(a) = U(a)", 0),
        ("0 = 0", 0),
        ("U(a) = 1.3 + 0.1U(a) + 0.35U(b c)", 0),
        ("U(a) = 4/3 + 0.1U(a) + 0.354U(b c)", 0),
        ("U(a) = 4/3 + 0.1U(a)^2 + 0.35U(b c)", 0),
        ("0.001U(a) = 0.0001U(a) + 0.00035U(b c)", 0),
    ],
)
def test_equations_up_to_scale(typed, right):
    assert mark_of(EQUATION, typed).credit == right


def test_each_term_of_a_constant_may_be_rounded():
    # -0.7√13 - 0.1√17 - 0.2√20 is -3.8306, and its rounded terms add up to -3.82.
    rest = "0.35 U(AAP) + 0.05 U(MVR) + 0.1 U(North Campus)"
    assert credit("campus/1.b", f"North Campus: -2.52 - 0.41 - 0.89 + {rest}") == F(1, 4)
    assert credit("campus/1.b", f"North Campus: -3.82 + {rest}") == 0


def test_a_formula_by_cases():
    assert credit("shaping/1.b.ii", "k = 1: p\notherwise: 1 - (1-p)^k") == 1
    assert credit("shaping/1.b.ii", "k = 2: p\notherwise: 1 - (1-p)^k") == 0


def test_a_counterexample_is_solved_and_what_is_undecided_goes_to_staff():
    answer = Counterexample(MDP({"s": {}}, 1), lambda mdp: (None if mdp.gamma == 1 else mdp.gamma > 0, "why"))
    marks = [mark_of(answer, f"gamma: {gamma}\ntransitions:\n- s, a, s, 1, 2") for gamma in ("1/2", 0, 1)]
    assert [(each.credit, each.undecided) for each in marks] == [(1, False), (0, False), (0, True)]


def test_a_counterexample_whose_probabilities_are_off_is_told_so_at_once():
    text = "chocolate/1.b.v:\n  Victor: wrong\n  counterexample:\n"
    text += "    gamma: 0.5\n    transitions:\n      - s, a, s, 0.9, 1"
    written = grade("chocolate", text)
    assert "(s, a) sum to 0.9" in written.checks[0].feedback
    assert marked(written)["chocolate/1.b.v"].verdict == "partial"

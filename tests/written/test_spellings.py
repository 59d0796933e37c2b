"""Right answers as students word them."""

import pytest

from autograder.base.yaml_text import load
from autograder.written.answers import Choice, NumberAnswer, yes_no
from autograder.written.reading.kind import read
from tests.written.support import check, credit, grade, key_of, mark_of, marked, visible


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("racing/2.3", "[0 0 0 0 0 0, [0,2,3,4,5,0], 3 3 3 4 5 0, 10/3 3 3 4 5, 10/3 3 3 4 5 0]"),
        ("racing/1.6", "evaluation and improvement"),
        ("shaping/2.c.ii", "(d(s) - gamma*d(s'))/0.7"),
        ("shaping/1.b.vii", "R if s < 6 and L if s > 6"),
        ("shaping/1.b.vii", "R if s < 0 and R if s >= 0 and s < 6, and L if s > 6"),
        ("shaping/1.b.vii", "'s < 6: R and s > 6: L'"),
        ("shaping/1.b.vii", "s<6: R\ns=6: none\ns>6: L"),
        ("chocolate/1.b.ii", "No, they did not"),
        ("chocolate/1.c.i", "answer: gamma in (0.5, 1)"),
        ("chocolate/1.c.i", "answer: γ ∈ [1/2, 1)"),
        ("chocolate/2.b.i", "answer: " + ", ".join(f"Q{pair}" for pair in key_of("chocolate")["2.b.i"])),
        ("campus/2.d", "Decrease γ"),
    ],
)
def test_it_earns_full_marks(name, typed):
    assert credit(name, typed) == 1


@pytest.mark.parametrize("typed", ["No idea", "No, or maybe yes", "no, yse"])
def test_a_hedge_is_no_choice(typed):
    assert read(yes_no(False).form(), load(typed)).value is None


def test_x_is_a_times_sign():
    assert mark_of(NumberAnswer(7), "-1 + 0.5 x 16").credit == 1


def test_either_is_right_only_for_a_tie():
    assert mark_of(Choice(["sail", "wait"], ["sail", "wait"]), "either").credit == 1
    assert mark_of(Choice(["sail", "wait"], ["sail"]), "both").credit == 0


def test_rewards_may_use_short_names():
    short, full = (
        f"rewards: {{{a}: -4.47, {b}: -2.24}}" for a, b in [("NC", "W104"), ("North Campus", "104 West")]
    )
    assert credit("campus/1.a", short) == credit("campus/1.a", full) > 0


def test_a_row_of_the_wrong_length_is_counted():
    assert "it has 7 entries" in check("racing/2.3", "V1: 0 2 3 4 5 0 0").feedback
    assert "it has 6 entries" in check("racing/2.3", "V1: [0, 2, 3, 4, 5, 6]").feedback


def test_an_unreadable_cell_is_not_called_missing():
    feedback = check("samples/4.a", "[1, 4, 8, 10, ten]").feedback
    assert "1 of 5 entries could not be read: E" in feedback and "missing" not in feedback


def test_names_in_an_mdp_keep_their_case():
    transitions, _ = read({"kind": "mdp"}, load("gamma: 1\ntransitions:\n- s, go, S, 1, 1")).value
    assert transitions == {"s": {"go": [(1, "S", 1)]}, "S": {}}


@pytest.mark.parametrize("row", ["0 {}", "{} 0", "{}"])
def test_the_terminal_state_may_come_first_or_last(row):
    rows = {
        name: row.format(" ".join(cells.values())) for name, cells in key_of("chocolate")["1.b.i"].items()
    }
    assert credit("chocolate/1.b.i", str(rows)) == 1


def test_later_parts_follow_from_a_row_with_its_terminal_last():
    typed = "chocolate/1.b.i: {V2: 0 0 4/3 7/3 0 1 0 9 0}\nchocolate/1.b.iv: {8: b1}"
    written = grade("chocolate", typed)
    assert "follows rightly" in marked(written)["chocolate/1.b.iv"].feedback
    assert "the last 0, not the first, for state 0" in visible(written)


LOOK_AHEAD = "T(s,a,s')[R(s,a,s') + γV(s')]"
DOWN = "-3.83 + 0.35{}(AAP{}) + 0.05{}(MVR{}) + 0.1{}(NC{})"


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("racing/1.7", "max(Q(s,a))"),
        ("racing/1.7", "maxa Q(s,a)"),
        ("racing/1.7", "max over a of Q(s,a)"),
        ("chocolate/1.b.iii", f"pi(s) <- argmax Σs' {LOOK_AHEAD}"),
        ("chocolate/1.b.iii", rf"\underset{{a}}{{\text{{argmax}}}} \bigl\{{ \sum {LOOK_AHEAD} \bigr\}}"),
        ("chocolate/3.a.i", "general: (r-1)/n sum(1/(i-1), i=r..n)\nfirst: \\frac1n"),
        ("chocolate/3.a.i", "general: (r-1)/n sum(i=r..n) 1/(i-1)\nfirst: pow(n, -1)"),
        ("chocolate/3.a.i", "general: (r-1)/n x sum_{r <= i <= n} 1/(i-1)\nfirst: 1/n"),
        ("campus/2.b", "lower bound: R_min/(1-γ) ≤ U\nupper bound: U <= R_max/(1-γ)"),
        ("campus/2.b", "R_min/(1-γ) <= U <= R_max/(1-γ)"),
        ("campus/2.c", r"\sqrt[5]{0.5}"),
        ("campus/3.b", "aˢ"),
        ("shaping/1.b.ii", "1-(1-p)^k for k >= 1"),
        ("shaping/1.b.vi", "V_k(s) → 1 for all s"),
        ("shaping/2.c.i", "t_s = d(s)/0.7 ≈ 1.4 d(s)"),
        ("shaping/2.c.ii", "F = t_s - t_s' = (d(s) - d(s'))/0.7"),
        ("shaping/2.d.i", "-gamma(5-n')t/5 + (5-n)t/5"),
        ("chocolate/1.c.i", "when gamma > .5, gamma < 1"),
        ("chocolate/1.c.i", "(0.5, 1)"),
        ("chocolate/2.a.i", "Q(3, left) = R + gamma max Q(2, a) = -1 + 0.9*6 = 4.4"),
        ("chocolate/2.f.i", "1097/4226 = 0.259"),
        ("chocolate/2.f.i", "about 0.2594..."),
        ("campus/3.a", "9 policies"),
        ("chocolate/3.b.iii", "0.476 (68/143)"),
        ("chocolate/1.c.ii", "gamma > max(0, (-P-1)/2), gamma < 1"),
        ("shaping/1.b.ii", "1-(1-p)^k, k >= 1"),
        ("racing/4.3", "Yes, it ends when the policy no longer changes"),
        ("chocolate/3.b.ii", "independent"),
        ("chocolate/2.b.ii", "nowhere"),
        ("chocolate/2.e", "start: high ε\nend: low (exploit)"),
        ("chocolate/3.c.ii", "r_e = n - 1: flat\nr_e = 1: increasing\nr_e = n/2: l"),
        ("chocolate/3.b.i", "S -> H and H -> P"),
        ("campus/2.d", "It should decrease."),
        ("samples/8.a", "DOWN, since Q = 0.233"),
        ("samples/2.3", "CCW, tie, CW"),
        ("shaping/1.b.vii", "R where s < 6 and L where s > 6"),
        ("shaping/1.b.vii", "if s < 6 then Right, else Left"),
        ("shaping/1.b.vii", "R: s < 6\nL: s > 6"),
        ("samples/2.1", "M=0.6\nN=0\nO=0.4 and P=-1"),
        ("samples/2.1", "(0.6, 0, 0.4, -1)"),
        ("samples/2.2", "CW: -1.6\nCCW: -0.4"),
        ("chocolate/2.d", "(3, right): 7.02\n(4, down): 9.2"),
        ("racing/2.2", "\n".join(f"R({s}, Stop, Done) = {s}" for s in range(2, 6))),
        ("racing/2.6", "V*: all 5\nπ*: M M M M M S"),
    ],
)
def test_everyday_notation_earns_full_marks(name, typed):
    assert credit(name, typed) == 1


@pytest.mark.parametrize(
    ("name", "typed", "why"),
    [
        ("campus/2.b", "upper: U >= R_max/(1-γ)", "points the wrong way"),
        ("chocolate/1.b.iii", f"argmax(sum({LOOK_AHEAD}))", "it could be a or s'"),
        ("campus/1.b", "HP: -0.4 + 0.05 max_a Q(CS, a) + 0.1 U(HP)", "not a known name"),
        ("campus/2.c", "gamma = 0.5 or gamma = 0.871", "cannot read"),
        ("shaping/1.c.ii", "p = 1 or p = 1/2", "cannot read"),
        ("shaping/1.b.vi", "1 for s < 6, 0 for s > 6", "yours is 0"),
        ("shaping/1.b.vi", "1 for s < 6", "everywhere that it should hold"),
        ("chocolate/1.b.v", "Victor: not wrong", "cannot read"),
        ("racing/4.3", "Yes, or no maybe", "cannot read"),
        ("campus/2.d", "It should not decrease", "cannot read"),
        ("chocolate/3.c.ii", "one: rising, then levelling off", "cannot read"),
    ],
)
def test_what_is_wrong_or_in_doubt_earns_nothing(name, typed, why):
    entry = check(name, typed)
    assert entry.score == 0 and why in entry.feedback


@pytest.mark.parametrize(("head", "tail"), [(" max_a Q", ", a"), (" max(Q", ", a')"), ("U*", "")])
def test_an_optimal_utility_may_be_a_best_q(head, tail):
    assert credit("campus/4.d", "Q(NC, Down): Q = " + DOWN.format(*[head, tail] * 3)) == 0.5


def test_entries_may_be_named_one_by_one():
    assert credit("racing/2.1", "- P(Done | 4, Move) = 1") == credit("racing/2.1", "- 4, Move, Done, 1") > 0
    assert credit("chocolate/1.b.i", "V1(3): 1\nV1(4): 2") == credit("chocolate/1.b.i", "V1: {3: 1, 4: 2}")
    assert "22 of 24 entries missing" in check("chocolate/1.b.i", "V1(3): 1\nV1(4): 2").feedback


def test_reasons_after_a_choice_reach_staff():
    checks = grade("racing", "racing/4.3: Yes, since the last evaluation was of it").checks
    assert any("> Yes, since the last" in entry.feedback for entry in checks)

"""Right answers as students word them."""

import pytest

from autograder.written.reading.kinds import read
from autograder.yaml_text import load
from reference.sheets.answers import Choice, Number, yes_no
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
    assert mark_of(Number(7), "-1 + 0.5 x 16").credit == 1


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

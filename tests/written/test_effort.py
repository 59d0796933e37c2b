"""Answers that take no work earn nothing."""

from fractions import Fraction as F

import pytest

from tests.written.support import check, credit, grade, key_of, marked

ZEROS = "{V1: 0 0 0 0 0 0 0 0, V2: 0 0 0 0 0 0 0 0, V3: 0 0 0 0 0 0 0 0}"


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("chocolate/1.b.i", ZEROS),
        ("chocolate/1.b.i", ZEROS.replace("0", "1")),
        ("chocolate/1.b.i", "V1: 0 0 0 0 0 0 0 0"),
        ("racing/2.4", "Stop Stop Stop Stop Stop"),
        ("racing/3.1", str({row: [0 if row[0] == "V" else "Move"] * 5 for row in key_of("racing")["3.1"]})),
        ("campus/3.c", "answer: {U1: [0, 0], pi1: [search, recharge], U2: [0, 0], pi2: [search, recharge]}"),
        ("samples/9.3", "[0, 1, 10]"),
        ("samples/4.a", "[1, 0, 8, 10, 10]"),
    ],
)
def test_filler_and_near_copies_earn_nothing(name, typed):
    assert check(name, typed).verdict == "wrong_answer"


@pytest.mark.parametrize("rows", [ZEROS, ZEROS.replace("V1: 0 0 0 0", "V1: 0 0 1 2")])
def test_nothing_follows_from_rows_of_zeros(rows):
    written = grade("chocolate", f"chocolate/1.b.i: {rows}\nchocolate/1.b.ii: yes")
    assert marked(written)["chocolate/1.b.ii"].score == 0


def test_weights_still_follow_from_a_slip_in_the_difference():
    assert credit("samples/9.3", "[-10, -4, -5]") == F(2, 3)


@pytest.mark.parametrize("threshold", ["0.495", "0.505", "0.4999"])
def test_an_exact_threshold_allows_no_rounding(threshold):
    assert credit("chocolate/1.c.i", f"answer: gamma > {threshold}") == 0


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("racing/2.5", "policy: Stop Stop Stop Stop Stop"),
        ("samples/2.3", "CW CW CW"),
        ("samples/2.3", "CW CW CCW"),
        ("samples/1.a", "[1, 1, 1, '']"),
        ("racing/2.6", "V: 9 9 9 9 9 8\npolicy: Move Move Move Move Move Move"),
    ],
)
def test_a_guess_earns_nothing_however_near_it_comes(name, typed):
    assert check(name, typed).verdict == "wrong_answer"


def test_a_constant_that_took_work_is_a_slip():
    assert credit("samples/9.2", "[11, 11, 11]") == F(2, 3)

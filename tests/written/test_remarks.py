"""The reader never changes an answer: a remark is set aside, and other text is read whole or refused."""

import json
import random
from fractions import Fraction as F

import pytest

from autograder.assignment.sheets import worked_sheets
from autograder.library.sheets import NAMES
from autograder.written import files
from autograder.written.answers import Choice, NumberAnswer, Selection
from autograder.written.marking.model import Context
from autograder.written.reading import read_answers
from tests.written.support import built_in, changes, check, credit, mark_of

RIGHT = [
    ("chocolate/2.a.i", "4.4 with gamma = 0.9"),
    ("chocolate/2.a.i", "4.4 (gamma = 0.9) because max Q = 6"),
    ("chocolate/2.a.i", "Q(3, left) = 4.4, where gamma = 0.9"),
    ("chocolate/2.a.i", "4.4 (-1 + 5.4)"),
    ("chocolate/2.a.i", "4.4 [2 d.p.] (rounded)"),
    ("chocolate/2.a.i", "-1 + 0.9 (4 + 2)"),
    ("chocolate/2.a.i", "Q = -1 + 0.9 V(2) = 4.4"),
    ("campus/2.c", "0.871 since gamma^5 = 0.5"),
    ("campus/3.a", "number of policies = 9"),
    ("chocolate/3.b.iii", "0.272/0.572 = ~0.476"),
    ("chocolate/3.b.iii", "0.272/0.572 ~= 0.476"),
    ("samples/6.d", "F (off-policy)"),
    ("samples/6.d", "false (it is true of SARSA)"),
    ("samples/7.e", "b, d (a never explores)"),
    ("samples/7.e", "(b) and (d)"),
    ("samples/7.e", "b (random), d (decays)"),
    ("chocolate/2.a.i", "4.4 (since -1 + 0.9*6)"),
    ("chocolate/2.b.ii", "none, since a slip never helps"),
    ("shaping/1.b.vi", "1 (gamma = 1)"),
    ("shaping/1.b.i", "p (2 - p)"),
    ("shaping/1.b.i", "1 - (1-p)^2 (2p - p^2)"),
    ("shaping/1.b.i", "1 - (1-p) (1-p)"),
    ("shaping/1.b.i", "1 - (1-p)^2 = 2p - p^2"),
    ("shaping/1.b.vii", "s < 6: R (towards the goal)\ns > 6: L because it overshot"),
    ("chocolate/3.c.iv", "sum_x sum_y PX(x) PY(y) [y > x]"),
    ("chocolate/3.b.i", "S -> H -> P (a chain)"),
    ("samples/3.a", "8 -2 4 -10 10 (all visited once)"),
    ("samples/3.a", "A = 8, B = -2, C = 4, D = -10, E = 10 since gamma = 1"),
    ("samples/3.a", "[8, -2, 4, -10, 10] with gamma = 1"),
]
UNREADABLE = [
    ("shaping/1.b.ii", "1-q^k where q = 1-p"),
    ("shaping/1.b.ii", "1-q^k for q = 1-p"),
    ("shaping/1.b.ii", "1 - p^k = 1 - (1-p)^k"),
    ("shaping/1.b.vi", "0 as gamma = 1"),
    ("shaping/1.b.vi", "0 - gamma = 1"),
    ("shaping/1.b.vi", "diverges given gamma = 1"),
    ("chocolate/2.a.i", "5 for gamma = 4.4"),
    ("chocolate/2.a.i", "Q = 5 gamma = 4.4"),
    ("chocolate/2.a.i", "2.2 (2)"),
    ("chocolate/2.a.i", "5 @ gamma = 4.4"),
    ("chocolate/2.a.i", "5 — max Q = 4.4"),
    ("samples/7.e", "b because it explores, d because it decays"),
    ("campus/1.b", "HP: -0.4 + 0.05 U(CS) + 0.1 U(HP) gamma = 0.5"),
    ("chocolate/2.a.i", "4.4 (or 5)"),
    ("chocolate/2.a.i", "44 e-1"),
    ("chocolate/2.a.i", "1,500"),
    ("chocolate/2.a.i", "2 + 2,400"),
    ("chocolate/1.c.i", "gamma > 0.5 or 1"),
    ("samples/3.a", "A = 8 since it exits, B = -2"),
]


@pytest.mark.parametrize(("name", "typed"), RIGHT)
def test_a_remark_is_set_aside(name, typed):
    assert credit(name, typed) == 1


@pytest.mark.parametrize(("name", "typed"), UNREADABLE)
def test_what_could_be_read_in_two_ways_is_unreadable(name, typed):
    assert check(name, typed).verdict == "unreadable"


def test_the_number_in_a_remark_is_not_the_answer():
    assert check("shaping/1.b.vi", "0 since gamma = 1").verdict == "wrong_answer"


def test_a_remark_in_one_cell_spares_the_others():
    assert credit("chocolate/1.d.ii", "improved: {2: b1 (tie with stop)}") == credit(
        "chocolate/1.d.ii", "improved: {2: b1}"
    )
    assert "cannot read" not in check("chocolate/1.d.ii", "improved: {2: b1 (tie with stop)}").feedback


def test_a_thousands_comma_is_doubted_inside_braces_too():
    assert "1 of 5 entries could not be read" in check("samples/3.a", "{A: 1,500, B: -2}").feedback
    assert mark_of(NumberAnswer(F(871, 1000)), "0,871").credit == 1


def test_an_option_may_look_like_a_remark():
    options = ["TD", "TD(0)", "Q-learning", "Q-learning with replay"]
    for option in options:
        for typed in option, f"{option.lower()} (see above)", f"{option} because it bootstraps":
            assert [mark_of(Choice(options, [each]), typed).credit for each in options] == [
                each == option for each in options
            ]
    assert mark_of(Selection(options, options[1::2]), "td (0), q-learning with replay").credit == 1


def remark(source, key):
    """Words, numbers and equations, the right answer among them."""
    number = source.choice(["0", "1", "2", "0.9", "1/2", "-1", "10"])
    name = source.choice(["gamma", "p", "k", "q", "s", "n", "t", "x", "V(A)", "gamma^5"])
    words = source.choice(["see above", "off-policy", "it converges", "by symmetry", "no tie", "yes", "a"])
    said = source.choice(
        [f"{name} = {number}", f"{name} = {key}", f"{name} > {number}", words, f"{words}, {name} = {number}"]
    )
    if source.random() < 0.3:
        return source.choice([" ({})", " [{}]", " ({})."]).format(source.choice([said, said, number]))
    # Only the first four open a remark. After the others, the text must be understood whole or refused.
    opener = source.choice(["because", "since", "where", "with", "as", "given", "using"])
    return f"{source.choice(['', ','])} {opener} {said}"


def with_remark(typed, source, key):
    """After one value or line of the answer."""
    if isinstance(typed, str):
        return typed + remark(source, key if isinstance(key, str) else "1")
    place = source.choice(list(typed) if isinstance(typed, dict) else range(len(typed)))
    changed = typed.copy()
    changed[place] = with_remark(typed[place], source, key.get(place) if isinstance(key, dict) else None)
    return changed


@pytest.mark.parametrize("sheet", NAMES)
def test_no_remark_changes_the_mark_of_any_part(sheet):
    source, kept, tried = random.Random(sheet), 0, 0
    parts = files.parts_of(worked_sheets(built_in(sheet)))
    context = Context(lambda label, carry: parts[f"{sheet}/{label}"].answer.own(), reveal=False)

    def marked(name, typed):
        forms = {name: files.part_form(parts[name])}
        reading = read_answers(json.dumps({name: typed}).encode(), forms).parts[name].answer
        return parts[name].answer.mark(reading, context).credit, bool(reading.problems)

    for name, part in parts.items():
        if not part.answer or part.answer.form()["kind"] == "function":
            continue
        key = part.answer.typed()
        wrong = list(changes(part.answer.form(), key, part.answer.json()))
        for _ in range(6):
            typed = with_remark(key, source, key)
            earned, is_unreadable = marked(name, typed)
            assert earned == 1 or is_unreadable, (name, typed)
            kept, tried = kept + (earned == 1), tried + 1
            if bad := source.choice(wrong):
                typed = with_remark(bad, source, key)
                assert marked(name, typed)[0] < 1, (name, typed)
    assert kept > tried / 2

from fractions import Fraction as F

import pytest

from autograder.library.sheets import sheet_named
from autograder.questions import td_updates
from autograder.written.answers import NumberAnswer, PolicyAnswer, TableAnswer
from autograder.written.sheets.model import ParameterError, Part, Question, Section, Sheet
from autograder.written.sheets.quality import faults, standard
from autograder.written.sheets.randomness import Random
from autograder.written.sheets.variants import student_variant, work_sheet

RACING = sheet_named("racing")


def test_the_random_source_is_pinned():
    random = Random("spring", "racing")
    assert [random.integer(0, 999) for _ in range(4)] == [919, 807, 119, 198]
    assert random.shuffled("abcde") == ["c", "e", "d", "b", "a"]


def test_an_email_counts_trimmed_and_in_any_case():
    assert student_variant("s", " Ada@Example.EDU\t") == student_variant("s", "ada@example.edu")
    assert student_variant("s", "ada@example.edu") != student_variant("t", "ada@example.edu")


def test_an_override_is_exact_and_the_key_follows():
    sheet = work_sheet(RACING, None, {"low_gamma": "0.2"})
    assert sheet.parts["racing/2.5"].answer.json()["V"]["0"] == "3/5"  # 0.2 * (2 + 3 + 4) / 3


def test_an_override_stays_in_a_variant():
    assert {work_sheet(RACING, variant, {"limit": 7}).parameters["limit"] for variant in "abc"} == {7}


def test_an_entry_of_a_mapping_can_be_changed_alone():
    sheet = work_sheet(sheet_named("samples"), None, {"td_values": {"B": "1/2"}})
    assert sheet.parameters["td_values"] == {"A": 1, "B": F(1, 2), "C": 8, "D": 10, "E": 10}


@pytest.mark.parametrize(
    ("overrides", "says"),
    [
        ({"gama": 1}, "no parameter 'gama'. There are: equation_order, moves"),
        ({"limit": "6.5"}, "limit must be a whole number"),
        ({"low_gamma": "high"}, "low_gamma must be a number such as"),
        ({"low_gamma": "1/0"}, "low_gamma must be a number such as"),
        ({"low_gamma": 2}, "low_gamma must be at least 0 and below 1"),
        ({"moves": 3}, "moves must be a list"),
        ({"moves": [2, "x"]}, r"moves\[2\] must be a number"),
        ({"moves": [2, 9]}, "each of moves must be from 1 to 5"),
        ({"first_policy": ["Fly"]}, "a list of Move and Stop"),
    ],
)
def test_a_bad_override_is_named(overrides, says):
    with pytest.raises(ParameterError, match=says):
        work_sheet(RACING, None, overrides)


def asking(answer):
    return [Section("", [], [Part("1", [], answer)])]


def td(alpha):
    return td_updates({"s": 2, "t": 8}, [("s", "go", -2, "t", False)], alpha, F(1, 2) + F(1, 4)).answer


@pytest.mark.parametrize(
    ("original", "drawn", "says"),
    [
        (NumberAnswer(F(1, 3)), NumberAnswer(F(1, 997)), "denominator of 997"),
        (TableAnswer.of({1: 1}), TableAnswer.of(dict.fromkeys(range(9), 1)), "much longer"),
        (PolicyAnswer({1: "a", 2: "b"}, "abc"), PolicyAnswer({1: "ac", 2: "b"}, "abc"), "a tie"),
        (
            PolicyAnswer({1: "a", 2: "b"}, "ab"),
            PolicyAnswer({1: "a", 2: "a"}, "ab"),
            "same action everywhere",
        ),
        (TableAnswer.of({1: 1}, printed={1: 1}), TableAnswer.of({1: 2}, printed={1: 2}), "can be copied"),
        (td(F(1, 4)), td(F(1, 2)), "would let alpha-weights-swapped through"),
    ],
)
def test_a_draw_that_is_the_worse_question_is_rejected(original, drawn, says):
    (fault,) = faults(asking(drawn), standard(asking(original)))
    assert says in fault


def test_ranges_that_allow_no_good_variant_say_so():
    question = Question(
        "q",
        lambda given: asking(NumberAnswer(F(1, given["n"]))),
        {"n": 2},
        lambda random: {"n": random.integer(500, 600)},
    )
    with pytest.raises(ParameterError, match=r"no good variant of 'q'.*denominator.*Widen its ranges"):
        work_sheet(Sheet("s", "S", [question]), "spring")

"""What a key prints can be rounded as the handout says, and still earn the marks."""

import re
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal

import pytest

from autograder.assignment import load_assignment
from autograder.assignment.sheets import worked_sheets
from autograder.documents import render
from autograder.documents.content import Document
from autograder.library.sheets import NAMES
from autograder.papers.assignment import handout, key
from autograder.papers.sheets import sheet_blocks
from autograder.written.answers import NumberAnswer
from autograder.written.sheets.model import Part, Prose, Section, WorkedSheet
from tests.written.support import mark_of


def words(document, name):
    assignment = load_assignment(name)
    return " ".join(render(document(assignment, worked_sheets(assignment)), "text").decode().split())


@pytest.mark.parametrize("name", NAMES)
def test_every_decimal_of_an_answer_can_be_rounded_either_way(name):
    sheets = [worked_sheets(load_assignment(name), variant)[0] for variant in (None, "a", "b")]
    parts = [part for sheet in sheets for part in sheet.parts.values() if part.answer]
    numbers = [piece for part in parts for piece in part.answer.pieces() if isinstance(piece, NumberAnswer)]
    assert numbers
    for number in numbers:
        for printed in re.findall(r"approx (-?\d+\.\d+)", number.shown()[0] + number.in_table()):
            for rounding in (ROUND_HALF_UP, ROUND_HALF_EVEN):
                typed = Decimal(printed).quantize(Decimal(10) ** -number.places, rounding)
                assert mark_of(number, str(typed)).credit == 1, (printed, typed)


def test_the_working_prints_no_misleading_half():
    assert "0.259496" in words(key, "chocolate") and "0.2595 " not in words(key, "chocolate")
    assert not re.search(r"-0\.565\b", words(key, "campus"))


@pytest.mark.parametrize("name", NAMES)
def test_every_handout_states_its_places(name):
    assert "rounded to at least 2 decimal places, unless its part says otherwise" in words(handout, name)


def test_a_part_that_needs_more_places_says_so():
    part = words(handout, "samples").partition("samples/5.a")[2].partition("samples/6.a")[0]
    assert "to at least 3 decimal places" in part


def test_a_key_has_no_empty_rubric_and_no_plural_of_one():
    parts = [
        Part("1", ["Why?"], prose=Prose(["Because."], [])),
        Part("2", ["How much?"], NumberAnswer(1, places=1)),
    ]
    blocks = sheet_blocks(
        WorkedSheet("s", "S", [], [Section("", [], parts)], {}), answers=True, level=1, places=2
    )
    text = render(Document("", blocks), "text").decode()
    assert "Rubric" not in text and "at least 1 decimal place." in text

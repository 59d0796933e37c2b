"""What must hold of all five sheets, in the original and in variants."""

import json
import re
from collections import Counter
from hashlib import sha256
from pathlib import Path

import pytest
import yaml

from autograder.assignment.sheets import worked_sheets
from autograder.documents import render
from autograder.grading import grade_submission
from autograder.library.sheets import NAMES, sheet_named
from autograder.papers.assignment import handout, key
from autograder.written import files
from autograder.written.answers import Formula, NumberAnswer
from autograder.written.sheets.variants import plain_parameters, student_variant, work_sheet
from tests.slow import slow_for
from tests.written.support import built_in, changes, grade, marked, visible

PINNED = json.loads(Path(__file__).with_name("pinned_variants.json").read_text())
every_sheet = pytest.mark.parametrize("name", NAMES)


def test_the_keys_cover_all_107_parts():
    entries = {}
    for name in NAMES:
        entries |= json.loads(json.dumps(files.json_key(worked_sheets(built_in(name)))))
    assert Counter(entry["graded_by"] for entry in entries.values()) == {
        "machine": 70,
        "both": 20,
        "staff": 17,
    }
    assert all(entry["answer"] is not None and entry["question"] for entry in entries.values())
    assert all(entry["working"] or entry["model_answer"] for entry in entries.values())
    assert all(entry["rubric"] for entry in entries.values() if entry["graded_by"] != "machine")


@every_sheet
def test_the_key_alone_earns_every_machine_point(name, tmp_path):
    sheets = worked_sheets(built_in(name))
    (tmp_path / "answers.yaml").write_text(files.full_answers(sheets), encoding="utf-8")
    result = grade_submission(tmp_path, built_in(name))
    parts = files.parts_of(sheets).values()
    assert result.score == sum(part.machine_points for part in parts) > 0
    assert result.score + result.staff_points == sum(part.points for part in parts)


@every_sheet
def test_the_template_is_read_without_complaint_and_earns_nothing(name):
    template = files.answers_template(worked_sheets(built_in(name)))
    written = grade(name, template)
    assert yaml.safe_load(template).keys() == files.forms(worked_sheets(built_in(name))).keys()
    assert not written.notes
    assert {check.verdict for check in marked(written).values()} == {"missing"}


def test_nothing_that_students_are_given_spells_out_an_answer():
    root = Path(files.__file__).parents[2]
    sources = [
        *root.glob("autograder/written/reading/*.py"),
        *root.glob("autograder/written/kinds/*/form.py"),
        *root.glob("autograder/written/expressions/*.py"),
    ]
    sheets = [sheet for name in NAMES for sheet in worked_sheets(built_in(name))]
    given = [path.read_text(encoding="utf-8") for path in [*sources, root / "docs/answers.md"]]
    template = re.sub(r"(?m)^# \[.*", "", files.answers_template(sheets))  # Less the questions' own words.
    text = "".join([*given, template, json.dumps(files.forms(sheets))]).replace(" ", "")
    answers = [
        part.answer
        for part in files.parts_of(sheets).values()
        if isinstance(part.answer, NumberAnswer | Formula)
    ]
    spellings = {each.replace(" ", "") for answer in answers for each in (answer.typed(), answer.json())}
    assert len(spellings) > 20
    assert [each for each in spellings if len(each) > 3 and each in text] == []


@pytest.mark.parametrize("name", slow_for(NAMES, "racing", "chocolate"))
def test_changing_any_value_loses_points(name):
    for each, part in files.parts_of(worked_sheets(built_in(name))).items():
        if part.answer and part.answer.form()["kind"] != "function":
            wrong = list(changes(part.answer.form(), part.answer.typed(), part.answer.json()))
            assert wrong, each
            for typed in wrong:
                check = marked(grade(name, json.dumps({each: typed}), only=[each]))[each]
                assert check.verdict in ("partial", "wrong_answer"), (each, typed)


@every_sheet
def test_what_is_visible_does_not_depend_on_the_key(name):
    """One file is read under two sets of numbers with the same forms, and is right under only one."""
    original = worked_sheets(built_in(name))
    forms, other = files.forms(original), built_in(name)._replace(variant="spring")
    same = [each for each, form in files.forms(worked_sheets(other)).items() if form == forms[each]]
    text = json.dumps(
        {
            each: part.answer.typed()
            for each, part in files.parts_of(original).items()
            if part.answer and each in same
        }
    )
    right, wrong = grade(name, text, only=same), grade(other, text, only=same)
    assert sum(check.score for check in wrong.checks) < sum(check.score for check in right.checks)
    assert visible(right) == visible(wrong)
    assert [c for c in right.checks if c.visibility == "visible"] == [
        c for c in wrong.checks if c.visibility == "visible"
    ]


@every_sheet
@pytest.mark.parametrize("variant", ["spring", "fall", "2031"])
def test_a_variant_has_new_numbers_and_its_key_earns_full_marks(name, variant):
    assignment = built_in(name)._replace(variant=variant)
    sheets, original = worked_sheets(assignment), worked_sheets(built_in(name))
    assert sheets[0].parts.keys() == original[0].parts.keys()
    assert sheets[0].parameters != original[0].parameters
    checks = marked(grade(assignment, files.full_answers(sheets)))
    assert {each for each, check in checks.items() if check.score < check.points} == set(
        files.functions_of(sheets)
    )
    for document in (handout, key):
        assert render(document(assignment, sheets), "text") != render(document(assignment, original), "text")


def digest(parameters):
    return sha256(json.dumps(plain_parameters(parameters), sort_keys=True).encode()).hexdigest()[:16]


@every_sheet
def test_variants_never_change_between_releases(name):
    """Students have been given these numbers. A failure here is a fault in the change, not in the file."""
    sheet = sheet_named(name)
    drawn = {
        email: digest(work_sheet(sheet, student_variant("seed", email)).parameters) for email in PINNED[name]
    }
    assert drawn == PINNED[name]


@every_sheet
def test_the_original_numbers_can_be_typed_back_as_overrides(name):
    sheet = sheet_named(name)
    assert work_sheet(sheet, None, plain_parameters(sheet.parameters)).parameters == sheet.parameters

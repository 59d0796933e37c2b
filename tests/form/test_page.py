"""answers.html, opened from a file in a real browser."""

import json
import random
from dataclasses import replace
from fractions import Fraction as F
from pathlib import Path

import pytest
import yaml
from playwright.sync_api import expect

from autograder.assignment.sheets import worked_sheets
from autograder.documents.content import literal
from autograder.form import answer_page
from autograder.library.sheets import NAMES
from autograder.written import files
from autograder.written.answers import (
    Choice,
    NumberAnswer,
    PolicyAnswer,
    Selection,
    TableAnswer,
    TransitionsAnswer,
)
from autograder.written.grading import WrittenRules, embedded_code, mark_sheets
from autograder.written.reading import read_answers
from autograder.written.sheets.model import Part, Prose, Section, WorkedSheet
from tests.browser import PHONE
from tests.form.filling import answer_all, entered, named, open_file, paste, saved, write_page
from tests.problems.conftest import Homework
from tests.slow import slow_for
from tests.written.support import built_in, grade, marked

WRITE_AGAIN = "(boxes) => boxes.forEach((box) => box.dispatchEvent(new Event('input')))"


@pytest.fixture
def racing(page, tmp_path):
    page.goto(write_page(tmp_path, "racing").as_uri())
    return page


def own_sheet(*answers, prompt="Answer."):
    parts = [Part(str(i), [prompt], answer) for i, answer in enumerate(answers, 1)]
    return [WorkedSheet("own", "Own", [], [Section("", [], parts)], {})]


def show(page, folder, sheets, title="Own"):
    (folder / "own.html").write_bytes(answer_page(title, sheets, "own"))
    page.goto((folder / "own.html").as_uri())


def lost(sheets, text):
    written = mark_sheets(sheets, text.encode(), WrittenRules())
    assert not written.notes
    return {check.name for check in written.checks if check.score < check.points}


@pytest.mark.parametrize("name", slow_for(NAMES, "racing", "chocolate"))
def test_a_whole_sheet_earns_full_marks_through_the_controls(page, tmp_path, name):
    sheets = worked_sheets(built_in(name))
    page.goto(write_page(tmp_path, name).as_uri())
    answer_all(page, sheets)
    assert page.locator("#verdict").inner_text() == "Nothing is blank."
    before, text = entered(page), saved(page)
    functions = files.functions_of(sheets)
    assert lost(sheets, text) == functions.keys()  # They are marked by running what is taken out here.
    assert all(each.source.strip() in embedded_code(sheets, text.encode()) for each in functions.values())
    values = yaml.safe_load(text)
    for each, part in files.parts_of(sheets).items():
        if part.prose:
            prose = values[each]["reasoning"] if part.answer else values[each]
            assert prose == f"My reasons: see # {each}\n\n- so\n"

    page.reload()
    assert entered(page) == before
    page.evaluate("localStorage.clear()")
    page.reload()
    assert entered(page) == []
    open_file(page, text)
    assert entered(page) == before and saved(page) == text

    open_file(page, files.full_answers(sheets))
    assert page.get_by_text("The controls cannot show this").count() == 0
    assert page.locator("#verdict").inner_text() == "Nothing is blank."
    page.set_viewport_size(PHONE)
    expect(page.locator("html")).to_have_js_property("scrollWidth", PHONE["width"])


def test_what_no_control_can_show_is_kept(racing):
    text = (
        "My homework\nracing/9.9: lost?\n# Ask the TA.\nracing/2.2: R(s, Stop, Done) = s\n"
        "racing/2.4:\n  # Checked twice.\n  0: M\n  2: move\nracing/4.3: yes\nracing/4.3: no\n"
    )
    open_file(racing, text.replace("\n", "\r\n").encode("utf-16"))
    assert saved(racing) == text
    named(racing, "racing/2.4, 3").select_option("Stop")
    named(racing, "racing/2.2: use the controls instead").click()
    after = saved(racing)
    for words in (
        "My homework",
        "9.9: lost?",
        "# Ask the TA.",
        "= s\n",
        "# Checked twice.",
        "0: M,",
        "4.3: no",
    ):
        assert words in after
    assert marked(grade("racing", after))["racing/2.4"].score == F(3, 5)


def test_opening_a_file_loses_no_unsaved_answer(racing):
    named(racing, "racing/1.7").fill("my formula")
    open_file(racing, "just words")
    assert named(racing, "racing/1.7").input_value() == "my formula"
    open_file(racing, json.dumps({"racing/1.7": "another"}))
    assert named(racing, "racing/1.7").input_value() == "another" and "my formula" in saved(racing)
    racing.locator("#undo").click()
    assert named(racing, "racing/1.7").input_value() == "my formula"


def test_drafts_are_apart_and_two_tabs_agree(racing, tmp_path):
    other = racing.context.new_page()
    other.goto(racing.url)
    named(racing, "racing/1.7").fill("first")
    expect(named(other, "racing/1.7")).to_have_value("first")
    named(other, "racing/1.1").fill("second")
    expect(named(racing, "racing/1.1")).to_have_value("second")
    racing.reload()
    assert [value for _, _, value in entered(racing)] == ["second", "first"]
    racing.goto(write_page(tmp_path, "racing", "ada@example.edu").as_uri())
    assert entered(racing) == [] and yaml.safe_load(saved(racing))["student"] == "ada@example.edu"
    open_file(racing, "student: bob@example.edu\nracing/4.3: no")
    assert "numbers of bob@example.edu" in racing.locator("#warning").inner_text()


def test_cells_are_pasted_and_copied_down(racing):
    paste(racing, "racing/2.3, V0, 0", "\t0\t2\t3\t4\t5\r\nV1\t0\t2\t3\t4\t5\r\nV2\t3\t3\t3\t4\t5\r\n")
    paste(racing, "racing/2.3, V0, 0", "0\t0\t0\t0\t0\t9")
    assert "1 of the cells did not fit" in racing.locator("#status").inner_text()
    paste(racing, "racing/2.3, V3, 0", "3,33\t3\t3\t4\t5")
    named(racing, "racing/2.3: copy V3 down to V4").click()
    paste(racing, "racing/2.4, 0", "move\nMove\nstop\nStop\nStop")
    paste(
        racing,
        "racing/2.2, row 1, state",
        "s\ta\ts'\tR\n" + "\n".join(f"{s}\tstop\tDone\t{s}" for s in "234"),
    )
    named(racing, "racing/2.2, row 3, copy down").click()
    named(racing, "racing/2.2, row 4, state").select_option("5")
    named(racing, "racing/2.2, row 4, reward").fill("5")
    named(racing, "racing/2.2, row 1, remove").click()
    racing.locator("#undo").click()
    right = [name for name, check in marked(grade("racing", saved(racing))).items() if check.score == 1]
    assert right == ["racing/2.2", "racing/2.3", "racing/2.4"]


def test_it_works_by_keyboard_and_says_what_is_blank(racing):
    named(racing, "racing/2.3, V0, 0").focus()
    for key in ["0", "Tab"] * 5:
        racing.keyboard.press(key)
    assert "racing/2.3: 20 blank" in racing.locator("#blanks").inner_text()
    named(racing, "racing/4.2").focus()
    racing.locator("#next").press("Enter")
    racing.keyboard.press("Space")
    assert entered(racing)[-1][1:] == ["yes", "yes"]
    racing.keyboard.press("Delete")
    assert len(entered(racing)) == 5
    assert racing.locator("main :is(input, select, textarea):not([aria-label], label > *)").count() == 0


def test_values_and_arrows_are_entered_on_the_grid(page, tmp_path):
    layout, moves = [["a", "b", "goal"], ["c", None, "d"]], ["N", "E", "S", "W", "exit"]
    ways = {"up": "N", "right": "E", "down": "S", "left": "W"}
    best = {"a": ["E"], "b": ["E"], "c": ["N", "W"], "d": ["exit"]}
    sheets = own_sheet(
        TableAnswer.of({"a": 1, "b": 2, "c": F(1, 3), "d": 4}, layout=layout),
        PolicyAnswer(best, moves, aliases=ways, layout=layout),
        PolicyAnswer(best, moves, every=True, aliases=ways, layout=layout),
    )
    show(page, tmp_path, sheets)
    assert page.locator(".grid .wall").count() == 3 and page.locator('[data-arrow="↑"]').count() == 8
    answer_all(page, sheets)
    paste(page, "own/1, a", "1\t2\t0\n0.33\tX\t4")
    assert lost(sheets, saved(page)) == set()


def test_any_name_can_be_chosen_and_stays_text(page, tmp_path):
    names = [
        "a",
        "b",
        "a, b",
        "-",
        "null",
        "</script><img src=x>",
        'say "hi": #1',
        "[0, 1)",
        "__proto__",
        "{x: 1,5}",
    ]
    sheets = own_sheet(
        Selection(names, names[2:]),
        *(Choice(names, [name]) for name in names),
        TableAnswer({name: {name: Choice(names, [name])} for name in names}),
        TransitionsAnswer({(name, name, name): i for i, name in enumerate(names, 1)}, names, names),
        prompt=literal(names[5]),
    )
    show(page, tmp_path, sheets, names[5])
    answer_all(page, sheets)
    before = entered(page)
    assert lost(sheets, saved(page)) == set() and page.locator("img").count() == 0
    page.reload()
    assert entered(page) == before


def test_any_prose_survives_a_reload_and_reaches_staff(page, tmp_path):
    texts = [
        "  indented\nown/2: no",
        "a\tb: c # d\n\n# e\n```\n| f |",
        "\"'\\ é\u2028😀",
        "</textarea><b>",
        "- x\n   - y",
        "ratio:2\n\tso",
    ]
    parts = [Part(str(i), ["Why?"], prose=Prose([], [])) for i in range(len(texts))]
    sheets = [WorkedSheet("own", "Own", [], [Section("", [], parts)], {})]
    show(page, tmp_path, sheets)
    for i, text in enumerate(texts):
        named(page, f"own/{i}").fill(text)
    page.reload()
    assert [named(page, f"own/{i}").input_value() for i in range(len(texts))] == texts
    checks = mark_sheets(sheets, saved(page).encode(), WrittenRules()).checks[1:]
    assert ["".join(check.answer.split()) for check in checks] == ["".join(text.split()) for text in texts]


def test_print_cuts_off_nothing(racing, tmp_path):
    from pypdf import PdfReader

    named(racing, "racing/1.1").fill("word " * 400 + "LASTWORD")
    named(racing, "racing/2.3, V0, 0").fill("1 + 2 + 3 + 4 + 5 + 6 + 777")
    racing.pdf(path=tmp_path / "out.pdf")
    printed = "".join(each.extract_text() for each in PdfReader(tmp_path / "out.pdf").pages)
    assert "LASTWORD" in printed and "777" in printed and "Next blank" not in printed


def test_the_page_does_not_depend_on_the_answers():
    edges = TransitionsAnswer({("a", "go", "b"): 1}, ["a", "b"], ["go"])
    one = own_sheet(
        NumberAnswer(3),
        Selection("xyz", "x"),
        edges,
        TableAnswer({"V1": {"a": 7}}, spare={"V2": {"a": 0}, "V3": {"a": 0}}),
    )
    other = own_sheet(
        NumberAnswer(F(1, 7)),
        Selection("xyz", "yz"),
        replace(edges, entries={("a", "go", "a"): F(1, 2), ("b", "go", "b"): 1}),
        TableAnswer({"V1": {"a": 1}, "V2": {"a": 2}}, spare={"V3": {"a": 0}}),
    )
    assert answer_page("Own", one, "own") == answer_page("Own", other, "own")


def test_writing_an_opened_answer_again_never_changes_how_it_is_read(racing):
    """The page's YAML and the grader's must agree, on files with slips in them too."""
    sheets, source = worked_sheets(built_in("racing")), random.Random(1)
    forms, full = files.forms(sheets), files.full_answers(sheets)
    noise = [*"\n :,-[]{}|>'\"#&*!?", "\n  ", "\n  - ", ", ", ": ", " # ", "1,5", "none"]
    for _ in range(4):
        lines = full.split("\n")
        for i in source.sample([i for i, line in enumerate(lines) if line.startswith("  ")], 8):
            at = source.randint(lines[i].find(":") + 1 or 4, max(len(lines[i]), 4))
            lines[i] = lines[i][:at] + source.choice(noise).replace("\n", "\n  ") + lines[i][at:]
        open_file(racing, text := "\n".join(lines))
        racing.locator(".answer").evaluate_all(WRITE_AGAIN)
        before, after = (read_answers(each.encode(), forms).parts for each in (text, saved(racing)))
        for name in (name for name in forms if not before[name].answer.problems):
            assert after[name].answer.shown == before[name].answer.shown, text


def test_every_question_that_an_instructor_can_set_has_its_control(page, tmp_path):
    sheets = [Homework(Path(__file__).parents[1] / "problems/every_question.yaml", tmp_path).sheet]
    show(page, tmp_path, sheets)
    open_file(page, files.full_answers(sheets))
    assert page.get_by_text("The controls cannot show this").count() == 0
    page.locator(".answer").evaluate_all(WRITE_AGAIN)
    assert lost(sheets, saved(page)) == set()

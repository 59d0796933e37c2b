"""answers.yaml as people really save it, and as they break it."""

import json
import random
import subprocess
import sys

import pytest
import yaml

from autograder.assignment.sheets import worked_sheets
from autograder.written import answers, files
from autograder.written.reading import how_read, read_answers
from tests.written.support import built_in, grade, marked, visible

SHEETS = worked_sheets(built_in("racing"))
FULL = files.full_answers(SHEETS)
FORMS = files.forms(SHEETS)


def lost(content):
    return {name for name, check in marked(grade("racing", content)).items() if check.score < check.points}


def line_of(text, words):
    return text[: text.index(words)].count("\n") + 1


SAVED = {
    "crlf": FULL.replace("\n", "\r\n"),
    "cr": FULL.replace("\n", "\r"),
    "bom": FULL.encode("utf-8-sig"),
    "utf-16": FULL.encode("utf-16"),
    "windows-1252": ("# Zoë\n" + FULL).encode("cp1252", "replace"),
    "tabs": FULL.replace("\n    ", "\n\t\t").replace("\n  ", "\n\t"),
    "hard spaces": FULL.replace(" ", "\xa0"),
    "upper case": FULL.upper(),
    "lower case": FULL.lower(),
    "short ids": FULL.replace("\nracing/", "\n"),
    "document marks": f"---\n{FULL}\n...\n",
    "a title": f"Homework 3\n\n{FULL}",
    "a sign-off": f"{FULL}\nThanks!\n",
    "all indented": "  " + FULL.replace("\n", "\n  "),
    "under the sheet's name": "racing:\n" + FULL.replace("\nracing/", "\n").replace("\n", "\n  "),
    "no space after colons": FULL.replace(": ", ":"),
    "json": json.dumps(yaml.safe_load(FULL), indent=1),
    "another program's yaml": yaml.safe_dump(yaml.safe_load(FULL), default_flow_style=None),
    "markdown fence": f"```yaml\n{FULL}\n```\n",
    "decimal commas": FULL.replace("10/3", "3,33").replace("0.3\n", "0,3\n"),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_as_people_save_it_earns_the_same(how):
    assert lost(SAVED[how]) == set()


@pytest.mark.parametrize(
    "broken",
    [
        "[max_a Q(s, a)",
        '"max_a',
        "'max_a",
        "{a: ",
        "a: b: c",
        "*star",
        "@",
        "\x07",
        "| x",
        "9^9^9",
        "[" * 5000,
        "%",
        "- - ]",
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_one_broken_answer_costs_no_other_and_its_line_is_named(broken):
    text = FULL.replace("max_a Q(s, a)\n", broken + "\n")
    assert lost(text) == {"racing/1.7"}
    assert f"line {line_of(text, 'racing/1.7')}" in visible(grade("racing", text))


def test_a_broken_cell_costs_only_that_cell():
    entry = marked(grade("racing", FULL.replace("0: 10/3", "0: [10/3", 1)))["racing/2.3"]
    assert entry.score * 19 == 18


def test_a_cell_that_is_out_of_line_is_still_read():
    assert lost(FULL.replace("    0: 10/3", "     0: 10/3").replace("\nracing/2.4", "\n racing/2.4")) == set()


def test_a_colon_in_prose_reaches_staff_and_spares_the_answer():
    text = "racing/1.1: It says: the past\nis irrelevant\n"
    text += "racing/4.3:\n  answer: yes\n  reasoning: Simple: it is stable\n"
    written = grade("racing", text)
    staff = {check.name: check.feedback for check in written.checks if check.verdict == "needs_staff"}
    assert "> It says: the past\n> is irrelevant" in staff["racing/1.1"]
    assert "> Simple: it is stable" in staff["racing/4.3"]
    assert marked(written)["racing/4.3"].verdict == "correct"


def test_two_stray_quotes_do_not_swallow_the_parts_between_them():
    assert "racing/4.3" not in lost("racing/1.1: 'Tis\nracing/4.3: yes\nracing/1.2: the states'\n")


def test_an_unknown_id_is_reported_with_its_line():
    assert "line 2: 'racing/1.10' is not the id of a part" in visible(grade("racing", "\nracing/1.10: 3"))


def test_a_repeated_id_is_reported_and_is_no_second_guess():
    text = "racing/4.3: no\nracing/4.3: yes\nracing/4.4: yes\nracing/4.4:\n"
    written = grade("racing", text)
    assert "line 2: racing/4.3 is repeated; it is also on line 1" in visible(written)
    assert marked(written)["racing/4.3"].verdict == "unreadable"
    assert marked(written)["racing/4.4"].verdict == "correct"


def test_a_repeated_cell_is_no_second_guess():
    assert marked(grade("racing", "racing/2.4: {0: Stop, 0: Move}"))["racing/2.4"].score == 0


def test_an_alias_bomb_costs_only_its_part():
    bomb = "".join(f"  a{i + 1}: &a{i + 1} [*a{i}, *a{i}, *a{i}]\n" for i in range(25))
    assert lost(FULL.replace("max_a Q(s, a)\n", "\n  a0: &a0 [x]\n" + bomb)) == {"racing/1.7"}


def test_parallel_edges_cannot_build_an_endless_fraction():
    lines = "".join(f"  - 0, Move, 2, 1/{10**6 + i}^190\n" for i in range(5))
    assert "its sum is too long" in visible(grade("racing", f"racing/2.1:\n{lines}"))


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("#" * 600_000, "larger than 500 kB"),
        ("{\\rtf1 racing/4.3: yes}", "plain text"),
        ("just words", "part's id"),
    ],
    ids=["huge", "rtf", "words"],
)
def test_a_file_that_holds_no_answers_says_why(content, says):
    written = grade("racing", content)
    assert says in visible(written)
    assert not any(check.score for check in written.checks)


def test_terminal_escapes_stay_text():
    assert "\x1b" not in visible(grade("racing", 'racing/1.6: "\\e[2J"\n"\\e[1m": 1'))


@pytest.mark.parametrize("sheet", ["chocolate", "shaping", "campus"])
def test_fuzzed_files_are_always_graded(sheet):
    full = files.full_answers(worked_sheets(built_in(sheet)))
    source = random.Random(sheet)
    noise = [*"\n\t :,-[]{}|>'\"#&*!?()=^0", "\n  ", "\n- ", "none", "9^9^9", "1/0", "\x00", "é", "answer:"]
    for _ in range(6):
        text = list(full)
        for _ in range(source.choice([10, 100, 400])):
            at = source.randrange(len(text))
            text[at : at + source.randint(0, 3)] = source.choice(noise)
        written = grade(sheet, "".join(text))
        assert all(0 <= check.score <= check.points for check in written.checks)


def test_reading_needs_only_the_forms_as_json():
    answers = read_answers(FULL.encode(), json.loads(json.dumps(FORMS)))
    assert how_read(answers, FORMS) == grade("racing", FULL).checks[0]


def test_reading_imports_nothing_that_holds_an_answer():
    code = "import sys, autograder.written.reading; print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "autograder.written.reading" in modules
    assert not [
        name for name in modules if name.startswith(("reference", "autograder.written.marking", "numpy"))
    ]


def test_a_hash_in_a_sentence_is_not_a_comment():
    number = answers.NumberAnswer(4).form()
    forms = {"p/1": {"answer": None, "prose": True}, "p/2": {"answer": number, "prose": True}}
    forms["p/3"] = forms["p/1"]
    typed = (
        "p/1: It is the # of steps,\n  see rule #2\n# A comment # that stays one.\n"
        "p/2:\n  reasoning: By rule #3.\n  answer: 4 # roughly\n"
        "p/3: # later\n"
    )
    parts = read_answers(typed.encode(), forms).parts
    assert [part.prose for part in parts.values()] == [
        "It is the # of steps,\nsee rule #2",
        "By rule #3.",
        "",
    ]
    assert parts["p/2"].answer.shown == "4"

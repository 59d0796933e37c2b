"""Tables and lists in the shapes that people give them."""

from fractions import Fraction as F

import pytest

from autograder.written import files
from autograder.written.answers import Choice, PolicyAnswer, Selection, TableAnswer, TransitionsAnswer
from tests.written.support import check, credit, grade, key_of, mark_of, visible

RACING = key_of("racing")["2.3"]
LINES = [["s", *RACING["V0"]], *([name, *row.values()] for name, row in RACING.items())]


def drawn(lines, between, edge=""):
    return "\n".join(f"{edge} {between.join(line)} {edge}".strip() for line in lines)


TABLES = {
    "markdown": drawn([LINES[0], [":---:"] * 6, *LINES[1:]], " | ", "|"),
    "bars": drawn(LINES, " | "),
    "in a block": "|\n" + drawn(LINES, " | ", "|"),
    "no header": drawn(LINES[1:], " | "),
    "no corner": drawn([["", *LINES[0][1:]], *LINES[1:]], " | ", "|"),
    "from a spreadsheet": drawn([LINES[0][1:], *LINES[1:]], "\t"),
    "commas": drawn(LINES, ","),
    "spaces": drawn(LINES, "   "),
    "turned": drawn(zip(*LINES), " | ", "|"),
    "by columns": "\n".join(f"{s}: [{', '.join(rest)}]" for s, *rest in list(zip(*LINES))[1:]),
}


@pytest.mark.parametrize("shape", TABLES)
def test_a_table_in_any_shape(shape):
    assert credit("racing/2.3", TABLES[shape]) == 1
    assert not grade("racing", "racing/2.3:\n  " + TABLES[shape].replace("\n", "\n  ")).notes
    assert 0 < credit("racing/2.3", TABLES[shape].replace("10/3", "3.4", 1)) < 1


def test_actions_may_be_the_rows():
    Q = key_of("samples")["5.a"]
    rows = [[a, *(Q[s][a] for s in Q)] for a in Q["A"]]
    assert credit("samples/5.a", "\n".join(f"{a}: {' '.join(rest)}" for a, *rest in rows)) == 1
    assert credit("samples/5.a", drawn([["Q", *Q], *rows], " | ", "|")) == 1


@pytest.mark.parametrize(
    "typed",
    [
        "| s | A | B | C | D | E |\n| V | 8 | -2 | 4 | -10 | 10 |",
        "E | D | C | B | A\n10 | -10 | 4 | -2 | 8",
        "state | V\nA | 8\nB | -2\nC | 4\nD | -10\nE | 10",
        "{A:8, B: max(-2, -3), C: 4, D: -10, E: 10}",
        "A: 8\n      B: -2\nC: 4\nD: -10\nE: 10",
    ],
)
def test_a_row_in_any_shape(typed):
    assert credit("samples/3.a", typed) == 1


def test_initials_may_run_together():
    assert credit("racing/2.4", "MMSSS") == 1


@pytest.mark.parametrize(
    "typed",
    [
        "R(s, Stop, Done) = s",
        "R(s, Stop, Done) = s, 0 otherwise",
        "R(s, stop, done) = s; R(s, a, s') = 0 otherwise",
        "1. 2, Stop, Done, 2\n2. 3, Stop, Done, 3\n-4, Stop, Done, 4\n+ 5, Stop, Done, 5",
        "- s, Stop, Done, s\n- s, Move, Done, 0",
        "R(s, Stop, Done) = s for s in {2, 3, 4, 5}",
        "R(s, Stop, Done) = s where s <= 4\nR(5, Stop, Done) = 5",
        "- R(s, Stop, Done) = 2 if s > 0\n- 3, Stop, Done, 3\n- 4, Stop, Done, 4\n- 5, Stop, Done, 5",
        "| s | a | s' | R |\n|---|---|---|---|\n" + "\n".join(f"| {s} | Stop | Done | {s} |" for s in "2345"),
    ],
)
def test_rewards_by_a_rule_or_in_a_table(typed):
    assert credit("racing/2.2", typed) == 1


def test_a_wrong_rule_is_wrong():
    assert credit("racing/2.2", "R(s, Stop, Done) = s + 1") == 0
    assert "which is no state" in check("racing/2.1", "T(s, Move, s + 2) = 1/3").feedback


@pytest.mark.parametrize(
    "start", ["\t- ", "   - ", " - ", "- ", "  • ", "  * ", "  – ", "     ", "  ", "  •"]
)
@pytest.mark.parametrize("line", [0, 2])
def test_no_line_of_a_list_is_lost(start, line):
    lines = [f"{start if i == line else '  - '}{s}, Stop, Done, {s}" for i, s in enumerate("2345")]
    written = grade("racing", "racing/2.2:\n" + "\n".join(lines), only=["racing/2.2"])
    assert written.checks[-1].verdict == "correct", visible(written)


def test_a_signed_name_may_lose_its_plus():
    moves = Choice(["-1", "0", "+1"], ["+1"])
    assert [mark_of(moves, typed).credit for typed in ("1", "+1", "1.0", "-1")] == [1, 1, 1, 0]


def test_the_key_is_readable_whatever_its_names():
    names = ["a", "b", "a, b", "none", "-", "x: y"]
    for name in names:
        for answer in (
            Selection(names, [name]),
            Selection(names, names[:2]),
            Choice(names, [name]),
            PolicyAnswer({"s": [name], "t": names[:2]}, names, every=True),
            TransitionsAnswer({(name, "a, b", "a"): F(1)}, names, names),
        ):
            typed = "\n".join(files._yaml({"x": answer.typed()})).removeprefix("x:")
            assert mark_of(answer, typed).credit == 1, typed


def test_spare_rows_are_offered_and_never_marked():
    table = TableAnswer({"V1": {"a": 1, "b": 2}}, spare={"V2": {"a": 0, "b": 0}}, row_aliases={"U1": "V1"})
    assert list(table.form()["rows"]) == ["V1", "V2"] and list(table.typed()) == ["V1"]
    assert [mark_of(table, typed).credit for typed in ("U1: [1, 2]", "V1: [1, 2]\nV2: [1, 2]")] == [1, 1]

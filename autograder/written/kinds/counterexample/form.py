"""How an MDP of the student's own is typed."""

from fractions import Fraction

from autograder.base.yaml_text import YamlNode
from autograder.written.reading.kind import Control, Kind
from autograder.written.reading.lines import TypedLine, columns, each_line
from autograder.written.reading.model import Reading, StoredForm, flat, is_blank, require
from autograder.written.reading.names import Names
from autograder.written.reading.numbers import amount, show_number
from autograder.written.reading.remarks import without_prose

MAX_STATES = 12
MAX_TRANSITIONS = 100
LARGEST_TERM = 10**6  # Of a fraction in it.
_COLUMNS = ("state", "action", "next state", "probability", "reward")


def _small(text: str) -> Fraction:
    number = amount(text).number
    limit = f"use fractions whose terms are at most {LARGEST_TERM:,}"
    require(max(abs(number.numerator), number.denominator) <= LARGEST_TERM, limit)
    return number


def _read(form: StoredForm, typed: YamlNode) -> Reading:
    """(transitions, gamma). A state that no line starts from is terminal."""
    keys = Names(["gamma", "transitions"], {"discount": "gamma"})
    given = {keys.find(flat(key)): value for key, value in typed.pairs or () if not is_blank(value)}
    require("gamma" in given and "transitions" in given, "an MDP needs gamma and transitions")
    gamma = _small(flat(given["gamma"]))
    require(0 <= gamma <= 1, "gamma must be from 0 to 1")
    T: dict[str, dict[str, list[tuple[Fraction, str, Fraction]]]] = {}
    shown = [f"gamma = {show_number(gamma)}"]

    def read_line(line: TypedLine) -> None:
        s, a, s2, p, r = (
            line.cells if len(line.cells) == len(_COLUMNS) else columns(without_prose(line.text), *_COLUMNS)
        )
        require(s and a and s2, f"each line needs: {', '.join(_COLUMNS)}")
        require(0 <= _small(p) <= 1, "a probability must be from 0 to 1")
        T.setdefault(s, {}).setdefault(a, []).append((_small(p), s2, _small(r)))
        T.setdefault(s2, {})
        shown.append(f"{s}, {a}, {s2}: probability {show_number(_small(p))}, reward {show_number(_small(r))}")

    if problems := each_line(given["transitions"], ", ", read_line):
        return Reading(None, "unreadable", problems)
    require(T, "an MDP needs transitions")
    require(len(T) <= MAX_STATES, f"use at most {MAX_STATES} states")
    require(len(shown) <= MAX_TRANSITIONS + 1, f"use at most {MAX_TRANSITIONS} transitions")
    for s in T:
        for a, outcomes in T[s].items():
            total = sum((p for p, _, _ in outcomes), Fraction(0))
            require(total == 1, f"the probabilities of ({s}, {a}) sum to {show_number(total)}, not exactly 1")
    return Reading((T, gamma), "".join(f"\n{line}" for line in shown))


def _expected(form: StoredForm) -> list[str]:
    return [
        f"An MDP of at most {MAX_STATES} states: gamma, and a line for each transition: "
        f"`- {', '.join(_COLUMNS)}`. A state that no line starts from is terminal."
    ]


def _control(form: StoredForm) -> Control:
    lines = {"type": "lines", "columns": [{"name": name} for name in _COLUMNS], "joint": ","}
    hint = f"Name up to {MAX_STATES} states as you like. A state that no row starts from is terminal."
    return {"type": "group", "fields": [["gamma", {"type": "text"}], ["transitions", lines | {"hint": hint}]]}


KIND = Kind(_read, _expected, _control, lambda form: {"gamma": None, "transitions": [None]})

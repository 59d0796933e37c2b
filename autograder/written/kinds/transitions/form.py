"""How transitions or rewards are typed: an entry to a line, or a rule for many, as R(s, wait, end) = s."""

import re
from collections.abc import Sequence
from fractions import Fraction

from autograder.base.yaml_text import YamlNode
from autograder.written.expressions.evaluation import MAX_BITS, Evaluator, Undefined
from autograder.written.expressions.parser import CONSTANT_BUDGET, parse
from autograder.written.expressions.tokens import Vocabulary
from autograder.written.expressions.tree import Expression, Unreadable
from autograder.written.reading.kind import Control, Kind, listed, rounding
from autograder.written.reading.lines import TypedLine, columns, divided, each_line, kept_whole, lists_nothing
from autograder.written.reading.model import Amount, Reading, StoredForm, require
from autograder.written.reading.names import Names
from autograder.written.reading.numbers import amount, show_number
from autograder.written.reading.remarks import parse_answer, parsed, without_prose

Triple = tuple[str, str, str]
_CONDITION = re.compile(
    r"(?i),?\s+(?:for(?: all| every| each)?|if|when|where)\s+(?=s\b)|,\s*(?=s\s*(?:[<>≤≥≠∈!]|in\b))"
)
_ELSE_ZERO = re.compile(r"(?i)(^|[,;] )(and )?(0 otherwise|(otherwise|else):? 0)\.?$|(?<== 0) otherwise\.?$")
_MEMBERS = re.compile(r"s\s*(?:in|∈|=)\s*[{\[(]?([^{}\[\]<>=]+?)[})\]]?")
_STATE = Vocabulary(["s"])
_MOST_RULES = 50


class _Entries:
    """A line for one entry is an exception to any rule."""

    def __init__(self, form: StoredForm) -> None:
        self.states, self.actions = Names.of(form, "states"), Names.of(form, "actions")
        self.quantity = form["quantity"]
        self.divided = divided(self.states.names + self.actions.names)
        self.spellings = self.states.spellings + self.actions.spellings
        self.single: dict[Triple, Amount] = {}
        self.ruled: dict[Triple, Amount] = {}
        self.rules = 0

    def read(self, line: TypedLine) -> None:
        line = line._replace(text=_ELSE_ZERO.sub("", line.text))
        if not line.text:
            return
        text, *condition = _CONDITION.split(line.text, maxsplit=1)
        if self.states.find("s") is not None:
            text, condition = line.text, []
        cells = line.cells if len(line.cells) == 4 else self._columns(text)
        s, a, s2, number = cells
        if not any(
            name.startswith("-") for name in self.states.names
        ):  # It is a dash with no space after it.
            s = s.removeprefix("-")
        if s2 == "s'" and number == "0" and self.states.find(s2) is None:  # What is not listed is 0 anyway.
            return
        # As the start of a name, s is that state unless the line goes on to use it as a variable.
        is_variable = condition or re.search(r"\bs\b", number) or self.states.find_start(s) is None
        if s == "s" and is_variable and self.states.find(s) is None:
            return self._rule(a, s2, number, without_prose(condition[0]) if condition else "s")
        require(not condition, "only a line for any state s can have a condition on s")
        self._add(self.single, (self.states.one(s), self.actions.one(a), self.states.one(s2)), amount(number))

    def _columns(self, text: str) -> list[str]:
        text = kept_whole(without_prose(text, self.spellings), self.divided)
        return columns(text, "state", "action", "next state", self.quantity)

    def _add(self, entries: dict[Triple, Amount], edge: Triple, found: Amount) -> None:
        if (before := entries.get(edge)) and self.quantity == "probability":
            found = Amount(before.number + found.number, before.roundings + found.roundings)
            require(found.number.denominator.bit_length() <= MAX_BITS, "its sum is too long to work out")
        elif before:
            require(before.number == found.number, "an earlier line gives this transition another value")
        entries[edge] = found

    def _rule(self, a: str, s2: str, number: str, condition: str) -> None:
        """A state that is not a number is passed over wherever s is needed as one."""
        self.rules += 1
        require(self.rules <= _MOST_RULES, f"it has more than {_MOST_RULES} lines for any state s")
        action, value, made = self.actions.one(a), parse_answer(number, _STATE), []
        require(not value.is_condition, "a number is expected")
        for s in self._states_where(condition):
            if (landing := self._landing(s, s2)) is not None and (x := _at(value, s)) is not None:
                made.append(((s, action, landing), Amount(x, int(value.has_decimal))))
        require(made, "it fits no state")
        for edge, found in made:
            self._add(self.ruled, edge, found)

    def _states_where(self, condition: str) -> Sequence[str]:
        if condition == "s":
            return self.states.names
        if members := _MEMBERS.fullmatch(condition):
            return self.states.many(members[1])
        if other := re.fullmatch(r"s\s*(?:!=|≠)\s*(\w+)", condition):
            return [s for s in self.states.names if s != self.states.one(other[1])]
        holds = parse(condition, _STATE)
        require(holds.is_condition, "a condition on s is expected, such as s < 3")
        return [s for s in self.states.names if _at(holds, s)]

    def _landing(self, s: str, typed: str) -> str | None:
        if typed == "s":
            return s
        if self.states.find(typed) is not None or (step := parsed(typed, _STATE)) is None:
            return self.states.one(typed)
        if (x := _at(step, s)) is None:
            return None
        require(
            str(x) in self.states.names, f"from {s} it leads to {x}, which is no state: add `for s < ...`"
        )
        return str(x)


def _at(expression: Expression, s: str) -> Fraction | None:
    is_number = re.fullmatch(r"[-+]?\d+(\.\d+)?", s)
    if expression.free and not is_number:
        return None
    try:
        return Evaluator(CONSTANT_BUDGET).value(expression, {"s": Fraction(s)} if is_number else {})
    except Undefined as error:
        raise Unreadable(f"at s = {s}, {error}") from None


def _read(form: StoredForm, typed: YamlNode) -> Reading:
    if lists_nothing(typed):
        return Reading({}, "no entries")
    lines = _Entries(form)
    problems = each_line(typed, ", ", lines.read)
    entries = lines.ruled | lines.single
    shown = "".join(f"\n{', '.join(edge)}: {show_number(found.number)}" for edge, found in entries.items())
    return Reading(entries or None, shown or "unreadable", problems)


def _expected(form: StoredForm) -> list[str]:
    return [
        f"A line for each entry that is not 0: `- state, action, next state, {form['quantity']}`, "
        f"{rounding(form)}. States: {listed(form['states'])}. Actions: {listed(form['actions'])}."
    ]


def _control(form: StoredForm) -> Control:
    names = {"state": form["states"], "action": form["actions"], "next state": form["states"]}
    chosen = [{"name": name, "options": options} for name, options in names.items()]
    return {
        "type": "lines",
        "columns": [*chosen, {"name": form["quantity"]}],
        "joint": ",",
        "none": "Every entry is 0",
        "hint": f"A row for each entry that is not 0, {rounding(form)}.",
    }


KIND = Kind(_read, _expected, _control, lambda form: [None], may_be_empty=True)

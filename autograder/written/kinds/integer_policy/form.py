"""How a policy on the integers is typed: as cases."""

import re
from collections.abc import Iterator
from itertools import groupby

from autograder.base.yaml_text import YamlNode
from autograder.written.expressions.evaluation import Evaluator
from autograder.written.expressions.parser import parse
from autograder.written.expressions.tokens import Vocabulary
from autograder.written.expressions.tree import COMPARISONS, Unreadable
from autograder.written.kinds.formula.form import OTHERWISE
from autograder.written.reading.kind import Control, Kind, listed
from autograder.written.reading.lines import TypedLine, each_line
from autograder.written.reading.model import Reading, StoredForm, require, split_outside_brackets
from autograder.written.reading.names import Names
from autograder.written.reading.remarks import without_prose

FURTHEST_STATE = 50  # That a case may name.
_WINDOW = range(-FURTHEST_STATE - 1, FURTHEST_STATE + 2)
_SIMPLE = ("number", "name", "negate", "and", "or", "not", *COMPARISONS)


def _states_where(condition: str) -> set[int]:
    """Within the window. A case only compares s with numbers in it, so its ends stand for the tails."""
    if condition.lower() in OTHERWISE:
        return set(_WINDOW)
    condition = re.sub(r"^(-?\d+) *(?:\.\.|to) *(-?\d+)$", r"\1 <= s <= \2", condition)
    condition = re.sub(r"^(?=[<>≤≥])", "s ", re.sub(r"^(?=-?\d+$)", "s = ", condition))
    expression = parse(condition, Vocabulary(["s"]))
    simple = all(part.op in _SIMPLE for part in expression.walk()) and expression.is_condition
    require(simple, "a case compares s with a number, as in s < 3")
    numbers = (part.value[0] for part in expression.walk() if part.op == "number")
    require(max(numbers, default=0) <= FURTHEST_STATE, f"cases may name states within ±{FURTHEST_STATE}")
    evaluator = Evaluator(len(condition) * len(_WINDOW) * 2)
    return {s for s in _WINDOW if evaluator.value(expression, {"s": s})}


def _cases(text: str, actions: Names) -> Iterator[tuple[str, str]]:
    """The conditions and actions on one line. Before a condition on s, `where` opens no remark."""
    text = without_prose(
        re.sub(r"(?i)\bwhere(?=\s+(-?\d+\s*<=?\s*)?s\s*[<>=≤≥])", "if", text), actions.spellings
    )
    text = re.sub(r"(?i)^(pi|π)\*?(\(s\))?\s*=", "", text)
    text = re.sub(r"(?i)(?<=\d)\s*(,? then |=>)", ": ", text)
    text = re.sub(r"(?i),?\s+and\s+(?=\w+\s+(?:if|when|for|at|otherwise)\b)", "; ", text)
    text = re.sub(r"(?i)((?::|->|→)\s*[a-z]+),?\s+and\s+", r"\1; ", text)
    text = re.sub(r"(?i)[,;]?\s+(else|otherwise)\s+(?=\w)", r"; ", text)
    for case in split_outside_brackets(text, ",;"):
        case = re.sub(r"(?i)\s+otherwise$|^(else|otherwise)\s+", "", case)
        if match := re.fullmatch(r"(?i)(.+?)\s+(?:if|when|for|at)\s+(.+)", case):
            action, condition = match.groups()
        else:
            condition, _, action = re.sub("->|→", ":", case).rpartition(":")
            if actions.find(condition):
                condition, action = action, condition
            condition = re.sub(r"(?i)^(if|when|for|at)\s", "", condition)
        yield condition.strip() or "else", action


def _read(form: StoredForm, typed: YamlNode) -> Reading:
    """(below, first, table, above). A case inside a wider one is an exception to it."""
    actions = Names.of(form)
    cases: list[tuple[set[int], str]] = []

    def read_line(line: TypedLine) -> None:
        is_pair = len(line.cells) == 2 and line.cells[1] in actions.names
        for condition, action in [line.cells] if is_pair else _cases(line.text, actions):
            require(len(cases) < 2 * len(_WINDOW), "it has too many cases")
            if states := _states_where(condition.strip()) - set(form["terminals"]):
                cases.append((states, actions.one(action)))

    if problems := each_line(typed, ": ", read_line):
        return Reading(None, "unreadable", problems)
    policy: dict[int, str] = {}
    cases.sort(key=lambda case: -len(case[0]))
    for i, (states, action) in enumerate(cases):
        for wider, other in cases[:i]:
            if other != action and not states < wider and (both := states & wider):
                raise Unreadable(f"two cases give different actions at s = {min(both, key=abs)}")
        policy |= dict.fromkeys(states, action)
    if missing := set(_WINDOW) - policy.keys() - set(form["terminals"]):
        raise Unreadable(f"no case gives an action at s = {min(missing, key=abs)}")
    runs = [(a, list(run)) for a, run in groupby(_WINDOW, policy.get)]
    first, last = (runs[0][1][-1] + 1, runs[-1][1][0] - 1) if runs[1:] else (0, -1)
    middle = [f"{run[0]}{f'..{run[-1]}' if run[1:] else ''}: {a}" for a, run in runs[1:-1] if a]
    shown = ", ".join([f"s < {first}: {runs[0][0]}", *middle, f"s > {last}: {runs[-1][0]}"])
    return Reading((runs[0][0], first, tuple(map(policy.get, range(first, last + 1))), runs[-1][0]), shown)


def _expected(form: StoredForm) -> list[str]:
    return [
        f"A line for each case, such as `s < 0: ACTION` or `s = 0: ACTION`, from: {listed(form['options'])}."
    ]


def _control(form: StoredForm) -> Control:
    return {
        "type": "lines",
        "columns": [{"name": "states"}, {"name": "action", "options": form["options"]}],
        "joint": ":",
        "hint": "A row for each case. Give its states as s < 0, s = 0, 1..3 or otherwise.",
    }


KIND = Kind(_read, _expected, _control)

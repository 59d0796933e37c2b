"""How a condition is typed: with signs, as intervals, or as steps that lead to it."""

import re
from functools import partial, reduce

from autograder.base.yaml_text import YamlNode
from autograder.written.expressions.notation import normalised
from autograder.written.expressions.tokens import Vocabulary
from autograder.written.expressions.tree import Expression, Unreadable, node
from autograder.written.kinds.formula.form import as_reading, names_of, vocabulary_of
from autograder.written.reading.chains import is_working, text_of
from autograder.written.reading.kind import Kind, text_box
from autograder.written.reading.model import (
    Reading,
    StoredForm,
    flat,
    require,
    says_nothing,
    split_outside_brackets,
)
from autograder.written.reading.remarks import parse_answer, parsed, without_prose

_INTERVAL = re.compile(r"(\w+'?)\s+in\s*([(\[])([^,;]+)[,;]([^,;]+?)([)\]])(?=\s*($|[,(]|and\b|or\b))")
_BARE_INTERVAL = re.compile(r"(^|\bor\s+)(?=[(\[][^,<>=]+,[^,<>=]+?[)\]]\s*($|\(|or\b))")
_UNION = re.compile(r"(?<=[)\]])\s*(∪|U|u|cup)\s*(?=[(\[])")
_IMPLIES = re.compile(
    r"<=+>|<-+>|==+>|-+>|[⇒⟹⇔⟺→∴]|\\(?:(?:Left|Long|Longleft)?[Rr]ightarrow|implies|iff)\b|(?<=\s)iff\b"
    r"|,?\s(?:so|hence)\s"
)
_SIGN = re.compile("[<>=≤≥≠]")
_CONSTANTS = {"always": "true", "all": "true", "any": "true", "never": "false"}


def _between(interval: re.Match[str]) -> str:
    name, opener, low, high, closer, _ = interval.groups()
    sides = [] if re.fullmatch(r"\s*-\s*inf\w*\s*", low) else [f"{low} <{'=' if opener == '[' else ''}"]
    sides.append(name)
    if not re.fullmatch(r"[\s+]*inf\w*\s*", high):
        sides.append(f"<{'=' if closer == ']' else ''} {high}")
    return f"({' '.join(sides)})" if sides[1:] else "true"


def _steps(text: str) -> list[str]:
    """=> is an arrow between two comparisons, and otherwise means >=."""
    first, *pieces = _IMPLIES.sub("⇒", text).split("=>")
    for piece in pieces:
        before, after = (re.split(r"⇒|,\s|\b(?:and|or)\b", each) for each in (first, piece))
        is_arrow = _SIGN.search(before[-1]) and _SIGN.search(after[0])
        first += ("⇒" if is_arrow else ">=") + piece
    return split_outside_brackets(first, "⇒")


def _condition(text: str, vocabulary: Vocabulary) -> Expression:
    """A comma outside a number means `and`. A lone variable may go unnamed, as in `> 2` or `(0, 1)`."""
    text = re.sub(r"(?i)^(only )?(when(ever)?|iff?|for( all)?)\s", "", normalised(text))
    word = without_prose(text).lower()
    text = "false" if says_nothing(YamlNode(0, word)) else _CONSTANTS.get(word, text)
    if len(vocabulary.variables) == 1:
        name = vocabulary.variables[0]
        text = _BARE_INTERVAL.sub(
            rf"\g<1>{name} in ", _UNION.sub(" or ", re.sub("^(?=[<>])", f"{name} ", text))
        )
    text = re.sub(r",\s+(?=and\b|or\b)", " ", _INTERVAL.sub(_between, text))
    pieces = split_outside_brackets(re.sub(r", |,(?=[A-Za-z])", ";", text), ";")
    first, *rest = (parse_answer(each.replace(";", ", "), vocabulary) for each in pieces)
    for condition in rest:
        first = node("and", first, condition)
    require(_is_condition(first), "a condition is expected, with a sign such as < or !=")
    return first


def _is_condition(expression: Expression) -> bool:
    """In `x > 1 or 2`, the 2 is not one."""
    joined = expression.arguments if expression.op in ("and", "or", "not") else ()
    return expression.is_condition and all(map(_is_condition, joined))


def _read(form: StoredForm, typed: YamlNode) -> Reading:
    vocabulary = vocabulary_of(form)
    text = text_of(flat(typed), vocabulary)
    if len(typed.items or ()) == 2 and not _SIGN.search(text):  # YAML took the interval for a list.
        text = f"[{text}]"
    *working, result = _steps(text)
    steps = []
    for step in working:
        try:
            steps.append(_condition(step, vocabulary))
        except Unreadable:
            sides = re.split("[<>]=?", normalised(step))
            if (
                steps
                or len(sides) != 2
                or not all(parsed(x, vocabulary) or is_working(x, vocabulary) for x in sides)
            ):
                raise
    return as_reading(reduce(partial(node, "=>"), [*steps, _condition(result, vocabulary)]))


def _expected(form: StoredForm) -> list[str]:
    return [f"A condition (with <, <=, >, >=, =, !=, and, or), which may use {names_of(form)}."]


KIND = Kind(_read, _expected, text_box)

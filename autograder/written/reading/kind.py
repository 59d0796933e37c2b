"""The public half of a kind of answer, and the one way to reach it from a form."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias

from autograder.base.text import clip
from autograder.base.yaml_text import YamlNode
from autograder.written.expressions.tree import Unreadable
from autograder.written.reading.model import Reading, StoredForm, flat, is_blank, problem

# What the answer page shows, as JSON data. `autograder.form` lists the types.
Control: TypeAlias = dict[str, Any]
_MAX_REPEATS = 5


class Kind(NamedTuple):
    read: Callable[[StoredForm, YamlNode], Reading]  # Raises Unreadable, with the reason.
    expected: Callable[[StoredForm], list[str]]  # What to type, in sentences.
    control: Callable[[StoredForm], Control]
    skeleton: Callable[[StoredForm], Any] = lambda form: None  # The empty answer of the template.
    may_be_empty: bool = False  # [] and {} are then answers, not blanks.
    is_one_value: bool = False  # {a, b} is then text, not a mapping with its values left blank.


def kind_of(form: StoredForm) -> Kind:
    from autograder.written.kinds import KINDS  # Some kinds hold others, and so import this module.

    return KINDS[form["kind"]]


def expected(form: StoredForm) -> list[str]:
    return kind_of(form).expected(form)


def control(form: StoredForm) -> Control:
    made = kind_of(form).control(form)
    return {"hint": " ".join(expected(form)), **made} if made["type"] == "text" else made


def skeleton(form: StoredForm) -> Any:
    return kind_of(form).skeleton(form)


def read(form: StoredForm, *typed: YamlNode) -> Reading:
    """An answer that was given more than once must read the same each time."""
    given = [node for node in typed if not _is_blank_for(form, node)]
    readings = [_read(form, node) for node in given[:_MAX_REPEATS]]
    for node, reading in zip(given[1:], readings[1:]):
        if reading.shown != readings[0].shown:
            why = f"line {given[0].line} gives a different answer to the same thing. Keep one of them"
            return Reading(None, "unreadable", (problem(node.line, flat(node), why),))
    return readings[0] if readings else Reading()


def _is_blank_for(form: StoredForm, node: YamlNode) -> bool:
    if node.items == [] or node.pairs == []:
        return not kind_of(form).may_be_empty
    if node.pairs and kind_of(form).is_one_value:
        return False
    return is_blank(node) and not any(_is_option(text, form) for text in _texts(node))


def _texts(node: YamlNode) -> set[str]:
    inner = [*(node.items or ()), *(value for _, value in node.pairs or ())]
    return {node.text} if node.text else set().union(*map(_texts, inner))


def _is_option(text: str, form: StoredForm) -> bool:
    """Anywhere in the form. An action may be called `-`, which is otherwise a blank."""
    inner = [each for each in form.values() if isinstance(each, dict)]
    options = form.get("options")
    return (isinstance(options, list) and text in options) or any(_is_option(text, each) for each in inner)


def _read(form: StoredForm, node: YamlNode) -> Reading:
    try:
        return kind_of(form).read(form, node)
    except Unreadable as error:
        return Reading(None, "unreadable", (problem(node.line, flat(node), error),))


class OneLine(dict[str, None]):
    """A skeleton that the template writes on one line, if it fits."""


def text_box(form: StoredForm) -> Control:
    return {"type": "text", "wide": True}


def listed(names: Iterable[str]) -> str:
    return clip(", ".join(names), 400)


def rounding(form: StoredForm) -> str:
    places = form["places"]
    return f"exact, or right to {places} decimal {'place' if places == 1 else 'places'}"

"""How a set of options is typed."""

import re

from autograder.base.yaml_text import YamlNode
from autograder.written.kinds.choice.form import exactly_named, options_control, without_remark
from autograder.written.reading.kind import Control, Kind, listed
from autograder.written.reading.model import Reading, StoredForm, flat, says_nothing, split_outside_brackets
from autograder.written.reading.names import Names

_BEFORE_A_PAIR = re.compile(r"\bQ\*? ?(?=\()")  # Q(s, a) names the pair.


def _read(form: StoredForm, typed: YamlNode) -> Reading:
    names = Names.of(form)
    chosen = exactly_named(typed, names)
    if not chosen and typed.items != [] and typed.pairs != []:
        pieces = (_BEFORE_A_PAIR.sub("", flat(item)) for item in _lines(typed))
        text = ", ".join(without_remark(piece, names) for piece in pieces)
        if names.find(text) is None:  # As in `b (it explores), d (it decays)`.
            text = ", ".join(without_remark(each, names) for each in split_outside_brackets(text, ","))
        if not says_nothing(YamlNode(typed.line, text)) or names.find(text) is not None:
            chosen = names.many(text)
    return Reading(chosen, "{" + ", ".join(chosen) + "}" if chosen else "the empty set")


def _lines(typed: YamlNode) -> list[YamlNode]:
    """Each item of a list may have its own remark, unless YAML has cut a pair such as (3, up) in two."""
    items = [flat(item, 200) for item in typed.items or ()]
    if not items or any(item.count("(") != item.count(")") for item in items):
        return [typed]
    return [YamlNode(item.line, f"({flat(item)})") if item.items else item for item in typed.items or ()]


def _expected(form: StoredForm) -> list[str]:
    return [f"All that apply, with commas between them, or `none`. Choose from: {listed(form['options'])}."]


def _control(form: StoredForm) -> Control:
    return options_control(form, "many") | {"none": "None of these"}


KIND = Kind(_read, _expected, _control, may_be_empty=True, is_one_value=True)

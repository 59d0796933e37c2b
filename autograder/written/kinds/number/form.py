"""How a number is typed."""

from autograder.base.yaml_text import YamlNode
from autograder.written.reading.kind import Kind, rounding
from autograder.written.reading.model import Reading, StoredForm, flat, require
from autograder.written.reading.numbers import amount, show_number


def _read(form: StoredForm, typed: YamlNode) -> Reading:
    require(len(typed.items or typed.pairs or [typed]) == 1, "one number is expected")
    found = amount(flat(typed))
    return Reading(found, show_number(found.number))


KIND = Kind(
    _read, lambda form: [f"A number, {rounding(form)}."], lambda form: {"type": "text"}, is_one_value=True
)

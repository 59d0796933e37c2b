"""How the action of one state is typed. A policy is a row of these."""

from autograder.base.yaml_text import YamlNode
from autograder.written.kinds.choice.form import options_control, read_options
from autograder.written.reading.kind import Kind, listed
from autograder.written.reading.model import Reading, StoredForm


def _read(form: StoredForm, typed: YamlNode) -> Reading:
    chosen = read_options(form, typed)
    return Reading(chosen, (", " if form["every"] else " or ").join(chosen))


def _expected(form: StoredForm) -> list[str]:
    how_many = "Every best action, with commas between them, from" if form["every"] else "One of"
    return [f"{how_many}: {listed(form['options'])}."]


KIND = Kind(
    _read,
    _expected,
    lambda form: options_control(form, "many" if form["every"] else "one"),
    is_one_value=True,
)

"""How several named answers are typed."""

from autograder.base.yaml_text import YamlNode
from autograder.written.kinds.formula.form import bounds_in
from autograder.written.reading.kind import Control, Kind, control, expected, skeleton
from autograder.written.reading.model import Reading, StoredForm
from autograder.written.reading.named import read_named


def _read(form: StoredForm, typed: YamlNode) -> Reading:
    """One line `a <= U <= b` gives two fields that are bounds."""
    ends = {field.get("bound"): name for name, field in form["fields"].items()}
    if typed.text and ends.keys() == (bounds := bounds_in(typed.text)).keys():
        typed = YamlNode(
            typed.line,
            pairs=[(YamlNode(typed.line, ends[end]), YamlNode(typed.line, x)) for end, x in bounds.items()],
        )
    return read_named(form, form["fields"], typed)


def _expected(form: StoredForm) -> list[str]:
    return [f"{name}: {' '.join(expected(field))}" for name, field in form["fields"].items()]


def _control(form: StoredForm) -> Control:
    return {"type": "group", "fields": [[name, control(field)] for name, field in form["fields"].items()]}


KIND = Kind(
    _read, _expected, _control, lambda form: {name: skeleton(field) for name, field in form["fields"].items()}
)

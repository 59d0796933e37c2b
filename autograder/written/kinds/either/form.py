"""How an answer is read when it may take one of several forms."""

from autograder.base.yaml_text import YamlNode
from autograder.written.reading.kind import Control, Kind, expected, kind_of, read, skeleton
from autograder.written.reading.model import Reading, StoredForm


def _read(form: StoredForm, typed: YamlNode) -> Reading:
    """Its value lists (form, reading). The one shown is the most complete, never the most right."""
    readings = [(each, read(each, typed)) for each in form["forms"]]
    best = min(
        (r for _, r in readings), key=lambda r: (r.value is None, len(r.problems), r.shown.count("blank"))
    )
    return best._replace(value=None if best.value is None else readings)


def _expected(form: StoredForm) -> list[str]:
    first, *others = (" ".join(expected(each)) for each in form["forms"])
    return [first, *(f"Or else: {other}" for other in others)]


def _control(form: StoredForm) -> Control:
    return kind_of(form["forms"][0]).control(form["forms"][0])


KIND = Kind(_read, _expected, _control, lambda form: skeleton(form["forms"][0]), may_be_empty=True)

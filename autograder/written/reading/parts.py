"""A whole answers.yaml, part by part."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from autograder.base.yaml_text import YamlNode
from autograder.written.reading.file import STUDENT, split_file
from autograder.written.reading.kind import read
from autograder.written.reading.model import Reading, StoredForm, flat, is_blank
from autograder.written.reading.names import Names
from autograder.written.reading.tidying import ANSWER, ROLES

MAX_PROSE = 10_000
_MOST_IDLE_WORDS = 2


class PartReading(NamedTuple):
    answer: Reading
    prose: str

    @property
    def is_blank(self) -> bool:
        return self.answer == Reading() and not self.prose


class Answers(NamedTuple):
    parts: dict[str, PartReading]
    problems: Sequence[str]  # With the file, not with one answer.
    student: str = ""


def read_answers(content: bytes, forms: Mapping[str, StoredForm]) -> Answers:
    """`forms` has each part's form by its id."""
    nodes, problems = split_file(
        content, list(forms), {name: form["answer"] is None for name, form in forms.items() if form["prose"]}
    )
    parts = {name: _read_part(form, nodes.get(name, [])) for name, form in forms.items()}
    student = next((flat(node, 300).strip() for node in nodes.get(STUDENT, ()) if not is_blank(node)), "")
    return Answers(parts, problems, student)


def _read_part(form: StoredForm, nodes: Sequence[YamlNode]) -> PartReading:
    if form["answer"] is None:
        return PartReading(Reading(), _prose(nodes))
    own_names = Names(
        form["answer"].get("fields") or form["answer"].get("cells") or form["answer"].get("rows") or ()
    )
    answers: list[YamlNode] = []
    reasons: list[YamlNode] = []
    for node in nodes:
        rest = []
        for key, value in node.pairs or ():
            # A machine's state may well be called "working".
            is_own = own_names.find(flat(key, 200)) and not (value.pairs and form["prose"])
            role = None if is_own else ROLES.find(flat(key, 200))
            if role is None:
                rest.append((key, value))
            else:
                (answers if role == ANSWER else reasons).append(value)
        if not node.pairs or (rest and all(map(is_blank, answers))):
            answers.append(node._replace(pairs=rest) if rest else node)
        elif rest:
            reasons.append(YamlNode(node.line, pairs=rest))
    reading = read(form["answer"], *answers)
    if form["prose"]:
        reasons = [answer for answer in answers if _holds_reasons(answer, reading)] + reasons
    return PartReading(reading, _prose(reasons))


def _holds_reasons(answer: YamlNode, reading: Reading) -> bool:
    """Whether a one-line answer has words in it that were set aside, which staff should see."""
    text = answer.text or ""
    words = [len(re.findall(r"[^\W\d_]{2,}", each)) for each in (text, reading.shown)]
    return "\n" not in text and words[0] - words[1] > _MOST_IDLE_WORDS


def _prose(nodes: Sequence[YamlNode]) -> str:
    text = "\n\n".join(flat(node, MAX_PROSE).strip() for node in nodes[:5] if not is_blank(node))
    text = text.replace("\xa0", " ")
    return text if len(text) <= MAX_PROSE else f"{text[:MAX_PROSE]}\n[The rest is in answers.yaml.]"

"""The files that are made from worked sheets: answers.yaml blank and full, the JSON key, and stubs."""

import json
import re
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from autograder.base.text import plain
from autograder.documents.content import Block, exact, points_text
from autograder.written.answers import CodeAnswer
from autograder.written.reading.file import STUDENT
from autograder.written.reading.kind import OneLine, expected, skeleton
from autograder.written.reading.model import StoredForm
from autograder.written.reading.tidying import ANSWER, REASONING
from autograder.written.sheets.model import Part, WorkedSheet

_FIRST_WORDS = 84  # Characters of the question, in the template.
_LONGEST_ROW = 100
BLOCK = "|"  # Stands for an empty block of text.
_HEADER = """\
# Type each answer after its colon and a space, and keep the indentation. Leave blank what you skip.
# Numbers: 109/8, 13.625 or 13 + 5/8.  Formulas: 3u^2 - (u+1)/v, sqrt(7), ln(3), sum(j = 1..m, j^2).
# After a |, write on the lines below it, indented.
"""
# What every YAML reader leaves as it is, or reads as the same number.
_BARE = re.compile(
    r"(?!(?i:yes|no|on|off|true|false|null)$|0\d|\d+_)(-?[\w(])[\w ()+\-*/^.,'=<>{}!]*(?<! )", re.ASCII
)


def parts_of(sheets: Sequence[WorkedSheet]) -> dict[str, Part]:
    return {name: part for sheet in sheets for name, part in sheet.parts.items()}


def part_form(part: Part) -> StoredForm:
    return {"answer": part.answer.form() if part.answer else None, "prose": part.prose is not None}


def forms(sheets: Sequence[WorkedSheet]) -> dict[str, StoredForm]:
    """JSON data for `reading.read_answers`. It holds no answer, so it may go into the student kit."""
    return {name: part_form(part) for name, part in parts_of(sheets).items()}


def answers_template(sheets: Sequence[WorkedSheet], student: str | None = None) -> str:
    """With `student` "", the file has a blank for its owner's email."""
    return _file(sheets, student, lambda part: (skeleton(part.answer.form()) if part.answer else None, BLOCK))


def full_answers(sheets: Sequence[WorkedSheet], student: str | None = None) -> str:
    def answers(part: Part) -> tuple[Any, str]:
        return part.answer and part.answer.typed(), as_text(part.prose.model) + "\n" if part.prose else ""

    return _file(sheets, student, answers)


def as_text(blocks: Sequence[Block]) -> str:
    from autograder.documents import render
    from autograder.documents.content import Document

    return render(Document("", blocks), "text").decode().strip("=\n")


def _file(
    sheets: Sequence[WorkedSheet], student: str | None, answers: Callable[[Part], tuple[Any, str]]
) -> str:
    lines = [_HEADER]
    if student is not None:
        lines += [
            "# The email address of the student whose numbers these are.",
            *_yaml({STUDENT: student or None}),
            "",
        ]
    for name, part in parts_of(sheets).items():
        answer, prose = answers(part)
        notes = expected(part.answer.form()) if part.answer else []
        if part.prose:
            notes.append(f"{REASONING + ': ' if notes else ''}In words, for staff to mark.")
        lines.append(plain(f"# [{points_text(part.points)}] {_first_words(part)}").rstrip())
        for note in notes:
            lines += textwrap.wrap(
                plain(note), 100, initial_indent="# ", subsequent_indent="#   ", break_on_hyphens=False
            )
        value = {"machine": answer, "staff": prose, "both": {ANSWER: answer, REASONING: prose}}[
            part.graded_by
        ]
        lines += [*_yaml({name: value}), ""]
    return "\n".join(lines)


def _first_words(part: Part) -> str:
    from autograder.documents.inline import unstyled

    words = next((block for block in part.prompt if isinstance(block, str)), "")
    return textwrap.shorten(unstyled(words), _FIRST_WORDS, placeholder=" ...")


def _scalar(text: str, in_braces: bool = False) -> str:
    is_bare = _BARE.fullmatch(text) and not (in_braces and re.search("[,{}]", text))
    return text if is_bare else json.dumps(text, ensure_ascii=not text.isprintable())


def _inline(item: Any) -> str:
    if isinstance(item, list):
        return json.dumps(item, ensure_ascii=False)
    return _scalar(item) if item else ""


def _yaml(mapping: Mapping[str, Any]) -> Iterator[str]:
    for name, value in mapping.items():
        key = f"{_scalar(name)}:"
        row = (
            ", ".join(f"{_scalar(cell, in_braces=True)}: " for cell in value)
            if isinstance(value, OneLine)
            else ""
        )
        if 0 < len(row) <= _LONGEST_ROW:
            yield f"{key} {{{row}}}"
        elif isinstance(value, Mapping):
            yield from [key, *(f"  {line}" for line in _yaml(value))]
        elif isinstance(value, list):
            yield from [key, *(f"  - {_inline(item)}" for item in value)]
        elif value and (value == BLOCK or "\n" in value):
            starts_indented = value.lstrip("\n").startswith(" ")
            yield f"{key} {BLOCK}2" if starts_indented else f"{key} {BLOCK}"
            yield from (f"  {line}" for line in value.removeprefix(BLOCK).rstrip().split("\n"))
        else:
            yield f"{key} {_scalar(value) if value else ''}"


def json_key(sheets: Sequence[WorkedSheet]) -> dict[str, Any]:
    return {name: _json_part(part) for name, part in parts_of(sheets).items()}


def _json_part(part: Part) -> dict[str, Any]:
    model = as_text(part.prose.model) if part.prose else None
    entry = {
        "answer": part.answer.json() if part.answer else model,
        "kind": part.answer.form()["kind"] if part.answer else "prose",
        "graded_by": part.graded_by,
        "points": exact(part.points),
        "machine_points": exact(part.machine_points),
        "question": as_text(part.prompt),
        "working": as_text(part.working),
        "notes": [as_text([note]) for note in part.notes],
    }
    if part.prose:
        entry |= {"model_answer": model, "rubric": [as_text([item]) for item in part.prose.rubric]}
    return entry


def functions_of(sheets: Sequence[WorkedSheet]) -> dict[str, CodeAnswer]:
    """The parts that are answered in solution.py, by id."""
    return {
        name: part.answer for name, part in parts_of(sheets).items() if isinstance(part.answer, CodeAnswer)
    }


def starter_code(sheets: Sequence[WorkedSheet]) -> str:
    """A stub for each such part, or "" if there are none."""
    return "\n\n".join(
        f"def {function.name}({', '.join(function.parameters)}):\n"
        + textwrap.indent(f'"""{name}. {function.doc.strip()}\n"""\nraise NotImplementedError\n', "    ")
        for name, function in functions_of(sheets).items()
    )

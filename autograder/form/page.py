"""Building answers.html. It gets prompts and forms, and nothing from an answer."""

import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files as package_files
from typing import Any

from autograder.base.text import plain
from autograder.documents import html
from autograder.documents.content import Bars, Block, Heading, Plot, SideBySide, literal, points_text, show
from autograder.written import files
from autograder.written.reading.kind import Control, control
from autograder.written.reading.tidying import ANSWER, REASONING
from autograder.written.sheets.model import Part, WorkedSheet

_SCRIPTS = ("yaml.js", "file.js", "controls.js", "tables.js", "parts.js", "saving.js", "page.js")


def answer_page(
    title: str, sheets: Sequence[WorkedSheet], identity: str, student: str | None = None
) -> bytes:
    """`identity` keeps drafts of different assignments apart. A correction must not change it."""
    parts = files.parts_of(sheets)
    names = [identity, title, student, *(sheet.name for sheet in sheets)]
    data = {
        "draft": sha256(json.dumps(names).encode()).hexdigest()[:16],
        "student": student,
        "template": files.answers_template(sheets, student),
        "controls": [[name, _control(part)] for name, part in parts.items()],
        "forms": files.forms(sheets),
    }
    script = '"use strict";\n' + "\n".join(map(_asset, _SCRIPTS))
    facts = [points_text(sum(part.points for part in parts.values()))]
    if student:
        facts.append(f"for {student}")
    page = _asset("page.html").format(
        title=escape(plain(title)),
        facts=escape(plain(" · ".join(facts))),
        style=html.style() + _asset("page.css"),
        questions="\n".join(piece for sheet in sheets for piece in _sheet(sheet, is_alone=len(sheets) == 1)),
        data=json.dumps(data).replace("<", "\\u003c"),
        script=script,
        script_digest=b64encode(sha256(script.encode()).digest()).decode(),
    )
    return page.encode()


def _asset(name: str) -> str:
    return package_files(__package__).joinpath("assets", name).read_text("utf-8")


def _sheet(sheet: WorkedSheet, is_alone: bool) -> Iterator[str]:
    top = 2 if is_alone else 3
    if not is_alone:
        yield html.blocks([Heading(sheet.title)])
    yield html.blocks(sheet.intro, top)
    level = top
    for section in sheet.sections:
        yield html.blocks([Heading(section.title), *section.intro] if section.title else section.intro, top)
        level = top + 1 if section.title else level
        yield from (_part(f"{sheet.name}/{part.label}", part, level) for part in section.parts)


def _has_axes(block: Block) -> bool:
    return (
        any(map(_has_axes, block.blocks)) if isinstance(block, SideBySide) else isinstance(block, Plot | Bars)
    )


def _part(name: str, part: Part, level: int) -> str:
    worth = points_text(part.points)
    if part.prose:
        worth += f", {show(part.staff_points)} marked by staff" if part.answer else ", marked by staff"
    # The controls take the place of what a handout leaves blank, except for axes to sketch on.
    axes = list(filter(_has_axes, part.blank))
    stated = part.answer.stated() if part.answer else ()
    question = html.blocks([Heading(literal(name), 1, worth), *part.prompt, *stated, *axes], level)
    return f'<section class="part">{question}<div class="answer"></div></section>'


def _control(part: Part) -> Control:
    if part.answer is None:
        return {"type": "prose"}
    answer: Control = _typeset(control(part.answer.form()))
    if part.prose is None:
        return answer
    return {"type": "group", "fields": [[ANSWER, answer], [REASONING, {"type": "prose"}]]}


def _typeset(control: Control) -> Any:
    """With a table's headings as HTML."""
    if "fields" in control:
        return control | {"fields": [[name, _typeset(field)] for name, field in control["fields"]]}
    if control["type"] != "table":
        return control
    headings = [[name, html.inline(text)] for name, text in control.get("headings", {}).items()]
    return control | {"headings": headings, "corner": html.inline(control.get("corner", ""))}

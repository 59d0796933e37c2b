"""The written questions of a handout or a key."""

from collections.abc import Sequence
from fractions import Fraction

from reference.content import Block, Heading, Items, Panel, Space, Text, literal, show
from reference.sheets.model import Part, WorkedSheet

_LINES_FOR_PROSE = 3
_LINES_BY_KIND = {
    "transitions": 5,
    "graph": 4,
    "counterexample": 5,
    "function": 0,
    "equation": 2,
    "fields": 2,
}


def points_text(points: Fraction | int) -> Text:
    return f"{show(points)} point{'' if points == 1 else 's'}"


def sheet_blocks(sheet: WorkedSheet, *, answers: bool, level: int = 1) -> list[Block]:
    blocks = list(sheet.intro)
    for section in sheet.sections:
        blocks += [Heading(section.title, level)] if section.title else []
        blocks += section.intro
        for part in section.parts:
            blocks.append(Heading(literal(f"{sheet.name}/{part.label}"), 3, _worth(part)))
            blocks += [*part.prompt, *(_answered(part) if answers else _blank(part))]
    return blocks


def _worth(part: Part) -> Text:
    who = {
        "machine": "",
        "staff": ", marked by staff",
        "both": f", {show(part.staff_points)} marked by staff",
    }
    return points_text(part.points) + who[part.graded_by]


def _blank(part: Part) -> Sequence[Block]:
    blanks = part.blank or (part.answer.blank() if part.answer else ())
    lines = _LINES_BY_KIND.get(part.answer.form()["kind"], 1) if part.answer and not blanks else 0
    lines += _LINES_FOR_PROSE if part.prose else 0
    return [*blanks, *([Space(lines)] if lines else [])]


def _answered(part: Part) -> Sequence[Block]:
    panels = [
        Panel("Answer", part.answer.shown() if part.answer else (), "answer"),
        Panel("Working", part.working),
    ]
    if part.prose:
        panels += [
            Panel("Model reasoning" if part.answer else "Model answer", part.prose.model, "answer"),
            Panel(f"Rubric for {points_text(part.staff_points)}", [Items(part.prose.rubric)]),
        ]
    return [panel for panel in (*panels, Panel("Note", part.notes, "note")) if panel.blocks]

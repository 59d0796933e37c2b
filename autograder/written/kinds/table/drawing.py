"""Cells that stand where the question draws their states."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, TypeAlias

from autograder.documents.content import Block, Grid, SideBySide, Square, Text
from autograder.written.marking.answer import AnswerForm
from autograder.written.marking.spelling import label, label_text, labels

CellLayout: TypeAlias = Sequence[Sequence[str | None]]  # States in rows, top first. None is a wall.
_WIDEST_IN_A_PAIR = 4  # Squares.


def layout_form(
    layout: CellLayout, forced: Collection[Any], legal: Mapping[Any, Sequence[Any]]
) -> AnswerForm:
    drawn = {"layout": [list(row) for row in layout], "forced": sorted(labels(forced))} if layout else {}
    return {**drawn, "legal": {label(s): labels(legal[s]) for s in legal}} if legal else drawn


def fits(layout: CellLayout, states: Collection[Any]) -> bool:
    return bool(layout) and set(labels(states)) <= {s for row in layout for s in row}


def as_grid(
    layout: CellLayout, cells: Mapping[Any, Any], fill: Callable[[Square, Any], Square], caption: Text = ""
) -> Grid:
    """A square that is not asked for is shaded."""
    asked = {label(s): cell for s, cell in cells.items()}

    def square(s: str | None) -> Square:
        if s is None:
            return Square(wall=True)
        return fill(Square(label_text(s)), asked[s]) if s in asked else Square(label_text(s), shaded=True)

    return Grid([[square(s) for s in row] for row in layout], caption)


def in_pairs(grids: Sequence[Grid]) -> list[Block]:
    """Two to a line, where they are narrow enough."""
    if len(grids) < 2 or len(grids[0].rows[0]) > _WIDEST_IN_A_PAIR:
        return list(grids)
    return [SideBySide(grids[i : i + 2]) for i in range(0, len(grids), 2)]


def left_blank(square: Square, cell: Any) -> Square:
    return square._replace(value=None)

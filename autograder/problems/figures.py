"""The instructor's own pictures and tables."""

from base64 import b64decode, b64encode
from collections.abc import Sequence

from autograder.base.errors import UsageError
from autograder.base.yaml_model import Source
from autograder.documents.content import Block, Picture, Tabular, literal
from autograder.documents.pictures import read_picture
from autograder.problems import words
from autograder.problems.asks.base import FigureFile
from autograder.problems.numbers import NumberReader


def _content(figure: FigureFile, place: Source) -> bytes:
    try:
        return b64decode(figure.data) or read_picture(place.path.parent / figure.file).data
    except (UsageError, ValueError) as error:
        raise place.at("figure").error(str(error)) from None


def inlined(figure: FigureFile | None, place: Source) -> FigureFile | None:
    return figure and figure.model_copy(update={"data": b64encode(_content(figure, place)).decode()})


def pictures(figure: FigureFile | None, place: Source) -> list[Block]:
    if figure is None:
        return []
    path, caption = place.path.parent / figure.file, literal(figure.caption)
    return [Picture(path, caption, figure.description, figure.width, _content(figure, place))]


def tables(rows: Sequence[Sequence[str]], numbers: NumberReader, place: Source, markup: bool) -> list[Block]:
    cells = []
    for i, row in enumerate(rows):
        at = place.at("table", i)
        if len(row) != len(rows[0]):
            raise at.error(
                f"this row has {len(row)} cells, and the first has {len(rows[0])}. Make them equal."
            )
        cells.append([" ".join(words.paragraphs(cell, numbers, at, markup)) for cell in row])
    return [Tabular(cells[0], cells[1:])] if cells else []

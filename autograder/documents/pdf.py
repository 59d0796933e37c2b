"""A document as PDF, typeset by Typst with the fonts that it carries. All words reach it as strings."""

import re
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import typst

from autograder.base.errors import UsageError
from autograder.base.text import plain
from autograder.documents.content import (
    Block,
    Code,
    Document,
    Figure,
    Heading,
    Items,
    Math,
    Panel,
    Picture,
    SideBySide,
    Space,
    Tabular,
    Text,
)
from autograder.documents.figures import draw, legible
from autograder.documents.figures.drawing import COLOURS, Disc, Drawn, Label, bounds
from autograder.documents.formula.parser import LINES_KEPT_TOGETHER, Lines, MathNode, parse
from autograder.documents.formula.to_text import to_text
from autograder.documents.formula.to_typst import string, to_typst
from autograder.documents.inline import unstyled
from autograder.documents.markup import Span, spans
from autograder.documents.pictures import read_picture
from autograder.documents.tables import cut_across, halved, is_prose

_UNSPLIT, _INTRODUCTION, _SHORT_PANEL = 45, 120, 600  # The most characters of each.
_LONG_WORD = re.compile(r"\S{30}(?=\S{25})")  # Longer than any name that a student copies.


def render(document: Document) -> bytes:
    with TemporaryDirectory() as folder:  # Typst can read nothing outside it.
        for picture in _pictures(document.blocks):
            Path(folder, _file_name(picture)).write_bytes(read_picture(picture.path, picture.data).data)
            try:
                _compile(f"#image({string(_file_name(picture))})", folder)
            except RuntimeError as error:
                raise UsageError(f"the figure {picture.path} is damaged: {error}") from None
        return _compile(source(document), folder)


def _compile(text: str, folder: str) -> bytes:
    main = Path(folder, "main.typ")
    main.write_text(text, "utf-8")
    return typst.compile(main, root=Path(folder))


def _pictures(blocks: Sequence[Block]) -> Iterator[Picture]:
    for block in blocks:
        if isinstance(block, Picture):
            yield block
        elif isinstance(block, Panel):
            yield from _pictures(block.blocks)


def _file_name(picture: Picture) -> str:
    return sha256(picture.data or bytes(picture.path)).hexdigest() + picture.path.suffix.lower()


def source(document: Document) -> str:
    palette = ", ".join(f'{name}: rgb("{code}")' for name, code in COLOURS.items())
    style = files(__package__).joinpath("style.typ").read_text("utf-8")
    titles = f"{string(unstyled(document.title))}, {_content(document.title)}, {_content(document.subtitle)}"
    return f"#let c = ({palette})\n{style}\n#show: sheet.with({titles})\n{_blocks(document.blocks)}\n"


def _blocks(blocks: Sequence[Block]) -> str:
    blocks, lines = legible(blocks), []
    opening = _INTRODUCTION + 1  # The characters since the last heading, while there is nothing else.
    for block, after in zip(blocks, [*blocks[1:], Heading("", 1)]):
        if isinstance(block, Heading):
            opening = 0
        else:
            opening += len(block) if isinstance(block, str) else _INTRODUCTION + 1
        # A heading with only a short line under it, such as "Here gamma = 0.5.", is as bad as one alone.
        is_opening = isinstance(block, str) and isinstance(after, str) and opening <= _INTRODUCTION
        is_sticky = is_opening or _leads_to(block, after)
        lines.append(
            f"#block(sticky: true, width: 100%, {_block(block)})" if is_sticky else f"#{_block(block)}"
        )
    return "\n\n".join(lines)


def _leads_to(block: Block, after: Block) -> bool:
    """Words stay on the page of the table, figure, blank or answer that follows them."""
    if (
        isinstance(block, str)
        and len(block) > _INTRODUCTION
        and isinstance(after, Figure | Picture | SideBySide)
    ):
        return False  # Moving both would leave much of a page empty.
    if isinstance(block, Code):  # A signature, before what it means.
        return block.source.endswith(":")
    if isinstance(block, Tabular):
        return len(block.rows) < 6 and isinstance(after, Tabular) and any(None in row for row in after.rows)
    if isinstance(after, str):  # A line of choices, or the name of a blank, stays with its question.
        return isinstance(block, str | Space) and 0 < len(after) <= _UNSPLIT
    return isinstance(block, str | Math) and not isinstance(after, Heading)


def _block(block: Block) -> str:
    """A Typst expression."""
    if isinstance(block, str):
        return f"par({_content(block)})"
    if isinstance(block, Heading):
        return f"title-line({block.level}, {_content(block.text)}, {_content(block.aside)})"
    if isinstance(block, Math):
        return _display(parse(block.latex, True))
    if isinstance(block, Items):
        return f"{'enum' if block.numbered else 'list'}({', '.join(map(_content, block.items))})"
    if isinstance(block, Code):
        return f"listing({string(plain(block.source).rstrip())}, {string(block.language)})"
    if isinstance(block, SideBySide):
        items = (_table(item) if isinstance(item, Tabular) else _figure(item) for item in block.blocks)
        # They line up at the edge where their captions are.
        edge = "top" if all(isinstance(item, Tabular) for item in block.blocks) else "bottom"
        return f"side-by-side({edge}, {', '.join(items)})"
    if isinstance(block, Space):
        return f"room({block.lines})"
    if isinstance(block, Panel):
        breakable = str(not _is_short(block)).lower()
        return f"panel({_content(block.title)}, {string(block.tone)}, {breakable})[{_blocks(block.blocks)}]"
    if isinstance(block, Tabular):
        if halves := halved(block):
            return f"titled({_content(block.caption)}, {_block(halves)})"
        return "{" + "; ".join(f"centred({_table(piece)})" for piece in cut_across(block)) + "}"
    if isinstance(block, Picture):
        options = f"width: {block.width:.2f}cm, alt: {string(plain(block.description))}"
        return f"illustration(image({string(_file_name(block))}, {options}), {_content(block.caption)})"
    return f"illustration({_figure(block._replace(caption=''))}, {_content(block.caption)})"


def _display(formula: MathNode) -> str:
    if not isinstance(formula, Lines):
        return f"formula($ {to_typst(formula)} $, true)"
    starts = range(0, len(formula.rows), LINES_KEPT_TOGETHER)
    pieces = (Lines(formula.rows[start : start + LINES_KEPT_TOGETHER]) for start in starts)
    return "{" + "; ".join(f"formula($ {to_typst(piece)} $, false)" for piece in pieces) + "}"


def _is_short(panel: Panel) -> bool:
    prose = [block for block in panel.blocks if isinstance(block, str | Math | Items | Code)]
    return len(prose) == len(panel.blocks) and len(repr(prose)) <= _SHORT_PANEL


def _content(text: Text) -> str:
    return "[" + "".join(f"#{_span(span)};" for span in spans(text)) + "]"


def _span(span: Span) -> str:
    if span.kind == "math":
        formula = parse(span.content)
        code = _kept_whole(f"${to_typst(formula)}$", to_text(formula))
        if "dfrac" in span.content:  # It is taller than the line allows for.
            code = f'text(top-edge: "bounds", bottom-edge: "bounds", box(inset: (y: 0.3em), {code}))'
    else:
        code = string(_LONG_WORD.sub("\\g<0>\u200b", span.content))
        if span.kind == "code":
            code = _kept_whole(f"raw({code})", span.content)
    code = f"strong({code})" if span.bold else code
    return f"emph({code})" if span.italic else code


def _kept_whole(code: str, words: str) -> str:
    """On one line, if it is short."""
    return f"box({code})" if len(words) <= _UNSPLIT else f"({code})"


def _array(items: Iterable[str]) -> str:
    return "(" + "".join(f"{item}, " for item in items) + ")"


def _table(table: Tabular) -> str:
    width = max(map(len, [table.header, *table.rows])) or 1
    rows = [[*row, *[""] * (width - len(row))] for row in [table.header, *table.rows]]
    cells = [["blank" if cell is None else _content(cell) for cell in row] for row in rows]
    aligns = ("left" if is_prose(column[1:]) else "center" for column in zip(*rows))
    header = _array(cells[0] if table.header else ())
    body = _array(cell for row in cells[1:] for cell in row)
    return f"data({_array(aligns)}, {header}, {body}, {table.row_headers}, {_content(table.caption)})"


def _figure(figure: Figure) -> str:
    shapes = draw(figure)
    low, high = bounds(shapes)
    corner, size = complex(low.real, high.imag), high - low
    drawn = _array(_shape(shape, corner) for shape in shapes)
    return f"picture({size.real:.2f}cm, {size.imag:.2f}cm, {drawn}, {_content(figure.caption)})"


def _shape(shape: Drawn, corner: complex) -> str:
    def at(point: complex) -> str:
        return f"({point.real - corner.real:.3f}cm, {corner.imag - point.imag:.3f}cm)"

    def colour(name: str | None) -> str:
        return f"c.{name}" if name else "none"

    if isinstance(shape, Label):
        words = _content(shape.text) if shape.upright else f"rotate(-90deg, {_content(shape.text)})"
        return f"tag({at(shape.centre)}, {shape.size}pt, c.{shape.colour}, {words})"
    if isinstance(shape, Disc):
        return f"disc({at(shape.centre)}, {shape.radius:.3f}cm, {colour(shape.stroke)}, {colour(shape.fill)})"
    dashes = _array(f"{length}pt" for length in shape.dashes) if shape.dashes else "none"
    stroke = (
        f"(thickness: {shape.weight}pt, paint: c.{shape.stroke}, dash: {dashes})" if shape.stroke else "none"
    )
    points = ", ".join(map(at, shape.points))
    if shape.fill:
        return f"polygon(stroke: {stroke}, fill: c.{shape.fill}, {points})"
    return f"{'bend' if shape.curved else 'lines'}({stroke}, {points})"

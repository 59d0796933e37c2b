"""A document as one LaTeX file, for pdfLaTeX, XeLaTeX or LuaLaTeX."""

import re
from collections.abc import Sequence
from importlib.resources import files
from itertools import cycle

from autograder.base.text import plain
from autograder.documents.content import (
    TEX_ESCAPES,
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
from autograder.documents.figures.drawing import COLOURS, Disc, Drawn, Label
from autograder.documents.formula.parser import LINES_KEPT_TOGETHER, Lines, parse
from autograder.documents.formula.symbols import SIGNS
from autograder.documents.formula.to_tex import display_tex, inline_tex
from autograder.documents.markup import Span, spans
from autograder.documents.plain_figures import describe
from autograder.documents.tables import LINE, columns_of, cut_across, is_prose, widths

_ESCAPES = str.maketrans(
    {**TEX_ESCAPES, "`": r"\textasciigrave{}", "[": "{[}", "]": "{]}", "*": "{*}", "-": "-{}"}
)
_COMMAND_OF = {sign: token for token, (_, sign) in SIGNS.items()} | {"√": r"\surd"}
_LONGEST_UNBROKEN_TABLE = 25


def render(document: Document) -> str:
    body = rf"\sheettitle{{{_inline(document.title)}}}{{{_inline(document.subtitle)}}}" "\n\n" + _blocks(
        document.blocks
    )
    colours = [rf"\definecolor{{{name}}}{{HTML}}{{{code}}}" for name, code in COLOURS.items()]
    signs = [
        rf"\mathsign{{{sign}}}{{{_COMMAND_OF[sign]}}}"
        if sign in _COMMAND_OF
        else rf"\rareletter{{{sign}}}{{{ord(sign):04X}}}"
        for sign in sorted(set(body))
        if not sign.isascii()
    ]
    preamble = files(__package__).joinpath("preamble.tex").read_text("utf-8")
    return "\n".join([preamble, *colours, *signs, "", r"\begin{document}", body, r"\end{document}", ""])


def _blocks(blocks: Sequence[Block]) -> str:
    return "\n\n".join(map(_block, legible(blocks)))


def _environment(name: str, body: str, arguments: str = "") -> str:
    return f"\\begin{{{name}}}{arguments}\n{body}\n\\end{{{name}}}"


def _block(block: Block) -> str:
    if isinstance(block, str):
        return _inline(block)
    if isinstance(block, Heading):
        aside = rf"\aside{{{_inline(block.aside)}}}" if block.aside else ""
        return rf"\{'sub' * (block.level - 1)}section*{{{_inline(block.text)}{aside}}}"
    if isinstance(block, Math):
        return _display(block.latex)
    if isinstance(block, Items):
        items = "\n".join(rf"\item {_inline(item)}" for item in block.items)
        return _environment("enumerate" if block.numbered else "itemize", items) if items else ""
    if isinstance(block, Code):  # Not verbatim, which a line of the code itself could end.
        lines = (_words(line).replace(" ", "\\ ") for line in plain(block.source).expandtabs(4).splitlines())
        return _environment("listing", "\n".join(rf"\mbox{{}}{line}\par" for line in lines))
    if isinstance(block, SideBySide):
        boxes = (_boxed_table(b) if isinstance(b, Tabular) else _figure(b) for b in block.blocks)
        return "\\fitted{%\n" + "\\qquad\n".join(boxes) + "}"
    if isinstance(block, Space):
        return rf"\room{{{block.lines}}}"
    if isinstance(block, Panel):
        colour = "accent" if block.tone == "answer" else "wall"
        return _environment("panel", _blocks(block.blocks), f"{{{colour}}}{{{_inline(block.title)}}}")
    if isinstance(block, Tabular):
        if len(block.rows) > _LONGEST_UNBROKEN_TABLE:
            return f"{_inline(block.caption)}\n{_table(block, 'longtable')}"
        return "\n".join(rf"\fitted{{{_boxed_table(piece)}}}" for piece in cut_across(block))
    if isinstance(block, Picture):
        return _picture(block)
    return rf"\fitted{{{_figure(block)}}}"


def _display(latex: str) -> str:
    formula, source = parse(latex, True), display_tex(latex)
    if isinstance(formula, Lines) and len(formula.rows) > LINES_KEPT_TOGETHER:
        inside = source.partition("}")[2].rpartition(r"\end")[0]
        return _environment("align*", inside)
    return rf"\fitted{{$\displaystyle {source}$}}"


def _words(words: str) -> str:
    return re.sub(r"(?<!-)-\{\}(?!-)", "-", words.translate(_ESCAPES))  # Two hyphens would become a dash.


def _inline(text: Text) -> str:
    return "".join(map(_span, spans(text)))


def _span(span: Span) -> str:
    source = f"${inline_tex(span.content)}$" if span.kind == "math" else _words(span.content)
    for command, wanted in (("texttt", span.kind == "code"), ("textbf", span.bold), ("emph", span.italic)):
        source = rf"\{command}{{{source}}}" if wanted else source
    return source


def _table(table: Tabular, environment: str) -> str:
    columns, sizes = columns_of(table), widths(table)
    fold = sum(sizes) > LINE
    kinds = [
        (f"p{{{0.85 * size / sum(sizes):.2f}\\linewidth}}" if fold else "l") if is_prose(column) else "c"
        for column, size in zip(columns, sizes)
    ]
    lines = [
        " & ".join(r"\blank" if cell is None else _inline(cell) for cell in row) + r" \\ \hline"
        for row in zip(*columns)
    ]
    if table.header and environment == "longtable":
        lines[0] += r" \endhead"
    return _environment(environment, "\n".join([r"\hline", *lines]), f"{{|{'|'.join(kinds) or 'c'}|}}")


def _captioned(source: str, caption: Text) -> str:
    return rf"\captioned{{{source}}}{{{_inline(caption)}}}" if caption else source


def _boxed_table(table: Tabular) -> str:
    return _captioned(_table(table, "tabular"), table.caption)


def _picture(picture: Picture) -> str:
    """The file is looked for beside the document. TeX cannot read SVG, so for that it wants a PDF."""
    name = re.sub(r"(?i)\.svg$", ".pdf", picture.path.name)
    absent = _blocks(describe(picture))
    if not re.fullmatch(r"[\w .-]+", name):  # Any other sign could be a command.
        return absent
    image = _captioned(rf"\includegraphics[width={picture.width:g}cm]{{{name}}}", picture.caption)
    return rf"\IfFileExists{{{name}}}{{\fitted{{{image}}}}}{{{absent}}}"


def _figure(figure: Figure) -> str:
    return _captioned(_environment("tikzpicture", "\n".join(map(_shape, draw(figure)))), figure.caption)


def _shape(shape: Drawn) -> str:
    def at(point: complex) -> str:
        return f"({point.real:.3f},{point.imag:.3f})"

    if isinstance(shape, Label):
        style = rf"text={shape.colour},font=\fontsize{{{shape.size}}}{{{shape.size}}}\selectfont"
        style += "" if shape.upright else ",rotate=90"
        return rf"\node[{style}] at {at(shape.centre)} {{{_inline(shape.text)}}};"
    style = f"draw={shape.stroke or 'none'},fill={shape.fill or 'none'}"
    if isinstance(shape, Disc):
        return rf"\path[{style}] {at(shape.centre)} circle ({shape.radius:.3f});"
    if shape.dashes:
        lengths = (f"{state} {length}pt" for state, length in zip(cycle(("on", "off")), shape.dashes))
        style += f",dash pattern={' '.join(lengths)}"
    points = list(map(at, shape.points))
    route = "{} .. controls {} and {} .. {}".format(*points) if shape.curved else " -- ".join(points)
    return rf"\path[{style},line width={shape.weight}pt] {route}{' -- cycle' if shape.fill else ''};"

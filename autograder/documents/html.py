"""Blocks as self-contained HTML, with MathML for mathematics and SVG for figures. All words are escaped.

A fragment has no ids, scripts or style attributes, so that any number of them can stand in a page that has
`style()` in it.
"""

import re
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from importlib.resources import files

from autograder.base.text import plain
from autograder.documents import content
from autograder.documents.content import Block, Document, Figure, Picture, Tabular, Text
from autograder.documents.figures import draw, legible
from autograder.documents.figures.drawing import COLOURS, POINT, Disc, Drawn, Label, bounds, extent
from autograder.documents.formula.parser import parse
from autograder.documents.formula.to_mathml import to_mathml
from autograder.documents.inline import unstyled
from autograder.documents.markup import Span, spans
from autograder.documents.pictures import read_picture
from autograder.documents.plain_figures import describe
from autograder.documents.tables import columns_of, is_prose

_PIXELS_PER_POINT = 1.6  # Labels of 8 points then read well beside text of 16 pixels.
_PIXELS_PER_CM = _PIXELS_PER_POINT / POINT
_MOST_LINES = 10  # Of room to write in. The style sheet has a height for each number.
# A browser would let a line begin with the comma after a formula.
_MATH_AND_PUNCTUATION = re.compile(r"<math>(?:(?!</math>).)*</math>[,.;:?)]+")
_FIGURE_NAMES = {
    content.Diagram: "A graph",
    content.Grid: "A grid",
    content.Board: "A Pac-Man board",
    content.Plot: "A plot",
    content.Bars: "A bar chart",
}


def render(document: Document) -> str:
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; \
img-src data:">
<title>{escape(unstyled(document.title))}</title>
<style>{style()}</style>
</head>
<body class="mdp-page">
<header><h1>{inline(document.title)}</h1><p>{inline(document.subtitle)}</p></header>
<main>{blocks(document.blocks)}</main>
</body>
</html>
"""


def style() -> str:
    """The CSS of the fragments: light, dark and printed."""
    palette = " ".join(f"--mdp-{name}: #{code};" for name, code in COLOURS.items())
    rules = [f":root {{ {palette} }}"]
    for name in COLOURS:
        rules += [f".mdp-{use}-{name} {{ {use}: var(--mdp-{name}); }}" for use in ("stroke", "fill", "color")]
    rules += [f".mdp-lines-{n} {{ height: {1.6 * n:.1f}em; }}" for n in range(1, _MOST_LINES + 1)]
    return "\n".join([*rules, files(__package__).joinpath("style.css").read_text("utf-8")])


def blocks(blocks: Sequence[Block], top: int = 2) -> str:
    """`top` is the level in the page of a heading of level 1."""
    return f'<div class="mdp-doc">{_blocks(blocks, top)}</div>'


def inline(text: Text) -> str:
    markup = "".join(map(_span, spans(text)))
    return _MATH_AND_PUNCTUATION.sub(r'<span class="mdp-whole">\g<0></span>', markup)


def math(latex: str, display: bool = False) -> str:
    opening = '<math display="block">' if display else "<math>"
    return f"{opening}{to_mathml(parse(latex, display))}</math>"


def _span(span: Span) -> str:
    markup = math(span.content) if span.kind == "math" else escape(span.content)
    for tag, wanted in (("code", span.kind == "code"), ("strong", span.bold), ("em", span.italic)):
        if wanted:
            markup = f"<{tag}>{markup}</{tag}>"
    return markup


def _blocks(blocks: Sequence[Block], top: int) -> str:
    return "\n".join(_block(block, top) for block in legible(blocks))


def _block(block: Block, top: int) -> str:
    if isinstance(block, str):
        return f"<p>{inline(block)}</p>" if block else ""
    if isinstance(block, content.Heading):
        tag = f"h{min(top + block.level - 1, 6)}"
        aside = f" <small>{inline(block.aside)}</small>" if block.aside else ""
        return f'<{tag} class="mdp-heading"><span>{inline(block.text)}</span>{aside}</{tag}>'
    if isinstance(block, content.Math):
        return f'<div class="mdp-wide">{math(block.latex, display=True)}</div>'
    if isinstance(block, content.Items):
        tag = "ol" if block.numbered else "ul"
        return f"<{tag}>{''.join(f'<li>{inline(item)}</li>' for item in block.items)}</{tag}>"
    if isinstance(block, content.Code):
        return f"<pre><code>{escape(plain(block.source).rstrip())}</code></pre>"
    if isinstance(block, Tabular):
        return f'<div class="mdp-wide">{_table(block)}</div>'
    if isinstance(block, content.SideBySide):
        return f'<div class="mdp-row">{_blocks(block.blocks, top)}</div>'
    if isinstance(block, content.Space):
        return f'<div class="mdp-room mdp-lines-{min(block.lines, _MOST_LINES)}"></div>'
    if isinstance(block, content.Panel):
        title = f'<p class="mdp-title">{inline(block.title)}</p>' if block.title else ""
        return f'<div class="mdp-panel mdp-{block.tone}">{title}{_blocks(block.blocks, top)}</div>'
    if isinstance(block, Picture):
        return _captioned(_picture(block), block.caption)
    as_text = _blocks(describe(block._replace(caption="")), top)
    return _captioned(f"{_svg(block)}<details><summary>As text</summary>{as_text}</details>", block.caption)


def _table(table: Tabular) -> str:
    of_prose = [is_prose(column) for column in columns_of(table)]

    def cell(text: Text | None, column: int, scope: str = "") -> str:
        if text is None:
            return '<td class="mdp-blank"></td>'
        look = ' class="mdp-prose"' if of_prose[column] else ""
        if scope and text:
            return f'<th scope="{scope}"{look}>{inline(text)}</th>'
        return f"<td{look}>{inline(text)}</td>"

    def line(row: Sequence[Text | None]) -> str:
        cells = (cell(text, c, "row" if c < table.row_headers else "") for c, text in enumerate(row))
        return f"<tr>{''.join(cells)}</tr>"

    caption = f"<caption>{inline(table.caption)}</caption>" if table.caption else ""
    header = "".join(cell(text, c, "col") for c, text in enumerate(table.header))
    head = f"<thead><tr>{header}</tr></thead>" if header else ""
    return f"<table>{caption}{head}<tbody>{''.join(map(line, table.rows))}</tbody></table>"


def _captioned(markup: str, caption: Text) -> str:
    words = f"<figcaption>{inline(caption)}</figcaption>" if caption else ""
    return f"<figure>{words}{markup}</figure>"


def _picture(picture: Picture) -> str:
    """In an <img>, an SVG file can neither run a script nor fetch anything."""
    data, media_type = read_picture(picture.path, picture.data)
    description = escape(plain(picture.description) or unstyled(picture.caption) or "A figure")
    width = round(picture.width * _PIXELS_PER_CM)
    return (
        f'<img alt="{description}" width="{width}" src="data:{media_type};base64,{b64encode(data).decode()}">'
    )


def _svg(figure: Figure) -> str:
    """Its unit is the point, which the sizes of labels and lines are in."""
    shapes = draw(figure)
    low, high = bounds(shapes)
    size = high - low
    frame = f"{low.real / POINT:.1f} {-high.imag / POINT:.1f} {size.real / POINT:.1f} {size.imag / POINT:.1f}"
    name = f"{_FIGURE_NAMES[type(figure)]}, given as text below"
    opening = (
        f'<svg role="img" aria-label="{name}" viewBox="{frame}" width="{size.real * _PIXELS_PER_CM:.0f}">'
    )
    return f'<div class="mdp-wide">{opening}{"".join(map(_shape, shapes))}</svg></div>'


def _at(point: complex) -> str:
    return f"{point.real / POINT:.1f} {-point.imag / POINT:.1f}"


def _shape(shape: Drawn) -> str:
    if isinstance(shape, Label):
        half = 1.5 * extent(shape.text, shape.size) / POINT + (8 + 4j)  # The reader's font may be wider.
        turn = "" if shape.upright else " rotate(-90)"
        return (
            f'<foreignObject transform="translate({_at(shape.centre)}){turn}" x="{-half.real:.1f}" '
            f'y="{-half.imag:.1f}" width="{2 * half.real:.1f}" height="{2 * half.imag:.1f}" '
            f'font-size="{shape.size}"><div class="mdp-label mdp-color-{shape.colour}">'
            f"<span>{inline(shape.text)}</span></div></foreignObject>"
        )
    paints = {"stroke": shape.stroke, "fill": shape.fill}
    look = " ".join(f"mdp-{use}-{colour}" for use, colour in paints.items() if colour)
    if isinstance(shape, Disc):
        radius = shape.radius / POINT
        return f'<circle class="{look}" transform="translate({_at(shape.centre)})" r="{radius:.1f}"/>'
    start, *rest = map(_at, shape.points)
    route = f"M{start} {'C' if shape.curved else 'L'}{' '.join(rest)}{' Z' if shape.fill else ''}"
    dashes = f' stroke-dasharray="{" ".join(map(str, shape.dashes))}"' if shape.dashes else ""
    return f'<path class="{look}" stroke-width="{shape.weight}"{dashes} d="{route}"/>'

"""A document as GitHub's Markdown, with `$` mathematics."""

import re
from collections.abc import Sequence
from itertools import groupby
from urllib.parse import quote

from autograder.base.text import plain
from autograder.documents.content import (
    Block,
    Code,
    Document,
    Heading,
    Items,
    Math,
    Panel,
    Picture,
    SideBySide,
    Space,
    Tabular,
    Text,
    literal,
)
from autograder.documents.formula.parser import parse
from autograder.documents.formula.to_tex import display_tex, inline_tex
from autograder.documents.formula.to_text import to_text
from autograder.documents.markup import Span, spans
from autograder.documents.plain_figures import describe

_ACTIVE = re.compile(
    r"[\\`*_\[\]<>&$|~#]|(?<=\w)(?:@|:(?=//))|(?<=www)\."
)  # Bare addresses would become links.
_STARTS_A_BLOCK = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)](?=\s|$))")
# Readers take these for Markdown or HTML even between dollar signs. Each has a spelling that is safe.
_SAFER_MATH = {
    "\\\\": r"\cr ", r"\{": r"\lbrace ", r"\}": r"\rbrace ", r"\|": r"\Vert ", r"\,": r"\thinspace ",
    r"\;": "\\ ", r"\!": "", "|": r"\vert ", "*": r"\ast ", "<": r"\lt ", ">": r"\gt ",
}  # fmt: skip
_MATH_PIECE = re.compile(r"\\text\{(?:\\text[a-z]+\{\}|\\.|[^\\}])*\}|\\operatorname\*|\\.|[|*<>]")
_AWKWARD_NAME = re.compile(r"\\text\{[^}]*[\\`*\[\]<>|]")


def render(document: Document) -> str:
    return _blocks([Heading(document.title, 0), document.subtitle, *document.blocks]) + "\n"


def _blocks(blocks: Sequence[Block]) -> str:
    return "\n\n".join(filter(None, map(_block, blocks)))


def _block(block: Block) -> str:
    if isinstance(block, str):
        return _paragraph(block)
    if isinstance(block, Heading):
        aside = f" ({_inline(block.aside)})" if block.aside else ""
        return f"{'#' * (block.level + 1)} {_inline(block.text)}{aside}"
    if isinstance(block, Math):
        if _AWKWARD_NAME.search(block.latex):
            return _fenced(to_text(parse(block.latex, True)), "")
        return f"$$\n{_math(display_tex(block.latex))}\n$$"
    if isinstance(block, Items):
        numbered = enumerate(block.items, 1)
        return "\n".join(f"{f'{k}.' if block.numbered else '-'} {_paragraph(item)}" for k, item in numbered)
    if isinstance(block, Code):
        return _fenced(plain(block.source).rstrip("\n"), block.language)
    if isinstance(block, Tabular):
        return _table(block)
    if isinstance(block, SideBySide):
        return _blocks(block.blocks)
    if isinstance(block, Space):
        return ""
    if isinstance(block, Panel):
        inside = _blocks([f"**{block.title}**" if block.title else "", *block.blocks])
        return "\n".join(f"> {line}".rstrip() for line in inside.split("\n"))
    if isinstance(block, Picture):
        image = f"![{_inline(literal(block.description))}]({quote(block.path.name)})"
        return f"{image}\n\n{_paragraph(block.caption)}".strip()
    return _blocks(describe(block))


def _ticks(source: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", source))])


def _fenced(source: str, language: str) -> str:
    return f"{_ticks(source, 3)}{language}\n{source}\n{_ticks(source, 3)}"


def _table(table: Tabular) -> str:
    width = max(map(len, [table.header, *table.rows]))

    def line(cells: Sequence[Text | None]) -> str:
        filled = [_inline(cell or "", in_table=True) for cell in cells] + [""] * (width - len(cells))
        return "| " + " | ".join(filled) + " |"

    lines = "\n".join([line(table.header), "|" + "---|" * width, *map(line, table.rows)])
    return f"{_paragraph(table.caption)}\n\n{lines}" if table.caption else lines


def _paragraph(text: Text) -> str:
    return _STARTS_A_BLOCK.sub(r"\1\\\2", _inline(text).strip())


def _math(latex: str) -> str:
    latex = re.sub(r"\\(argm(?:ax|in))(?![a-zA-Z])", r"\\operatorname*{\1}", latex)
    return _MATH_PIECE.sub(lambda match: _SAFER_MATH.get(match[0], match[0]), latex).strip()


def _inline(text: Text, in_table: bool = False) -> str:
    pieces = []
    for (bold, italic), run in groupby(spans(text), lambda span: (span.bold, span.italic)):
        words = "".join(_span(span, in_table) for span in run)
        stars = ("**" if bold else "") + ("*" if italic else "")
        pieces.append(
            words.replace(words.strip(), stars + words.strip() + stars, 1) if words.strip() else words
        )
    return "".join(pieces)


def _span(span: Span, in_table: bool) -> str:
    if span.kind == "code":
        source = span.content.replace("|", r"\|") if in_table else span.content
        padding = " " if "`" in source or not source else ""
        return _ticks(source, 1) + padding + source + padding + _ticks(source, 1)
    if span.kind == "math" and not _AWKWARD_NAME.search(span.content):
        return f"${_math(inline_tex(span.content))}$"
    # A name that no reader would keep as text between dollar signs is written outside them.
    return _ACTIVE.sub(r"\\\g<0>", to_text(parse(span.content)) if span.kind == "math" else span.content)

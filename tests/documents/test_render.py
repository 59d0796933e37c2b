import json
import re
import shutil
import subprocess

import pytest
import typst

from autograder.documents import FORMATS, pdf, render
from autograder.documents.content import (
    Bars,
    Board,
    Diagram,
    Document,
    Edge,
    Grid,
    Items,
    Node,
    Panel,
    SideBySide,
    Square,
    Tabular,
)
from autograder.documents.figures import draw
from autograder.documents.figures.drawing import Label
from autograder.documents.tables import cut_across, halved
from tests.documents.samples import BOARD, EVERYTHING, GRID, HOSTILE, RACING, REGION, holding


def rendered(format, *blocks):
    return render(Document("Title", blocks), format).decode()


def test_text():
    text = render(EVERYTHING, "text").decode()
    assert "V_{k+1}(s) = max_a Σ_{s'} T(s, a, s')[R(s, a, s') + γV_k(s')]" in text
    assert "    V_1  1/3 ≈ 0.3333  ____" in text
    assert "  warm  overheated  fast: 1, -10" in text
    assert "  2  0.81 →  A 0.87 →↑  [+1]\n  1  S ↑     #          ←↑" in text
    assert max(map(len, text.splitlines())) <= 100


def test_markdown():
    markdown = render(EVERYTHING, "md").decode()
    assert "## Planning (10 points)" in markdown
    assert "> | $s$ | A | B |\n> |---|---|---|\n> | $V_1$ | $\\frac{1}{3} \\approx 0.3333$ |  |" in markdown
    assert r"**bold $V^\ast$ words**" in markdown
    assert r"$\vert x - 1\vert  \le \epsilon$" in markdown  # A bar would end a table's cell.
    assert rendered("md", "1. not a list", "- nor this").endswith("1\\. not a list\n\n\\- nor this\n")


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler's pdftotext")
def test_the_pdf_shows_its_words():
    def words(document):
        run = subprocess.run(["pdftotext", "-", "-"], input=render(document, "pdf"), capture_output=True)
        return run.stdout.decode()

    assert all(word in words(EVERYTHING) for word in ("Every block", "keep biting", "overheated", "0.3333"))
    assert words(holding("#panic() $x$ *b*")).count("#panic() $x$ *b*") >= 12


def test_users_words_stay_text():
    document = holding(HOSTILE)
    text, markdown, latex = (render(document, format).decode() for format in ("text", "md", "tex"))
    assert "\x1b" not in text + markdown + latex
    assert "**b** `c` <script>" in text
    outside_code = re.sub(r"(`{4,}).*?\1", "", markdown, flags=re.DOTALL)
    assert not re.search(r"(?<!\\)(<script|\[a\]|\*\*b)|^# next", outside_code, re.MULTILINE)
    assert r"\input" not in latex and "^^" not in latex and latex.count(r"\end{listing}") == 1
    headings = json.loads(typst.query(pdf.source(document).encode(), "heading"))
    assert [heading["body"]["text"][:40] for heading in headings] == [HOSTILE[:40]]


@pytest.mark.parametrize("format", FORMATS)
def test_empty_blocks(format):
    empty = [
        "",
        Items([]),
        Tabular([], []),
        Diagram([]),
        Grid([]),
        Board([]),
        Bars([]),
        SideBySide([]),
        Panel("", []),
    ]
    assert render(Document("Nothing", empty), format)


def test_the_same_document_gives_the_same_pdf():
    assert render(Document("A", [RACING]), "pdf") == render(Document("A", [RACING]), "pdf")


def test_a_graph_too_big_to_draw_is_listed():
    chain = Diagram([Node(str(k)) for k in range(30)], [Edge(str(k), str(k + 1)) for k in range(29)])
    assert "tikzpicture" not in rendered("tex", chain)
    assert r"28 & 29 \\" in rendered("tex", chain)


@pytest.mark.parametrize(("arrow", "way"), [("up", 1j), ("down", -1j), ("left", -1), ("right", 1)])
def test_arrows_point_their_way(arrow, way):
    (head,) = (shape for shape in draw(Grid([[Square(arrows=[arrow])]])) if shape.fill == "accent")
    assert head.points[0] / abs(head.points[0]) == pytest.approx(way)


def test_the_region_is_on_its_side_of_the_curve_and_inside_the_axes():
    frame, region = (shape.points for shape in draw(REGION)[:2])
    assert region[-2] == pytest.approx(frame[2])  # The top right corner.
    assert all(0 <= point.imag <= frame[2].imag for point in region)
    assert draw(REGION._replace(shade="below"))[1].points[-1] == 0


def test_a_board_and_a_grid_draw_all_that_they_hold():
    fills = [getattr(shape, "fill", None) for shape in draw(BOARD)]
    assert [fills.count(colour) for colour in ("wall", "yellow", "blue", "red")] == [8, 1, 1, 1]
    assert {"$0.81$", "A", "S", "$+1$"} <= {shape.text for shape in draw(GRID) if isinstance(shape, Label)}


def test_fitting_a_table_loses_no_cell():
    wide = Tabular(["s", *(f"state {k}" for k in range(25))], [["V", *map(str, range(25))]])
    pieces = cut_across(wide)
    assert [piece.rows[0][0] for piece in pieces] == ["V"] * 3
    assert [cell for piece in pieces for cell in piece.rows[0][1:]] == wide.rows[0][1:]
    tall = Tabular(["s", "a"], [[s if a == "x" else "", a] for s in "ABCDE" for a in "xyz"], row_headers=2)
    left, right = halved(tall).blocks
    assert (left.rows + right.rows, right.rows[0]) == (tall.rows, ["D", "x"])

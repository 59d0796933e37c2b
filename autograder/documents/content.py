r"""What a prompt, a worked answer or a solution says, as data that any format can be made from.

A `Text` is a string with four marks: `$LaTeX$`, `**bold**`, `*italic*` and `` `code` ``. Bold and italic may
hold mathematics. Outside mathematics a backslash makes the next one of \ $ * ` an ordinary character.
Put whatever a user wrote through `literal`, `code` or (inside mathematics) `tex_name`, and it stays text.

The LaTeX is this subset; anything else is an error when it is rendered:
letters, digits, punctuation, ' ^ _ and {groups}; Greek letters; \frac \tfrac \dfrac \binom \sqrt;
\text \mathrm \mathit \mathbf \mathbb \mathcal \operatorname; \hat \bar \tilde \overline; \left \right;
\sum \prod \int \lim \max \min \arg \argmax \argmin \ln \log \exp \Pr \bmod \pmod; the usual relations,
arrows, set signs, dots, brackets and spaces; and the environments `cases` and `aligned`.
"""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

Text: TypeAlias = str
Position: TypeAlias = tuple[float, float]  # (x, y), with y upwards.
Cell: TypeAlias = tuple[int, int]  # (row, column) from the top left, both from 0.
Direction: TypeAlias = Literal["up", "down", "left", "right"]


class Heading(NamedTuple):
    text: Text
    level: int = 1  # 1 to 3.
    aside: Text = ""  # Set at the right margin, such as "3 points".


class Math(NamedTuple):
    r"""Displayed mathematics, without dollar signs. Lines split at \\ and line up at &."""

    latex: str


class Items(NamedTuple):
    items: Sequence[Text]
    numbered: bool = False


class Code(NamedTuple):
    """Shown character for character, so users' text is safe here as it is."""

    source: str
    language: str = ""


class Tabular(NamedTuple):
    header: Sequence[Text]  # May be empty.
    rows: Sequence[Sequence[Text | None]]  # None is a blank for the student to fill in.
    caption: Text = ""
    row_headers: int = 1  # How many leading columns name their row.


class Node(NamedTuple):
    name: str  # What edges call it.
    label: Text | None = None  # By default the name, as plain text.
    at: Position | None = None  # Neighbours stand about 1 apart. Give all positions or none.
    terminal: bool = False  # A double ring.
    shaded: bool = False  # Observed, or the start.


class Edge(NamedTuple):
    """Loops and edges in both directions are fine. Parallel edges share an arrow and stack their labels."""

    source: str
    target: str
    label: Text = ""


class Diagram(NamedTuple):
    """An MDP or a Bayes net."""

    nodes: Sequence[Node]
    edges: Sequence[Edge] = ()
    caption: Text = ""


class Square(NamedTuple):
    label: Text = ""  # A name, small, in the corner (or central when it is alone).
    value: Text | None = ""  # None is a blank for the student to fill in.
    arrows: Sequence[Direction] = ()
    wall: bool = False
    terminal: bool = False
    shaded: bool = False


class Grid(NamedTuple):
    rows: Sequence[Sequence[Square]]  # Top row first.
    caption: Text = ""
    column_labels: Sequence[Text] = ()
    row_labels: Sequence[Text] = ()  # Top row first.
    barriers: Sequence[tuple[Cell, Cell]] = ()  # Thin walls between neighbouring squares.


class Board(NamedTuple):
    """Pac-Man: `#` wall, `.` dot, `o` capsule, `_` empty, `P` Pac-Man, `B` and `R` ghosts on dots."""

    rows: Sequence[str]
    caption: Text = ""


class Axis(NamedTuple):
    label: Text
    low: float
    high: float
    ticks: Sequence[tuple[float, Text]] = ()  # By default, round numbers.


class Line(NamedTuple):
    """One of several curves in a plot, named in its legend."""

    points: Sequence[Position]  # From left to right.
    label: Text


class Band(NamedTuple):
    """A shaded range of x."""

    low: float
    high: float
    label: Text = ""


class Plot(NamedTuple):
    """With nothing but its axes, it is the blank for a handout. What lies outside them is cut off."""

    x: Axis
    y: Axis
    curve: Sequence[Position] = ()  # From left to right.
    shade: Literal["below", "above"] | None = None
    points: Sequence[tuple[Position, Text]] = ()
    region_label: Text = ""
    caption: Text = ""
    lines: Sequence[Line] = ()
    bands: Sequence[Band] = ()


class Bars(NamedTuple):
    """A bar chart. With heights of None it is the blank for a handout."""

    bars: Sequence[tuple[Text, Fraction | None]]
    x_label: Text = ""
    y_label: Text = ""
    caption: Text = ""
    top: Fraction | None = None  # Marks the vertical scale up to here, so that charts can share it.


Figure: TypeAlias = Diagram | Grid | Board | Plot | Bars


class Picture(NamedTuple):
    """An author's own figure: a PNG, JPEG or SVG file, which is read only when a page shows it."""

    path: Path
    caption: Text = ""
    description: str = ""  # For those who cannot see it, in plain words.
    width: float = 10  # In centimetres. It is never wider than the page.
    data: bytes | None = None  # The file's content, where the file itself may be gone.


class SideBySide(NamedTuple):
    """Small figures or tables side by side."""

    blocks: Sequence[Figure | Tabular]


class Space(NamedTuple):
    """Room to write in."""

    lines: int = 3


class Panel(NamedTuple):
    """Blocks set off from the rest: an answer, its working, a rubric or a note."""

    title: Text
    blocks: "Sequence[Block]"
    tone: Literal["answer", "plain", "note"] = "plain"


# A bare `Text` is a paragraph.
Block: TypeAlias = (
    Text | Heading | Math | Items | Code | Tabular | Figure | Picture | SideBySide | Space | Panel
)


class Document(NamedTuple):
    title: Text
    blocks: Sequence[Block]
    subtitle: Text = ""


def literal(words: object) -> Text:
    """Anyone's words as a `Text` in which no character is a mark."""
    return re.sub(r"[\\$*`]", r"\\\g<0>", str(words))


def code(words: object) -> Text:
    """Anyone's words as inline code."""
    return f"`{literal(words)}`"


def tex_name(words: object) -> str:
    """Anyone's words, such as a state's name, for use inside mathematics."""
    signs = (sign if sign.isprintable() else "?" for sign in re.sub(r"\s", " ", str(words)))
    return r"\text{" + "".join(TEX_ESCAPES.get(sign, sign) for sign in signs) + "}"


TEX_ESCAPES: Mapping[str, str] = {
    **{sign: "\\" + sign for sign in "{}$&#%_"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
}
_MOST_EXTRA_PLACES = 12
LONGEST_FRACTION = 10**15  # A longer numerator or denominator tells a reader nothing.


def exact(x: Fraction | int) -> str:
    """`p/q` or `n`, of any length (`str` refuses an integer of over 4,300 digits)."""
    return _digits(x.numerator) + ("" if x.denominator == 1 else "/" + _digits(x.denominator))


def _digits(n: int) -> str:
    if n.bit_length() < 2000:
        return str(int(n))
    from gmpy2 import mpz

    return str(mpz(n))


def decimal(x: Fraction | int, places: int = 4, *, pad: bool = False) -> str:
    """Rounded as by hand, halves away from zero. Zeros at the end are dropped unless `pad` is set."""
    scaled = (2 * abs(x.numerator) * 10**places + x.denominator) // (2 * x.denominator)
    digits = exact(scaled).rjust(places + 1, "0")
    whole, rest = digits[: len(digits) - places], digits[len(digits) - places :]
    rest = rest if pad else rest.rstrip("0")
    return ("-" if x < 0 and scaled else "") + whole + ("." + rest if rest else "")


def rounded(x: Fraction | int, places: int = 4) -> str:
    """To at least so many places, and safe to round again.

    0.259496 is not given as 0.2595, which a reader who wants three places would turn into 0.260. Only a
    decimal that ends in 5, or in 5 and zeros, can mislead like that.
    """
    for shown in range(places, places + _MOST_EXTRA_PLACES):
        digits = decimal(x, shown, pad=True)
        if is_decimal(x, shown) or not digits.partition(".")[2].rstrip("0").endswith("5"):
            break
    return digits


def is_decimal(x: Fraction | int, places: int = 6) -> bool:
    return bool(10**places % x.denominator == 0)


def is_short(x: Fraction | int) -> bool:
    return max(abs(x.numerator), x.denominator) < LONGEST_FRACTION


def show(x: Fraction | int) -> str:
    """Exact, as a person would type it: `3`, `4.4`, `1/3`."""
    return decimal(x, 6) if is_decimal(x) else exact(x)


def points_text(points: Fraction | int) -> Text:
    return f"{show(points)} point{'' if points == 1 else 's'}"


def tex(x: Fraction | int, *, fraction: bool = False, signed: bool = False) -> str:
    r"""Exact, as LaTeX: `4.4` or `\frac{1}{3}`. `signed` puts a negative in brackets, for use as a factor."""
    if x < 0:
        return ("(-{})" if signed else "-{}").format(tex(-x, fraction=fraction))
    if x.denominator == 1 or (is_decimal(x) and not fraction):
        return show(x)
    return rf"\frac{{{exact(x.numerator)}}}{{{exact(x.denominator)}}}"


def number(x: Fraction | int, places: int = 4) -> Text:
    r"""A value for a sentence or a cell: `$4.4$`, `$\frac{1}{3} \approx 0.3333$`, or only the decimal
    where the fraction is too long to read."""
    if is_decimal(x):
        return f"${tex(x)}$"
    return rf"${tex(x) + ' ' if is_short(x) else ''}\approx {rounded(x, places)}$"

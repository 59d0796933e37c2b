"""The few shapes that every figure is made of. Lengths are in centimetres, and y points upwards."""

import cmath
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from autograder.documents.content import Text
from autograder.documents.inline import columns, unstyled

COLOURS = {
    "ink": "1A1A1A",
    "paper": "FFFFFF",
    "rule": "9AA1A9",
    "wall": "5B6470",
    "faint": "F1F3F5",
    "accent": "1F4E8C",
    "tint": "D9E6F5",
    "wash": "F1F6FC",
    "cream": "FDF7E6",
    "yellow": "F5C518",
    "red": "D6453D",
    "blue": "3B82D6",
}
POINT = 0.03528  # Of type, in centimetres.


class Outline(NamedTuple):
    """Lines through the points or, if `curved`, one Bézier curve of four. A filled path is closed."""

    points: Sequence[complex]
    stroke: str | None = "ink"
    fill: str | None = None
    weight: float = 0.6  # In points.
    curved: bool = False
    dashes: Sequence[float] = ()  # The lengths of ink and of gaps in turn, in points.


class Disc(NamedTuple):
    centre: complex
    radius: float
    stroke: str | None = "ink"
    fill: str | None = None


class Label(NamedTuple):
    centre: complex
    text: Text
    size: float = 9  # In points.
    colour: str = "ink"
    upright: bool = True  # Otherwise it reads upwards.


Drawn: TypeAlias = Outline | Disc | Label


def extent(text: Text, size: float = 9) -> complex:
    """Half the width and half the height of a label, near enough."""
    words = unstyled(text)
    narrow = sum(map(words.count, " .,:;()[]|'il_^/"))
    wide = sum(sign.isupper() or sign in "mw+-=√<>" for sign in words)
    width = 0.53 * columns(words) - 0.22 * narrow + 0.27 * wide
    return complex(width, 1.55 if "frac" in text else 1.2) * size * POINT / 2


def beside(point: complex, side: complex, text: Text, size: float = 9) -> Label:
    """A label that just clears a point, on the given side of it."""
    half = extent(text, size)
    return Label(point + side / abs(side) * (reach(half, side) + 0.08), text, size)


def reach(half: complex, direction: complex) -> float:
    """How far a box extends from its centre in a direction."""
    return (half.real * abs(direction.real) + half.imag * abs(direction.imag)) / abs(direction)


def box(low: complex, high: complex, stroke: str | None = "ink", fill: str | None = None) -> Outline:
    return Outline([low, complex(high.real, low.imag), high, complex(low.real, high.imag), low], stroke, fill)


def arrowhead(tip: complex, direction: complex, colour: str = "ink", length: float = 0.2) -> Outline:
    back = -direction / abs(direction) * length
    return Outline(
        [tip, tip + back * cmath.rect(1, 0.4), tip + back * 0.75, tip + back * cmath.rect(1, -0.4)],
        None,
        colour,
    )


def trace(path: Outline, steps: int = 20) -> list[complex]:
    """Points along a curved path."""
    a, b, c, d = path.points
    times = (step / steps for step in range(steps + 1))
    return [(1 - t) ** 3 * a + 3 * t * (1 - t) ** 2 * b + 3 * t * t * (1 - t) * c + t**3 * d for t in times]


def bounds(shapes: Sequence[Drawn]) -> tuple[complex, complex]:
    """The bottom left and top right corners."""
    points: list[complex] = []
    for shape in shapes:
        if isinstance(shape, Outline):
            points += trace(shape) if shape.curved else shape.points
        else:
            half = shape.radius * (1 + 1j) if isinstance(shape, Disc) else extent(shape.text, shape.size)
            if isinstance(shape, Label) and not shape.upright:
                half = complex(half.imag, half.real)
            points += [shape.centre - half, shape.centre + half]
    xs, ys = [point.real for point in points] or [0], [point.imag for point in points] or [0]
    return complex(min(xs), min(ys)) - (0.05 + 0.05j), complex(max(xs), max(ys)) + (0.05 + 0.05j)

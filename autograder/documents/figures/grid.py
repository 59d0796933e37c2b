"""Grid worlds and Pac-Man boards."""

import cmath
import math

from autograder.documents.content import Board, Grid, Square
from autograder.documents.figures.drawing import Disc, Drawn, Label, Outline, arrowhead, beside, box, extent

_DIRECTIONS = {"up": 1j, "down": -1j, "left": -1, "right": 1}
_CORNER = 0.5 + 0.5j
_BOARD_SQUARE = 0.46
_BLANK_SQUARE = 1.5  # Room for a handwritten number.


def draw_grid(grid: Grid) -> list[Drawn]:
    squares = {(r, c): square for r, row in enumerate(grid.rows) for c, square in enumerate(row)}
    cornered = any(square.label and (square.value != "" or square.arrows) for square in squares.values())
    size = 7 if cornered or any(extent(square.label).real > 0.4 for square in squares.values()) else 9
    side = max((_side(square, cornered, size) for square in squares.values()), default=1)
    height, width = len(grid.rows), max(map(len, grid.rows), default=0)

    def centre(row: float, column: float) -> complex:
        return complex(column, -row) * side

    shapes = [
        shape
        for cell, square in squares.items()
        for shape in _square(square, centre(*cell), side, cornered, size)
    ]
    shapes += [
        Outline([centre(r - 0.5, -0.5), centre(r - 0.5, width - 0.5)], "rule") for r in range(1, height)
    ]
    shapes += [
        Outline([centre(-0.5, c - 0.5), centre(height - 0.5, c - 0.5)], "rule") for c in range(1, width)
    ]
    shapes.append(box(centre(height - 0.5, -0.5), centre(-0.5, width - 0.5)))
    for first, second in grid.barriers:
        middle, across = (centre(*first) + centre(*second)) / 2, (centre(*first) - centre(*second)) * 0.5j
        shapes.append(Outline([middle - across, middle + across], weight=3))
    shapes += [beside(centre(height - 0.5, c), -1j, text, 8) for c, text in enumerate(grid.column_labels)]
    shapes += [beside(centre(r, -0.5) - 0.05, -1, text, 8) for r, text in enumerate(grid.row_labels)]
    return shapes


def _side(square: Square, cornered: bool, size: float) -> float:
    """The least side that holds what is in the square."""
    words = 2 * max(extent(square.value or "").real, extent(square.label, size).real)
    if square.value is None:
        return max(_BLANK_SQUARE, words + 0.2)
    if square.arrows and square.value:
        return max(1.3, words + 0.6)
    if square.arrows and words > 0.5:  # A long name reaches over the arrow, so the arrow needs room below it.
        return max(1.45, words + 0.2)
    return max(1.1 if cornered else 0.8, words + 0.2)


def _square(square: Square, centre: complex, side: float, cornered: bool, size: float) -> list[Drawn]:
    shapes: list[Drawn] = []
    if square.wall or square.shaded:
        shapes.append(
            box(centre - _CORNER * side, centre + _CORNER * side, None, "wall" if square.wall else "tint")
        )
    if square.terminal:
        shapes.append(box(centre - _CORNER * (side - 0.14), centre + _CORNER * (side - 0.14)))
    colour = "paper" if square.wall else "ink"
    if square.label:
        half, margin = extent(square.label, size), 0.1 if square.terminal else 0.04
        corner = complex(half.real + margin + 0.04 - side / 2, side / 2 - half.imag - margin)
        shapes.append(Label(centre + corner if cornered else centre, square.label, size, colour))
    if square.value:
        shapes.append(Label(centre, square.value, 9, colour))
    for direction in (_DIRECTIONS[arrow] for arrow in square.arrows):
        if square.value:  # At the edge, clear of the number.
            shapes.append(arrowhead(centre + direction * (side / 2 - 0.04), direction, "accent", 0.26))
        else:
            back, forth = (0.22, 0.22) if len(square.arrows) == 1 else (0, 0.36)
            tail, tip = centre - direction * side * back, centre + direction * side * forth
            shapes += [
                Outline([tail, tip - direction * 0.1], "accent", weight=1),
                arrowhead(tip, direction, "accent"),
            ]
    return shapes


def draw_board(board: Board) -> list[Drawn]:
    side = _BOARD_SQUARE
    size = complex(max(map(len, board.rows), default=0), -len(board.rows)) * side
    shapes: list[Drawn] = [box(0, size, None, "faint")]
    for r, row in enumerate(board.rows):
        for c, sign in enumerate(row):
            centre = complex(c + 0.5, -r - 0.5) * side
            if sign == "#":
                shapes.append(box(centre - _CORNER * side, centre + _CORNER * side, "wall", "wall"))
            elif sign in ".o":
                shapes.append(
                    Disc(centre, 0.04, None, "ink") if sign == "." else Disc(centre, 0.12, "ink", "paper")
                )
            elif sign == "P":
                rim = [centre + cmath.rect(0.19, math.radians(angle)) for angle in range(-145, 146, 10)]
                shapes.append(Outline([centre, *rim], "ink", "yellow", 0.4))
            elif sign in "BR":
                dome = [centre + cmath.rect(0.19, math.radians(angle)) for angle in range(0, 181, 15)]
                hem = [centre + complex(0.19 * (k / 3 - 1), -0.2 + 0.06 * (k % 2)) for k in range(7)]
                shapes.append(Outline(dome + hem, None, "blue" if sign == "B" else "red"))
                shapes.append(Label(centre + 0.01j, f"**{sign}**", 7, "paper"))  # For a black and white copy.
    return [*shapes, box(0, size)._replace(weight=1.5, stroke="wall")]

"""Plots of curves and shaded regions, and bar charts."""

from collections.abc import Sequence
from itertools import cycle, pairwise

from autograder.documents.content import Axis, Bars, Plot, Position, Text, decimal, is_decimal, tex
from autograder.documents.figures.drawing import (
    Disc,
    Drawn,
    Label,
    Outline,
    arrowhead,
    beside,
    bounds,
    box,
    extent,
)
from autograder.documents.plain_figures import height_at, ticks

_PLOT, _BARS = 9 + 5.6j, 4.2 + 2.8j
_HAIR = 1e-6
# Each line has its own dashes, for a black and white copy.
_LINE_LOOKS = [
    ("accent", ()),
    ("red", (5, 2.5)),
    ("ink", (1.3, 2)),
    ("blue", (7, 2, 1.3, 2)),
    ("wall", (10, 3)),
]


def draw_plot(plot: Plot) -> list[Drawn]:
    curve = _across_frame(plot, plot.curve)
    lines = [_across_frame(plot, line.points) for line in plot.lines]
    shapes: list[Drawn] = [box(0, _PLOT, None, "paper")]
    if plot.shade and curve:
        edge = 0 if plot.shade == "below" else _PLOT.imag
        outline = [complex(point.real, min(max(point.imag, 0), _PLOT.imag)) for point in curve]
        closed = [*outline, complex(curve[-1].real, edge), complex(curve[0].real, edge)]
        shapes.append(Outline(closed, None, "tint"))
    shapes += _bands(plot) + _rules(plot)
    shapes += _axes(_PLOT, plot.x.label, plot.y.label, shapes)
    shapes += [Outline(run, "accent", weight=1.3) for run in _runs_inside(curve)]
    for index, (line, points, (colour, dashes)) in enumerate(zip(plot.lines, lines, cycle(_LINE_LOOKS))):
        legend = _PLOT + complex(0.5, -0.3 - 0.55 * index)
        runs = [*_runs_inside(points), [legend, legend + 0.8]]
        shapes += [Outline(run, colour, weight=1.3, dashes=dashes) for run in runs]
        shapes.append(beside(legend + 0.85, 1, line.label))
    shapes += [Disc(_place(plot, point), 0.07, None, "ink") for point, _ in plot.points]
    shapes += [
        _point_label(_place(plot, point), text, [curve, *lines]) for point, text in plot.points if text
    ]
    if plot.region_label and plot.shade and curve:
        middle, half = _place(plot, _middle_of_region(plot)), extent(plot.region_label, 10)
        shapes += [
            box(middle - half, middle + half, None, "tint"),
            Label(middle, plot.region_label, 10, "accent"),
        ]
    return shapes


def _place(plot: Plot, point: Position) -> complex:
    return complex(_share(plot.x, point[0]) * _PLOT.real, _share(plot.y, point[1]) * _PLOT.imag)


def _share(axis: Axis, value: float) -> float:
    return float((value - axis.low) / (axis.high - axis.low))


def _bands(plot: Plot) -> list[Drawn]:
    shapes: list[Drawn] = []
    for band in plot.bands:
        left, right = (min(max(_share(plot.x, x), 0), 1) * _PLOT.real for x in (band.low, band.high))
        # A single point must still show.
        shapes.append(box(left - 0.02, complex(right + 0.02, _PLOT.imag), None, "tint"))
        if band.label:
            shapes.append(Label(complex((left + right) / 2, _PLOT.imag + 0.28), band.label, 9, "accent"))
    return shapes


def _rules(plot: Plot) -> list[Drawn]:
    """A line across the plot at each tick. A name that would run into the one before it goes lower."""
    shapes: list[Drawn] = []
    free_from = float("-inf")
    for x, text in sorted(ticks(plot.x)):
        foot, half = _place(plot, (x, plot.y.low)), extent(text, 8)
        if foot.real - half.real < free_from:
            end = foot - 0.6j
        else:
            end, free_from = foot, foot.real + half.real + 0.1
        shapes += [Outline([end, foot + _PLOT.imag * 1j], "rule", weight=0.25), beside(end, -1j, text, 8)]
    for y, text in ticks(plot.y):
        foot = _place(plot, (plot.x.low, y))
        shapes += [Outline([foot, foot + _PLOT.real], "rule", weight=0.25), beside(foot - 0.05, -1, text, 8)]
    return shapes


def _across_frame(plot: Plot, curve: Sequence[Position]) -> list[complex]:
    """The curve between the frame's sides, with a point added wherever it crosses the frame."""
    placed = [_place(plot, point) for point in curve]
    points = placed[:1]
    for a, b in pairwise(placed):
        shares = [(x - a.real) / (b.real - a.real) for x in (0, _PLOT.real) if a.real != b.real]
        shares += [(y - a.imag) / (b.imag - a.imag) for y in (0, _PLOT.imag) if a.imag != b.imag]
        points += [a + (b - a) * share for share in sorted(shares) if 0 < share < 1] + [b]
    return [point for point in points if -_HAIR <= point.real <= _PLOT.real + _HAIR]


def _runs_inside(curve: Sequence[complex]) -> list[list[complex]]:
    runs: list[list[complex]] = [[]]
    for point in curve:
        if -_HAIR <= point.imag <= _PLOT.imag + _HAIR:
            runs[-1].append(point)
        else:
            runs.append([])
    return [run for run in runs if len(run) > 1]


def _middle_of_region(plot: Plot) -> Position:
    edge = plot.y.low if plot.shade == "below" else plot.y.high
    xs = [plot.x.low + (plot.x.high - plot.x.low) * step / 40 for step in range(41)]
    slices = [
        (x, min(max(y, plot.y.low), plot.y.high)) for x in xs if (y := height_at(plot.curve, x)) is not None
    ]
    area = sum(abs(y - edge) for _, y in slices) or 1
    across = sum(x * abs(y - edge) for x, y in slices)
    up = sum((y + edge) / 2 * abs(y - edge) for _, y in slices)
    return across / area, up / area


def _point_label(point: complex, text: Text, curves: Sequence[Sequence[complex]]) -> Label:
    """On whichever side is clear of the curves and inside the frame."""
    half = extent(text)
    inked = [a + (b - a) * step / 32 for curve in curves for a, b in pairwise(curve) for step in range(32)]

    def clashes(centre: complex) -> tuple[int, int]:
        low, high = centre - half, centre + half
        edges_crossed = [low.real < 0, low.imag < 0, high.real > _PLOT.real, high.imag > _PLOT.imag + 0.7]
        covered = [p for p in inked if low.real < p.real < high.real and low.imag < p.imag < high.imag]
        return edges_crossed.count(True), len(covered)

    corners = (complex(x * (half.real + 0.08), y * (half.imag + 0.06)) for y in (1, -1) for x in (1, -1))
    return Label(min((point + corner for corner in corners), key=clashes), text)


def _axes(size: complex, x_label: Text, y_label: Text, drawn: Sequence[Drawn]) -> list[Drawn]:
    right, top = size.real + 0.35, (size.imag + 0.35) * 1j
    low, _ = bounds([*drawn, Outline([0, size])])
    return [
        Outline([top - 0.1j, 0, right - 0.1]),
        arrowhead(right, 1),
        arrowhead(top, 1j),
        Label(complex(size.real / 2, low.imag - 0.2), x_label),
        Label(complex(low.real - 0.25, size.imag / 2), y_label, upright=False),
    ]


def draw_bars(chart: Bars) -> list[Drawn]:
    widest = max((2 * extent(text, 8).real for text, _ in chart.bars), default=0)
    step = max(_BARS.real / max(len(chart.bars), 1), 0.6, widest + 0.1)
    width = step * len(chart.bars)
    top = chart.top or max((abs(height) for _, height in chart.bars if height), default=1)
    unit = (_BARS.imag - 0.3) / float(top) * 1j
    simple = all(height.denominator < 100 for _, height in chart.bars if height)
    shapes: list[Drawn] = []
    for y, text in ticks(Axis("", 0, float(top))) if chart.top else ():
        shapes += [Outline([y * unit, y * unit - 0.08]), beside(y * unit - 0.08, -1, text, 7)]
    for index, (text, height) in enumerate(chart.bars):
        foot = (index + 0.6) * step
        shapes += [Outline([foot, foot - 0.06j]), beside(foot - 0.03j, -1j, text, 8)]
        if height is not None:
            written = (
                tex(height, fraction=not is_decimal(height, 2)) if simple else decimal(height, 2, pad=True)
            )
            head = foot + float(height) * unit
            shapes.append(box(foot - 0.36 * step, head + 0.36 * step, "accent", "tint"))
            shapes.append(beside(complex(foot, max(head.imag, 0)), 1j, f"${written}$", 7))
    return shapes + _axes(complex(width, _BARS.imag), chart.x_label, chart.y_label, shapes)

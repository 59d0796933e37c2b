"""MDPs and Bayes nets: edges bend around nodes, and each label goes where there is most room."""

import cmath
import math
from collections import defaultdict
from collections.abc import Sequence

from autograder.documents.figures.drawing import Disc, Label, Path, Shape, arrowhead, extent, reach, trace
from autograder.documents.figures.layout import distance_to_segment, places
from autograder.documents.plain_figures import node_label
from reference.content import Graph, Text

_EDGE_TYPE = 8
_PAGE = 16.0
_Box = tuple[complex, complex]  # The centre, and half the width and height.


def draw(graph: Graph) -> list[Shape]:
    labels: dict[tuple[str, str], list[Text]] = defaultdict(list)
    for edge in graph.edges:
        labels[edge.source, edge.target] += [edge.label] if edge.label else []
    radius = max([0.42, *(extent(node_label(node)).real + 0.16 for node in graph.nodes)])
    centres = _spread(places(graph), radius, [_half(texts) for (a, b), texts in labels.items() if a != b])

    paths: dict[tuple[str, str], Path] = {}
    for source, target in labels:
        if source != target:
            paths[source, target] = _arc(
                source, target, centres, radius, both_ways=(target, source) in labels
            )
    for source, target in labels:
        if source == target:
            paths[source, target] = _loop(source, centres, radius, list(paths.values()))

    shapes: list[Shape] = []
    for node in graph.nodes:
        shapes.append(Disc(centres[node.name], radius, "ink", "tint" if node.shaded else "paper"))
        shapes += [Disc(centres[node.name], radius - 0.07)] if node.terminal else []
        shapes.append(Label(centres[node.name], node_label(node)))
    taken = [(centre, radius * (0.9 + 0.9j)) for centre in centres.values()]
    lines = [point for path in paths.values() for point in trace(path, 40)]
    for (source, target), path in paths.items():
        shapes += [path, arrowhead(path.points[3], path.points[3] - trace(path)[-2])]
        if texts := labels[source, target]:
            taken.append(_room(path, _half(texts), source == target, taken, lines))
            top = taken[-1][0] + taken[-1][1].imag * 1j
            for text in texts:
                half = extent(text, _EDGE_TYPE).imag * 1j
                shapes.append(Label(top - half, text, _EDGE_TYPE, "accent"))
                top -= 2 * half
    return shapes


def _half(texts: Sequence[Text]) -> complex:
    halves = [extent(text, _EDGE_TYPE) for text in texts]
    return complex(max((half.real for half in halves), default=0), sum(half.imag for half in halves))


def _spread(layout: dict[str, complex], radius: float, halves: Sequence[complex]) -> dict[str, complex]:
    """Centres far enough apart for the labels, and no further than the page allows unless they must be."""
    widest, tallest = max([0, *(h.real for h in halves)]), max([0, *(h.imag for h in halves)])
    span = max([1, *(a.real - b.real for a in layout.values() for b in layout.values())])
    least = 2 * radius + max(0.9, 2 * widest + 0.3)
    across = max(least, min(least + 1.5 * widest, (_PAGE - 2 * radius - 2 * widest) / span))
    down = 2 * radius + (max(1.9, 4 * tallest + 0.8, 1.4 * widest) if widest else 0.8)
    return {name: complex(at.real * across, at.imag * down) for name, at in layout.items()}


def _arc(source: str, target: str, centres: dict[str, complex], radius: float, both_ways: bool) -> Path:
    a, b = centres[source], centres[target]
    others = [centre for centre in centres.values() if centre not in (a, b)]
    along = (b - a) / abs(b - a)

    def bent(angle: float) -> Path:
        leaving, arriving = along * cmath.rect(1, angle), -along * cmath.rect(1, -angle)
        start, end = a + leaving * radius, b + arriving * radius
        pull = abs(end - start) / 3
        return Path([start, start + leaving * pull, end + arriving * pull, end], curved=True)

    if not any(distance_to_segment(other, a, b) < radius + 0.2 for other in others):
        return bent(0.26 if both_ways else 0)
    # Each of a pair keeps to its own left, so that the two never share a side.
    choices = [
        bent(angle * side) for angle in (0.5, 0.7, 0.9, 1.1) for side in ((1,) if both_ways else (1, -1))
    ]
    return max(
        choices, key=lambda p: min(radius + 0.55, *(abs(q - other) for q in trace(p) for other in others))
    )


def _loop(name: str, centres: dict[str, complex], radius: float, paths: Sequence[Path]) -> Path:
    centre = centres[name]
    crowd = [point for path in paths for point in trace(path)] + [c for c in centres.values() if c != centre]

    def room(direction: complex) -> float:
        spot = centre + direction * (radius + 0.8)
        return round(min([radius + 0.75, *(abs(spot - point) for point in crowd)]), 3)

    outwards = max((cmath.rect(1, math.radians(d)) for d in (90, 270, 180, 0, 135, 45, 225, 315)), key=room)
    left, right = outwards * cmath.rect(1, 0.45), outwards * cmath.rect(1, -0.45)
    far = radius + 1.0
    return Path(
        [centre + left * radius, centre + left * far, centre + right * far, centre + right * radius],
        curved=True,
    )


def _room(path: Path, half: complex, loop: bool, taken: Sequence[_Box], lines: Sequence[complex]) -> _Box:
    """The place beside a path where a label covers least, near the middle if it can be."""
    points = trace(path)
    bulge = points[10] - (points[0] + points[20]) / 2
    choices = []
    for step in (10,) if loop else (10, 9, 11, 8, 12, 7, 13, 6, 14, 5, 15, 4):
        normal = (points[step + 1] - points[step - 1]) * 1j
        outer = normal / abs(normal) * (-1 if (bulge / normal).real < -1e-6 else 1)
        choices += [points[step] + side * (reach(half, side) + 0.06) for side in (outer, -outer)[: 2 - loop]]

    def covered(centre: complex) -> float:
        def overlap(other: complex, size: complex) -> float:
            gap = other - centre
            return max(0, half.real + size.real - abs(gap.real)) * max(
                0, half.imag + size.imag - abs(gap.imag)
            )

        return round(sum(4 * overlap(*box) for box in taken) + sum(overlap(point, 0) for point in lines), 3)

    return min(choices, key=covered), half

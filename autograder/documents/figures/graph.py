"""MDPs and Bayes nets: edges bend around nodes, and no label touches another, a node or an edge."""

import cmath
import math
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from autograder.documents.content import Diagram, Edge, Node, Text
from autograder.documents.figures.drawing import Disc, Drawn, Label, Outline, arrowhead, bounds, extent, trace
from autograder.documents.figures.labels import clear_places
from autograder.documents.figures.layout import Link, Places, layouts
from autograder.documents.plain_figures import node_label

_EDGE_TYPE = 8
_PAGE = 19 + 17j  # The largest drawing whose labels can still be read once it is shrunk to fit.
# Between nodes, across and down.
_GAPS = (1.1 + 1j, 1.5 + 1.3j, 2.1 + 1.7j, 2.8 + 2.2j, 3.6 + 2.8j, 4.6 + 3.6j, 6 + 4.6j, 8 + 6j)


def draw(graph: Diagram) -> list[Drawn]:
    """Without the edges' labels, unless `has_room`."""
    return _labelled(tuple(graph.nodes), tuple(graph.edges)) or _bare(graph)


def has_room(graph: Diagram) -> bool:
    """Whether every edge's label can stand clear in a drawing that fits the page."""
    unlabelled = not any(edge.label for edge in graph.edges)
    return unlabelled or _labelled(tuple(graph.nodes), tuple(graph.edges)) is not None


@lru_cache(maxsize=16)
def _labelled(nodes: tuple[Node, ...], edges: tuple[Edge, ...]) -> list[Drawn] | None:
    texts: dict[Link, list[Text]] = defaultdict(list)
    for edge in edges:
        if edge.label:
            texts[edge.source, edge.target].append(edge.label)
    if not texts:
        return None
    links, radius = _links(edges), _radius(nodes)
    halves = {link: _half(each) for link, each in texts.items()}
    for layout in layouts(nodes, links):
        for unit in _spacings(layout, radius):
            centres = _scaled(layout, unit)
            arrows = _arrows(links, centres, radius)
            places = clear_places(arrows, halves, list(centres.values()), radius)
            if places is None:
                continue
            shapes = _skeleton(nodes, centres, radius, arrows)
            for link, place in places.items():
                shapes += _stacked(texts[link], place, _EDGE_TYPE, "accent")
            low, high = bounds(shapes)
            if high.real - low.real <= _PAGE.real and high.imag - low.imag <= _PAGE.imag:
                return shapes
    return None


def _bare(graph: Diagram) -> list[Drawn]:
    if not graph.nodes:
        return []
    links, radius = _links(graph.edges), _radius(graph.nodes)
    gap = 1.0 if len(links) <= len(graph.nodes) else 1.8
    centres = _scaled(layouts(graph.nodes, links)[0], (2 * radius + gap) * (1 + 1j))
    return _skeleton(graph.nodes, centres, radius, _arrows(links, centres, radius))


def _links(edges: Sequence[Edge]) -> list[Link]:
    return list(dict.fromkeys((edge.source, edge.target) for edge in edges))


def _radius(nodes: Sequence[Node]) -> float:
    return max([0.42, *(abs(_half(_folded(node_label(node)), 9)) + 0.08 for node in nodes)])


def _spacings(layout: Places, radius: float) -> list[complex]:
    """How far apart neighbours might stand, across and down: from snug up to what fills the page."""
    xs, ys = [at.real for at in layout.values()], [at.imag for at in layout.values()]
    room = _PAGE - (2 * radius + 1) * (1 + 1j)
    widest, tallest = room.real / max(max(xs) - min(xs), 1), room.imag / max(max(ys) - min(ys), 1)
    least = 2 * radius + 0.8
    units = (
        complex(min(2 * radius + gap.real, widest), min(2 * radius + gap.imag, tallest)) for gap in _GAPS
    )
    return [unit for unit in dict.fromkeys(units) if min(unit.real, unit.imag) >= least]


def _scaled(layout: Places, unit: complex) -> Places:
    return {name: complex(at.real * unit.real, at.imag * unit.imag) for name, at in layout.items()}


def _arrows(links: Sequence[Link], centres: Places, radius: float) -> dict[Link, Outline]:
    arrows = {(a, b): _arc(a, b, centres, radius, both_ways=(b, a) in links) for a, b in links if a != b}
    for a, b in links:
        if a == b:
            arrows[a, b] = _loop(a, centres, radius, list(arrows.values()))
    return arrows


def _skeleton(
    nodes: Sequence[Node], centres: Places, radius: float, arrows: dict[Link, Outline]
) -> list[Drawn]:
    shapes: list[Drawn] = [*arrows.values()]
    shapes += [arrowhead(arrow.points[3], arrow.points[3] - trace(arrow)[-2]) for arrow in arrows.values()]
    for node in nodes:
        shapes.append(Disc(centres[node.name], radius, "ink", "tint" if node.shaded else "paper"))
        if node.terminal:
            shapes.append(Disc(centres[node.name], radius - 0.07))
        shapes += _stacked(_folded(node_label(node)), centres[node.name], 9, "ink")
    return shapes


def _folded(text: Text) -> list[Text]:
    """A long name on two lines, parted at the space nearest its middle that stands outside every mark."""
    plain_start = re.match(r"[^$*`]*", text)
    spaces = [at for at, sign in enumerate(plain_start[0] if plain_start else "") if sign == " "]
    if not spaces or extent(text).real < 0.5:
        return [text]
    at = min(spaces, key=lambda at: abs(extent(text[:at]).real - extent(text[at:]).real))
    return [text[:at].removesuffix(":"), text[at + 1 :]]


def _stacked(texts: Sequence[Text], centre: complex, size: float, colour: str) -> list[Label]:
    top, labels = centre + _half(texts, size).imag * 1j, []
    for text in texts:
        drop = extent(text, size).imag * 1j
        labels.append(Label(top - drop, text, size, colour))
        top -= 2 * drop
    return labels


def _half(texts: Sequence[Text], size: float = _EDGE_TYPE) -> complex:
    halves = [extent(text, size) for text in texts]
    return complex(max((half.real for half in halves), default=0), sum(half.imag for half in halves))


def _arc(source: str, target: str, centres: Places, radius: float, both_ways: bool) -> Outline:
    a, b = centres[source], centres[target]
    others = [centre for centre in centres.values() if centre not in (a, b)]
    along = (b - a) / abs(b - a)

    def bent(angle: float) -> Outline:
        leaving, arriving = along * cmath.rect(1, angle), -along * cmath.rect(1, -angle)
        start, end = a + leaving * radius, b + arriving * radius
        pull = abs(end - start) / 3
        return Outline([start, start + leaving * pull, end + arriving * pull, end], curved=True)

    def clearance(arrow: Outline) -> float:
        """Up to as much as is worth a wider bend."""
        return min([radius + 0.55, *(abs(point - other) for point in trace(arrow, 40) for other in others)])

    direct = bent(0.26 if both_ways else 0)
    if clearance(direct) >= radius + 0.2:
        return direct
    # Each of a pair keeps to its own left, so that the two never share a side.
    choices = [
        bent(angle * side) for angle in (0.5, 0.7, 0.9, 1.1) for side in ((1,) if both_ways else (1, -1))
    ]
    return max([direct, *choices], key=clearance)


def _loop(name: str, centres: Places, radius: float, paths: Sequence[Outline]) -> Outline:
    centre = centres[name]
    crowd = [point for path in paths for point in trace(path)] + [c for c in centres.values() if c != centre]

    def room(direction: complex) -> float:
        """Around the loop, and around the label beyond it."""
        loop, label = (centre + direction * (radius + out) for out in (0.6, 1.4))
        return round(min([1.2, *(min(1.4 * abs(loop - p), abs(label - p)) for p in crowd)]), 3)

    outwards = max((cmath.rect(1, math.radians(d)) for d in (90, 270, 180, 0, 135, 45, 225, 315)), key=room)
    left, right = outwards * cmath.rect(1, 0.45), outwards * cmath.rect(1, -0.45)
    far = radius + 1.0
    return Outline(
        [centre + left * radius, centre + left * far, centre + right * far, centre + right * radius],
        curved=True,
    )

import itertools
import random

import pytest

from autograder.documents.content import Diagram, Edge, Node, SideBySide, Tabular
from autograder.documents.figures import draw, legible
from autograder.documents.figures.drawing import Disc, Label, Outline, extent, trace
from tests.documents.samples import DENSE, NET, RACING

NAMES = ["dock", "reef", "open sea", "storm", "port", "bay", "cliff", "isle", "home", "wreck"]


def random_mdp(seed):
    """Two to ten states, each with one or two actions that mostly lead nearby."""
    rng = random.Random(seed)
    names = NAMES[: 2 + seed % 9] if seed % 2 else [f"s{i}" for i in range(2 + seed % 9)]
    edges = []
    for i, s in enumerate(names[:-1]):
        for action in rng.sample(["sail", "wait", "dive"], rng.randint(1, 2)):
            near = sorted({i + 1, i, max(i - 1, 0), rng.randrange(len(names))})
            for j in rng.sample(near, rng.randint(1, 2)):
                reward = rng.choice(["", f", $r={rng.randint(-10, 10)}$"])
                chance = rng.choice(["0.25", "1", r"\frac{1}{3}"])
                edges.append(Edge(s, names[j], f"{action} ${chance}${reward}"))
    return Diagram([Node(name, terminal=name == names[-1]) for name in names], edges)


def covers(label, point):
    gap, half = point - label.centre, extent(label.text, label.size)
    return abs(gap.real) < half.real and abs(gap.imag) < half.imag


@pytest.mark.parametrize("graph", [RACING, NET, DENSE, *map(random_mdp, range(18))])
def test_every_label_is_shown_and_touches_nothing(graph):
    figure, *tables = legible([graph])
    shapes = draw(figure)
    labels = [shape for shape in shapes if isinstance(shape, Label) and shape.colour == "accent"]
    shown = [label.text for label in labels] + [row[2] for table in tables for row in table.rows]
    assert sorted(shown) == sorted(edge.label for edge in graph.edges if edge.label)
    for one, other in itertools.combinations(labels, 2):
        gap, reach = one.centre - other.centre, extent(one.text, one.size) + extent(other.text, other.size)
        assert abs(gap.real) > reach.real or abs(gap.imag) > reach.imag - 1e-9, (one, other)
    arrows = [shape for shape in shapes if isinstance(shape, Outline) and shape.curved]
    ink = [point for arrow in arrows for point in trace(arrow, 100)]
    discs = [shape for shape in shapes if isinstance(shape, Disc)]
    assert not any(covers(label, point) for label in labels for point in [*ink, *(d.centre for d in discs)])
    assert all(abs(point - disc.centre) > disc.radius - 0.01 for point in ink for disc in discs)


def test_a_chain_of_ten_states_keeps_its_labels_on_its_edges():
    steps = [Edge(str(k), str(k + 1), "go $0.8$, $r=-1$") for k in range(9)]
    stays = [Edge(str(k), str(k), "go $0.2$") for k in range(9)]
    chain = Diagram([Node(str(k)) for k in range(10)], steps + stays)
    assert legible([RACING, chain]) == [RACING, chain]


def test_labels_without_room_go_into_a_table_even_from_a_row():
    crowded = Diagram([Node(n) for n in NAMES], [Edge(a, b, f"{a} to {b}") for a in NAMES for b in NAMES[:6]])
    first, figure, table = legible([SideBySide([NET, crowded])])
    assert (first, figure) == (NET, crowded) and isinstance(table, Tabular) and len(table.rows) == 60


def test_an_edge_bends_around_the_nodes_in_its_way():
    nodes = [Node(name, at=(x, 0)) for x, name in enumerate("abcd")]
    shapes = draw(Diagram(nodes, [Edge("a", "d")]))
    (edge,) = (shape for shape in shapes if isinstance(shape, Outline) and shape.curved)
    between = [shape for shape in shapes if isinstance(shape, Disc)][1:3]
    assert all(abs(point - disc.centre) > disc.radius for point in trace(edge) for disc in between)

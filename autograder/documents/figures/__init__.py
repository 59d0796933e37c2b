"""Figures as shapes, laid out once for LaTeX, PDF and HTML."""

from collections.abc import Sequence

from autograder.documents.content import Block, Board, Diagram, Figure, Grid, Plot, SideBySide
from autograder.documents.figures import charts, graph, grid
from autograder.documents.figures.drawing import Drawn
from autograder.documents.plain_figures import describe, edge_table

_MOST_NODES, _MOST_EDGES = 20, 80  # Past these, a table of its edges is easier to read than any drawing.


def legible(blocks: Sequence[Block]) -> list[Block]:
    """The blocks, with a table in place of whatever a graph has no room for."""
    return [each for block in blocks for each in _legible(block)]


def _legible(block: Block) -> Sequence[Block]:
    if isinstance(block, SideBySide) and (apart := legible(block.blocks)) != list(block.blocks):
        return apart
    if isinstance(block, Diagram):
        if len(block.nodes) > _MOST_NODES or len(block.edges) > _MOST_EDGES:
            return describe(block)
        if not graph.has_room(block):
            return [block, edge_table(block)._replace(caption="What each arrow stands for")]
    return [block]


def draw(figure: Figure) -> list[Drawn]:
    if isinstance(figure, Diagram):
        return graph.draw(figure)
    if isinstance(figure, Grid):
        return grid.draw_grid(figure)
    if isinstance(figure, Board):
        return grid.draw_board(figure)
    if isinstance(figure, Plot):
        return charts.draw_plot(figure)
    return charts.draw_bars(figure)

"""A directed graph in the key."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from autograder.documents import content
from autograder.documents.content import Block, Space
from autograder.written.kinds.choice.key import options_form
from autograder.written.marking.answer import AnswerForm, Typed, WrittenAnswer
from autograder.written.marking.model import Context, Mark, whole_mark
from autograder.written.marking.spelling import labels
from autograder.written.reading.model import Reading


@dataclass(frozen=True)
class Graph(WrittenAnswer):
    """A directed graph, typed as `S -> H` and marked whole."""

    nodes: Sequence[Any]
    edges: Sequence[tuple[Any, Any]]
    aliases: Mapping[str, Any] = field(default_factory=dict)

    def form(self) -> AnswerForm:
        return options_form("graph", self.nodes, self.aliases)

    def typed(self) -> Typed:
        return [" -> ".join(edge) for edge in self.json()] or "none"

    def json(self) -> list[list[str]]:
        return [labels(edge) for edge in self.edges]

    def shown(self) -> Sequence[Block]:
        nodes = [content.Node(name) for name in labels(self.nodes)]
        return [content.Diagram(nodes, [content.Edge(source, target) for source, target in self.json()])]

    def blank(self) -> Sequence[Block]:
        return [Space(4)]

    def judge(self, reading: Reading, context: Context) -> Mark:
        edges = self.json()
        return whole_mark(
            reading.value == set(map(tuple, edges)), ", ".join(map(" -> ".join, edges)), context
        )

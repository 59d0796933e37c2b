"""Lets an answer be typed the way that its problem is drawn: in rows, and with directions for actions."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from autograder.problems.problem import Dynamics
from autograder.written.answers import Choice, PolicyAnswer, TableAnswer, WrittenAnswer


def as_drawn(answer: WrittenAnswer, world: Dynamics, by_action: bool, whole: bool = True) -> WrittenAnswer:
    """`by_action` is for a table whose columns are actions, not states. Only a `whole` one is drawn."""
    layout = [[spot.state for spot in row] for row in world.layout] if whole else []
    uses = Counter(world.arrows.values())
    ways: dict[str, Any] = {way: a for a, way in world.arrows.items() if uses[way] == 1 and way != a}
    if isinstance(answer, PolicyAnswer):
        return replace(answer, layout=layout, aliases=ways, legal=_legal(world, answer.best))
    if not isinstance(answer, TableAnswer):
        return answer
    if by_action:
        return replace(answer, aliases=ways)

    def with_ways(rows: Mapping[Any, Mapping[Any, Any]]) -> dict[Any, dict[Any, Any]]:
        return {
            name: {s: replace(x, aliases=ways) if isinstance(x, Choice) else x for s, x in row.items()}
            for name, row in rows.items()
        }

    # Spare rows must look like the others, or the form would tell which are needed.
    rows, spare = with_ways(answer.rows), with_ways(answer.spare)
    choosing = (s for row in rows.values() for s, cell in row.items() if isinstance(cell, Choice))
    return replace(answer, rows=rows, spare=spare, layout=layout, legal=_legal(world, choosing))


def _legal(world: Dynamics, states: Iterable[Any]) -> dict[str, list[str]]:
    return {s: list(world.transitions[s]) for s in states if s in world.transitions}

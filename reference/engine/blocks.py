"""The shape of a linear system, apart from its numbers."""

from collections.abc import Iterable, Sequence
from heapq import heapify, heappop, heappush
from typing import NamedTuple


def strong_blocks(successors: Sequence[Sequence[int]]) -> list[list[int]]:
    """Strongly connected components, each after all that it leads to (Tarjan, 1972).

    Within one, the last state found comes first, which is often a good order of elimination already.
    """
    finished = len(successors) + 1
    low = [0] * len(successors)  # 0 until visited, then the earliest stack height known to be reachable.
    blocks: list[list[int]] = []
    stack: list[int] = []
    for root in range(len(successors)):
        if low[root]:
            continue
        stack.append(root)
        low[root] = 1
        path = [(root, 1, iter(successors[root]))]
        while path:
            s, height, rest = path[-1]
            for t in rest:
                if not low[t]:
                    stack.append(t)
                    low[t] = len(stack)
                    path.append((t, low[t], iter(successors[t])))
                    break
                if low[t] < low[s]:
                    low[s] = low[t]
            else:
                path.pop()
                if low[s] == height:
                    blocks.append(stack[height - 1 :][::-1])
                    del stack[height - 1 :]
                    for t in blocks[-1]:
                        low[t] = finished
                elif low[s] < low[path[-1][0]]:
                    low[path[-1][0]] = low[s]
    return blocks


class Pivot(NamedTuple):
    """An unknown to eliminate, with the others that its equation then has, and the equations that have it."""

    unknown: int
    uses: set[int]
    users: set[int]


def sparse_steps(rows: Sequence[Iterable[int]], budget: int) -> list[Pivot] | None:
    """An order of elimination that keeps rows short (Markowitz, 1957), or None if it is over budget."""
    uses = [set(row) - {i} for i, row in enumerate(rows)]
    used_by: list[set[int]] = [set() for _ in rows]
    for i, row in enumerate(uses):
        for j in row:
            used_by[j].add(i)
    cost = [len(row) * len(column) for row, column in zip(uses, used_by)]
    queue = [(work, i) for i, work in enumerate(cost)]
    heapify(queue)
    steps = []
    while queue:
        queued, k = heappop(queue)
        if queued != cost[k]:
            continue
        budget -= queued
        if budget < 0:
            return None
        cost[k] = -1
        columns, users = uses[k], used_by[k]
        steps.append(Pivot(k, columns, users))
        for i in users:
            row = uses[i]
            row |= columns
            row.discard(i)
            row.discard(k)
        for j in columns:
            column = used_by[j]
            column |= users
            column.discard(j)
            column.discard(k)
        for i in columns | users:
            if (work := len(uses[i]) * len(used_by[i])) != cost[i]:
                cost[i] = work
                heappush(queue, (work, i))
    return steps

"""The shape of a linear system, apart from its numbers."""

from collections.abc import Iterable, Sequence
from heapq import heapify, heappop, heappush


def strong_blocks(successors: Sequence[Sequence[int]]) -> list[list[int]]:
    """Strongly connected components, each after all that it leads to (Tarjan, 1972)."""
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
                    blocks.append(stack[height - 1 :])
                    del stack[height - 1 :]
                    for t in blocks[-1]:
                        low[t] = finished
                elif low[s] < low[path[-1][0]]:
                    low[path[-1][0]] = low[s]
    return blocks


def sparse_order(rows: Sequence[Iterable[int]], budget: int) -> list[int] | None:
    """An order of elimination that keeps rows short (Markowitz, 1957), or None if it is over budget."""
    uses = [set(row) - {i} for i, row in enumerate(rows)]
    used_by: list[set[int]] = [set() for _ in rows]
    for i, row in enumerate(uses):
        for j in row:
            used_by[j].add(i)
    queue = [(len(uses[i]) * len(used_by[i]), i) for i in range(len(rows))]
    heapify(queue)
    order: dict[int, None] = {}
    while queue:
        queued, k = heappop(queue)
        if k in order or queued != len(uses[k]) * len(used_by[k]):
            continue
        budget -= queued
        if budget < 0:
            return None
        order[k] = None
        for i in used_by[k]:
            uses[i] |= uses[k]
            uses[i] -= {i, k}
        for j in uses[k]:
            used_by[j] |= used_by[k]
            used_by[j] -= {j, k}
        for i in uses[k] | used_by[k]:
            heappush(queue, (len(uses[i]) * len(used_by[i]), i))
    return list(order)

"""Walking a syntax tree without `ast`, which is slow to import."""

import _ast
from collections.abc import Iterator
from typing import Any


def walk(root: Any) -> Iterator[Any]:
    pending = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending += node
        elif isinstance(node, _ast.AST):
            yield node
            pending += [getattr(node, field, None) for field in node._fields]

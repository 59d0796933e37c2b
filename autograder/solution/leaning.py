"""Making a solution break its ties towards the first choice or the last, which shows where it had any.

Nudging the inputs misses some: two routes may collect the same rewards in another order.
"""

import ast
from collections.abc import Callable
from importlib import import_module
from itertools import count
from typing import Any, NamedTuple

LEAN = 1e-6  # Far more than rounding, and far less than a drawn gap.
_LEANING = "__leaning__"


class Leaning(NamedTuple):
    side: int = 0  # Or 1 or -1.
    nudge: float = 0.0  # How far the inputs have been moved.

    def unmoved(self, value: Any, constant: float) -> Any:
        """An input that equals a constant of the code is no tie: every right solution compares it alike."""
        if (
            self.nudge
            and isinstance(value, float)
            and abs(value - constant) <= self.nudge * max(1, abs(constant))
        ):
            return constant
        if self.nudge and getattr(getattr(value, "dtype", None), "kind", "") == "f":
            return import_module("numpy").where(abs(value - constant) <= self.nudge, constant, value)
        return value

    def array(self, values: Any) -> Any:
        if not self.side:
            return values
        numpy = import_module("numpy")
        array = numpy.asarray(values)
        if array.dtype.kind not in "if":  # Of truths, argmax finds the first that holds.
            return values
        return array + self.side * LEAN * numpy.indices(array.shape).sum(axis=0)

    def key(self, key: Callable[[Any], Any]) -> Callable[[Any], Any]:
        places = count()
        return (lambda item: self.best(key(item), next(places))) if self.side else key

    def best(self, value: Any, times: int = 1) -> Any:
        return value + self.side * LEAN * times if self.side and isinstance(value, int | float) else value


def _through(method: str, *nodes: ast.expr) -> ast.expr:
    return ast.Call(ast.Attribute(ast.Name(_LEANING, ast.Load()), method, ast.Load()), list(nodes), [])


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _inputs(function: ast.FunctionDef) -> set[str]:
    """The names that hold an argument or a part of one, with no arithmetic between."""
    nodes = list(ast.walk(function))
    targets = [t for node in nodes if isinstance(node, ast.Assign) for t in node.targets]
    targets += [node.target for node in nodes if isinstance(node, ast.AugAssign | ast.AnnAssign)]
    computed = set().union(*map(_names, targets))
    loops = [node for node in nodes if isinstance(node, ast.For | ast.comprehension)]
    for loop in loops * 2:
        is_computed = _names(loop.iter) & computed or any(
            isinstance(each, ast.BinOp) for each in ast.walk(loop.iter)
        )
        computed |= _names(loop.target) if is_computed else set()
    bound = {node.arg for node in nodes if isinstance(node, ast.arg)}
    return bound.union(*(_names(loop.target) for loop in loops)) - computed


def _keep_boundaries(function: ast.FunctionDef) -> None:
    inputs = _inputs(function)
    for test in [node for node in ast.walk(function) if isinstance(node, ast.Compare)]:
        table, constant = test.left, test.comparators[0]
        while isinstance(table, ast.Subscript):
            table = table.value
        if getattr(table, "id", None) in inputs and type(getattr(constant, "value", None)) in (int, float):
            test.left = _through("unmoved", test.left, constant)


def lean(node: ast.AST) -> None:
    """Rewrites argmax, max with a key, and `if q > best: best = q`."""
    if isinstance(node, ast.FunctionDef):
        _keep_boundaries(node)
    elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("argmax", "argmin"):
        assert isinstance(node.func, ast.Attribute)
        if ast.unparse(node.func.value) in ("np", "numpy") and node.args:
            node.args[0] = _through("array", node.args[0])
        elif ast.unparse(node.func.value) not in ("np", "numpy"):
            node.func.value = _through("array", node.func.value)
    elif isinstance(node, ast.Call) and ast.unparse(node.func) in ("max", "min"):
        for keyword in (each for each in node.keywords if each.arg == "key"):
            keyword.value = _through("key", keyword.value)
    elif isinstance(node, ast.If):
        names = (
            each for statement in node.body for each in ast.walk(statement) if isinstance(each, ast.Name)
        )
        assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        for test in (each for each in ast.walk(node.test) if isinstance(each, ast.Compare)):
            is_an_order = isinstance(test.ops[0], ast.Lt | ast.Gt | ast.LtE | ast.GtE)
            if is_an_order and getattr(test.comparators[0], "id", None) in assigned:
                test.comparators[0] = _through("best", test.comparators[0])

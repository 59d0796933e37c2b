"""The shape with which a table is made."""

import ast
import re
from collections.abc import Iterator, Mapping

from autograder.solution.uses import spelling


def sizes_of(value: ast.expr, made: Mapping[str, ast.expr]) -> list[str]:
    """Such as n_actions and d. `made` has the attributes that were set before. Empty if we cannot tell."""
    if isinstance(value, ast.ListComp) and isinstance(loop := value.generators[0].iter, ast.Call):
        inner = sizes_of(value.elt, made)
        return [_size(loop.args[0]), *inner] if inner and spelling(loop.func) == "range" else []
    if isinstance(value, ast.BinOp):
        return sizes_of(value.left, made) or sizes_of(value.right, made)
    if not isinstance(value, ast.Call) or not value.args:
        return []
    maker, first = spelling(value.func).rpartition(".")[2], value.args[0]
    if maker in ("zeros", "ones", "full", "empty"):
        return list(map(_size, getattr(first, "elts", [first])))
    if maker in ("eye", "identity"):
        return [_size(first)] * 2
    if re.fullmatch(r"\w+_like", maker) and (other := spelling(first).removeprefix("self.")) in made:
        return sizes_of(made[other], {name: x for name, x in made.items() if name != other})
    return []


def _size(node: ast.expr) -> str:
    return re.sub(r"\W+", "_", ast.unparse(node).removeprefix("self."))


def _assigned(function: ast.FunctionDef) -> Iterator[tuple[ast.expr, ast.expr]]:
    for node in ast.walk(function):
        if isinstance(node, ast.Assign):
            target, value = node.targets[0], node.value
            if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
                yield from zip(target.elts, value.elts)
            else:
                yield target, value


def fills_a_row(function: ast.FunctionDef, name: str) -> bool:
    """As in V[T] = final. One number would run there too, by broadcasting."""
    matrices = {spelling(target) for target, value in _assigned(function) if len(sizes_of(value, {})) > 1}
    return any(
        isinstance(target, ast.Subscript)
        and spelling(target.value) in matrices
        and not isinstance(target.slice, ast.Tuple | ast.Slice)
        for target, value in _assigned(function)
        if isinstance(value, ast.Name) and value.id == name
    )

"""What the whole file shows of one dict key or attribute. One function alone may show little."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from autograder.solution.allocating import sizes_of
from autograder.solution.source import SolutionFile
from autograder.solution.uses import Clues, spelling


def pooled(own: Clues, other: Clues) -> Clues:
    """With what the other use shows of its shape. What it is for may differ from one function to the next."""
    return replace(
        own,
        described=own.described or other.described,
        indexings=own.indexings or other.indexings,
        item=own.item or other.item,
        examples=own.examples or other.examples,
        is_table=own.is_table or other.is_table,
        is_array=own.is_array or other.is_array,
        is_dict=own.is_dict or other.is_dict,
        least_axes=max(own.least_axes, other.least_axes),
    )


def _fields(node: ast.AST) -> dict[str, ast.expr]:
    if isinstance(node, ast.Dict):
        keys = [getattr(key, "value", None) for key in node.keys]
        return {key: value for key, value in zip(keys, node.values) if isinstance(key, str)}
    is_a_call = isinstance(node, ast.Call)
    return {each.arg: each.value for each in getattr(node, "keywords", ()) if is_a_call and each.arg}


def _made_in(function: ast.FunctionDef) -> Iterator[dict[str, ast.expr]]:
    """Each dict or record that it makes, whole or a field at a time."""
    filled: dict[str, dict[str, ast.expr]] = {}
    local: dict[str, ast.expr] = {}
    for node in ast.walk(function):
        target = node.targets[0] if isinstance(node, ast.Assign) else None
        if isinstance(node, ast.Assign) and isinstance(target, ast.Name):
            local.setdefault(target.id, node.value)
        elif isinstance(node, ast.Assign) and isinstance(target, ast.Attribute | ast.Subscript):
            key = target.attr if isinstance(target, ast.Attribute) else getattr(target.slice, "value", None)
            if isinstance(key, str):
                filled.setdefault(spelling(target.value), {}).setdefault(key, node.value)
    for fields in (*map(_fields, ast.walk(function)), *filled.values()):
        yield {key: local.get(spelling(value), value) for key, value in fields.items() if key.isidentifier()}


@cache
def _made(source: SolutionFile) -> list[dict[str, Clues]]:
    def as_made(key: str, fields: dict[str, ast.expr]) -> Clues:
        sizes = sizes_of(fields[key], fields)
        is_array = bool(sizes) and not isinstance(fields[key], ast.ListComp)
        shape = f"shape ({', '.join(sizes)},)" if sizes else ""
        return Clues(key, described=shape, is_table=bool(sizes), is_array=is_array)

    functions = [node for node in source.definitions.values() if isinstance(node, ast.FunctionDef)]
    return [
        {key: as_made(key, each) for key in each} for function in functions for each in _made_in(function)
    ]


def as_allocated(source: SolutionFile, keys: set[str]) -> dict[str, Clues]:
    """The fields of whatever the file makes with all these keys, with the shapes that it gives them."""
    fitting = [fields for fields in _made(source) if keys and keys <= fields.keys()]
    return max(fitting, key=lambda fields: sum(each.is_table for each in fields.values()), default={})

"""Keeping the cases to an entry's `assumes`."""

import ast
import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from autograder.code.calling.driver import helpers, values_of
from autograder.code.calling.interface import Interface
from autograder.code.declaring.names import Naming, named
from autograder.solution.entry import BadEntry, Declared
from autograder.solution.notation import UNKNOWN

_FUNCTIONS = {"len": len, "sum": sum, "min": min, "max": max, "abs": abs}
_PLAIN = (
    ast.Expression, ast.Compare, ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.Call, ast.Name, ast.Constant,
    ast.Subscript, ast.Load, ast.cmpop, ast.boolop, ast.unaryop, ast.Add, ast.Sub, ast.Mult, ast.Div,
    ast.FloorDiv, ast.Mod, ast.BitAnd,
)  # fmt: skip


@cache
def _shapes() -> dict[str, Any]:
    return helpers(Interface("", {}))


def _check(text: str, names: Mapping[str, str]) -> None:
    if text == UNKNOWN:
        raise BadEntry(("assumes",), "fill in this line, as in [n % k == 0], or delete it.")
    try:
        nodes = list(ast.walk(ast.parse(text, mode="eval")))
    except (SyntaxError, ValueError, RecursionError):
        nodes = []
    if not nodes or not all(isinstance(node, _PLAIN) for node in nodes):
        raise BadEntry(("assumes",), f"{text!r} should be a plain comparison, such as n % k == 0.")
    for node in nodes:
        if isinstance(node, ast.Name) and node.id not in {*names, *_FUNCTIONS}:
            raise BadEntry(("assumes",), f"{node.id!r} is not an argument that is passed.")


def assumed(
    declared: Declared, expressions: Mapping[str, str], naming: Naming
) -> Callable[[Mapping[str, Any]], bool]:
    """Whether a case keeps to them all. `expressions` makes each argument from the case's roles."""
    for text in declared.assumes:
        _check(text, expressions)
    words = set(re.findall(r"\w+", " ".join(declared.assumes)))
    needed = {name: text for name, text in expressions.items() if name in words}

    def holds(case: Mapping[str, Any]) -> bool:
        passed = values_of(needed, _shapes() | dict(zip(case, named(tuple(case.values()), naming))))
        try:
            return all(eval(text, _FUNCTIONS | passed) for text in declared.assumes)
        except (ArithmeticError, LookupError, TypeError, ValueError):
            return False

    return holds

"""Running code as Python 2 would, for a course that was taught in it. This runs in the student's process."""

import builtins
import functools
import math
import re
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType
from typing import Any

__all__ = ["as_python_2"]

_SIGNS = (
    r"not supported between instances of .*'NoneType'|'has_key'|name '(reduce|cmp|long)'"
    r"|'(dict_keys|dict_values|dict_items|map|filter|zip|range)'"
)


def _ranked(x: Any) -> Any:
    """None was less than any number."""
    if isinstance(x, tuple):
        return tuple(map(_ranked, x))
    return -math.inf if x is None else x


def _ranking(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *leading, key=lambda x: x, **rest: function(*leading, key=lambda x: _ranked(key(x)), **rest)


def _listing(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *leading: list(function(*leading))


_NAMES = {
    "_ranked": _ranked,
    "_listed": list,
    "reduce": functools.reduce,
    "long": int,
    "cmp": lambda x, y: int(x > y) - int(x < y),
    **{name: _ranking(getattr(builtins, name)) for name in ("max", "min", "sorted")},
    **{name: _listing(getattr(builtins, name)) for name in ("map", "filter", "zip", "range")},
}


def as_python_2(error: Exception, student: Any) -> bool:
    """If Python 2 would not have raised this error, makes the student's module run as it did there."""
    names = vars(student)
    if "_ranked" in names or not re.search(_SIGNS, str(error)) or not (code := _older(student.__file__)):
        return False
    translated = {(each.co_name, each.co_firstlineno): each for each in _inner(code)}
    methods = [x for value in names.values() if isinstance(value, type) for x in vars(value).values()]
    for function in (*names.values(), *methods):
        if isinstance(function, FunctionType) and function.__code__.co_filename == code.co_filename:
            theirs = function.__code__
            function.__code__ = translated.get((theirs.co_name, theirs.co_firstlineno), theirs)
    names.update(_NAMES | names)
    return True


def _inner(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _inner(constant)
            yield constant


def _older(path: str) -> CodeType | None:
    """None if only Python 3 can read the file."""
    import ast  # Slow to import, and seldom needed.

    def call(name: str, node: ast.expr) -> ast.expr:
        return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), [node], []), node)

    class Translator(ast.NodeTransformer):
        def visit(self, node: Any) -> Any:
            match self.generic_visit(node):
                case ast.Compare(ops=[ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], comparators=[right]):
                    node.left, node.comparators = call("_ranked", node.left), [call("_ranked", right)]
                case ast.Attribute(attr="has_key"):
                    node.attr = "__contains__"
                case ast.Call(ast.Attribute(attr="keys" | "values" | "items"), []):
                    return call("_listed", node)
            return node

    try:
        with open(path, "rb") as file:
            tree = ast.parse(file.read())
    except SyntaxError:  # In one of its other functions.
        return None
    newer = ast.JoinedStr | ast.AnnAssign | ast.NamedExpr
    if any(isinstance(node, newer) or getattr(node, "annotation", None) for node in ast.walk(tree)):
        return None
    return compile(ast.fix_missing_locations(Translator().visit(tree)), path, "exec", dont_inherit=True)

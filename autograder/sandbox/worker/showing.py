"""A line that only prints or plots may be written for the course's own world, as `V.reshape(4, 4)` is.

Our worlds have other sizes and states. Where such a line fails for that reason, the function goes on.
"""

import _ast
from collections.abc import Set
from typing import Any

from autograder.sandbox.worker.syntax import walk

_PRINTERS = {"print", "pprint", "display"}
_PLOTTERS = {"plt", "sns"}
# These change nothing, so a line that calls no others has no part in the result.
_READERS = {
    *("format", "join", "str", "repr", "int", "float", "list", "tuple", "dict", "len", "range", "items"),
    *("abs", "round", "around", "sum", "mean", "min", "max", "argmax", "array", "reshape", "tolist"),
}
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")


def excuse_showing(tree: Any) -> None:
    """Puts each such line of a function under a `try`, in place."""
    own = {node.name for node in tree.body if isinstance(node, _ast.FunctionDef)}
    pending = [(tree, False)]
    while pending:
        node, in_function = pending.pop()
        in_function = in_function or isinstance(node, _ast.FunctionDef)
        for field in _BLOCKS:
            if field == "body" and getattr(node, "handlers", None):
                continue  # Their own `except` may be waiting for the error.
            block = getattr(node, field, [])
            for i, line in enumerate(block):
                if in_function and _only_shows(line, own) and (errors := _of_another_world(line)):
                    block[i] = _guarded(line, errors)
                else:
                    pending.append((line, in_function))


def _only_shows(line: Any, own: Set[str]) -> bool:
    """`own` are the student's functions, which may do anything under any name."""
    if not isinstance(line, _ast.Expr) or not isinstance(call := line.value, _ast.Call):
        return False
    match call.func:
        case _ast.Name(id=name):
            shows = name in _PRINTERS - own
        case _ast.Attribute(value=_ast.Name(id=module)):
            shows = module in _PLOTTERS
        case _:
            shows = False
    return shows and all(_only_reads(node, own) for node in walk([call.args, call.keywords]))


def _only_reads(node: Any, own: Set[str]) -> bool:
    match node:
        case _ast.Call(func=_ast.Name(id=name)):
            return name in _READERS - own
        case _ast.Call(func=_ast.Attribute(attr=name)):
            return name in _READERS
    return not isinstance(node, (_ast.Call, _ast.NamedExpr, _ast.Yield, _ast.YieldFrom))


def _of_another_world(line: Any) -> set[str]:
    """The errors that the line can owe to our world. Any other would have happened in their own too."""
    errors = set()
    for node in walk(line):
        match node:
            case _ast.Attribute(attr="reshape"):
                errors.add("ValueError")
            case _ast.Subscript(slice=_ast.Constant() | _ast.Tuple(elts=[_ast.Constant(), *_])):
                errors.add("LookupError")
            case _ast.Attribute(value=_ast.Name(id="env")):
                errors.add("AttributeError")
    return errors


def _guarded(line: Any, errors: Set[str]) -> Any:
    at = {key: getattr(line, key) for key in ("lineno", "col_offset", "end_lineno", "end_col_offset")}
    caught = _ast.Tuple([_ast.Name(name, _ast.Load(), **at) for name in sorted(errors)], _ast.Load(), **at)
    return _ast.Try([line], [_ast.ExceptHandler(caught, None, [_ast.Pass(**at)], **at)], [], [], **at)

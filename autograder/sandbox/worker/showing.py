"""A line that only prints or plots may be written for the course's own world, as `V.reshape(4, 4)` is.

Our worlds have other sizes and states. Where such a line fails for that reason, the function goes on.
"""

import _ast
from typing import Any

_PRINTERS = ("print", "pprint", "display")
_PLOTTERS = ("plt", "sns")
_OTHER_WORLD = ("ValueError", "LookupError")  # Any other error would have happened in their own world too.
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")


def excuse_showing(node: Any, in_function: bool = False) -> None:
    """Puts each such line of a function under a `try`, in place."""
    in_function = in_function or isinstance(node, _ast.FunctionDef)
    for field in _BLOCKS:
        if field == "body" and getattr(node, "handlers", None):
            continue  # Their own `except` may be waiting for the error.
        block = getattr(node, field, ())
        for i, statement in enumerate(block):
            if in_function and _only_shows(statement):
                block[i] = _guarded(statement)
            else:
                excuse_showing(statement, in_function)


def _only_shows(statement: Any) -> bool:
    match statement:
        case _ast.Expr(value=_ast.Call(func=_ast.Name(id=name))):
            return name in _PRINTERS
        case _ast.Expr(value=_ast.Call(func=_ast.Attribute(value=_ast.Name(id=module)))):
            return module in _PLOTTERS
    return False


def _guarded(statement: Any) -> Any:
    at = {key: getattr(statement, key) for key in ("lineno", "col_offset", "end_lineno", "end_col_offset")}
    errors = _ast.Tuple([_ast.Name(name, _ast.Load(), **at) for name in _OTHER_WORLD], _ast.Load(), **at)
    return _ast.Try([statement], [_ast.ExceptHandler(errors, None, [_ast.Pass(**at)], **at)], [], [], **at)

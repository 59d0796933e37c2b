"""Which arguments could have caused an error, so that the same guesses for them are not tried again."""

import ast
import re

from autograder.solution.source import parameters_of

# Errors that come from an argument's shape, whatever numbers were drawn.
_OF_SHAPE = re.compile(
    r"TypeError|AttributeError|too many indices|enough dimensions|values to unpack|AxisError"
    r"|broadcast|mismatch|not aligned"
)


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _heads(function: ast.FunctionDef) -> list[tuple[range, set[str], set[str]]]:
    """For each statement, without its body: its lines, the names that it reads, and those that it may set."""
    found = []
    for node in ast.walk(function):
        if isinstance(node, ast.stmt) and node is not function:
            parts = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
            names = set().union(*map(_names, parts))
            targets = getattr(node, "targets", [getattr(node, "target", ast.Pass())])
            written = names if isinstance(node, ast.Expr) else set().union(*map(_names, targets))
            last = max((each.end_lineno or 0 for each in parts), default=node.lineno)
            found.append((range(node.lineno, last + 1), names, written))
    return found


def blamed(function: ast.FunctionDef | None, failure: str) -> set[str]:
    """The parameters that feed the line on which it failed. Empty if we cannot tell."""
    if function is None or not _OF_SHAPE.search(failure):
        return set()
    if any(isinstance(node, ast.FunctionDef) and node is not function for node in ast.walk(function)):
        return set()
    lines = [int(line) for line in re.findall(rf"line (\d+), in {function.name}\n", failure)]
    heads = _heads(function)
    feeding = {name for span, names, _ in heads if any(line in span for line in lines) for name in names}
    for _ in heads:
        feeding |= {name for _, names, written in heads if written & feeding for name in names}
    return set() if "self" in feeding else feeding & {each.arg for each, _ in parameters_of(function)}

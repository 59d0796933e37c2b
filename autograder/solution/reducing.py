"""Which arguments are summed, indexed or masked after some arithmetic. One of each such group is a table.

numpy takes a single number there without a word, but a student's loop would not.
"""

import ast

from autograder.solution.source import parameters_of
from autograder.solution.uses import REDUCING, spelling

_ELEMENTWISE = {"exp", "log", "sqrt", "abs", "square", "minimum", "maximum", "clip", "where", "sign", "tanh"}


def reduced_together(function: ast.FunctionDef) -> list[set[str]]:
    made_of: dict[str, set[str] | None] = {each.arg: {each.arg} for each, _ in parameters_of(function)}

    def sources(node: ast.AST) -> set[str] | None:
        """None if anything but entry-by-entry arithmetic goes into it."""
        if isinstance(node, ast.Name | ast.Constant):
            return made_of.get(node.id) if isinstance(node, ast.Name) else set()
        if isinstance(node, ast.Call) and spelling(node.func).rpartition(".")[2] in _ELEMENTWISE:
            parts = list(map(sources, node.args))
        elif isinstance(node, ast.BinOp | ast.UnaryOp | ast.Compare):
            parts = [sources(each) for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
        else:
            return None
        return None if None in parts else set().union(*filter(None, parts))

    groups = []
    for node in sorted(ast.walk(function), key=lambda node: getattr(node, "lineno", 0)):
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            made_of[node.targets[0].id] = sources(node.value)
        elif isinstance(node, ast.Subscript) and isinstance(node.value, ast.Name):
            groups.append(sources(node.value))
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            is_numpys = spelling(node.func).startswith(("np.", "numpy."))
            if node.func.attr in {*REDUCING, "cumsum", "where"}:
                groups.append(sources(node.args[0] if is_numpys and node.args else node.func.value))
    return list(filter(None, groups))

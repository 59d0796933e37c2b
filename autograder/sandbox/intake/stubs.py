"""Telling a starter's empty definitions from work."""

import ast
from collections.abc import Iterator, Set
from typing import Any

from autograder.sandbox.intake.magics import parsed

_COMPUTING = (ast.BinOp, ast.AugAssign, ast.Compare, ast.Subscript, ast.For, ast.While, ast.comprehension)
_IN_NO_STARTER = (ast.For, ast.While, ast.comprehension, ast.Mult)
_BLANK_TABLES = ("zeros", "ones", "defaultdict")


def stubs_in(code: str, helpers: Set[str]) -> set[str]:
    """The top-level functions and classes that compute nothing, and pass no work on to `helpers`."""
    tree = parsed(code)
    definitions = {
        node.name: node
        for node in (tree.body if tree else ())
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
    }
    return {name for name, node in definitions.items() if not _computes(node, helpers)}


def is_surely_written(code: bytes, name: str) -> bool:
    """Whether this function, or `Class.method`, has a loop that does something or a product."""
    found: list[Any] = [tree] if (tree := parsed(code)) else []
    for part in name.split("."):
        found = [node for owner in found for node in owner.body if getattr(node, "name", None) == part][-1:]
    working = (node for definition in found for line in definition.body for node in _working(line))
    return any(isinstance(node, _IN_NO_STARTER) for node in working)


def _computes(definition: ast.FunctionDef | ast.ClassDef, helpers: Set[str]) -> bool:
    if isinstance(definition, ast.ClassDef):
        return any(_computes(node, helpers) for node in definition.body if isinstance(node, ast.FunctionDef))
    if any(_says_unwritten(statement) for statement in definition.body):
        return False
    nodes = [node for statement in definition.body for node in _working(statement)]
    if any(isinstance(node, _COMPUTING) for node in nodes):
        return True
    parameters = {argument.arg for argument in definition.args.args} - {"self"}
    helpers = helpers - {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    if any(isinstance(node, ast.Return) and _named(node) & helpers for node in nodes):
        return True
    # A starter may set things up with the helpers that it gives, but it leaves some argument unread.
    reads_all = parameters <= {node.id for node in nodes if isinstance(node, ast.Name)}
    return any(
        reads_all if _named(node.func) & helpers else _named(node) & parameters
        for node in nodes
        if isinstance(node, ast.Call)
    )


def _named(root: ast.AST) -> set[str]:
    return {node.id for node in _working(root) if isinstance(node, ast.Name)}


def _working(root: ast.AST) -> Iterator[ast.AST]:
    """Its nodes, without blank tables and the blocks that only show progress."""
    pending = [root]
    while pending:
        if not _is_idle(node := pending.pop()):
            yield node
            pending += ast.iter_child_nodes(node)


def _is_idle(node: ast.AST) -> bool:
    match node:
        case ast.Pass() | ast.Break() | ast.Expr(ast.Constant()):
            return True
        case ast.Expr(ast.Call(ast.Name("print") | ast.Attribute(attr="flush"))):
            return True
        case ast.For() | ast.While() | ast.If():
            return all(map(_is_idle, (*node.body, *node.orelse)))
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name in _BLANK_TABLES
        case ast.BinOp(ast.Call() as table, ast.Div()):
            return _is_idle(table)
    return False


def _says_unwritten(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Raise) and "NotImplementedError" in ast.dump(statement)

"""What a value must be, given where the arithmetic on it ends up."""

import ast
import re
from collections.abc import Iterator, Mapping

ONE_NUMBER, WHOLE, POSITIVE, SQUARE, BESIDE_IDENTITY = "one number", "whole", "positive", "square", "identity"
SIZE = "size"
_OF_SIZES = re.compile(r"\.(zeros|ones|full|empty|eye)$")
_OF_SQUARES = re.compile(r"linalg\.(inv|eig\w*|solve|matrix_power|det|slogdet|cholesky)$|\.trace$")
_OF_POSITIVES = re.compile(r"(^|\.)(log\d*|sqrt)$")
Parents = Mapping[ast.AST, ast.AST]


def _outermost(node: ast.AST, parents: Parents, *operators: type[ast.operator]) -> ast.AST:
    while isinstance(getattr(parents[node], "op", None), operators):
        node = parents[node]
    return node


def _called_on(node: ast.AST, parents: Parents) -> str:
    call = parents[node]
    return ast.unparse(call.func) if isinstance(call, ast.Call) and node in call.args else ""


def _is_one_number(node: ast.AST, parents: Parents) -> bool:
    parent, called = parents[node], _called_on(node, parents)
    if isinstance(parent, ast.Compare):
        is_of_amounts = not isinstance(parent.ops[0], ast.In | ast.NotIn | ast.Is | ast.IsNot)
        is_with_a_number = any(isinstance(getattr(x, "value", None), int | float) for x in parent.comparators)
        return is_of_amounts and is_with_a_number and getattr(parents[parent], "test", None) is parent
    is_among_others = called in ("max", "min") and len(getattr(parent, "args", ())) > 1
    return is_among_others or (called.startswith("math.") and called not in ("math.fsum", "math.prod"))


def _counters(node: ast.AST, parents: Parents) -> Iterator[str]:
    """The variables of the loops around it that count."""
    while node in parents:
        node = parents[node]
        for loop in [node] if isinstance(node, ast.For) else getattr(node, "generators", ()):
            if ast.unparse(loop.iter).startswith(("range(", "enumerate(")):
                yield ast.unparse(getattr(loop.target, "elts", [loop.target])[0])


def _is_whole(node: ast.AST, parents: Parents) -> bool:
    if isinstance(getattr(parents[node], "op", None), ast.FloorDiv | ast.Mod):
        return True
    terms = _outermost(node, parents, ast.Add, ast.Sub)
    beside = getattr(parents[terms], "args", []) if _called_on(terms, parents) in ("min", "max") else [terms]
    if any(
        term in _counters(node, parents) for each in beside for term in re.split(r" [-+] ", ast.unparse(each))
    ):
        return True
    total = _outermost(node, parents, ast.Add, ast.Sub, ast.Mult)
    is_an_offset = total is not node and getattr(parents[total], "slice", None) is total
    return is_an_offset or _called_on(node, parents) == "divmod"


def must_be(node: ast.AST, parents: Parents) -> Iterator[str]:
    product, text = _outermost(node, parents, ast.Mult, ast.Div), ast.unparse(node)
    total = _outermost(node, parents, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow)
    if _is_one_number(total, parents):
        yield ONE_NUMBER
    if _is_whole(node, parents):
        yield WHOLE
    shape = parents[node] if isinstance(parents[node], ast.Tuple) else node
    if _OF_SIZES.search(_called_on(shape, parents)) and getattr(parents[shape], "args", [])[0] is shape:
        yield from (SIZE, WHOLE)
    sums = (f"/ {text}.sum(", f"/ sum({text})", f"/ np.sum({text}")
    is_normalised = product is not node and any(each in ast.unparse(product) for each in sums)
    if is_normalised or _OF_POSITIVES.search(_called_on(product, parents)):
        yield POSITIVE
    if _OF_SQUARES.search(_called_on(node, parents)) and getattr(parents[node], "args", [])[0] is node:
        yield SQUARE
    beside = parents[product]
    if isinstance(beside, ast.BinOp) and re.match(r"\w+\.(eye|identity)\(", ast.unparse(beside.left)):
        yield BESIDE_IDENTITY

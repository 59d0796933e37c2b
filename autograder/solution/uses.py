"""What the code does with one value: how it indexes it, calls it and takes it apart."""

import ast
import re
from dataclasses import dataclass, field
from typing import Any

from autograder.solution.flows import must_be
from autograder.solution.prose import described
from autograder.solution.source import SolutionFile, parameters_of

_DICT_METHODS = {"items", "keys", "values", "get", "setdefault"}
_ARRAY_ATTRIBUTES = {
    "shape", "ndim", "size", "dtype", "T", "dot", "max", "min", "sum", "argmax", "argmin", "mean", "std",
    "any", "all", "cumsum", "transpose", "astype", "reshape", "tolist", "flatten", "ravel", "fill", "clip",
}  # fmt: skip
_OTHER_METHODS = {"copy", "append", "index", "update", "count"}
_TAKING_TABLES = {
    "len", "zip", "enumerate", "reversed", "sorted", "list", "dict", "set", "asarray", "array", "dot",
    "outer", "Counter", "bincount", "cumsum", "convolve", "solve", "zeros_like", "argsort", "diff",
}  # fmt: skip
REDUCING = {"sum", "max", "min", "mean", "std", "argmax", "argmin", "prod", "norm", "median", "all", "any"}
_SAME_ITEMS = {"asarray", "array", "list", "dict", "reversed", "sorted"}
_SAME_OBJECT = ("unwrapped", "env")
_DEEPEST = 8


@dataclass
class Clues:
    name: str
    annotation: str = ""
    default: ast.expr | None = None
    described: str = ""  # What docstrings say of it.
    arities: set[int] = field(default_factory=set)  # If it is called.
    indexings: list[list[list[str]]] = field(default_factory=list)  # P[s][a, b] is [["s"], ["a", "b"]].
    is_table: bool = False
    is_index: bool = False
    is_dict: bool = False
    is_array: bool = False
    is_used: bool = False
    attributes: dict[str, "Clues"] = field(default_factory=dict)
    introduced: str = ""  # The words before its name in a docstring.
    is_in_arithmetic: bool = False
    is_reduced: bool = False  # With others, it goes into a sum or a mean.
    is_list: bool = False  # It is joined to a list.
    has_keys: bool = False  # Its attributes are the keys of a dict.
    is_whole: bool = False  # It counts: range() or a slice takes it.
    is_tested: bool = False  # For truth, or for what is in it.
    zips: set[int] = field(default_factory=set)  # The calls of zip() that it is in.
    is_shifted: bool = False  # As x[1:] or x[:-1], it is zipped with the whole of another sequence.
    least_axes: int = 0
    item: "Clues | None" = None  # Of what a loop over it gives.
    unpacked: list[str] = field(default_factory=list)  # The names that it is taken apart into.
    cells: list[str] = field(default_factory=list)  # The names in a tuple that is stored in it.
    compared: list[str] = field(default_factory=list)  # Words that it is compared with.
    options: list[Any] = field(default_factory=list)  # The keys of a constant of the file that it indexes.
    called_with: list[list[str]] = field(default_factory=list)
    indexes: set[tuple[str, int]] = field(
        default_factory=set
    )  # Which index of which table it, or an entry, is.
    is_searched: bool = False  # For an item, with `in`.
    is_matched: bool = False  # With `==` or `!=`.
    described_elsewhere: str = ""  # What another function's docstring says of a parameter of this name.
    holds_indices: bool = False  # Its entries index something else.
    must_be: set[str] = field(default_factory=set)  # See flows.py.
    examples: list[Any] = field(default_factory=list)  # What the file's own calls pass.

    def with_items(self) -> list["Clues"]:
        return [self, *(self.item.with_items() if self.item else ())]

    def of_items(self) -> "Clues":
        self.item = self.item or Clues("")
        return self.item


class Reader:
    """Follows one value through a function, and into the functions and methods that it is passed to."""

    def __init__(self, source: SolutionFile, owner: str) -> None:
        self.source, self.owner = source, owner
        self.seen: set[tuple[int, str, int]] = set()
        self.depth = 0
        self.parents = {child: node for node in ast.walk(source.tree) for child in ast.iter_child_nodes(node)}

    def follow(self, scope: ast.AST, spelled: str, clues: Clues) -> None:
        # With `x = x[i]` a name would be followed for ever, as the item of its own item.
        if (key := (id(scope), spelled, id(clues))) in self.seen or self.depth > _DEEPEST:
            return
        self.seen.add(key)
        self.depth += 1
        for node in ast.walk(scope):
            if spelling(node) == spelled and isinstance(getattr(node, "ctx", None), ast.Load):
                self._use(scope, node, clues)
        self.depth -= 1

    def _use(self, scope: ast.AST, node: ast.AST, clues: Clues) -> None:
        parent, clues.is_used = self.parents[node], True
        clues.is_tested |= _is_tested(node, parent)
        clues.is_whole |= self._counts(node)
        clues.must_be.update(must_be(node, self.parents))
        if isinstance(parent, ast.Compare):
            others = [getattr(each, "elts", [each]) for each in (parent.left, *parent.comparators)]
            words = [each.value for listed in others for each in listed if isinstance(each, ast.Constant)]
            clues.is_searched |= isinstance(parent.ops[0], ast.In | ast.NotIn) and node is not parent.left
            clues.is_matched |= isinstance(parent.ops[0], ast.Eq | ast.NotEq) and 0 not in words
            clues.options = clues.options or self._branches(node)
            clues.compared += [word for word in words if isinstance(word, str)]
        if isinstance(parent, ast.Attribute):
            self._attribute(scope, parent, clues)
        elif isinstance(parent, ast.Subscript) and (key := _word(parent.slice)) and parent.value is node:
            clues.has_keys = True
            self._use(scope, parent, clues.attributes.setdefault(key, Clues(key)))
        elif isinstance(parent, ast.Subscript) and parent.value is node:
            self._indexed(scope, parent, clues)
        elif place := self._place_indexed(node):
            clues.is_index = True
            clues.indexes.add(place)
            table = None if place[1] else self.source.constants.get(place[0]) or _literal_in(scope, parent)
            if isinstance(table, dict | list | tuple | str) and not clues.options:
                clues.options = list(table if isinstance(table, dict) else range(len(table)))
        elif isinstance(parent, ast.BinOp) and self._place_indexed(parent):
            pass  # As in values[t + 1], which shows neither an index nor an amount.
        elif isinstance(parent, ast.Call) and parent.func is node:
            clues.arities.add(len(parent.args) + len(parent.keywords))
            clues.called_with.append(_indices(ast.Tuple(parent.args)))
            self._use(scope, parent, clues.of_items())
        elif isinstance(parent, ast.Call | ast.keyword):
            self._passed(scope, node, clues)
        elif isinstance(parent, ast.For | ast.comprehension) and parent.iter is node:
            clues.is_table = True
            if _is_looked_up(scope, ast.unparse(node), spelling(parent.target)):
                clues.is_dict = True
            else:
                self._stored(scope, parent.target, clues.of_items())
        elif isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.MatMult):
            clues.is_table = clues.is_array = clues.is_in_arithmetic = True
            if re.fullmatch(r"[ADMPTX]|Phi", spelling(node)):  # By custom these are matrices.
                clues.least_axes = max(clues.least_axes, 2)
        elif isinstance(parent, ast.BinOp) and ast.List in (type(parent.left), type(parent.right)):
            clues.is_whole |= isinstance(parent.op, ast.Mult)
            clues.is_list |= isinstance(parent.op, ast.Add)
            clues.is_table |= clues.is_list
        elif isinstance(parent, ast.BinOp):
            clues.is_in_arithmetic = True
        elif isinstance(parent, ast.Assign):
            self._stored(scope, parent.targets[0], clues)
        elif isinstance(parent, ast.AnnAssign):
            self._stored(scope, parent.target, clues)
        elif isinstance(parent, ast.Tuple) and isinstance(whole := self.parents[parent], ast.Assign):
            targets = getattr(whole.targets[0], "elts", [])
            if len(targets) == len(parent.elts):
                self._stored(scope, targets[parent.elts.index(node)], clues)  # type: ignore[arg-type]

    def _place_indexed(self, node: ast.AST) -> tuple[str, int] | None:
        """The table of which it is an index, and which of its indices."""
        whole = self.parents[node] if isinstance(self.parents[node], ast.Tuple) else node
        lookup = self.parents[whole]
        if not isinstance(lookup, ast.Subscript) or lookup.slice is not whole:
            return None
        table, place = lookup.value, getattr(whole, "elts", [node]).index(node) if whole is not node else 0
        while isinstance(table, ast.Subscript):
            place += len(_indices(table.slice))
            table = table.value
        return spelling(table), place

    def _branches(self, node: ast.AST) -> list[int]:
        """Of `if a == 0: ... elif a == 1: ... else: ...`, where the numbers may be constants of the file."""
        branch, found = self.parents[self.parents[node]], []
        while isinstance(branch, ast.If) and ast.unparse(branch.test).startswith(f"{ast.unparse(node)} == "):
            other = ast.unparse(branch.test).partition(" == ")[2]
            found.append(int(other) if other.isdigit() else self.source.constants.get(other))
            if not branch.orelse:
                break
            branch = branch.orelse[0]
        else:
            found.append(len(found))
        is_a_choice = (
            len(found) > 2 and all(type(x) is int for x in found) and set(found) == set(range(len(found)))
        )
        return (
            list(range(len(found)))
            if is_a_choice and re.fullmatch(r"a|u|act\w*|move|dir\w*", spelling(node))
            else []
        )

    def _counts(self, node: ast.AST) -> bool:
        parent = self.parents[node]
        if isinstance(parent, ast.UnaryOp | ast.Tuple) or isinstance(
            getattr(parent, "op", None), ast.Add | ast.Sub
        ):
            return isinstance(parent, ast.expr) and self._counts(parent)
        called = spelling(parent.func).rpartition(".")[2] if isinstance(parent, ast.Call) else ""
        if called in ("min", "max"):
            return self._counts(parent)
        return isinstance(parent, ast.Slice) or called in ("range", "arange", "zeros", "ones", "eye")

    def _stored(self, scope: ast.AST, target: ast.AST, clues: Clues) -> None:
        spelled = spelling(target)
        if isinstance(target, ast.Tuple):
            names = list(map(spelling, target.elts))
            is_fuller = names.count("_") < clues.unpacked.count("_")
            clues.unpacked = names if is_fuller or not clues.unpacked else clues.unpacked
        elif spelled.startswith("self."):
            self.follow(self.source.definitions.get(self.owner, scope), spelled, clues)
        elif spelled:
            self.follow(scope, spelled, clues)

    def _attribute(self, scope: ast.AST, node: ast.Attribute, clues: Clues) -> None:
        is_called = isinstance(call := self.parents[node], ast.Call) and call.func is node
        if node.attr in _SAME_OBJECT:
            self._use(scope, node, clues)
        elif node.attr == "get" and isinstance(call, ast.Call) and call.args and (key := _word(call.args[0])):
            clues.has_keys = True
            self._use(
                scope,
                call,
                clues.attributes.setdefault(key, Clues(key, default=next(iter(call.args[1:]), None))),
            )
        elif node.attr in _DICT_METHODS and is_called:
            clues.is_table = clues.is_dict = True
            if node.attr == "get" and call.args:  # type: ignore[attr-defined]
                clues.indexings.append([_indices(call.args[0])])  # type: ignore[attr-defined]
        elif node.attr in _ARRAY_ATTRIBUTES | _OTHER_METHODS and not (
            node.attr == "T" and self._is_model(node)
        ):
            clues.is_table = True
            clues.is_array |= node.attr in _ARRAY_ATTRIBUTES
            clues.least_axes = max(clues.least_axes, self._axes_shown(node))
        else:
            self._use(scope, node, clues.attributes.setdefault(node.attr, Clues(node.attr)))

    def _axes_shown(self, node: ast.Attribute) -> int:
        """By `X.T`, `X.shape[1]`, `n, d = X.shape` or `X.max(axis=1)`."""
        parent = self.parents[node]
        if node.attr == "shape" and isinstance(parent, ast.Assign):
            return len(getattr(parent.targets[0], "elts", ()))
        if node.attr == "shape" and isinstance(parent, ast.Subscript):
            return _axes_up_to(parent.slice)
        return 2 if node.attr == "T" else _axes_named(parent) if isinstance(parent, ast.Call) else 0

    def _is_model(self, node: ast.Attribute) -> bool:
        """`mdp.T[s, a]` and `mdp.T(s, a)` are not transposes."""
        parent = self.parents[node]
        return isinstance(parent, ast.Subscript | ast.Call) or spelling(node.value) in (
            "mdp",
            "env",
            "model",
        )

    def _indexed(self, scope: ast.AST, node: ast.Subscript, clues: Clues) -> None:
        levels = [[index for index in _indices(node.slice) if index not in ("None", "newaxis")] or [":"]]
        clues.is_array |= levels[0] != _indices(node.slice)  # It is given a new axis.
        while isinstance(outer := self.parents[node], ast.Subscript) and outer.value is node:
            node = outer
            levels.append(_indices(node.slice))
        clues.indexings.append(levels)
        if isinstance(outer, ast.Assign) and isinstance(outer.value, ast.Tuple):
            clues.cells = _indices(outer.value)
        clues.is_tested |= _is_tested(node, outer)
        if levels[1:] or levels[0][1:]:  # Otherwise `item` has this.
            entry = Clues("")
            self._use(scope, node, entry)
            clues.indexes |= entry.indexes
            clues.holds_indices |= entry.is_index
        if len(levels) == len(levels[0]) == 1:
            self._use(scope, node, clues if ":" in levels[0][0] else clues.of_items())
        clues.is_table = True
        clues.is_array |= any(":" in index for level in levels if level[1:] for index in level)
        if isinstance(outer, ast.Attribute) and outer.attr in _DICT_METHODS:
            clues.is_dict = True

    def _given_to_library(self, scope: ast.AST, node: ast.AST, call: ast.Call, clues: Clues) -> None:
        function = spelling(call.func).rpartition(".")[2]
        if not (places := [i for i, argument in enumerate(call.args) if argument is node]):
            return
        is_reduced = function in REDUCING and len(call.args) == 1
        if function in _TAKING_TABLES or is_reduced:
            clues.is_table = True
            clues.least_axes = max(clues.least_axes, _axes_named(call))
        clues.is_in_arithmetic |= function in ("dot", "outer", "solve")
        if function in _SAME_ITEMS:
            self._use(scope, call, clues)
        elif function == "einsum" and isinstance(subscripts := getattr(call.args[0], "value", None), str):
            operands = subscripts.partition("->")[0].split(",")
            clues.indexings += [[list(each.strip())] for each in operands[places[0] - 1 : places[0]]]
            clues.is_table = clues.is_array = True
        elif function in ("zip", "enumerate"):
            if function == "zip" and isinstance(node, ast.Subscript) and ":" in _indices(node.slice)[0]:
                others = set(map(spelling, call.args)) - {"", spelling(node.value)}
                clues.is_shifted |= bool(others) and _indices(node.slice) in (["1:"], [":-1"])
            elif function == "zip":
                clues.zips.add(id(call))
            targets = getattr(getattr(self.parents[call], "target", None), "elts", [])
            for target in targets[places[0] + (function == "enumerate") :][:1]:
                self._stored(scope, target, clues.of_items())

    def _passed(self, scope: ast.AST, node: ast.AST, clues: Clues) -> None:
        parent = self.parents[node]
        call = self.parents[parent] if isinstance(parent, ast.keyword) else parent
        if not isinstance(call, ast.Call):
            return
        called = spelling(call.func).replace("self.", f"{self.owner}.")
        self._given_to_library(scope, node, call, clues)
        if callee := self.source.function(called):
            names = [parameter.arg for parameter, _ in parameters_of(callee)]
            passed: dict[str | None, ast.expr] = {
                **dict[str | None, ast.expr](zip(names, call.args)),
                **{keyword.arg: keyword.value for keyword in call.keywords},
            }
            for name in names:
                if passed.get(name) is node:
                    docs = (ast.get_docstring(callee) or "", self.source.preamble)
                    if not clues.described.strip():
                        clues.described = next(filter(None, (described(name, doc) for doc in docs)), "")
                    self.follow(callee, name, clues)


def _is_looked_up(scope: ast.AST, table: str, key: str) -> bool:
    lookups = (node for node in ast.walk(scope) if isinstance(node, ast.Subscript))
    return bool(table and key) and any(
        (ast.unparse(n.value), spelling(n.slice)) == (table, key) for n in lookups
    )


def _literal_in(scope: ast.AST, lookup: ast.AST) -> Any:
    """The table that is looked up, if the function spells it out and never writes to it."""
    table = getattr(lookup, "value", None)
    if isinstance(table, ast.Name):
        if re.search(rf"\b{table.id}(\.(append|extend|update)|\[.*\] \S?= )", ast.unparse(scope)):
            return None
        made = [
            x.value
            for x in ast.walk(scope)
            if isinstance(x, ast.Assign) and spelling(x.targets[0]) == table.id
        ]
        table = made[0] if len(made) == 1 else None
    try:
        return ast.literal_eval(table) if table else None
    except (ValueError, TypeError):
        return None


def _word(node: ast.expr) -> str:
    key = node.value if isinstance(node, ast.Constant) else None
    return key if isinstance(key, str) and key.isidentifier() else ""


def _is_tested(node: ast.AST, parent: ast.AST) -> bool:
    if isinstance(parent, ast.Compare):
        return isinstance(parent.ops[0], ast.In | ast.NotIn) and node is not parent.left
    if isinstance(parent, ast.UnaryOp):
        return isinstance(parent.op, ast.Not | ast.Invert)
    if isinstance(parent, ast.BinOp):
        return isinstance(parent.op, ast.Sub) and ast.unparse(parent.left) in ("1", "1.0")
    is_a_mask = isinstance(parent, ast.Call) and spelling(parent.func).endswith("where")
    tests = [getattr(parent, "test", None), getattr(parent, "slice", None), *getattr(parent, "ifs", ())]
    return is_a_mask or isinstance(parent, ast.BoolOp) or node in tests


def _axes_up_to(axis: ast.AST) -> int:
    return axis.value + 1 if isinstance(axis, ast.Constant) and isinstance(axis.value, int) else 0


def _axes_named(call: ast.Call) -> int:
    """With only one axis, there would be no need to name it."""
    axes = [each.value for each in call.keywords if each.arg == "axis"]
    if isinstance(call.func, ast.Attribute) and call.func.attr in REDUCING:  # As in X.max(1).
        axes += [each for each in call.args[:1] if isinstance(each, ast.Constant)]
    return max((max(2, _axes_up_to(axis)) for axis in axes), default=0)


def spelling(node: ast.AST) -> str:
    if isinstance(node, ast.Attribute):
        return f"{inner}.{node.attr}" if (inner := spelling(node.value)) else ""
    return node.id if isinstance(node, ast.Name) else ""


def _indices(node: ast.AST) -> list[str]:
    """`step.action` counts as `action`."""
    indices = node.elts if isinstance(node, ast.Tuple) else [node]
    return [index.attr if isinstance(index, ast.Attribute) else ast.unparse(index) for index in indices]

"""What an instructor's file or notebook defines. Nothing here runs it."""

import ast
import json
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from importlib.util import decode_source
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import Any

from autograder.base.errors import UploadError, UsageError
from autograder.sandbox.intake.contents import CodeFile
from autograder.sandbox.intake.listing import UploadedFile

DefinitionNode = ast.FunctionDef | ast.ClassDef
Import = ast.Import | ast.ImportFrom


@cache
def names_read(node: ast.AST) -> set[str]:
    """The globals that a statement may read."""
    local: set[str] = set()
    if isinstance(node, ast.FunctionDef):
        local = {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)} | names_bound(node.body)
        local -= {name for each in ast.walk(node) if isinstance(each, ast.Global) for name in each.names}
    if isinstance(node, ast.ClassDef):
        return set().union(*map(names_read, [*node.body, *node.bases, *node.decorator_list]))
    read = {
        each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load)
    }
    return read - local


def names_bound(statements: Iterable[ast.AST]) -> set[str]:
    names: set[str] = set()
    for node in statements:
        if isinstance(node, DefinitionNode):
            names.add(node.name)
        elif isinstance(node, Import):
            names |= {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        else:
            names |= names_bound(ast.iter_child_nodes(node))
    return names


def is_import(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Try):
        return all(isinstance(each, Import) for each in statement.body)
    return isinstance(statement, Import)


def modules_in(statement: ast.AST) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]


def parameters_of(function: ast.FunctionDef | ast.Lambda) -> list[tuple[ast.arg, ast.expr | None]]:
    """Each with its default, and without `self`."""
    given = function.args
    positional = [*given.posonlyargs, *given.args]
    defaults = [*[None] * (len(positional) - len(given.defaults)), *given.defaults]
    found = [*zip(positional, defaults), *zip(given.kwonlyargs, given.kw_defaults)]
    return found[1:] if found and found[0][0].arg in ("self", "cls") else found


class SolutionFile:
    def __init__(self, path: Path, content: bytes) -> None:
        self.path, self.content = path, content
        self.file = CodeFile(UploadedFile(PurePosixPath(path.name), len(content), lambda: content))
        self.demos: Mapping[str, Mapping[str, Sequence[tuple[Any, bool]]]] = {}  # Once they have been run.

    @classmethod
    def read(cls, path: Path) -> "SolutionFile":
        try:
            return cls(path, path.read_bytes())
        except OSError as error:
            raise UsageError(f"cannot read {path}: {error.strerror}.") from None

    def __reduce__(self) -> tuple[type, tuple[Path, bytes]]:
        return SolutionFile, (self.path, self.content)

    @cached_property
    def text(self) -> str:
        """As plain Python."""
        try:
            code = self.file.code()
            if lost := next((note for note in code.notes if "That cell defines" in note), None):
                raise UsageError(lost)
            return decode_source(code.content)
        except (UploadError, SyntaxError, UnicodeError) as error:
            raise UsageError(f"cannot read {self.path}: {error}") from None

    @cached_property
    def notes(self) -> str:
        """Its comments that stand alone, and a notebook's text."""
        comments = re.findall(r"^#(?! %% )(.*)", self.text, re.M)
        return "\n".join([*comments, *(text for kind, text in self._cells if kind == "markdown")])

    @cached_property
    def _cells(self) -> list[tuple[str, str]]:
        cells = json.loads(self.content).get("cells", ()) if self.file.is_notebook else ()
        return [(cell["cell_type"], "".join(cell["source"])) for cell in cells]

    def comment_beside(self, node: ast.stmt | ast.arg) -> str:
        """The one that ends its last line."""
        rest = self.text.split("\n")[(node.end_lineno or 1) - 1].encode()[node.end_col_offset :].decode()
        found = re.match(r"[\s,]*(?:=[^#,]*,?\s*)?#(.*)", rest)
        return found[1] if found else ""

    def said_of(self, name: str, with_comments: bool = True) -> str:
        """A definition's docstring and comments, with the comments or the notebook's text just above it."""
        node = self.function(name) or self.definitions.get(name)
        if node is None:
            return ""
        lines = self.text.split("\n")
        above = takewhile(lambda line: re.match(r"\s*(#(?! %% )|@)", line), lines[: node.lineno - 1][::-1])
        inside = lines[node.lineno - 1 : node.end_lineno] if isinstance(node, ast.FunctionDef) else []
        comments = re.findall(r"(?:^|\s)#+ ?(.*)", "\n".join([*list(above)[::-1], *inside]))
        cell = re.match(r"cell (\d+)", self.place(node.lineno))
        earlier = self._cells[: int(cell[1]) - 1][::-1] if cell else []
        texts = [text for _, text in takewhile(lambda each: each[0] == "markdown", earlier)]
        return "\n\n".join(
            filter(None, [ast.get_docstring(node), "\n".join(comments) * with_comments, *texts[::-1]])
        )

    @cached_property
    def preamble(self) -> str:
        """What is said of the whole file: its docstring, and the comments or text with which it opens."""
        first = min((node.lineno for node in self.definitions.values()), default=1)
        opening = re.sub(r"(?m)(^#.*\n)+\Z", "", "\n".join([*self.text.split("\n")[: first - 1], ""]))
        texts = [text for kind, text in self._cells[:1] if kind == "markdown"]
        comments = "\n".join(re.findall(r"^#(?! %% )(.*)", opening, re.M))
        return "\n\n".join([ast.get_docstring(self.tree) or "", comments, *texts])

    @cached_property
    def constants(self) -> dict[str, Any]:
        """The top-level names that are given a plain value."""
        found: dict[str, Any] = {}
        for node in self.tree.body:
            with suppress(ValueError, TypeError, RecursionError):
                if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
                    target = node.targets[0] if isinstance(node, ast.Assign) else node.target
                    value = ast.literal_eval(node.value)
                    if isinstance(target, ast.Tuple):
                        found.update(zip(map(ast.unparse, target.elts), value))
                    elif isinstance(target, ast.Name):
                        found[target.id] = value
        return found

    @cached_property
    def named_tuples(self) -> dict[str, list[str]]:
        """Those that `namedtuple` makes, with their fields."""
        return {
            ast.unparse(node.targets[0]): re.findall(r"\w+", ast.unparse(node.value.args[1]))
            for node in self.tree.body
            if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call) and node.value.args[1:]
            if ast.unparse(node.value.func).endswith("namedtuple")
        }

    def lineage(self, owner: str) -> list[ast.ClassDef]:
        """A class, and then those of the file from which it inherits."""
        node = self.definitions.get(owner)
        if not isinstance(node, ast.ClassDef):
            return []
        bases = [self.definitions.get(ast.unparse(base)) for base in node.bases]
        earlier = [base.name for base in bases if base and base.lineno < node.lineno]
        return [node, *(each for base in earlier for each in self.lineage(base))]

    @cached_property
    def public(self) -> Collection[str]:
        """The top-level names that `__all__` lists, or else all of them."""
        for node in self.tree.body:
            if isinstance(node, ast.Assign) and names_bound([node]) == {"__all__"}:
                return re.findall(r"\w+", ast.unparse(node.value))
        return self.definitions

    @cached_property
    def tree(self) -> ast.Module:
        try:
            return ast.parse(self.text)
        except (SyntaxError, ValueError, RecursionError) as error:
            place = f", line {error.lineno}" if isinstance(error, SyntaxError) else ""
            raise UsageError(f"{self.path}{place}: this is not valid Python 3: {error.args[0]}.") from None

    @cached_property
    def definitions(self) -> dict[str, DefinitionNode]:
        """Functions, classes and `Class.method`s. As in Python, the last of a name wins."""
        top = {node.name: node for node in self.tree.body if isinstance(node, DefinitionNode)}
        found: dict[str, DefinitionNode] = {}
        for name, node in top.items():
            found[name] = node
            if isinstance(node, ast.ClassDef):
                found |= {f"{name}.{m.name}": m for m in node.body if isinstance(m, ast.FunctionDef)}
        return found

    def place(self, line: int) -> str:
        """Where a line of `text` is in the instructor's own file."""
        above = self.text.split("\n")[:line]
        cells = [
            (n, text) for n, text in enumerate(above, 1) if self.file.is_notebook and text.startswith("# %% ")
        ]
        return f"{cells[-1][1].rpartition(', ')[2]}, line {line - cells[-1][0]}" if cells else f"line {line}"

    def function(self, name: str) -> ast.FunctionDef | None:
        """A method may be inherited from another class of the file."""
        owner, _, method = name.rpartition(".")
        spellings = [name, *(f"{base.name}.{method}" for base in self.lineage(owner))]
        node = next(filter(None, map(self.definitions.get, spellings)), None)
        return node if isinstance(node, ast.FunctionDef) else None

    def constructor(self, owner: str) -> str:
        """The method that sets an object up. In RL-Glue that is not `__init__`."""
        usual = self.function(f"{owner}.__init__")
        others = [
            name for name in ("agent_init", "init", "initialize", "setup") if self.function(f"{owner}.{name}")
        ]
        return others[0] if others and not (usual and parameters_of(usual)) else "__init__"

    def needed_by(self, names: Iterable[str]) -> list[ast.stmt]:
        """The top-level statements that make these names, and all that those read in turn."""
        wanted, kept = set(names), dict[int, ast.stmt]()
        while new := [
            (i, statement)
            for i, statement in enumerate(self.tree.body)
            if i not in kept and _makes(statement) & wanted and not self._is_replaced(statement)
        ]:
            kept.update(new)
            wanted = wanted.union(*(names_read(statement) for _, statement in new))
        return [kept[i] for i in sorted(kept)]

    def _is_replaced(self, statement: ast.stmt) -> bool:
        return isinstance(statement, DefinitionNode) and self.definitions[statement.name] is not statement

    @cached_property
    def without_demos(self) -> str:
        """The definitions and what they need, each on the line where it stood."""
        needed = {*self.needed_by(self.definitions), *filter(is_import, self.tree.body)}
        lines = self.text.split("\n")
        kept = [line if line.startswith("# %% ") else "" for line in lines]  # These name a notebook's cells.
        for statement in needed:
            first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
            kept[first - 1 : statement.end_lineno] = lines[first - 1 : statement.end_lineno]
        return "\n".join(kept)

    @cached_property
    def neighbours(self) -> dict[str, bytes]:
        """The Python files beside it that it imports, by name."""
        found: dict[str, bytes] = {}
        waiting = list(modules_in(self.tree))
        while waiting:
            path = self.path.with_name(f"{waiting.pop()}.py")
            if path.name not in found and path != self.path and path.is_file():
                found[path.name] = path.read_bytes()
                waiting += modules_in(SolutionFile(path, found[path.name]).tree)
        return found


def _makes(statement: ast.stmt) -> set[str]:
    """Only imports, definitions and assignments count: a loop or a call at the top is a demo."""
    if is_import(statement) or isinstance(statement, DefinitionNode | ast.Assign | ast.AnnAssign):
        return names_bound([statement])
    return set()


def outside_modules(source: SolutionFile) -> list[str]:
    """What it imports from beyond the standard library, numpy and its own folder."""
    own = {"numpy", *(name.removesuffix(".py") for name in source.neighbours), *sys.stdlib_module_names}
    return sorted(set(modules_in(source.tree)) - own)

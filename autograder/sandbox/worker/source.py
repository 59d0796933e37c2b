"""One of the student's files, compiled a top-level statement at a time. Its lines keep their numbers."""

import __future__

import _ast  # Far quicker to import than `ast`.
import re
from collections.abc import Iterator, Set
from contextlib import suppress
from types import CodeType
from typing import Any, NamedTuple

from autograder.sandbox.protocol import NOTEBOOK_MARK, PYTHON_2_PRINT
from autograder.sandbox.worker.salvage import Broken, salvaged
from autograder.sandbox.worker.showing import excuse_showing
from autograder.sandbox.worker.syntax import walk

_ANNOTATIONS = __future__.annotations.compiler_flag
_CELL_HEADING = re.compile(rb"# %% (.+, cell \d+)")  # Written by autograder.sandbox.intake.notebook.
_DEFINITIONS = (_ast.FunctionDef, _ast.AsyncFunctionDef, _ast.ClassDef)


class Statement(NamedTuple):
    node: Any
    code: CodeType

    @property
    def kind(self) -> str:
        if isinstance(self.node, (_ast.Import, _ast.ImportFrom)):
            return "import"
        return "definition" if isinstance(self.node, _DEFINITIONS) else "other"

    def is_demo(self, functions: Set[str]) -> bool:
        """A loop, a call made for its effect, or a call that involves the student's own functions."""
        if self.kind != "other":
            return False
        kinds = set(map(type, walk(self.node)))
        calls = _ast.Call in kinds and bool(not self.binds() or self.mentions() & functions)
        return calls or _ast.While in kinds or _ast.For in kinds

    def binds(self) -> set[str]:
        if self.kind == "definition":
            return {self.node.name}
        nodes = list(walk(self.node))
        stored = (n.id for n in nodes if isinstance(n, _ast.Name) and isinstance(n.ctx, _ast.Store))
        return {*stored, *(n.name for n in nodes if isinstance(n, _DEFINITIONS))}

    def mentions(self) -> set[str]:
        return set(_names(self.code))


class SourceFile:
    def __init__(self, path: str, name: str) -> None:
        self.path, self.name = path, name
        with open(path, "rb") as file:
            self._bytes = file.read()
        self.is_notebook = self._bytes.endswith(NOTEBOOK_MARK)
        signs = PYTHON_2_PRINT.encode(), b"xrange", b"maxint"
        self.is_python_2 = any(sign in self._bytes for sign in signs)
        self._lines = self._bytes.splitlines()
        headings = ((number, _CELL_HEADING.fullmatch(line)) for number, line in enumerate(self._lines, 1))
        self._cells = [(number, cell[1].decode(errors="replace")) for number, cell in headings if cell]
        self.broken: list[Broken] = []

    def statements(self, as_main: bool) -> list[Statement]:
        try:
            return self._statements(self._bytes, as_main)
        except SyntaxError:
            from importlib.util import decode_source

            with suppress(SyntaxError, UnicodeError):  # The file's own first error is then the one to show.
                rest, self.broken = salvaged(decode_source(self._bytes))
                if self.broken:
                    return self._statements(rest, as_main)
            raise

    def _statements(self, code: bytes | str, as_main: bool) -> list[Statement]:
        tree: Any = compile(code, self.path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
        excuse_showing(tree)
        statements, flags = [], 0
        for node in _separately(tree.body, as_main):
            statements.append(Statement(node, self._compile(node, flags)))
            flags |= statements[-1].code.co_flags & _ANNOTATIONS
        return statements

    def without_annotations(self, statement: Statement) -> CodeType:
        return self._compile(statement.node, _ANNOTATIONS)

    def _compile(self, node: Any, flags: int) -> CodeType:
        module: Any = _ast.Module([node], [])
        code: CodeType = compile(module, self.path, "exec", flags, dont_inherit=True)
        return code

    def is_text(self) -> bool:
        return b"\0" not in self._bytes

    def line(self, number: int) -> str:
        lines = self._lines[number - 1 : number]
        return b"".join(lines).decode("utf-8-sig", "replace").strip()[:200]

    def place(self, number: int) -> str:
        """A line as its author would look for it: in a notebook, by its cell."""
        for heading, cell in reversed(self._cells):
            if heading < number:
                return f"{cell}, line {number - heading}"
        return f"{self.name}, line {number}"


def _separately(nodes: list[Any], as_main: bool) -> Iterator[Any]:
    for node in nodes:
        match node:
            case _ast.Import():  # So that `import gym, numpy` still binds numpy.
                for name in node.names:
                    yield _ast.Import([name], lineno=node.lineno, col_offset=0, end_lineno=node.end_lineno)
            case _ast.If(test=_ast.Compare(left=_ast.Name(id="__name__"), ops=[_ast.Eq()])) if as_main:
                yield from _separately(node.body, as_main)
            case _:
                yield node


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)

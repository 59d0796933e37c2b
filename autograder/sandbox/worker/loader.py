"""Importing the student's modules so that a top-level statement which fails costs only itself."""

import os
import sys
from collections.abc import Callable, Sequence, Set
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from autograder.sandbox.worker import explain
from autograder.sandbox.worker.libraries import reseed
from autograder.sandbox.worker.source import Source, Statement


class Loader:
    """The import hook for every Python file in the student's folder."""

    def __init__(
        self, folder: str, skip: Set[tuple[str, int]], bare: bool, send: Callable[..., None]
    ) -> None:
        self.sources: dict[str, Source] = {}
        self.broken: dict[str, str] = {}
        self._folder, self._skip, self._bare, self._send = folder, skip, bare, send
        self._statements: list[Statement] = []
        self._functions: set[str] = set()
        self._running: list[tuple[Any, ...]] = []

    def load(self, files: Sequence[str]) -> dict[str, ModuleType]:
        sys.path.insert(0, self._folder)
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        sys.argv = list(files[:1])
        # What `site` and a notebook would provide.
        vars(sys.modules["builtins"]).update(exit=sys.exit, quit=sys.exit, display=print)
        reseed()
        modules = {}
        for file in files:
            name = file.removesuffix(".py")
            try:
                modules[name] = __import__(name)
            except _Unreadable as error:
                self.broken[file] = str(error)
        self._send = lambda *message: None  # An import during a call is part of that call.
        return modules

    def uses(self) -> dict[str, list[str]]:
        mentions: dict[str, set[str]] = {}
        for statement in self._statements:
            # A demo's variables lead from a function that misuses one to everything that the demo calls.
            for name in () if statement.is_demo(self._functions) else statement.binds():
                mentions.setdefault(name, set()).update(statement.mentions())
        uses = {}
        for name in list(mentions)[:500]:
            reached, pending = {name}, [name]
            while pending:
                new = (mentions[pending.pop()] & mentions.keys()) - reached
                reached |= new
                pending += new
            if functions := reached & self._functions:
                uses[name] = sorted(functions - {name})[:50]
        return uses

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if (
            spec
            and spec.origin
            and spec.origin.startswith(self._folder + os.sep)
            and spec.origin.endswith(".py")
        ):
            spec.loader = self  # type: ignore[assignment]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """Python's usual module will do."""

    def exec_module(self, module: ModuleType) -> None:
        path = str(module.__file__)
        source = self.sources[path] = Source(path, os.path.relpath(path, self._folder).replace(os.sep, "/"))
        try:
            statements = source.statements()
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise _Unreadable(explain.unreadable(source, error)) from None
        self._statements += statements
        self._functions.update(s.node.name for s in statements if s.kind == "definition")
        for number, statement in enumerate(statements):
            if (source.name, number) in self._skip or (self._bare and statement.is_demo(self._functions)):
                continue
            place = source.place(statement.node.lineno)
            self._running.append(("statement", source.name, number, place, statement.kind))
            self._send(*self._running[-1])
            if reason := _run(source, statement, vars(module)):
                self._send("skipped", place, reason)
            self._running.pop()
        if self._running:
            self._send(*self._running[-1])  # Back in the statement that imported this module.


class _Unreadable(SyntaxError):
    """A file that does not compile, already explained."""


def _run(source: Source, statement: Statement, namespace: dict[str, Any]) -> str:
    """Run one statement. If it fails, finish the sentence "We skipped it, because it ..."."""
    try:
        try:
            exec(statement.code, namespace)
        except (NameError, AttributeError, TypeError):
            if statement.kind != "definition":
                raise
            # An annotation may name a module that we lack, or need a later Python.
            exec(source.without_annotations(statement), namespace)
    except MemoryError:
        raise  # It may still hold the memory, so the next worker skips it.
    except SystemExit:
        return "called exit()."
    except _Unreadable as error:
        return f"imports a file that cannot be read.\n{error}"
    except BaseException as error:
        return f"raised {explain.summary(error)}"
    return ""

"""Importing the student's modules so that a top-level statement which fails costs only itself."""

import builtins
import os
import sys
from collections.abc import Callable, Collection, Mapping, Sequence, Set
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from autograder.sandbox.worker import explain
from autograder.sandbox.worker.chance import reseed
from autograder.sandbox.worker.needs import Needs, needs
from autograder.sandbox.worker.sections import NotebookSections
from autograder.sandbox.worker.source import SourceFile, Statement
from autograder.sandbox.worker.stand_ins import Shell

_NOTEBOOK_PACKAGES = ("ipynb", "ipynb.fs", "ipynb.fs.full", "ipynb.fs.defs")  # From the package ipynb.


class Loader:
    """The import hook for every Python file in the student's folder.

    `graded` has, for each graded name, the files in which it is the exercise.
    """

    def __init__(
        self,
        folder: str,
        skip: Set[tuple[str, int]],
        bare: bool,
        send: Callable[..., None],
        graded: Mapping[str, Collection[str]] = {},
        first_counts: bool = False,
    ) -> None:
        self.sources: dict[str, SourceFile] = {}
        self.broken: dict[str, str] = {}
        self._folder, self._skip, self._bare, self._send = folder, skip, bare, send
        self._homes, self._graded, self._first_counts = graded, set(graded), first_counts
        self._libraries = [path for path in sys.path if os.path.abspath(path) != folder]
        self._wanted: list[str] = []
        self._statements: list[Statement] = []
        self._functions: set[str] = set()
        self._copies: dict[
            int, set[str]
        ] = {}  # By statement: graded names that its file has its own copy of.
        self._earlier: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {}
        self._replaced: tuple[dict[str, Any], dict[str, Any]] = {}, {}
        self._running: list[tuple[Any, ...]] = []
        self._namesakes: dict[str, ModuleType] = {}

    def load(self, files: Sequence[str]) -> dict[str, ModuleType]:
        """Each file's module, by its stem. The files are paths within the folder."""
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        sys.argv = list(files[:1])
        # What `site` and a notebook would provide.
        vars(builtins).update(exit=sys.exit, quit=sys.exit, display=print, get_ipython=Shell)
        for name in _NOTEBOOK_PACKAGES:
            sys.modules[name] = ModuleType(name)
            sys.modules[name].__path__ = [self._folder]
        reseed()
        self._wanted = [os.path.join(self._folder, *file.split("/")) for file in files]
        modules = {}
        for file, path in zip(files, self._wanted):
            self._enter(os.path.dirname(path))
            name = os.path.basename(path).removesuffix(".py")
            try:
                modules[name] = self._import(name, path)
            except _Unreadable as error:
                self.broken[file] = str(error)
        self._send = lambda *message: None  # An import during a call is part of that call.
        return modules

    def turn_to(self, name: str) -> None:
        """Before a call: put back the definitions that its notebook ran it with."""
        self._replaced[0].update(self._replaced[1])
        namespace, earlier = self._earlier.get(name.rpartition(":")[2].partition(".")[0], ({}, {}))
        self._replaced = namespace, {key: namespace.get(key) for key in earlier}
        namespace.update(earlier)

    def _enter(self, home: str) -> None:
        """Let imports find this folder's helpers, though an earlier folder had some of the same names."""
        if sys.path[0] == home:
            return
        sys.path.insert(0, home)
        for name in (file.removesuffix(".py") for file in os.listdir(home) if file.endswith(".py")):
            if name in sys.stdlib_module_names:
                self._serve_namesake(name, os.path.join(home, f"{name}.py"))
            elif getattr(sys.modules.get(name), "__file__", None) in self.sources:
                del sys.modules[name]

    def _import(self, name: str, path: str) -> ModuleType:
        if name in sys.stdlib_module_names:
            return self._namesake(name, path)
        if getattr(sys.modules.get(name), "__file__", None) != path:
            module = sys.modules[name] = ModuleType(name)
            module.__file__ = path
            try:
                self.exec_module(module)
            except _Unreadable:
                del sys.modules[name]
                raise
        return sys.modules[name]

    def _serve_namesake(self, stem: str, path: str) -> None:
        """A file such as numbers.py is seen by the student's own imports, and never by a library's."""
        usual = builtins.__import__

        def importing(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> ModuleType:
            if name == stem and not level and globals and globals.get("__file__") in self.sources:
                with suppress(_Unreadable):
                    return self._namesake(stem, path)
            return usual(name, globals, locals, fromlist, level)

        builtins.__import__ = importing

    def _namesake(self, name: str, path: str) -> ModuleType:
        """The student's file on top of the library's module, since they may have meant either."""
        if path not in self._namesakes:
            module = ModuleType(name)
            try:
                library = vars(__import__(name))
            except ImportError:
                library = {}
            vars(module).update({key: library[key] for key in library if not key.startswith("__")})
            module.__file__, self._namesakes[path] = path, module
            try:
                self.exec_module(module)
            except _Unreadable:
                del self._namesakes[path]
                raise
        return self._namesakes[path]

    def uses(self) -> dict[str, list[str]]:
        mentions: dict[str, set[str]] = {}
        for number, statement in enumerate(self._statements):
            copies = self._copies.get(number, set())
            # A demo's variables lead from a function that misuses one to everything that the demo calls.
            for name in () if statement.is_demo(self._functions) else statement.binds() - copies:
                mentions.setdefault(name, set()).update(statement.mentions() - copies)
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
        origin = (spec and spec.origin) or ""
        if not spec or not origin.endswith(".py") or not origin.startswith(self._folder + os.sep):
            return spec
        if name in sys.stdlib_module_names and not spec.submodule_search_locations:
            return PathFinder.find_spec(name, self._libraries)
        spec.loader = self  # type: ignore[assignment]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """Python's usual module will do."""

    def exec_module(self, module: ModuleType) -> None:
        path, namespace = str(module.__file__), vars(module)
        within = os.path.relpath(path, self._folder).replace(os.sep, "/")
        # A second folder of the upload is staged under a name that starts with a dot.
        name = within.partition("/")[2] if within.startswith(".") else within
        source = self.sources[path] = SourceFile(path, name)
        try:
            statements = source.statements(as_main=source.is_notebook and path in self._wanted)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise _Unreadable(explain.unreadable(source, error)) from None
        for function, line, message in source.broken:
            what = f"SyntaxError: {message}\n    {source.line(line)}\nSo {function} cannot run."
            self._send("cannot run", source.place(line), f"{what} Fix that line, and upload the file again.")
        needed = self._needs(source, statements) if source.is_notebook else None
        if source.is_python_2:
            namespace.update(xrange=range, raw_input=input, long=int, unicode=str, basestring=str)
            vars(sys)["maxint"] = sys.maxsize
        defined = {s.node.name for s in statements if s.kind == "definition"}
        copies = {key for key in defined & self._graded if within not in self._homes[key]}
        if copies and path in self._wanted:
            self._copies |= {len(self._statements) + n: copies for n in range(len(statements))}
        self._statements += statements
        self._functions |= defined
        tried = needed.tried if needed and path in self._wanted else {}
        sections = NotebookSections(statements, tried, self._graded, self._first_counts, namespace)
        graded = {}
        for number, statement in enumerate(statements):
            if sections.reach(number):
                again = f"defines {statement.node.name} again. We graded the first one that you used."
                self._send("skipped", source.place(statement.node.lineno), again)
            if (needed and number in needed.left_out) or (within, number) in self._skip:
                continue
            if self._bare and statement.is_demo(self._functions):
                continue
            place = source.place(statement.node.lineno)
            self._running.append(("statement", within, number, place, statement.kind))
            self._send(*self._running[-1])
            if (reason := _run(source, statement, namespace)) and _matters(statement, needed, namespace):
                self._send("skipped", place, reason)
            self._running.pop()
            # A demo may keep a result under a graded function's own name.
            graded.update({key: namespace[key] for key in self._graded if callable(namespace.get(key))})
        namespace.update(graded)
        self._earlier |= {
            key: (namespace, then) for key, then in sections.earlier().items() if key not in copies
        }
        if self._running:
            self._send(*self._running[-1])  # Back in the statement that imported this module.

    def _needs(self, source: SourceFile, statements: Sequence[Statement]) -> Needs:
        importers = () if source.path in self._wanted else self._statements
        return needs(statements, self._graded, {name for s in importers for name in s.mentions()})


class _Unreadable(SyntaxError):
    """A file that does not compile, already explained."""


def _matters(failed: Statement, needed: Needs | None, namespace: dict[str, Any]) -> bool:
    """Much of a notebook fails once its training cells are left out, and nobody need hear of that."""
    if needed is None or failed.kind == "import":
        return True
    return any(name in needed.names and name not in namespace for name in failed.binds())


def _run(source: SourceFile, statement: Statement, namespace: dict[str, Any]) -> str:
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

"""Running a file's demos, to see what they pass to its functions. This runs in the solution's process."""

import __future__

import ast
import copy
import functools
import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from autograder.sandbox.worker.packing import Packer
from autograder.solution.leaning import Leaning
from autograder.solution.mutating import with_counted_loops

TURNS_EACH = 5_000  # For one statement. Its first calls show as much as a whole training run would.
KEPT_CALLS = (1, 2, 3, 10, 100, 1000)
MOST_ITEMS, ROOM = 600, 15_000  # In one value, and in all.


def _statements(tree: ast.Module) -> Iterator[ast.stmt]:
    for statement in tree.body:
        is_main = isinstance(statement, ast.If) and "__name__" in ast.unparse(statement.test)
        yield from statement.body if isinstance(statement, ast.If) and is_main else [statement]


class Recorder:
    def __init__(self) -> None:
        # By function and parameter: each value, and whether it was an array.
        self.seen: dict[str, dict[str, list[tuple[Any, bool]]]] = {}
        self.room = ROOM

    def _keep(self, name: str, parameter: str, value: Any) -> None:
        packer = Packer(min(MOST_ITEMS, self.room))
        with suppress(Exception):
            packer.pack(list(value) if isinstance(value, range) else value)
            kept = self.seen.setdefault(name, {}).setdefault(parameter, [])
            kept.append((copy.deepcopy(value), hasattr(value, "ndim")))
            self.room -= packer.items + 5

    def _note(self, name: str, parameter: str, value: Any) -> None:
        if not inspect.isgenerator(value) and not hasattr(value, "__next__"):  # Looking would use it up.
            self._keep(name, parameter, value)
        parts = value if isinstance(value, dict) else getattr(value, "__dict__", {})
        parts = value._asdict() if hasattr(value, "_asdict") else parts
        for key, part in list(parts.items())[:20]:
            if isinstance(key, str) and "." not in parameter:
                self._note(name, f"{parameter}.{key}", part)

    def watching(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        calls = 0

        @functools.wraps(function)
        def watched(*arguments: Any, **options: Any) -> Any:
            nonlocal calls
            calls += 1
            if calls in KEPT_CALLS:
                for parameter, value in (
                    inspect.signature(function).bind(*arguments, **options).arguments.items()
                ):
                    if parameter != "self":
                        self._note(name, parameter, value)
            return function(*arguments, **options)

        return watched

    def watch(self, names: dict[str, Any], name: str) -> None:
        made = names[name]
        if inspect.isfunction(made):
            names[name] = self.watching(name, made)
        for method, function in list(vars(made).items()) if inspect.isclass(made) else ():
            if inspect.isfunction(function):
                setattr(made, method, self.watching(f"{name}.{method}".removesuffix(".__init__"), function))


def recorded_demos(text: str, turn: Callable[[], None], allow: Callable[[int], None]) -> Any:
    """A statement that fails or runs too long is given up, and the next is run."""
    recorder, names = Recorder(), dict[str, Any](__name__="__main__", __turn__=turn, __leaning__=Leaning())
    for statement in _statements(with_counted_loops(ast.parse(text))):
        allow(TURNS_EACH)
        with suppress(BaseException):
            module = ast.Module([statement], [])
            exec(compile(module, "<demo>", "exec", __future__.annotations.compiler_flag), names)
            if isinstance(statement, ast.FunctionDef | ast.ClassDef):
                recorder.watch(names, statement.name)
    return recorder.seen

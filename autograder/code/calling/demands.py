"""What a handout may demand beside the right result. This runs in the student's process."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from autograder.code.calling.models import TERMINAL_PAY, Model
from autograder.code.calling.noting import noted
from autograder.code.calling.results import leaves


def _tables(variables: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """An object's are its attributes."""
    for name, value in variables.items():
        yield name, value
        if not isinstance(value, Mapping):
            yield from ((f"{name}.{key}", part) for key, part in getattr(value, "__dict__", {}).items())


def watching(variables: Mapping[str, Any]) -> Callable[[Any], Any]:
    """What it gives adds a note to a result, if any of these has been changed since."""
    before = [(name, table, repr(dict(leaves(table)))) for name, table in _tables(variables)]

    def checked(result: Any) -> Any:
        for name, table, text in before:
            if hasattr(table, "__setitem__") and repr(dict(leaves(table))) != text:
                return noted(result, "argument-changed", f"It changed {name}, which must be left as it was.")
        return result

    return checked


def unless_done_ignored(result: Any, with_paying_terminals: Callable[[], Any], P: Model) -> Any:
    """No stopping rule or tie-break moves a value by a fiftieth of what those terminals pay."""
    with suppress(Exception):
        runs = (result, with_paying_terminals())
        usual, paid = (dict(leaves(each[0] if isinstance(each, tuple) else each)) for each in runs)
        if any(P[path[0]] and abs(x - paid[path]) > TERMINAL_PAY / 50 for path, x in usual.items()):
            message = "Its values change when what follows a step with done does."
            return noted(result, "bootstraps-past-terminal", message)
    return result

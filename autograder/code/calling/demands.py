"""What a handout demands beside the result, or leaves open. This runs in the student's process."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from functools import partial
from typing import Any

from autograder.code.calling.interface import Call
from autograder.code.calling.models import TERMINAL_PAY, ModelTable
from autograder.code.calling.noting import noted
from autograder.code.calling.results import leaves
from autograder.code.calling.sampling import shares

ByName = Mapping[str, Any]
Making = Callable[[ByName, Mapping[str, str]], dict[str, Any]]  # From a case and texts to variables.
Running = Callable[[ByName, dict[str, Any]], Any]  # From a case and variables to the result.

TIED_RUNS = 40  # A fair choice between two is the same every time with a chance of 2e-12.
_WRONG_CONTAINER = (TypeError, AttributeError, KeyError, ValueError)


def as_demanded(call: Call, case: ByName, made: Making, run: Running) -> Any:
    if call.draws:
        makers = {name: partial(made, case, {name: text}) for name, text in call.given.items()}
        return shares(partial(run, case), makers, call.draws, call.rarest)
    if not call.otherwise:
        return _checked(call, case, made, run)
    errors = []
    for others in ({}, *call.otherwise):
        try:
            return _checked(call._replace(given={**call.given, **others}), deepcopy(case), made, run)
        except Exception as error:
            errors.append(error)
            if not isinstance(errors[0], _WRONG_CONTAINER):
                break
    raise errors[0]  # That of the call that the student is shown.


def _checked(call: Call, case: ByName, made: Making, run: Running) -> Any:
    variables = made(case, call.given)
    before = [(name, table, _text(table)) for name, table in _tables(variables, call)]
    result = run(case, variables)
    if call.paying and _ignores_done(
        result, lambda: run(case, made(case, {**call.given, **call.paying})), case["model"]
    ):
        message = "Its values change when what follows a step with done does."
        result = noted(result, "bootstraps-past-terminal", message)
    if call.tied:
        tied = {**case, **made(case, call.tied)}
        if None not in tied.values() and never_varies(lambda: run(tied, made(tied, call.given))):
            message = f"With two best actions and no exploring, it chose the same one {TIED_RUNS} times."
            result = noted(result, "ties-not-random", message)
    for name, table, text in before:
        if hasattr(table, "__setitem__") and _text(table) != text:
            return noted(result, "argument-changed", f"It changed {name}, which must be left as it was.")
    return result


def _text(table: Any) -> str:
    return repr(dict(leaves(table)))


def _tables(variables: ByName, call: Call) -> Iterator[tuple[str, Any]]:
    """Those that must not change. An object's are its attributes."""
    for name in call.unchanged:
        yield name, variables[name]
        if not isinstance(variables[name], Mapping):
            parts = getattr(variables[name], "__dict__", {})
            yield from ((f"{name}.{key}", part) for key, part in parts.items())


def _ignores_done(result: Any, with_paying_terminals: Callable[[], Any], P: ModelTable) -> bool:
    """No stopping rule or tie-break moves a value by a fiftieth of what those terminals pay."""
    with suppress(Exception):
        runs = (result, with_paying_terminals())
        usual, paid = (dict(leaves(each[0] if isinstance(each, tuple) else each)) for each in runs)
        return any(P[path[0]] and abs(x - paid[path]) > TERMINAL_PAY / 50 for path, x in usual.items())
    return False


def never_varies(choose: Callable[[], Any]) -> bool:
    with suppress(Exception):
        first = _text(choose())
        return all(_text(choose()) == first for _ in range(TIED_RUNS - 1))
    return False

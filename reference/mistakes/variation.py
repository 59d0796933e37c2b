"""Copies of the reference in which some steps are replaced.

The definitions are plain functions that call each other by name. A copy gives each function its own table
of names, so a replaced step takes effect in everything built on it while the reference stays untouched.
In a replacement, an imported step is the copy's, and `planning.q_value` is the original.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from types import CodeType, FunctionType, SimpleNamespace
from typing import Any

from reference import estimation, exploration, features, learning, planning, shaping

Steps = SimpleNamespace

STEPS: dict[str, FunctionType] = {
    name: step
    for module in (planning, shaping, estimation, learning, exploration, features)
    for name, step in vars(module).items()
    if isinstance(step, FunctionType) and step.__module__ == module.__name__
}


def vary(replacements: Mapping[str, Callable[..., Any]]) -> Steps:
    chosen: dict[Any, Any] = {STEPS[name]: step for name, step in replacements.items()}
    tables: dict[str, dict[str, Any]] = {}

    def copy(function: Any) -> Any:
        if not isinstance(function, FunctionType) or not function.__module__.startswith("reference."):
            return function
        names = tables.get(function.__module__)
        if names is None:
            names = tables[function.__module__] = dict(function.__globals__)
            for name, value in function.__globals__.items():
                if isinstance(value, FunctionType):
                    names[name] = copy(chosen.get(value, value))
        return FunctionType(function.__code__, names, None, function.__defaults__, function.__closure__)

    return Steps(**{name: copy(chosen.get(step, step)) for name, step in STEPS.items()})


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


@cache
def reach(function: str) -> frozenset[str]:
    """The steps that a function is built on, itself included."""
    called = set(_names(STEPS[function].__code__)) & set(STEPS) - {function}
    if function == "policy_evaluation":  # Students sweep where the reference solves.
        called.add("evaluation_by_sweeps")
    return frozenset({function}).union(*map(reach, called))

"""The one driver. The worker calls `prepare` before the student's files load, and `bind` for each call."""

import sys
from _ast import Expr, Expression, PyCF_ONLY_AST  # Far quicker to import than `ast`.
from collections.abc import Callable, Mapping
from functools import cache, partial
from types import CodeType, ModuleType
from typing import Any

from autograder.code.calling import shapes
from autograder.code.calling.borrowing import Keys, borrowing
from autograder.code.calling.demands import as_demanded
from autograder.code.calling.fitting import Fitted, parameter_names
from autograder.code.calling.forwarding import forwarded
from autograder.code.calling.interface import Call, Interface, Target, split_name
from autograder.code.calling.noting import rescued

_targets: dict[str, Target] = {}
_helpers: dict[str, Any] = {}
_homes: dict[str, list[str]] = {}  # The files in which each name is the exercise. Others may be given it.


def prepare(interface: Interface, **further_helpers: Any) -> None:
    real = {package.lower() for package in interface.packages}
    _supply({name: text for name, text in interface.stand_ins.items() if name.partition(".")[0] not in real})
    _targets.update(interface.targets)
    for file, names in interface.files.items():
        for name in names:
            _homes.setdefault(name, []).append(file.rpartition(".")[0])
    _helpers.update(helpers(interface), **further_helpers)


def _supply(sources: Mapping[str, str]) -> None:
    """In order, so that one module may import another. Names with one source are one module."""
    made: dict[str, ModuleType] = {}
    for name in filter(sources.get, sources):
        if (source := sources[name]) not in made:
            made[source] = ModuleType(name)
            exec(compile(source, f"<{name}>", "exec"), vars(made[source]))
        sys.modules[name] = made[source]


def helpers(interface: Interface) -> dict[str, Any]:
    """What the texts of a call may use."""
    found: dict[str, Any] = {}
    for name in (shapes.__name__, *interface.shapes):
        __import__(name)
        found |= {shape: getattr(sys.modules[name], shape) for shape in sys.modules[name].__all__}
    exec(compile(interface.support, "<support>", "exec"), found)
    return found


def bind(name: str, modules: Mapping[str, Any]) -> Callable[..., Any] | None:
    """`modules` has the student's files by stem. None means that the name is not defined."""
    file, defined = split_name(name)
    stems = [file] if file else _homes.get(defined, list(modules))
    older = _targets[name].older_names.get(defined) if name in _targets else None
    found = [
        (modules[stem], spelled)
        for spelled in filter(None, (defined, older))
        for stem in stems
        if callable(getattr(modules.get(stem), spelled, None))
    ]
    if not found:
        return None
    module, spelled = found[0]
    theirs: Callable[..., Any] = getattr(module, spelled)
    setattr(module, defined, theirs)
    if name not in _targets:
        return theirs
    target = _targets[name]
    for method, older_method in target.older_names.items():
        if not hasattr(theirs, method) and hasattr(theirs, older_method):
            setattr(theirs, method, getattr(theirs, older_method))
    call = _chosen(target, module)

    def run(*arguments: Any) -> Any:
        case = dict(zip(target.parameters, arguments))
        attempt = partial(run_call, call, case, module, defined)
        if call.helpers:
            attempt = partial(forwarded, attempt, module, call.helpers, case["gamma"])
        attempt = partial(rescued, attempt, module, case)
        match arguments[len(case) :]:
            case [{Keys.LENT: answers}]:
                return borrowing(attempt, module, case, _helpers["STAND_INS"], answers)
        return attempt()

    return run


def _chosen(target: Target, module: Any) -> Call:
    def parameters(name: str) -> list[str]:
        return parameter_names(getattr(module, name, None))

    names = {**_helpers, "student": module, "parameters": parameters}
    fitting = (call for call in target.calls if call.when and eval(_expression(call.when), names))
    return next(fitting, None) or next(call for call in target.calls if not call.when)


def values_of(expressions: Mapping[str, str], names: dict[str, Any]) -> dict[str, Any]:
    return {variable: eval(_expression(text), names) for variable, text in expressions.items()}


def run_call(call: Call, case: Mapping[str, Any], module: Any, defined: str) -> Any:
    def ours(case: Mapping[str, Any]) -> dict[str, Any]:
        return {**_helpers, "student": module, "case": case, **case}

    return as_demanded(
        call,
        case,
        lambda case, texts: values_of(texts, ours(case)),
        lambda case, variables: _run_with(call, ours(case), module, defined, variables),
    )


def _run_with(call: Call, ours: dict[str, Any], module: Any, defined: str, variables: dict[str, Any]) -> Any:
    offered = values_of(call.offered, ours)
    names = {**vars(module), **ours, **variables, defined: Fitted(getattr(module, defined), offered)}
    theirs = {variable: vars(module)[variable] for variable in call.shared if variable in vars(module)}
    vars(module).update({variable: names[variable] for variable in call.shared})
    statements, last = _lines(call.code)

    def attempt() -> Any:
        exec(statements, names)
        return eval(last, names)

    try:
        try:
            names["result"] = attempt()
        except Exception as error:
            if not call.rescue:
                raise
            names["result"] = eval(_expression(call.rescue), {**names, "error": error, "again": attempt})
        return eval(_expression(call.read), names)
    finally:
        vars(module).update(theirs)  # Another exercise may need its own.


@cache
def _expression(text: str) -> CodeType:
    return compile(text, "<call>", "eval")


@cache
def _lines(code: str) -> tuple[CodeType, CodeType]:
    """As in a notebook's cell, the last line gives the value if it is an expression."""
    tree: Any = compile(code, "<call>", "exec", PyCF_ONLY_AST)
    last = _expression("None")
    if isinstance(tree.body[-1], Expr):
        last = compile(Expression(tree.body.pop().value), "<call>", "eval")
    return compile(tree, "<call>", "exec"), last

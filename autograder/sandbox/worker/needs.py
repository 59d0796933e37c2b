"""Which of a notebook's statements the graded definitions need, so that training cells are never run.

A demo is a loop, or a statement that calls the notebook's own functions. It is run only if it sets a global
that a graded definition can read, and never if it runs graded code: that is a test, or a training run.
"""

import _ast
import builtins
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any, NamedTuple

from autograder.sandbox.worker.source import Statement
from autograder.sandbox.worker.syntax import walk

_BUILT_IN = frozenset(dir(builtins))


class Needs(NamedTuple):
    left_out: set[int]  # Statements, by number.
    names: set[str]  # The globals that the graded definitions can read.
    tried: dict[int, set[str]]  # The graded names that each test or training run calls.


def needs(statements: Sequence[Statement], graded: Set[str], asked: Set[str]) -> Needs:
    """`asked` are further names that other files may take from this one."""
    definitions = {s.node.name: s for s in statements if s.kind == "definition"}
    changed_by = {name: _globals_changed(statement) for name, statement in definitions.items()}
    # To call np.save(...) changes no global.
    modules = {
        (n.asname or n.name).partition(".")[0] for s in statements if s.kind == "import" for n in s.node.names
    }

    reads, writes = [_reads(statement) for statement in statements], []
    made_from: dict[str, set[str]] = {}  # For each global, what its latest statement read.
    demos, training, tried = set(), set(), {}
    results: set[str] = set()  # The globals that training would have set.
    for number, statement in enumerate(statements):
        binds, changes = statement.binds(), set[str]()
        if statement.kind == "other":
            kinds = set(map(type, walk(statement.node)))
            called = _reached(reads[number], made_from) & definitions.keys() if _ast.Call in kinds else set()
            changes = _changed(statement.node).union(*(changed_by[name] for name in called))
            if called or _ast.For in kinds or _ast.While in kinds:
                demos.add(number)
            uses_a_result = (reads[number] & results) - made_from.keys() - binds
            if (called & graded or uses_a_result) and not binds & graded:
                training.add(number)
            if called & graded:
                tried[number] = called & graded
        writes.append(binds | (changes - modules))
        if number in training:
            results |= binds - modules - _BUILT_IN
        else:
            made_from.update(dict.fromkeys(binds, reads[number]))

    names = {*(graded or definitions), *asked}
    unneeded = set(range(len(statements))) - training
    while needed := {number for number in unneeded if writes[number] & names}:
        unneeded -= needed
        names.update(*(reads[number] for number in needed))
    return Needs(training | (demos & unneeded), names, tried)


def _reached(names: Iterable[str], made_from: Mapping[str, set[str]]) -> set[str]:
    reached, waiting = set(names), list(names)
    while waiting:
        new = made_from.get(waiting.pop(), set()) - reached
        reached |= new
        waiting += new
    return reached


def _reads(statement: Statement) -> set[str]:
    """Compiled code does not list locals among its names, and the tree does not take attributes for names."""
    named = {n.id for n in walk(statement.node) if isinstance(n, _ast.Name) and isinstance(n.ctx, _ast.Load)}
    return named & statement.mentions()


def _globals_changed(definition: Statement) -> set[str]:
    declared = (name for n in walk(definition.node) if isinstance(n, _ast.Global) for name in n.names)
    return {*declared, *(_changed(definition.node) & _reads(definition))}


def _changed(root: Any) -> set[str]:
    """The x of `x[i] = ...`, `x.a = ...`, `x.append(...)` and `fill(x)`."""
    targets = []
    for node in walk(root):
        match node:
            case _ast.Subscript(ctx=_ast.Store()) | _ast.Attribute(ctx=_ast.Store()):
                targets.append(node.value)
            case _ast.Expr(value=_ast.Call(func=_ast.Attribute(value=owner))):
                targets.append(owner)
            case _ast.Expr(value=_ast.Call(func=_ast.Name(id=function), args=arguments)) if (
                function != "print"
            ):
                targets += arguments
    names = set()
    for target in targets:
        while isinstance(target, _ast.Subscript | _ast.Attribute):
            target = target.value
        if isinstance(target, _ast.Name):
            names.add(target.id)
    return names

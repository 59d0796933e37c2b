"""The driver for an instructor's solution. Each case brings its own call, and may bring a mutation."""

import __future__

from collections.abc import Callable, Mapping, Set
from functools import partial
from typing import Any, NamedTuple

from autograder.code.calling import driver
from autograder.code.calling.interface import Call, Interface, split_name
from autograder.sandbox.worker.packing import Packer, Unusable
from autograder.solution.leaning import Leaning
from autograder.solution.mutating import Mutation, counted
from autograder.solution.recording import recorded_demos


class SolutionCall(NamedTuple):
    call: Call
    case: Mapping[str, Any]
    turns: int  # How often its loops may turn. Counting turns and not seconds makes a build repeatable.
    mutation: Mutation | None = None
    seed: int = 0  # The sandbox seeds every generator from the whole attempt, so this changes their draws.
    side: int = 0  # Which way its ties lean, if it is not to break them as written.
    nudge: float = 0.0  # How far its inputs have been moved, to find ties.


class OutOfTurns(BaseException):
    """Not an Exception, which the solution might catch."""


class _Solution:
    def __init__(self) -> None:
        self.source, self.left = "", 0
        self.loaded: tuple[int, str] | None = (-1, "")

    def turn(self) -> None:
        self.left -= 1
        if self.left < 0:
            raise OutOfTurns

    def run(self, name: str, module: Any, attempt: SolutionCall) -> tuple[int, Any]:
        """The turns that it took, and its result."""
        wanted = (attempt.mutation.node, attempt.mutation.text) if attempt.mutation else None
        if wanted != self.loaded:
            self.loaded, module.__turn__ = (-1, ""), self.turn
            flags = __future__.annotations.compiler_flag
            exec(
                compile(counted(self.source, attempt.mutation), module.__file__, "exec", flags), vars(module)
            )
            self.loaded = wanted
        self.left, module.__leaning__ = attempt.turns, Leaning(attempt.side, attempt.nudge)
        result = driver.run_call(attempt.call, attempt.case, module, split_name(name)[1])
        return attempt.turns - self.left, result


_SOLUTION = _Solution()


def as_data(value: Any) -> Any:
    """Whatever parts of a result can be sent. An object is sent as its attributes."""

    def sendable(part: Any) -> Any:
        try:
            Packer().pack(part)
        except Unusable:
            return None
        return part

    if type(value) is tuple or hasattr(value, "_fields"):
        return tuple(map(sendable, value))
    if sendable(value) is None and hasattr(value, "__dict__") and not callable(value):
        return {name: sendable(part) for name, part in vars(value).items()}
    return sendable(value)


def _holds_a_set(value: Any) -> bool:
    inner = value.values() if isinstance(value, Mapping) else value if isinstance(value, list) else ()
    return isinstance(value, Set) or any(map(_holds_a_set, inner))


def attributes_of(name: str, value: Any) -> dict[str, Any]:
    return {f"{name}.{key}": as_data(part) for key, part in getattr(value, "__dict__", {}).items()}


def kind_of(result: Any) -> tuple[list[int | None], bool]:
    """What is lost in sending it: the places of its sets, and whether it is an object."""
    parts = enumerate(result) if isinstance(result, tuple) else [(None, result)]
    is_an_object = hasattr(result, "__dict__") and not isinstance(result, dict | tuple)
    return [place for place, part in parts if _holds_a_set(part)], is_an_object


def prepare(interface: Interface, source: str) -> None:
    demos = partial(recorded_demos, turn=_SOLUTION.turn, allow=partial(setattr, _SOLUTION, "left"))
    driver.prepare(
        interface, as_data=as_data, attributes_of=attributes_of, kind_of=kind_of, recorded_demos=demos
    )
    _SOLUTION.source = source


def bind(name: str, modules: Mapping[str, Any]) -> Callable[..., Any]:
    (module,) = modules.values()
    return lambda attempt: _SOLUTION.run(name, module, attempt)

"""Whether code is written for Gymnasium or for the older Gym, read from how it takes their results apart.

Gymnasium's reset gives (state, info) and its step five values. Gym's gave the state, and four.
"""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from types import CodeType
from typing import Any

NEW, OLD = 5, 4


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _functions(value: Any) -> list[Any]:
    members = vars(value).values() if isinstance(value, type) else [getattr(value, "__wrapped__", value)]
    return [member for member in members if hasattr(member, "__code__")]


def _after_calls(instructions: Sequence[Any], method: str) -> Iterator[Sequence[Any]]:
    """For each call of the method, the instructions from the first that stores or unpacks its result."""
    for i, instruction in enumerate(instructions):
        if instruction.opname in ("LOAD_ATTR", "LOAD_METHOD") and instruction.argval == method:
            rest = instructions[i + 1 :]
            ends = (
                j for j, later in enumerate(rest) if later.opname.startswith(("STORE", "UNPACK", "POP_TOP"))
            )
            yield rest[next(ends, 0) :]


def _takes_first(instructions: Sequence[Any], i: int) -> bool:
    """Whether what is on the stack before instruction i is unpacked as a pair, or indexed by 0."""
    following = instructions[i : i + 2]
    if following and (following[0].opname, following[0].argval) == ("UNPACK_SEQUENCE", 2):
        return True
    return len(following) == 2 and following[0].argval == 0 and following[1].opname == "BINARY_SUBSCR"


def _first_unpacked(body: Sequence[Any]) -> int:
    """How many values it takes from a step, or 0. A later, other count is a fallback that steps again."""
    uses = (rest[0] for rest in _after_calls(body, "step") if rest)
    counts = (use.argval for use in uses if use.opname == "UNPACK_SEQUENCE")
    return next((count for count in counts if count in (NEW, OLD)), 0)


def _evidence(functions: Sequence[Any]) -> int | None:
    import dis  # Slow to import, and most assignments fix the convention.

    bodies = [list(dis.get_instructions(code)) for f in functions for code in _codes(f.__code__)]
    if count := max(map(_first_unpacked, bodies), default=0):
        return count
    resetting = [body for body in bodies if any(_after_calls(body, "reset"))]
    if not resetting:
        return None
    return NEW if any(_takes_first(body, i) for body in resetting for i in _reset_results(body)) else OLD


def _reset_results(body: Sequence[Any]) -> Iterator[int]:
    """The places at which the result of a reset has just been loaded, straight or from its variable."""
    for i, instruction in enumerate(body):
        if instruction.argval == "reset":
            call = next((j for j in range(i, len(body) - 1) if body[j].opname.startswith("CALL")), i)
            yield call + 1
            if body[call + 1].opname.startswith("STORE"):
                name = body[call + 1].argval
                yield from (j + 1 for j, later in enumerate(body) if later.argval == name and j > call + 1)


def _folder(function: Any) -> str:
    return str(os.path.dirname(function.__code__.co_filename))


@cache
def step_values(function: Any) -> int:
    """By the function's own code, or else by its file, or else by the student's helpers that it imports."""
    own = _functions(function)
    file = [f for each in own[:1] for value in each.__globals__.values() for f in _functions(value)]
    in_file = [f for f in file if f.__globals__ is own[0].__globals__]
    imported = [f for f in file if _folder(f) == _folder(own[0])]
    return _evidence(own) or _evidence(in_file) or _evidence(imported) or NEW

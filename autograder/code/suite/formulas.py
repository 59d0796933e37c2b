"""What a mistake computed, written out: it is run on numbers that remember how they were made."""

import operator
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from autograder.code.declaring.names import mapped
from autograder.code.declaring.working import num
from autograder.code.judge.data import EntryPath, unpack

LONGEST = 76
SUM, PRODUCT, ATOM = range(3)


def _arithmetic(
    sign: str, rank: int, operation: Callable[[float, float], float], flipped: bool = False
) -> Any:
    def method(self: "Traced", other: Any) -> "Traced":
        if sign == "+" and type(other) is int and other == 0:  # Where sum() starts.
            return self
        left, right = self, other if isinstance(other, Traced) else Traced(other)
        if flipped:
            left, right = right, left
        if sign == "*" and left.text == "1":  # A sure outcome's probability.
            return right
        first = left.text if left.rank >= rank or not left.compound else f"({left.text})"
        second = (
            right.text
            if right.rank > rank or (right.compound and right.rank == rank and sign in "+*")
            else f"({right.text})"
        )
        # Cut once it is too long to show: a value that is used twice in each update would double each time.
        text = f"{first} {sign} {second}"[: LONGEST + 1]
        return Traced(operation(float(left), float(right)), text, rank)

    return method


class Traced(float):
    text: str
    rank: int
    compound: bool

    def __new__(cls, value: float, text: str = "", rank: int = ATOM) -> "Traced":
        self = super().__new__(cls, value)
        self.compound = bool(text)
        self.text, self.rank = (text, rank) if text else (num(value), ATOM if value >= 0 else SUM)
        return self

    __add__, __radd__ = (_arithmetic("+", SUM, operator.add, flipped) for flipped in (False, True))
    __sub__, __rsub__ = (_arithmetic("-", SUM, operator.sub, flipped) for flipped in (False, True))
    __mul__, __rmul__ = (_arithmetic("*", PRODUCT, operator.mul, flipped) for flipped in (False, True))
    __truediv__, __rtruediv__ = (
        _arithmetic("/", PRODUCT, operator.truediv, flipped) for flipped in (False, True)
    )


_given = lru_cache(4096)(Traced)  # Every mistake is run on the same few numbers.


def formula(run: Callable[[Any], Any], call: bytes, path: EntryPath) -> str:
    """`run` takes the arguments. "" if the arithmetic is too long, or there is none."""
    try:
        value = run(mapped(unpack(call), lambda x: _given(x) if type(x) is float else x))
        for key in path[1:]:
            value = value[key]
    except Exception:  # It may give that entry only with some habit.
        return ""
    is_short = isinstance(value, Traced) and value.compound and len(value.text) <= LONGEST
    return str(value.text) if is_short else ""

"""From whatever a function returned to plain data. No method of the student's decides what is equal."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set, ValuesView
from itertools import islice
from typing import Any

from autograder.sandbox.wire import MAX_DEPTH, MAX_ITEMS, TOO_LARGE

_LARGEST_INTEGER = 2**63


class Unusable(Exception):
    """The result is not plain data. The message is for the student."""


class Packer:
    def __init__(self, room: int = MAX_ITEMS) -> None:
        self.items = 0
        self._room = room

    def pack(self, value: Any, depth: int = 0) -> Any:
        kind = type(value)
        if kind is float or kind is bool or value is None:
            return value
        if issubclass(kind, str):
            self._spend(str.__len__(value) // 3)  # So that the line fits, however it is escaped.
            return str.__str__(value)
        if issubclass(kind, int):
            number = int.__int__(value)
            return number if abs(number) <= _LARGEST_INTEGER else _float(number)
        if issubclass(kind, float):
            return float.__float__(value)
        if issubclass(kind, tuple):
            return {"t": self._each(value, depth)}
        if issubclass(kind, list):
            return self._each(value, depth)
        if issubclass(kind, (dict, Mapping)):
            keys = self._each(value.keys(), depth)
            if not all(map(_hashable, keys)):
                raise Unusable("The result has a key that is not a string, a number or a tuple of those.")
            return {"k": keys, "v": self._each(value.values(), depth)}
        return self._other(value, depth)

    def _other(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if (
            _is(kind, "fractions", "Fraction")
            or _is(kind, "decimal", "Decimal")
            or _is(kind, "numpy", "floating")
        ):
            return _float(value)
        if _is(kind, "numpy", "ndarray") or _is(kind, "numpy", "generic"):
            if value.size > self._room:
                raise Unusable(TOO_LARGE)
            if type(listed := value.tolist()) is not kind:
                return self.pack(listed, depth)
        elif issubclass(kind, (Sequence, Set, ValuesView, Iterator)) and not issubclass(
            kind, (bytes, bytearray)
        ):
            return self._each(value, depth)
        raise Unusable(
            f"The result holds an object of type {kind.__name__}. "
            "Return plain numbers, strings, tuples, lists, dicts or numpy arrays."
        )

    def _each(self, values: Iterable[Any], depth: int) -> list[Any]:
        if depth >= MAX_DEPTH:
            raise Unusable(f"The result contains itself, or is nested more than {MAX_DEPTH} levels deep.")
        items = list(islice(values, self._room + 1))
        self._spend(len(items))
        return [item if type(item) is float else self.pack(item, depth + 1) for item in items]

    def _spend(self, items: int) -> None:
        self.items += items
        self._room -= items
        if self._room < 0:
            raise Unusable(TOO_LARGE)


def _float(number: Any) -> float:
    try:
        return float(number)
    except (OverflowError, ValueError):
        raise Unusable("The result holds a number that no float can stand for.") from None


def _is(kind: type, module: str, name: str) -> bool:
    """A module that the student never imported cannot have made the value, so we need not import it."""
    return issubclass(kind, getattr(sys.modules.get(module), name, ()))


def _hashable(packed: Any) -> bool:
    if type(packed) is dict:
        return "t" in packed and all(map(_hashable, packed["t"]))
    return type(packed) is not list

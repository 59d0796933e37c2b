"""What the worker sends: one JSON array a line, whose first item says what it is.

    ["ready"]                                  the walls are up and proved; student code runs after this
    ["statement", file, number, place, kind]   a top-level statement starts
    ["skipped", place, reason]                 it failed
    ["cannot run", place, what]                a function has a syntax error
    ["loaded", uses, broken]                   `broken` explains each file that does not compile
    [status, seconds, value, error, detail, printed]   a call ended
    ["stopped", where, printed]                the answer to our signal that time is up

In a value, a tuple is {"t": items} and a dict is {"k": keys, "v": values}. Student code can write to the
same pipe, so every line after "ready" is only a claim, and is checked as it is read.
"""

import json
from typing import Any

MAX_LINE_BYTES = 1 << 20
MAX_ITEMS = 20_000
MAX_DEPTH = 12
MAX_PRINTED = 1000
MAX_DETAIL = 2000
OUT_OF_MEMORY = 86  # The worker's exit code.
TOO_LARGE = "The result is far larger than any answer here."


class Garbled(Exception):
    """Something that our worker would not have sent."""


def shown(text: str, limit: int = MAX_DETAIL) -> str:
    """Text from the worker, fit to put in a message."""
    if not text:
        return text
    from autograder.base.text import clip, plain  # Its pattern would slow the start of every worker.

    return clip(plain(text[: limit + 1]), limit)


def _integer(digits: str) -> int | float:
    return int(digits) if len(digits) <= 20 else float(digits)  # So that no sum of ours can overflow.


_decode = json.JSONDecoder(parse_int=_integer).raw_decode


def parse(line: bytes) -> list[Any]:
    try:
        message, end = _decode(line.decode("ascii"))
    except (ValueError, RecursionError) as error:
        raise Garbled from error
    if end < len(line) or type(message) is not list or not message or type(message[0]) is not str:
        raise Garbled
    return message


class Room:
    """How many items a batch's results may hold. Answers are about as large as their questions.

    The worker keeps to it to save time, and the grader to bound its own memory, whatever comes back.
    """

    def __init__(self, extra_items: int = 0) -> None:
        self._left, self._each = MAX_ITEMS, 100 + extra_items

    def offer(self, call: bytes) -> int:
        self._left += self._each + len(call)
        return min(self._left, MAX_ITEMS)

    def spend(self, items: int) -> None:
        self._left = max(0, self._left - items)


class Unpacker:
    """Rebuilds values, and counts their items so that the caller can bound what it keeps."""

    def __init__(self) -> None:
        self.items = -1  # The value itself is not one of its items.

    def value(self, packed: Any) -> Any:
        try:
            return self._each([packed], 0)[0]
        except (TypeError, KeyError) as error:
            raise Garbled from error

    def _each(self, items: Any, depth: int) -> list[Any]:
        if type(items) is not list or depth > MAX_DEPTH:
            raise Garbled
        self.items += len(items)
        for index, item in enumerate(items):
            kind = type(item)
            if kind is float:
                continue
            if kind is str:
                self.items += len(item) // 16
            elif kind is list:
                self._each(item, depth + 1)
            elif kind is dict and "t" in item:
                items[index] = tuple(self._each(item["t"], depth + 1))
            elif kind is dict:
                items[index] = dict(zip(self._each(item["k"], depth + 1), self._each(item["v"], depth + 1)))
        return items

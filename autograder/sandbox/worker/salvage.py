"""A file in which only some functions have a syntax error, so that the others can still be graded."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_DEFINITION = re.compile(r"([ \t]*)def +(\w+)")
_LONG_QUOTES = re.compile(r"\"{3}|'{3}")
_LONGEST_HEADER = 30


class Broken(NamedTuple):
    name: str
    line: int
    message: str


def _margin(line: str) -> int:
    return len(line.expandtabs()) - len(line.expandtabs().lstrip())


def _statement_starts(lines: list[str]) -> Iterator[int]:
    """Not the lines of a docstring, a comment or a closing bracket, which may stand at any margin."""
    open_quotes = ""
    for number, line in enumerate(lines):
        if not open_quotes and line.strip()[:1] not in ("", "#", ")", "]", "}"):
            yield number
        for quotes in _LONG_QUOTES.findall(line):
            if open_quotes in ("", quotes):
                open_quotes = "" if open_quotes else quotes


def _functions(lines: list[str]) -> Iterator[tuple[int, int]]:
    """Where each function or method starts and ends. An inner function is part of its owner."""
    start = None
    for number in _statement_starts(lines):
        if start is not None and _margin(lines[number]) <= _margin(lines[start]):
            yield start, number
            start = None
        if start is None and _DEFINITION.match(lines[number]):
            start = number
    if start is not None:
        yield start, len(lines)


def _error_in(function: list[str]) -> SyntaxError | None:
    opening = "if True:" if _margin(function[0]) else ""
    try:
        compile("\n".join([opening, *function]).rstrip(), "", "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    return None


def _raising(function: list[str], margin: str, broken: Broken, at: int) -> list[str]:
    """As many lines, with its own signature where that can be read, and a raise in place of line `at`."""
    body = f"{margin} raise SyntaxError({broken.message!r})"
    for end in range(1, min(at + 1, _LONGEST_HEADER)):
        if not _error_in([*function[:end], body]):
            kept = [*function[:end], *[""] * (at - end), body]
            break
    else:
        kept = [f"{margin}def {broken.name}(*args, **kwargs): {body.strip()}"]
    return kept + [""] * (len(function) - len(kept))


def salvaged(text: str) -> tuple[str, list[Broken]]:
    """The text, in which each broken function only raises its error. None is listed if none is whole."""
    lines, found = text.split("\n"), []
    functions = list(_functions(lines))
    for start, end in functions:
        if (error := _error_in(lines[start:end])) and (header := _DEFINITION.match(lines[start])):
            line = min(start + max((error.lineno or 0) - 1, 1), end)
            # Python's message may cite a line, which it counted from the function's start.
            found.append(Broken(header[2], line, re.sub(r" (on|\(detected at) line \d+\)?", "", error.msg)))
            lines[start:end] = _raising(lines[start:end], header[1], found[-1], line - start - 1)
    return "\n".join(lines), found if len(found) < len(functions) else []

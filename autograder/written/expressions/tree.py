"""A parsed expression, and its one plain spelling."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

MAX_HEIGHT = 80
BINDERS = ("sum", "prod", "max", "min", "argmax", "argmin")
COMPARISONS = ("<", "<=", ">", ">=", "=", "!=")
STRENGTH = {
    **{"if": 0, "=>": 0, "or": 1, "and": 2, "not": 3},
    **dict.fromkeys(COMPARISONS, 4),
    **{"+": 5, "-": 5, "*": 6, "/": 6, "negate": 7, "^": 8},
}


class Unreadable(ValueError):
    """The message tells the student what could not be read."""


class Index(NamedTuple):
    """What a sum or a maximum runs over: a named domain, or else the integers between two bounds."""

    binder: str
    name: str
    domain: str = ""


class Expression(NamedTuple):
    """`op` is an operator, or one of these with its `value`:

    number  (Fraction, its text)     name  the variable     call  the function
    over    an Index, with arguments (body, filter) or (body, filter, low, high)

    `=>` joins the steps by which a condition was reached, and has the value of the last.
    """

    op: str
    arguments: tuple[Expression, ...]
    value: Any
    free: frozenset[str]  # The variables and the sheet's functions that its value depends on.
    height: int

    def walk(self) -> Iterator[Expression]:
        yield self
        for argument in self.arguments:
            yield from argument.walk()

    @property
    def is_condition(self) -> bool:
        return self.op in (*COMPARISONS, "and", "or", "not", "truth", "=>")

    @property
    def has_decimal(self) -> bool:
        return any(part.op == "number" and "." in part.value[1] for part in self.walk())


def node(op: str, *arguments: Expression, value: Any = None, uses: str = "") -> Expression:
    free = frozenset([uses] if uses else []).union(*(argument.free for argument in arguments))
    if op == "over":
        free = (free - {value.name}).union(*(bound.free for bound in arguments[2:]))
    height = 1 + max((argument.height for argument in arguments), default=0)
    if height > MAX_HEIGHT:
        raise Unreadable("it is too long or too deeply nested")
    return Expression(op, arguments, value, free, height)


def spelled(expression: Expression, at_least: int = 0) -> str:
    """With every product and grouping explicit, so that students see how they were understood."""
    op, parts, value = expression[:3]
    if op == "number":
        return f"({value[1]})" if " " in value[1] and at_least else str(value[1])
    if op in ("name", "truth"):
        return str(value).lower() if op == "truth" else str(value)
    if op == "call":
        return f"{value}({', '.join(map(spelled, parts))})"
    if op == "over":
        bounds = f" = {spelled(parts[2])}..{spelled(parts[3])}" if parts[2:] else ""
        index = value.name + bounds if parts[1].op == "truth" else spelled(parts[1])
        return f"{value.binder}({index}, {spelled(parts[0])})"
    strength = STRENGTH[op]
    if op == "if":
        text = f"{spelled(parts[0], 1)} if {spelled(parts[1], 1)} else {spelled(parts[2])}"
    elif op == "negate":
        text = "-" + spelled(parts[0], strength + 1)
    elif op == "not":
        text = "not " + spelled(parts[0], strength)
    else:
        after_division = op == "*" and parts[0].op == "/"  # 1/2p is (1/2)*p.
        brackets_its_equals = op == "^" or op in COMPARISONS or after_division
        left = spelled(parts[0], strength + 1 if brackets_its_equals else strength)
        text = left + (op if strength >= 6 else f" {op} ") + spelled(parts[1], strength + 1)
    return f"({text})" if strength < at_least else text

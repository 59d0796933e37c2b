"""Any table, laid out as an array, as nested dicts or lists, or as a function.

A table is first made into `Cells`. A layout then names its levels: "s a" is one level keyed by the pair,
and "s", "a" is two levels. The axes are s, a, s2, and i for features.
"""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import Any, NamedTuple


class Cells(NamedTuple):
    axes: Sequence[str]
    values: Mapping[tuple[Any, ...], Any]
    states: Sequence[Any] = ()  # Including those with no cell, which have an empty row in nested dicts.

    def along(self, axes: Sequence[str]) -> dict[tuple[Any, ...], Any]:
        places = [self.axes.index(axis) for axis in axes]
        return {tuple(key[i] for i in places): value for key, value in self.values.items()}


def cells(table: Mapping[Any, Any], axes: str = "s") -> Cells:
    """From nested dicts, such as V or Q."""
    values: dict[tuple[Any, ...], Any] = {(): table}
    for _ in axes.split():
        values = {(*key, inner): value for key, level in values.items() for inner, value in level.items()}
    return Cells(axes.split(), values, list(table))


def _as_cells(table: Cells | Mapping[Any, Any], levels: Sequence[str]) -> Cells:
    axes = " ".join(levels).split()
    return table if isinstance(table, Cells) else cells(table, " ".join(sorted(axes, key=_usual_place)))


def _usual_place(axis: str) -> int:
    return ("s", "a", "s2", "i").index(axis)


def dicts(table: Cells | Mapping[Any, Any], *levels: str) -> dict[Any, Any]:
    levels = levels or ("s",)
    table = _as_cells(table, levels)
    top: dict[Any, Any] = {s: {} for s in table.states} if levels[0] == "s" and levels[1:] else {}
    places = [[table.axes.index(axis) for axis in level.split()] for level in levels]
    for key, value in table.values.items():
        *outer, last = (key[at[0]] if len(at) == 1 else tuple(key[i] for i in at) for at in places)
        level = top
        for step in outer:
            level = level.setdefault(step, {})
        level[last] = value
    return top


def lists(table: Cells | Mapping[Any, Any], axes: str = "s") -> list[Any]:
    """For numbered states and actions. An absent cell is 0."""
    values = _as_cells(table, [axes]).along(axes.split())
    sizes = [max(numbers) + 1 for numbers in zip(*values)]

    def level(key: tuple[int, ...]) -> Any:
        if len(key) == len(sizes):
            return values.get(key, 0.0)
        return [level((*key, i)) for i in range(sizes[len(key)])]

    return list(level(())) if values else []


def array(table: Cells | Mapping[Any, Any], axes: str = "s") -> Any:
    """numpy can be imported only once the walls are up, which is after this module loads."""
    return import_module("numpy").array(lists(table, axes))


def keyed(numbers: Sequence[Any], *levels: int) -> dict[Any, Any]:
    """Nested lists as dicts. Each level takes this many of their axes into its key."""
    found: dict[Any, Any] = dict(enumerate(numbers))
    if levels[0] > 1:
        found = {(key,): value for key, value in found.items()}
        for _ in range(levels[0] - 1):
            found = {(*key, i): x for key, inner in found.items() for i, x in enumerate(inner)}
    return {key: keyed(value, *levels[1:]) for key, value in found.items()} if levels[1:] else found


def lookup(table: Cells | Mapping[Any, Any], arguments: str = "s", *levels: str, absent: Any = 0.0) -> Any:
    """A function of `arguments`. It returns a cell, or dicts by the further levels."""
    found = dicts(table, arguments, *levels)

    def look_up(*key: Any) -> Any:
        value = found.get(key[0] if len(key) == 1 else key, {} if levels else absent)
        return value.copy() if isinstance(value, list | dict) else value

    return look_up


def indexing(table: Any) -> Callable[..., Any]:
    """A function that looks its arguments up in an array, or in nested lists."""

    def look_up(*keys: int) -> Any:
        found = table
        for key in keys:
            found = found[key]
        return found.copy() if hasattr(found, "__len__") else found

    return look_up


def returning(value: Any) -> Callable[[], Any]:
    """For a method that takes no arguments."""
    return lambda: value.copy() if isinstance(value, list | dict) else value

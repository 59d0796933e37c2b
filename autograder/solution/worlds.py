"""Values for arguments that belong to the file's own world: its map, or the states that it names."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from autograder.solution.hints import BY_NAME, hint, snake
from autograder.solution.source import SolutionFile, names_bound
from autograder.solution.uses import Clues

_MAP = r"(.*_)?(grid|maze|layout|world|board|map|lake|desc)(_.*)?"
_CELL = r"(.*_)?(cell|pos|position|loc|location|square|start|goal|state|s)\d?"
_PARTS = {
    r"(row|col|column|[rcxyij])_?\d?": "0..3",
    r".*ace.*|usable|(is|has)_.*": "true or false",
    r"dealer.*|showing": "1..10",
    r"player.*|.*sum|total|hand|score": "12..21",
    r"pos(ition)?|vel(ocity)?|angle|theta": "-1.0..1.0",
}
_WALLS = ("#", "%", None)


class FileWorld(NamedTuple):
    """What the constants that a function reads say of the problem."""

    states: Sequence[Any] = ()
    actions: Sequence[Any] = ()
    is_read: bool = False  # It reads some table of the file's.


def world_of(source: SolutionFile, name: str) -> FileWorld:
    needed = source.needed_by([name.partition(".")[0]])
    read = names_bound(node for node in needed if isinstance(node, ast.Assign | ast.AnnAssign))
    tables = [each for each in read if not isinstance(source.constants.get(each), int | float | str)]

    def listed(names: str, sizes: str) -> list[Any]:
        for constant, value in source.constants.items():
            if (
                constant in read
                and re.fullmatch(names, constant, re.I)
                and isinstance(value, list | tuple | dict)
            ):
                return list(value)
            if (
                constant in read
                and re.fullmatch(sizes, constant, re.I)
                and type(value) is int
                and value < 100
            ):
                return list(range(value))
        return []

    states = listed(r"(all_)?states|s", r"(n|num)_?(s|states)")
    actions = listed(r"(all_)?(actions|moves|directions|dirs|deltas)|a", r"(n|num)_?(a|actions)")
    return FileWorld(states, actions, bool(set(tables) - source.named_tuples.keys()))


def in_the_world(clues: Clues, world: FileWorld) -> Iterator[str]:
    """For a table by the file's own states, as its demos or its constants show them."""
    seen = next((each for each in clues.examples if isinstance(each, dict | list) and each), None)
    keys = list(seen) if isinstance(seen, dict) else list(range(len(seen))) if seen else list(world.states)
    entries = list(seen.values()) if isinstance(seen, dict) else seen or []
    is_policy, are_numbered = hint("policy", clues) == BY_NAME, keys == list(range(len(keys)))
    if not keys or not all(isinstance(x, int | float | str | None) for x in entries):
        return
    if is_policy or any(isinstance(x, str) for x in entries):
        choices = list(dict.fromkeys(x for x in (*entries, *world.actions) if x is not None))
        item = f"one of {', '.join(map(repr, choices))}" if choices else ""
        numbers = f"0..{len(choices) - 1}" if choices and set(choices) == set(range(len(choices))) else ""
    else:
        item = numbers = "-5.0..5.0" if seen or hint("values", clues) == BY_NAME else ""
    if numbers and are_numbered and not isinstance(seen, dict) and len(keys) < 100:
        yield f"numbers[{len(keys)}] in {numbers}" + " as array" * (clues.is_array or not seen)
    elif item:
        yield f"{item} for each of {', '.join(map(repr, keys))}"


def as_a_tuple(clues: Clues) -> str:
    """Of a state with several parts, from their names."""
    said = re.search(r"\((\w+(?:, \w+)+)\)", clues.described)
    is_a_pair = {levels[0][0] for levels in clues.indexings} == {"0", "1"} and re.fullmatch(_CELL, clues.name)
    by_place = bool(clues.indexings) and all(levels[0][0].isdigit() for levels in clues.indexings)
    names = clues.unpacked or (said[1].split(", ") if said and by_place else ["x", "y"] if is_a_pair else [])
    parts = [
        next((text for words, text in _PARTS.items() if re.fullmatch(words, name)), "") for name in names
    ]
    return f"tuple of {', '.join(parts)}" if parts and all(parts) else ""


def _is_a_map(value: Any, is_named_so: bool) -> bool:
    if not isinstance(value, list | tuple) or len(value) < 2:
        return False
    kinds = (str, list, tuple) if is_named_so else (str,)
    if not all(isinstance(row, kinds) and len(row) == len(value[0]) > 1 for row in value):
        return False
    return is_named_so or not "".join(value).isalpha()


def grid_among(source: SolutionFile, parameters: Sequence[Clues]) -> tuple[str, Any] | None:
    """With what a demo passes for it, or else a constant of the file."""
    for clues in parameters:
        is_named_so = bool(re.fullmatch(_MAP, snake(clues.name)))
        others = [
            x
            for name, x in source.constants.items()
            if is_named_so and _is_a_map(x, True) and len(x[0]) > 2
            if isinstance(x[0], str | list) or re.fullmatch(_MAP, name.lower())
        ]
        others += [x for seen in source.demos.values() for x, _ in seen.get(clues.name, ()) if is_named_so]
        for example in (*clues.examples, *others):
            if _is_a_map(example, is_named_so) and not clues.attributes:
                return clues.name, example
    return None


def mirror_images(grid: Any) -> list[Any]:
    """They differ, and yet keep all that the map promises, such as a way to its goal."""
    mirrored = type(grid)(row[::-1] for row in grid)
    return [grid, mirrored[::-1], mirrored, grid[::-1]]


def _is_a_cell(value: Any, grid: Any) -> bool:
    is_a_pair = type(value) is tuple and len(value) == 2 and all(type(x) is int for x in value)
    return is_a_pair and 0 <= value[0] < len(grid) and 0 <= value[1] < len(grid[0])


def on_the_grid(clues: Clues, name: str, grid: Any, moves: Sequence[Any]) -> Iterator[str]:
    """For a cell, or a dict by cell. The likeliest comes first."""

    def cell_on(marks: Sequence[Any]) -> str:
        return f"cell of {name} on {', '.join(dict.fromkeys(map(repr, marks)))}"

    counts = Counter(mark for row in grid for mark in row)
    floors = [mark for mark, _ in counts.most_common() if mark not in _WALLS]
    cells = [each for each in clues.examples if _is_a_cell(each, grid)]
    tables = [each for each in clues.examples if isinstance(each, dict) and each]
    keys = [key for table in tables for key in table if _is_a_cell(key, grid)]
    marks = [grid[r][c] for r, c in keys] or floors
    if cells or (not clues.examples and re.fullmatch(_CELL, snake(clues.name))):
        yield cell_on([*floors[:1], *(grid[r][c] for r, c in cells)])
        yield cell_on(floors)
    elif (keys or not clues.examples) and hint("policy", clues) == BY_NAME:
        choices = [x for table in tables for x in table.values() if x is not None]
        if choices := list(dict.fromkeys(map(repr, [*choices, *moves]))):
            yield f"one of {', '.join(choices)} for each {cell_on(marks)}"
    elif (keys or not clues.examples) and hint("values", clues) == BY_NAME:
        yield f"-1.0..1.0 for each {cell_on(marks)}"

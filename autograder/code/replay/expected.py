"""What a suite stores about a run, and comparing a student's tables with it."""

import struct
import zlib
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from autograder.code.judge.reading import WrongShape, brief, label

TableKey = tuple[Any, ...]  # Such as ("Q", s, a).
Tables = dict[TableKey, float]
LoggedUpdate = tuple[
    int, TableKey, float, str
]  # The step (from 1), the entry, its new value, and the arithmetic.
# One right result: the least that each entry may be, the most, and the updates that lead there.
Replayed = tuple[Tables, Tables, Sequence[LoggedUpdate]]

SINGLE_PRECISION = 2.0**-22  # A few roundings, for each step.
_SINGLE = struct.Struct("f")


class Replay(NamedTuple):
    """How one run is judged. It is stored as a plain tuple, in its case's answer.

    With `odds`, only the choices are judged. With `results`, the tables are looked up by the record. With
    neither, the definition is replayed on the record, which the kit cannot do.
    """

    world: Sequence[Any]
    definition: str  # "module:function". It takes the environment, then `arguments`, then a Chance.
    arguments: Mapping[str, Any]
    tables: Sequence[str]  # The names of what it returns.
    readings: Sequence[str] = ()  # Other ways to write it that are right here.
    scales: tuple[float, float] = (1.0, 1.0)  # Epsilon may lie between these multiples of the one given.
    schedule: tuple[float, float] | None = None  # The same, for `odds` alone, in a run that tests a decay.
    free_choices: int = 0  # How many of the first choices are not judged.
    claim: str = ""  # What the run tests, where its updates cannot be followed one by one.
    bounds: tuple[Tables, Tables] | None = None  # In place of the updates, for a claim about the tables.
    results: Mapping[str, Sequence[Replayed]] = {}
    odds: Mapping[tuple[int, tuple[int, ...]], Any] = {}  # By the state, and how often each action was tried.
    most_tries: int = 0  # Tries beyond this many no longer change the odds.


def _read_cells(value: Any, at: TableKey, depth: int, cells: Tables) -> None:
    if value is None and len(at) > 1:
        return
    if depth == 0:
        if not isinstance(value, float | int | Fraction):
            raise WrongShape(f"{label(at)} should be a number, but it is {brief(value)}.")
        cells[at] = float(value)
    elif isinstance(value, (dict, list, tuple)):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if depth == 1 and type(inner) is float:  # Nearly always, and every replay ends here.
                cells[(*at, key)] = inner
            else:
                _read_cells(inner, (*at, key), depth - 1, cells)
    else:
        raise WrongShape(f"{label(at)} should be an array, a list or a dict, but it is {brief(value)}.")


def read_tables(names: Sequence[str], value: Any) -> Tables:
    """A table whose name starts with Q has a row for each state. Any other has a number."""
    if not names:
        return {}
    if value is None:
        raise WrongShape("The function returned None. Is a return statement missing?")
    if len(names) == 1:
        value = [value]
    elif not isinstance(value, tuple | list) or len(value) != len(names):
        raise WrongShape(f"The result should be ({', '.join(names)}), but it is {brief(value)}.")
    cells: Tables = {}
    for name, table in zip(names, value):
        _read_cells(table, (name,), 2 if name.startswith("Q") else 1, cells)
    return cells


def differing(got: Tables, result: Replayed, tolerance: float, steps: int, ended: set[int]) -> list[TableKey]:
    """The entries that are out of bounds. An absent one is 0, and those of the `ended` states are free."""
    least, most, _ = result
    rounding = SINGLE_PRECISION * (4 + steps) * max([1.0, *map(abs, least.values())])
    wrong = []
    for at in {**least, **got}:
        x, low, high = got.get(at, 0.0), least.get(at, 0.0), most.get(at, 0.0)
        error = max(low - x, x - high) - tolerance * max(1.0, abs(low))
        # Only a number that single precision can hold is allowed its rounding. NaN fails both.
        is_close = error <= 0 or (error <= rounding and _SINGLE.unpack(_SINGLE.pack(x))[0] == x)
        if not is_close and not (at[0][0] in "QV" and at[1] in ended):
            wrong.append(at)
    return wrong


def run_digest(record: str, tables: Tables) -> int:
    """The same for the same run and result, up to rounding."""
    # Stretched first, so that the short decimals of small cases do not lie on the edge of a rounding.
    entries = sorted(f"{at} {x * 1.1071487:.4g}" for at, x in tables.items() if abs(x) > 1e-7)
    return zlib.crc32(f"{record} {entries}".encode())

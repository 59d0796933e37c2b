"""Reading the names and points that an instructor typed."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator

from autograder.base.text import clip
from autograder.base.yaml_model import Source, as_key, suggestion
from autograder.problems.numbers import literal
from autograder.problems.spec import TypedAmount, TypedName, split_cells

MOST_POINTS = 1000
T = TypeVar("T")


def _chosen(given: Any) -> Any:
    """Names alone, in a list or between commas, are names with nothing to change."""
    if isinstance(given, str):
        given = split_cells(given)
    if not isinstance(given, list):
        return given
    chosen: dict[Any, Any] = {}
    for item in given:
        if not isinstance(item, dict | str):
            raise ValueError("each item of this list must be a name, or 'name: value'.")
        for name, value in item.items() if isinstance(item, dict) else [(item, None)]:
            if name in chosen:
                raise ValueError(f"{name!r} is given twice. Keep one.")
            chosen[name] = value
    return chosen


def choice_of(value: Any) -> Any:
    """The type of a key that lists names, each with an optional `value`."""
    names = list[TypedName] | str
    return Annotated[
        dict[TypedName, value | None],
        BeforeValidator(_chosen, json_schema_input_type=dict[str, value | None] | names),
    ]


def _spelled_as_key(given: Any) -> Any:
    return as_key(given) if isinstance(given, str) else given


AnySpelling = BeforeValidator(_spelled_as_key)
PointsByName: Any = choice_of(TypedAmount)


def known(chosen: Mapping[str, T], names: Collection[str], what: str, place: Source) -> dict[str, T]:
    """What was chosen, under the names as we spell them."""
    spelled = {as_key(name): name for name in names}
    found: dict[str, T] = {}
    for typed, value in chosen.items():
        if (name := typed if typed in names else spelled.get(as_key(typed))) is None:
            raise place.at(typed).error(f"there is no {what} {clip(typed, 60)!r}. {suggestion(typed, names)}")
        if name in found:
            raise place.at(typed).error(f"{name!r} is given twice. Keep one.")
        found[name] = value
    return found


def read_points(name: str, typed: str, place: Source) -> Fraction:
    points = None if "%" in typed else literal(typed)
    if points is None or not 0 <= points <= MOST_POINTS:
        raise place.at(name).error(
            f"the points of {name} must be a number from 0 to {MOST_POINTS}, such as 2 or 1.5, "
            f"not {clip(typed, 40)!r}."
        )
    return points

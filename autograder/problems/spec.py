"""What a problem file may say. Numbers stay text here, so that none passes through a float."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Discriminator, Field, Tag, WithJsonSchema, model_validator

from autograder.base.yaml_model import Strict, as_key, fault_at

FORMAT = 1
COLUMNS = ("state", "action", "next_state", "probability", "reward")
_OWN_KEYS = {
    "transitions": ("terminal", "layout", "arrows", "rewards", "rewards_pay"),
    "csv": ("terminal", "layout", "arrows", "rewards", "rewards_pay"),
    "grid": (
        "noise",
        "living_reward",
        "exits",
        "exits_pay",
        "rewards",
        "rewards_pay",
        "jumps",
        "bump_reward",
    ),
    "gymnasium": ("options",),
    "process": ("terminal", "layout", "rewards", "rewards_pay"),
    "python": ("layout", "arrows"),
}


def as_name(value: Any) -> Any:
    is_square = isinstance(value, list) and len(value) == 2 and all(str(each).isdecimal() for each in value)
    if isinstance(value, tuple) or is_square:  # As a key, [1, 2] is a tuple.
        return f"({', '.join(map(str, value))})"
    if not isinstance(value, str | int | float):
        return value
    text = str(value).strip()
    return re.sub(r", *", ", ", text) if re.fullmatch(r"\([^()]*\)", text) else text


_SCALAR = {"type": ["string", "number", "boolean"]}
TypedName = Annotated[str, BeforeValidator(as_name), WithJsonSchema(_SCALAR)]
TypedAmount = Annotated[str, BeforeValidator(as_name), WithJsonSchema({"type": ["string", "number"]})]


OTHERWISE = "otherwise"


def everywhere(given: Any) -> Any:
    """One value in place of a mapping stands for every key."""
    return {OTHERWISE: given} if isinstance(given, str | int | float) else given


def listed_names(given: Iterable[str]) -> list[str]:
    return [name for name in given if name != OTHERWISE]


Starting = Annotated[
    dict[TypedName, TypedAmount],
    BeforeValidator(everywhere, json_schema_input_type=dict[TypedName, TypedAmount] | TypedAmount),
]
StartingRows = Annotated[
    dict[TypedName, Starting],
    BeforeValidator(everywhere, json_schema_input_type=dict[TypedName, Starting] | TypedAmount),
]


def split_cells(text: str, separator: str = ",") -> list[str]:
    """Brackets keep a name such as (1, 2) together."""
    return [cell.strip() for cell in re.findall(rf"(?:\([^()]*\)|[^{separator}])+", text)]


def record(*columns: str, optional: int = 0) -> Any:
    """The type of a row typed as `a, b, c`, as a list or as a mapping. The last columns may be optional."""
    needed = columns[: len(columns) - optional]

    def cells(row: Any) -> Any:
        if isinstance(row, dict):
            named = {as_key(key): value for key, value in row.items()}
            if len(row) != len(named) or not set(needed) <= named.keys() <= set(columns):
                raise ValueError(f"this has the keys {', '.join(named)}, but needs {', '.join(columns)}.")
            return [named[column] for column in columns if column in named]
        row = rejoined(row)
        if not isinstance(row, list) or not len(needed) <= len(row) <= len(columns) or "" in row:
            raise ValueError(f"write {len(columns)} things here, with commas between: {', '.join(columns)}.")
        return row

    shapes = [
        {"type": "string"},
        {"type": "array", "items": _SCALAR, "minItems": len(needed)},
        {"type": "object", "properties": dict.fromkeys(columns, _SCALAR), "required": list(needed)},
    ]
    return Annotated[list[TypedName], BeforeValidator(cells), WithJsonSchema({"anyOf": shapes})]


def _drawing(value: Any) -> Any:
    if isinstance(value, str) and "\n" not in value:
        raise ValueError("put a | after the colon, and draw the rows on the lines below it, indented.")
    return (
        "\n".join(map(str, value)) + "\n" if isinstance(value, list) and all(map(_is_text, value)) else value
    )


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def rejoined(value: Any) -> Any:
    if isinstance(value, list) and any(str(name).count("(") > str(name).count(")") for name in value):
        value = ",".join(map(str, value))  # YAML splits [(1, 2), up] inside the round brackets too.
    return split_cells(value) if isinstance(value, str) else value


def _list_or_text(items: Any) -> WithJsonSchema:
    return WithJsonSchema({"anyOf": [_SCALAR, {"type": "array", "items": items}]})


def _square_or_jump(value: Any) -> Any:
    return value if isinstance(value, dict) else {"to": tuple(value) if isinstance(value, list) else value}


TypedTransition: Any = record(*COLUMNS, optional=1)
ProcessStep: Any = record("state", "next_state", "probability", "reward", optional=1)
Moment = Literal["on_leaving", "on_arrival"]
TypedNames = Annotated[list[TypedName], BeforeValidator(rejoined), _list_or_text(_SCALAR)]
Drawing = Annotated[str, BeforeValidator(_drawing), _list_or_text({"type": "string"})]


class Jump(Strict):
    to: TypedName
    """A square's name in the grid, or its (x, y)."""
    reward: TypedAmount | None = None
    """In place of the living reward."""
    when: Moment = "on_leaving"
    """Whether any move from the square jumps, or a move into it does."""


JumpSpec = Annotated[Jump, BeforeValidator(_square_or_jump, json_schema_input_type=Jump | str)]
ByState = Annotated[
    Annotated[dict[TypedName, TypedAmount], Tag("named")] | Annotated[Drawing, Tag("drawn")],
    Discriminator(lambda given: "named" if isinstance(given, dict) else "drawn"),
]


class ProblemSpec(Strict):
    """An MDP, given by exactly one of transitions, process, grid, csv, gymnasium and python."""

    format: int = Field(default=FORMAT, ge=1)
    """The version of this file's format."""
    title: TypedName = ""
    gamma: TypedAmount | None = None
    """The discount, from 0 to 1."""
    numbers: dict[str, TypedAmount] = Field(default_factory=dict)
    """Numbers or ranges with names, for use in several places."""

    transitions: list[TypedTransition] | None = Field(default=None, min_length=1)
    """One to a line: state, action, next_state, probability, reward."""
    process: list[ProcessStep] | None = Field(default=None, min_length=1)
    """A Markov reward process: no actions. One to a line: state, next_state, probability, reward."""
    python: TypedName | None = None
    """FILE.py:FUNCTION, or Python's own lines. It gets the named numbers, and returns the transitions."""
    rewards: ByState | None = None
    """R(s) for each state or square, with `otherwise` for the rest. For a grid it may be a drawing."""
    rewards_pay: Moment | None = None
    """Whether R(s) is paid on each step from s (as in Russell and Norvig) or on each step into it."""
    csv: TypedName | None = None
    """A file with those five columns, relative to this one."""
    terminal: TypedNames = Field(default_factory=list)
    """The states that have no actions."""
    layout: Drawing | None = None
    """The states' names in rows, with # for a wall, to draw the problem as a grid."""
    arrows: dict[TypedName, Literal["up", "down", "left", "right"]] = Field(default_factory=dict)
    """The arrow for each action in a layout, unless the action is named after its direction."""

    grid: Drawing | None = None
    """Rows of squares: . open, S start, # wall, and a number or a name from `exits` for an exit."""
    noise: TypedAmount = "0"
    """The chance of slipping sideways, half to each side."""
    living_reward: TypedAmount = "0"
    """The reward for each move."""
    exits: dict[TypedName, TypedAmount] = Field(default_factory=dict)
    """The reward of each named exit in the grid."""
    exits_pay: Moment = "on_leaving"
    """Whether an exit pays for a further action, `exit`, or for the move into it."""
    jumps: dict[TypedName, JumpSpec] = Field(default_factory=dict)
    """Squares that send the agent to another square."""
    bump_reward: TypedAmount | None = None
    """The reward for a move into a wall or off the grid, in place of the living reward."""

    gymnasium: TypedName | None = None
    """The id of a toy-text environment, such as FrozenLake-v1."""
    options: dict[str, Any] = Field(default_factory=dict)
    """Keyword arguments for that environment."""

    @model_validator(mode="before")
    @classmethod
    def _known_format(cls, given: Any) -> Any:
        version = str(given.get("format", "")) if isinstance(given, dict) else ""
        if version.isdecimal() and int(version[:9]) > FORMAT:
            raise fault_at("format", f"this is format {version}, and we read {FORMAT}. Upgrade mdpgrade.")
        return given

    @model_validator(mode="after")
    def _one_form(self) -> "ProblemSpec":
        forms = [form for form in _OWN_KEYS if getattr(self, form) is not None]
        if len(forms) != 1:
            raise fault_at(
                forms[-1] if forms else "", f"a problem needs exactly one of: {', '.join(_OWN_KEYS)}."
            )
        for form, keys in _OWN_KEYS.items():
            for key in keys:
                default = type(self).model_fields[key].get_default(call_default_factory=True)
                if key not in _OWN_KEYS[forms[0]] and getattr(self, key) != default:
                    raise fault_at(key, f"{key!r} goes with {form!r}, not with {forms[0]!r}. Remove it.")
        return self

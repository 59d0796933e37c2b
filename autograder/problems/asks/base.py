"""The keys that every question has."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, get_args

from pydantic import AfterValidator, BeforeValidator, Field
from pydantic.json_schema import SkipJsonSchema

from autograder.base.yaml_model import Strict
from autograder.documents.content import Text, literal
from autograder.problems.setting import AskContext, Posed
from autograder.problems.spec import TypedAmount, TypedName, TypedNames
from autograder.written.answers import WrittenAnswer

MAX_STEPS = 20
MAX_ENTRIES = 5000  # Of one answer.
MAX_TABLE_ROWS = 200
PLACES = 2


def _word(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,39}", text):
        raise ValueError(
            f"{text[:50]!r} goes into answers.yaml, so use up to 40 letters, digits, dots and dashes."
        )
    return text


Word = Annotated[TypedName, AfterValidator(_word)]
StepCount = Annotated[int, Field(ge=1, le=MAX_STEPS)]


class FigureFile(Strict):
    file: TypedName
    """A PNG, JPEG or SVG file, relative to this one."""
    caption: TypedName = ""
    description: TypedName = ""
    """For those who cannot see it."""
    width: float = Field(default=10, gt=0, le=30)
    """In centimetres."""
    data: SkipJsonSchema[str] = ""  # The file in Base64, as `build` stores it.


class Reasoning(Strict):
    points: TypedAmount | None = None
    """How many of the question's points staff give. By default, half."""
    answer: TypedName = ""
    """Model reasoning, for the key."""
    rubric: list[TypedName] = Field(default_factory=list)


def _figure(given: Any) -> Any:
    return {"file": given} if isinstance(given, str) else given


def _reasoning(given: Any) -> Any:
    if not isinstance(given, str | bool):
        return given
    truths: dict[str, Any] = {"true": {}, "yes": {}, "false": None, "no": None}
    return truths.get(str(given).lower(), {"answer": given})


FigureSpec = Annotated[FigureFile | None, BeforeValidator(_figure, json_schema_input_type=FigureFile | str)]


class Asked(Strict):
    ask: str
    label: Word | None = None
    """By default its position: 1, 2, 3. The answer's id is `<id>/<label>`."""
    points: TypedAmount = "1"
    text: TypedName = ""
    """Your own words, printed before the standard prompt. `{name}` stands for a named number."""
    places: int = Field(default=PLACES, ge=0, le=10)
    """A decimal that is right to this many places is right."""
    gamma: TypedAmount | None = None
    """The discount, for this question alone."""
    numbers: dict[str, TypedAmount] = Field(default_factory=dict)
    """Named numbers, for this question alone."""
    figure: FigureSpec = None
    """Your own picture."""
    table: list[TypedNames] = Field(default_factory=list, max_length=MAX_TABLE_ROWS)
    """Your own table, one row to a line, with the headings first."""
    reasoning: Annotated[
        Reasoning | None, BeforeValidator(_reasoning, json_schema_input_type=Reasoning | str | bool)
    ] = None
    """Ask for an explanation too, which staff mark."""

    needs_model: ClassVar[bool] = False  # It cannot be answered unless the handout has the MDP.
    asks_for_model: ClassVar[bool] = False  # The table of transitions would give its answer away.
    is_in_our_words: ClassVar[bool] = True  # So the course's notation applies to its prompt.

    @classmethod
    def name(cls) -> str:
        return str(get_args(cls.model_fields["ask"].annotation)[0])

    @classmethod
    def needs_keys(cls) -> bool:
        """Otherwise its name alone is a question."""
        return any(field.is_required() for key, field in cls.model_fields.items() if key != "ask")

    def pose(self, setting: AskContext) -> Posed:
        raise NotImplementedError

    def varied_names(self) -> Iterable[str]:
        """The numbers that the handout must print by name, since this question changes them."""
        return [*self.numbers, "gamma"] if self.gamma is not None else self.numbers

    def final(self, answer: WrittenAnswer, setting: AskContext) -> WrittenAnswer:
        """The last change to the answer, which several kinds share."""
        return answer


class OnStates(Asked):
    states: TypedNames = Field(default_factory=list)
    """The states to answer for. By default, all."""

    def chosen(self, live: Sequence[str], setting: AskContext) -> list[str]:
        """Empty if all are asked for."""
        found = (setting.live_state(name, live, "states", i) for i, name in enumerate(self.states))
        return list(dict.fromkeys(found))

    def scope(self, chosen: Sequence[str], otherwise: Text = "") -> Text:
        """Words such as " for dock and reef"."""
        return f" for {listed(chosen)}" if chosen else otherwise


def listed(names: Iterable[str]) -> Text:
    return joined(map(literal, names))


def joined(items: Iterable[Text]) -> Text:
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def frozen(value: Any) -> Any:
    """A policy or a table, as part of the name of a result."""
    return frozenset((key, frozen(x)) for key, x in value.items()) if isinstance(value, Mapping) else value

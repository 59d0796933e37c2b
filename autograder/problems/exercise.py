"""What an instructor may write for a problem with questions on it."""

import operator
from functools import reduce
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, Discriminator, Field, Tag

from autograder.base.yaml_model import Strict, as_key
from autograder.problems.asks import KINDS
from autograder.problems.asks.base import MAX_TABLE_ROWS, Asked, FigureSpec, Word
from autograder.problems.spec import ProblemSpec, TypedAmount, TypedName, TypedNames

MAX_QUESTIONS = 100


def _plain_ask(question: Any) -> Any:
    if not isinstance(question, dict):
        return {"ask": as_key(question)} if isinstance(question, str) else question
    asks = [key for key in question if as_key(key) == "ask"]
    rest = {key: value for key, value in question.items() if key not in asks}
    return rest | {"ask": as_key(question[asks[0]])} if asks else rest


def _shown(given: Any) -> Any:
    word = as_key(given)
    return {"true": "all", "yes": "all", "false": "none", "no": "none"}.get(word, word)


if TYPE_CHECKING:
    QuestionSpec = Asked
else:
    _Question = Annotated[reduce(operator.or_, KINDS), Field(discriminator="ask")]
    _Bare = Literal[tuple(kind.name() for kind in KINDS if not kind.needs_keys())]
    QuestionSpec = Annotated[_Question, BeforeValidator(_plain_ask, json_schema_input_type=_Question | _Bare)]
ProblemOrPath = Annotated[
    Annotated[ProblemSpec, Tag("inline")] | Annotated[str, Tag("problem")],
    Discriminator(lambda given: "problem" if isinstance(given, str) else "inline"),
]
Show = Literal["all", "table", "drawing", "summary", "none"]
Letter = Annotated[str, Field(pattern="^[A-Za-z]$")]


class Exercise(Strict):
    """A problem of your own, with questions on it."""

    id: Word
    """It begins the id of each answer, and seeds the variants."""
    title: TypedName = ""
    intro: TypedName = ""
    """The story, printed first. `{name}` stands for a named number."""
    markup: bool = False
    """Read $LaTeX$, **bold**, *italic* and `code` in your words. Otherwise they are printed as typed."""
    problem: ProblemOrPath | None = None
    """The MDP itself, the path of its YAML, CSV or Python file, or a Gymnasium id."""
    gamma: TypedAmount | None = None
    """The discount, in place of the problem's."""
    terminal: TypedNames = Field(default_factory=list)
    """With no problem, the states that end an episode of the samples."""
    numbers: dict[str, TypedAmount] = Field(default_factory=dict)
    """Numbers or ranges with names, beside those of the problem."""
    show: Annotated[Show, BeforeValidator(_shown)] | None = None
    """What the handout prints of the MDP. By default, what the questions need and do not ask for."""
    figure: FigureSpec = None
    """Your own picture, printed after the story."""
    table: list[TypedNames] = Field(default_factory=list, max_length=MAX_TABLE_ROWS)
    """Your own table, one row to a line, with the headings first."""
    notation: dict[Literal["V", "Q", "T", "R"], Letter] = Field(default_factory=dict)
    """Your course's letters for ours, as in {V: U, T: P}."""
    questions: list[QuestionSpec] = Field(min_length=1, max_length=MAX_QUESTIONS)

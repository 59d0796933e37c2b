"""What the questions whose answers the instructor gives have in common, and prose."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, Field, WithJsonSchema

from autograder.base.yaml_model import Source, Strict
from autograder.documents.content import Block
from autograder.problems import words
from autograder.problems.asks.base import Asked
from autograder.problems.setting import AskContext, Posed
from autograder.problems.spec import TypedName
from autograder.questions import Worked
from autograder.written import answers
from autograder.written.answers import WrittenAnswer

TypedAnswer = Annotated[Any, WithJsonSchema({"type": ["string", "number", "boolean", "array", "object"]})]


class AdviceFor(Strict):
    answer: TypedAnswer
    """A wrong answer, written as the right one is. For a table, only the cells that matter."""
    say: TypedName


def _advice(given: Any) -> Any:
    if not isinstance(given, dict):
        return given
    return [
        {"answer": list(key) if isinstance(key, tuple) else key, "say": say} for key, say in given.items()
    ]


class Given(Asked):
    text: TypedName
    """The question. `{name}` stands for a named number."""
    answer: TypedAnswer
    working: TypedName = ""
    """How the answer is found, for the key."""
    advice: Annotated[
        list[AdviceFor], BeforeValidator(_advice, json_schema_input_type=dict[str, str] | list[AdviceFor])
    ] = Field(default_factory=list)
    """What to tell a student who gives each of these wrong answers."""

    is_in_our_words: ClassVar[bool] = False

    def read(self, typed: Any, setting: AskContext, place: Source) -> WrittenAnswer:
        """The key if `typed` were the answer."""
        raise NotImplementedError

    def instructions(self, setting: AskContext) -> Sequence[Block]:
        return ()

    def pose(self, setting: AskContext) -> Posed:
        words.check_names(self.text, setting.numbers, setting.place.at("text"))
        answer, wrong = self.read(self.answer, setting, setting.place.at("answer")), []
        for i, each in enumerate(self.advice):
            mistaken = self.read(each.answer, setting, setting.place.at("advice", i))
            wrong.append(answers.WrongAnswer(mistaken, setting.filled(each.say, "advice", i)))
        return Posed(
            self.instructions(setting),
            Worked(replace(answer, wrong=wrong), setting.words(self.working, "working")),
        )


def single(typed: Any, place: Source) -> str:
    if not isinstance(typed, str | int | float):
        raise place.error(
            "this must be a single value. If it has a comma or a colon in it, put it in quotes."
        )
    return str(typed).strip()


class AskedProse(Asked):
    """Writing that staff mark."""

    ask: Literal["prose"]
    text: TypedName
    answer: TypedName = ""
    """A model answer, for the key."""
    rubric: list[TypedName] = Field(default_factory=list)

    needs_model: ClassVar[bool] = True


KINDS = (AskedProse,)

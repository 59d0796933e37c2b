"""What the secret half of every kind of answer can do."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from autograder.documents.content import Block, Space
from autograder.written.marking.model import WRONG, Carry, Context, Mark
from autograder.written.reading.model import Reading

Typed: TypeAlias = "str | Sequence[Typed] | Mapping[str, Typed]"
AnswerForm: TypeAlias = dict[str, Any]
Definitions: TypeAlias = (
    Any  # Every function of `reference` by name, perhaps with one step changed by a mistake.
)


class Own(NamedTuple):
    """A student's work, with the key's value wherever theirs is blank or unreadable.

    The value of a NumberAnswer is a Fraction, of a Choice its option, of a PolicyAnswer {state: action},
    of a TableAnswer {row: {column: value}} (or {column: value} from `of`), and of Fields {name: value}.
    That of a Formula is a function of a point, or None if the student gave none. That of an Equation is
    (constant, {unknown: coefficient}) on the other side from its subject, or None.
    """

    this: Any  # The value of the answer that the rule belongs to.
    part: Callable[[str], Any]  # The value of another part of the sheet, by its label.
    kept: Callable[[Any], Any] = lambda x: x  # What a result on the way may have been rounded to.


# Works an answer out again, each row from the student's own earlier rows. On the right steps it gives
# follow-through credit, and on a known mistake's steps it names that mistake.
Rule: TypeAlias = Callable[[Definitions, Own], Any]


class WrongAnswer(NamedTuple):
    """An author's advice for those who give this answer."""

    answer: (
        WrittenAnswer  # Of the same kind as the right one. A table needs only the cells that give it away.
    )
    advice: str  # Plain words.
    name: str = ""  # With one, the class report counts it as a mistake.


class AnswerTraits(NamedTuple):
    """What decides whether a drawn question is as good as the original."""

    numbers: Sequence[Any] = ()
    ties: int = 0
    has_one_action: bool = False  # A policy in which one action is right everywhere.
    is_printed: bool = False  # A table that only repeats what the prompt prints.


@dataclass(frozen=True)
class WrittenAnswer(ABC):
    wrong: Sequence[WrongAnswer] = field(default=(), kw_only=True)

    @abstractmethod
    def form(self) -> AnswerForm:
        """What to type, as JSON data. Students get it, so it tells nothing about the answer."""

    @abstractmethod
    def typed(self) -> Typed:
        """A full-marks answer, as it stands in answers.yaml."""

    @abstractmethod
    def shown(self) -> Sequence[Block]:
        """The answer in the key."""

    def json(self) -> Any:
        return self.typed()

    def stated(self) -> Sequence[Block]:
        """What the handout and the key print after the prompt."""
        return ()

    def blank(self) -> Sequence[Block]:
        """What the handout prints to be filled in."""
        return [Space(1)]

    def own(self) -> Any:
        """The key's value, in the shape that `Own` describes."""
        return None

    def carried(self, reading: Reading, carry: Carry) -> Any:
        """The student's value in that shape, which later work may follow from."""
        return self.own()

    @abstractmethod
    def judge(self, reading: Reading, context: Context) -> Mark:
        """The reading has a value."""

    def mark(self, reading: Reading, context: Context) -> Mark:
        if reading.value is None:
            return WRONG
        mark = self.judge(reading, context)
        given = [each for each in self.wrong if mark.credit < 1 and each.answer.is_given(reading, context)]
        return mark._replace(
            remarks=(*mark.remarks, *(each.advice for each in given)),
            mistakes=(*mark.mistakes, *(each.name for each in given if each.name)),
        )

    def is_given(self, reading: Reading, context: Context) -> bool:
        """Whether the student gave this, where it is an author's `WrongAnswer`."""
        return self.judge(reading, context).credit == 1

    def stands_blank(self) -> Reading:
        """What a blank means beside other fields that are filled in."""
        return Reading()

    def pieces(self) -> Iterator[WrittenAnswer]:
        """This answer and every answer inside it."""
        yield self

    def features(self) -> AnswerTraits:
        return AnswerTraits()

    def listed_mistakes(self) -> Sequence[str]:
        """Those of `reference.mistakes` that it works out again."""
        return ()

    def would_catch(self, mistake: str, forms: int | None, part: Callable[[str], Any]) -> bool:
        """Whether one of the first ways of making a listed mistake loses marks."""
        return False

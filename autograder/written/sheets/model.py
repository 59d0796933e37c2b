"""A sheet is a list of questions, and a question is a function from its parameters to worked parts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, TypeAlias

from autograder.documents.content import Block, Text
from autograder.written.answers import WrittenAnswer
from autograder.written.sheets.randomness import Random

# Each value is an int, a Fraction, a str, a bool, or a tuple or dict of those. An instructor's override
# must have the types of the default: write Fraction(1), not 1, where 0.9 would do too.
Parameters: TypeAlias = Mapping[str, Any]


class ParameterError(ValueError):
    """Numbers on which a question cannot be set. The message names the parameter and the remedy."""


class Prose(NamedTuple):
    """Writing that staff mark."""

    model: Sequence[Block]
    rubric: Sequence[Text]  # What a full answer says, one point to an item.


class Part(NamedTuple):
    """With only `answer` the machine grades it, with only `prose` staff do, and with both they share."""

    label: str  # "2.3"; its id is "racing/2.3".
    prompt: Sequence[Block]
    answer: WrittenAnswer | None = None
    working: Sequence[Block] = ()  # As on a whiteboard. The key shows the answer itself already.
    prose: Prose | None = None
    points: Fraction | int = 1
    notes: Sequence[Text] = ()  # For the key: how an ambiguity of the original sheet was read.
    blank: Sequence[Block] = ()  # For the handout, such as empty axes. Tables get their blank unasked.
    staff_share: Fraction = Fraction(1, 2)  # Of the points, where both mark it.

    @property
    def graded_by(self) -> Literal["machine", "staff", "both"]:
        return "staff" if self.answer is None else "machine" if self.prose is None else "both"

    @property
    def machine_points(self) -> Fraction:
        share = {"staff": Fraction(0), "both": 1 - self.staff_share, "machine": Fraction(1)}
        return self.points * share[self.graded_by]

    @property
    def staff_points(self) -> Fraction:
        return self.points - self.machine_points


class Section(NamedTuple):
    """The prompt of each part may rely on `intro` and on nothing else: an instructor may pick any parts."""

    title: Text  # "" continues the section before it with a further intro.
    intro: Sequence[Block]
    parts: Sequence[Part]
    shared: bool = False  # The sections that continue it rely on its intro, as they do on a titled one's.


class Question(NamedTuple):
    """Parts that share their numbers. Each question is drawn and redrawn apart from the others.

    `work`, `acceptable` and `check` get this question's parameters and those of the questions before it.
    A draw is kept when `check` passes, `acceptable` is true, and `quality.faults` finds its parts no worse
    than the original's (ties, trivial policies, denominators, copying, mistakes that go unseen).
    """

    name: str  # It seeds the draws, so it never changes.
    work: Callable[[Parameters], Sequence[Section]]
    parameters: Parameters = MappingProxyType({})  # The original's numbers. Names are unique within a sheet.
    draw: Callable[[Random], Parameters] | None = None  # New values for some or all of them.
    acceptable: Callable[[Parameters], bool] | None = None  # A draw keeps what the prompts presuppose.
    check: Callable[[Parameters], None] | None = None  # Raises ParameterError; it sees overrides too.
    stricter: bool = False  # A draw must show up every listed mistake, even those that the original hides.


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    title: Text
    questions: Sequence[Question]
    intro: Sequence[Block] = ()
    ranges: Mapping[str, object] = field(default_factory=dict)  # What an instructor's numbers are drawn from.
    # By question, what its draws are held to. `variants` fills it in as it goes.
    standards: dict[str, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def parameters(self) -> Parameters:
        return {name: value for question in self.questions for name, value in question.parameters.items()}


class WorkedSheet(NamedTuple):
    """A sheet with its numbers settled."""

    name: str
    title: Text
    intro: Sequence[Block]
    sections: Sequence[Section]
    parameters: Parameters
    left_out: Mapping[str, Part] = MappingProxyType({})  # By id, the parts that the assignment does not set.

    @property
    def parts(self) -> dict[str, Part]:
        """By id, in order."""
        return {f"{self.name}/{part.label}": part for section in self.sections for part in section.parts}

    @property
    def every_part(self) -> dict[str, Part]:
        """A part may follow from one that is left out."""
        return {**self.left_out, **self.parts}


def require(holds: bool, message: str) -> None:
    if not holds:
        raise ParameterError(message)

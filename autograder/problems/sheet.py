"""An instructor's problem and its questions as a sheet, whose ranges are the sheet's parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple

from autograder.base.errors import UsageError
from autograder.base.yaml_model import Source
from autograder.documents.content import literal
from autograder.problems.asks.samples import Sampled
from autograder.problems.exercise import Exercise
from autograder.problems.figures import inlined
from autograder.problems.load import LoadedProblem, define, open_problem
from autograder.problems.numbers import NumberReader, Range
from autograder.problems.part import as_part, own_numbers
from autograder.problems.preface import Preface
from autograder.problems.setting import AskContext, Shared
from autograder.problems.spellings import Spellings
from autograder.written.sheets.model import ParameterError, Parameters, Part, Question, Section, Sheet
from autograder.written.sheets.randomness import Random


def exercise_sheet(exercise: Exercise, source: Source) -> Sheet:
    """`source` is the exercise's place in its file. Every question is worked once, to find faults now."""
    author = _Author(exercise, source, _definition(exercise, source))
    original = author.original()
    parameters = {name: each.original for name, each in original.ranges.items()}
    question = Question(
        exercise.id,
        lambda drawn: [author.redrawn(drawn).section],
        parameters,
        partial(_draw, original.ranges) if parameters else None,
        partial(author.is_no_more_trivial, original) if original.may_be_trivial else None,
    )
    title = exercise.title or (author.definition.spec.title if author.definition else "") or exercise.id
    return Sheet(
        exercise.id,
        literal(title),
        [question],
        ranges={name: each[1:] for name, each in original.ranges.items()},
    )


def self_contained(exercise: Exercise, source: Source) -> Exercise:
    """The same exercise in a form that needs no other file, nor Gymnasium."""
    definition = _definition(exercise, source)
    questions = [
        question.model_copy(update={"figure": inlined(question.figure, source.at("questions", i))})
        for i, question in enumerate(exercise.questions)
    ]
    problem = definition.self_contained() if definition else None
    return exercise.model_copy(
        update={"problem": problem, "figure": inlined(exercise.figure, source), "questions": questions}
    )


def files_of(exercise: Exercise, source: Source) -> list[Path]:
    """The other files that it reads."""
    figures = [exercise.figure, *(question.figure for question in exercise.questions)]
    paths = [source.path.parent / figure.file for figure in figures if figure and not figure.data]
    if definition := _definition(exercise, source):
        paths += [path for path in (definition.source.path, *definition.companions()) if path != source.path]
    return list(dict.fromkeys(paths))


def _definition(exercise: Exercise, source: Source) -> LoadedProblem | None:
    if exercise.problem is None:
        _check_terminals(exercise, source.at("terminal"))
        return None
    if exercise.terminal:
        raise source.at("terminal").error(
            "the problem says which states are terminal. Move this key into it."
        )
    if isinstance(exercise.problem, str):
        return open_problem(exercise.problem, source.at("problem"))
    return define(exercise.problem, source.at("problem"))


def _check_terminals(exercise: Exercise, place: Source) -> None:
    rows = [row for each in exercise.questions if isinstance(each, Sampled) for row, _ in each.rows()]
    reached = {row[2] for row in rows}
    dead_ends = Spellings(reached - {row[0] for row in rows} - set(exercise.terminal))
    for s in exercise.terminal:
        if s not in reached and (meant := dead_ends.meant(s)):
            raise place.error(f"no sample leads to {s!r}. Did you mean {meant!r}?")


def _draw(ranges: Mapping[str, Range], random: Random) -> Parameters:
    """The order of the ranges decides which numbers a student gets, so it must never change."""
    return {name: each.draw(random) for name, each in ranges.items()}


class _Written(NamedTuple):
    section: Section
    ranges: Mapping[str, Range]
    trivial: set[str]  # Labels.
    may_be_trivial: bool


@dataclass
class _Author:
    exercise: Exercise
    source: Source
    definition: LoadedProblem | None
    done: dict[tuple[tuple[str, Fraction], ...], _Written] = field(
        default_factory=dict
    )  # The first and last.

    def original(self) -> _Written:
        written = self.written({})
        self.done[tuple((name, each.original) for name, each in written.ranges.items())] = written
        return written

    def redrawn(self, drawn: Parameters) -> _Written:
        key = tuple(drawn.items())
        if key not in self.done:
            try:
                written = self.written(drawn)
            except UsageError as error:  # These numbers are bad, where the original's were not.
                raise ParameterError(str(error)) from None
            self.done = dict([next(iter(self.done.items())), (key, written)])
        return self.done[key]

    def is_no_more_trivial(self, original: _Written, drawn: Parameters) -> bool:
        return self.redrawn(drawn).trivial <= original.trivial

    def written(self, drawn: Parameters) -> _Written:
        """Numbers are read in this order: the named ones, gamma, the model's, and each question's."""
        exercise = self.exercise
        letters: dict[str, str] = dict(exercise.notation.items())
        shared = Shared(self.definition, self._numbers(drawn), exercise.terminal, exercise.markup, letters)
        preface = Preface(exercise, self.source, shared)
        intro, shared.printed_names = preface.blocks(), preface.varied
        parts: dict[str, Part] = {}
        trivial = {}
        for i, question in enumerate(exercise.questions):
            label, place = question.label or str(i + 1), self.source.at("questions", i)
            if label.lower() in parts:
                raise place.error(f"two questions have the label {label!r}. Give this one another.")
            setting = AskContext(
                shared, question.ask, label, place, own_numbers(question, shared.numbers, label, place)
            )
            parts[label.lower()], trivial[label] = as_part(question, setting)
        first, *others = parts.values()
        return _Written(
            Section("", intro, [first._replace(notes=preface.notes()), *others]),
            shared.numbers.ranges,
            {label for label in trivial if trivial[label]},
            any(each is not None for each in trivial.values()),
        )

    def _numbers(self, drawn: Parameters) -> NumberReader:
        numbers = self.definition.numbers(drawn) if self.definition else NumberReader(drawn)
        numbers.define(self.exercise.numbers, self.source.at("numbers"))
        if self.exercise.gamma is not None:
            numbers.discount = numbers.share(self.exercise.gamma, "gamma", self.source.at("gamma"))
        elif self.definition:
            numbers.discount = self.definition.discount(numbers)
        numbers.check()
        return numbers

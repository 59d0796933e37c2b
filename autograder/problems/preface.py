"""What the handout says before the questions: the story, the model and its numbers."""

from collections.abc import Iterator
from contextlib import suppress

from autograder.base.errors import UsageError
from autograder.base.yaml_model import Source
from autograder.documents.content import Block, Text, tex
from autograder.problems import words
from autograder.problems.asks.base import joined
from autograder.problems.asks.estimates import LearnedModel
from autograder.problems.asks.given import Given
from autograder.problems.exercise import Exercise, Show
from autograder.problems.figures import pictures, tables
from autograder.problems.notation import in_notation
from autograder.problems.numbers import folded
from autograder.problems.problem import Dynamics
from autograder.problems.setting import Shared
from autograder.problems.statement import is_large, names, statement
from autograder.questions.algebra import symbol

_SUMMARISED = (
    "The MDP is too large to print, so the handout only summarises it. "
    "See that `intro` describes it, or set `show: table`."
)


class Preface:
    def __init__(self, exercise: Exercise, source: Source, shared: Shared) -> None:
        self.exercise, self.source, self.shared, self.numbers = exercise, source, shared, shared.numbers
        self.varied = self._varied()
        named = set(self.numbers.ranges)
        self.world = self._printed_world()
        self.unnamed_ranges = [name for name in self.numbers.ranges if name not in named]
        self.show = self._show()

    def _varied(self) -> list[str]:
        """The numbers that some question changes."""
        typed = (name for question in self.exercise.questions for name in question.varied_names())
        changed = set(map(folded, typed))
        return [name for name in dict.fromkeys([*self.numbers.names, "gamma"]) if name.casefold() in changed]

    def _printed_world(self) -> Dynamics | None:
        """With those numbers by name, where the model can be built on names."""
        if self.shared.definition is None:
            return None
        if self.varied:
            from reference.rational import variables

            with suppress(UsageError):
                return self.shared.definition.world(self.numbers.given(variables(self.varied)))
        return self.shared.world

    @property
    def _is_model_used(self) -> bool:
        questions = self.exercise.questions
        has_own = any(isinstance(each, Given) for each in questions)
        is_to_be_learned = any(isinstance(each, LearnedModel) for each in questions)
        return any(each.needs_model for each in questions) or (has_own and not is_to_be_learned)

    def _show(self) -> Show | None:
        """None leaves it to the model's size."""
        if self.exercise.show or self.world is None:
            return self.exercise.show
        # A grid's rules are its story, and so give nothing away.
        if any(each.asks_for_model for each in self.exercise.questions) and not self.world.rules:
            return "summary"
        return "all" if is_large(self.world) and self.unnamed_ranges else None

    @property
    def _is_summarised_for_size(self) -> bool:
        return self.world is not None and self.show is None and self._is_model_used and is_large(self.world)

    def notes(self) -> list[Text]:
        """For staff."""
        return [_SUMMARISED] if self._is_summarised_for_size else []

    def blocks(self) -> list[Block]:
        exercise, source = self.exercise, self.source
        ours = [*self._model(), *self._unprinted_numbers(), *self._usual_numbers()]
        return [
            *words.paragraphs(exercise.intro, self.numbers, source.at("intro"), exercise.markup),
            *pictures(exercise.figure, source),
            *tables(exercise.table, self.numbers, source, exercise.markup),
            *in_notation(ours, self.shared.notation),
        ]

    def _model(self) -> list[Block]:
        if self.world is None:
            ends = self.exercise.terminal
        elif self._is_model_used or self.exercise.show:
            return statement(self.world, self.show, self.exercise.figure is not None)
        else:
            ends = [s for s, actions in self.world.transitions.items() if not actions]
        return [f"Terminal, and worth 0: {names(ends)}."] if ends else []

    def _unprinted_numbers(self) -> Iterator[Text]:
        """A student must be told each number that is drawn for them, even where the model is left out."""
        is_left_out = self.show in ("none", "summary") or self._is_summarised_for_size
        definition = self.shared.definition
        if not (definition and is_left_out and any(each.needs_model for each in self.exercise.questions)):
            return
        if self.unnamed_ranges:
            raise self.source.at("show").error(
                f"{self.unnamed_ranges[0]} varies, but the handout leaves the model out, "
                "so students would not "
                "know it. Name it under 'numbers' and write {name} in 'intro', or set 'show: all'."
            )
        story = " ".join([self.exercise.intro, *(cell for row in self.exercise.table for cell in row)])
        told = words.names_in(story) | {*self.varied}
        drawn = [name for name in definition.spec.numbers if f"the number {name}" in self.numbers.ranges]
        if untold := [name for name in drawn if name not in told]:
            yield f"In this problem, {joined(map(self._equation, untold))}."

    def _equation(self, name: str) -> Text:
        return f"${symbol(name)} = {tex(self.numbers.value(name))}$"

    def _usual_numbers(self) -> Iterator[Text]:
        values = [self._equation(name) for name in self.varied if name != "gamma"]
        if self.numbers.discount is None:
            if values:
                yield f"Unless a question says otherwise, {joined(values)}."
            return
        discount = rf"discount is $\gamma = {tex(self.numbers.discount)}$"
        if self.varied:
            yield f"Unless a question says otherwise, {joined([f'the {discount}', *values])}."
        else:
            yield f"The {discount}."

"""What a question is posed in, and how it reads its own names and numbers."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from autograder.base.yaml_model import Source
from autograder.documents.content import Block, Text
from autograder.problems import words
from autograder.problems.load import LoadedProblem
from autograder.problems.numbers import NumberReader
from autograder.problems.problem import Dynamics, Problem, find_name
from autograder.problems.spec import OTHERWISE
from autograder.questions import Worked
from autograder.written.answers import Own
from reference.types import Number, QValues

OwnResult = Callable[[Own], Any]  # Finds a result in the student's own answer to an earlier question.


class Earlier(NamedTuple):
    label: str
    find: OwnResult


@dataclass
class Shared:
    """By all the questions of one exercise, with one draw of its numbers."""

    definition: LoadedProblem | None
    numbers: NumberReader
    terminal: Sequence[str]  # With no problem.
    markup: bool
    notation: Mapping[str, str]
    earlier: dict[Hashable, Earlier] = field(default_factory=dict)
    printed_names: Sequence[str] = ()  # The numbers that the handout calls by name.
    number_answers: dict[str, Number] = field(default_factory=dict)  # By label.

    @cached_property
    def world(self) -> Dynamics:
        assert self.definition
        return self.definition.world(self.numbers)


@dataclass
class AskContext:
    shared: Shared
    ask: str
    label: str
    place: Source
    changed: Mapping[str, Number]  # The numbers, gamma among them, that this question sets for itself.

    @cached_property
    def numbers(self) -> NumberReader:
        return self.shared.numbers.given(self.changed)

    @property
    def gamma(self) -> Number:
        if self.numbers.discount is None:
            raise self.place.error("this question needs a discount. Put 'gamma: 0.9' beside 'questions'.")
        return self.numbers.discount

    @property
    def has_problem(self) -> bool:
        return self.shared.definition is not None

    @property
    def definition(self) -> LoadedProblem:
        if self.shared.definition is None:
            raise self.place.error(f"{self.ask} needs an MDP. Put a 'problem' beside 'questions'.")
        return self.shared.definition

    @cached_property
    def world(self) -> Dynamics:
        definition = self.definition
        return definition.world(self.numbers) if self.changed else self.shared.world

    @cached_property
    def problem(self) -> Problem:
        return Problem(self.definition.title, self.world, self.gamma, self.definition.source)

    @property
    def value_symbol(self) -> str:
        return self.shared.notation.get("V", "V")

    def stated(self, variables: Iterable[str]) -> dict[str, Number]:
        """The numbers that a student may type by name in a formula, since the handout gives their values."""
        names = {*self.shared.printed_names, "gamma"} - set(variables)
        return {name: self.numbers.value(name) for name in self.numbers.names if name in names}

    def number(self, text: str, what: str, *steps: str | int) -> Number:
        return self.numbers.read(text, f"{what} in question {self.label}", self.place.at(*steps))

    def share(self, text: str, key: str) -> Number:
        """A number from 0 to 1."""
        return self.numbers.share(text, f"{key} in question {self.label}", self.place.at(key))

    def live_state(self, typed: str, live: Iterable[str], *steps: str | int) -> str:
        return find_name(typed, live, "state with actions called", self.place.at(*steps))

    def action(self, typed: str, s: str, actions: Iterable[str], *steps: str | int) -> str:
        return find_name(typed, actions, f"action in state {s!r} called", self.place.at(*steps))

    def values(self, typed: Mapping[str, str], live: Sequence[str]) -> dict[str, Number]:
        """What the key `values` gives."""
        found: dict[str, Number] = {}
        for name, states in _meant(typed, live, lambda name: self.live_state(name, live, "values", name)):
            what = f"the value of {_called(name, states)}"
            found |= dict.fromkeys(states, self.number(typed[name], what, "values", name))
        return found

    def action_values(
        self, typed: Mapping[str, Mapping[str, str]], legal: Mapping[str, Sequence[str]], key: str
    ) -> QValues:
        """What `key` gives, for every state with actions. What it leaves out is 0."""
        Q: QValues = {s: dict.fromkeys(legal[s], Fraction(0)) for s in legal if legal[s]}

        def fill(name: str, states: Sequence[str]) -> None:
            row, state = typed[name], _called(name, states)
            offered = list(dict.fromkeys(a for s in states for a in Q[s]))
            for action, actions in _meant(
                row, offered, lambda a: self.action(a, state, offered, key, name, a)
            ):
                what = f"{key.upper()}({state}, {_called(action, actions)})"
                x = self.number(row[action], what, key, name, action)
                for s in states:
                    Q[s] |= {a: x for a in actions if a in Q[s]}

        for name, states in _meant(typed, list(Q), lambda name: self.live_state(name, Q, key, name)):
            fill(name, states)
        return Q

    def words(self, typed: str, *steps: str | int) -> list[Text]:
        return words.paragraphs(typed, self.numbers, self.place.at(*steps), self.shared.markup)

    def filled(self, typed: str, *steps: str | int) -> str:
        return words.filled(typed, self.numbers, self.place.at(*steps), self.shared.markup)

    def offer(self, result: Hashable, within: Callable[[Any], Any] = lambda answer: answer) -> None:
        """Lets later questions on the same numbers follow from this answer, or from a piece `within` it."""
        label = self.label
        self.shared.earlier[self._key(result)] = Earlier(label, lambda own: within(own.part(label)))

    def earlier(self, result: Hashable) -> Earlier | None:
        return self.shared.earlier.get(self._key(result))

    def own(self, result: Hashable) -> OwnResult | None:
        return found.find if (found := self.earlier(result)) else None

    def _key(self, result: Hashable) -> Hashable:
        numbers = self.numbers
        return (
            result,
            numbers.discount,
            tuple(numbers.value(name) for name in numbers.names if name != "gamma"),
        )


def _meant(
    typed: Iterable[str], known: Sequence[str], find: Callable[[str], str]
) -> list[tuple[str, list[str]]]:
    """Each typed name, with the one that it means; or `otherwise`, with all that are left."""
    found = {name: find(name) for name in typed if name != OTHERWISE or name in known}
    rest = [name for name in known if name not in found.values()]
    return [(name, [found[name]] if name in found else rest) for name in typed]


def _called(typed: str, meant: Sequence[str]) -> str:
    return typed if typed == OTHERWISE else meant[0]


class Posed(NamedTuple):
    prompt: Sequence[Block]
    worked: Worked
    is_trivial: bool | None = None  # Where it can be told. A variant may be so only if the original is.

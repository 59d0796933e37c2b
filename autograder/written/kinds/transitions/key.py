"""Transitions or rewards in the key."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from autograder.documents.content import Block, Space, Tabular, Text
from autograder.written.kinds.number.key import NumberAnswer
from autograder.written.marking.answer import AnswerForm, AnswerTraits, Rule, Typed
from autograder.written.marking.cells import Ruled, SingleValue
from autograder.written.marking.effort import ByPlace, Place
from autograder.written.marking.model import Carry
from autograder.written.marking.spelling import exact_tex, exact_text, label, label_text, labels
from autograder.written.reading.lines import divided
from autograder.written.reading.model import Reading


@dataclass(frozen=True)
class TransitionsAnswer(Ruled):
    """A number for each (s, a, s'), typed one to a line. What is not listed is 0.

    It is the edge list of an MDP's graph. Marked by the entry; each entry too many counts against it.
    """

    entries: Mapping[Place, Any]  # By (s, a, s').
    states: Sequence[Any]
    actions: Sequence[Any]
    quantity: str = "probability"  # Or "reward". Only probabilities add up over parallel edges.
    aliases: Mapping[str, Any] = field(default_factory=dict)  # Other names for a state or an action.
    ignored: Collection[tuple[Any, Any, Any]] = ()  # Neither right nor wrong, as a terminal's self-loop.
    places: int = 2
    rule: Rule | None = None  # Returns the shape of `entries`.
    mistakes: Sequence[str] = ()

    def form(self) -> AnswerForm:
        return {
            "kind": "transitions",
            "states": labels(self.states),
            "actions": labels(self.actions),
            "aliases": {word: label(name) for word, name in self.aliases.items()},
            "quantity": self.quantity,
            "places": self.places,
        }

    def own(self) -> ByPlace:
        return {edge: value for edge, value in self.entries.items() if value}

    def typed(self) -> Typed:
        rows = [[*labels(edge), exact_text(value)] for edge, value in self.own().items()]
        has_awkward_name = divided(labels([*self.states, *self.actions]))
        return [row if has_awkward_name else ", ".join(row) for row in rows] or "none"

    def json(self) -> Any:
        nested: dict[str, Any] = {}
        for (s, a, s2), value in self.own().items():
            nested.setdefault(label(s), {}).setdefault(label(a), {})[label(s2)] = NumberAnswer(value).json()
        return nested

    def shown(self) -> Sequence[Block]:
        outcomes: dict[tuple[Any, Any], list[Text]] = {}
        for (s, a, s2), value in self.own().items():
            outcomes.setdefault((s, a), []).append(f"{label_text(s2)}: ${exact_tex(value)}$")
        rows = [[label_text(s), label_text(a), ";  ".join(each)] for (s, a), each in outcomes.items()]
        header = ["$s$", "$a$", f"$s'$: {self.quantity}"]
        return [Tabular(header, rows, "Every other entry is 0.", row_headers=2)]

    def blank(self) -> Sequence[Block]:
        return [Space(5)]

    def features(self) -> AnswerTraits:
        return AnswerTraits(list(self.own().values()))

    def stands_blank(self) -> Reading:
        """A list of each entry that is not 0 is rightly left blank when there are none."""
        return Reading() if self.own() else Reading({}, "no entries")

    def by_place(self) -> Mapping[Place, SingleValue]:
        return {edge: self.cell_at(edge) for edge in self.own()}

    def cell_at(self, place: Place) -> SingleValue:
        return NumberAnswer(self.entries.get(place) or 0, self.places)

    def marked_places(self, typed: ByPlace) -> Collection[Place]:
        return list(dict.fromkeys([*self.own(), *typed]))

    def placed(self, value: Any) -> ByPlace:
        return {edge: number for edge, number in value.items() if number}

    def readings(self, reading: Reading) -> Mapping[Place, Reading]:
        states, actions = (dict(zip(labels(names), names)) for names in (self.states, self.actions))
        edges = {
            (states[s], actions[a], states[s2]): x for (s, a, s2), x in reading.value.items() if x.number
        }
        return {
            edge: Reading(x)
            for edge, x in edges.items()
            if edge not in self.ignored or self.entries.get(edge)
        }

    def value_of(self, typed: ByPlace, carry: Carry) -> Any:
        """What is not listed is 0, so the key fills in nothing."""
        carry = carry._replace(lean=0)
        values = {
            edge: self.cell_at(edge).carried_value(x, carry) if self.entries.get(edge) else x.number
            for edge, x in typed.items()
        }
        return values or self.own()

"""A choice in the key."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from autograder.documents.content import Block
from autograder.written.marking.answer import AnswerForm, AnswerTraits, Rule
from autograder.written.marking.cells import Ruled, SingleValue
from autograder.written.marking.model import Carry, Context
from autograder.written.marking.spelling import label, label_text, labels


def options_form(kind: str, options: Iterable[Any], aliases: Mapping[str, Any]) -> AnswerForm:
    spellings = {word: label(option) for word, option in aliases.items()}
    return {"kind": kind, "options": labels(options), "aliases": spellings}


@dataclass(frozen=True)
class Choice(SingleValue, Ruled):
    """One of the options. Where several are `right`, any of them will do."""

    options: Sequence[Any]  # Short, since they are typed. A start that fits only one option is enough.
    right: Sequence[Any]
    aliases: Mapping[str, Any] = field(default_factory=dict)  # Other words for an option.
    rule: Rule | None = None  # Gives the options that are right.
    mistakes: Sequence[str] = ()

    def form(self) -> AnswerForm:
        return options_form("choice", self.options, self.aliases)

    def typed(self) -> str:
        return label(self.right[0])

    def json(self) -> Any:
        return self.typed() if len(self.right) == 1 else labels(self.right)

    def shown(self) -> Sequence[Block]:
        return [" or ".join(map(label_text, self.right))]

    def blank(self) -> Sequence[Block]:
        return ["Choose one: " + " / ".join(map(label_text, self.options))]

    def own(self) -> Any:
        return self.right[0]

    def features(self) -> AnswerTraits:
        return AnswerTraits(ties=1 if len(self.right) > 1 else 0)

    def accepts(self, given: Sequence[str], context: Context) -> bool:
        return self.agrees(given, self.right)

    def agrees(self, given: Sequence[str], value: Any) -> bool:
        return set(given) <= set(labels(value))

    def differs(self, value: Any) -> bool:
        return not any(option in self.right for option in value)

    def carried_value(self, given: Sequence[str], carry: Carry) -> Any:
        return next(option for option in self.options if label(option) in given)

    def takes_no_choice(self) -> bool:
        return len(self.right) == len(self.options)

    def described(self, given: Sequence[str]) -> str:
        return ", ".join(given)

    def correction(self, given: Sequence[str]) -> str:
        if self.described(given) == self.typed():  # Only a policy that is judged by its values says this.
            return "is the key's action, but the rest of your policy does not let it earn its value"
        return super().correction(given)


def yes_no(yes: bool, options: tuple[str, str] = ("yes", "no"), claim: str = "") -> Choice:
    """Also for ("true", "false"): either pair of words is read. So is a `claim`, with or without `not`."""
    aliases = {"yes": options[0], "true": options[0], "no": options[1], "false": options[1]}
    aliases |= {"not yet": options[1]}
    aliases |= {claim: options[0], f"not {claim}": options[1]} if claim else {}
    return Choice(options, [options[0] if yes else options[1]], aliases)

"""A set in the key."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from autograder.documents.content import Block
from autograder.written.kinds.choice.key import options_form
from autograder.written.marking.answer import AnswerForm, Rule, Typed
from autograder.written.marking.cells import Ruled, SingleValue
from autograder.written.marking.model import Carry, Context, Mark
from autograder.written.marking.spelling import label, label_text, labels, typed_names
from autograder.written.reading.model import Reading


@dataclass(frozen=True)
class Selection(SingleValue, Ruled):
    """A set, marked whole unless `partial`. The empty set is typed `none`; a blank is no answer."""

    options: Sequence[Any]  # Pairs such as (3, "down") are fine.
    right: Collection[Any]
    rule: Rule | None = None
    mistakes: Sequence[str] = ()
    aliases: Mapping[str, Any] = field(default_factory=dict)  # Other words for an option.
    partial: bool = (
        False  # The share of right options ticked, less that of wrong ones: a guess gains nothing.
    )

    def form(self) -> AnswerForm:
        return options_form("set", self.options, self.aliases)

    def own(self) -> list[Any]:
        return [option for option in self.options if option in self.right]

    def typed(self) -> Typed:
        return typed_names(self.own(), self.options)

    def json(self) -> list[str]:
        return labels(self.own())

    def shown(self) -> Sequence[Block]:
        return [", ".join(map(label_text, self.own())) or "None."]

    def accepts(self, given: Sequence[str], context: Context) -> bool:
        return self.agrees(given, self.right)

    def agrees(self, given: Sequence[str], value: Any) -> bool:
        return set(given) == set(labels(value))

    def differs(self, value: Any) -> bool:
        return set(value) != set(self.right)

    def carried_value(self, given: Sequence[str], carry: Carry) -> list[Any]:
        return [option for option in self.options if label(option) in given]

    def described(self, given: Sequence[str]) -> str:
        return ", ".join(given) or "none"

    def correction(self, given: Sequence[str]) -> str:
        return f"is not right; the key has {self.described(self.json())}"

    def is_given(self, reading: Reading, context: Context) -> bool:
        """Advice on some options is for all who tick them."""
        return set(self.json()) <= set(reading.value) if self.right else not reading.value

    def judge(self, reading: Reading, context: Context) -> Mark:
        mark = super().judge(reading, context)
        right, ticked = set(self.json()), set(reading.value)
        wrong = set(labels(self.options)) - right
        # Where all or none are right, any share would pay for ticking at random.
        if mark.credit == 1 or not (self.partial and right and wrong):
            return mark
        credit = Fraction(len(ticked & right), len(right)) - Fraction(len(ticked & wrong), len(wrong))
        rule = "It earns the share of right options that you ticked, less the share of wrong ones."
        return mark._replace(credit=max(credit, Fraction(0)), remarks=(*mark.remarks, rule))

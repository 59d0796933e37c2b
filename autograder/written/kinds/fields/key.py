"""Several named answers in the key."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from autograder.documents.content import Block, Math, literal
from autograder.written.marking.answer import AnswerForm, Typed, WrittenAnswer
from autograder.written.marking.model import Carry, Context, Mark
from autograder.written.reading.model import Reading


@dataclass(frozen=True)
class Fields(WrittenAnswer):
    """Several named answers in one part, which share its points by weight (1 unless given)."""

    fields: Mapping[str, WrittenAnswer]
    weights: Mapping[str, int] = field(default_factory=dict)
    aliases: Mapping[str, str] = field(default_factory=dict)  # Other names for a field.

    def form(self) -> AnswerForm:
        forms = {name: answer.form() for name, answer in self.fields.items()}
        return {"kind": "fields", "fields": forms, "aliases": dict(self.aliases)}

    def typed(self) -> Typed:
        return {name: answer.typed() for name, answer in self.fields.items()}

    def json(self) -> Any:
        return {name: answer.json() for name, answer in self.fields.items()}

    def own(self) -> Any:
        return {name: answer.own() for name, answer in self.fields.items()}

    def shown(self) -> Sequence[Block]:
        return [block for name, answer in self.fields.items() for block in _named(name, answer.shown())]

    def blank(self) -> Sequence[Block]:
        return [block for name, answer in self.fields.items() for block in _named(name, answer.blank())]

    def pieces(self) -> Iterator[WrittenAnswer]:
        yield self
        for answer in self.fields.values():
            yield from answer.pieces()

    def carried(self, reading: Reading, carry: Carry) -> Any:
        if reading.value is None:
            return self.own()
        return {name: answer.carried(reading.value[name], carry) for name, answer in self.fields.items()}

    def judge(self, reading: Reading, context: Context) -> Mark:
        typed = {
            name: answer.stands_blank() if reading.value[name] == Reading() else reading.value[name]
            for name, answer in self.fields.items()
        }
        marks = {name: answer.mark(typed[name], context) for name, answer in self.fields.items()}
        weights = {name: self.weights.get(name, 1) for name in marks}
        earned = sum((weights[name] * each.credit for name, each in marks.items()), Fraction(0))
        unread = [f"{name}: {each.shown}." for name, each in typed.items() if each.value is None]
        return Mark(
            earned / sum(weights.values()),
            (*(f"{name}: {remark}" for name, each in marks.items() for remark in each.remarks), *unread),
            tuple(dict.fromkeys(name for each in marks.values() for name in each.mistakes)),
            any(each.undecided for each in marks.values()),
        )


def _named(name: str, blocks: Sequence[Block]) -> Sequence[Block]:
    """Words, or a formula of one line, stand beside the name."""
    title, first = f"**{literal(name)}:**", blocks[0] if blocks else None
    if isinstance(first, Math) and "\\\\" not in first.latex:
        first = f"${first.latex}$"
    return [f"{title} {first}", *blocks[1:]] if isinstance(first, str) else [title, *blocks]

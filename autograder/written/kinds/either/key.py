"""An answer with several accepted readings in the key."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from autograder.documents.content import Block
from autograder.written.marking.answer import AnswerForm, Typed, WrittenAnswer
from autograder.written.marking.model import Carry, Context, Mark
from autograder.written.reading.model import Reading


@dataclass(frozen=True)
class Either(WrittenAnswer):
    """The best mark under any one reading: other traces of one table, or a number for an equation."""

    readings: Mapping[
        str, WrittenAnswer
    ]  # By a name for feedback, as "a warm start". The first is the key's.

    @property
    def first(self) -> WrittenAnswer:
        return next(iter(self.readings.values()))

    def form(self) -> AnswerForm:
        forms = [answer.form() for answer in self.readings.values()]
        distinct = [form for i, form in enumerate(forms) if form not in forms[:i]]
        return {"kind": "either", "forms": distinct} if distinct[1:] else forms[0]

    def typed(self) -> Typed:
        return self.first.typed()

    def json(self) -> Any:
        return self.first.json()

    def own(self) -> Any:
        return self.first.own()

    def shown(self) -> Sequence[Block]:
        return self.first.shown()

    def blank(self) -> Sequence[Block]:
        return self.first.blank()

    def stated(self) -> Sequence[Block]:
        return self.first.stated()

    def pieces(self) -> Iterator[WrittenAnswer]:
        yield self
        yield from self.first.pieces()

    def _readings(self, reading: Reading) -> Iterator[tuple[str, WrittenAnswer, Reading]]:
        has_several = self.form()["kind"] == "either" and reading.value is not None
        for name, each in self.readings.items():
            yield (
                name,
                each,
                next(r for form, r in reading.value if form == each.form()) if has_several else reading,
            )

    def carried(self, reading: Reading, carry: Carry) -> Any:
        _, first, its_reading = next(self._readings(reading))
        return first.carried(its_reading, carry)

    def judge(self, reading: Reading, context: Context) -> Mark:
        marks = [
            (name, each.mark(its, context))
            for name, each, its in self._readings(reading)
            if its.value is not None
        ]
        name, best = max(
            marks, key=lambda pair: (pair[1].credit, bool(pair[1].mistakes) or not pair[1].remarks)
        )
        if name == next(iter(self.readings)):
            return best
        return best._replace(remarks=(f"Marked as: {name}.", *best.remarks))

"""A policy on the integers in the key. Many are right, so each is put to a test."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from autograder.documents.content import Block, Items, Space
from autograder.written.kinds.choice.key import options_form
from autograder.written.marking.answer import AnswerForm, WrittenAnswer
from autograder.written.marking.model import Context, Mark, whole_mark
from autograder.written.marking.spelling import label_text, labels
from autograder.written.reading.model import Reading


class Tails(NamedTuple):
    """A policy on all the integers: a table from `first` on, and one action for each side of it."""

    below: Any
    first: int
    table: Sequence[Any]  # None at a terminal.
    above: Any

    @property
    def last(self) -> int:
        return self.first + len(self.table) - 1

    def action(self, s: int) -> Any:
        return self.below if s < self.first else self.above if s > self.last else self.table[s - self.first]


@dataclass(frozen=True)
class IntegerPolicy(WrittenAnswer):
    """Typed as cases such as `s < 6: R`, and marked whole."""

    example: Tails
    actions: Sequence[Any]
    accepts: Callable[[Tails], bool]
    terminals: Sequence[int] = ()
    aliases: Mapping[str, Any] = field(default_factory=dict)

    def form(self) -> AnswerForm:
        return options_form("integer policy", self.actions, self.aliases) | {
            "terminals": list(self.terminals)
        }

    def typed(self) -> dict[str, str]:
        policy = self.example
        table = {f"s = {s}": a for s, a in enumerate(policy.table, policy.first) if s not in self.terminals}
        cases = {f"s < {policy.first}": policy.below, **table, f"s > {policy.last}": policy.above}
        return dict(zip(cases, labels(cases.values())))

    def shown(self) -> Sequence[Block]:
        return [Items([f"${case}$: {label_text(a)}" for case, a in self.typed().items()])]

    def blank(self) -> Sequence[Block]:
        return [Space(3)]

    def judge(self, reading: Reading, context: Context) -> Mark:
        actions = dict(zip(labels(self.actions), self.actions))
        below, first, table, above = reading.value
        policy = Tails(actions[below], first, tuple(map(actions.get, table)), actions[above])
        return whole_mark(self.accepts(policy), ", ".join(map(": ".join, self.typed().items())), context)

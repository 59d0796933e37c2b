"""A policy in the key."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from autograder.documents import content
from autograder.documents.content import Block, Tabular, Text
from autograder.written.kinds.choice.key import Choice, options_form
from autograder.written.kinds.selection.key import Selection
from autograder.written.kinds.table.drawing import CellLayout, as_grid, fits, layout_form, left_blank
from autograder.written.marking.answer import AnswerForm, AnswerTraits, Rule, Typed
from autograder.written.marking.cells import Ruled, SingleValue
from autograder.written.marking.effort import ByPlace, Place, is_one_value_throughout
from autograder.written.marking.model import Context, Mark
from autograder.written.marking.spelling import label, label_text, labels, typed_names
from autograder.written.reading.model import Reading
from autograder.written.reading.names import Names


@dataclass(frozen=True)
class PolicyAnswer(Ruled):
    """An action for each state of `best`, marked by the state. Any tied action will do unless `every` is set.

    Where being greedy is not enough, `right_at` judges instead: given a student's {state: action}, with
    the key's action in each blank, it returns the states where that policy has the value that was asked for.
    """

    best: Mapping[Any, Sequence[Any]]  # The first actions together must make a right policy.
    actions: Sequence[Any]
    every: bool = False
    right_at: Callable[[Mapping[Any, Any]], Collection[Any]] | None = None
    aliases: Mapping[str, Any] = field(default_factory=dict)
    rule: Rule | None = None  # Returns the shape of `best`.
    mistakes: Sequence[str] = ()
    forced: Collection[Any] = ()  # States with one action, which neither earn nor cost.
    layout: CellLayout = ()
    legal: Mapping[Any, Sequence[Any]] = field(default_factory=dict)  # The actions that the form offers.

    def form(self) -> AnswerForm:
        headings = {"corner": "$s$", "headings": {"": r"$\pi(s)$"}}
        cell = options_form("actions", self.actions, self.aliases) | {"every": self.every}
        cells = dict.fromkeys(labels(self.best), cell)
        return {"kind": "row", "cells": cells} | headings | layout_form(self.layout, self.forced, self.legal)

    def typed(self) -> Typed:
        return {
            label(s): typed_names(tied if self.every else tied[:1], self.actions)
            for s, tied in self.best.items()
        }

    def json(self) -> dict[str, list[str]]:
        return {label(s): labels(tied) for s, tied in self.best.items()}

    def own(self) -> dict[Any, Any]:
        return {s: tied[0] for s, tied in self.best.items()}

    def shown(self) -> Sequence[Block]:
        if fits(self.layout, self.best):
            return [as_grid(self.layout, self.best, self._pointing)]
        return [self._row([self._named(tied) for tied in self.best.values()])]

    def blank(self) -> Sequence[Block]:
        if fits(self.layout, self.best):
            return [as_grid(self.layout, self.best, left_blank)]
        return [self._row([None] * len(self.best))]

    def _named(self, tied: Sequence[Any]) -> Text:
        return (", " if self.every else " or ").join(map(label_text, tied))

    def _pointing(self, square: content.Square, tied: Sequence[Any]) -> content.Square:
        ways: Mapping[str, Any] = Names.of(options_form("actions", self.actions, self.aliases)).directions()
        others = [a for a in tied if label(a) not in ways]
        return square._replace(arrows=[ways[a] for a in labels(tied) if a in ways], value=self._named(others))

    def _row(self, cells: Sequence[Text | None]) -> Tabular:
        return Tabular(["$s$", *map(label_text, self.best)], [[r"$\pi(s)$", *cells]])

    def features(self) -> AnswerTraits:
        everywhere = [a for a in self.actions if all(a in tied for tied in self.best.values())]
        ties = sum(1 for tied in self.best.values() if len(tied) > 1)
        return AnswerTraits(ties=ties, has_one_action=len(self.best) > 1 and bool(everywhere))

    @cached_property
    def _by_place(self) -> dict[Place, SingleValue]:
        kind = Selection if self.every else Choice
        return {(s,): kind(self.actions, tied) for s, tied in self.best.items()}

    def by_place(self) -> Mapping[Place, SingleValue]:
        return self._by_place

    def marked_places(self, typed: ByPlace) -> Collection[Place]:
        """Without the states that offer no choice, unless there are no others."""
        return [(s,) for s in self.best if s not in self.forced] or self._by_place

    def placed(self, value: Any) -> ByPlace:
        return {(s,): tied for s, tied in value.items()}

    def from_places(self, values: ByPlace) -> Any:
        return {s: a[0] if self.every else a for (s,), a in values.items()}

    def readings(self, reading: Reading) -> Mapping[Place, Reading]:
        return {(s,): reading.value[label(s)] for (s,) in self.marked_places({})}

    def is_filler(self, typed: ByPlace, wrong: Collection[Place]) -> bool:
        return is_one_value_throughout(typed, wrong)

    def right_places(self, typed: ByPlace, context: Context) -> set[Place]:
        if self.right_at is None:
            return super().right_places(typed, context)
        right, actions = set(typed), dict(zip(labels(self.actions), self.actions))
        for i in range(
            max(map(len, typed.values()), default=0)
        ):  # Each action that was offered must be right.
            policy = self.own() | {s: actions[offered[i % len(offered)]] for (s,), offered in typed.items()}
            right &= {(s,) for s in self.right_at(policy)}
        return right

    def judge(self, reading: Reading, context: Context) -> Mark:
        mark, typed = super().judge(reading, context), self.typed_cells(reading)
        if self.right_at is None or mark.credit == 1 or self.right_places(typed, context) == typed.keys():
            return mark
        why = "A policy is judged by the values that following it earns, not by one look-ahead."
        return mark._replace(remarks=(*mark.remarks, why))

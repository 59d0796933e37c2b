"""A counterexample in the key. Many are right, so each is put to a test."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from autograder.documents.content import Block, Space, Tabular, exact, tex
from autograder.written.marking.answer import AnswerForm, Typed, WrittenAnswer
from autograder.written.marking.model import Context, Mark
from autograder.written.marking.spelling import exact_text, label_text, labels
from autograder.written.reading.model import Reading
from reference.mdp import MDP, MDPError


@dataclass(frozen=True)
class Counterexample(WrittenAnswer):
    """An MDP of the student's own, of at most 12 states, typed as `gamma` and a list of transitions."""

    example: MDP
    # Whether it refutes the claim, and why or why not. None is undecided, which goes to staff.
    verify: Callable[[MDP], tuple[bool | None, str]]

    def form(self) -> AnswerForm:
        return {"kind": "mdp"}

    def _rows(self) -> list[tuple[Any, ...]]:
        T = self.example.transitions
        return [(s, a, s2, p, r) for s in T for a in T[s] for p, s2, r in T[s][a]]

    def typed(self) -> Typed:
        lines = [", ".join([*labels(row[:3]), *map(exact_text, row[3:])]) for row in self._rows()]
        return {"gamma": exact(self.example.gamma), "transitions": lines}

    def shown(self) -> Sequence[Block]:
        rows = [[*map(label_text, row[:3]), *(f"${tex(x)}$" for x in row[3:])] for row in self._rows()]
        caption = rf"For example, with $\gamma = {tex(self.example.gamma)}$."
        return [Tabular(["$s$", "$a$", "$s'$", "$T$", "$R$"], rows, caption, row_headers=3)]

    def blank(self) -> Sequence[Block]:
        return [Space(5)]

    def judge(self, reading: Reading, context: Context) -> Mark:
        try:
            refutes, why = self.verify(MDP(*reading.value))
        except MDPError as error:
            refutes, why = None, f"We could not solve this MDP: {error}."
        return Mark(Fraction(1 if refutes else 0), (why,) if why else (), undecided=refutes is None)

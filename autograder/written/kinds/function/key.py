"""A function in the key."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from autograder.documents.content import Block, Code
from autograder.written.marking.answer import AnswerForm, WrittenAnswer
from autograder.written.marking.model import Context, Mark
from autograder.written.reading.model import Reading


class FunctionCase(NamedTuple):
    arguments: tuple[Any, ...]  # Plain data, with floats for numbers.
    accepts: Callable[[Any], bool]  # Gets any plain data at all. If it raises, the result is wrong.
    about: str = ""  # What the case tests, for feedback: "a long chain".


@dataclass(frozen=True)
class CodeAnswer(WrittenAnswer):
    """A function in solution.py, run in the sandbox and marked whole."""

    name: str
    parameters: Sequence[str]
    doc: str  # The starter's docstring: what arrives, and what to return.
    source: str  # A right definition, from `def` on.
    calls: Callable[[], Sequence[FunctionCase]]  # Called only to grade. Smallest first.
    seconds: float = 2.0  # CPU time for one call.

    def form(self) -> AnswerForm:
        return {"kind": "function", "name": self.name, "parameters": list(self.parameters), "doc": self.doc}

    def typed(self) -> str:
        return self.source

    def shown(self) -> Sequence[Block]:
        return [Code(self.source, "python")]

    def stated(self) -> Sequence[Block]:
        """What it gets and gives, as its starter says."""
        words = " ".join(self.doc.split())
        doc = textwrap.fill(f'"""{words}"""', 80, initial_indent="    ", subsequent_indent="    ")
        return [Code(f"def {self.name}({', '.join(self.parameters)}):\n{doc}", "python")]

    def blank(self) -> Sequence[Block]:
        return ()

    def judge(self, reading: Reading, context: Context) -> Mark:
        raise TypeError(f"{self.name} is marked by running it, so it must be a part of its own")

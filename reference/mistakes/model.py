"""How a mistake is declared."""

import math
from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any

from reference.mistakes.variation import Steps, reach, vary

ARRAYS = "arrays"  # In place of a function's name: any that has numbered states and actions.


class Form:
    """One way to write a mistake: replacements for steps of the reference, by name.

    It applies to every function that uses one of those steps, or `only` to those listed.
    """

    shows_below = math.inf  # It changes nothing unless some value is lower than this.

    def __init__(self, only: Collection[str] = (), **replacements: Callable[..., Any]) -> None:
        self.only, self.replacements = only, replacements

    @cached_property
    def steps(self) -> Steps:
        """The reference's functions, as they run with this mistake in them."""
        return vary(self.replacements)

    def applies_to(self, function: str) -> bool:
        if self.only:
            return function in self.only
        return function != ARRAYS and not reach(function).isdisjoint(self.replacements)


class Mistake:
    """`what` says what went wrong, and `question` points to the fix without giving it."""

    def __init__(self, name: str, what: str, question: str, *forms: Form, costs_marks: bool = True) -> None:
        self.name, self.what, self.question, self.forms = name, what, question, forms
        self.costs_marks = costs_marks

    @property
    def advice(self) -> str:
        return f"{self.what} {self.question}"

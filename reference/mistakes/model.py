"""How a mistake is declared."""

import copy
import math
from collections.abc import Collection, Mapping
from functools import cached_property

from reference.mistakes.variation import STEPS, Layer, Step, Steps, Within, reach

ARRAYS = "arrays"  # In place of a function: any that has numbered states and actions.


class Form:
    """One way to write a mistake: replacements for steps of the reference.

    It applies to every function that is built on one of those steps, or `only` to those listed.
    """

    shows_below = math.inf  # It changes nothing unless some value is lower than this.
    stops_at = 0.0  # A tolerance of its own: what it returns is known only to about this.
    slowness = 1  # How many times more rounds than usual its loops may need, and still end.
    is_placeholder = False  # It computes nothing, as an untouched starter does.
    picks_cases = True  # Cases are chosen so as to expose it.
    needs = ""  # The role of an argument without which it cannot be made.
    parts: frozenset[Step] = frozenset()  # If any are given, it is made only inside these.

    def __init__(self, only: Collection[Step | str] = (), **by_name: Step) -> None:
        self.only = [STEPS[f] if isinstance(f, str) and f != ARRAYS else f for f in only]
        self.replacements = {STEPS[name]: step for name, step in by_name.items()}

    @classmethod
    def replacing(cls, replacements: Mapping[Step, Step], only: Collection[Step | str] = ()) -> "Form":
        """For any steps at all, given as the functions themselves."""
        form = cls(only)
        form.replacements = dict(replacements)
        return form

    def inside(self, *parts: Step) -> "Form":
        form = copy.copy(self)
        form.parts = frozenset(parts)
        vars(form).pop("steps", None)
        return form

    @property
    def layer(self) -> Layer:
        return Within(self.parts, self.replacements) if self.parts else self.replacements

    @cached_property
    def wraps(self) -> bool:
        """Whether it calls a step that it replaces, and so can lie over another form of that step."""
        return any(old in reach(new) for old, new in self.replacements.items())

    @cached_property
    def steps(self) -> Steps:
        """Any definition, as it runs with this mistake in it."""
        return Steps(self.layer)

    def applies_to(self, function: Step | str) -> bool:
        if self.only:
            return function in self.only
        return callable(function) and not reach(function).isdisjoint(self.replacements)


def placeholder(form: Form) -> Form:
    form.is_placeholder = True
    return form


def on_the_same_cases(form: Form) -> Form:
    """For a form that the cases catch already. Adding it then changes no assignment's cases."""
    form.picks_cases = False
    return form


def in_arrays(**by_name: Step) -> Form:
    """Seen only in work on Gym's tables. Elsewhere it would cost time, and name nothing."""
    return on_the_same_cases(Form([ARRAYS], **by_name))


def needing(role: str, form: Form) -> Form:
    form.needs = role
    return form


class Mistake:
    """`what` says what went wrong, and `question` points to the fix without giving it.

    A `slip` leaves the idea intact, and costs less than a wrong idea. One that is made `in_a_call` needs a
    helper to call. One with no forms is named by what the student's code did, not by predicting its numbers.
    """

    def __init__(
        self,
        name: str,
        what: str,
        question: str,
        *forms: Form,
        slip: bool = False,
        in_a_call: bool = False,
        costs_marks: bool = True,
    ) -> None:
        self.name, self.what, self.question, self.forms = name, what, question, forms
        self.size = "slip" if slip else "wrong-idea"
        self.in_a_call, self.costs_marks = in_a_call, costs_marks

    def also(self, *forms: Form) -> None:
        """The same mistake, as it is made in further algorithms."""
        self.forms += forms

    @property
    def advice(self) -> str:
        return f"{self.what} {self.question}"

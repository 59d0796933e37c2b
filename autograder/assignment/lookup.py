"""From what a user typed to an assignment."""

from fractions import Fraction

from autograder.assignment.model import Assignment, SheetUse
from autograder.errors import UsageError

PUBLIC_SEED = "public"
SHEETS = ("chocolate", "shaping", "samples", "campus", "racing")
BUILT_IN = ("coding", *SHEETS)


def built_in(name: str) -> Assignment:
    if name in SHEETS:
        return Assignment(name, name.capitalize(), PUBLIC_SEED, sheets=(SheetUse(name),))
    from autograder.functions import FUNCTIONS

    points = {function.name: Fraction(function.points) for function in FUNCTIONS.values()}
    return Assignment(name, "Planning and learning in MDPs", PUBLIC_SEED, functions=points)


def load_assignment(name: str) -> Assignment:
    if name in BUILT_IN:
        return built_in(name)
    raise UsageError(f"no assignment {name!r}. The built-in ones are {', '.join(BUILT_IN)}.")

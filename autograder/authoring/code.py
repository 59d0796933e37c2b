"""Declaring graded code. docs/authoring.md has worked examples."""

from typing import Any

from autograder.code.calling.interface import Call
from autograder.code.calling.results import DRAWS, SAMPLING_MARGIN
from autograder.code.calling.scripted import ScriptedChooser, scripted_env
from autograder.code.declaring import properties, roles, working
from autograder.code.declaring.algorithm import (
    LARGEST,
    Algorithm,
    Arguments,
    Property,
    Working,
    entries_of,
    require_wide_gaps,
    safe_gap,
)
from autograder.code.declaring.course import Course, Function, Style
from autograder.code.declaring.drawing import Draw, Role, Unsuitable, fractions
from autograder.code.declaring.names import Name, Naming, friendly, numbered, on_a_grid, worded
from autograder.code.declaring.setting import Setting
from autograder.code.declaring.themes import ORDINARY, Theme
from autograder.code.judge.data import Answer, Entries, EntryPath, Relation
from reference.mistakes import Form, Mistake


def from_strategy(role: Role, strategy: Any) -> Role:
    """The role, with its values drawn by a Hypothesis strategy."""
    from autograder.code.declaring import strategies  # Hypothesis is slow to import.

    return strategies.from_strategy(role, strategy)


def as_strategy(algorithm: Algorithm, theme: Theme = ORDINARY) -> Any:
    """A Hypothesis strategy for the algorithm's arguments."""
    from autograder.code.declaring import strategies

    return strategies.arguments(algorithm.parameters, theme)


__all__ = [
    "DRAWS",
    "LARGEST",
    "ORDINARY",
    "SAMPLING_MARGIN",
    "Algorithm",
    "Answer",
    "Arguments",
    "Call",
    "Course",
    "Draw",
    "Entries",
    "EntryPath",
    "Form",
    "Function",
    "Mistake",
    "Name",
    "Naming",
    "Property",
    "Relation",
    "Role",
    "ScriptedChooser",
    "Setting",
    "Style",
    "Theme",
    "Unsuitable",
    "Working",
    "as_strategy",
    "entries_of",
    "fractions",
    "friendly",
    "from_strategy",
    "numbered",
    "on_a_grid",
    "properties",
    "require_wide_gaps",
    "roles",
    "safe_gap",
    "scripted_env",
    "worded",
    "working",
]  # fmt: skip

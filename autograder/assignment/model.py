"""An assignment as the rest of the program sees it. Light to import: grading starts here."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from autograder.marks import Visibility

if TYPE_CHECKING:
    from reference.sheets.model import Sheet


class Limits(NamedTuple):
    time_factor: float = 1.0  # Scales every CPU limit of the suite.
    memory_mb: int = 400
    deadline_seconds: float = 540.0  # Gradescope gives up at 600.


class SheetUse(NamedTuple):
    """A built-in sheet by name, or an instructor's own problem as a sheet."""

    sheet: str | Sheet
    parts: tuple[str, ...] | None = None  # Labels such as "2.3"; None is all of them.
    points: Mapping[str, Fraction] = {}  # By label, where they differ from the sheet's.
    parameters: Mapping[str, Any] = {}  # Numbers that the instructor changed.


class Assignment(NamedTuple):
    name: str
    title: str
    seed: str
    interface: str = "coding"
    functions: Mapping[str, Fraction] = {}  # Points for each graded function.
    sheets: tuple[SheetUse, ...] = ()
    tolerance: float = 1e-6
    hidden_visibility: Visibility = "after_published"
    written_visibility: Visibility = "after_published"
    limits: Limits = Limits()
    variant: str | None = None  # One redrawn version for the whole class.
    per_student: bool = False  # A version for each student, from the seed and their email.
    folder: Path | None = None  # Where assignment.yaml and its stored suite are; None for a built-in.

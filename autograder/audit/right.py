"""Each right style, submitted through the real sandbox."""

import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple

from autograder.assignment import Assignment
from autograder.errors import GraderFault
from autograder.grading import grade_submission

STYLES = sorted(Path(__file__).with_name("styles").glob("*.py"))


class Style(NamedTuple):
    name: str
    score: Fraction
    points: Fraction
    failed: list[str]
    margin: float | None = None  # How many times slower its slowest call could be.


def _submit(assignment: Assignment, isolation: str, source: Path) -> Style:
    with tempfile.TemporaryDirectory(prefix="mdpgrade-") as folder:
        shutil.copy(source, Path(folder, "solution.py"))
        grade = grade_submission(Path(folder), assignment._replace(sheets=()), isolation=isolation)
    if grade.fault:
        raise GraderFault(grade.fault)
    failed = dict.fromkeys(check.name for check in grade.checks if check.score < check.points)
    return Style(source.stem, grade.score, grade.points, list(failed), 1 / max(grade.limit_used, 1e-6))


def try_styles(assignment: Assignment) -> list[Style]:
    """These files are our own, so they need no walls, and an audit works on any system."""
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(partial(_submit, assignment, "none"), STYLES if assignment.functions else ()))

"""Right work, submitted as a student's would be: each right style of code, and the sheets' own key."""

import ast
import tempfile
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from autograder.assignment import Assignment
from autograder.base.errors import GraderFault
from autograder.base.marks import Grade
from autograder.base.progress import progress
from autograder.code.calling.interface import split_name
from autograder.code.suite import load_suite
from autograder.grading import grade_submission
from autograder.sandbox.intake.contents import CodeFile
from autograder.sandbox.intake.listing import UploadedFile


class Tried(NamedTuple):
    name: str
    score: Fraction
    points: Fraction
    failed: list[str]
    margin: float | None = None  # How many times slower its slowest call could be.


def submit(assignment: Assignment, files: Mapping[str, str], only: Collection[str] | None = None) -> Grade:
    """These files are our own, so they need no walls, and an audit works on any system."""
    with tempfile.TemporaryDirectory(prefix="mdpgrade-") as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        grade = grade_submission(Path(folder), assignment, only=only, isolation="none")
    if grade.fault:
        raise GraderFault(grade.fault)
    return grade


def as_style(name: str, grade: Grade) -> Tried:
    failed = dict.fromkeys(check.name for check in grade.checks if check.score < check.points)
    return Tried(
        name, grade.score, grade.points, list(failed), 1 / grade.limit_used if grade.limit_used else None
    )


def try_styles(assignment: Assignment) -> list[Tried]:
    course = assignment.course()
    stems = {Path(name).stem for name in course.files}  # A script can stand for a notebook.

    def graded(files: Mapping[str, str]) -> list[str]:
        """A style may cover any of the functions."""
        sources = [_as_python(name, text) for name, text in files.items() if Path(name).stem in stems]
        defined = {name for source in sources for name in _top_level_names(source)}
        return [name for name in assignment.functions if split_name(name)[1] in defined]

    def tried(name: str) -> Tried:
        return as_style(name, submit(assignment._replace(sheets=()), styles[name], covered[name]))

    styles = {
        style.name: {name: path.read_text(encoding="utf-8") for name, path in style.files.items()}
        for style in course.styles
    }
    # Before the threads start: two of them cannot safely parse at once.
    covered = {name: graded(files) for name, files in styles.items()}
    load_suite(assignment)  # Or each thread would build it.
    with progress("Trying right solutions"), ThreadPoolExecutor(2) as pool:
        return list(pool.map(tried, [name for name in styles if covered[name]]))


def _as_python(name: str, text: str) -> bytes:
    return CodeFile(UploadedFile(PurePosixPath(name), len(text), text.encode)).code().content


def _top_level_names(source: bytes) -> set[str]:
    names = set()
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Assign):
            names |= {
                each.id for target in node.targets for each in ast.walk(target) if isinstance(each, ast.Name)
            }
    return names

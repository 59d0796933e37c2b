"""Finding an assignment's suite: the one stored beside it, or else a cached or newly built one."""

import hashlib
import os
from functools import cache
from pathlib import Path

from autograder.assignment import Assignment
from autograder.errors import UsageError
from autograder.files import write_atomically
from autograder.judge.data import Suite

STORED = "suite.bin"
# All that a suite's content depends on, beside its recipe.
SOURCES = (
    "reference",
    *(f"autograder/{part}" for part in ("functions", "courses", "interfaces", "suite", "judge")),
)


def recipe(assignment: Assignment) -> str:
    """What the instructor chose that changes the cases. Points, limits and tolerance do not."""
    return hashlib.sha256(f"{assignment.interface} {assignment.seed}".encode()).hexdigest()


@cache
def _source_digest() -> str:
    root, digest = Path(__file__).parents[2], hashlib.sha256()
    for source in map(root.joinpath, SOURCES):
        for path in [source] if source.suffix else sorted(source.rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def _cache_path(assignment: Assignment) -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    key = f"{_source_digest()} {recipe(assignment)} {sorted(assignment.functions)}"
    folder = Path(os.environ.get("MDPGRADE_CACHE") or Path(home, "mdpgrade"))
    return folder / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.bin"


@cache
def _read(path: Path, modified: int) -> Suite:
    return Suite.from_bytes(path.read_bytes())


def stored_suite(assignment: Assignment) -> Suite | None:
    """The suite that `build` kept, unless the assignment has since changed its seed or gained a function."""
    path = assignment.folder / STORED if assignment.folder else None
    if path is None or not path.exists():
        return None
    try:
        suite = _read(path, path.stat().st_mtime_ns)
    except UsageError as error:
        raise UsageError(
            f"{path}: {error}. Restore it from autograder.zip, or delete it and build again."
        ) from None
    return suite if suite.recipe == recipe(assignment) and all(map(suite.has, assignment.functions)) else None


def load_suite(assignment: Assignment) -> Suite:
    if not assignment.functions:
        return Suite({}, recipe(assignment))
    if suite := stored_suite(assignment):
        return suite
    path = _cache_path(assignment)
    try:
        return _cached(assignment, path)
    except OSError as error:
        raise UsageError(
            f"cannot keep the test cases in {path.parent}: {error}. Set MDPGRADE_CACHE."
        ) from None


def _cached(assignment: Assignment, path: Path) -> Suite:
    try:
        return _read(path, path.stat().st_mtime_ns)
    except (FileNotFoundError, UsageError):
        from autograder.suite.build import build_suite

        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        suite = build_suite(assignment, recipe(assignment), path.parent)
    write_atomically(path, suite.to_bytes())
    return suite

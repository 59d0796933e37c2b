"""Running a command as a user would, measuring it, and printing the tables."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

REPOSITORY = Path(__file__).resolve().parents[1]
STOPWATCH = Path(__file__).with_name("stopwatch.py")
# What an install holds.
PROGRAM = ("autograder", "reference", "requirements", "setup.sh", "run_autograder")
RUNS = 3


class Timing(NamedTuple):
    elapsed: float
    cpu: float
    megabytes: float  # Of the largest process.

    def __str__(self) -> str:
        return f"{_seconds(self.elapsed)} ({_seconds(self.cpu)})"

    def then(self, other: Timing) -> Timing:
        return Timing(
            self.elapsed + other.elapsed, self.cpu + other.cpu, max(self.megabytes, other.megabytes)
        )


def _seconds(seconds: float) -> str:
    return f"{seconds:.2f}" if seconds < 2 else f"{seconds:.1f}"


class Void(Exception):
    """What was timed did not do its work."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Void(otherwise)


def compile_bytecode(source: Path) -> None:
    """As pip does. Where Python may not write bytecode, it would otherwise compile at every start."""
    packages = [source / "autograder", source / "reference"]
    subprocess.run([sys.executable, "-m", "compileall", "-q", *packages], check=True)


class Bench(NamedTuple):
    folder: Path  # Commands run here.
    source: Path  # The mdpgrade to run.
    cache: Path
    peer: Path
    seed: int

    @classmethod
    def prepared(cls, folder: Path, peer: Path, seed: int) -> Bench:
        """With an empty cache and a copy of the source, so that an edit meanwhile changes nothing."""
        source = folder / "source"
        source.mkdir()
        for name in PROGRAM:
            copy: Callable[[Path, Path], object] = shutil.copy
            if (REPOSITORY / name).is_dir():
                copy = shutil.copytree
            copy(REPOSITORY / name, source / name)
        compile_bytecode(source)
        return cls(folder, source, folder / "cache", peer, seed)

    def within(self, name: str) -> Bench:
        (self.folder / name).mkdir(exist_ok=True)
        return self._replace(folder=self.folder / name)

    def with_empty_cache(self, name: str) -> Bench:
        return self._replace(cache=self.folder / f"{name}-cache")

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def time(self, *command: object, status: int = 0, **variables: str) -> Timing:
        words = list(map(str, command))
        ours = {"PYTHONPATH": str(self.source), "MDPGRADE_CACHE": str(self.cache)}
        done = subprocess.run(
            [sys.executable, "-I", "-S", STOPWATCH, *words],
            cwd=self.folder,
            env=os.environ | ours | variables,
            capture_output=True,
            text=True,
        )
        require(done.returncode == status, f"{' '.join(words)} exited with {done.returncode}.\n{done.stderr}")
        return Timing(*map(float, done.stdout.split()))

    def mdpgrade(self, *words: object, status: int = 0) -> Timing:
        return self.time(sys.executable, "-m", "autograder", *words, status=status)

    def grade(self, submission: Path, *options: object) -> tuple[Timing, dict[str, Any]]:
        timing = self.mdpgrade("grade", submission, *options, "--results", "results.json")
        return timing, json.loads((self.folder / "results.json").read_bytes())

    def grade_right(self, submission: Path, *options: object) -> Timing:
        timing, results = self.grade(submission, *options)
        require_full_marks(results, submission.name)
        return timing


def require_full_marks(results: dict[str, Any], name: str) -> None:
    lost = [test["name"] for test in results["tests"] if test.get("score", 0) < test.get("max_score", 0)]
    require(results["score"] > 0 and not lost, f"{name} is right, but it lost marks: {lost}.")


def medians(*works: Callable[[], Timing], runs: int = RUNS) -> list[Timing]:
    """They take turns, so that a busy moment slows them all."""
    rounds = [[work() for work in works] for _ in range(runs)]
    return [Timing(*map(median, zip(*timings))) for timings in zip(*rounds)]


def heading(*titles: str) -> None:
    row(*titles)
    print("|---|" + "--:|" * (len(titles) - 1))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def against(ours: Timing, theirs: Timing, goal: float | None = None) -> tuple[object, ...]:
    """The cells for both times, their ratio and its goal. Goals are in elapsed time."""
    ratio = theirs.elapsed / ours.elapsed
    met = "" if goal is None else verdict(f"{goal}x", ratio >= goal)
    return ours, theirs, f"{ratio:.1f}x ({theirs.cpu / ours.cpu:.1f}x)", met


def under(timing: Timing, seconds: float) -> str:
    return verdict(f"{seconds} s", timing.elapsed < seconds)


def verdict(goal: str, is_met: bool) -> str:
    return goal if is_met else f"{goal}, **missed**"

"""Grading code, beside the grader that an instructor would write today."""

import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from autograder.regrade.workers import cores
from benchmarks.timing import (
    REPOSITORY,
    Bench,
    Timing,
    against,
    heading,
    medians,
    require,
    require_full_marks,
    row,
)

SUBMISSIONS = Path(__file__).resolve().with_name("submissions")
RIGHT = SUBMISSIONS / "right"
WRONG = sorted(path.parent for path in SUBMISSIONS.glob("*/solution.py") if path.parent != RIGHT)
ALL_RIGHT = REPOSITORY / "submissions_example" / "right"
FIVE = ("--only", "bellman_sweep,value_iteration,td0,q_learning_update,linear_q_update")
CLASS_SIZE, PEER_SAMPLE = 100, 16
PEER_RUNS = 7  # How long the peer takes to shrink a failure is a matter of luck.


def verify(results: dict[str, Any], submission: Path) -> None:
    """A wrong submission's folder is named after its mistake."""
    if submission == RIGHT:
        require_full_marks(results, submission.name)
        return
    full = sum(test.get("max_score", 0) for test in results["tests"])
    named = {name for test in results["tests"] for name in test["extra_data"]["mistakes"]}
    require(0 < results["score"] < full, f"{submission.name} scored {results['score']} of {full}.")
    require(submission.name in named, f"{submission.name} was diagnosed as {sorted(named)}.")


def ours(bench: Bench, submission: Path) -> Timing:
    timing, results = bench.grade(submission, *FIVE)
    verify(results, submission)
    return timing


def peer(bench: Bench, submission: Path, is_right: bool) -> Timing:
    results = bench.folder / f"peer-{submission.name}.json"
    timing = bench.time(sys.executable, bench.peer, submission, results)
    passed = all(test["score"] == test["max_score"] for test in json.loads(results.read_bytes())["tests"])
    require(passed == is_right, f"the peer misjudged {submission.name}.")
    return timing


def whole_class(bench: Bench) -> tuple[Timing, Timing]:
    """The peer grades a sample, on every core, and its time is scaled up."""
    kinds, students = [RIGHT, *WRONG], {}
    for number in range(CLASS_SIZE):
        kind = kinds[number % len(kinds)]
        source = f"{(kind / 'solution.py').read_text()}\nID = {number}\n"
        students[bench.write(f"class/student{number}/solution.py", source).parent] = kind
    timing = bench.mdpgrade("regrade", "class", "-a", "coding", *FIVE, "-o", "out")
    for folder, kind in students.items():
        verify(json.loads((bench.folder / "out" / "results" / f"{folder.name}.json").read_bytes()), kind)

    def graded(folder: Path) -> Timing:
        return peer(bench, folder, students[folder] == RIGHT)

    with ThreadPoolExecutor(cores()) as pool:
        sample = list(pool.map(graded, list(students)[:PEER_SAMPLE]))
    # In a whole class no core waits for the last submission, as one would in so small a sample.
    scale = CLASS_SIZE / PEER_SAMPLE
    elapsed = scale * sum(each.elapsed for each in sample) / cores()
    return timing, Timing(elapsed, scale * sum(each.cpu for each in sample), 0)


def on_gradescope(bench: Bench) -> Timing:
    """In what setup.sh leaves, but with this Python."""
    root = bench.folder / "gradescope"
    if not root.exists():
        shutil.copytree(bench.source, root / "source")
        shutil.copytree(ALL_RIGHT, root / "submission")
        shutil.copytree(bench.cache, root / "cache")
        shutil.copy(bench.source / "run_autograder", root)
        bench.write("gradescope/venv/bin/python", f'#!/bin/sh\nexec "{sys.executable}" "$@"\n').chmod(0o755)
        bench.write("gradescope/submission_metadata.json", "{}")
    timing = bench.time(root / "run_autograder", AUTOGRADER_ROOT=str(root))
    require_full_marks(json.loads((root / "results" / "results.json").read_bytes()), ALL_RIGHT.name)
    return timing


def run(bench: Bench) -> None:
    bench.grade_right(ALL_RIGHT)  # The cases are built once, and that is timed elsewhere.
    print(f"The peer is {bench.peer.name}.\n")
    heading("Work", "Ours", "Peer", "Ratio", "Goal")
    for submission in (RIGHT, *WRONG):
        is_right = submission == RIGHT
        times = medians(
            partial(ours, bench, submission), partial(peer, bench, submission, is_right), runs=PEER_RUNS
        )
        row(f"`grade`, five functions, {submission.name}", *against(*times, 4.5 if is_right else 12))
    row(f"`regrade` of {CLASS_SIZE} of those", *against(*whole_class(bench), 20))
    doors = {"grade": partial(bench.grade_right, ALL_RIGHT)}
    if os.geteuid() == 0:  # As on Gradescope.
        doors["run_autograder"] = partial(on_gradescope, bench)
    for door, timing in zip(doors, medians(*doors.values())):
        row(f"`{door}`, all 19 functions; largest process {timing.megabytes:.0f} MB", timing, "", "", "")

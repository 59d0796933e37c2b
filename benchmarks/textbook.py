"""Grades the right styles of `textbook` again and again, and times them: `python -m benchmarks.textbook`.

The sandbox makes unseeded generators repeatable, so the repeats run in this process, on the system's entropy.
"""

import argparse
import contextlib
import io
import pickle
import resource
import runpy
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from types import SimpleNamespace

from autograder.code.calling import driver
from autograder.code.judge.comparing import examine
from autograder.code.judge.data import STRICT
from autograder.code.replay.building import drawn_cases
from autograder.library.textbook import COURSE
from autograder.sandbox.protocol import CallOutcome
from autograder.sandbox.wire import Unpacker
from autograder.sandbox.worker.packing import Packer

RANDOM = [function for function in COURSE.functions if function.algorithm.loop]
TIMINGS = 3


def failures(style, cases):
    module = SimpleNamespace(**runpy.run_path(str(style.files["solution.py"])))
    for name, some in cases.items():
        run = driver.bind(name, {"solution": module})
        for case in some:
            with contextlib.redirect_stdout(io.StringIO()):
                value = Unpacker().value(Packer().pack(run(*pickle.loads(case.call))))
            finding = examine("run", CallOutcome("returned", value), case.answer, STRICT)
            if finding.verdict != "correct":
                yield f"{style.name}, {name}: {finding.message}"


def repeat(gradings, seed):
    """Each grading has hidden cases of its own."""
    driver.prepare(COURSE.interface)
    visible = {f.name: drawn_cases(f.algorithm.loop, f.name, visible=True)["visible"] for f in RANDOM}
    failed = dict.fromkeys((style.name for style in COURSE.styles), 0)
    for number in range(gradings):
        hidden = {f.name: drawn_cases(f.algorithm.loop, f"{seed} {number}", visible=False) for f in RANDOM}
        cases = {name: sum(groups.values(), visible[name]) for name, groups in hidden.items()}
        for style in COURSE.styles:
            found = list(failures(style, cases))
            failed[style.name] += bool(found)
            print(*found, sep="\n", end="\n" if found else "")
    for name, count in failed.items():
        print(f"{name}: {gradings - count} of {gradings} gradings passed")
    return not any(failed.values())


def cpu_seconds():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def timed(folder, assignment):
    command = [sys.executable, "-m", "autograder", "grade", str(folder), "-a", assignment]
    runs = []
    for _ in range(1 + TIMINGS):  # The first may have to build the suite.
        start, cpu = time.perf_counter(), cpu_seconds()
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        runs.append((time.perf_counter() - start, cpu_seconds() - cpu))
    elapsed, cpu = map(median, zip(*runs[1:]))
    return f"{elapsed:.2f} s elapsed, {cpu:.2f} s of CPU. {output.splitlines()[-1]}"


def time_styles():
    for style in COURSE.styles:
        source = style.files["solution.py"].read_text(encoding="utf-8")
        if all(f"def {function.name}(" in source for function in COURSE.functions):
            with tempfile.TemporaryDirectory() as folder:
                shutil.copy(style.files["solution.py"], Path(folder, "solution.py"))
                print(f"{style.name}: {timed(folder, 'textbook')}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--gradings", type=int, default=0, help="repeat each style this often; 200 is usual")
    parser.add_argument("--seed", default="benchmark", help="of the hidden cases")
    args = parser.parse_args()
    if args.gradings:
        sys.exit(0 if repeat(args.gradings, args.seed) else 1)
    time_styles()


if __name__ == "__main__":
    main()

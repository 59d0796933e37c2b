"""Regrade made-up Gradescope exports of growing size, to show flat memory and linear time.

python benchmarks/big_class.py [--sizes 100 1000] [--only NAME,NAME] [--keep DIR]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

RIGHT = (Path(__file__).parents[1] / "submissions_example/right/solution.py").read_text("utf-8")
FIRST_NAMES = [
    "Ilse",
    "Tobiah",
    "Marisol",
    "Zoë",
    "Łucja",
    "Nnamdi",
    "明",
    "=1+1",
    "<b>Bo</b>",
    "Åke",
    "Priya",
]
LAST_NAMES = ["Varnadoo", "Ødegrove", "Quillfeather", "O'Brill", "Tennyfield", "Okwright", "de Lunes, Jr."]
QUESTIONS = ["q_value", "bellman_sweep", "value_iteration", "td0", "q_learning_update", "linear_q_update"]


def changed(old: str, new: str) -> str:
    assert old in RIGHT, old
    return RIGHT.replace(old, new)


def with_td0(body: str) -> str:
    return f"{RIGHT}\n\ndef td0(V, episodes, alpha, gamma):\n    {body}\n"


# How many in a hundred upload each solution.py. None is an empty upload.
UPLOADS = [
    (42, RIGHT),
    (12, changed("p * (r + gamma * V[s2])", "p * gamma * (r + V[s2])")),
    (9, changed("r if done else r + gamma * V[s2]", "r + gamma * V.get(s2, 0)")),
    (7, changed("probs[max(q, key=q.get)] += 1 - epsilon", "probs[max(q, key=q.get)] = 1 - epsilon")),
    (6, changed("r + gamma * phi[s2] - phi[s]", "r + phi[s2] - phi[s]")),
    (5, changed("Q[s][a] + alpha * (target - Q[s][a])", "Q[s][a] + alpha * target")),
    (4, with_td0("return {s: 17.5 for s in V}")),
    (4, with_td0("print('</pre><script>alert(1)</script>'); raise KeyError('<img src=x onerror=alert(1)>')")),
    (3, RIGHT.partition("def td0")[0]),
    (2, with_td0("import ctypes; ctypes.string_at(0)")),
    (1, with_td0("import os; os._exit(0)")),
    (1, with_td0("while True: pass")),
    (2, "def q_value(P, V, s, a, gamma:\n"),
    (2, None),
]


def results_yaml(indent: str) -> str:
    """Sixty checks with their feedback, as every attempt carries in a real export."""
    feedback = f"{indent}      We called your function, and this stands for what we said about it.\n" * 6
    tests = "".join(
        f"{indent}  - name: Check {k}\n{indent}    score: 0.5\n{indent}    max_score: 0.5\n"
        f"{indent}    output: |-\n{feedback}"
        f"{indent}    tags:\n{indent}    - {QUESTIONS[k % len(QUESTIONS)]}\n"
        for k in range(60)
    )
    return f"{indent}:results:\n{indent}  score: 100.0\n{indent}  tests:\n{tests}"


def make_export(path: Path, size: int) -> int:
    """Returns how many bytes of metadata it holds."""
    draw = random.Random(size)
    uploads = [source for count, source in UPLOADS for _ in range(count)]
    draw.shuffle(uploads)
    root, made = "assignment_1_export", ":created_at: 2026-10-14 23:05:41.107325000 Z\n"
    attempts = f"  {made}{results_yaml('  ')}  :history:\n" + f"  - {made}{results_yaml('    ')}" * 4
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as export:
        for k in range(size):
            if (source := uploads[k % len(uploads)]) is not None:
                export.writestr(f"{root}/submission_{k}/solution.py", f"{source}# Upload {k}\n")
        with export.open(f"{root}/submission_metadata.yml", "w") as metadata:
            for k in range(size):
                name = json.dumps(f"{draw.choice(FIRST_NAMES)} {draw.choice(LAST_NAMES)}", ensure_ascii=False)
                person = f"  - :name: {name}\n    :sid: '{k:08}'\n    :email: student{k}@example.edu\n"
                rest = attempts if uploads[k % len(uploads)] else f"  {made}  :score: 0.0\n"
                metadata.write(f"submission_{k}:\n  :submitters:\n{person}{rest}".encode())
        return export.getinfo(f"{root}/submission_metadata.yml").file_size


def regrade(export: Path, output: Path, options: list[str]) -> tuple[float, float, float]:
    """Elapsed and CPU seconds, and the peak megabytes of the largest process."""
    command = [sys.executable, "-m", "autograder", "regrade", str(export), "-o", str(output), *options]
    start = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {' '.join(command)}")
    return time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1000])
    parser.add_argument("--assignment", default="coding")
    parser.add_argument("--only")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the exports and reports")
    args = parser.parse_args()
    options = ["-a", args.assignment, *(["--only", args.only] if args.only else [])]
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(exist_ok=not args.keep)
        make_export(folder / "warm.zip", 1)
        regrade(folder / "warm.zip", folder / "warm", options)  # It builds the suite, if need be.
        print("submissions  metadata MB  elapsed s  CPU s  CPU s each  peak MB  resumed s")
        for size in args.sizes:
            export, output = folder / f"class{size}.zip", folder / f"class{size}"
            metadata = make_export(export, size) / 1e6
            elapsed, cpu, peak = regrade(export, output, options)
            resumed, _, _ = regrade(export, output, options)
            times = f"{elapsed:9.1f}  {cpu:5.1f}  {cpu / size:10.3f}"
            print(f"{size:11}  {metadata:11.0f}  {times}  {peak:7.0f}  {resumed:9.1f}", flush=True)


if __name__ == "__main__":
    main()

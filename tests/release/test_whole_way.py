"""From `new` to a mark on Gradescope's Python, and to the student's own check in a clean environment."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from autograder.cli import main
from tests.release.helpers import RIGHT, build, results_of, run, unpack
from tests.sandbox.helpers import has_walls

MINE = """
functions: {q_value: 4, linear_q: 6}
problems:
  - id: maze
    problem:
      gamma: 0.9
      living_reward: -1 in -4..-1
      grid: |
        S  .  +10
    questions:
      - {ask: optimal_values, points: 10}
per_student: true
rules:
  late: {percent_per_day: 10}
  submissions: {most: 1}
"""


def python_3_10():
    """One with which setup.sh need not install anything on this machine."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    probe = "import ctypes, ensurepip, sys; ctypes.CDLL('libseccomp.so.2'); assert sys.version_info[1] == 10"
    candidates = [sys.executable, shutil.which("python3.10"), *pyenv.glob("versions/3.10*/bin/python")]
    return next(
        (each for each in candidates if each and not run(".", "-c", probe, python=each).returncode), None
    )


@pytest.fixture
def root():
    """Anyone can reach it, like /autograder."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.mark.skipif(not has_walls("auto") and not has_walls("second_user"), reason="needs the sandbox")
@pytest.mark.slow
def test_the_whole_way(tmp_path, root):
    if not (python := python_3_10()):
        pytest.skip("needs Python 3.10")
    home, out = tmp_path / "hw", tmp_path / "release"
    assert main(["new", str(home)]) == 0
    text = (home / "assignment.yaml").read_text()
    start, end = text.index("\nfunctions:"), text.index("\n\n## Built-in sheets")
    (home / "assignment.yaml").write_text(text[:start] + MINE + text[end:])
    assert build(home, out) == 0

    environment = {**os.environ, "AUTOGRADER_ROOT": str(root), "PYTHON": str(python)}
    source = unpack(out / "autograder.zip", root / "source")
    setup = subprocess.run([source / "setup.sh"], env=environment, capture_output=True, text=True)
    assert "Self-test passed. Set the autograder's points to 20." in setup.stdout, setup.stderr
    shutil.copy(source / "run_autograder", root)
    kit, earlier = unpack(out / "student.zip", tmp_path / "kit"), []

    def submit(day):
        shutil.copytree(kit, root / "submission", dirs_exist_ok=True)
        time = f"2026-10-{day}T12:00:00.000000-07:00"
        metadata = {
            "created_at": time,
            "assignment": {"due_date": "2026-10-15T23:59:00.000000-07:00"},
            "users": [{"name": "Ada", "email": " Ada@Example.edu"}],
            "previous_submissions": earlier,
        }
        (root / "submission_metadata.json").write_text(json.dumps(metadata))
        subprocess.run([root / "run_autograder"], env=environment, check=True)
        results = results_of(root / "results" / "results.json")
        assert not results["extra_data"]["grader_fault"], results
        earlier.append({"submission_time": time, "score": results["score"], "results": results})
        return results

    first = submit(10)  # The untouched kit, to see one's own numbers.
    assert first["score"] == 0 and "does not count" in first["output"]
    assert "Questions for ada@example.edu" in [test["name"] for test in first["tests"]]

    assert run(".", "-m", "venv", "--without-pip", tmp_path / "clean", python=python).returncode == 0
    clean = tmp_path / "clean" / "bin" / "python"
    assert run(kit, "check.py", "q_value", "linear_q", python=clean).returncode == 1
    (kit / "solution.py").write_text(RIGHT, encoding="utf-8")
    assert run(kit, "check.py", "q_value", "linear_q", python=clean).returncode == 0
    (kit / "answers.yaml").unlink()
    assert main(["key", str(home), "--student", "ada@example.edu", "-o", str(kit / "answers.yaml")]) == 0
    assert run(kit, "check.py", python=root / "venv" / "bin" / "python").returncode == 0  # This has PyYAML.

    graded = submit(16)
    assert graded["score"] == 18 and "reduced by 10%" in graded["output"]
    assert graded["extra_data"]["suite_digest"].encode() in (home / "suite.bin").read_bytes()[:100]
    (kit / "solution.py").write_text("")
    assert submit(20)["score"] == 18

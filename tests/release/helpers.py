import json
import subprocess
import sys
import zipfile
from pathlib import Path

from autograder.cli import main

REPOSITORY = Path(__file__).parents[2]
RIGHT = (REPOSITORY / "submissions_example" / "right" / "solution.py").read_text(encoding="utf-8")
SEED = "5ecre75ecre75ecre75ecre75ecre7"
# Rewards that no other file could hold by chance.
SHOP = """\
problems:
  - id: shop
    problem:
      gamma: 1/2
      terminal: [closed]
      transitions:
        - open, sell, open, 1, REWARD
        - open, close, closed, 1, 1
    questions:
      - {ask: optimal_values, points: 2}
      - {ask: prose, text: "Why?", answer: "Because selling pays forever.", rubric: [Mentions perpetuity]}
"""
SHOP_ONLY = SHOP.replace("REWARD", "38719")


def write_assignment(folder, text, seed=SEED):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "assignment.yaml").write_text(f"title: Homework\nseed: {seed}\n{text}", encoding="utf-8")
    return folder


def build(assignment, output, *options):
    return main(["build", str(assignment), "-o", str(output), *map(str, options)])


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def unpack(path, folder):
    """As `unzip` does, with the files' modes."""
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            Path(archive.extract(member, folder)).chmod(member.external_attr >> 16 & 0o777)
    return folder


def snapshot(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def run(folder, *words, python=sys.executable, **options):
    return subprocess.run(
        [str(python), *map(str, words)],
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        **options,
    )


def results_of(path):
    return json.loads(path.read_text(encoding="utf-8"))

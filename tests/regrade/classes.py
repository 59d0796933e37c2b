"""Made-up classes."""

import csv
import shutil

import yaml

RIGHT = """
def q_value(P, V, s, a, gamma):
    return sum(p * (r + gamma * V[s2]) for p, s2, r, done in P[s][a])

def linear_q(w, features):
    return sum(w[name] * value for name, value in features.items())
"""
DISCOUNTS_REWARD = RIGHT.replace("(r + gamma * V[s2])", "gamma * (r + V[s2])")
ASSIGNMENT = "format: 1\ntitle: Homework 3\nseed: made-up-for-tests\nfunctions: {q_value: 6, linear_q: 4}\n"


def with_linear_q(body):
    return f"{RIGHT}\ndef linear_q(w, features):\n    {body}\n"


def entry(*names, time="2026-10-14 23:05:41.107325000 Z", **more):
    people = [
        {":name": name, ":sid": f"00{len(name)}", ":email": f"{name.split()[-1]}@example.edu"}
        for name in names
    ]
    return {":submitters": people, ":created_at": time, **{f":{key}": value for key, value in more.items()}}


def make_export(folder, submissions):
    """`submissions` maps a number to its solution.py and its metadata. Either may be None."""
    root = folder / "export" / "assignment_7_export"
    root.mkdir(parents=True)
    for number, (source, _) in submissions.items():
        if source is not None:
            (root / f"submission_{number}").mkdir()
            (root / f"submission_{number}/solution.py").write_text(source, encoding="utf-8")
    entries = {f"submission_{number}": listed for number, (_, listed) in submissions.items() if listed}
    (root / "submission_metadata.yml").write_text(yaml.dump(entries, allow_unicode=True), encoding="utf-8")
    return root


def zipped(root):
    return shutil.make_archive(str(root.parent), "zip", root.parent)


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))

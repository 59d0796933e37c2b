"""Gradescope's folders, and closing them to student code."""

import os
import stat
from pathlib import Path

from autograder.assignment import Assignment, load_assignment


class Layout:
    def __init__(self) -> None:
        self.root = Path(os.environ.get("AUTOGRADER_ROOT") or "/autograder")
        self.source = self.root / "source"
        self.submission = self.root / "submission"
        self.metadata = self.root / "submission_metadata.json"
        self.results = self.root / "results" / "results.json"
        self.isolation = "second_user" if os.geteuid() == 0 else "auto"

    def prepare(self) -> None:
        """Close everything but the Python environment. Gradescope makes some of it anew for each run."""
        cache = self.root / "cache"
        cache.mkdir(exist_ok=True)
        os.environ["MDPGRADE_CACHE"] = str(cache)
        self.root.chmod(stat.S_IMODE(self.root.stat().st_mode) & ~0o022)
        for path in self.root.iterdir():
            if path.name != "venv" and not path.is_symlink():  # A link may lead to what is not ours.
                path.chmod(path.stat().st_mode & 0o700)

    def assignment(self) -> Assignment:
        file = self.source / "assignment.yaml"
        return load_assignment(str(file) if file.exists() else "coding")

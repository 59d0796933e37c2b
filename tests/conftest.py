import os
import subprocess
import sys

from autograder.base.garbage import collect_seldom

BUILD = """
from autograder.assignment import load_assignment
from autograder.code.suite import load_suite
load_suite(load_assignment("coding"))
"""
# Each is one long test. Begun last, it would leave the other workers idle.
LONGEST = ("test_wrong.py", "test_whole_way.py", "test_audit.py", "test_notebook_courses.py")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.name not in LONGEST)


def pytest_configure(config):
    """One suite of `coding` for all the workers, kept apart from the user's own cache."""
    collect_seldom()  # As every command does.
    os.environ.setdefault("MDPGRADE_CACHE", str(config.rootpath / ".pytest_cache" / "suites"))
    if config.getoption("numprocesses", None) and not hasattr(config, "workerinput"):
        subprocess.run([sys.executable, "-c", BUILD], cwd=config.rootpath, check=True)

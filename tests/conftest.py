import os

from autograder.assignment import load_assignment
from autograder.suite import load_suite


def pytest_configure(config):
    """One suite of `coding` for all the workers, kept apart from the user's own cache."""
    if not hasattr(config, "workerinput"):
        os.environ["MDPGRADE_CACHE"] = str(config.rootpath / ".pytest_cache" / "suites")
        load_suite(load_assignment("coding"))

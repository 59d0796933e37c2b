"""Testing the tests: does each known mistake lose marks and get its name, and does each right style pass?"""

from autograder.audit.findings import Audit, audit

__all__ = ["Audit", "audit"]

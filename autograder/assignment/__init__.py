"""What is to be graded: a built-in, or an instructor's assignment.yaml."""

from autograder.assignment.lookup import load_assignment
from autograder.assignment.model import Assignment, Limits, SheetUse

__all__ = ["Assignment", "Limits", "SheetUse", "load_assignment"]

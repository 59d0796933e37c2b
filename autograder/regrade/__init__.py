"""Grading a whole class, from Gradescope's export or a folder. See docs/regrade.md."""

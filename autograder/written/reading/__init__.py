"""What a student's answers.yaml says, and never whether it is right.

A part's form is plain data with no answer in it: {"answer": its kind's form or None, "prose": bool}.
This package needs only PyYAML, so that the student kit can ship it.
"""

from autograder.written.reading.parts import Answers, PartReading, read_answers
from autograder.written.reading.report import how_read, reading_notes, summary

__all__ = ["Answers", "PartReading", "how_read", "read_answers", "reading_notes", "summary"]

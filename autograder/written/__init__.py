"""Written answers: from an assignment to its sheets, and from answers.yaml to marks.

`expressions` and `reading` are in the student kit. They, and this file, import nothing from `reference`.
"""

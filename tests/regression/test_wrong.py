import pytest

from tests.code.helpers import IMPATIENT, graded
from tests.regression.solutions import load

PLACEHOLDERS = {"values-never-computed", "policy-never-extracted"}  # These are called unwritten.


@pytest.mark.parametrize("every", [4, pytest.param(1, marks=pytest.mark.slow)])
def test_all_are_caught_nearly_all_are_named_and_none_wrongly(every):
    uncaught, misnamed, named, labelled = [], [], 0, 0
    for solution in list(load("wrong"))[::every]:
        grade = graded(solution.source, solution.function, assignment=IMPATIENT)
        if (grade.checks[0].verdict == "correct") != (solution.labels == {"tie-cycling"}):
            uncaught.append(solution.place)
        # Each paragraph lists the mistakes that its outputs cannot tell apart, and one of them must be true.
        for diagnosis in grade.checks[0].feedback.split("Likely mistake")[1:]:
            if not any(f"({label})" in diagnosis for label in solution.labels):
                misnamed.append((solution.place, grade.checks[0].mistakes))
        labelled += bool(solution.labels)
        found = PLACEHOLDERS if grade.checks[0].verdict == "missing" else set(grade.checks[0].mistakes)
        named += bool(solution.labels) and solution.labels <= found
    print(f"{named} of {labelled} named")
    assert (uncaught, misnamed) == ([], [])
    assert named >= 0.9 * labelled > 200 / every

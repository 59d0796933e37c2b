import pytest

from tests.code.helpers import graded
from tests.regression.solutions import load
from tests.slow import slow_for

RIGHT = {solution.place: solution for solution in load("right")}


@pytest.mark.parametrize("place", slow_for(RIGHT, "unusual-1", "unusual-14"))
def test_full_marks(place):
    solution = RIGHT[place]
    grade = graded(solution.source, solution.function)
    assert grade.score == grade.points > 0, grade.checks

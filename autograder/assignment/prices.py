"""What mistakes in code cost, where an instructor has said."""

from collections.abc import Mapping
from fractions import Fraction

from autograder.assignment.model import Assignment
from autograder.assignment.reading import known
from autograder.assignment.solution import own_course
from autograder.base.text import clip
from autograder.base.yaml_model import Source
from autograder.code.judge.prices import USUAL_COSTS
from autograder.problems.numbers import literal


def read_costs(typed: Mapping[str, str], assignment: Assignment, place: Source) -> dict[str, Fraction]:
    if not typed:
        return {}
    from reference.mistakes.catalogue import MISTAKES

    own = own_course(assignment)
    names = [*USUAL_COSTS, *MISTAKES, *(wrong.name for wrong in (own.wrong if own else ()))]
    costs = {}
    for name, text in known(typed, names, "mistake", place).items():
        cost = literal(text)
        if cost is None or not 0 <= cost <= 1:
            example = f"{text}%" if cost and 1 < cost <= 100 and "%" not in text else "25%"
            raise place.at(name).error(
                f"the cost of {name} is a share of the function's points, such as {example}, "
                f"not {clip(text, 40)!r}."
            )
        costs[name] = cost
    return costs

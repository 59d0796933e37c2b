"""What an agent that explores expects of a state."""

from autograder.authoring.code import ORDINARY, Algorithm, Setting, Working, roles, working
from reference.targets import expected_next
from reference.types import Number, Row


def sampling(setting: Setting, ordinary: int, of_each_edge: int) -> Setting:
    """Few cases, since each takes thousands of calls."""
    return setting._replace(
        adapt=lambda theme: theme._replace(draws=ordinary if theme.title == ORDINARY.title else of_each_edge)
    )


def _worked(q: Row, epsilon: Number) -> Working:
    rate, best, mean = map(working.term, (epsilon, max(q.values()), sum(q.values()) / len(q)))
    return {("result",): [f"(1 - {rate}) * {best} + {rate} * {mean}: the best value, and the mean of all"]}


EXPECTATION = Algorithm(
    expected_next,
    {"q": roles.ROW, "epsilon": roles.EPSILON},
    "number",
    "A state's value under the epsilon-greedy policy.",
    [({"left": 1.0, "right": 3.0, "stay": 2.0}, 0.3)],
    working=_worked,
)

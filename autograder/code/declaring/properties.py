"""What must hold among a student's own results."""

from fractions import Fraction

from autograder.code.declaring.algorithm import Arguments, Property
from autograder.code.declaring.drawing import Draw
from autograder.code.declaring.tolerances import reachable
from autograder.code.judge.data import Answer, EntryPath, Relation
from reference import planning, shape_rewards
from reference.types import Table

Test = tuple[Arguments | None, list[Relation]]
RENAMING = "renaming and reordering states, actions and features changes nothing"


def kept(answer: Answer, offsets: dict[EntryPath, Fraction]) -> list[Relation]:
    """Each number stays, but for its offset, and so does each action that has no rival."""
    return [
        Relation(path, source=path)
        if isinstance(x, tuple)
        else Relation(path, [(float(offsets.get(path, 0)), [(1.0, path)])])
        for path, x in answer.entries.items()
        if not isinstance(x, tuple) or len(x) == 1
    ]


def _fixed_point(P: Table, gamma: Fraction) -> Test:
    def look_ahead(s: object, a: object) -> tuple[float, list[tuple[float, EntryPath]]]:
        reward = sum(p * r for p, _, r, _ in P[s][a])
        return float(reward), [(float(p * gamma), ("V", s2)) for p, s2, _, done in P[s][a] if not done]

    return None, [Relation(("V", s), [look_ahead(s, a) for a in P[s]]) for s in P if P[s]]


def _shaping(draw: Draw, arguments: Arguments, answer: Answer) -> Test:
    P, *rest = arguments
    phi = draw.values(P)
    if isinstance(rest[0], dict):  # V is given, and shaping lowers it by phi.
        shaped = (shape_rewards(P, phi, rest[1]), {s: rest[0][s] - phi[s] for s in P}, *rest[1:])
    else:
        table = shape_rewards(P, phi, rest[0])
        shaped = (table, rest[0], reachable(rest[1], table, rest[0]))
    return shaped, kept(answer, {("V", s): -phi[s] for s in P})


def _sum_to_one(draw: Draw, arguments: Arguments, answer: Answer) -> Test:
    groups: dict[EntryPath, list[EntryPath]] = {}
    for path in answer.entries:
        if "probability" in (path[0], path[-1]):
            groups.setdefault(path[:3] if path[0] == "P" else (), []).append(path)
    return None, [
        Relation(first, [(1.0, [(-1.0, path) for path in rest])]) for first, *rest in groups.values()
    ]


OPTIMAL_FIXED_POINT = Property(
    "the values are a fixed point of the Bellman backup",
    lambda _, given, __: _fixed_point(given[0], given[1]),
)
POLICY_FIXED_POINT = Property(
    "the values are a fixed point of the policy's backup",
    lambda _, given, __: _fixed_point(planning.following(given[0], given[1]), given[2]),
)
SHAPING = Property("shaping the rewards keeps the policy and lowers each value by its potential", _shaping)
SUM_TO_ONE = Property("the probabilities sum to 1", _sum_to_one)

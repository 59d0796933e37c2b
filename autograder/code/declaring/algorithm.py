"""All that is said about one algorithm. Its cases, starter, docs, mistakes and audit derive from it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from autograder.code.declaring.drawing import Draw, Role, Unsuitable
from autograder.code.declaring.names import Name
from autograder.code.declaring.roles import TOLERANCE
from autograder.code.declaring.themes import Theme
from autograder.code.judge.data import Answer, Entries, EntryPath, Relation, Shape
from reference.mistakes import Mistake

Arguments = tuple[Any, ...]
Working = Mapping[EntryPath, Sequence[str]]

LARGEST = 99_000  # Inside the published range, so that a sentinel at its very edge is safe too.
SINGLE_PRECISION = 2.0**-20  # A few roundings, each of 2**-24 of the largest number involved.

# For each shape of result: its annotation in the starter, and what completes "It should return ...".
RESULTS: dict[str, tuple[str, str]] = {
    "number": ("float", "one number"),
    "values": ("Values", "a dict from each state to its value"),
    "weights": ("Features", "a dict with every weight"),
    "probabilities": ("Row", "a dict from each action to its probability"),
    "q_table": ("QValues", "a dict of dicts, Q[s][a]"),
    "policy": ("Policy", "a dict from each state to one action"),
    "pair": ("tuple[Values, Policy]", "the pair (V, policy), each a dict by state"),
    "model": ("Table", "a table in which P[s][a] is a list of (p, s2, r, done)"),
    "action": ("Action", "one action"),
    "plan": ("tuple[Values, list[Policy]]", "the pair (V, a list with one policy for each step)"),
    "run": ("Any", "its table"),
    "any": ("Any", "what its docstring says"),
}
_TABLES = {"values": "V", "weights": "w", "probabilities": "probability"}


class Property(NamedTuple):
    """`test` gives the arguments of a second call, if it needs one, and what must hold of the results."""

    claim: str
    test: Callable[[Draw, Arguments, Answer], tuple[Arguments | None, Sequence[Relation]]]


class Algorithm(NamedTuple):
    definition: Callable[..., Any]  # It inherits the mistakes of every step that it is built on.
    parameters: Mapping[str, Role]
    shape: Shape
    doc: str
    examples: Sequence[Arguments] = ()
    # The exact answer, where the definition's own result will not do. It raises Unsuitable if unfair.
    solve: Callable[..., Answer] | None = None
    working: Callable[..., Working] = lambda *arguments: {}
    properties: Sequence[Property] = ()  # Beyond renaming, which every algorithm gets.
    points: int = 5
    returns: str = ""  # In place of the shape's usual words.
    annotation: str = ""  # Of the result, in place of the shape's.
    conventions: Sequence[str] = ()  # For the starter, beyond those of its roles.
    mistakes: Sequence[Mistake] = ()  # Its own, beyond the catalogue.
    like: Sequence[Callable[..., Any]] = ()  # Take these functions' mistakes, in place of the definition's.
    adjust: Callable[..., Arguments] | None = None  # From the draw and its arguments to a better case.
    tied_routes: Arguments | None = None  # A case on which the textbook's loop cycles, for advice only.
    themes: Callable[[], Sequence[Theme]] = tuple  # Further hidden edge cases, one of each.
    loop: Any = None  # For code that draws its own random numbers: the Loop that replays it.
    renames: bool = True  # Whether renaming the states and actions must change nothing.
    sampled: bool = False  # Each case takes many thousands of calls, so there are few.

    @property
    def name(self) -> str:
        return self.definition.__name__

    @property
    def roles(self) -> list[str]:
        return [role.name for role in self.parameters.values()]

    @property
    def iterates(self) -> bool:
        return TOLERANCE.name in self.roles

    def draw(self, draw: Draw) -> Arguments:
        arguments = draw.arguments(self.parameters)
        return self.adjust(draw, *arguments) if self.adjust else arguments

    def answer(self, arguments: Arguments, lowest: int = -LARGEST) -> Answer:
        if self.solve:
            answer = self.solve(*arguments)
        else:
            answer = Answer(entries_in(self.shape, self.definition(*arguments)))
        least, most = _extremes([Fraction(1), *numbers_in((arguments, answer.entries))])
        largest = max(most, -least)
        if largest > LARGEST or least < lowest:
            raise Unsuitable
        entries = {path: x if isinstance(x, tuple) else Fraction(x) for path, x in answer.entries.items()}
        rounding = SINGLE_PRECISION * float(largest) * (answer.rounding or 1)
        return answer._replace(entries=entries, rounding=rounding)


def numbers_in(value: Any) -> Iterator[Fraction]:
    if type(value) is Fraction:
        yield value
    elif isinstance(value, (dict, list, tuple)):
        for item in value.values() if isinstance(value, dict) else value:
            if type(item) is Fraction:
                yield item
            elif type(item) is not Name:
                yield from numbers_in(item)


def _extremes(numbers: Sequence[Fraction]) -> tuple[Fraction, Fraction]:
    """Comparing fractions is slow, and their whole parts settle nearly every comparison."""
    keyed = [(x.numerator // x.denominator, x) for x in numbers]
    return min(keyed)[1], max(keyed)[1]


def entries_of(name: str, table: Mapping[Any, Any]) -> Entries:
    return {(name, key): x for key, x in table.items()}


def entries_in(shape: Shape, result: Any) -> Entries:
    if shape == "number":
        return {("result",): result}
    if shape == "q_table":
        return {("Q", s, a): x for s in result for a, x in result[s].items()}
    if shape not in _TABLES:
        raise ValueError(f"an algorithm that returns a {shape} needs `solve`, to say which results are right")
    return entries_of(_TABLES[shape], result)


def safe_gap(best: Fraction) -> Fraction:
    """Wider than any rounding, and than the tolerances with which students test for a tie."""
    return Fraction(1, 200) + abs(best) / 5000


def require_wide_gaps(row: Mapping[Any, Fraction], error: Fraction = Fraction(0), ties: bool = True) -> None:
    """Exact ties or a safe gap, even after the error of iterating."""
    best = max(row.values())
    for gap in sorted(best - q for q in row.values())[1:]:
        is_allowed_tie = ties and gap == 0
        if gap <= safe_gap(best) + error and not is_allowed_tie:
            raise Unsuitable

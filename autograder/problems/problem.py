"""A problem as each way of writing one gives it, and how its names are found."""

import re
import unicodedata
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from autograder.base.yaml_model import Source, suggestion
from autograder.documents.content import Direction, Text
from autograder.questions.algebra import formula_tex, is_constant
from reference.mdp import MDP, MDPError, Transitions
from reference.types import Number, Table

END, EXIT = "end", "exit"
STEP = "step"  # The one action of a Markov reward process.


class Spot(NamedTuple):
    """A square of a drawn problem."""

    state: str | None  # None is a wall.
    label: Text = ""
    ends: bool = False
    start: bool = False
    pays: Text = ""  # What an exit or a square's own reward is.


def payment(reward: Number) -> Text:
    sign = "+" if is_constant(reward) and reward > 0 else ""
    return f"${sign}{formula_tex(reward)}$"


def unused(name: str, names: Container[str]) -> str:
    """For a state that we add."""
    while name in names:
        name += "*"
    return name


class Dynamics(NamedTuple):
    """What each way of writing a problem gives. States and actions are text."""

    transitions: Transitions
    place_of: Callable[[str], Source]  # Where a state is written.
    layout: Sequence[Sequence[Spot]] = ()  # Top row first.
    arrows: Mapping[str, Direction] = {}
    rules: Sequence[Text] = ()  # For a drawn grid, these and the drawing stand for the list of transitions.
    state_rewards: Mapping[str, Number] = {}  # R(s), where that is all that any step pays.

    @property
    def has_actions(self) -> bool:
        return any(a != STEP for actions in self.transitions.values() for a in actions)

    def as_told(self) -> Table:
        """Without what cannot happen, nor the step that we add to collect a last state's own reward."""
        T, R = self.transitions, self.state_rewards
        states = R or T
        ends = {s for s in states if all(s2 not in states for a in T[s] for _, s2, _ in T[s][a])}
        return {
            s: {}
            if s in ends
            else {a: [(p, s2, 0 if R else r, s2 in ends) for p, s2, r in T[s][a] if p] for a in T[s]}
            for s in states
        }


@dataclass(frozen=True)
class Problem:
    title: str
    world: Dynamics
    gamma: Number
    source: Source

    @cached_property
    def mdp(self) -> MDP:
        with located_faults(self.world, self.source):
            return MDP(self.world.transitions, self.gamma)

    @cached_property
    def P(self) -> Table:
        """Unlike `mdp`, it may hold variables."""
        T = self.world.transitions
        return {s: {a: [(p, s2, r, not T[s2]) for p, s2, r in T[s][a]] for a in T[s]} for s in T}


@contextmanager
def located_faults(world: Dynamics, source: Source) -> Iterator[None]:
    """Reports the solver's refusals at the place in the file that they are about."""
    try:
        yield
    except MDPError as error:
        raise (source if error.state is None else world.place_of(error.state)).error(f"{error}.") from None


def squeezed(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).split()).casefold().rstrip(".,;:")


def find_name(typed: str, names: Iterable[str], kind: str, place: Source) -> str:
    """The name that was meant, whatever its spaces and letter case."""
    known = list(names)
    alike = [typed] if typed in known else [name for name in known if squeezed(name) == squeezed(typed)]
    if len(alike) != 1:
        raise place.error(f"there is no {kind} {typed!r}. {suggestion(typed, known)}")
    return alike[0]


def rows_of(drawing: str, place: Source) -> list[tuple[str, Source]]:
    """Each line of a drawing that is not empty, with its own place."""
    if place.node and place.node.folded:
        raise place.error("after a >, YAML joins the rows into one. Put a | there instead.")
    lines = [(i, line.strip()) for i, line in enumerate(drawing.split("\n")) if line.strip()]
    if not lines:
        raise place.error("the drawing is empty. Put its rows on the lines below, indented.")
    if place.node and place.node.items:
        for i, row in enumerate(place.node.items):
            if row.comment and not re.search(r"[^\W\d]{2}", row.comment):
                raise place.at(i).error(
                    "YAML takes this # for the start of a comment. Put quotes round the row."
                )
        return [(line, place.at(i)) for i, line in lines]
    return [(line, place._replace(line=place.line and place.line + i + 1)) for i, line in lines]


def check_rectangle(rows: Sequence[tuple[Sequence[str], Source]]) -> None:
    width = len(rows[0][0])
    for cells, place in rows:
        if len(cells) != width:
            raise place.error(
                f"this row has {len(cells)} squares, and the first has {width}. "
                "Make them equal, with spaces between the squares and # for a wall."
            )

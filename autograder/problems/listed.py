"""A problem as a list of transitions, from YAML, a spreadsheet or Gymnasium."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from autograder.base.yaml_model import Source, suggestion
from autograder.documents.content import Direction, literal
from autograder.problems.distributions import distribution
from autograder.problems.numbers import NumberReader
from autograder.problems.problem import (
    END,
    EXIT,
    STEP,
    Dynamics,
    Spot,
    check_rectangle,
    find_name,
    payment,
    rows_of,
    unused,
)
from autograder.problems.spec import ProblemSpec, split_cells
from autograder.problems.spellings import Spellings
from autograder.questions.algebra import formula_text
from reference.mdp import Transitions
from reference.types import Number

COMPASS: dict[str, Direction] = {
    "up": "up", "down": "down", "left": "left", "right": "right",
    "north": "up", "south": "down", "west": "left", "east": "right",
    "n": "up", "s": "down", "w": "left", "e": "right", "u": "up", "d": "down", "l": "left", "r": "right",
}  # fmt: skip


class ListedOutcome(NamedTuple):
    state: str
    action: str
    next_state: str
    probability: str
    reward: str
    place: Source


class ListedModel(NamedTuple):
    lines: Sequence[ListedOutcome]
    terminal: Mapping[str, Source]


def listed_world(listing: ListedModel, spec: ProblemSpec, numbers: NumberReader, source: Source) -> Dynamics:
    grouped: dict[str, dict[str, list[ListedOutcome]]] = {}
    places = dict(listing.terminal)
    for line in listing.lines:
        if line.state in listing.terminal:
            raise line.place.error(
                f"{line.state!r} is terminal, so it has no actions. Remove one or the other."
            )
        grouped.setdefault(line.state, {}).setdefault(line.action, []).append(line)
        places.setdefault(line.state, line.place)
    _check_names(listing, grouped, places)
    table = {s: {a: _outcomes(lines, numbers) for a, lines in grouped[s].items()} for s in grouped}
    table |= {s: {} for s in listing.terminal}
    world = laid_out(table, lambda s: places.get(s, source), spec, source)
    return world if spec.rewards is None else _with_state_rewards(world, spec, numbers, source.at("rewards"))


def laid_out(
    table: Transitions, place_of: Callable[[str], Source], spec: ProblemSpec, source: Source
) -> Dynamics:
    actions = dict.fromkeys(a for s in table for a in table[s])
    arrows = {a: COMPASS[a.lower()] for a in actions if a.lower() in COMPASS}
    for typed, direction in spec.arrows.items():
        arrows[find_name(typed, actions, "action", source.at("arrows", typed))] = direction
    layout = _layout(spec.layout, table, source.at("layout")) if spec.layout else ()
    return Dynamics(table, place_of, layout, arrows)


def _outcomes(lines: Sequence[ListedOutcome], numbers: NumberReader) -> list[tuple[Number, str, Number]]:
    rest = next((i for i, line in enumerate(lines) if line.probability.lower() == "rest"), None)
    shares, rewards = [], []
    for i, (s, a, s2, p, r, place) in enumerate(lines):
        which = f"{s}, {a}, {s2}" + (f" (outcome {i + 1})" if i else "")
        shares.append(Fraction(0) if i == rest else numbers.share(p, f"the probability of {which}", place))
        rewards.append(numbers.read(r, f"the reward of {which}", place))
    probabilities = distribution(shares, rest)
    if probabilities is None:
        s, a, *_, place = lines[0]
        rows = dict.fromkeys(str(line.place.line) for line in lines[:12])
        where = f" (lines {', '.join(rows)})" if len(rows) > 1 else ""
        whose = (
            f"out of state {s!r}, for which no actions are given,"
            if a == STEP
            else f"of {a!r} in state {s!r}"
        )
        raise place.error(
            f"the probabilities {whose}{where} sum to {formula_text(sum(shares))}, not 1. "
            "Correct them, write a third as 1/3, or write 'rest' for one of them."
        )
    return [(p, line.next_state, r) for p, line, r in zip(probabilities, lines, rewards)]


def _with_state_rewards(world: Dynamics, spec: ProblemSpec, numbers: NumberReader, place: Source) -> Dynamics:
    T = world.transitions
    if not isinstance(spec.rewards, dict):
        raise place.error("only a grid's rewards can be drawn. Write 'state: reward' for each state.")
    R = rewards_by_state(spec.rewards, T, numbers, place)
    if missing := [s for s in T if s not in R]:
        raise place.error(f"{missing[0]!r} has no reward. Give it one, or add 'otherwise: 0'.")
    if spec.rewards_pay == "on_arrival":
        return world._replace(
            transitions={s: {a: [(p, s2, r + R[s2]) for p, s2, r in T[s][a]] for a in T[s]} for s in T}
        )
    table = {s: {a: [(p, s2, r + R[s]) for p, s2, r in T[s][a]] for a in T[s]} for s in T}
    # A last state is worth its own reward, so it takes one more step to collect it.
    end, leave = unused(END, T), EXIT if world.has_actions else STEP
    for s in T:
        if not T[s] and R[s] != 0:
            table[s], table[end] = {leave: [(Fraction(1), end, R[s])]}, {}
    pays_more = any(r != 0 for s in T for a in T[s] for _, _, r in T[s][a])
    return world._replace(transitions=table, state_rewards={} if pays_more else R)


def rewards_by_state(
    typed: Mapping[str, str], states: Collection[str], numbers: NumberReader, place: Source
) -> dict[str, Number]:
    R, otherwise = {}, None
    for name, text in typed.items():
        reward = numbers.read(text, f"the reward of {name}", place.at(name))
        if name == "otherwise" and name not in states:
            otherwise = reward
        else:
            R[find_name(name, states, "state", place.at(name))] = reward
    return {s: R.get(s, otherwise) for s in states if s in R or otherwise is not None}


def _check_names(
    listing: ListedModel, grouped: Mapping[str, Collection[str]], states: Mapping[str, Source]
) -> None:
    for line in listing.lines:
        if line.next_state not in states:
            raise line.place.error(
                f"the state {line.next_state!r} has no actions. {suggestion(line.next_state, states)} "
                "If it ends the episode, list it under 'terminal'."
            )
    reached = {line.next_state for line in listing.lines}
    lone = [s for s, actions in grouped.items() if s not in reached and len(actions) == 1]
    spellings = Spellings(states if lone else ())
    for s in lone:
        if meant := spellings.meant(s):
            raise states[s].error(
                f"nothing leads to the state {s!r}. Did you mean {meant!r}? "
                "If they are two states, give them names that differ more."
            )


def _layout(drawing: str, table: Transitions, place: Source) -> list[list[Spot]]:
    rows = [(split_cells(line, r"\s"), where) for line, where in rows_of(drawing, place)]
    check_rectangle(rows)
    on_arrival = defaultdict(set)
    for p, s2, r in (outcome for s in table for a in table[s] for outcome in table[s][a]):
        if p and not table[s2]:
            on_arrival[s2].add(r)

    def spot(cell: str, where: Source) -> Spot:
        if cell == "#":
            return Spot(None)
        s = cell if cell in table else find_name(cell, table, "state", where)
        reward, *others = on_arrival[s] or [0]  # It tells a goal from a hole.
        return Spot(s, literal(s), ends=not table[s], pays=payment(reward) if reward and not others else "")

    return [[spot(cell, where) for cell in cells] for cells, where in rows]

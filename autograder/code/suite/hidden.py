"""The hidden cases, drawn from the assignment's seed."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import cycle
from typing import TypeVar

from autograder.base.errors import UsageError
from autograder.code.declaring.algorithm import Arguments, Property
from autograder.code.declaring.course import Function
from autograder.code.declaring.drawing import Draw, Unsuitable
from autograder.code.declaring.names import Naming, backwards, named, reversed_dicts
from autograder.code.declaring.properties import RENAMING, kept
from autograder.code.declaring.themes import EDGES, ORDINARY, SLOW, Theme
from autograder.code.judge.data import Answer, Case, Hidden, Relation, Trial
from autograder.code.judge.predictor import Suspect
from autograder.code.suite.candidates import drawn, small_themes
from autograder.code.suite.cases import applicable, make_case
from autograder.code.suite.simulation import Simulator

T = TypeVar("T")
Exposed = Mapping[Suspect, Sequence[str]]  # With the themes that are likeliest to catch each.
TRIALS = 5
TRAP_DRAWS = 400
SLOW_TRAP_DRAWS = 40  # For an instructor's code, which runs in another process.
TRIES = 200  # For each case that is wanted.


def _sample(secret: str, theme: Theme, count: int, make: Callable[[Draw], T]) -> list[T]:
    """Distinct cases. Of `random`, only `random()` is promised to be the same in every Python."""
    dice = random.Random(f"{secret} {theme}")
    found: dict[str, T] = {}
    repeats = 0
    for _ in range(TRIES * count):
        with suppress(Unsuitable):
            made = make(Draw(lambda n: int(dice.random() * n), theme, secret))
            repeats = repeats + 1 if (key := repr(made)) in found else 0
            found[key] = made
        if len(found) == count or repeats == TRIES:  # A function of two small counts has few cases in all.
            break
    return list(found.values())


def _solved(function: Function, draw: Draw) -> tuple[Arguments, Answer]:
    arguments = function.draw(draw)
    return arguments, function.answer(arguments)


def _cases(function: Function, secret: str, theme: Theme, namings: Iterator[Naming]) -> list[Case]:
    solved = _sample(secret, theme, theme.draws, lambda draw: _solved(function, draw))
    return [make_case(arguments, answer, next(namings), theme.title) for arguments, answer in solved]


def _renaming(function: Function, draw: Draw) -> Trial:
    arguments, answer = _solved(function, draw)
    old, new = draw.shuffled(list(dict.fromkeys(function.setting.namings)) * 2)[:2]
    if function.setting.arrays:  # There the names are fixed, and only their order can change.
        new = backwards(arguments)
    relations = [
        Relation(named(same.path, new), named(same.sums, old), named(same.source, old))._replace(
            new_names={old(a): new(a) for a in answer.entries[same.path]} if same.source else {}
        )
        for same in kept(answer, {})
    ]
    cases = [make_case(arguments, answer, old), make_case(reversed_dicts(arguments), answer, new)]
    return Trial(RENAMING, cases, relations)


def _trial(function: Function, claim: Property, draw: Draw) -> Trial:
    arguments, answer = _solved(function, draw)
    naming = draw.pick(function.setting.namings)
    second, relations = claim.test(draw, arguments, answer)
    cases = [make_case(arguments, answer, naming)]
    if second is not None:
        cases.append(make_case(second, function.answer(second), naming))
    return Trial(claim.claim, cases, named(relations, naming))


def _traps(simulator: Simulator, secret: str, cases: list[Case], known: Exposed) -> list[Case]:
    """Further cases, for any known mistake that this seed's draws happen to let through."""
    function, traps = simulator.function, []

    def slips_through(suspect: Suspect) -> bool:
        likely = known[suspect]
        in_order = sorted(cases, key=lambda case: (case.theme not in likely, case.theme == SLOW[0].title))
        return all(simulator.passes(suspect, case) for case in in_order)

    free = list(filter(slips_through, known))
    candidates = drawn(function, small_themes(function, TRAP_DRAWS), function.setting.namings, secret)
    for count, case in enumerate(candidates if free else ()):
        free = [suspect for suspect in free if suspect.form or count < SLOW_TRAP_DRAWS]
        still_free = [suspect for suspect in free if simulator.passes(suspect, case)]
        if len(still_free) < len(free):
            traps.append(case)
        free = still_free
        if not free:
            break
    return traps


def build_hidden(simulator: Simulator, assignment_seed: str, known: Exposed) -> Hidden:
    function = simulator.function
    secret, namings = f"{assignment_seed} {function.name}", cycle(function.setting.namings)
    (usual,), count = applicable(function, [ORDINARY]), 1 if function.algorithm.sampled else TRIALS
    ordinary = _cases(function, secret, usual, namings)
    if not ordinary:
        raise UsageError(f"no fair case can be drawn for {function.name}. Are its ranges too narrow?")
    edge = [
        case
        for theme in applicable(function, EDGES + SLOW)
        for case in _cases(function, secret, theme, namings)
    ]
    special = drawn(
        function, applicable(function, function.algorithm.themes()), function.setting.namings, secret
    )
    edge += special
    edge += _traps(simulator, secret, ordinary + edge, known)
    renamings = count if function.algorithm.renames else 0
    trials = _sample(f"{secret} renaming", usual, renamings, partial(_renaming, function))
    for claim in function.algorithm.properties:
        trials += _sample(f"{secret} {claim.claim}", usual, count, partial(_trial, function, claim))
    return Hidden(ordinary, edge, trials)

"""Putting drawn cases to the solution, and seeing whether it gives one of our algorithms' answers."""

import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from autograder.code.declaring.algorithm import Arguments
from autograder.code.declaring.course import Course, Function
from autograder.code.declaring.drawing import Draw, Unsuitable
from autograder.code.declaring.themes import EDGES, ORDINARY, Theme
from autograder.code.judge.comparing import Result
from autograder.code.judge.data import Case, Suite
from autograder.code.replay.building import drawn_cases
from autograder.code.suite.cases import make_case
from autograder.code.suite.predicting import predictor_for
from autograder.solution.driver import SolutionCall
from autograder.solution.mutating import Mutation

FIRST, QUICK = [ORDINARY], [ORDINARY] * 3
BROAD = [*[ORDINARY] * 8, *(theme for theme in EDGES for _ in range(min(theme.draws, 3)))]
_TRIES, _ENOUGH = 60, 3


def draws(function: Function, themes: Iterable[Theme]) -> Iterator[Arguments]:
    """For each theme that applies, the arguments of one case that is fair in the function's setting."""
    dice = random.Random("")
    for theme in filter(None, map(function.adapted, themes)):
        for _ in range(_TRIES):
            with suppress(Unsuitable):
                arguments = function.draw(Draw(lambda n: int(dice.random() * n), theme))
                function.setting.require(dict(zip(function.algorithm.roles, arguments)))
                if function.algorithm.shape != "any" or function.algorithm.solve:
                    function.answer(arguments)
                yield arguments
                break


def probes(function: Function, themes: Sequence[Theme]) -> list[Case]:
    if function.algorithm.loop:
        cases = [
            case
            for group in drawn_cases(function.algorithm.loop, "", visible=False).values()
            for case in group
        ]
        return cases[: len(themes)] if themes is not BROAD else cases
    naming = function.setting.namings[0]
    return [
        make_case(arguments, function.answer(arguments), naming, "drawn")
        for arguments in draws(function, themes)
    ]


def attempt(
    function: Function, arguments: Arguments, turns: int, mutation: Mutation | None = None, seed: int = 0
) -> SolutionCall:
    return SolutionCall(function.calls[0], dict(zip(function.parameters, arguments)), turns, mutation, seed)


def mistakes_made(function: Function, results: Sequence[Result]) -> dict[str, str]:
    """Those that give the solution's own results on every case, each with what it is."""
    predictor = predictor_for(Course("", "", (), [function]), function.name, Suite({}, ""))
    wrong = [result for result in results if result.finding.verdict == "wrong_answer"]
    exact: dict[str, int] = {}
    for suspect in predictor.suspects:
        if not any(predictor.fit((suspect,), *result) == 1 for result in wrong[:_ENOUGH]):
            continue
        if all(predictor.fit((suspect,), *result) in (1, None) for result in (*wrong, *results)):
            shown = sum(predictor.fit((suspect,), *result) == 1 for result in wrong)
            exact[suspect.name] = max(shown, exact.get(suspect.name, 0))
    most = max(exact.values(), default=0)
    return {name: predictor.known(name).what for name, shown in exact.items() if shown == most > 0}

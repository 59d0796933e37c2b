"""Cases drawn by plain seeded chance."""

import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import cycle, islice

from autograder.code.declaring.course import Function
from autograder.code.declaring.drawing import Draw, Unsuitable
from autograder.code.declaring.names import Naming
from autograder.code.declaring.themes import EDGES, ORDINARY, SLOW, Theme
from autograder.code.judge.data import Case
from autograder.code.suite.cases import applicable, make_case

TRIES = 20
MOST_OF_A_THEME = 16  # In one round of all the themes.


def drawn(
    function: Function, themes: Iterable[Theme], namings: Sequence[Naming], seed: str = ""
) -> Iterator[Case]:
    dice, naming = random.Random(seed + function.name), cycle(namings)
    for theme in themes:
        for _ in range(TRIES):
            with suppress(Unsuitable):
                arguments = function.draw(Draw(lambda n: int(dice.random() * n), theme, seed))
                yield make_case(arguments, function.answer(arguments), next(naming), theme.title)
                break


def audit_cases(function: Function) -> Iterator[Case]:
    """On these the audit decides whether a form of a mistake is wrong in this function at all."""
    themes = [t for t in applicable(function, (ORDINARY, *EDGES, *SLOW)) for _ in range(t.draws)]
    return drawn(function, themes, function.setting.namings, "audit")


def small_themes(function: Function, count: int) -> Iterator[Theme]:
    themes = applicable(function, (ORDINARY, *EDGES))
    small = [theme._replace(by_hand=True) for theme in themes if theme.size != "big" and not theme.close]
    weighted = [theme for turn in range(MOST_OF_A_THEME) for theme in small if turn < theme.draws]
    return islice(cycle(weighted), count)

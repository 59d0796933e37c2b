"""An algorithm with what an entry demands beyond it: a rule for ties, large numbers, or a distribution."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import Any

from autograder.authoring.code import ORDINARY, Algorithm, Answer, Arguments, Draw, Role, Setting, Theme
from autograder.code.declaring.algorithm import numbers_in
from autograder.code.declaring.drawing import Unsuitable
from autograder.code.declaring.names import mapped

# With this margin right code fails with a chance below 3e-7 for each share, and far less for most.
STUDENTS_DRAWS, SOLUTIONS_DRAWS, MARGIN = 2000, 3000, 0.075
_SCORES = ("row", "weights", "preferences", "q_table")  # What goes into an exp().
_LARGE = 1000
_SAMPLED = {ORDINARY.title: 6, "negative numbers": 1, "many states or actions": 1}


def is_exact(arguments: Arguments) -> bool:
    """Whether floats add and multiply its numbers with no rounding, so that a tie is one in any order."""
    return all(64 % x.denominator == 0 for x in numbers_in(arguments))


def _shares_by_rule(answer: Answer, rule: str) -> Answer:
    if rule == "shared" or not answer.tied:
        return answer._replace(tied=())
    if list(answer.tied) != sorted(answer.tied):  # The first that is listed is not the lowest.
        return answer
    floor = Fraction(answer.floor)
    rest = sum(answer.entries[path] - floor for path in answer.tied)
    chosen = {answer.tied[0 if rule == "first" else -1]: floor + rest}
    return answer._replace(entries=answer.entries | dict.fromkeys(answer.tied, floor) | chosen, tied=())


def _by_rule(algorithm: Algorithm, rule: str, *arguments: Any) -> Answer:
    assert algorithm.solve
    answer, P = algorithm.solve(*arguments), dict(zip(algorithm.roles, arguments)).get("model")
    if algorithm.shape == "probabilities":
        return _shares_by_rule(answer, rule)
    is_safe = P is None or (not algorithm.iterates and is_exact(arguments))

    def chosen(s: Any, best: Any) -> Any:
        if not isinstance(best, tuple) or list(best) != sorted(best):
            return best
        are_twins = P and all(len(P[s][a]) == 1 and P[s][a] == P[s][best[0]] for a in best)
        return best if not (is_safe or are_twins) else best[:1] if rule == "first" else best[-1:]

    return answer._replace(entries={path: chosen(path[-1], x) for path, x in answer.entries.items()})


def can_have_tie_rule(algorithm: Algorithm, rule: str) -> bool:
    choosing = () if rule == "shared" else ("policy", "pair", "action", "plan")
    return algorithm.shape in ("probabilities", *choosing) and algorithm.solve is not None


def with_tie_rule(algorithm: Algorithm, rule: str) -> Algorithm:
    """Renaming the actions would change which is first."""
    return algorithm._replace(solve=partial(_by_rule, algorithm, rule), renames=False, properties=())


def _moved(role: Role, move: Callable[[Draw, Fraction], Fraction], draw: Draw) -> Any:
    return mapped(role.draw(draw), lambda x: move(draw, x) if type(x) is Fraction else x)


def _with_moved(
    algorithm: Algorithm, names: Sequence[str], move: Callable[[Draw, Fraction], Fraction]
) -> Algorithm:
    moved = {
        name: role._replace(draw=partial(_moved, role, move))
        for name, role in algorithm.parameters.items()
        if name in names
    }
    return algorithm._replace(parameters={**algorithm.parameters, **moved})


def with_large_numbers(algorithm: Algorithm, own_tables: Sequence[str]) -> Algorithm:
    """Only the positive numbers grow, since no value may be far below 0."""
    names = [name for name in algorithm.parameters if name in _SCORES] or own_tables[:1]
    return _with_moved(algorithm, names, lambda draw, x: x + _LARGE * (draw.theme.numbers == "positive"))


def _fair_draws(algorithm: Algorithm, setting: Setting) -> Iterator[Arguments]:
    dice, theme = random.Random(""), setting.adapted(ORDINARY, plans="model" in algorithm.roles)
    for _ in range(200):
        with suppress(Unsuitable):
            arguments = algorithm.draw(Draw(lambda n: int(dice.random() * n), theme or ORDINARY))
            setting.require(dict(zip(algorithm.roles, arguments)))
            yield arguments


def with_close_values(algorithm: Algorithm) -> Algorithm:
    """Far apart, they would leave nothing to chance."""
    return _with_moved(algorithm, _SCORES, lambda draw, x: x / 10)


def as_sampled(algorithm: Algorithm, setting: Setting) -> tuple[Algorithm, Setting]:
    """Each case takes thousands of calls, so there are few, and every public one is among the examples."""
    examples = list(islice(_fair_draws(algorithm, setting), 3))

    def adapt(theme: Theme) -> Theme | None:
        return setting.adapt(theme._replace(draws=_SAMPLED[theme.title])) if theme.title in _SAMPLED else None

    def adjust(draw: Draw, *arguments: Any) -> Arguments:
        return arguments if draw.seed else draw.pick(examples)

    sampled = algorithm._replace(examples=examples, adjust=adjust if examples else None, sampled=True)
    return sampled, setting._replace(adapt=adapt)

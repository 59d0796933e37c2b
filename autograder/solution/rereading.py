"""Arguments that the solution takes in more than one shape, so that no run could tell which was meant."""

import math
import re
from collections.abc import Iterator

from autograder.code.calling.objects import SUCCESS
from autograder.code.declaring.names import named
from autograder.code.judge.data import Entries
from autograder.code.judge.plain import flattened
from autograder.solution import probing
from autograder.solution.clues import is_one_longer, parameter_clues, rank
from autograder.solution.containers import KINDS, in_container
from autograder.solution.declared import compiled
from autograder.solution.entry import OWN_ALGORITHM, BadEntry, Declared
from autograder.solution.guessing import guesses, stated_container
from autograder.solution.matching import Matcher
from autograder.solution.notation import ENDED_PATH, axes_of
from autograder.solution.observing import Settled, observe
from autograder.solution.prose import indices_in
from autograder.solution.uses import Clues

_BINARY = re.compile(
    r"bernoulli|(binary|0/1) (reward|outcome)|rewards?\b[^.]{0,20}(0 (or|/) 1|0/1|\{0, ?1\}|binary)", re.I
)


def _results(matcher: Matcher, declared: Declared) -> list[Entries | None]:
    """On a few cases. None where the solution fails."""
    try:
        function = compiled(declared)
    except BadEntry:
        return []
    cases = [named(each, function.setting.namings[0]) for each in probing.draws(function, probing.QUICK * 2)]
    outcomes = [observe(matcher.runner, function, case) for case in cases]
    return [flattened(each.value) if each.status == "returned" else None for each in outcomes]


def _agree(one: list[Entries | None], other: list[Entries | None]) -> bool:
    def same(x: object, y: object) -> bool:
        return math.isclose(x, y, abs_tol=1e-9) if type(x) is float and type(y) is float else x == y

    return (
        len(one) == len(other)
        and any(one)
        and all(
            y is not None and x.keys() == y.keys() and all(same(x[path], y[path]) for path in x)
            for x, y in zip(one, other)
            if x is not None
        )
    )


def _with(declared: Declared, name: str, text: str) -> Declared:
    return declared._replace(arguments={**declared.arguments, name: text})


def _fuller(matcher: Matcher, clues: Clues, text: str) -> Iterator[str]:
    """numpy may stretch an array that is never indexed, as a student's loop would not."""
    is_shown = clues.indexings or clues.examples or rank(clues) or indices_in(clues.described)
    if text.startswith("reward[") and text.endswith(" as array") and not is_shown:
        arrays = [
            guess.text
            for guess in guesses(clues, matcher.search.context._replace(earlier={}))
            if guess.text.startswith("reward[") and guess.text.endswith(" as array")
        ]
        fuller = [each for each in arrays if len(axes_of(each)) > len(axes_of(text))]
        yield from sorted(fuller, key=lambda each: -len(axes_of(each)))


def _forms(matcher: Matcher, declared: Declared) -> set[tuple[object, int]]:
    """How many axes each part of the result has. Empty if the solution ever fails."""
    results = _results(matcher, declared)
    has_parts = not isinstance(declared.returns, str)
    if None in results:
        return set()
    return {(path[1] if has_parts else None, len(path)) for each in results for path in each or ()}


def _is_still_right(matcher: Matcher, declared: Declared) -> bool:
    return declared.algorithm == OWN_ALGORITHM or matcher.is_right(declared)


def _unstretched(matcher: Matcher, declared: Declared, clues: Clues, text: str) -> Declared:
    for other in (_with(declared, clues.name, each) for each in _fuller(matcher, clues, text)):
        forms = _forms(matcher, other)
        if forms and forms == _forms(matcher, declared) and _is_still_right(matcher, other):
            return other
    return declared


def _lists_the_terminal(clues: Clues, text: str, said: str, is_own: bool) -> bool:
    """A solution need not read the state in which an episode ends, but students may count on its place."""
    if text.startswith("episode of path"):
        return (is_own or "terminal" in said) and not re.search(
            r"truncat|non.?terminal|(may|need|if) not|unfinished", said
        )
    return is_one_longer(clues, said)


def _with_last_state(matcher: Matcher, declared: Declared, clues: Clues, text: str) -> Declared:
    states = re.fullmatch(r"episode of (?:s|path)( as array)?", text)
    is_own = declared.algorithm == OWN_ALGORITHM
    if states and _lists_the_terminal(clues, text, matcher.search.context.said, is_own):
        other = _with(declared, clues.name, f"episode of {ENDED_PATH}{states[1] or ''}")
        if _forms(matcher, other) and _is_still_right(matcher, other):
            return other
    return declared


def _with_successes(matcher: Matcher, declared: Declared, name: str) -> Declared:
    """Students may count the ones, or index by them."""
    text = str(declared.arguments[name])
    if (
        declared.algorithm == OWN_ALGORITHM
        and text.startswith("episode")
        and _BINARY.search(matcher.search.context.said)
    ):
        other = _with(declared, name, re.sub(r"\br\b(?! ?=)", SUCCESS, text))
        return other if _forms(matcher, other) else declared
    return declared


def reread(matcher: Matcher, settled: Settled) -> Settled:
    declared = settled.declared
    if settled.doubt or settled.warning or declared.steps or compiled(declared).algorithm.loop:
        return settled
    for clues in parameter_clues(matcher.source, matcher.name):
        if isinstance(text := declared.arguments.get(clues.name), str):
            declared = _unstretched(matcher, declared, clues, text)
            declared = _with_last_state(matcher, declared, clues, text)
            declared = _with_successes(matcher, declared, clues.name)
    return Settled(declared)


def with_other_containers(matcher: Matcher, settled: Settled) -> Settled:
    """Those in which the solution gives the same results, for each argument whose container is not stated."""
    declared, found = settled.declared, dict[str, list[str]]()
    if settled.doubt or settled.warning or declared.random or compiled(declared).algorithm.loop:
        return settled
    usual = _results(matcher, declared)
    for clues in parameter_clues(matcher.source, matcher.name):
        text = declared.arguments.get(clues.name)
        for kind in KINDS if isinstance(text, str) and not stated_container(clues) else ():
            other = in_container(str(text), kind)
            is_needless = kind == "list" and " as array" in str(text) and len(axes_of(other)) > 1
            if (
                other
                and not is_needless
                and _agree(usual, _results(matcher, _with(declared, clues.name, other)))
            ):
                found.setdefault(clues.name, []).append(kind)
    return Settled(declared._replace(also_as={name: " or ".join(kinds) for name, kinds in found.items()}))

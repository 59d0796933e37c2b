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
from autograder.solution.declared import arguments_of, compiled
from autograder.solution.entry import OWN_ALGORITHM, BadEntry, Declared, YamlPlace
from autograder.solution.flows import ONE_NUMBER
from autograder.solution.guessing import guesses, stated_container
from autograder.solution.matching import Matcher
from autograder.solution.notation import ENDED_PATH, UNKNOWN, axes_of
from autograder.solution.observing import Settled, observe
from autograder.solution.prose import indices_in, is_a_scalar
from autograder.solution.uses import Clues

_ONE_NUMBER = re.compile(r"reward|-?\d+\.\d+\.\.-?\d+\.\d+")
_BINARY = re.compile(
    r"bernoulli|(binary|0/1) (reward|outcome)|rewards?\b[^.]{0,20}(0 (or|/) 1|0/1|\{0, ?1\}|binary)", re.I
)


def _results(matcher: Matcher, declared: Declared, rounds: int = 2) -> list[Entries | None]:
    """On a few cases. None where the solution fails."""
    try:
        function = compiled(declared)
    except BadEntry:
        return []
    cases = [
        named(each, function.setting.namings[0]) for each in probing.draws(function, probing.QUICK * rounds)
    ]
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


def _has_shown_axes(clues: Clues) -> bool:
    return bool(clues.indexings or clues.examples or rank(clues) or indices_in(clues.described))


def _is_one_number_by_guess(clues: Clues, text: str) -> bool:
    is_shown = clues.examples or clues.default or clues.annotation or clues.is_whole or clues.is_index
    is_said = ONE_NUMBER in clues.must_be or is_a_scalar(clues.described, clues.introduced)
    return bool(_ONE_NUMBER.fullmatch(text)) and clues.is_in_arithmetic and not (is_shown or is_said)


def _lacks_rewards(declared: Declared) -> bool:
    """It has a whole model's transitions, and nothing that they pay."""
    told = {each for argument in arguments_of(declared).values() for each in argument.tells}
    return "transitions" in told and told.isdisjoint({"rewards", "state"})


def _fuller(matcher: Matcher, declared: Declared, clues: Clues, text: str) -> Iterator[str]:
    """numpy may stretch a number, or an array that is never indexed, as a student's loop would not."""
    is_a_table = text.startswith("reward[") and text.endswith(" as array")
    may_be_one = clues.name in ("r", "reward", "cost") and _is_one_number_by_guess(clues, text)
    if (is_a_table or (may_be_one and _lacks_rewards(declared))) and not _has_shown_axes(clues):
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


def _gives_the_same_forms(matcher: Matcher, declared: Declared, place: YamlPlace, text: str) -> bool:
    forms = _forms(matcher, declared.with_line(place, text))
    return bool(forms) and forms == _forms(matcher, declared)


def _is_still_right(matcher: Matcher, declared: Declared) -> bool:
    return declared.algorithm == OWN_ALGORITHM or matcher.is_right(declared)


def _makes_no_difference(matcher: Matcher, declared: Declared, place: YamlPlace) -> bool:
    """As one number does that is added before an argmax. Most likely it is a table."""
    low, high = (_results(matcher, declared.with_line(place, text), 4) for text in ("0.125", "3.75"))
    return None not in low and _agree(low, high)


def _unstretched(matcher: Matcher, declared: Declared, place: YamlPlace, clues: Clues, text: str) -> Declared:
    for each in _fuller(matcher, declared, clues, text):
        other = declared.with_line(place, each)
        if _gives_the_same_forms(matcher, declared, place, each) and _is_still_right(matcher, other):
            return other
    return declared


def _lists_the_terminal(clues: Clues, text: str, said: str, is_own: bool) -> bool:
    """A solution need not read the state in which an episode ends, but students may count on its place."""
    if text.startswith("episode of path"):
        return (is_own or "terminal" in said) and not re.search(
            r"truncat|non.?terminal|(may|need|if) not|unfinished", said
        )
    return is_one_longer(clues, said)


def _with_last_state(
    matcher: Matcher, declared: Declared, place: YamlPlace, clues: Clues, text: str
) -> Declared:
    states = re.fullmatch(r"episode of (?:s|path)( as array)?", text)
    is_own = declared.algorithm == OWN_ALGORITHM
    if states and _lists_the_terminal(clues, text, matcher.search.context.said, is_own):
        other = declared.with_line(place, f"episode of {ENDED_PATH}{states[1] or ''}")
        if _forms(matcher, other) and _is_still_right(matcher, other):
            return other
    return declared


def _with_successes(matcher: Matcher, declared: Declared, place: YamlPlace) -> Declared:
    """Students may count the ones, or index by them."""
    text = dict(declared.lines())[place]
    if (
        declared.algorithm == OWN_ALGORITHM
        and text.startswith("episode")
        and _BINARY.search(matcher.search.context.said)
    ):
        other = declared.with_line(place, re.sub(r"\br\b(?! ?=)", SUCCESS, text))
        return other if _forms(matcher, other) else declared
    return declared


def _doubt(matcher: Matcher, declared: Declared, place: YamlPlace, clues: Clues, text: str) -> str:
    """Why an own function's run does not bear out this guess. Empty if it does."""
    if _is_one_number_by_guess(clues, text) and _makes_no_difference(matcher, declared, place):
        return f"gives the same result for any one number as {clues.name}, so that may be a table"
    is_shown = _has_shown_axes(clues) or clues.item or clues.zips or clues.is_array
    if re.fullmatch(r"numbers\[.* as array", text) and clues.is_in_arithmetic and not is_shown:
        for axes in (axes_of(each) for _, each in declared.lines() if each.endswith(" as array")):
            other = re.sub(r"\[.*\]", f"[{', '.join(axes)}]", text)
            if len(axes) > len(axes_of(text)) and _gives_the_same_forms(matcher, declared, place, other):
                return f"runs on both {text} and {other}, and nothing shows which {clues.name} is"
    return ""


def reread(matcher: Matcher, settled: Settled) -> Settled:
    declared = settled.declared
    if settled.doubt or settled.warning or declared.steps or compiled(declared).algorithm.loop:
        return settled
    for place, text, clues in matcher.search.lines_with_clues(declared):
        if place[0] == "arguments":
            declared = _unstretched(matcher, declared, place, clues, text)
            declared = _with_last_state(matcher, declared, place, clues, text)
            declared = _with_successes(matcher, declared, place)
    is_own = declared.algorithm == OWN_ALGORITHM and not declared.random
    for place, text, clues in matcher.search.lines_with_clues(declared) if is_own else ():
        if place[0] == "arguments" and (doubt := _doubt(matcher, declared, place, clues, text)):
            return Settled(declared.with_line(place, UNKNOWN), doubt=doubt)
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
                and _agree(usual, _results(matcher, declared.with_line(("arguments", clues.name), other)))
            ):
                found.setdefault(clues.name, []).append(kind)
    return Settled(declared._replace(also_as={name: " or ".join(kinds) for name, kinds in found.items()}))

"""Harder inputs that the solution copes with, and that students' code must therefore cope with too."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from autograder.solution.clues import code_of
from autograder.solution.declared import can_reward_terminals, compiled
from autograder.solution.entry import EXACT, OWN_ALGORITHM, BadEntry, Declared
from autograder.solution.loops import ONLY_REPLACING, REPLACING
from autograder.solution.matching import Matcher
from autograder.solution.notation import UNKNOWN
from autograder.solution.observing import Settled
from autograder.solution.own import DoesNotRun, settle_own
from autograder.solution.source import SolutionFile
from autograder.solution.stated import Stated

_NUMBERED = re.compile(r"\b(ints?|integers?|indices|index|numbered|absorb\w*)\b", re.I)
_COUNTED = re.compile(r"(?<!_ in )range\(")
_NAMED = re.compile(r"\bstates? (are|is) [^.]{0,20}\b(string|tuple|cell|name|label|pair|hashable)", re.I)
_NONE_AT_TERMINALS = re.compile(
    r"None\W+(for|at|if|in)\b[^.]{0,30}(terminal|end state)|[Tt]erminal[^.]{0,20} maps? to `?None"
)
_MAY_OMIT = re.compile(r"\b(omit\w*|left out|leave|absent|may|optional\w*)\b")
_A_RANGE = re.compile(r"-?\d+(\.\d+)?\.\.-?\d+(\.\d+)?")
_SOME_VALUES = {"step_size": "0.1, 0.5", "discount": "0.5, 0.9", "epsilon": "0.1, 0.5"}
_A_TABLE = re.compile(r"^\w[\w ]*\[|^gym_(table|env)|^(episodes?|rows) of| for each ")
_ENDLESS = re.compile(r"\b(solve|p?inv|lstsq)\(|^ *while |\(1(\.0)? - (gamma|g|disc\w*)\)", re.M)
_UNSEEN = re.compile(r"unseen|missing|absent|not (yet )?seen", re.I)


def _holds(matcher: Matcher, declared: Declared) -> bool:
    """Whether the solution is still right, or if it is its own judge, still runs."""
    try:
        if declared.algorithm == OWN_ALGORITHM:
            return not settle_own(matcher.runner, declared, matcher.in_place, "seldom").doubt
        return matcher.is_right(declared)
    except (BadEntry, DoesNotRun):
        return False


def with_named_states(
    source: SolutionFile, matchers: Sequence[Matcher], settled: Sequence[Settled]
) -> list[Settled]:
    """If the whole file treats states as keys, students' code must too."""
    is_confirmed = any(each.declared.algorithm != OWN_ALGORITHM for each in settled)
    text = source.without_demos
    may_be_numbers = _NUMBERED.search(text) or _COUNTED.search(text)
    is_said = _NAMED.search(source.preamble + source.notes) and not re.search("absorb", text, re.I)
    if (may_be_numbers and not is_said) or not is_confirmed or any(s.doubt or s.warning for s in settled):
        return list(settled)
    takes_a_policy = any(text.startswith("policy") for s in settled for _, text in s.declared.lines())
    if takes_a_policy and _NONE_AT_TERMINALS.search(source.text + source.notes):
        return list(settled)  # Students may expect that entry, or none. Numbered terminals have an action.
    named = [each.declared._replace(named=True) for each in settled]
    if not all(map(_holds, matchers, named)):
        return list(settled)
    able = [i for i, each in enumerate(named) if can_reward_terminals(each)]
    rewarded = {i: named[i]._replace(terminal_rewards=True) for i in able}
    is_shown = any(each.algorithm != OWN_ALGORITHM for each in rewarded.values())
    if is_shown and all(_holds(matchers[i], each) for i, each in rewarded.items()):
        named = [rewarded.get(i, each) for i, each in enumerate(named)]
    return [Settled(each) for each in named]


def _demands(stated: Stated, declared: Declared) -> Iterator[dict[str, Any]]:
    """Changes to the entry, for what its text demands and its arguments can put to the test."""
    algorithm, texts = compiled(declared).algorithm, " ".join(text for _, text in declared.lines())
    is_own, has_model = declared.algorithm == OWN_ALGORITHM, "model" in algorithm.roles
    tables = [
        name
        for name, given in declared.arguments.items()
        if name not in declared.changes and (not isinstance(given, str) or _A_TABLE.search(given))
    ]
    if unchanged := stated.left_alone(tables):
        yield {"unchanged": unchanged}
    rule = stated.tie_rule()
    if rule == "random" and not is_own:
        yield {"ties": rule}
    if REPLACING in declared.accepts and stated.asks_for_replacing_traces():
        yield {"accepts": [ONLY_REPLACING if word == REPLACING else word for word in declared.accepts]}
    if algorithm.loop:
        return
    passes_values = "values" in algorithm.roles
    if has_model and not is_own and re.search(r"gym_|done", texts) and stated.explains_done(passes_values):
        yield {"stale_terminals": True}
    if (
        is_own
        and re.search(r"gym_(table|env)|outcomes|rows of", texts)
        and stated.allows_impossible_outcomes()
    ):
        yield {"impossible_outcomes": True}
    asks_for_none = _NONE_AT_TERMINALS.search(stated.own) and not _MAY_OMIT.search(stated.own)
    gives_none = "None" in code_of(stated.source, declared.name)
    is_for_all = "state" not in algorithm.roles and declared.returns in ("policy", EXACT)
    if asks_for_none and gives_none and is_for_all and has_model and declared.named:
        yield {"none_at_terminals": True}
    if not has_model and stated.forbids_overflow():
        yield {"large_numbers": True}
    chooses = re.search(
        r"argm[ai][xn]|argsort|key=|\.index\(|isclose|if .*[<>]|==", code_of(stated.source, declared.name)
    )
    if (chooses or not is_own) and rule not in ("", "random"):
        yield {"ties": rule}


def with_stated_demands(matcher: Matcher, settled: Settled) -> Settled:
    """Each only if the solution itself meets it."""
    if settled.doubt or settled.warning or settled.declared.random:
        return settled
    stated, declared = matcher.search.stated, settled.declared
    if declared.algorithm == OWN_ALGORITHM and (clause := stated.unread_assumption(declared)):
        doubt = f'says "{clause}", and we cannot tell how to keep the cases to that'
        return Settled(declared._replace(assumes=[UNKNOWN]), doubt=doubt)
    for changes in _demands(stated, declared):
        if _holds(matcher, stricter := declared._replace(**changes)):
            declared = stricter
        elif (
            changes == {"ties": "shared"}
            and declared.returns == "policy"
            and "tolerance" not in compiled(declared).algorithm.roles
        ):
            with suppress(BadEntry, DoesNotRun):  # Our answer would take any one of the tied actions.
                declared = matcher.as_own(stricter).declared
    algorithm = compiled(declared).algorithm
    if algorithm.loop or algorithm.iterates or ("model" in algorithm.roles and not declared.named):
        return Settled(declared)  # Its discount is below 1 already, or is not drawn.

    # A sum over all time may have no limit at 1, whatever the solution's rounding makes of it.
    is_endless = declared.algorithm == OWN_ALGORITHM and _ENDLESS.search(
        code_of(matcher.source, matcher.name)
    )

    def as_stated(name: str, text: str) -> str:
        is_below_one = stated.is_below_one(name) or (is_endless and not declared.named)
        return "discount in 0.1..0.9" if text == "discount" and is_below_one else text

    return Settled(declared.rewritten(as_stated))


def with_sparse_tables(matcher: Matcher, settled: Settled) -> Settled:
    """An agent's table starts empty. An argument lacks entries only if the file says that it may."""

    def sparse(entries: Mapping[str, Any]) -> dict[str, Any]:
        return {key: "q[s, a] as sparse dict" if x == "q[s, a] as dict" else x for key, x in entries.items()}

    declared = settled.declared._replace(holding=sparse(settled.declared.holding))
    if _UNSEEN.search(matcher.source.without_demos):
        declared = declared._replace(arguments=sparse(declared.arguments))
    if declared == settled.declared or settled.doubt or settled.warning or not _holds(matcher, declared):
        return settled
    return Settled(declared)


def with_optional_numbers(matcher: Matcher, settled: Settled) -> Settled:
    """A number whose default is None switches between two rules, and students must write both."""
    declared, code = settled.declared, code_of(matcher.source, matcher.name)
    if declared.algorithm != OWN_ALGORITHM or settled.doubt or settled.warning:
        return settled
    for place, text, clues in matcher.search.lines_with_clues(declared):
        is_optional = clues.default is not None and ast.unparse(clues.default) == "None"
        is_tested = re.search(rf"\b{clues.name} is (not )?None", code)
        values = ", ".join(text.split("..")) if _A_RANGE.fullmatch(text) else _SOME_VALUES.get(text)
        if is_optional and is_tested and values:
            either = declared.with_line(place, f"one of None, {values}")
            declared = either if _holds(matcher, either) else declared
    return Settled(declared)

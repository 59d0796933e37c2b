"""What a function's results show by themselves, with no prediction of any mistake."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from autograder.code.judge.comparing import Finding, Result, examine, first_difference
from autograder.code.judge.data import STRICT, Entries, Shape, unpack
from autograder.code.judge.predictor import Predictor

NO_TERMINAL = "no terminal state is involved"
FOUR_ACTIONS = "every state has four actions or more"
# Mistakes that show as a crash, each with the condition under which the code is right.
CRASHES = {"crash-at-terminals": NO_TERMINAL, "hardcoded-sizes": FOUR_ACTIONS}
NO_ACTION = "no-action-chosen"
REPAIRED = (
    NO_ACTION,
    "results-swapped",
    "extra-return-value",
    "values-in-place-of-actions",
)  # Only the wrapping is wrong.
LOOKUP_ERRORS = ("KeyError", "IndexError")
ENOUGH_CASES = 3
NEARLY_ALL = 0.9
# Errors whose own words say what is wrong. Only our environments raise the first four.
TELLING_ERRORS = {
    "env-not-reset": r"ResetNeeded",
    "steps-past-terminal": r"EpisodeOver: .*terminal state",
    "truncation-ignored": r"EpisodeOver",
    "run-length-wrong": r"TooManyEpisodes|TooManySteps",
    "reads-global-env": r"NameError: name 'env' ",
    "hardcoded-sizes": r"ValueError: cannot reshape array of size \d+ into shape \(\d+, ?\d+\)",
    "random-range-off-by-one": r"ValueError: (high <= 0|low >= high|empty range)",
    "action-is-a-float": (
        r"IndexError: only integers, slices(?!.*\n\w+ holds the whole pair)|or slices, not [\w.]*float"
    ),
    "policy-read-as-probabilities": (
        r"(policy\w*\[\w+\]\[|enumerate\(\w*policy\w*\[|policy\w*\[\w+, ?\w+\]).*\n"
        r".*(invalid index to scalar|int\d*' object is not (iterable|subscriptable)|too many indices)"
    ),
    "divides-by-gamma": r"/ *\(?[\d *]*(gamma|discount).*\nZeroDivisionError",
    "undefined-name": (
        r"NameError: |AttributeError: ('(?!NoneType|Counter)[A-Z]\w*' object|module \S+) has no attribute"
    ),
    "signature-changed": r"\A(?![\s\S]*, line \d)[\s\S]*TypeError: [\w.]+\(\) (takes|missing|got)",
}
# These say only what went wrong on the line, so they are used where the cases show no deeper cause.
PLAIN_ERRORS = {
    "no-actions-crash": r"(max|min)\(\) (arg is an empty sequence|iterable argument is empty)",
    "variable-not-set": r"UnboundLocalError",
    "none-used-as-a-value": r"(TypeError|AttributeError): .*NoneType",
    "call-or-lookup-confused": (
        r"TypeError: .*object is not callable|(Type|Attribute)Error: .*'(\w*method|function)'"
    ),
    "call-arguments-wrong": r"TypeError: [\w.<>]+\(\) (takes|missing|got)",
    "unpacked-wrongly": r"values to unpack|cannot unpack",
    "number-used-as-a-table": (
        r"'(numpy\.)?(int|float)\d*' object (is not (iterable|subscriptable)|does not support item|has no )"
        r"|invalid index to scalar|too many indices"
    ),
    "table-used-as-a-number": (
        r"truth value of an array|setting an array element with a sequence|unhashable type"
        r"|unsupported operand .*'(list|tuple|dict|Counter)'|can't multiply sequence|can only concatenate"
        r"|not supported between .*'(list|tuple|dict|Counter)'|holds the whole pair"
    ),
    "shapes-mismatched": r"could not (be )?broadcast|not aligned|mismatch in its core dimension",
    "entry-not-there": r"KeyError|IndexError: .*out of (range|bounds)",
    "endless-recursion": r"RecursionError",
}


def _repairs(shape: Shape, value: Any) -> Iterator[tuple[str, Any]]:
    if not isinstance(value, (tuple, list)):
        return
    is_pair = shape in ("pair", "plan")
    if is_pair and len(value) == 2:
        yield "results-swapped", value[::-1]
    elif is_pair and len(value) > 2:
        yield "extra-return-value", value[:2]
    if shape == "pair" and len(value) == 2 and (policy := _best_of_rows(value[1])):
        yield _kind_of_rows(value[1]), (value[0], policy)
    elif shape == "policy" and (policy := _best_of_rows(value)):
        yield _kind_of_rows(value), policy
    elif not is_pair and isinstance(value, tuple) and len(value) > 1:
        yield "extra-return-value", value[0]


def _best_of_rows(table: Any) -> list[int]:
    """Empty unless it is an array with a row of numbers for each state."""
    if type(table) is not list or not all(type(row) is list and row for row in table):
        return []
    is_numeric = all(type(x) is float for row in table for x in row)
    return [row.index(max(row)) for row in table] if is_numeric else []


def _kind_of_rows(table: list[list[float]]) -> str:
    """Probabilities with some rows left at 0 are not action values."""
    are_chances = all(min(row) >= 0 and round(sum(row), 6) in (0, 1) for row in table)
    return NO_ACTION if are_chances else "values-in-place-of-actions"


def repaired(shape: Shape, result: Result, tolerance: float) -> Result:
    """The content of a result that is only wrapped wrongly, with that mistake named."""
    case, finding = result
    if result.is_right or shape in ("any", "run"):
        return result
    for name, value in _repairs(shape, finding.outcome.value):
        if name in ("values-in-place-of-actions", NO_ACTION) and finding.entries is not None:
            continue  # They are probabilities.
        content = examine(shape, finding.outcome._replace(value=value), case.answer, tolerance)
        if content.verdict == "correct" or (content.verdict == "wrong_answer" and finding.entries is None):
            return Result(case, content._replace(mistakes=(name, *finding.mistakes)))
    return result


def without_terminals(shape: Shape, result: Result, tolerance: float) -> Result:
    """A table by state has entries beyond the answer's only at terminal states."""
    case, finding = result
    if shape not in ("values", "policy", "pair", "q_table") or result.is_right or not finding.entries:
        return result
    given = set(_leaves(unpack(case.call)))
    entries = {p: x for p, x in finding.entries.items() if p in case.answer.entries or p[1] not in given}
    if len(entries) == len(finding.entries):
        return result
    path = first_difference(entries, case.answer.entries, case.answer, tolerance)
    mistakes = (*finding.mistakes, "wrong-at-terminals")
    return Result(
        case, Finding("wrong_answer" if path else "correct", finding.outcome, entries, path, "", mistakes)
    )


def _leaves(value: Any) -> Iterator[Any]:
    """Every key and number in the arguments."""
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    if isinstance(value, (list, tuple)):
        for item in value:
            yield from _leaves(item)
    else:
        yield value


def _numbers(entries: Entries | None) -> list[float]:
    return [x for x in (entries or {}).values() if type(x) is float]


def _choices(entries: Entries | None) -> list[Any]:
    return [x for x in (entries or {}).values() if type(x) is tuple]


def is_constant(results: Sequence[Result]) -> bool:
    """Whether one number, or one action, is all that ever comes back where the answers differ."""
    returned = [result for result in results if result.finding.outcome.status == "returned"]
    if len(returned) < ENOUGH_CASES or any(not r.is_right and r.finding.entries is None for r in returned):
        return False
    numbers = {x for result in returned for x in _numbers(result.finding.entries)}
    choices = {x for result in returned for x in _choices(result.finding.entries)}
    right_numbers = {x for result in returned for x in _numbers(result.case.answer.entries)}
    if len(numbers) > 1 or len(right_numbers) == 1 or any(map(math.isnan, numbers)):
        return False
    is_blank = len(choices) <= 1 and bool(numbers or choices)
    return is_blank and sum(not result.is_right for result in returned) >= ENOUGH_CASES


def is_all_zero(results: Sequence[Result]) -> bool:
    return not any(x for result in results for x in _numbers(result.finding.entries))


def is_input_returned(results: Sequence[Result]) -> bool:
    """Whether its numbers are merely copied from the arguments, in cases where the right ones are not."""
    if len({x for result in results for x in _numbers(result.finding.entries)}) <= 1:
        return False  # The work may be in its policy.
    copied = []
    for case, finding in results:
        given = {0.0, *(x for x in _leaves(unpack(case.call)) if type(x) is float)}
        if finding.entries is not None and not given.issuperset(_numbers(case.answer.entries)):
            copied.append(given.issuperset(_numbers(finding.entries)))
            if copied.count(False) > len(results) * (1 - NEARLY_ALL):
                return False
    return len(copied) >= ENOUGH_CASES and sum(copied) >= NEARLY_ALL * len(copied)


def wrong_only_in_ties(results: Sequence[Result]) -> Result | None:
    """The first failure, if every wrong action is at a state that has several best ones."""
    failures = [result for result in results if not result.is_right]
    for case, finding in failures:
        untied = {path: best for path, best in case.answer.entries.items() if len(best) == 1}
        entries = {path: x for path, x in (finding.entries or {}).items() if path in untied}
        if finding.path not in case.answer.entries or first_difference(entries, untied, case.answer, STRICT):
            return None
    return failures[0] if len(failures) >= ENOUGH_CASES else None


def named_by_failures(results: Sequence[Result], predictor: Predictor) -> tuple[str, list[Result]]:
    """The mistake that the failures show, or "", with those that show it."""
    failures = [result for result in results if not result.is_right]
    if told := named_by_errors(failures, TELLING_ERRORS):
        return told
    if name := _common_to_all(results, predictor) if failures else "":
        return name, failures
    crashes = [result for result in failures if result.finding.verdict == "exception"]
    if 2 * len(crashes) > len(failures) and _need_four_actions(results, predictor):
        return "hardcoded-sizes", crashes
    return "", failures


def named_by_errors(
    failures: Sequence[Result], patterns: Mapping[str, str]
) -> tuple[str, list[Result]] | None:
    errors = [f"{finding.outcome.error}\n{finding.outcome.detail}" for _, finding in failures]
    for name, pattern in patterns.items():
        told = [result for result, error in zip(failures, errors) if re.search(pattern, error)]
        if 2 * len(told) > len(failures):  # Another fault may get there first in the rest.
            return name, told
    return None


def _need_four_actions(results: Sequence[Result], predictor: Predictor) -> bool:
    """Whether the crashes are where actions are fewer than four, although other faults spoil the rest."""
    crashed: dict[bool, list[bool]] = {True: [], False: []}
    for case, finding in results:
        crashed[FOUR_ACTIONS in predictor.conditions(case)].append(finding.outcome.error in LOOKUP_ERRORS)
    with_four, with_fewer = crashed[True], crashed[False]
    return (
        len(with_four) >= ENOUGH_CASES
        and not any(with_four)
        and sum(with_fewer) >= NEARLY_ALL * len(with_fewer)
    )


def _common_to_all(results: Sequence[Result], predictor: Predictor) -> str:
    failures = [result.finding for result in results if not result.is_right]
    if all(any(map(math.isnan, _numbers(finding.entries))) for finding in failures):
        return "not-a-number"
    returned_none = [f.outcome.status == "returned" and f.outcome.value is None for f in failures]
    if all(returned_none) and len(results) - len(failures) >= ENOUGH_CASES:
        return "nothing-returned"
    if len(failures) == len(results) and all(map(_is_half_a_pair, results)):
        return "half-of-the-pair-returned"
    if _has_one_action(results):
        return "policy-never-extracted"
    if not all(finding.verdict == "exception" for finding in failures):
        return ""
    conditions = right_whenever(results, predictor)
    return next((name for name, condition in CRASHES.items() if condition in conditions), "")


def _is_half_a_pair(result: Result) -> bool:
    value = result.finding.outcome.value
    if {path[0] for path in result.case.answer.entries} != {"V", "policy"} or type(value) not in (list, dict):
        return False
    return not any(type(x) in (list, dict) for x in (value.values() if type(value) is dict else value))


def _has_one_action(results: Sequence[Result]) -> bool:
    """Whether every policy is the first action throughout, although that is often wrong."""
    entries = [
        (x, case.answer.entries[path])
        for case, finding in results
        for path, x in (finding.entries or {}).items()
        if path[0] == "policy" and path in case.answer.entries
    ]
    wrong = sum(not set(x) <= set(right) for x, right in entries)
    answers_nearly_all = sum(r.finding.has_content for r in results) >= NEARLY_ALL * len(results)
    return answers_nearly_all and {x for x, _ in entries} == {(0,)} and wrong >= ENOUGH_CASES**2


def right_whenever(results: Sequence[Result], predictor: Predictor) -> list[str]:
    """The conditions under which it never fails, the widest first. It must fail often without them."""
    conditions = [predictor.conditions(result.case) for result in results]
    found = {}
    for condition in dict.fromkeys(condition for some in conditions for condition in some):
        inside = [result.is_right for result, some in zip(results, conditions) if condition in some]
        outside = [result.is_right for result, some in zip(results, conditions) if condition not in some]
        if len(inside) >= ENOUGH_CASES and all(inside) and outside.count(False) > len(outside) / 3:
            found[condition] = len(inside)
    return sorted(found, key=lambda condition: -found[condition])


def is_right_in(part: str, results: Sequence[Result]) -> bool:
    """Whether one part of a result, such as "V", is always right."""
    for case, finding in results:
        expected = {path: x for path, x in case.answer.entries.items() if path[0] == part}
        got = {path: x for path, x in (finding.entries or {}).items() if path[0] == part}
        if not expected or first_difference(got, expected, case.answer, STRICT):
            return False
    return True

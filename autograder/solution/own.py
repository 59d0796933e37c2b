"""Settling a function that is none of our algorithms: what it can be run on, and what it gives."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

from autograder.authoring.code import Arguments, Function, Unsuitable
from autograder.code.declaring.names import named
from autograder.code.judge.plain import flattened
from autograder.solution import probing
from autograder.solution.clues import code_of, has_one_loop, iterates, speaks_of_chance, weighs_chances
from autograder.solution.declared import compiled
from autograder.solution.entry import EXACT, UNORDERED, Declared
from autograder.solution.notation import UNKNOWN
from autograder.solution.observing import Observed, ResultPart, Settled, observe, parts_of, with_results
from autograder.solution.oracle import REPEATS, TURNS, answering, nudged
from autograder.solution.probing import QUICK, attempt
from autograder.solution.proposals import BUILT_IN_TOLERANCE
from autograder.solution.running import SolutionRunner

HowOften = Literal["always", "mostly", "seldom"]  # It must run on the drawn cases.
Runs = Sequence[tuple[Arguments, Observed]]
_FIXED_SEED = re.compile(r"(seed|default_rng|RandomState|Random)\((seed=)?(\d|[A-Z_]+\))")
_MISFIT = re.compile(r"broadcast|mismatch|not aligned|out of bounds for axis")
_ANY_ORDER = re.compile(
    r"(?<!sweep in )(?<!states in )(?<!update in )\b(any|no particular|arbitrary) (\w+ )?order|unordered"
    r"|\border( \w+){0,4} ((does not|doesn't) matter|is (irrelevant|arbitrary|free|unspecified|not))",
    re.I,
)
_CONVERGES = re.compile(r"^ *(if|while) .*([<>]=? (\d+e-\d+|0\.000)|allclose)", re.M)
_ACCURACY = re.compile(
    r"\b(?:within|to|accuracy|precision|tolerance)(?: of)? (1e-\d+)\b(?! of the (best|max))"
)
RANDOM = "draws random numbers in a way that we cannot replay, and results are never compared by seed"


class DoesNotRun(Exception):
    """On arguments of these shapes. It may say how it failed."""


class SometimesMisfits(DoesNotRun):
    """As it would if an argument had the wrong length or sign. Other shapes are tried first."""


def quick_turns(runner: SolutionRunner, name: str) -> int:
    """For a first try of some shapes. Wrong ones often never converge, and no case needs 1,000 sweeps."""
    is_by_sweeps = has_one_loop(runner.source, name) and ".step(" not in code_of(runner.source, name)
    return 3_000 if is_by_sweeps and "." not in name else 30_000


def _has_no_choice(runner: SolutionRunner, function: Function, runs: Runs) -> bool:
    """numpy's argmax of a single number is 0, so a part that is always 0 shows that an axis is missing."""
    results = [seen.result for _, seen in runs if isinstance(seen.result, tuple)]
    is_always_0 = any(all(type(x) is int and x == 0 for x in part) for part in zip(*results))
    return is_always_0 and bool(re.search(r"argm[ai][xn]", code_of(runner.source, function.name)))


def _runs(
    runner: SolutionRunner, function: Function, how_often: HowOften
) -> list[tuple[Arguments, Observed]]:
    cases = [named(each, function.setting.namings[0]) for each in probing.draws(function, QUICK * 4)]
    turns = quick_turns(runner, function.name)
    for outcome in runner.run(function.name, [attempt(function, case, turns) for case in cases[:1]]):
        if outcome.status != "returned":
            raise DoesNotRun(outcome.detail)
    outcomes = [observe(runner, function, case) for case in cases]
    runs = [(case, Observed(*each.value)) for case, each in zip(cases, outcomes) if each.status == "returned"]
    # Axes in the wrong order still run wherever their sizes happen to agree.
    if misfit := next((each.detail for each in outcomes if _MISFIT.search(each.detail)), None):
        raise DoesNotRun(misfit)
    if not runs or 3 * len(runs) < (1 if how_often == "seldom" else 2) * len(cases):
        raise DoesNotRun
    undefined = sum(any(x != x for x in flattened(seen.result).values()) for _, seen in runs)
    misfits = any(each.error in ("IndexError", "KeyError", "TypeError") for each in outcomes)
    if how_often == "always" and (misfits or undefined > 1 or _has_no_choice(runner, function, runs)):
        raise SometimesMisfits
    return runs


def _built_in_tolerance(runner: SolutionRunner, function: Function) -> str:
    """Where it iterates with no tolerance from us, its result is only near the true one. Otherwise empty."""
    roles, code = set(function.algorithm.roles), code_of(runner.source, function.name)
    if _plays(function) or "tolerance" in roles:
        return ""
    stops = re.search(r"^ *(while |break$)", code, re.M)
    if stops and "discount" in roles and ("model" in roles or _CONVERGES.search(code)):
        return BUILT_IN_TOLERANCE
    if stated := _ACCURACY.search(runner.source.said_of(function.name, with_comments=False)):
        return stated[1]
    return "1e-5" if stops and _CONVERGES.search(code) else ""


def _plays(function: Function) -> bool:
    return any("environment(" in text for text in function.calls[0].given.values())


def _variety(runner: SolutionRunner, function: Function, runs: Runs) -> list[int]:
    """For each case, the most values that an entry takes when it is run again. No case has a tie to draw."""
    repeats, found = REPEATS if speaks_of_chance(runner.source, function.name) else 2, []
    for case, _ in runs:
        untied = nudged(function, case, 1)
        again = runner.run(function.name, [attempt(function, untied, TURNS, seed=n) for n in range(repeats)])
        results = [flattened(outcome.value) for outcome in again]
        paths = {path for result in results for path in result}
        found.append(max(len({repr(result.get(path)) for result in results}) for path in paths))
    return found


def _sampled(
    runner: SolutionRunner, declared: Declared, function: Function, variety: Sequence[int]
) -> Declared | None:
    """If it has few enough results to count how often each comes. Small numbers keep them few and likely."""
    learns = _plays(function) and {"step_size", "epsilon"} & set(function.algorithm.roles)
    owner = f"{declared.name.partition('.')[0]}.__init__"
    code = code_of(runner.source, declared.name) + code_of(runner.source, owner)
    if learns or _FIXED_SEED.search(code) or 2 * variety.count(REPEATS) > len(variety):
        return None

    def for_sampling(name: str, text: str) -> str:
        if "seed" in name.lower() or name == "random_state":
            return "None"
        return re.sub(r"^1\.\.\d+$", "1..3", text).replace(" in 1..20", " in 0..8")

    return declared.rewritten(for_sampling)._replace(random=True)


def _counts_sweeps(
    runner: SolutionRunner, function: Function, case: Arguments, seen: Observed, part: ResultPart
) -> bool:
    """A count of sweeps, or their history, depends on the order of the updates, which students choose."""
    by_role: dict[str, Any] = dict(zip(function.algorithm.roles, case))
    if "tolerance" not in by_role:
        return False
    tighter = observe(runner, function, tuple((by_role | {"tolerance": by_role["tolerance"] / 1e4}).values()))
    if tighter.status != "returned":
        return False
    before, after = (
        (each.attributes | each.arguments).get(str(part.key))
        if part.changed
        else each.result
        if part.key is None
        else each.result[part.key]
        for each in (seen, Observed(*tighter.value))
    )
    is_a_count = type(part.value) is int and (part.key is not None or before != after)
    return is_a_count or flattened(before).keys() != flattened(after).keys()


def _judged_parts(runner: SolutionRunner, function: Function, runs: Runs, in_place: bool) -> list[ResultPart]:
    found = {(p.key, p.changed): p for case, seen in runs for p in parts_of(runner, function, case, seen)}
    first, parts = runs[0][1], [part for part in found.values() if part.value is not None]
    if first.result is not None and not in_place:  # It may use its arguments as scratch space.
        parts = [part for part in parts if not part.changed]
    by_name = [part for part in parts if not part.changed and isinstance(part.key, str)]
    if not (first.is_an_object or (by_name and "tolerance" in function.algorithm.roles)):
        parts = [part for part in parts if part not in by_name]
    elif by_name:
        parts = [part for part in parts if part.key is not None]
    return [part for part in parts if not _counts_sweeps(runner, function, *runs[0], part)]


def _word(runner: SolutionRunner, function: Function, runs: Runs, part: ResultPart) -> str:
    is_listed = isinstance(part.value, list) or (
        isinstance(part.value, dict) and any(isinstance(value, list) for value in part.value.values())
    )
    is_said = is_listed and _ANY_ORDER.search(runner.source.said_of(function.name, with_comments=False))
    is_a_set = any(part.key in seen.sets for _, seen in runs)
    return UNORDERED if not part.changed and (is_a_set or is_said) else EXACT


def _varies(runner: SolutionRunner, declared: Declared) -> bool:
    function, answers = compiled(declared), set[str]()
    solve = answering(function, runner, declared.ties)
    for arguments in probing.draws(function, QUICK * 8):
        with suppress(Unsuitable):
            answers.add(repr(solve(*arguments).entries))
        if len(answers) > 1:
            return True
    return False


def settle_own(
    runner: SolutionRunner, declared: Declared, in_place: bool, how_often: HowOften = "mostly"
) -> Settled:
    function = compiled(declared, trying=True)
    is_told = "tolerance" in function.algorithm.roles and "tolerance" not in declared.fixed
    if is_told and not iterates(runner.source, function.name):
        raise DoesNotRun  # Its result would change with the tighter one from which our answers come.
    if tolerance := _built_in_tolerance(runner, function):
        declared = declared._replace(fixed={"tolerance": tolerance})
        function = compiled(declared, trying=True)
    runs = _runs(runner, function, how_often)
    variety = [1] if declared.random else _variety(runner, function, runs)
    is_often_random = 2 * variety.count(1) <= len(variety)
    if max(variety) > 1 and (is_often_random or weighs_chances(runner.source, function.name)):
        if sampled := _sampled(runner, declared, function, variety):
            return settle_own(runner, sampled, in_place, how_often)
        return Settled(declared._replace(algorithm=UNKNOWN), doubt=RANDOM)
    if not (parts := _judged_parts(runner, function, runs, in_place)):
        raise DoesNotRun("It returns nothing and changes nothing.")
    words = [_word(runner, function, runs, part) for part in parts]
    settled = with_results(declared, runs[0][1].result, parts, words)
    if not declared.random and not _varies(runner, settled):
        raise DoesNotRun("It gives the same result on every case.")
    return Settled(settled)

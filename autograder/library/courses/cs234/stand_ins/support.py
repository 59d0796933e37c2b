"""Helpers for the calls of cs234. They run in the student's process."""

import math
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from autograder.code.calling.fitting import SYNONYMS, parameter_names
from autograder.code.calling.noting import noted
from autograder.code.calling.shapes import array, gym_table, probabilities, rewards

# What a parameter holds, by its name. The first pattern that fits counts.
MEANINGS = {
    **{name: name for name in ("P", "R", "T", "nS", "nA")},
    "gamma": "|".join(SYNONYMS["discount"]),
    "tol": "|".join(SYNONYMS["tolerance"]),
    "cap": r"max_iter\w*",
    "V": r"(?i)(\w+_)?(v|value\w*|v_\w+)",
    "policy": r"\w*policy|pi",
}
NOT_A_ROW = r"index to scalar|not (iterable|subscriptable)|too many indices|has no len"


def enough_sweeps(gamma: float, tol: float = 1.0) -> int:
    """The default cap of 20 suits only the demo. Some files always run to the cap, so it is modest."""
    return 20 + math.ceil(math.log(tol / 1000) / math.log(max(gamma, 0.1)))


def takes_arrays(parameters: Callable[[str], list[str]]) -> bool:
    """Since 2024 the solvers take (R, T, gamma, tol), where they took (P, nS, nA, gamma, tol)."""
    for solver in ("value_iteration", "policy_iteration"):
        if names := [name for name in parameters(solver) if not name.startswith("max_iteration")]:
            return names.index("gamma") == 2 if "gamma" in names else len(names) < 5
    return bool(parameters("bellman_backup")) or "T" in parameters("policy_evaluation")


def _meaning(parameter: str) -> str:
    return next((name for name, pattern in MEANINGS.items() if re.fullmatch(pattern, parameter)), "")


def refitted(error: Exception, function: Any, **given: Any) -> Any:
    """Code with conventions of its own works in its own file. Called in that way, it can earn marks."""
    import numpy

    def call() -> Any:
        start = {"V": numpy.zeros(states)} if "policy" in given else {}  # Where an evaluation begins.
        known = start | given | {"cap": enough_sweeps(given["gamma"], given.get("tol", 1.0))}
        names = [name for name in parameter_names(function) if _meaning(name) in known]
        return function(**{name: known[_meaning(name)] for name in names})

    states, actions = given["R"].shape if "R" in given else (given["nS"], given["nA"])
    message, mistakes = f"It raised {type(error).__name__}: {error}", []
    try:
        if re.match(rf"{function.__name__}\(\) (takes|missing|got)", str(error)):
            mistakes.append("signature-changed")
        elif "policy" not in given or not re.search(NOT_A_ROW, str(error)):
            raise error
        try:
            result = call()
        except (IndexError, TypeError) as further:
            if not re.search(NOT_A_ROW, str(further)):
                raise
            mistakes.append("policy-read-as-probabilities")
            given["policy"] = numpy.eye(actions)[given["policy"]]
            result = call()
    except Exception:
        raise error from None
    for mistake in mistakes:
        result = noted(result, mistake, message)
    return result


def returned(result: Any, function: Any) -> Any:
    """A function that loops and returns nothing has been written, unlike one that only says `pass`."""
    if result is not None or not hasattr(function, "__code__"):
        return result
    import dis

    loops = any("JUMP" in each.opname for each in dis.get_instructions(function))
    return noted(None, "nothing-returned", "") if loops else None


def _is_the_model(given: Mapping[str, Any], P: Any) -> bool:
    import numpy

    table = gym_table(P)
    if "P" in given:
        return bool(given["P"] == table)
    ours = {"R": array(rewards(table, "s a"), "s a"), "T": array(probabilities(table), "s a s2")}
    return all(numpy.array_equal(given[name], each) for name, each in ours.items())


def _standing_in(name: str, question: Callable[[Mapping[str, Any]], Any]) -> Any:
    """Calls that the handout's helper could not take still go to the student's own."""

    def replacements(student: Any, case: Mapping[str, Any], ask: Any) -> Iterator[tuple[Any, str, Any]]:
        from inspect import signature

        import numpy

        theirs, P = getattr(student, name, None), case["P"]
        if theirs is None:
            return
        sizes = {"nS": len(P), "nA": max(map(len, P.values()))}

        def lent(*leading: Any, **keywords: Any) -> Any:
            try:
                bound = signature(theirs).bind(*leading, **keywords)
                cap = next((x for key, x in bound.arguments.items() if _meaning(key) == "cap"), math.inf)
                bound.apply_defaults()
                given = {_meaning(key): x for key, x in bound.arguments.items()}
                is_usual = _is_the_model(given, P)
                is_usual &= all(given.get(key, size) == size for key, size in sizes.items())
                is_usual &= numpy.shape(given.get("policy", list(P))) == (len(P),)
                is_usual &= cap >= enough_sweeps(given["gamma"], given.get("tol", 1.0))
                asked = question(given) if is_usual else None
            except (LookupError, TypeError, ValueError):
                asked = None
            return theirs(*leading, **keywords) if asked is None else numpy.array(ask(*asked))

        yield student, name, lent

    return replacements


STAND_INS = {
    "policy_evaluation": _standing_in(
        "policy_evaluation",
        lambda given: (
            list(map(operator.index, given["policy"])),
            float(given["gamma"]),
            float(given["tol"]),
        ),
    ),
    "policy_improvement": _standing_in(
        "policy_improvement", lambda given: (list(map(float, given["V"])), float(given["gamma"]))
    ),
}

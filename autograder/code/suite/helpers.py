"""A function as it runs on a faulty helper: with that helper's mistakes, or with the student's very code."""

from collections.abc import Callable, Sequence
from typing import Any

from autograder.code.calling.noting import Noted
from autograder.code.declaring.course import Function
from autograder.code.judge.data import pack
from autograder.code.judge.predictor import Hypothesis, Suspect
from autograder.code.suite.simulation import Unknown
from autograder.sandbox.protocol import CallOutcome
from reference import learning, planning
from reference.mistakes import Form
from reference.mistakes.variation import STEPS, Step, called, reach


def _steps_of(helper: Function) -> set[Step]:
    """The steps whose work the helper does. A course's own definition may only wrap those."""
    definition, like = helper.algorithm.definition, helper.algorithm.like
    is_a_step = definition in STEPS.values()
    return {definition, *like, *(() if is_a_step or not like else called(definition))}


def outside(caller: Function, helpers: Sequence[Function], suspects: Sequence[Suspect]) -> list[Suspect]:
    """The caller can still pass a helper the wrong arguments, which a form does by wrapping that step."""
    theirs = {step for helper in helpers for step in _steps_of(helper)}
    own = [caller.algorithm.definition]
    for step in own:  # It grows.
        own += [each for each in dict.fromkeys(called(step)) if each not in theirs and each not in own]
    return [
        suspect
        for suspect in suspects
        if suspect.form is None
        or (theirs.isdisjoint(suspect.form.parts) and not suspect.form.replacements.keys().isdisjoint(own))
        or (
            suspect.form.wraps and not suspect.form.parts and not theirs.isdisjoint(suspect.form.replacements)
        )
    ]


def carried(caller: Function, helper: Function, together: Hypothesis) -> Hypothesis:
    """Inside the helper's steps, if the caller's definition has them, and otherwise throughout."""
    if not all(suspect.form for suspect in together):
        return ()
    reached = reach(caller.algorithm.definition)
    parts = _steps_of(helper) & reached
    return tuple(
        suspect if suspect.form.parts else suspect.inside(*parts)
        for suspect in together
        if not reached.isdisjoint(suspect.form.replacements)
    )


def asking(caller: Function, helper: Function, ask: Callable[[bytes], CallOutcome]) -> Hypothesis:
    """The student's helper runs in the sandbox, and our caller here, so that no solution enters it."""

    def theirs(*arguments: Any) -> Any:
        outcome = ask(pack(arguments))
        if outcome.status == "raised":
            raise type(outcome.error, (Exception,), {})
        if outcome.status != "returned":
            raise Unknown
        value = outcome.value
        while isinstance(value, dict) and Noted.KEY in value:
            value = value[Noted.KEY][0]
        if helper.shape != "pair" and type(value) is tuple and value and type(value[0]) in (list, dict):
            value = value[0]  # The rest is an extra return value, which its caller unpacks.
        value = dict(enumerate(value)) if isinstance(value, list) else value
        if helper.shape == "values" and "model" in roles:  # It may leave out the terminals.
            return {s: value.get(s) or 0 for s in arguments[roles.index("model")]}
        return value

    def best_of_theirs(P: Any, gamma: Any, k: int) -> Any:
        if caller.shape == "policy":
            return {s: planning.best_action(row) for s, row in theirs(P, gamma, k + 1).items() if row}
        Q = theirs(P, gamma, k) if k else {}
        return {s: planning.best_value(Q.get(s, {})) for s in P}

    def their_best(row: Any) -> Any:
        return theirs({"here": {str(a): q for a, q in row.items()}})["here"]

    roles, definition = helper.algorithm.roles, helper.algorithm.definition
    reached = reach(caller.algorithm.definition)
    replacements: dict[Step, Any]
    if definition in reached and not any(role.shape for role in helper.algorithm.parameters.values()):
        replacements = {definition: theirs}
    elif definition is planning.bellman_sweep and planning.backup in reached:
        replacements = {planning.sweep: lambda P, V, gamma, update: theirs(P, V, gamma)}
    elif roles == ["model", "values", "discount", "policy"] and planning.greedy_policy in reached:
        replacements = {
            planning.improve: lambda P, V, policy, gamma: theirs(P, V, gamma, policy),
            planning.greedy_policy: lambda P, V, gamma: theirs(P, V, gamma, dict.fromkeys(P, 0)),
        }
    elif (
        helper.shape == "q_table" and caller.shape in ("values", "policy") and roles == caller.algorithm.roles
    ):
        replacements = {caller.algorithm.definition: best_of_theirs}
    elif (roles, helper.shape) == (["q_table"], "values") and learning.best_next in reached:
        replacements = {learning.best_next: their_best}
    else:
        return ()
    is_costly = caller.iterates and not helper.iterates and helper.shape != "policy"
    # Through a bound method, which no variation looks into.
    opaque = {step: mistaken.__call__ for step, mistaken in replacements.items()}
    suspect = Suspect("", form=Form.replacing(opaque))
    suspect.is_costly = is_costly
    return (suspect,)

"""Mistakes that show in how a result was reached, and not in the result. This runs in the student's process.

A note can only cost marks, so there is nothing to gain by forging one.
"""

from collections.abc import Callable, Iterator, Mapping
from types import CodeType, SimpleNamespace
from typing import Any

from autograder.code.calling.models import gym_table

__all__ = ["noted", "unless_handed_over", "unless_raising"]

HANDED_OVER = "whole-problem-handed-over"


class Noted:
    KEY = "mdpgrade: noted"
    MISTAKES = (
        HANDED_OVER,
        "actions-of-the-wrong-state",
        "argument-changed",
        "bootstraps-past-terminal",
        "episodes-misreported",
        "epsilon-ignored",
        "explore-with-no-actions",
        "fails-when-inherited",
        "gamma-not-forwarded",
        "max-over-same-action",
        "no-actions-crash",
        "nothing-returned",
        "policy-read-as-probabilities",
        "reads-global-env",
        "run-length-wrong",
        "same-seed-each-episode",
        "signature-changed",
        "table-read-directly",
        "terminal-known-by-name",
        "ties-not-random",
        "undefined-name",
        "wrong-at-terminals",
        "wrong-reward-arguments",
    )


def noted(result: Any, mistake: str, message: str) -> Any:
    return {Noted.KEY: [result, mistake, message]}


def unless_raising(result: Any, call: Callable[[], Any], mistake: str, situation: str) -> Any:
    """For a situation that no case has, and that the code need only get through."""
    try:
        call()
    except Exception as error:
        return noted(result, mistake, f"{situation}, it raised {error!r}.")
    return result


def unless_lacking(result: Any, policy: Any, model: Mapping[Any, Any]) -> Any:
    """For a policy that must list the terminals too."""
    lacking = [s for s in model if not model[s] and isinstance(policy, dict) and s not in policy]
    if not lacking:
        return result
    message = f"It has no entry for {lacking[0]!r}, which should map to None."
    return noted(result, "wrong-at-terminals", message)


class _Log:
    """In place of a history or a plot that only the demo sets up. It takes any method call."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *leading, **keywords: None

    def __bool__(self) -> bool:
        return False


def _environment(P: Any) -> Any:
    nS, nA = len(P), max(map(len, P.values()))
    spaces = {"observation_space": SimpleNamespace(n=nS), "action_space": SimpleNamespace(n=nA)}
    env = SimpleNamespace(P=gym_table(P), nS=nS, nA=nA, **spaces)
    env.env = env.unwrapped = env
    return env


def rescued(attempt: Callable[[], Any], module: Any, case: Mapping[str, Any]) -> Any:
    """Code that reads one of its demo's globals works as a script. Given that name, it can earn marks."""
    try:
        return attempt()
    except NameError as error:
        name, is_env = error.name, error.name == "env"
        if not name or hasattr(module, name) or (is_env and not isinstance(case.get("P"), dict)):
            raise
        try:
            setattr(module, name, _environment(case["P"]) if is_env else _Log())
            result = attempt()
        except Exception:
            raise error from None
        finally:
            vars(module).pop(name, None)
        if any(isinstance(part, _Log) for part in (result if isinstance(result, tuple) else [result])):
            raise  # The name was meant to hold the result, so it was no log.
    mistake = "reads-global-env" if is_env else "undefined-name"
    return noted(result, mistake, f"It raised NameError: name {name!r} is not defined.")


class _HandedOver(BaseException):
    pass


def unless_handed_over(result: Any, call: Callable[[], Any], student: Any, solver: str, *model: Any) -> Any:
    """Makes the call again, to see whether `solver` is given the whole model and nothing else.

    Given a model with one action in each state, or a policy too, it is evaluating that policy.
    """
    theirs, names = getattr(student, solver, None), vars(student)
    if theirs is None or not any(names.get(name) is theirs for name in _reached(call, names)):
        return result
    whole = [_text(part) for part in model]

    def watch(*leading: Any, **keywords: Any) -> Any:
        tables = [x for x in (*leading, *keywords.values()) if hasattr(x, "__len__")]
        if tables and all(_text(table) in whole for table in tables):
            raise _HandedOver
        return theirs(*leading, **keywords)

    aliases = [name for name, value in names.items() if value is theirs]
    names.update(dict.fromkeys(aliases, watch))
    try:
        if not set(aliases) & set(call.__code__.co_names):  # Or it is the solver, under another name.
            call()
            return result
    except _HandedOver:
        pass
    finally:
        names.update(dict.fromkeys(aliases, theirs))
    return noted(result, HANDED_OVER, f"It passed the whole problem on to {solver}.")


def _text(table: Any) -> str:
    return repr(table.tolist() if hasattr(table, "tolist") else table)


def _mentioned(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _mentioned(constant)


def _reached(function: Callable[..., Any], names: dict[str, Any]) -> list[str]:
    """The module's names that a function mentions, itself or through others."""
    reached = list(_mentioned(function.__code__))
    for name in reached:  # It grows.
        if isinstance(code := getattr(names.get(name), "__code__", None), CodeType):
            reached += set(_mentioned(code)).difference(reached)
    return reached

"""Reading a returned value as flat entries, so that every right way of writing it reads the same."""

import math
import reprlib
from collections.abc import Callable, Iterable
from typing import Any

from autograder.code.judge.data import STRICT, Answer, Entries, EntryPath, Shape

_BLANK: tuple[Any, ...] = (None, 0, {}, [], ())
_short = reprlib.Repr()
_short.maxlevel, _short.maxstring = 3, 40


class WrongShape(Exception):
    """Says, for the student, how the value is not the kind of thing that was asked for."""


def brief(value: Any) -> str:
    return _short.repr(value)[:160]


def label(path: EntryPath) -> str:
    """An entry as a student would write it."""
    name, keys = str(path[0]), path[1:]
    if name == "P" and len(keys) == 4:
        return f"P[{brief(keys[0])}][{brief(keys[1])}] to {brief(keys[2])}, {keys[3]}"
    return name + "".join(f"[{brief(key)}]" for key in keys)


def _kind(value: Any) -> str:
    return "None" if value is None else f"the {type(value).__name__} {brief(value)}"


def _number(value: Any, path: EntryPath) -> float:
    if type(value) is float:
        return value
    if isinstance(value, (str, list, tuple, dict)) or value is None:
        raise WrongShape(f"{label(path)} should be a number, but it is {_kind(value)}.")
    return float(value) if abs(value) < 1e300 else math.inf


def _items(value: Any, path: EntryPath) -> Iterable[tuple[Any, Any]]:
    if isinstance(value, dict):
        return value.items()
    if isinstance(value, list):  # An array serves where the keys are 0, 1, 2, ...
        return enumerate(value)
    raise WrongShape(
        f"{label(path)} should be a table, with an entry for each key or index, but it is {_kind(value)}."
    )


def _table(value: Any, path: EntryPath, answer: Answer) -> Entries:
    entries = {}
    for key, x in _items(value, path):
        at = (*path, key)
        if at in answer.entries:
            entries[at] = x if type(x) is float else _number(x, at)
        elif x not in _BLANK:
            number, kept = _number(x, at), answer.terminal.get(at, 0.0)
            room = STRICT * max(1, abs(kept)) + answer.slack + answer.rounding  # A linear solve leaves 1e-16.
            if not (abs(number) <= room or abs(number - kept) <= room):
                entries[at] = number
    return entries


def _q_table(value: Any, answer: Answer) -> Entries:
    entries, name = {}, next(iter(answer.entries), ("Q",))[0]
    for s, row in _items(value, (name,)):
        if row not in _BLANK:
            entries.update(_table(row, (name, s), answer))
    return entries


def _actions(choice: Any, path: EntryPath, example: Any) -> tuple[Any, ...]:
    """The actions that a policy's entry may play. One-hot and tie-splitting entries are policies too."""
    if isinstance(example, tuple) and isinstance(choice, list):
        choice = tuple(choice)
    if not isinstance(choice, (dict, list)):
        try:
            return tuple({choice})
        except TypeError:  # Such as an (action, outcomes) pair.
            raise WrongShape(f"{label(path)} should be one action, but it is {_kind(choice)}.") from None
    shares = dict(_items(choice, path))
    if not shares or not all(isinstance(p, (int, float)) and 0 <= p <= 1 for p in shares.values()):
        raise WrongShape(f"{label(path)} should be one action, but it is {_kind(choice)}.")
    total = sum(shares.values())
    if abs(total - 1) >= 1e-6:
        raise WrongShape(f"{label(path)} is {_kind(choice)}. Read as chances, they sum to {total:g}, not 1.")
    return tuple(a for a, p in shares.items() if p > 0)


def _policy(value: Any, answer: Answer) -> Entries:
    choices = {("policy", s): choice for s, choice in _items(value, ("policy",))}
    entries = {at: _actions(choices[at], at, best[0]) for at, best in answer.entries.items() if at in choices}
    for at in answer.terminal:
        if choices.get(at) is not None:
            entries[at] = (choices[at] if isinstance(choices[at], (str, int)) else brief(choices[at]),)
    return entries


def _pair(value: Any, answer: Answer) -> Entries:
    if not isinstance(value, (tuple, list)) or len(value) != 2:
        raise WrongShape(f"The result should be a pair, but it is {_kind(value)}.")
    return _table(value[0], ("V",), answer) | _policy(value[1], answer)


def _action(value: Any, answer: Answer) -> Entries:
    return {("action",): _actions(value, ("The result",), answer.entries["action",][0])}


def _plan(value: Any, answer: Answer) -> Entries:
    if not isinstance(value, (tuple, list)) or len(value) != 2 or not isinstance(value[1], (tuple, list)):
        raise WrongShape(f"The result should be the pair (V, a list of policies), but it is {_kind(value)}.")
    choices = {
        ("policies", t, s): a for t, policy in enumerate(value[1]) for s, a in _items(policy, ("policies", t))
    }
    chosen = {at: _actions(choices[at], at, best[0]) for at, best in answer.entries.items() if at in choices}
    return _table(value[0], ("V",), answer) | chosen | {("len(policies)",): float(len(value[1]))}


def _outcomes(outcomes: Any, s: Any, a: Any) -> Entries:
    """Probability, mean reward and done flag by successor, so that order and merging do not matter."""
    place = label(("P", s, a))
    if not isinstance(outcomes, (list, tuple)):
        raise WrongShape(f"{place} should be a list of (p, s2, r, done), but it is {_kind(outcomes)}.")
    totals: dict[Any, list[float]] = {}
    for outcome in outcomes:
        if not isinstance(outcome, (list, tuple)) or len(outcome) != 4:
            raise WrongShape(
                f"Each outcome in {place} should be (p, s2, r, done), but one is {_kind(outcome)}."
            )
        s2 = tuple(outcome[1]) if isinstance(outcome[1], list) else outcome[1]
        try:
            total = totals.setdefault(s2, [0.0, 0.0, 0.0])
        except TypeError:
            raise WrongShape(f"{place} has {_kind(s2)} where the next state belongs.") from None
        p, r = (_number(outcome[i], ("P", s, a, s2, name)) for i, name in ((0, "probability"), (2, "reward")))
        total[0] += p if p >= 0 else math.nan
        total[1] += p * r
        if outcome[3]:
            total[2] += p
    entries: Entries = {}
    for s2, (p, reward, done) in totals.items():
        if p or reward:  # NaN counts, so that it cannot hide behind a probability of 0.
            entries["P", s, a, s2, "probability"] = p
            entries["P", s, a, s2, "reward"] = reward / p if p else reward
            entries["P", s, a, s2, "done"] = done / p if p else 0.0
    return entries


def _model(value: Any, answer: Answer) -> Entries:
    entries = {}
    for s, actions in _items(value, ("P",)):
        for a, outcomes in () if actions in _BLANK else _items(actions, ("P", s)):
            if outcomes not in _BLANK:
                entries.update(_outcomes(outcomes, s, a))
    return entries


def _probabilities(value: Any, answer: Answer) -> Entries:
    entries = _table(value, ("probability",), answer)
    shares = [entries.get(path, math.nan) for path in answer.tied]
    if shares and all(share >= answer.floor - answer.slack - 1e-6 for share in shares):
        entries.update(dict.fromkeys(answer.tied, sum(shares) / len(shares)))
    return entries


_READERS: dict[Shape, Callable[[Any, Answer], Entries]] = {
    "number": lambda value, answer: {("result",): _number(value, ("The result",))},
    "values": lambda value, answer: _table(value, ("V",), answer),
    "weights": lambda value, answer: _table(value, ("w",), answer),
    "probabilities": _probabilities,
    "q_table": _q_table,
    "policy": _policy,
    "pair": _pair,
    "model": _model,
    "action": _action,
    "plan": _plan,
}


def read(shape: Shape, value: Any, answer: Answer) -> Entries:
    """The entries that matter: those asked for, and any other that is not blank."""
    if value is None:
        raise WrongShape("The function returned None. Is a return statement missing?")
    if shape == "any":
        from autograder.code.judge.plain import read_plain

        return read_plain(value, answer)
    return _READERS[shape](value, answer)

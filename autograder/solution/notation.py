"""What assignment.yaml says of one argument, such as `discount` or `probability[s, a, s2] as array`."""

import ast
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial
from keyword import iskeyword
from typing import Any, NamedTuple

from autograder.authoring.code import Draw
from autograder.base.yaml_model import suggestion
from autograder.code.calling.models import OUTCOME
from autograder.code.calling.objects import STEP, SUCCESS
from autograder.code.declaring.names import exactly
from autograder.code.declaring.themes import Rewards
from autograder.solution import drawn
from autograder.solution.variants import known_roles

LEFT_OUT, UNKNOWN = "default", "?"
ONE_OPTION = "next feature vector"  # With no choice of next action, linear Q-learning is linear TD or SARSA.
ENDED_PATH, PAYOUTS = "ended path", "payouts"
MOST_CHARACTERS = 500


class BadNotation(ValueError):
    """Its message is for the instructor."""


class Argument(NamedTuple):
    """In `expression`, each role goes by its name, and MODEL, STATES and ACTIONS are filled in later."""

    expression: str
    roles: tuple[str, ...] = ()
    # What it tells the function. No two arguments tell the same, and a model takes two such things.
    tells: tuple[str, ...] = ()
    numbered: bool = False  # It needs states and actions that are numbered from 0.
    rewards: Rewards | None = None
    draw: Callable[[Draw], Any] | None = None  # In place of the role's own, or for the argument's own value.
    limits: tuple[Fraction, Fraction] | None = None  # Of what `draw` gives.
    single: bool = False  # It is one episode.
    whole: str = ""  # Of a table that lacks its zeros: the expression for it with them.


INDICES = {"several actions": "a", "several states": "s", "several observations": "o"}
OWN = "OWN"  # In an expression: the value that the argument draws for itself.
_NUMBER = r"[-+]?(?:\d+/\d+|(?:\d+\.\d+|\.\d+|\d+)(?:e[-+]?\d+)?)"
_RANGE = rf"({_NUMBER}) ?\.\. ?({_NUMBER})"
_TABLE = re.compile(r"(\w+)((?:\([\w, ]+\))?(?:\[[\w, ]+\])*)(?: of ([({][\w, =]+[)}]))?(?: as ([\w ]+))?")
_AXIS = r"(?:[a-z](?: ?\+ ?1)?|[1-9]\d?)"
_AXES = rf"{_AXIS}(?:, ?{_AXIS})*"
_OWN_TABLE = re.compile(
    rf"([a-z ]+?)((?:\({_AXES}\))?(?:\[{_AXES}\])*)(?: in {_RANGE})?(?: over (\d(?:, ?\d)*))?"
)
_ALONG = {"index": drawn.index, "size": drawn.length, "count": drawn.count}
_CELL = re.compile(r"cell of (\w+) on (.+)")
_EPISODES = re.compile(r"(episodes?) of ([({][\w, =]+[)}]|[\w, ]+?)( as array| as columns)?")
_RECORDS = re.compile(r"(step|rows|steps\[s, a\]) of ([({][\w, =]+[)}])")
STEP_ROLES = dict(zip((*STEP, "a2"), ("state", "action", "reward", "next_state", "done", "next_action")))

# By how many values `step` gives.
ENVIRONMENTS = {"gymnasium_env": "", "old_gym_env": ", step_values=4", "plain_env": ", step_values=3"}
_WORDS = {
    **{
        name: Argument(f"environment(world{option})", ("environment",), ("environment",), True)
        for name, option in ENVIRONMENTS.items()
    },
    "pull": Argument("environment(pull)", ("pull",), ("pull",), True),
    PAYOUTS: Argument(
        f"paying_in_turn({OWN})",
        numbered=True,
        draw=partial(drawn.table, ["a", "7"], partial(drawn.between, Fraction(0), Fraction(1), False)),
    ),
    "action_space": Argument("space(len(ACTIONS))", (), ("action_count",), True),
    "observation_space": Argument("space(len(STATES))", (), ("state_count",), True),
    "gym_table": Argument("gym_table(model)", ("model",), ("transitions", "rewards"), True),
    "gym_env": Argument("gym_env(model)", ("model",), ("transitions", "rewards"), True),
    "state_count": Argument("len(STATES)", (), ("state_count",), True),
    "action_count": Argument("len(ACTIONS)", (), ("action_count",), True),
    "feature_count": Argument("len(weights)", ("weights",), ("feature_count",), True),
    "total_count": Argument("max(1, sum(counts.values()))", ("counts",), ("total_count",)),
    "inverse_temperature": Argument("1 / temperature", ("temperature",), ("temperature",)),
    "dict": Argument("{}"),
    "terminal_list": Argument("terminals(model)", ("model",), ("terminals",)),
    "states": Argument("STATES", (), ("states",)),
    "live_states": Argument("[s for s in STATES if model[s]]", ("model",), ("live_states",)),
    "actions": Argument("ACTIONS", (), ("actions",)),
    "terminals": Argument("set(terminals(model))", ("model",), ("terminals",)),
    "start": Argument("next(s for s in model if model[s])", ("model",), ("start",)),
    "next_actions": Argument("list(q_table.get(next_state, ()))", ("q_table", "next_state"), ("actions",)),
    **{f"{kind}_generator": Argument(f"generator({kind!r})") for kind in ("numpy", "legacy", "random")},
}
# For each table: the sets of axes that it may have, and then its cells, role and what it tells.
_TABLES: dict[str, dict[str, tuple[str, str, str]]] = {
    "probability": {"a s s2": ("probabilities(MODEL)", "model", "transitions")},
    "outcomes": {
        "a s": ("outcomes(MODEL, FIELDS)", "model", "transitions"),
        "a s s2": ("outcomes_by_successor(MODEL, FIELDS)", "model", "transitions"),
    },
    "reward": {
        "a s s2": ("rewards(MODEL)", "model", "rewards"),
        **{axes: (f"rewards(MODEL, {axes!r})", "model", "rewards") for axes in ("a s", "s", "s2")},
    },
    "actions": {"s": ("legal_actions(ROWS)", "", "legal_actions")},
    "terminal": {"s": ("cells({s: not model[s] for s in model})", "model", "terminal")},
    "value": {"s": ("cells(values)", "values", "values")},
    "q": {"a s": ("cells(q_table, 's a')", "q_table", "q_table"), "a": ("cells(row, 'a')", "row", "row")},
    "policy": {
        "s": ("cells(POLICY)", "policy", "policy"),
        "a s": ("action_chances(stochastic_policy, model)", "stochastic_policy", "policy"),
    },
    "one_hot": {"a s": ("action_chances(policy, ROWS)", "policy", "policy")},
    **{
        name: {"a s": (f"cells({role}, 's a')", role, role)}
        for name, role in (
            ("other_q", "other_q_table"),
            ("target", "target_policy"),
            ("behaviour", "behaviour_policy"),
            ("preferences", "preferences"),
        )
    },
    "counts": {"a": ("cells(counts, 'a')", "counts", "counts")},
    "weights": {"i": ("cells(weights, 'i')", "weights", "weights")},
    "features": {
        "i": ("cells(features, 'i')", "features", "features"),
        "i s": ("cells(state_features, 's i')", "state_features", "state_features"),
    },
    "next_features": {
        "a i": ("cells(dict(enumerate(next_features)), 'a i')", "next_features", "next_features"),
        "i": ("cells(next_features[0], 'i')", "next_features", ONE_OPTION),
    },
    "zero": {
        "s": ("cells(dict.fromkeys(STATES, 0.0))", "", "start_values"),
        "a s": ("cells({s: dict.fromkeys(ACTIONS, 0.0) for s in STATES}, 's a')", "", "start_values"),
    },
    "first_action": {"s": ("cells({s: next(iter(MODEL[s]), None) for s in MODEL})", "model", "start_policy")},
    "uniform": {
        "a s": (
            "cells({s: {a: 1 / len(MODEL[s]) for a in MODEL[s]} for s in MODEL}, 's a')",
            "model",
            "start_policy",
        )
    },
}
_REWARDS: dict[str, Rewards] = {"a s s2": "successor", "a s": "pair", "s": "state", "s2": "arrival"}


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text)


def fields_of(text: str) -> list[str]:
    """Of `(s2, p)`, or of a record that has its own names for them: `(state=s2, prob=p)` or `{state=s2}`."""
    return re.findall(r"\w+\b(?! ?=)", text)


def axes_of(text: str) -> list[str]:
    """Of a table. Each is one letter, so that `t + 1` is `t` and `s2` is `s`."""
    if text.startswith("episode of "):
        return ["t"]
    access = re.match(r"[a-z_ ]+((?:[\[(][\w, +]+[\])])+)", text.partition(" of ")[0])
    return re.findall(r"[a-z]", access[1]) if access else []


def _as_records(expression: str, fields: str) -> str:
    names = re.findall(r"(\w+) ?=", fields)
    if not names:
        return expression
    if len(names) != len(fields_of(fields)) or not all(
        name[0].isalpha() and not iskeyword(name) for name in names
    ):
        raise BadNotation("give every field a name, as in (state=s2, prob=p), or none.")
    return f"records({expression}, {' '.join(names)!r}, {fields.startswith('{')})"


def _table(name: str, access: str, fields: str | None, container: str | None) -> Argument:
    levels = [" ".join(_words(level)) for level in re.findall(r"[(\[][^)\]]+", access)]
    axes = " ".join(levels)
    if (key := " ".join(sorted(axes.split()))) not in _TABLES[name]:
        usual = " or ".join(
            f"{name}[{', '.join(sorted(k.split(), key='sa'.find, reverse=False))}]" for k in _TABLES[name]
        )
        raise BadNotation(
            f"{name} cannot be indexed by {access}. It has the indices of {usual}, in any order."
        )
    cells, role, told = _TABLES[name][key]
    tells: tuple[str, ...] = (told,)
    rewards = _REWARDS[key] if name == "reward" else None
    if name == "outcomes":
        listed = fields_of(fields or ", ".join(OUTCOME))
        if not {"p", "s2"} <= {*listed, *key.split()} or not set(listed) <= set(OUTCOME):
            raise BadNotation("an outcome has p and s2, and may have r and done, as in (p, s2, r).")
        cells = _as_records(cells.replace("FIELDS", repr(" ".join(listed))), fields or "")
        if "r" in listed:
            tells, rewards = (*tells, "rewards"), "successor" if "s2" in key else None
        else:
            cells = cells.replace("MODEL", "merged(MODEL)")
    quoted = ", ".join(map(repr, levels))
    if container == "sparse dict" and (name, levels) == ("q", ["s a"]):
        whole = f"dicts({cells}, {quoted})"
        return Argument(f"{{key: x for key, x in {whole}.items() if x}}", (role,), tells, whole=whole)
    if access.startswith("(") and container in ("array", "list"):
        expression = f"indexing({'array' if container == 'array' else 'lists'}({cells}, {axes!r}))"
    elif access.startswith("("):
        absent = ", absent=[]" if name in ("outcomes", "actions") else ""
        expression = f"lookup({cells}, {quoted}{absent})"
    elif container in ("array", "list"):
        expression = f"{'array' if container == 'array' else 'lists'}({cells}, {axes!r})"
    elif container == "dict of arrays" and len(levels) == 2:
        expression = f"{{key: array(level) for key, level in dicts({cells}, {quoted}).items()}}"
    elif container in (None, "dict"):
        expression = f"dicts({cells}, {quoted})"
    else:
        raise BadNotation(
            f"a table cannot be given as {container!r}. Choose array, list, dict or dict of arrays."
        )
    return Argument(expression, (role,) if role else (), tells, container not in (None, "dict"), rewards)


def _records(kind: str, fields: str) -> Argument:
    listed = fields_of(fields)
    allowed = {"step": STEP_ROLES, "rows": ("s", "a", *OUTCOME)}.get(kind, STEP[2:])
    if not listed or not set(listed) <= set(allowed):
        raise BadNotation(f"the fields are among {', '.join(allowed)}.")
    tells: tuple[str, ...]
    if kind == "step":
        roles = tuple(STEP_ROLES[field] for field in listed)
        return Argument(_as_records(f"[({', '.join(roles)},)]", fields) + "[0]", roles, roles)
    if kind == "rows":
        tells = ("transitions", "rewards") if "r" in listed else ("transitions",)
        expression = _as_records(f"rows(merged(MODEL), {' '.join(listed)!r})", fields)
        return Argument(expression, ("model",), tells, rewards="successor" if "r" in listed else None)
    tells = ("step done",) if "done" in listed else ()
    return Argument(OWN, ("q_table",), tells, draw=partial(drawn.remembered_steps, listed))


def _episodes(many: str, fields: str, container: str | None) -> Argument:
    listed = ["path"] if fields == ENDED_PATH else fields_of(fields)
    as_array = container == " as array"
    if listed != ["path"] and not set(listed) <= {*STEP, SUCCESS}:
        raise BadNotation(f"a step's fields are among {', '.join(STEP)}.")
    one = _as_records(f"steps(episode, {' '.join(listed)!r})", fields)
    one = f"{'as_array' if as_array else 'columns'}({one})" if container else one
    single = many == "episode"
    expression = f"[{one} for episode in episodes]" + ("[0]" if single else "")
    # Episodes that do not tell where their last step leads always end.
    tells = ("step s",) if fields == ENDED_PATH else tuple(f"step {field}" for field in listed)
    return Argument(
        expression,
        ("episodes",),
        tells,
        bool(as_array and listed != ["r"]),
        single=single,
    )


def _range(low: str, high: str, whole: bool | None = None) -> Callable[[Draw], Any]:
    if Fraction(low) > Fraction(high):
        raise BadNotation(f"the range {low}..{high} is empty. Put the lower end first.")
    whole = all(end.lstrip("+-").isdigit() for end in (low, high)) if whole is None else whole
    return partial(drawn.between, Fraction(low), Fraction(high), whole)


def _own_table(kind: str, axes: Sequence[str], low: str | None, high: str) -> Callable[[Draw], Any] | None:
    if kind == "numbers" and low:
        return partial(drawn.table, axes, _range(low, high))
    if kind == "rising numbers" and low and Fraction(low) < Fraction(high):
        return partial(drawn.table, axes[:-1], partial(drawn.rising, axes[-1], Fraction(low), Fraction(high)))
    if kind in ("distribution", "sparse distribution") and not low:
        return partial(drawn.table, axes[:-1], partial(drawn.distribution, axes[-1], "sparse" in kind))
    if kind in INDICES and not low:
        return partial(drawn.table, axes, partial(drawn.index, INDICES[kind]))
    if kind == "positive definite" and not low and len(axes) > 1 and axes[-2] == axes[-1]:
        return partial(drawn.table, axes[:-2], partial(drawn.positive_definite, axes[-1]))
    if kind == "flags" and not low:
        return partial(drawn.table, axes, lambda draw: draw.one_in(3))
    return None


def _joint(kind: str, axes: Sequence[str], over: str) -> drawn.Drawer:
    places = [int(place) for place in _words(over)]
    if not kind.endswith("distribution") or max(places) >= len(axes):
        raise BadNotation("`over` lists the axes along which a distribution sums to 1, counting from 0.")
    return partial(drawn.joint_distribution, axes, places)


def _item(text: str) -> drawn.Drawer:
    if (item := _own_value(text.strip())) is None or item.draw is None:
        raise BadNotation(
            f"{text.strip()!r} should be a range, `true or false`, or `one of` and some values."
        )
    return item.draw


def _keys(text: str) -> drawn.Drawer:
    if found := _CELL.fullmatch(text):
        return partial(drawn.cells, found[1], _literal(f"[{found[2]}]"))
    keys = _literal(f"[{text.removeprefix('of ')}]")
    return lambda draw: keys


def _own_value(text: str) -> Argument | None:
    """A number, or a table of them, that has none of our roles."""
    if " for each " in text:
        item, _, keys = text.partition(" for each ")
        return Argument(OWN, draw=partial(drawn.by_key, _keys(keys), _item(item)))
    if _CELL.fullmatch(text):
        cells = _keys(text)
        return Argument(OWN, draw=lambda draw: draw.pick(cells(draw)))
    if text.startswith("tuple of "):
        items = list(map(_item, text.removeprefix("tuple of ").split(",")))
        return Argument(OWN, draw=lambda draw: tuple(item(draw) for item in items))
    if found := re.fullmatch(rf"({'|'.join(_ALONG)}) of ([a-z](?: ?\+ ?1)?)", text):
        kind, axis = found.groups()
        return Argument(OWN, numbered=axis in "sa", draw=partial(_ALONG[kind], axis), single=axis[0] == "t")
    if text.startswith("one of "):
        options = exactly(_literal(f"[{text.removeprefix('one of ')}]"))
        return Argument(OWN, draw=lambda draw: draw.pick(options))
    text, _, container = text.partition(" as ")
    expression = {"array": f"as_array({OWN})", "set": f"set({OWN})"}.get(container, OWN)
    if found := re.fullmatch(_RANGE, text):
        return Argument(OWN, draw=_range(found[1], found[2]))
    if found := _OWN_TABLE.fullmatch(text):
        levels = [re.split(", ?", level) for level in re.findall(r"[^][()]+", found[2] or "n")]
        axes = [axis for level in levels for axis in level]
        is_called = found[2].startswith("(")
        if container == "dict":
            sizes = [1] * len(axes) if is_called else map(len, levels)
            expression = f"keyed({OWN}, {', '.join(map(str, sizes))})"
        expression = f"indexing({expression})" if is_called else expression
        if (
            draw := _joint(found[1], axes, found[5])
            if found[5]
            else _own_table(found[1], axes, found[3], found[4])
        ):
            is_numbered = container == "dict" or not {"s", "a"}.isdisjoint(axes)
            single = any(axis.startswith("t") for axis in axes)
            return Argument(expression, numbered=is_numbered, draw=draw, single=single)
    if text.lower() == "true or false":
        return Argument(OWN, draw=lambda draw: draw.one_in(2))
    return Argument(expression, draw=drawn.by_strategy(text)) if text.startswith("st.") else None


def _literal(text: str) -> Any:
    spelled = {"true": "True", "false": "False", "none": "None"}.get(text.lower(), text)
    try:
        return ast.literal_eval(spelled)
    except (SyntaxError, ValueError, RecursionError, MemoryError, TypeError):
        words = [*known_roles(), *_WORDS, *_TABLES, LEFT_OUT]
        raise BadNotation(f"{text!r} is not a role, a shape or a value. {suggestion(text, words)}") from None


def _role(name: str, how: str) -> Argument:
    plain = Argument(name, (name,), ("transitions", "rewards") if name == "model" else (name,))
    if found := re.fullmatch(rf"in {_RANGE}", how):
        limits = Fraction(found[1]), Fraction(found[2])
        return plain._replace(
            draw=_range(found[1], found[2], known_roles()[name].annotation == "int"), limits=limits
        )
    if how.startswith("from st."):
        return plain._replace(draw=drawn.by_strategy(how.removeprefix("from ")))
    if how:
        raise BadNotation(f"after {name} may come a range, as in `in 0.1..0.9`, or `from` and a strategy.")
    return plain


@cache
def read_argument(typed: str) -> Argument:
    text = " ".join(typed.split())
    if text == UNKNOWN:
        raise BadNotation("fill in this line. docs/solutions.md lists the roles and shapes.")
    if len(text) > MOST_CHARACTERS:
        raise BadNotation(f"this is longer than the limit of {MOST_CHARACTERS} characters.")
    try:
        return _read(text)
    except ZeroDivisionError:
        raise BadNotation("this divides by 0.") from None


def _read(text: str) -> Argument:
    if text.endswith("()") and text[:-2] in {*_WORDS, *known_roles()}:  # A method that takes nothing.
        inner = read_argument(text[:-2])
        return inner._replace(expression=f"returning({inner.expression})")
    first, _, how = text.partition(" ")
    if found := _EPISODES.fullmatch(text):
        return _episodes(*found.groups())
    if found := _RECORDS.fullmatch(text):
        return _records(*found.groups())
    if text in _WORDS:
        return _WORDS[text]
    if first in known_roles() and first != "environment":
        return _role(first, how)
    if (found := _TABLE.fullmatch(text)) and found[1] in _TABLES and found[2]:
        return _table(*found.groups())
    return _own_value(text) or Argument(f"{_literal(text)!r}")

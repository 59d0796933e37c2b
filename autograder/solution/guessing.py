"""The shapes that one argument might have, each with a cost: the less likely, the higher."""

import ast
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any, NamedTuple

from autograder.code.calling.objects import STEP
from autograder.solution.clues import is_one_longer, rank
from autograder.solution.demos import has_its_axes
from autograder.solution.flows import SIZE
from autograder.solution.hints import (
    BY_DEFAULT,
    BY_DOCSTRING,
    BY_NAME,
    UNHINTED,
    axes_named,
    column_of,
    default_number,
    field_of,
    hint,
    snake,
)
from autograder.solution.notation import LEFT_OUT, STEP_ROLES, axes_of
from autograder.solution.prose import axes_in, indices_in
from autograder.solution.records import RecordShape
from autograder.solution.uses import Clues
from autograder.solution.worlds import FileWorld

CAP = "1000"  # Enough sweeps for any case that a solution is given.

_SCALARS = (
    "discount", "step_size", "epsilon", "tolerance", "temperature", "sweeps", "reward", "done", "first_visit",
    "state", "action", "next_state", "next_action", "state_count", "action_count", "feature_count",
    "trace_decay", "window", "horizon", "confidence", "weighted", "episode_count", "max_steps",
    "planning_steps", "steps",
)  # fmt: skip
_TELLING = "|".join([*_SCALARS, r"gamma|eps|lr|lam|lambda_|lmbda|\w+_(rate|lr|factor)"])
_GENERATORS = {
    "legacy": r"RandomState",
    "numpy": r"Generator|default_rng|numpy|np\.",
    "random": r"\bRandom\b",
}
_CONTAINERS = {
    "array": r"array|zeros|matrix|vector|tensor|shape|\bnp\.",
    "dict": r"dict|mapping|maps\b|keyed|counter",
    "list": r"list|sequence",
}
_SIZES = re.compile(r"(?:n_?|num_)?(?:(?P<s>S|states)|(?P<a>A|actions))")
_MANY = ("episodes", "episode")
_BY_HINT_ALONE = ("start", "total_count", "inverse_temperature")
_USUAL_OUTCOMES = (
    "p s2 r done",
    "p s2 r",
    "s2 p r",
    "p s2",
    "s2 p",
    "s2 r p",
    "p r s2",
    "s2 p r done",
    "s2 r done p",
)
_USUAL_STEPS = (
    "s a r",
    "s a r s2 done",
    "s r",
    "s r s2 done",
    "s a r s2",
    "s r s2",
    "s a s2 r",
    "s a s2 r done",
)


class Guess(NamedTuple):
    cost: int
    text: str


class Surroundings(NamedTuple):
    """What the whole function or file suggests."""

    container: str  # The one that it uses where nothing else is said.
    unpackings: Sequence[Sequence[str]]
    earlier: dict[str, str]  # By name: the shapes that were confirmed in its other functions.
    largest_default: int = 0  # Among its whole numbers.
    records: Sequence[RecordShape] = ()
    grid: tuple[str, Any] | None = None  # The name of its argument that is a map, and an example of that.
    said: str = ""  # What its docstring and comments say.
    world: FileWorld = FileWorld()
    iterates: bool = True  # It has a loop that some test ends.
    uses_arrays: bool = True
    is_linear_quadratic: bool = False
    sizes: Mapping[str, int] = {}  # The whole numbers among the constants that it reads.


def spelled_tuples(
    text: str, context: Surroundings, read: Callable[[str], str] = field_of
) -> list[list[str]]:
    """The fields of each tuple that the text or the code spells out. One that we cannot tell is ""."""
    written = [re.findall(r"[\w']+", group) for group in re.findall(r"\(([^()]+,[^()]+)\)", text)]
    return [[read(name.replace("'", "2")) for name in names] for names in (*written, *context.unpackings)]


def _is_unpacked_otherwise(clues: Clues, fields: Sequence[str]) -> bool:
    step = clues.item and (
        clues.item.item
        if clues.item.item and not clues.item.unpacked and not clues.item.indexings
        else clues.item
    )
    names = [field_of(name) for name in step.unpacked] if step else []
    is_alike = len(names) == len(fields) and all(name[:1] in ("", f[0]) for name, f in zip(names, fields))
    is_one_value = step and not step.is_table and (step.is_index or step.is_in_arithmetic)
    return not is_alike if names else bool(is_one_value)


def _orders(usual: Sequence[str], clues: Clues, context: Surroundings) -> Iterator[Guess]:
    """Of a tuple's fields. Those that the code or its docstring spell out come first."""
    named = spelled_tuples(clues.described, context)
    allowed = set(" ".join(usual).split())
    if "p" in allowed:  # In an outcome, any state is the next one.
        named = [["s2" if field == "s" else field for field in fields] for fields in named]
    yield from (Guess(0, text) for record in context.records if (text := record.notation(allowed)))
    sizes = set(map(len, context.unpackings))
    spelled = [
        " ".join(fields) for fields in named if set(fields) <= allowed and len(set(fields)) == len(fields)
    ]
    for order in dict.fromkeys([*spelled, *usual]):
        fields = order.split()
        fits = any(
            len(names) == len(fields) and all(n in ("", f) for n, f in zip(names, fields)) for names in named
        )
        if "p" not in allowed or {"p", "s2"} <= set(fields):
            cost = 0 if order in spelled else 1 if fits else 2 if len(fields) in sizes else 3
            cost += 3 * ("p" not in allowed and _is_unpacked_otherwise(clues, fields))
            yield Guess(cost, f"({', '.join(fields)})")


def stated_container(clues: Clues) -> str:
    displayed = {"{": "dict", "[": "list"}.get(clues.annotation[:1], "")  # How an attribute was made.
    shown = "dict" * clues.described.lstrip(" :`").startswith("{")
    for text in (displayed + clues.annotation, shown + clues.described):
        places = {
            kind: found.start()
            for kind, words in _CONTAINERS.items()
            if (found := re.search(words, text, re.I))
        }
        if places:
            return min(places, key=places.__getitem__)
    return ""


def containers_of(clues: Clues, context: Surroundings) -> dict[str, int]:
    if re.search(r"list of (\w+ ){0,2}(matrices|arrays)", clues.described):  # One array serves for all that.
        return {"array": 0, "dict": 3, "list": 3}
    is_array = clues.is_array or (clues.is_in_arithmetic and not clues.is_list) or rank(clues)
    usual = "list" if clues.is_list else context.container
    likeliest = stated_container(clues) or ("dict" if clues.is_dict else "array" if is_array else usual)
    return {
        kind: 0 if kind == likeliest else 3 if clues.is_array or clues.is_dict else 1 for kind in _CONTAINERS
    }


def _splits(axes: Sequence[str]) -> Iterator[list[Sequence[str]]]:
    yield [axes]
    for cut in range(1, len(axes)):
        yield from ([axes[:cut], *rest] for rest in _splits(axes[cut:]))


def _order_cost(axes: Sequence[str], clues: Clues) -> int:
    """Index names in the docstring or the code, such as T[a, s, s2], tell the order of the axes."""
    bracketed = re.match(r"[^\[(]*((?:[\[(][^\])]+[\])])+)", clues.described)
    spellings = [re.findall(r"[\w']+", bracketed[1])] if bracketed else []
    spellings += [[index for level in levels for index in level] for levels in clues.indexings]
    for names in (*spellings, *clues.called_with):
        fields = [field_of(name.replace("'", "2")) for name in names]
        if len(fields) == len(axes) and sorted(fields) == sorted(axes):
            return 0 if fields == list(axes) else 2
    firsts = {field_of(levels[0][0]) for levels in clues.indexings}
    if firsts in ({"a"}, {"s"}) and axes[0] not in firsts:
        return 2
    usual = [axis for axis in ("s", "a", "s2", "i") if axis in axes]
    is_forwards = [axis for axis in axes if axis != "a"] == [axis for axis in usual if axis != "a"]
    return (axes == ["s2"]) if list(axes) == usual else 1 if axes[0] == "a" and is_forwards else 2


def _has_other_indices(axes: Sequence[str], clues: Clues) -> bool:
    """As P[s, s'] has no axis for actions, and policy[h, s] has one for time."""
    said = [axes_named(name) for name in indices_in(clues.described)]
    return any(named and named.isdisjoint(axis[0] for axis in axes[: len(said)]) for named in said) or (
        said[:2] == [{"s"}, {"s"}] == said and "a" in axes
    )


def _layouts(
    name: str, axes: str, clues: Clues, context: Surroundings, cells_are_lists: bool = False
) -> Iterator[Guess]:
    containers = containers_of(clues, context)
    shapes = {tuple(map(len, levels)) for levels in clues.indexings}
    if not shapes and (written := re.match(r"(\[[^\]]+\])+", clues.described.strip())):
        shapes = {tuple(level.count(",") + 1 for level in written[0].split("]["))}
    deepest = max(map(sum, shapes), default=0)
    for order in map(list, permutations(axes.split())):
        cost = _order_cost(order, clues) + 2 * (deepest > len(order) and not cells_are_lists)
        if rank(clues) not in (None, len(order)) and not cells_are_lists:
            return  # It might still run, and even be right, by broadcasting.
        if len(indices_in(clues.described)) > len(order) and not cells_are_lists:
            return
        cost += 3 * (clues.least_axes > len(order) or _has_other_indices(order, clues))
        for levels in _splits(order):
            texts = [", ".join(level) for level in levels]
            access = "".join(f"[{text}]" for text in texts)
            sizes = tuple(map(len, levels))
            if clues.arities:
                if sizes[0] in clues.arities and cost < 2:
                    called = f"{name}({texts[0]})" + "".join(f"[{text}]" for text in texts[1:])
                    # An array serves wherever a list does, and a dict's items are its keys.
                    gives_dicts = not texts[1:] or bool(clues.item and clues.item.is_dict) or cells_are_lists
                    yield Guess(cost + (not gives_dicts), called)
                    yield from () if gives_dicts else [Guess(cost, f"{called} as array")]
                continue
            fits = all(shape[: len(sizes)] == sizes[: len(shape)] for shape in shapes)
            if len(levels) == 1 and not cells_are_lists:
                yield Guess(cost + containers["array"], f"{name}{access} as array")
            if fits and (cost < 2 or len(order) < 3):
                yield Guess(cost + containers["dict"], f"{name}{access} as dict")
            if fits and len(levels) == len(order) and cost < 2:
                yield Guess(cost + containers["list"], f"{name}{access} as list")
            if fits and name == "q" and sizes == (1, 1) and order == ["s", "a"]:
                with_rows = (
                    re.search(r"zeros|array", clues.annotation + clues.described) and not containers["dict"]
                )
                yield Guess(
                    cost + (-1 if with_rows else containers["dict"] + 1), f"{name}{access} as dict of arrays"
                )


def _dearer(guesses: Iterator[Guess], by: int) -> Iterator[Guess]:
    return (Guess(guess.cost + by, guess.text) for guess in guesses)


def _tables(clues: Clues, context: Surroundings) -> Iterator[Guess]:
    def table(meaning: str, name: str, axes: str, more: int = 0) -> Iterator[Guess]:
        return _dearer(_layouts(name, axes, clues, context, name == "actions"), hint(meaning, clues) + more)

    moves = hint("transitions", clues)
    yield from table("transitions", "probability", "s a s2")
    for order in _orders(_USUAL_OUTCOMES, clues, context):
        for layout in _layouts(
            "outcomes",
            "s a",
            replace(clues, described="", annotation=clues.annotation.partition("[")[0]),
            context._replace(container="dict"),
            True,
        ):
            access, _, container = layout.text.partition(" as ")
            text = f"{access} of {order.text}" + (" as list" if container == "list" else "")
            is_gyms = text == "outcomes[s][a] of (p, s2, r, done)"
            yield Guess(moves + order.cost + layout.cost, "gym_table" if is_gyms else text)
    for fields in spelled_tuples(f"{clues.described} {context.said}", context):
        if sorted(fields) in (["p", "r"], ["done", "p", "r"]):
            for access in ("[s][a][s2]", "[s, a][s2]"):
                yield Guess(moves + 1, f"outcomes{access} of ({', '.join(fields)})")
        if {"s", "a", "s2", "p"} <= set(fields) and all(fields) and len(set(fields)) == len(fields):
            yield Guess(0 if clues.item else moves + 1, f"rows of ({', '.join(fields)})")
    for record in context.records:
        if {"s", "a", "s2", "p"} <= set(fields := list(map(field_of, record.names))) and all(fields):
            yield Guess(0 if clues.item else moves + 1, f"rows of {record.written(fields)}")
    for axes in ("s a s2", "s a", "s", "s2"):
        yield from table("rewards", "reward", axes)
    yield from table("values", "value", "s")
    yield from table("q_table", "q", "s a")
    yield from table("row", "q", "a", 3 * any(":" in levels[0][0] for levels in clues.indexings))
    yield from table("policy", "policy", "s")
    yield from table("policy", "policy", "s a")
    yield from table("policy", "one_hot", "s a", 1)
    yield from table("other_q_table", "other_q", "s a")
    yield from table("target_policy", "target", "s a")
    yield from table("behaviour_policy", "behaviour", "s a")
    yield from table("preferences", "preferences", "s a")
    yield from table("counts", "counts", "a")
    yield from table("features", "features", "s i")
    yield from table("actions", "actions", "s", not clues.arities and not clues.indexings)
    is_indexed = clues.arities or clues.indexings
    yield from table(
        "terminals", "terminal", "s", (not is_indexed) + 2 * (clues.is_used and not clues.is_tested)
    )
    yield from table("weights", "weights", "i")
    yield from table("features", "features", "i")
    yield from table("next_features", "next_features", "i")
    yield from table("next_features", "next_features", "a i")
    for meaning, name, axes in (("values", "zero", "s"), ("q_table", "zero", "s a")):
        yield from table(meaning, name, axes, 2)
    for name, axes in (("first_action", "s"), ("uniform", "s a")):
        yield from table("policy", name, axes, 2)


def _taken_apart_as(clues: Clues) -> str:
    """A loop such as `for s, a, r in log` shows steps, whatever they are called."""
    for meaning, step in (("episode", clues.item), ("episodes", clues.item and clues.item.item)):
        fields = [field_of(name) for name in step.unpacked if name != "_"] if step else []
        fields += [field_of(name) for name in step.attributes] if step else []
        if fields and set(fields) <= set(STEP):
            return meaning
    return ""


def _columns(clues: Clues, context: Surroundings) -> Iterator[Guess]:
    """An episode as a list of states, one of actions and one of rewards."""
    for fields in spelled_tuples(clues.described, context, column_of):
        is_plural = fields not in spelled_tuples(clues.described, context)
        if is_plural and set(fields) <= set(STEP) and len(set(fields)) == len(fields):
            yield from (
                Guess(hint(many, clues) - 1, f"{many} of ({', '.join(fields)}) as columns") for many in _MANY
            )
    keys = list(clues.item.attributes) if clues.item and clues.item.has_keys else []
    if keys and all(key.endswith("s") and column_of(key) in STEP for key in keys):
        yield Guess(
            0, f"episodes of {RecordShape(keys, True).written(list(map(column_of, keys)))} as columns"
        )


def _one_step(clues: Clues, context: Surroundings) -> Iterator[Guess]:
    """Its state, action and reward, handed over together."""
    fields = [
        "a2" if hint("next_action", Clues(name)) == BY_NAME else field_of(name) for name in clues.unpacked
    ]
    if len(fields) > 2 and set(fields) <= STEP_ROLES.keys() and len(set(fields)) == len(fields):
        yield Guess(0, f"step of ({', '.join(fields)})")


def _sequences(clues: Clues, context: Surroundings) -> Iterator[Guess]:
    if not clues.is_in_arithmetic:
        yield from (Guess(hint(meaning, clues), meaning) for meaning in ("states", "actions", "terminals"))
        yield Guess(hint("terminals", clues) + (not clues.is_index), "terminal_list")
    is_numeric = clues.is_array or bool(re.search(r"array", clues.described + clues.annotation))
    yield from _columns(clues, context)
    for meaning in _MANY:
        for order in _orders(_USUAL_STEPS, clues, context):
            cost = BY_NAME if meaning == _taken_apart_as(clues) else hint(meaning, clues)
            yield Guess(cost + order.cost + is_numeric, f"{meaning} of {order.text}")
            if is_numeric and "=" not in order.text:
                yield Guess(cost + order.cost, f"{meaning} of {order.text} as array")
    usual = context if clues.is_index else context._replace(container="list")
    as_array = " as array" if containers_of(clues, usual)["array"] == 0 else ""
    yield Guess(hint("rewards", clues), f"episode of r{as_array}")
    yield Guess(hint("episodes", clues) + 2, "episodes of r")
    visit = clues.item and clues.item.item
    if visit and visit.is_index and not visit.unpacked:
        yield Guess(hint("episodes", clues), "episodes of s")
    yield Guess(hint("states", clues) + 1, f"episode of s{as_array}")
    # A path runs wherever zip() drops its last state, so it comes first only where something shows that one.
    yield Guess(
        hint("states", clues) + (1 if is_one_longer(clues, context.said) else 2), f"episode of path{as_array}"
    )
    yield Guess(hint("actions", clues) + 1, f"episode of a{as_array}")
    # One column of a rollout, such as `dones`, `next_obs` or `batch["act"]`.
    name = snake(clues.name)
    column = "done" if name == "terminals" else field_of(name) or field_of(name.removesuffix("s"))
    if column in STEP and len(name) > 2 and (clues.is_table or name.endswith("s")):
        yield Guess(BY_NAME if column in ("done", "s2") else BY_DOCSTRING, f"episode of {column}{as_array}")


def _all(clues: Clues, context: Surroundings) -> Iterator[Guess]:
    is_number = default_number(clues) is not None or bool(re.fullmatch(r"int|float|bool", clues.annotation))
    is_number |= SIZE in clues.must_be and not clues.is_table
    is_table = clues.is_table or bool(re.search(r"array|dict|list|sequence|mapping", clues.annotation, re.I))
    if clues.default is not None:
        is_none = isinstance(clues.default, ast.Constant) and clues.default.value is None
        is_code = isinstance(clues.default, ast.Name | ast.Attribute | ast.Lambda)
        yield Guess(0 if hint("quiet", clues) < BY_DEFAULT or is_code else 1 if is_none else 3, LEFT_OUT)
    elif re.fullmatch("seed", snake(clues.name)):
        yield Guess(0, "0")
    if hint("generator", clues) < BY_DEFAULT:
        said = f"{clues.annotation} {clues.described}"
        usual = "numpy" if context.container == "array" else "random"
        likeliest = next((kind for kind, words in _GENERATORS.items() if re.search(words, said)), usual)
        yield from (Guess(kind != likeliest, f"{kind}_generator") for kind in _GENERATORS)
    # These values switch a schedule off, and leave a constant epsilon that can be tested exactly.
    if re.search(r"decay(?!.*lam)", snake(clues.name)) and "trace" not in clues.name:
        yield from (Guess(1, "1.0"), Guess(2, "0.0"))
    elif re.search(r"(min|final|end)_?(eps|explor)|eps.*_(min|end|final)", snake(clues.name)):
        yield Guess(1, "0.0")
    yield from _one_step(clues, context)
    if clues.arities == {1}:
        yield Guess(hint("pull", clues), "pull")
    if clues.arities == {0}:
        for meaning in ("states", "actions", "terminals", "discount", "start", "state_count", "action_count"):
            yield Guess(hint(meaning, clues), f"{meaning}()")
        return
    if not (clues.arities or clues.indexings or clues.is_array or clues.is_dict or clues.item):
        is_named = any(hint(meaning, clues) == BY_NAME for meaning in _SCALARS)
        is_beyond_doubt = is_named and bool(re.fullmatch(_TELLING, snake(clues.name)))
        for meaning in _SCALARS:
            is_unlikely = is_beyond_doubt or (is_named and meaning.endswith("_count"))
            if not (is_unlikely and hint(meaning, clues) == UNHINTED):
                yield Guess(hint(meaning, clues) + (3 if is_table else 0), meaning)
        if (
            hint("temperature", clues) == BY_NAME and len(clues.name) > 1
        ):  # In a loop, it is its way to explore.
            yield Guess(BY_DEFAULT, "1.0")
        # These are often 0, or near another count, so that a run could seem to confirm them.
        yield from (Guess(cost, each) for each in _BY_HINT_ALONE if (cost := hint(each, clues)) < UNHINTED)
        if hint("cap", clues) < BY_DEFAULT:
            yield Guess(0 if "max" in clues.name.lower() else 1, CAP)
    is_only_tested = clues.is_tested and not (is_table or clues.is_searched or clues.is_index or clues.item)
    if is_only_tested and hint("done", clues) == BY_NAME and not clues.is_in_arithmetic:
        return  # Any table would pass for a flag that is always true.
    if clues.is_index and not is_table and not is_number:  # An array may index another.
        yield Guess(hint("policy", clues) + 1, "policy[s] as array")
    elif not is_number:
        is_one_number = not is_table and not clues.arities and snake(clues.name) in _SCALARS
        yield from _tables(clues, context)
        yield from () if clues.arities else _dearer(_sequences(clues, context), 3 * is_one_number)


def _has_the_stated_shape(text: str, clues: Clues) -> bool:
    """Of an array whose every size is said to count states or actions. Others might run, by broadcasting."""
    sizes = [_SIZES.fullmatch(size) for size in axes_in(clues.described) or ()]
    if not (clues.is_array and sizes and all(sizes)) or clues.is_dict or text == LEFT_OUT:
        return True
    return not re.search(" of | as dict", text) and axes_of(text) == [
        size.lastgroup for size in sizes if size
    ]


def guesses(clues: Clues, context: Surroundings) -> list[Guess]:
    costs: dict[str, int] = {}
    for cost, text in _all(clues, context):
        cost = 0 if context.earlier.get(clues.name) == text else cost + 1 * (clues.name in context.earlier)
        if not has_its_axes(text, clues.examples) or not _has_the_stated_shape(text, clues):
            continue
        costs[text] = min(max(cost, 0), costs.get(text, UNHINTED * 9))
    found = [Guess(cost, text) for text, cost in costs.items()]
    # An axis too many may go unnoticed, by broadcasting, and one too few seldom does.
    return sorted(found, key=lambda guess: (guess.cost, len(axes_of(guess.text)), guess.text))

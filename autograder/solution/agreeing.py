"""What the arguments of an own function must keep to among themselves. A run would not show a breach."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from autograder.solution.hints import axes_named, snake
from autograder.solution.notation import OWN, Argument, axes_of
from autograder.solution.prose import axes_in, indices_in
from autograder.solution.slots import Slot
from autograder.solution.uses import Clues

_COLUMN = re.compile(r"episode of \w+( |$)")
_VISITS = {"step s", "step path", "step s2", "state"}
_TWIN = re.compile(r"^(next|new|old|prev)_|_(next|new|old|prev|prime)$|_?2$")


def _twins_agree(slots: Sequence[Slot], texts: Sequence[str]) -> bool:
    """`X_next` has all the axes of `X`. With fewer it might still run, by broadcasting."""
    axes = {
        snake(slot.place[-1]): len(re.findall(r"[\[,]", text.partition(" of ")[0]))
        for slot, text in zip(slots, texts)
    }
    return all(count >= axes.get(_TWIN.sub("", name), 0) for name, count in axes.items())


def _only_axis(text: str) -> str:
    if text in ("states", "actions"):  # All that there are.
        return text[0]
    found = re.match(r"[a-z_ ]+\[([\w +]+)\]( |$)", text)
    return found[1].replace("s2", "s") if found else "t" if re.match(r"episode of \w+( |$)", text) else ""


def _are_as_long(one: Clues, other: Clues, is_free: bool) -> bool:
    """A demo's may be so by chance, which does not overrule two roles of ours."""
    pairs = list(zip(one.examples, other.examples)) if is_free else []
    is_seen_so = pairs and all(
        isinstance(x, list) and isinstance(y, list) and len(x) == len(y) for x, y in pairs
    )
    return bool(is_seen_so or (one.zips & other.zips and one.is_shifted == other.is_shifted))


def _lengths_agree(slots: Sequence[Slot], texts: Sequence[str], arguments: Sequence[Argument]) -> bool:
    """zip() and numpy take lists of different lengths without a word."""
    rows = [
        (slot.clues, _only_axis(text), OWN in argument.expression)
        for slot, text, argument in zip(slots, texts, arguments)
        if slot.clues and _only_axis(text)
    ]
    return not any(
        axis != other_axis and _are_as_long(one, other, is_free or other_is_free)
        for (one, axis, is_free), (other, other_axis, other_is_free) in combinations(rows, 2)
    )


def _belong_together(arguments: Sequence[Argument]) -> bool:
    """A model's rewards come with its transitions, and an episode's states are not a table's."""
    roles = {role for argument in arguments for role in argument.roles}
    told = {each for argument in arguments for each in argument.tells}
    if "model" in roles and "transitions" not in told and "policy" not in roles:
        return False
    if "state_features" in roles and "episodes" not in roles:
        return False  # It has a row for each state of some episodes, and for no others.
    return not (
        "episodes" in roles and roles & {"model", "state", "next_state", "policy", "stochastic_policy"}
    )


def agree(slots: Sequence[Slot], texts: Sequence[str], arguments: Sequence[Argument]) -> bool:
    within = {text.partition(" of ")[2][0] for text in texts if text.startswith(("index of ", "count of "))}
    return (
        within <= _sized_axes(texts)
        and _belong_together(arguments)
        and _twins_agree(slots, texts)
        and _lengths_agree(slots, texts, arguments)
    )


def _indexed_axis(text: str) -> str:
    """Of an index, or of a table's entries."""
    kinds = r"(?:next_)?(s)tate$|(s)tart$|(?:next_)?(a)ction$|index of (\w)|several (\w)|episode of ([sa])"
    found = re.match(kinds, text.replace("of path", "of s").replace("policy[s] ", "several a"))
    return "".join(found.groups("")) if found else ""


def _clashes(slots: Sequence[Slot], texts: Sequence[str]) -> int:
    """How often one index, or one size in a docstring, would stand for two axes, or two sizes for one."""
    by_name = {slot.place[-1]: text for slot, text in zip(slots, texts)}
    meanings, count = defaultdict[tuple[str, str], set[str]](set), 0
    for clues, text in ((slot.clues, text) for slot, text in zip(slots, texts) if slot.clues):
        axes, sizes = (
            axes_of(text),
            [
                re.sub(r"\W|\d", "", size)
                for size in axes_in(clues.described or clues.described_elsewhere) or ()
            ],
        )
        for levels in clues.indexings:
            for index, axis in zip((index for level in levels for index in level), axes):
                meanings["index", re.sub(r" [-+] 1$", "", index)].add(axis)
        is_nested = " of (" in text or " of {" in text
        count += 2 * (0 < len(axes) < len(sizes or indices_in(clues.described)) and not is_nested)
        if len(sizes) == len(axes) and all(sizes):
            count += len(set(axes)) < len(set(sizes))
            count += 2 * any(
                axes_named(size) in ({"s"}, {"a"}) and {x} != axes_named(size) for size, x in zip(sizes, axes)
            )
            for size, axis in zip(sizes, axes):
                meanings["size", size].add(axis)
        meanings["index", clues.name].update("" if axes else _indexed_axis(text))
        for table, place in (each for part in clues.with_items() for each in part.indexes):
            along = axes_of(by_name.get(table.rpartition(".")[2], ""))[place : place + 1]
            count += bool(along and _indexed_axis(text)) and along != [_indexed_axis(text)]
    return count + sum(len(axes) > 1 for (_, name), axes in meanings.items() if name.isidentifier())


def _sized_axes(texts: Sequence[str]) -> set[str]:
    sized = {axis for text in texts for axis in axes_of(text)}
    sized |= {text[0] for text in texts if text in ("state_count", "action_count")}
    return sized | ({"s", "a"} if any(re.search(r"^gym|_env$|^rows of", text) for text in texts) else set())


def strain(slots: Sequence[Slot], texts: Sequence[str], arguments: Sequence[Argument]) -> int:
    """How much speaks against these together, though each alone is likely and they may run."""
    roles, axes = {role for argument in arguments for role in argument.roles}, _sized_axes(texts)
    told = {each for argument in arguments for each in argument.tells}
    has_horizon, has_columns = bool(roles & {"horizon", "sweeps"}), any(map(_COLUMN.match, texts))
    oddities = [
        any(
            text.startswith("several") and _indexed_axis(text) in axes_of(text)[:1] == axes_of(text)
            for text in texts
        ),
        any(text.startswith("several obs") for text in texts) and "o" not in axes,
        "total_count" in texts and "counts" not in told,
        "h" in axes and not has_horizon,
        "t" in axes and has_horizon,
        "states" in texts and (has_columns or not roles & {"model", "q_table", "values", "episodes"}),
        "actions" in texts and has_columns,
        "counts" in roles and has_horizon,
        *["reward" in texts and "transitions" in told and told.isdisjoint({"rewards", "state"})] * 2,
        *[has_columns and bool(roles & {"values", "q_table"}) and told.isdisjoint(_VISITS)] * 2,
        *[told == {"transitions"} and any(text.startswith("probability") for text in texts)] * 2,
        any(text.startswith("episode of done") for text in texts) and "episode of s2" not in " ".join(texts),
    ]
    return 2 * (_clashes(slots, texts) + sum(oddities))

"""Other containers for an argument. Where the text names none, a student may have assumed any of them."""

import re
from collections.abc import Iterator

from autograder.solution.entry import BadEntry, Declared

KINDS = ("array", "list", "dict")
MOST_RETRIES = 8
_COLUMN = re.compile(r"episode of [\w ]+")
_TABLE = re.compile(r"([a-z_ ]+)((?:\[[\w, +]+\])+)( in \S+| over [\d, ]+)?")


def in_container(text: str, kind: str) -> str:
    """The same table, held in another way. Empty if it cannot be, or already is."""
    bare, _, now = text.partition(" as ")
    table = _TABLE.fullmatch(bare)
    if not (table or _COLUMN.fullmatch(bare)) or kind not in KINDS or now not in ("", *KINDS):
        return ""
    is_by_state_or_action = table and not re.search(r"[^][sa2, ]", table[2])
    if kind == "dict" and not is_by_state_or_action:
        return ""
    if kind == "list" and not table:
        return bare if now else ""
    is_ours = table and not re.match(r"numbers|several|flags|.*distribution|rising|positive", bare)
    return "" if kind == (now or ("dict" if is_ours else "list")) else f"{bare} as {kind}"


def _choices(declared: Declared) -> Iterator[tuple[str, str, str]]:
    for name, kinds in declared.also_as.items():
        text = declared.arguments.get(name)
        if not isinstance(text, str):
            raise BadEntry(("also_as", name), f"{name!r} is not a table that {declared.name} takes.")
        for kind in kinds.split(" or "):
            if not (other := in_container(text, kind)):
                raise BadEntry(("also_as", name), f"{name} is {text!r}, so it cannot also be {kind!r}.")
            yield name, kind, other


def retries(declared: Declared) -> list[dict[str, str]]:
    """Changes to its arguments: all to one kind, as a file tends to have them, and then each alone."""
    choices = list(_choices(declared))
    alike = [{name: text for name, kind, text in choices if kind == each} for each in KINDS]
    alone = [{name: text} for name, _, text in choices if {name: text} not in alike]
    return [changes for changes in (*alike, *alone) if changes][:MOST_RETRIES]

"""Reading the result of a function that is none of ours: any nest of lists, tuples and dicts."""

from collections.abc import Iterator
from typing import Any

from autograder.code.judge.data import Answer, Entries, EntryPath

ROOT = ("result",)
_BLANK = (0.0, (None,))


def _leaves(value: Any, path: EntryPath) -> Iterator[tuple[EntryPath, Any]]:
    if isinstance(value, dict | list | tuple):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, (*path, key))
    elif isinstance(value, int | float) and abs(value) != float("inf"):
        yield path, float(value)
    else:
        yield path, (value,)  # As a policy's entry is kept: what it may equal.


def flattened(value: Any) -> Entries:
    return dict(_leaves(value, ROOT))


def _is_in_a_dict(value: Any, path: EntryPath) -> bool:
    """Whether the first missing step of the path is a key that a dict lacks."""
    for key in path[len(ROOT) :]:
        if isinstance(value, dict) and key not in value:
            return True
        if not isinstance(value, dict | list | tuple):
            return False
        try:
            value = value[key]
        except (IndexError, TypeError):
            return False
    return False


def read_plain(value: Any, answer: Answer) -> Entries:
    """In a dict, an entry that is absent is the same as one that is 0 or None. A list's length counts.

    `answer.terminal` has the entries that rest on a tie, and may hold anything.
    """
    entries = {path: x for path, x in flattened(value).items() if path not in answer.terminal}
    for path in entries.keys() - answer.entries.keys():
        if entries[path] in _BLANK and isinstance(_holder(value, path), dict):
            del entries[path]
    for path, expected in answer.entries.items():
        if path not in entries and expected in _BLANK and _is_in_a_dict(value, path):
            entries[path] = expected
        elif path in entries and isinstance(entries[path], tuple) != isinstance(expected, tuple):
            entries[path] = (entries[path],) if isinstance(expected, tuple) else float("nan")
    return entries


def _holder(value: Any, path: EntryPath) -> Any:
    for key in path[len(ROOT) : -1]:
        value = value[key]
    return value if len(path) > len(ROOT) else None

"""Functions that are those of a published solution, whatever their names, comments and layout.

The text is only scanned, never parsed or run, so any file is safe to look at.
"""

import builtins
import json
import keyword
import re
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

FINGERPRINTS = Path(__file__).with_name("fingerprints.json")
# In tokens. A short function has few natural forms, so it tells nothing, and a longer one little alone.
SHORTEST, TELLING = 25, 90
_MOST_BYTES = 300_000
_MOST_NAMED = 8

_TOKEN = re.compile(
    r"""(?P<indent>^[ \t]*)|\#[^\n]*"""
    r"""|(?P<text>[rbfRBF]{0,2}(?:\"{3}[\s\S]*?(?:\"{3}|\Z)|'{3}[\s\S]*?(?:'{3}|\Z)|"[^"\n]*"?|'[^'\n]*'?))"""
    r"""|(?P<word>\.?\w+|[^\s(),\\])""",
    re.MULTILINE,
)
_FIXED_WORDS = frozenset([*keyword.kwlist, *dir(builtins)])


class KnownDefinition(NamedTuple):
    name: str
    fingerprint: str
    size: int


def copied_solutions(paths: Iterable[Path]) -> list[str]:
    """A note for staff on each published solution that these files repeat enough of."""
    matches: dict[str, dict[str, KnownDefinition]] = {}
    for path in paths:
        with path.open("rb") as file:
            source = file.read(_MOST_BYTES).decode(errors="replace")
        for definition in definitions(source):
            if origin := _origins().get(definition.fingerprint):
                matches.setdefault(origin, {})[definition.fingerprint] = definition
    return [
        f"Apart from names, comments and layout, this is the code of mdpgrade's published {origin}: "
        f"{_listed([each.name for each in found.values()])}. It may have been copied."
        for origin, found in matches.items()
        if sum(each.size for each in found.values()) >= TELLING
    ]


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(name[:60] for name in names[:_MOST_NAMED]) + more


@cache
def _origins() -> dict[str, str]:
    by_origin = json.loads(FINGERPRINTS.read_text("utf-8"))
    return {each: origin for origin, fingerprints in by_origin.items() for each in fingerprints.split()}


def definitions(source: str) -> Iterator[KnownDefinition]:
    """Each function or method that is long enough to tell. One inside another is part of that one."""
    for name, body in _functions(source):
        if len(body) >= SHORTEST:
            numbers: dict[str, int] = {}
            shape = [
                str(numbers.setdefault(word, len(numbers))) + "n"
                if word.isidentifier() and word not in _FIXED_WORDS
                else word
                for word in body
            ]
            yield KnownDefinition(name, sha256(" ".join(shape).encode()).hexdigest()[:12], len(body))


def _functions(source: str) -> Iterator[tuple[str, list[str]]]:
    """Each name with the words of its body, less strings, brackets and commas, which formatters change."""
    name, depth, body, in_signature = "", 0, list[str](), False
    for indent, words in _lines(source):
        if name and indent <= depth and not in_signature:
            yield name, body
            name = ""
        if name and not in_signature:
            body += words
        elif not name and words[0] == "def" and words[1:]:
            name, depth, body = words[1], indent, []
            in_signature = True
        if in_signature and words[-1] == ":":
            in_signature = False
    if name:
        yield name, body


def _lines(source: str) -> Iterator[tuple[int, list[str]]]:
    indent, words = 0, list[str]()
    for token in _TOKEN.finditer(source):
        if token.lastgroup == "word":
            words.append(token[0])
        elif token.lastgroup == "indent":
            if words:
                yield indent, words
            indent, words = len(token[0]), []
    if words:
        yield indent, words

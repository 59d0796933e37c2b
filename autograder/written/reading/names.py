"""Matching what was typed with the names of states, actions, rows and options."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from fractions import Fraction

from autograder.base.text import clip
from autograder.written.expressions.tree import Unreadable
from autograder.written.reading.model import StoredForm, require, split_outside_brackets

MAX_LENGTH = 2000
_LONGEST_NAME = 10  # In words.
_SIGNS = str.maketrans(
    {"−": "-", "–": "-", "’": "'", "′": "'", "π": "pi", "γ": "gamma", "ε": "epsilon", "≤": "<=", "≥": ">="}
    | {"≠": "!=", "↑": " up ", "↓": " down ", "←": " left ", "→": " right "}
)
_WORD = re.compile(r"(?<!\w)[-+]?\d+(?:\.\d+)?|\d+|[^\W\d_]+|(?<=\w)'+|!=|[<>=+¬]|[~!](?=[^\W\d])")
_IDLE = {  # Words that leave a choice as it is. None of them may deny or hedge.
    *("and", "or", "+", "then", "only", "a", "an", "the", "it", "he", "is", "be", "should", "go", "take"),
    *("method", "methods", "gamma", "epsilon"),
}
_RANGE = re.compile(r"(?<![\w.-])([A-Za-z]|\d+) ?(?:[-–—]|\.\.+|…) ?([A-Za-z]|\d+)(?![\w.-])")
_FRACTION = re.compile(r"-?(\d{0,20}\.\d{1,20}|\d{1,20}(/[1-9]\d{0,20})?)", re.ASCII)
_DIRECTIONS = (("up", "north", "^"), ("right", "east", ">"), ("down", "south", "v"), ("left", "west", "<"))


def _words(text: str) -> list[str]:
    """+1, 1 and 1.0 are one word."""
    words = _WORD.findall(unicodedata.normalize("NFKC", text).casefold().translate(_SIGNS))
    return [re.sub(r"^\+(?=\d)|\.0+$", "", word) for word in words]


def _key(words: Iterable[str]) -> str:
    """Letter case, spaces and punctuation do not count, but (1, 12) stays apart from (11, 2)."""
    return "".join(f" {word} " if word[-1].isdigit() else word for word in words)


def _with_signs(text: str) -> str:
    """A finer key than `_key`, which tells V* from V and 1/x from 1 - x."""
    return re.sub(r"[\s^$\\{}]", "", unicodedata.normalize("NFKC", text).casefold().translate(_SIGNS))


def _within(some: list[str], words: list[str]) -> bool:
    """In the same order. A bare number is too little to go by."""
    rest = iter(words)
    return any(word.isalpha() for word in some) and all(word in rest for word in some)


def _compass(spellings: Mapping[str, str]) -> dict[str, str]:
    """Where all four directions are names, their other spellings. E is then east, and not exit."""
    lower = {spelling.lower(): name for spelling, name in spellings.items()}
    aliases: dict[str, str] = {}
    for way, point, arrow in _DIRECTIONS:
        if (name := lower.get(way) or lower.get(point)) is None:
            return {}
        aliases |= {way: name, point: name}
        for short in point[0], arrow:
            if not any(other.startswith(short) for other in lower.keys() - {point, "exit"}):
                aliases[short] = name
    return aliases


class Names:
    def __init__(self, names: Iterable[str], aliases: Mapping[str, str] = {}) -> None:
        self.names = list(names)
        aliases = {**_compass({**aliases, **{name: name for name in self.names}}), **aliases}
        self._exact = {**aliases, **{name: name for name in self.names}}
        self._keys: dict[str, set[str]] = {}
        for name in self.names:
            self._keys.setdefault(_key(_words(name)), set()).add(name)
        self._starts = (
            [(key, name) for key, each in self._keys.items() for name in each],
            # The start of a phrase, as `not` of `not yet`, may mean something else.
            [(_key(_words(alias)), name) for alias, name in aliases.items() if " " not in alias],
        )
        own_keys = set(self._keys)
        for alias, name in aliases.items():
            if (key := _key(_words(alias))) not in own_keys:
                self._keys.setdefault(key, set()).add(name)

    @classmethod
    def of(cls, form: StoredForm, which: str = "options") -> "Names":
        return cls(
            form[which], {word: name for word, name in form.get("aliases", {}).items() if name in form[which]}
        )

    @property
    def spellings(self) -> list[str]:
        return list(self._exact)

    def find(self, text: str) -> str | None:
        for spelling in text, text.strip():
            if spelling in self._exact:
                return self._exact[spelling]
        key = _key(_words(text[:MAX_LENGTH]))
        found = self._keys.get(key, set()) if key else set()
        if len(found) > 1:
            finer = _with_signs(text[:MAX_LENGTH])
            found = {name for spelling, name in self._exact.items() if _with_signs(spelling) == finer}
        return next(iter(found)) if len(found) == 1 else None

    def find_start(self, text: str) -> str | None:
        """Also by a start that fits only one name, as j does jump."""
        if (name := self.find(text)) is not None:
            return name
        start = _key(_words(text[:MAX_LENGTH]))
        own, others = ({name for key, name in keys if key.startswith(start)} for keys in self._starts)
        found = own or others
        return found.pop() if len(found) == 1 and start[-1:].isalpha() else None

    def find_like(self, text: str) -> str | None:
        """The one name whose words are among the text's, or the reverse: V(4) for V_k(4)."""
        words = _words(text[:MAX_LENGTH])
        spellings = ((_words(spelling), name) for spelling, name in self._exact.items())
        found = {name for its, name in spellings if _within(its, words) or _within(words, its)}
        return found.pop() if len(found) == 1 else None

    def one(self, text: str) -> str:
        if (name := self.find_start(text)) is None:
            raise self.unknown(text)
        return name

    def many(self, text: str) -> tuple[str, ...]:
        """In the order of the names, whatever stands between them."""
        require(len(text) <= MAX_LENGTH, f"it is longer than {MAX_LENGTH} characters")
        if text.strip() not in self._exact and _FRACTION.fullmatch(text.strip()) and self._by_value():
            if (name := self._by_value().get(Fraction(text))) is None:
                raise self.unknown(text)
            return (name,)
        if self.find(text) is None:
            self._refuse_ranges(text)
        pieces = [self.find_start(piece) for piece in split_outside_brackets(text, ",;/\n") if piece]
        if text.strip() not in self._exact and pieces[1:] and None not in pieces:
            found = pieces
        elif (whole := self.find(text)) is not None:
            found = [whole]
        else:
            is_run_of_letters = text.isupper() and len(set(text)) == len(text) and set(text) <= {*self.names}
            found = list(text) if is_run_of_letters else self._among(_words(text)) or [self.one(text)]
        return tuple(name for name in self.names if name in found)

    def _by_value(self) -> dict[Fraction, str]:
        """Empty unless some name is a fraction or a decimal. `1/2` is then a half, and not `1` or `2`."""
        numbers = {Fraction(name): name for name in self.names if _FRACTION.fullmatch(name)}
        return numbers if any(number.denominator > 1 for number in numbers) else {}

    def _refuse_ranges(self, text: str) -> None:
        for found in _RANGE.finditer(text):
            require(
                self.find(found[0]) or None in map(self.find, found.groups()),
                f"{found[0]} may be two options or all between them: name each, with commas",
            )

    def directions(self) -> dict[str, str]:
        """The way that each name points, for those that are directions or are drawn as one."""
        found = {name: way for way, _, _ in _DIRECTIONS if (name := self.find(way)) is not None}
        return found if len(found) > 1 else {}  # Beside `wrong`, `right` is no direction.

    def _among(self, words: list[str]) -> list[str | None]:
        """The names that the words spell, longest first, or none if some word is left over."""
        found: list[str | None] = []
        while words:
            runs = ((n, self.find(" ".join(words[:n]))) for n in range(min(len(words), _LONGEST_NAME), 0, -1))
            count, name = next((run for run in runs if run[1] is not None), (1, None))
            if name is not None or words[0] not in _IDLE:
                found.append(name or self.find_start(words[0]))
            words = words[count:]
        return [] if None in found else found

    def unknown(self, text: str) -> Unreadable:
        return Unreadable(f"{clip(text.strip(), 40)!r} is not one of {clip(', '.join(self.names), 300)}")

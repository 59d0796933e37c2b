"""Numbers as an instructor types them: `0.1`, `1/3`, `80%`, a range for variants, or a formula in names."""

import re
from collections.abc import Mapping
from copy import copy
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from autograder.base.text import clip
from autograder.base.yaml_model import Source
from autograder.documents.content import show
from autograder.problems import arithmetic
from autograder.written.sheets.randomness import Random
from reference.types import Number

ROUNDING = Fraction(1, 10**12)  # How far floating point may take a probability past 0 or 1.
_DECIMAL = r"(?:\d{1,60}(?:\.\d{0,60})?|\.\d{1,60})"
_LITERAL = re.compile(rf"([-+]?) ?({_DECIMAL}(?:[eE][-+]?\d{{1,2}})?) ?(?:(%)|/ ?({_DECIMAL}))?", re.ASCII)
_RANGE = re.compile(r"(?:(\S+) in )?(\S+?) ?\.\. ?(\S+)(?: by (\S+))?")
_DATE = re.compile(r"\d+[-/. ](\w{3,4}\.?([-/ ]\d+)?|\d+[-/.]\d+)|[A-Za-z]{3}[- ]\d+")


def _tidy(text: str) -> str:
    return " ".join(text.replace("−", "-").replace("–", "-").split())


def folded(name: str) -> str:
    """A number's name, whichever way a question spells it."""
    return name.casefold().replace("γ", "gamma")


@lru_cache(maxsize=4096)
def literal(text: str) -> Fraction | None:
    if not (match := _LITERAL.fullmatch(_tidy(text))):
        return None
    sign, top, percent, bottom = match.groups()
    divisor = Fraction(100 if percent else bottom or 1)
    return Fraction(sign + top) / divisor if divisor else None


class Range(NamedTuple):
    original: Fraction
    low: Fraction
    step: Fraction
    steps: int

    def draw(self, random: Random) -> Fraction:
        return self.low + self.step * random.integer(0, self.steps)


def _range(match: re.Match[str], place: Source) -> Range:
    given = [None if text is None else literal(text) for text in match.groups()]
    original, low, high, step = given
    if low is None or high is None or given.count(None) != match.groups().count(None):
        raise place.error(f"write a range as in 2..6 or 0.9 in 0.5..0.95 by 0.05, not {match[0]!r}.")
    if step is None and ("/" in match[2] + match[3] or "%" in match[2] + match[3]):
        raise place.error(f"say what the steps of {match[0]!r} are, as in 1/4..3/4 by 1/4.")
    if step is None:
        step = Fraction(1, 10 ** max(len(end.partition(".")[2]) for end in (match[2], match[3])))
    if step <= 0 or low >= high or (high - low) % step:
        raise place.error(
            f"the range {match[0]!r} must rise from one end to the other in steps of {show(step)}."
        )
    steps = (high - low) // step
    return Range(low + steps // 2 * step if original is None else original, low, step, steps)


def read_span(text: str, place: Source) -> tuple[Fraction, Fraction]:
    """`0..1` or `[0, 1]`: all the numbers between two ends."""
    pair = re.fullmatch(r"[(\[](.*), (.*)[)\]]", text)
    first, _, second = (f"{pair[1]}..{pair[2]}" if pair else text).partition("..")
    low, high = literal(first), literal(second)
    if low is None or high is None or low >= high:
        raise place.error(f"write the two ends, the lower first, as in -5..0, not {clip(text, 40)!r}.")
    return low, high


class NumberReader:
    """Reads the numbers of one problem. A range gives its value in `drawn`, or else its original.

    `ranges` collects those that were met, in order, each under the name of what it stands for.
    A value is a `Fraction`, unless it depends on a name that `given` has made a variable.
    """

    def __init__(self, drawn: Mapping[str, Fraction] = {}) -> None:
        self.drawn = drawn
        self.ranges: dict[str, Range] = {}
        self.discount: Number | None = None
        self._typed: dict[str, tuple[str, Source]] = {}
        self._given: dict[str, Number] = {}
        self._values: dict[str, Number | None] = {}  # None while it is being worked out.

    def define(self, named: Mapping[str, str], source: Source) -> None:
        for name, text in named.items():
            place = source.at(name)
            if not name.isidentifier() or name == "rest":
                raise place.error(f"{name!r} cannot name a number. Use a word, such as p or prize.")
            if name in self._typed:
                raise place.error(f"the problem has a number called {name!r} already. Keep one.")
            self._typed[name] = text, place
            if _RANGE.fullmatch(_tidy(text)):  # A formula waits until the names in it are all known.
                self.value(name)

    @property
    def names(self) -> list[str]:
        names = [*self._typed, *self._given]
        return list(dict.fromkeys(names if self.discount is None else [*names, "gamma"]))

    def value(self, name: str) -> Number:
        if name in self._given:
            return self._given[name]
        if name not in self._typed:
            return self.discount
        text, place = self._typed[name]
        if name not in self._values:
            self._values[name] = None
            self._values[name] = self.read(text, f"the number {name}", place)
        if self._values[name] is None:
            raise place.error(f"the number {name} is defined in terms of itself.")
        return self._values[name]

    def check(self) -> None:
        """Finds the faults of numbers that nothing uses, too."""
        for name in self._typed:
            self.value(name)

    def given(self, values: Mapping[str, Number]) -> "NumberReader":
        """With these in place of the named ones. All that is defined from them follows."""
        changed = copy(self)
        changed._given, changed._values = {**self._given, **values}, {}
        changed.discount = values.get("gamma", self.discount)
        return changed

    def read(self, text: str, what: str, place: Source) -> Number:
        if (value := literal(text)) is not None:
            return value
        text = _tidy(clip(text, 400))
        if match := _RANGE.fullmatch(text):
            self.ranges[what] = _range(match, place)
            return self.drawn.get(what, self.ranges[what].original)
        is_date = _DATE.fullmatch(text) and not set(arithmetic.words(text)) & set(self.names)
        if (self._typed or "gamma" in text) and arithmetic.words(text) and not is_date:
            expression = arithmetic.parsed(text, self.names, what, place)
            if expression.free:
                return arithmetic.value(expression, self.value, what, place)
        if is_date:
            remedy = "A spreadsheet may have turned a fraction into a date: type =1/3 there."
        else:
            remedy = "Write it as in 2, -0.5, 1/3 or 80%."
        raise place.error(f"{what} is {repr(clip(text, 40)) if text else 'blank'}, not a number. {remedy}")

    def share(self, text: str, what: str, place: Source) -> Number:
        """A number from 0 to 1."""
        return checked_share(self.read(text, what, place), what, place)


def checked_share(value: Number, what: str, place: Source) -> Number:
    if not isinstance(value, Fraction) or 0 <= value.numerator <= value.denominator:
        return value
    if not -ROUNDING < value < 1 + ROUNDING:
        raise place.error(f"{what} is {show(value)}, but it must be from 0 to 1.")
    return Fraction(round(value))

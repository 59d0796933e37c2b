"""Setting aside a remark after an answer: one in brackets, or one after because, since, where or with.

A bracket after a number or a formula may also be a factor. Where we cannot tell, the answer is unreadable.
"""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from autograder.written.expressions.evaluation import Evaluator, Undefined
from autograder.written.expressions.parser import parse
from autograder.written.expressions.tokens import MAX_LENGTH, Vocabulary
from autograder.written.expressions.tree import Expression, Unreadable, spelled
from autograder.written.reading.model import require

_OPENS_REMARK = re.compile(r"(?i)[(\[{]|[)\]}]|(?<!\w)(because|since|where|with)\b")
_PUNCTUATION = " \t\n\xa0,;:.–—-"
_AWAITS_MORE = re.compile(r"(?i)([-+*/^=<>|,;:→←]|\b(and|or))$")
_PHRASE = re.compile(r"[^\W\d_]{2,}\s+[^\W\d_]{2,}|^\s*[A-Za-z][A-Za-z.]+ -?\w|\sis\s|[=<>≈≤≥~]")
_ARITHMETIC = re.compile(r"[+*/^(]|[\s\d]-|-[\s\d]")
_MOST_BRACKETS = 5
_TRIAL_BUDGET = 5000


class Bracket(NamedTuple):
    """The one that a text ends with."""

    before: str
    inside: str
    is_apart: bool  # A space stands before it.

    @property
    def is_prose(self) -> bool:
        has_words = re.search(r"[^\W\d_]", self.inside) and len(self.inside.strip()) > 1
        return bool(_PHRASE.search(self.inside) or (has_words and not _ARITHMETIC.search(self.inside)))

    def set_aside(self) -> str:
        require(
            not re.match(r"(?i)\s*(or|and|also)\s", self.inside), "its bracket adds to the answer: give one"
        )
        return self.before


def _masked(text: str, names: Iterable[str]) -> str:
    """With zeros in place of each name that might pass for a remark, as TD(0) or `with replay` might."""
    for name in sorted(filter(_OPENS_REMARK.search, names), key=len, reverse=True):
        pattern = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", name)))
        text = re.sub(pattern, lambda found: "0" * len(found[0]), text, flags=re.IGNORECASE)
    return text


def before_reason(text: str, names: Iterable[str] = ()) -> str:
    """Up to the first because, since, where or with that is outside brackets and no part of a name."""
    if not re.search("(?i)because|since|where|with", text):
        return text.strip()
    depth = 0
    for found in _OPENS_REMARK.finditer(_masked(text, names)):
        if not found[1]:
            depth += 1 if found[0] in "([{" else -1
        elif depth <= 0 and (answer := text[: found.start()].rstrip(_PUNCTUATION)):
            return answer.strip()
    return text.strip()


def last_bracket(text: str, names: Iterable[str] = ()) -> Bracket | None:
    """None unless something that could be whole stands before it."""
    text = text.strip().removesuffix(".")
    if not text.endswith((")", "]")) or not _masked(text, names).endswith((")", "]")):
        return None
    depth = 0
    for at in reversed(range(len(text))):
        if text[at] in ")]":
            depth += 1
        elif text[at] in "([":
            depth -= 1
        if depth == 0:
            before = text[:at].rstrip()
            if not before or _AWAITS_MORE.search(before[-4:]):
                return None
            return Bracket(before, text[at + 1 : -1], text[at - 1].isspace())
    return None


def without_prose(text: str, names: Iterable[str] = ()) -> str:
    """For a line of several values. A bracket that might be a factor is left to the reader of the last."""
    names = list(names)
    text = before_reason(text, names)
    for _ in range(_MOST_BRACKETS):
        bracket = last_bracket(text, names)
        if not (bracket and bracket.is_apart and bracket.is_prose and bracket.inside.strip() not in names):
            break
        text = bracket.set_aside()
    return text


def parsed(text: str, vocabulary: Vocabulary) -> Expression | None:
    try:
        return parse(text, vocabulary)
    except Unreadable:
        return None


def parse_answer(text: str, vocabulary: Vocabulary, brackets: int = _MOST_BRACKETS) -> Expression:
    """One expression, without the remarks in brackets after it."""
    bracket = last_bracket(text) if brackets and len(text) <= MAX_LENGTH else None
    if bracket is None or (not bracket.is_apart and bracket.before[-1].isalpha()):  # As in f(x).
        return parse(text, vocabulary)
    whole, answer, remark = (parsed(each, vocabulary) for each in (text, bracket.before, bracket.inside))
    if whole is None:
        if not bracket.is_prose and not (remark and remark.is_condition):
            return parse(text, vocabulary)
        return parse_answer(bracket.set_aside(), vocabulary, brackets - 1)
    if answer is None or remark is None:  # It holds arguments, or the index of a sum.
        return whole
    if remark.is_condition:
        return parse_answer(bracket.before, vocabulary, brackets - 1)
    return _product_or_restated(whole, answer, remark) if bracket.is_apart else whole


def _product_or_restated(whole: Expression, answer: Expression, bracket: Expression) -> Expression:
    """`2 (1 - p)` is a product, `0.857 (6/7)` gives one value twice, and `0.9 (6)` could be either."""
    is_square = bool(answer.free) and spelled(answer) == spelled(bracket)
    if not is_square and are_near(answer, bracket, Fraction(1, 200)):
        return bracket if _is_rounding_of(answer, bracket) else answer
    continues_a_sum = answer.op in ("+", "-") and bracket.op in ("+", "-")
    is_factor = bool(bracket.free and bracket.arguments) or continues_a_sum
    require(is_factor, "its last bracket may be a factor or a remark. Write * before a factor")
    return whole


def _is_rounding_of(decimal: Expression, exact: Expression) -> bool:
    digits = re.fullmatch(r"-?\d*\.(\d+)", spelled(decimal))
    if not digits or exact.has_decimal or exact.free:
        return False
    return bool(
        abs(Fraction(digits[0]) - Evaluator(_TRIAL_BUDGET).value(exact, {})) * 2 * 10 ** len(digits[1]) <= 1
    )


def are_near(one: Expression, other: Expression, error: Fraction, **fixed: int) -> bool | None:
    """Whether two values are the same but for rounding, at a few points. None if we cannot work them out."""
    names = sorted(one.free | other.free)
    evaluator, verdict = Evaluator(_TRIAL_BUDGET), None
    for trial in range(3 if names else 1):
        point = {name: 2 + (2 * i + 3 * trial) % 7 for i, name in enumerate(names)} | fixed
        try:
            x, y = evaluator.value(one, point), evaluator.value(other, point)
        except Undefined:
            continue
        if abs(x - y) > (max(abs(x), abs(y)) / 20 if names else error):
            return False
        verdict = True
    return verdict

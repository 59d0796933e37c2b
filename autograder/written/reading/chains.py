"""Chains such as `Q(s, a) = working = result`: which sides may go unread.

A side is skipped only if it names the quantity or is working in symbols. One that may hold an answer with
more text after it, as `4.4 for gamma` does before `= 0.9`, makes the whole unreadable.
"""

import re

from autograder.written.expressions.notation import GREEK, normalised
from autograder.written.expressions.tokens import MAX_LENGTH, ONE_ARGUMENT, Vocabulary
from autograder.written.expressions.tree import BINDERS
from autograder.written.reading.model import change_in_depth, require, split_outside_brackets
from autograder.written.reading.remarks import before_reason, parsed

_SYMBOLS = {*GREEK, *BINDERS, *ONE_ARGUMENT, "log", "lim", "frac", "inf", "infty"}
_NAME = re.compile(r"[A-Za-z][\w'*^]*( ?\(\))*")
_IN_SYMBOLS = re.compile(r"([-+*/^_'()\w\s]|\.\.\.|\.(?=\d)|\|\w+\|)+")
_MOST_WORDS = 40


def text_of(text: str, vocabulary: Vocabulary) -> str:
    text = before_reason(text, [*vocabulary.variables, *vocabulary.aliases])
    require(len(text) <= MAX_LENGTH, f"it is longer than {MAX_LENGTH} characters")
    return text


def sides_of(text: str) -> list[str]:
    """`= ~` and `==` are one sign."""
    *working, result = split_outside_brackets(normalised(text), "=")
    require(not any(side.endswith(("+", "-")) for side in working), "write the whole value, with no += or -=")
    return [*filter(None, working), result]


def _outline(side: str) -> str:
    """With each outermost bracket emptied."""
    kept, depth = [], 0
    for character in side:
        if depth == 0:
            kept.append("()" if character in "([{" else character)
        depth += change_in_depth(character)
    return "".join(kept).strip()


def _is_symbol(word: str, vocabulary: Vocabulary) -> bool:
    return (
        len(word) == 1 or word.lower() in _SYMBOLS or word.isupper() or parsed(word, vocabulary) is not None
    )


def is_name(side: str, vocabulary: Vocabulary) -> bool:
    """`V*(s)`, `gamma`, `new Q(s, a)` or `number of policies`."""
    outline = _outline(side)
    if side not in vocabulary.constants and (expression := parsed(side, vocabulary)):
        return expression.op == "name" or (
            expression.op == "call" and expression.value in vocabulary.functions
        )
    if _NAME.fullmatch(outline):
        return True
    *words, last = outline.split() or [""]
    if not all(word.isalpha() and not _is_symbol(word, vocabulary) for word in words):
        return False
    is_phrase = last.isalpha() and not _is_symbol(last, vocabulary)
    return is_phrase or (len(words) == 1 and bool(_NAME.fullmatch(last)))


def ends_in_a_name(side: str, vocabulary: Vocabulary) -> bool:
    """Whether it is an answer and then a name, as in `4.4 - gamma`. `1 + 0.9 V(s)` is plainly working.

    After a bare number, anything in symbols counts as a name.
    """
    for gap in list(re.finditer(r"\s*(-)\s*|[\s.]*\s", side))[-_MOST_WORDS:]:
        before, rest = side[: gap.start()], _outline(side[gap.end() :])
        is_term = "+" in before and rest.endswith("()") and not gap[1]
        if is_term or not rest[:1].isalnum() or (answer := parsed(before, vocabulary)) is None:
            continue
        if _NAME.fullmatch(rest) or (
            not answer.free and "+" not in side and parsed(side, vocabulary) is None
        ):
            return True
    return False


def is_working(side: str, vocabulary: Vocabulary) -> bool:
    """Whether a side that cannot be read is a name, or mathematics in symbols that we do not know."""
    if is_name(side, vocabulary):
        return True
    outline = _outline(side)
    words = re.findall(r"(?<![A-Za-z_])[A-Za-z]+(?![A-Za-z_(])", outline)
    return (
        bool(re.search("[A-Za-z]", side))
        and bool(_IN_SYMBOLS.fullmatch(outline))
        and "//" not in outline  # It starts a comment.
        and all(_is_symbol(word, vocabulary) for word in words)
        and not ends_in_a_name(side, vocabulary)
    )

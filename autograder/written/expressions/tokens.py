"""From typed text, with its Unicode signs and bits of LaTeX, to tokens."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from autograder.written.expressions.tree import BINDERS, Unreadable

MAX_LENGTH = 1000
ONE_ARGUMENT = ("sqrt", "exp", "ln", "abs", "floor", "ceil", "factorial")
_WORDS = {
    **{word: word for word in (*BINDERS, *ONE_ARGUMENT, "binom", "frac", "range", "e", "true", "false")},
    **{word: word for word in ("if", "else", "and", "or", "not", "for", "in")},
    **{"log": "ln", "otherwise": "else", "to": "..", "inf": "inf", "infty": "inf", "infinity": "inf"},
}
_SIGNS = str.maketrans(
    {
        **dict.fromkeys("−–—‒‐‑﹣", "-"), **dict.fromkeys("×·⋅∙•∗", "*"), **dict.fromkeys("÷⁄∕", "/"),
        **dict.fromkeys("’‘′´`", "'"), **dict.fromkeys("$“”\"\u200b\ufeff", ""),
        **dict.fromkeys("Σ∑", " sum"), "⌊": " floor(", "⌋": ")", "⌈": " ceil(", "⌉": ")",
        "≤": "<=", "≥": ">=", "≠": "!=", "≈": "=", "~": "=", "←": "=",
        "√": " sqrt ", "∏": " prod", "∈": " in ",
        "∞": " inf ", "∧": " and ", "∨": " or ", "¬": " not ",
    }
)  # fmt: skip
_LATEX = {
    **dict.fromkeys(["left", "right", "limits", "big", "Big", "quad", "displaystyle"], ""),
    **{"cdot": "*", "times": "*", "div": "/", "mid": "|", "approx": "=", "dfrac": "frac", "tfrac": "frac"},
    **{"le": "<=", "leq": "<=", "ge": ">=", "geq": ">=", "ne": "!=", "neq": "!=", "lt": "<", "gt": ">"},
    **{"land": " and ", "lor": " or "},
}
_OPERATORS = {"**": "^", "==": "=", "<>": "!=", "=<": "<=", "=>": ">=", "&&": "and", "&": "and", "||": "or"}
_OPERATOR = re.compile(r"\*\*|[=!<>]=|<>|=[<>]|&&?|\|\||\.\.\.?|[-+*/^()\[\]{},|_<>=!%]")
_NUMBER = r"(\d+ +\d+/\d+(?![\d.^])|(\d+(POINT(?!\.)\d*)?|\.\d+)([eE][-+]?\d{1,3}(?!\d))?)"
_NUMBERS = {False: _NUMBER.replace("POINT", r"\."), True: _NUMBER.replace("POINT", r"(\.|,(?=\d))")}
_INDEX_NAME = r"([A-Za-z](?:\d|_next|_?prime)?'*)"
_INDEX = re.compile(rf"(?i:sum|prod|max|min)\s*[_({{]+\s*{_INDEX_NAME}|\bfor\s+{_INDEX_NAME}")
_DECORATION = re.compile(r"\s*(\^?\*|\^\{\*\}|_k)(?=\s*[(\[])")  # V*(s) is V(s).


class Vocabulary(NamedTuple):
    variables: Sequence[str] = ()
    functions: Mapping[str, Sequence[str]] = {}
    aliases: Mapping[str, str] = {}


class Token(NamedTuple):
    kind: str  # "number", "name", "function", "end", or the operator or word itself.
    text: str
    value: Any = None


def normalised(text: str) -> str:
    text = re.sub("[⁰¹²³⁴-⁹⁺⁻ⁿᵏ]+", r"^(\g<0>)", text)
    text = re.sub("[ₐ-ₜᵢ]+", r"_\g<0>", text)
    text = re.sub("[¼-¾⅐-⅞]", r" \g<0>", text)  # Or 4½ would become 41/2.
    text = unicodedata.normalize("NFKC", text.translate(_SIGNS)).translate(_SIGNS)
    text = re.sub("[Α-ω]", lambda m: unicodedata.name(m[0], "?").split()[-1].lower(), text)
    text = re.sub(r"\\(?:text|mathrm|mathit|operatorname\*?)\{([^{}]*)\}", r"\1", text)
    text = re.sub(r"\\([A-Za-z]+)|\\[,;! ]", lambda m: " " + _LATEX.get(m[1], m[1] or ""), text)
    text = re.sub(r"(?i)arg[ _]*m(ax|in)", r"argm\1", text)
    text = re.sub(r"[\^_]\s*\{?\s*pi\s*\}?\s*(?=\()", "", text)  # U^π(s) is U(s).
    text = re.sub(r"_\s*\{\s*([\w']+)\s*\}", r"_\1 ", text)
    return text.strip().removesuffix(".")


@lru_cache(maxsize=2048)
def _pattern(name: str) -> re.Pattern[str]:
    """The name in any letter case, with underscores anywhere and spaces where it has a gap."""
    pieces = re.findall(r"[^\W_]+|[^\s_]", normalised(name))
    spellings = ("_?".join(map(re.escape, piece)) for piece in pieces)
    return re.compile(r"[\s_]*".join(spellings) + "(?!')", re.IGNORECASE)


def tokenize(text: str, vocabulary: Vocabulary, decimal_comma: bool) -> list[Token]:
    text = normalised(text)
    for function in vocabulary.functions:
        if function[:1] == "P" and function[1:]:  # P(X = x) is PX(x).
            text = re.sub(rf"(?i)\bPr?\s*[(\[]\s*{re.escape(function[1:])}\s*==?", f"{function}(", text)
    indices = [first or second for first, second in _INDEX.findall(text)]
    every_domain = (domain for domains in vocabulary.functions.values() for domain in domains)
    domains = [domain for domain in every_domain if re.search(rf"\bin +{re.escape(domain)}\b", text)]
    known = {name: Token("name", name, name) for name in [*indices, *domains, *vocabulary.variables]}
    known |= {name: Token("function", name, name) for name in vocabulary.functions}
    known |= {alias: known[name] for alias, name in vocabulary.aliases.items() if name in known}
    words = {word: Token(kind, word) for word, kind in _WORDS.items()}
    known = words | {name: token for name, token in known.items() if name != "e" or "e" not in indices}
    number = re.compile(_NUMBERS[decimal_comma], re.ASCII)
    tokens, at = [], 0
    while at < len(text):
        if text[at].isspace():
            at += 1
        elif text[at].isalpha():
            token, at = _word(text, at, known, vocabulary)
            tokens.append(token)
        elif match := number.match(text, at):
            digits = " ".join(match[0].replace(",", ".").split())
            tokens.append(Token("number", digits, _value(digits)))
            at = match.end()
        elif match := _OPERATOR.match(text, at):
            tokens.append(Token(_OPERATORS.get(match[0], match[0][:2]), match[0]))
            at = match.end()
        else:
            raise Unreadable(f"the sign {text[at]!r} has no meaning here")
    return [*tokens, Token("end", "")]


def _value(digits: str) -> Fraction:
    try:
        return sum(map(Fraction, digits.split()), Fraction(0))
    except ZeroDivisionError:
        raise Unreadable("it divides by zero") from None


def _word(text: str, at: int, known: Mapping[str, Token], vocabulary: Vocabulary) -> tuple[Token, int]:
    """The longest known name that starts here, so that 2p(1-p) and pk need no signs."""
    starting = (name for name in known if name[:1].lower() == text[at].lower() or not name.isascii())
    found = [
        (m.end(), m[0][0] == name[0], name) for name in starting if (m := _pattern(name).match(text, at))
    ]
    if not found:
        word = next(m[0] for m in re.finditer(r"[^\W\d]+'*|.", text, re.DOTALL) if m.end() > at)
        allowed = [*vocabulary.variables, *vocabulary.functions]
        hint = f"it may use {', '.join(allowed[:15])}" if allowed else "a number is expected"
        raise Unreadable(f"{word!r} is not a known name: {hint}")
    end, _, name = max(found)
    if known[name].kind == "function" and (decoration := _DECORATION.match(text, end)):
        end = decoration.end()
    return known[name], end

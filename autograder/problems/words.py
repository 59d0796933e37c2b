"""The instructor's own words, with each `{name}` replaced by that number."""

import re
from difflib import get_close_matches

from autograder.base.yaml_model import Source
from autograder.documents import render
from autograder.documents.content import Document, Text, is_decimal, is_short, literal, rounded, show, tex
from autograder.problems import arithmetic
from autograder.problems.numbers import NumberReader
from reference.types import Number

_BRACES = r"\{([^{}$\\]{1,200})\}"
_MATHEMATICS = re.compile(r"((?<!\\)\$(?:\\.|[^$\\])*\$)")
_ARGUMENT = re.compile(
    r"(\\(?:[dt]?frac|binom|sqrt|text|math\w+|operatorname|hat|bar|tilde|overline)|[_^}])$"
)


def _value(inside: str, numbers: NumberReader, place: Source) -> Number | None:
    """None where the braces hold anything but a formula in named numbers, such as a set of states."""
    words = set(arithmetic.words(inside))
    if words.isdisjoint(numbers.names) or not words <= {*numbers.names, *arithmetic.BUILT_IN}:
        return None
    if "," in inside and "(" not in inside:
        return None
    return numbers.read(inside, f"{{{inside}}}", place)


def filled(typed: str, numbers: NumberReader, place: Source, markup: bool) -> str:
    """In mathematics, the braces around a command's argument are LaTeX's: there one writes x^{{k}}."""

    def in_words(match: re.Match[str]) -> str:
        x = _value(match[1], numbers, place)
        return match[0] if x is None else show(x) if is_short(x) or is_decimal(x) else rounded(x, 4)

    def in_mathematics(match: re.Match[str]) -> str:
        is_argument = _ARGUMENT.search(match.string[: match.start()])
        x = None if is_argument else _value(match[1], numbers, place)
        return match[0] if x is None else f"{{{tex(x) if is_short(x) else rounded(x, 4)}}}"

    pieces = _MATHEMATICS.split(typed) if markup else [typed]
    return "".join(
        re.sub(_BRACES, in_mathematics if i % 2 else in_words, piece) for i, piece in enumerate(pieces)
    )


def check_names(typed: str, numbers: NumberReader, place: Source) -> None:
    for word in re.findall(r"(?<![\w^}])\{([^\W\d]\w{2,})\}", typed):
        if word not in numbers.names and (near := get_close_matches(word, numbers.names, 1)):
            raise place.error(f"{{{word}}} is not under 'numbers'. Did you mean {{{near[0]}}}?")


def paragraphs(typed: str, numbers: NumberReader, place: Source, markup: bool) -> list[Text]:
    pieces = re.split(r"\n\s*\n", filled(typed, numbers, place, markup))
    found = [" ".join(each.split()) for each in pieces if each.strip()]
    if not markup:
        return [literal(each) for each in found]
    try:
        render(Document("", found), "text")
    except ValueError as error:
        raise place.error(f"{str(error).rstrip('.')}. Correct it, or set 'markup: false'.") from None
    return found


def names_in(typed: str) -> set[str]:
    return {word for inside in re.findall(_BRACES, typed) for word in arithmetic.words(inside)}

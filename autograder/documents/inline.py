"""A `Text` without its styles, for terminals and for judging how much room a label needs."""

import unicodedata

from autograder.documents.content import Text
from autograder.documents.formula.parser import parse
from autograder.documents.formula.to_text import to_text
from autograder.documents.markup import spans


def unstyled(text: Text) -> str:
    return "".join(
        to_text(parse(span.content)) if span.kind == "math" else span.content for span in spans(text)
    )


def columns(words: str) -> int:
    """How many columns of a terminal the words fill."""
    if words.isascii():
        return len(words)
    return sum(
        2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in words if not unicodedata.combining(c)
    )

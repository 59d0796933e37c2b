"""How a linear equation is typed."""

import re

from autograder.base.yaml_text import YamlNode
from autograder.written.expressions.parser import parse
from autograder.written.expressions.tree import node
from autograder.written.kinds.formula.form import as_reading, names_of, vocabulary_of
from autograder.written.reading.chains import ends_in_a_name, is_working, sides_of, text_of
from autograder.written.reading.kind import Kind, text_box
from autograder.written.reading.model import Reading, StoredForm, flat, require
from autograder.written.reading.remarks import parse_answer, parsed

_BEST_Q = re.compile(
    r"(?i)max\s*(?:_\s*a'*|_\{[^{}]*\})?\s*(\()?\s*Q(?:\^?\*)?\s*\(\s*(\([^()]*\)|[^(),]+),\s*a'*\s*\)(?(1)\s*\))"
)


def _read(form: StoredForm, typed: YamlNode) -> Reading:
    """Of a chain `U = working = result`, the two ends are kept. The subject's letter alone stands for it."""
    vocabulary, subject = vocabulary_of(form), form["subject"]
    # One spelling for the best Q of a state, which a sheet may then give as an alias.
    *sides, right = (_BEST_Q.sub(r" max Q(\2)", side) for side in sides_of(text_of(flat(typed), vocabulary)))
    left = sides[0] if sides and sides[0] != subject[0] else subject
    # `... + 2 U(a) gamma = 0.5` is a right side and a remark, not an equation.
    require(
        not re.search(r"[\w)]\([^()]*\)\s+[A-Za-z]+$", left),
        "a name follows its last term: write * or leave it out",
    )
    for side in sides[1:]:
        is_readable = parsed(side, vocabulary) and not ends_in_a_name(side, vocabulary)
        require(
            is_readable or is_working(side, vocabulary),
            f"{side[-30:]!r} may end one equation and start another",
        )
    expression = node("=", parse(left, vocabulary), parse_answer(right, vocabulary))
    require(not any(side.is_condition for side in expression.arguments), "an equation is expected")
    return as_reading(expression)


def _expected(form: StoredForm) -> list[str]:
    return [f"A linear equation, {form['subject']} = ..., which may use {names_of(form)}."]


KIND = Kind(_read, _expected, text_box)

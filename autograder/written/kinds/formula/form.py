"""How a formula is typed, with the words and left sides that people put round it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from autograder.base.yaml_text import YamlNode
from autograder.written.expressions.notation import normalised
from autograder.written.expressions.parser import parse
from autograder.written.expressions.tokens import MAX_LENGTH, Vocabulary
from autograder.written.expressions.tree import Expression, Unreadable, node, spelled
from autograder.written.reading.chains import is_name, is_working, sides_of, text_of
from autograder.written.reading.kind import Kind, listed, text_box
from autograder.written.reading.model import Reading, StoredForm, flat, require, split_outside_brackets
from autograder.written.reading.numbers import SIDES_DIFFER
from autograder.written.reading.remarks import are_near, parse_answer, parsed, without_prose

OTHERWISE = ("otherwise", "else", "default")
_EVERYWHERE = re.compile(r"(?i),?\s+for (?:all|any|every) \w+$")
_CASE = re.compile(r"(?i)(.+?)\s+(?:(?:for|if|when)\s+(.+)|otherwise)")
_COMPARES = re.compile(r"(?i)\b(for|if|when)\b(?![^()]*\))|[<>!]$")  # So the = after it is in a condition.
_QUANTITY = re.compile(r"|[A-Za-z]\*?(\([^()]*\))?")


def vocabulary_of(form: StoredForm) -> Vocabulary:
    constants = {name: Fraction(value) for name, value in form.get("known", {}).items()}
    return Vocabulary(form["variables"], form.get("functions", {}), form["aliases"], constants)


def names_of(form: StoredForm) -> str:
    return listed([*form["variables"], *(_call(*each) for each in form.get("functions", {}).items())])


def _call(name: str, domains: Sequence[str]) -> str:
    """T(s, a, s') from the domains S, A, S."""
    letters = (domain[0].lower() + "'" * domains[:i].count(domain) for i, domain in enumerate(domains))
    return f"{name}({', '.join(letters)})"


def as_reading(expression: Expression) -> Reading:
    return Reading(expression, spelled(expression), formulas=(("", expression),))


def _by_cases(cases: list[tuple[str, str]], vocabulary: Vocabulary) -> Expression:
    """From (condition, formula) pairs. Where none holds it has no value."""
    expression = node("/", parse("1"), parse("0"))
    if cases[-1][0].lower() in OTHERWISE:
        expression = parse_answer(text_of(cases.pop()[1], vocabulary), vocabulary)
    for condition, value in reversed(cases):
        then, when = (parse_answer(text_of(each, vocabulary), vocabulary) for each in (value, condition))
        require(when.is_condition, f"{condition!r} is not a condition")
        expression = node("if", then, when, expression)
    return expression


def bounds_in(text: str) -> dict[str, str]:
    """The lower and upper bounds that `a <= U`, `U >= a` or `a <= U <= b` states."""
    pieces = [piece.strip() for piece in re.split(r"([<>])=?", normalised(without_prose(text[:MAX_LENGTH])))]
    named = [i for i in range(0, len(pieces), 2) if _QUANTITY.fullmatch(pieces[i])]
    if len(named) != 1 or len(pieces) > 5:
        return {}
    beside = [(step, named[0] + step) for step in (-1, 1) if 0 <= named[0] + step < len(pieces)]
    return {
        "upper" if (pieces[at] == "<") == (step > 0) else "lower": pieces[at + step] for step, at in beside
    }


def _result(text: str, vocabulary: Vocabulary) -> Expression:
    try:
        return parse_answer(text, vocabulary)
    except Unreadable:
        pieces = split_outside_brackets(re.sub(r",\s*(?:for )?(?=\w+ *[<>][^,]*$)", " for ", text), ",;\n")
        cases = [case for piece in pieces if (case := _CASE.fullmatch(piece))]
        if len(cases) != len(pieces):
            raise
        return _by_cases([(case[2] or "otherwise", case[1]) for case in cases], vocabulary)


def _chain(text: str, vocabulary: Vocabulary) -> Expression:
    """Of `F = working = result`, the result. Working that we can read must be equal to it."""
    sides = sides_of(_EVERYWHERE.sub("", normalised(text)))
    working = []
    while sides[1:] and not _COMPARES.search(sides[0]):
        side = sides.pop(0)
        if not is_name(side, vocabulary) and (parsed(side, vocabulary) or not is_working(side, vocabulary)):
            working.append(parse_answer(side, vocabulary))
    result = _result("=".join(sides), vocabulary)
    for step in working:
        # Working may keep a discount that the question sets to 1.
        fixed = {"gamma": 1} if result.free and "gamma" in step.free - result.free else {}
        require(are_near(step, result, SIDES_DIFFER, **fixed) is not False, "its two sides are not equal")
    return result


def _formula(form: StoredForm, typed: YamlNode) -> Expression:
    vocabulary = vocabulary_of(form)
    if len(typed.pairs or ()) > 1:
        return _by_cases([(flat(key), flat(value)) for key, value in typed.pairs or ()], vocabulary)
    text = text_of(flat(typed), vocabulary)
    if (end := form.get("bound")) and (bounds := bounds_in(text)):
        require(end in bounds, f"its sign points the wrong way for the {end} bound")
        text = bounds[end]
    exact, *roundings = split_outside_brackets(text, "≈")
    if roundings:
        with suppress(Unreadable):
            if not is_name(normalised(exact), vocabulary):
                return _chain(exact, vocabulary)
    return _chain(text, vocabulary)


def _read(form: StoredForm, typed: YamlNode) -> Reading:
    expression = _formula(form, typed)
    require(not expression.is_condition, "a formula is expected, not a condition")
    return as_reading(expression)


def _expected(form: StoredForm) -> list[str]:
    sums = " Write sum_i ..., max_i ... or argmax_i ... over an index." if form["functions"] else ""
    return [f"A formula, which may use {names_of(form) or 'numbers only'}.{sums}"]


KIND = Kind(_read, _expected, text_box, is_one_value=True)

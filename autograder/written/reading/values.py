"""Readers of answers that are one value. Each raises Unreadable, with the reason."""

import ast
import re
import warnings
from decimal import Context
from fractions import Fraction

from autograder.written.expressions.evaluation import Evaluator
from autograder.written.expressions.parser import CONSTANT_BUDGET, parse
from autograder.written.expressions.tokens import MAX_LENGTH, Vocabulary, normalised
from autograder.written.expressions.tree import Expression, Unreadable, node, spelled
from autograder.written.reading.model import (
    Amount,
    Form,
    Reading,
    flat,
    require,
    says_nothing,
    split_outside_brackets,
)
from autograder.written.reading.names import Names
from autograder.yaml_text import Node

OTHERWISE = ("otherwise", "else", "default")
MAX_CODE = 20_000
_PLAIN = re.compile(r"-?\d{1,30}(\.\d{1,30}|/[1-9]\d{0,30})?", re.ASCII)
_THOUSANDS = re.compile(r"-?\d{1,3}((,\d{3}){2,}|(,\d{3})+\.\d+)")
_TIMES = re.compile(r"(?<=[\d)])(?<!^0)\s*[xX]\s*(?=[-−\d(.])")
_INTERVAL = re.compile(r"(\w+'?)\s+in\s*([(\[])([^,;]+)[,;]([^,;]+?)([)\]])(?=\s*($|and\b|or\b))")
_REMARK = re.compile(r"(?is)(\w+)(?:\s+(?:γ|\\?gamma|it)\.?|(?:\s*[,.;:(–—-]|\s+(?:because|since)\b)(.+))")


def show_number(x: Fraction) -> str:
    near = Context(prec=12).divide(x.numerator, x.denominator).normalize()
    if near == x:
        return f"{near:f}" if abs(near.adjusted()) < 15 else str(near)
    short = max(abs(x.numerator), x.denominator) < 10**9
    return str(x) if short else f"about {Context(prec=7).plus(near)}"


def _sides(text: str) -> list[str]:
    require(len(text) <= MAX_LENGTH, f"it is longer than {MAX_LENGTH} characters")
    return split_outside_brackets(normalised(text), "=")


def amount(text: str) -> Amount:
    """From `6.25`, `25/4 = 6.25` or `V(A) = 6.25`."""
    text = text.strip()
    if _PLAIN.fullmatch(text):
        return Amount(Fraction(text), int("/" not in text))
    amounts, text = [], _TIMES.sub("*", text) if len(text) <= MAX_LENGTH else text
    for i, side in enumerate(sides := _sides(text.replace(",", "") if _THOUSANDS.fullmatch(text) else text)):
        try:
            expression = parse(side)
        except Unreadable:
            if i or len(sides) == 1 or not re.match("[A-Za-z]|$", side):
                raise
            continue
        require(not expression.is_condition, "a number is expected")
        rounded = expression.has_decimal or expression.height <= 1 + (expression.op == "negate")
        amounts.append(Amount(Evaluator(CONSTANT_BUDGET).value(expression, {}), int(rounded)))
    first = amounts[0].number
    require(all(abs(other.number - first) * 20 <= 1 for other in amounts), "its two sides are not equal")
    return amounts[0]


def read_number(form: Form, typed: Node) -> Reading:
    text = flat(typed)
    require(len(typed.items or typed.pairs or [text]) == 1, "one number is expected")
    found = amount(text)
    doubt = " (the comma is a decimal point)" if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text) else ""
    return Reading(found, show_number(found.number) + doubt)


def _one_of_two(names: Names, text: str) -> tuple[str, ...]:
    """From `either`, or from an option with words after it that do not bring in the other."""
    if text.strip().rstrip(".").lower() in ("either", "both"):
        return tuple(names.names)
    if (match := _REMARK.fullmatch(text.strip())) and (name := names.find(match[1])):
        words = re.findall(r"\w+", match[2] or "")
        if len(words) != 1 and {names.find(word) for word in words} <= {None, name}:
            return (name,)
    return ()


def read_choice(form: Form, typed: Node) -> Reading:
    names, text = Names.of(form), flat(typed)
    try:
        chosen = names.many(text)
    except Unreadable:
        if len(names.names) != 2 or len(text) > MAX_LENGTH or not (chosen := _one_of_two(names, text)):
            raise
    return Reading(chosen, (", " if form.get("every") else " or ").join(chosen))


def read_set(form: Form, typed: Node) -> Reading:
    names, text = Names.of(form), re.sub(r"\bQ\*? ?(?=\()", "", flat(typed))  # Q(s, a) names the pair.
    chosen = () if says_nothing(typed) and names.find(text) is None else names.many(text)
    return Reading(chosen, "{" + ", ".join(chosen) + "}" if chosen else "the empty set")


def _vocabulary(form: Form) -> Vocabulary:
    return Vocabulary(form["variables"], form.get("functions", {}), form["aliases"])


def _by_cases(typed: Node, vocabulary: Vocabulary) -> Expression:
    """A mapping from conditions to formulas. The last case covers whatever is left."""
    *cases, (last, value) = [(flat(key), flat(value)) for key, value in typed.pairs or ()]
    expression = parse(value, vocabulary)
    if last.lower() not in OTHERWISE:
        undefined = node("/", parse("1"), parse("0"))
        expression = node("if", expression, parse(last, vocabulary), undefined)
    for condition, value in reversed(cases):
        expression = node("if", parse(value, vocabulary), parse(condition, vocabulary), expression)
    return expression


def read_formula(form: Form, typed: Node) -> Reading:
    """A left-hand side, as in `V(s) = ...`, is dropped."""
    vocabulary, text = _vocabulary(form), flat(typed)
    if len(typed.pairs or ()) > 1:
        expression = _by_cases(typed, vocabulary)
    else:
        left, *rest = _sides(text)
        named = rest and not re.search(r"\bif\b|[<>!]$", left)
        expression = parse("=".join(rest) if named else text, vocabulary)
        if expression.op == "=":  # F = working = result
            expression = expression.arguments[1]
    require(not expression.is_condition, "a formula is expected, not a condition")
    return Reading(expression, spelled(expression))


def _between(interval: re.Match[str]) -> str:
    name, opener, low, high, closer, _ = interval.groups()
    return f"({low} <{'=' * (opener == '[')} {name} <{'=' * (closer == ']')} {high})"


def read_condition(form: Form, typed: Node) -> Reading:
    text = flat(typed)
    require(len(text) <= MAX_LENGTH, f"it is longer than {MAX_LENGTH} characters")
    expression = parse(_INTERVAL.sub(_between, normalised(text)), _vocabulary(form))
    require(expression.is_condition, "a condition is expected, with a sign such as < or !=")
    return Reading(expression, spelled(expression))


def read_equation(form: Form, typed: Node) -> Reading:
    """Of a chain `U = working = result`, the two ends are kept."""
    sides = _sides(flat(typed))
    left = sides[0] if sides[1:] and sides[0] else form["subject"]
    expression = node("=", *(parse(side, _vocabulary(form)) for side in (left, sides[-1])))
    require(not any(side.is_condition for side in expression.arguments), "an equation is expected")
    return Reading(expression, spelled(expression))


def read_function(form: Form, typed: Node) -> Reading:
    code = typed.text or ""
    require(len(code) <= MAX_CODE, f"it is longer than {MAX_CODE:,} characters")
    defined = re.search(rf"^def {re.escape(form['name'])}\b.*\n", code, re.MULTILINE)
    require(defined, f"write | after the colon, and the lines of def {form['name']}(...) indented below it")
    try:  # All the functions go into one file, where one syntax error would cost them all.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise Unreadable(f"it is not valid Python: {error}") from None
    return Reading(code, f"Python code that defines {form['name']}, used only if you upload no solution.py")

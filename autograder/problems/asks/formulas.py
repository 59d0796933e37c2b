"""The instructor's own formulas, conditions and equations."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, Literal

from pydantic import Field

from autograder import questions
from autograder.base.text import clip
from autograder.base.yaml_model import Source
from autograder.documents.content import Block, code, tex
from autograder.problems import arithmetic
from autograder.problems.asks.base import joined
from autograder.problems.asks.given import Given, single
from autograder.problems.numbers import folded, read_span
from autograder.problems.problem import find_name, squeezed
from autograder.problems.setting import AskContext
from autograder.problems.spec import TypedAmount, TypedName, TypedNames, split_cells
from autograder.questions import VariableRange
from autograder.questions.own import DOMAIN, substituted
from autograder.questions.policies import value_name
from autograder.written import answers
from autograder.written.answers import WrittenAnswer
from autograder.written.expressions.notation import normalised
from autograder.written.expressions.parser import parse
from autograder.written.expressions.tokens import Vocabulary
from autograder.written.expressions.tree import Expression, Unreadable


class _InVariables(Given):
    answer: TypedAmount
    variables: dict[TypedName, TypedAmount] = Field(default_factory=dict, max_length=12)
    """Each with its range: 0..1, or 1..10 by 1 for whole numbers."""

    def varied_names(self) -> Iterable[str]:
        return [*super().varied_names(), *self.variables]

    def final(self, answer: WrittenAnswer, setting: AskContext) -> WrittenAnswer:
        assert isinstance(answer, answers.Formula)
        return replace(answer, known=setting.stated(answer.variables))

    def spans(self, setting: AskContext, whole: Iterable[str] = ()) -> dict[str, VariableRange]:
        """Those in `whole` are whole numbers, if their ends are."""
        spans = {}
        for name, text in self.variables.items():
            ends, by, step = text.partition(" by ")
            place = setting.place.at("variables", name)
            low, high = read_span(ends, place)
            has_whole_ends = low.denominator == high.denominator == 1
            if by and not (step.strip() == "1" and has_whole_ends):
                raise place.error(
                    "a variable takes every value in its range, or with 'by 1' every whole one."
                )
            spans[name] = VariableRange(
                low, high, bool(by) or (name in whole and has_whole_ends and high - low > 2)
            )
        return spans

    def expression(
        self, typed: Any, setting: AskContext, place: Source, functions: Mapping[str, Sequence[str]] = {}
    ) -> Expression:
        text, numbers = single(typed, place), setting.numbers
        constants = [name for name in numbers.names if name not in self.variables]
        if functions:
            letters = dict.fromkeys(["s", "a", *(x.lower() for each in functions.values() for x in each)])
            primed = [*letters, *(f"{letter}'" for letter in letters)]
            members = [name for name in primed if name not in self.variables]
            expression = _parsed(text, Vocabulary([*self.variables, *constants, *members], functions), place)
        elif all(name.isidentifier() for name in self.variables):
            expression = arithmetic.parsed(
                text, [*self.variables, *constants], "the answer", place, "variables"
            )
        else:
            expression = _parsed(text, Vocabulary([*self.variables, *constants]), place)
        return substituted(
            expression, {name: numbers.value(name) for name in constants if name in expression.free}
        )


def _parsed(text: str, vocabulary: Vocabulary, place: Source) -> Expression:
    try:
        return parse(text, vocabulary)
    except Unreadable as error:
        raise place.error(f"the answer is {clip(text, 60)!r}, which we cannot read: {error}.") from None


def _plain(text: str, setting: AskContext) -> str:
    """V*(s) and V^pi(s) as V(s), which students may then decorate as they like."""
    decorated = r"(?<![^\W\d])([VUQvuq]|pi|π)(?:\^?\*|\^\{\*\}|\^(?:pi|π))(?=\()"
    return re.sub(decorated, lambda m: m[0] if m[1] in setting.numbers.names else m[1], text)


def _counting(expression: Expression) -> set[str]:
    """The variables in an exponent or in the bounds of a sum, which a student may take for whole numbers."""
    parts = list(expression.walk())
    counts = [part.arguments[1] for part in parts if part.op == "^"]
    counts += [bound for part in parts if part.op == "over" for bound in part.arguments[2:]]
    return {name for count in counts for name in count.free}


class AskedFormula(_InVariables):
    """A formula, which is right if it has the same values."""

    ask: Literal["formula"]
    functions: TypedNames = Field(default_factory=list)
    """Functions of states and actions that it may use, such as T(s, a, s'), pi(a | s) and V(s)."""

    def _functions(self, setting: AskContext) -> dict[str, list[str]]:
        found = {}
        for text in self.functions:
            # The condition comes first among the arguments: P(s' | s, a) is P(s, a, s').
            plain = re.sub(r"\((.*?) ?\| ?(.*)\)", r"(\2, \1)", normalised(_plain(text, setting)))
            if not (call := re.fullmatch(r"(\w+) ?\(((?:[a-z]'*(?:, ?|(?=\))))+)\)", plain)):
                raise setting.place.at("functions").error(
                    f"write a function with a letter for each argument, as in T(s, a, s'), not {text!r}."
                )
            found[call[1]] = [argument[0].upper() for argument in split_cells(call[2])]
        return found

    def read(self, typed: Any, setting: AskContext, place: Source) -> WrittenAnswer:
        functions = self._functions(setting)
        right = self.expression(self.answer, setting, setting.place.at("answer"), functions)
        expression = self.expression(typed, setting, place, functions)
        spans = self.spans(setting, _counting(right))
        for member in sorted((right.free | expression.free) - {*spans, *functions}):
            spans[member] = VariableRange(Fraction(DOMAIN[0]), Fraction(DOMAIN[-1]), whole=True)
        return questions.formula_answer(expression, spans, functions, self.places)

    def instructions(self, setting: AskContext) -> Sequence[Block]:
        names = [*self.variables, *self.functions]
        if not names:
            return ()
        request = f"Give a formula, which may use {', '.join(map(code, names))}."
        # The handout gives these a usual value, which a student would otherwise be right to put in.
        usual = set(map(folded, setting.numbers.names))
        if valued := [code(name) for name in self.variables if folded(name) in usual]:
            request += f" It must hold for any value of {joined(valued)}."
        return [request]


class AskedCondition(_InVariables):
    """The values of some variables for which something holds."""

    ask: Literal["condition"]
    variables: dict[TypedName, TypedAmount] = Field(min_length=1, max_length=12)
    """Each with its range: 0..1, or 1..10 by 1 for whole numbers."""
    open_ends: bool = False
    """Take < for <=, and <= for <."""

    def read(self, typed: Any, setting: AskContext, place: Source) -> WrittenAnswer:
        expression = self.expression(typed, setting, place)
        return questions.condition_answer(expression, self.spans(setting), self.places, self.open_ends)

    def instructions(self, setting: AskContext) -> Sequence[Block]:
        ranges = (
            f"{code(name)} ({'a whole number ' if span.whole else ''}from ${tex(span.low)}$ to "
            f"${tex(span.high)}$)"
            for name, span in self.spans(setting).items()
        )
        return [f"Give a condition on {', '.join(ranges)}."]


class AskedEquation(Given):
    """A linear equation, which is right in any arrangement."""

    ask: Literal["equation"]
    answer: TypedName
    """As in V(dock) = pay + gamma * V(reef). It is asked as an equation for its first unknown."""
    unknowns: TypedNames = Field(default_factory=list)
    """All that may be typed. By default, those in the answer and the like for each state of the problem."""

    def _named(self, text: str, setting: AskContext) -> list[str]:
        """The unknowns such as V(dock), in order. In gamma(1 + V(dock)), the first bracket is a product."""
        factors = {*arithmetic.BUILT_IN, *map(normalised, setting.numbers.names), "frac"}
        calls = re.finditer(r"(?<![^\W\d])(?=([^\W\d]\w*)(\((?:[^()]|\([^()]*\))*\)))", text)
        return [m[1] + m[2] for m in calls if normalised(m[1]) not in factors]

    def _subject(self, left: str, setting: AskContext) -> str:
        named = self._named(left, setting) or [x for x in arithmetic.words(left) if x in self.unknowns]
        return named[0] if named and left not in self.unknowns else left

    def _sides(self, typed: Any, setting: AskContext, place: Source) -> tuple[str, str]:
        left, sign, right = (side.strip() for side in _plain(single(typed, place), setting).partition("="))
        if not sign:
            raise place.error("write an equation, as in V(a) = 1 + gamma * V(b).")
        return left, right

    def _unknowns(self, setting: AskContext) -> list[str]:
        left, right = self._sides(self.answer, setting, setting.place.at("answer"))
        names = [_plain(name, setting) for name in self.unknowns] or self._named(f"{left} {right}", setting)
        if not self.unknowns and setting.has_problem:
            letters = sorted({name[0] for name in names if re.match(r"[VUvu]\(", name)})
            names = [*(value_name(x, s) for x in letters for s in setting.world.transitions), *names]
        return sorted({squeezed(name): name for name in [*names, self._subject(left, setting)]}.values())

    def read(self, typed: Any, setting: AskContext, place: Source) -> WrittenAnswer:
        left, right = self._sides(typed, setting, place)
        numbers, names, subject = setting.numbers, self._unknowns(setting), self._subject(left, setting)
        if subject == left and re.search(r"[-+*/]|^[\d.]", re.sub(r"\(.*\)", "", left)):
            raise place.error("we find no unknown on the left of this equation. List them under 'unknowns'.")
        known = {name: numbers.value(name) for name in numbers.names if name not in names}
        if setting.has_problem:
            ends = {value_name("", s) for s, actions in setting.world.transitions.items() if not actions}
            known |= {name: Fraction(0) for name in names if name[1:] in ends}
        unknowns = [name for name in names if name not in known]
        moved = right if subject == left else f"{subject} + ({right}) - ({left})"
        expression = _parsed(moved, Vocabulary([*unknowns, *known]), place)
        return questions.equation_answer(
            find_name(subject, unknowns, "unknown", place), expression, unknowns, known, self.places
        )

    def instructions(self, setting: AskContext) -> Sequence[Block]:
        left, _ = self._sides(self.answer, setting, setting.place.at("answer"))
        return [f"Give an equation for {code(self._subject(left, setting))}."]


KINDS = (AskedFormula, AskedCondition, AskedEquation)

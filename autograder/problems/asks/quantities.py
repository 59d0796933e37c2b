"""The instructor's own numbers and tables."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, Literal

from pydantic import Field

from autograder.base.yaml_model import Source
from autograder.problems import arithmetic
from autograder.problems.asks.given import Given, TypedAnswer, single
from autograder.problems.numbers import literal as plain_number
from autograder.problems.setting import AskContext
from autograder.problems.spec import TypedAmount, TypedName, as_name
from autograder.written import answers
from autograder.written.answers import Definitions, Own, WrittenAnswer

MOST_PLACES = 10


def _number(typed: Any, places: int, setting: AskContext, place: Source) -> answers.NumberAnswer:
    """A formula in the named numbers, and in the answers to earlier `number` questions, by their labels."""
    text, numbers = single(typed, place), setting.numbers
    if (plain := plain_number(text)) is not None:
        return answers.NumberAnswer(plain, places)
    earlier = {label: x for label, x in setting.shared.number_answers.items() if label not in numbers.names}
    expression = arithmetic.parsed(text, [*numbers.names, *earlier], "the answer", place)
    if expression.is_condition:
        raise place.error("this answer is true or false, and a number is needed.")
    point = {name: earlier[name] if name in earlier else numbers.value(name) for name in expression.free}

    def rule(steps: Definitions, own: Own) -> Fraction:
        return Fraction(
            arithmetic.evaluated(expression, point | {x: own.part(x) for x in point if x in earlier})
        )

    value = arithmetic.value(expression, point.__getitem__, "the answer", place)
    return answers.NumberAnswer(value, places, None if expression.free.isdisjoint(earlier) else rule)


def _places_for(question: Given, numbers: Sequence[answers.NumberAnswer]) -> int:
    """Where the usual places would let 0 pass, enough for two digits, unless the instructor has chosen."""
    size, places = max(abs(number.value) for number in numbers), question.places
    if "places" in question.model_fields_set or not 0 < size * 10**places < 1:
        return places
    while size * 10**places < 10 and places < MOST_PLACES:
        places += 1
    return places


class AskedNumber(Given):
    """One number."""

    ask: Literal["number"]
    answer: TypedAmount
    """A number, or a formula in named numbers and in the labels of earlier `number` questions."""

    def read(self, typed: Any, setting: AskContext, place: Source) -> WrittenAnswer:
        number = _number(typed, self.places, setting, place)
        return replace(number, places=_places_for(self, [number]))

    def final(self, answer: WrittenAnswer, setting: AskContext) -> WrittenAnswer:
        if setting.label.isidentifier():
            setting.shared.number_answers[setting.label] = answer.own()
        return answer


class AskedTable(Given):
    """Several numbers, marked one by one."""

    ask: Literal["table"]
    answer: dict[TypedName, TypedAnswer] = Field(min_length=1)
    """{name: number}, or {row: {column: number}}. A number may be a formula in named numbers."""

    def read(self, typed: Any, setting: AskContext, place: Source) -> WrittenAnswer:
        if not isinstance(typed, dict) or len({isinstance(row, dict) for row in typed.values()}) != 1:
            raise place.error("write a table as {name: number}, or as {row: {column: number}}.")
        rows = typed if isinstance(next(iter(typed.values())), dict) else {answers.ONLY_ROW: typed}
        cells = {
            as_name(r): {as_name(c): _number(x, self.places, setting, place.at(r, c)) for c, x in row.items()}
            for r, row in rows.items()
        }

        def rule(steps: Definitions, own: Own) -> Any:
            follows = {
                r: {c: x.rule(steps, own) for c, x in row.items() if x.rule} for r, row in cells.items()
            }
            return follows.get(answers.ONLY_ROW, follows)

        places = _places_for(self, [x for row in cells.values() for x in row.values()])
        return answers.TableAnswer(
            {r: {c: x.value for c, x in row.items()} for r, row in cells.items()}, places, rule
        )


KINDS = (AskedNumber, AskedTable)

"""One question as a part of a sheet."""

from fractions import Fraction

from autograder.base.yaml_model import Source
from autograder.documents.content import Text, show, tex
from autograder.problems.asks.base import Asked, joined
from autograder.problems.asks.given import AskedProse
from autograder.problems.figures import pictures, tables
from autograder.problems.notation import answer_in_notation, in_notation
from autograder.problems.numbers import NumberReader
from autograder.problems.numbers import literal as plain_number
from autograder.problems.setting import AskContext, Posed
from autograder.questions.algebra import symbol
from autograder.written.sheets import model
from autograder.written.sheets.model import ParameterError, Part
from reference.mdp import MDPError
from reference.types import Number


def own_numbers(question: Asked, numbers: NumberReader, label: str, place: Source) -> dict[str, Number]:
    changed: dict[str, Number] = {}
    for name, text in question.numbers.items():
        if not name.isidentifier():
            raise place.at("numbers", name).error(
                f"{name!r} cannot name a number. Use a word, such as p or prize."
            )
        what, at = f"the number {name} in question {label}", place.at("numbers", name)
        read = numbers.given(changed).share if name == "gamma" else numbers.given(changed).read
        changed[name] = read(text, what, at)
    if question.gamma is not None:
        changed["gamma"] = numbers.given(changed).share(
            question.gamma, f"gamma in question {label}", place.at("gamma")
        )
    return changed


def as_part(question: Asked, setting: AskContext) -> tuple[Part, bool | None]:
    """And whether it is trivial, where that can be told."""
    place, letters = setting.place, setting.shared.notation
    points = _points(question.points, place)
    text = [
        *setting.words(question.text, "text"),
        *pictures(question.figure, place),
        *tables(question.table, setting.numbers, place, setting.shared.markup),
        *_changes(setting),
    ]
    if isinstance(question, AskedProse):
        return Part(
            setting.label, text, prose=_prose(question.answer, question.rubric, setting), points=points
        ), None
    prompt, (answer, working), is_trivial = _posed(question, setting)
    answer = question.final(answer, setting)
    if question.is_in_our_words:
        prompt, working = in_notation(prompt, letters), in_notation(working, letters)
        answer = answer_in_notation(answer, letters)
    part = Part(setting.label, [*text, *prompt], answer, working, points=points)
    if (reasoning := question.reasoning) is None:
        return part, is_trivial
    for_staff = points / 2 if reasoning.points is None else _points(reasoning.points, place.at("reasoning"))
    if not 0 < for_staff < points:
        raise place.at("reasoning").error(
            f"the reasoning's points are among the question's {show(points)}, "
            "so they must be above 0 and below that."
        )
    prose = _prose(reasoning.answer, reasoning.rubric, setting, "reasoning")
    return part._replace(
        prompt=[*part.prompt, "Explain your answer."], prose=prose, staff_share=for_staff / points
    ), is_trivial


def _posed(question: Asked, setting: AskContext) -> Posed:
    try:
        return question.pose(setting)
    except ParameterError as error:
        raise setting.place.error(str(error)) from None
    except MDPError as error:
        is_on_a_state = error.state is not None and setting.has_problem and not setting.changed
        raise (setting.world.place_of(error.state) if is_on_a_state else setting.place).error(
            f"{error}."
        ) from None


def _changes(setting: AskContext) -> list[Text]:
    """Of the numbers that the handout has already given."""
    known = {*setting.shared.numbers.names, "gamma"}
    values = [f"${symbol(name)} = {tex(x)}$" for name, x in setting.changed.items() if name in known]
    return [f"Here {joined(values)}."] if values else []


def _prose(answer: str, rubric: list[str], setting: AskContext, *within: str) -> model.Prose:
    items = [" ".join(setting.words(item, *within, "rubric")) for item in rubric]
    return model.Prose(setting.words(answer, *within, "answer"), items)


def _points(typed: str, place: Source) -> Fraction:
    points = plain_number(typed)
    if points is None or points < 0:
        raise place.at("points").error(f"points must be a number from 0 up, not {typed[:40]!r}.")
    return points

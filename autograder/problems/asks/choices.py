"""The instructor's own questions with options."""

import re
from collections.abc import Sequence
from string import ascii_uppercase
from typing import Annotated, Any, Literal

from pydantic import Field, WithJsonSchema

from autograder.base.text import clip
from autograder.base.yaml_model import Source
from autograder.documents.content import Block, Items
from autograder.problems import arithmetic
from autograder.problems.asks.given import Given, TypedAnswer, single
from autograder.problems.problem import find_name, squeezed
from autograder.problems.setting import AskContext
from autograder.problems.spec import TypedName, TypedNames, rejoined
from autograder.written import answers
from autograder.written.answers import WrittenAnswer

LONGEST_TYPED_OPTION = 24  # Characters. Longer options are lettered.
_TRUTHS = dict.fromkeys(("true", "yes", "t"), True) | dict.fromkeys(("false", "no", "f"), False)
_SCALAR = {"type": ["string", "number", "boolean"]}


def _holds(typed: Any, setting: AskContext, place: Source) -> bool:
    """True, false, or a condition on the named numbers."""
    text = single(typed, place)
    if text.lower() in _TRUTHS:
        return _TRUTHS[text.lower()]
    if not re.search("[<>=≤≥≠]", text):
        raise place.error(f"write true, false or a condition such as pay > 3, not {clip(text, 40)!r}.")
    condition = arithmetic.parsed(text, setting.numbers.names, "the condition", place)
    return bool(arithmetic.value(condition, setting.numbers.value, "the condition", place))


def _markers(texts: Sequence[str]) -> list[str]:
    """Letters, unless one would be another option's own text, as where the options are states A and B."""
    letters = list(ascii_uppercase[: len(texts)])
    is_confusing = any(text.upper() in letters and text.upper() != own for text, own in zip(texts, letters))
    return [str(i + 1) for i in range(len(texts))] if is_confusing else letters


class _Options:
    """Short options are typed as they stand. Others are lettered, and may be typed either way."""

    def __init__(self, typed: Sequence[str], setting: AskContext) -> None:
        self.setting, self.texts = setting, [setting.filled(each, "options") for each in typed]
        self.shown = [" ".join(setting.words(each, "options")) for each in typed]
        if len(set(map(squeezed, self.texts))) < len(typed):
            raise setting.place.at("options").error("two of the options are the same. Remove one.")
        self.is_lettered = not all(map(self.is_typable, self.texts))
        self.names = _markers(self.texts) if self.is_lettered else self.texts
        letters = set(map(squeezed, self.names))
        pairs = zip(self.texts, self.names)
        self.aliases = {text: name for text, name in pairs if squeezed(text) not in letters}

    @staticmethod
    def is_typable(text: str) -> bool:
        has_signs = re.search(
            r"[,;:#$\\*`|]|\b(and|or)\b|^(none|all)$", re.sub(r"\(-?\d+, -?\d+\)", "", text.lower())
        )
        return len(text) <= LONGEST_TYPED_OPTION and not has_signs

    def named(self, typed: Any, place: Source) -> str:
        text = self.setting.filled(single(typed, place))
        if text in self.names and text not in self.texts:
            return text
        return self.names[self.texts.index(find_name(text, self.texts, "option", place))]

    def listing(self) -> list[Block]:
        if not self.is_lettered:
            return [Items(self.shown)]
        return [f"**{name}.** {text}" for name, text in zip(self.names, self.shown)]


Options = Annotated[TypedNames, Field(min_length=2, max_length=len(ascii_uppercase))]


class AskedChoice(Given):
    """One of the options, or all that apply."""

    ask: Literal["choice"]
    options: Options
    answer: TypedAnswer
    """An option; a list, for all that apply; or {option: a condition on named numbers}."""
    all_that_apply: bool = False
    """For an answer that is given by conditions."""
    partial_credit: bool = True
    """For all that apply: the share of right options ticked, less the share of wrong ones."""

    @property
    def _is_selection(self) -> bool:
        return self.all_that_apply or isinstance(self.answer, list)

    def read(self, typed: Any, setting: AskContext, place: Source) -> WrittenAnswer:
        options = _Options(self.options, setting)
        if isinstance(typed, dict):
            right = [options.named(key, place) for key, when in typed.items() if _holds(when, setting, place)]
        else:
            right = [
                options.named(each, place)
                for each in (rejoined(typed) if isinstance(typed, list) else [typed])
            ]
        if self._is_selection:
            return answers.Selection(
                options.names, right, aliases=options.aliases, partial=self.partial_credit
            )
        if not right:
            raise place.error("with these numbers no option is right. Make the conditions cover every case.")
        return answers.Choice(options.names, right, options.aliases)

    def instructions(self, setting: AskContext) -> Sequence[Block]:
        options = _Options(self.options, setting)
        if self._is_selection:
            cost = " A wrong one costs marks." if self.partial_credit else ""
            return [f"Give all that apply, or `none`.{cost}", *options.listing()]
        return options.listing() if options.is_lettered else ()


class TrueFalse(Given):
    """Whether a statement is true."""

    ask: Literal["true_false"]
    answer: Annotated[Any, WithJsonSchema(_SCALAR)]
    """true, false, or a condition on named numbers."""

    def read(self, typed: Any, setting: AskContext, place: Source) -> WrittenAnswer:
        return answers.yes_no(_holds(typed, setting, place), ("true", "false"))


class Matching(Given):
    """An option for each term."""

    ask: Literal["matching"]
    answer: dict[TypedName, TypedName] = Field(min_length=2, max_length=len(ascii_uppercase))
    """Each term with its option."""
    options: TypedNames = Field(default_factory=list)
    """Further options, which match nothing."""

    def _options(self, setting: AskContext) -> _Options:
        every = sorted({*self.answer.values(), *self.options}, key=lambda text: (text.casefold(), text))
        if len(every) > len(ascii_uppercase):
            raise setting.place.at("options").error(f"there may be {len(ascii_uppercase)} options in all.")
        if every == list(self.answer.values()):  # The order must not be the answer.
            every = [*every[1::2], *every[::2]]
        return _Options(every, setting)

    def _terms(self, setting: AskContext) -> dict[str, str]:
        """Each with its name in the answer. Long ones are numbered."""
        texts = [setting.filled(term, "answer") for term in self.answer]
        names = texts if all(map(_Options.is_typable, texts)) else map(str, range(1, len(texts) + 1))
        return dict(zip(self.answer, names))

    def read(self, typed: Any, setting: AskContext, place: Source) -> WrittenAnswer:
        if not isinstance(typed, dict):
            raise place.error("write the terms with their options, as in {SARSA: on-policy}.")
        options, terms = self._options(setting), self._terms(setting)
        return answers.TableAnswer.of(
            {
                terms[find_name(term, terms, "term", place)]: answers.Choice(
                    options.names, [options.named(option, place)], options.aliases
                )
                for term, option in typed.items()
            }
        )

    def instructions(self, setting: AskContext) -> Sequence[Block]:
        terms = self._terms(setting)
        blocks: list[Block] = []
        if any(setting.filled(term) != name for term, name in terms.items()):
            blocks.append(Items([" ".join(setting.words(term, "answer")) for term in terms], numbered=True))
        return [*blocks, "Match each with one of these:", *self._options(setting).listing()]


KINDS = (AskedChoice, TrueFalse, Matching)

"""Our prompts and working in a course's own letters, such as U for V."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from autograder.documents.content import Math
from autograder.written.answers import Fields, TableAnswer, WrittenAnswer

_MATHEMATICS = re.compile(r"\\.|\$(?:\\.|[^$\\])*\$")
_SYMBOL = re.compile(r"\\text\{(?:\\.|\{\}|[^{}])*\}|\\[A-Za-z]+|[A-Za-z]")


def in_notation(content: Any, letters: Mapping[str, str]) -> Any:
    """Any block, or list of them. Names of states and actions stay as they are."""

    def respelled(latex: str) -> str:
        return _SYMBOL.sub(lambda match: letters.get(match[0], match[0]), latex)

    if not letters:
        return content
    if isinstance(content, str):
        return _MATHEMATICS.sub(lambda match: respelled(match[0]), content)
    if isinstance(content, Math):
        return Math(respelled(content.latex))
    if not isinstance(content, list | tuple):
        return content
    parts = [in_notation(each, letters) for each in content]
    return type(content)(*parts) if hasattr(content, "_fields") else parts


def answer_in_notation(answer: WrittenAnswer, letters: Mapping[str, str]) -> WrittenAnswer:
    if isinstance(answer, Fields):
        return replace(answer, aliases={letters[name]: name for name in answer.fields if name in letters})
    if not isinstance(answer, TableAnswer) or not letters:
        return answer
    headings = {name: in_notation(text, letters) for name, text in answer.headings.items()}
    return replace(answer, corner=in_notation(answer.corner, letters), headings=headings)

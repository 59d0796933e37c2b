"""The label of each question. One that was built keeps it, wherever it moves in the list."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import Any, TypeAlias

from autograder.assignment.lock import AFRESH, digest
from autograder.base.yaml_model import Source

QuestionSettings: TypeAlias = Mapping[str, Any]
_SCORING = ("label", "points", "places")
_WORDING = (*_SCORING, "text")


def _without(question: QuestionSettings, keys: Sequence[str]) -> str:
    return digest({key: value for key, value in question.items() if key not in keys})


def settled_labels(
    questions: Sequence[QuestionSettings], built: Sequence[Sequence[QuestionSettings]], place: Source
) -> list[str]:
    """`built` has the questions of each earlier version, oldest first. `place` is that of the list."""
    if not built:
        return [question.get("label") or str(i) for i, question in enumerate(questions, 1)]
    ever = {question["label"]: question for version in built for question in version}
    latest = {question["label"]: question for question in built[-1]}
    labels = {i: question["label"] for i, question in enumerate(questions) if question.get("label")}

    _pair(labels, questions, latest, lambda question: _without(question, ("label",)), copies_too=True)
    _pair(labels, questions, latest, lambda question: _without(question, _SCORING))
    _pair(labels, questions, ever, lambda question: _without(question, _SCORING))
    _pair(labels, questions, latest, lambda question: _without(question, _WORDING))
    _pair(labels, questions, latest, lambda question: str(question["ask"]))

    unclaimed = {label: question for label, question in latest.items() if label not in labels.values()}
    for i, question in enumerate(questions):
        if i in labels:
            continue
        if rivals := [label for label, old in unclaimed.items() if old["ask"] == question["ask"]]:
            raise place.at(i).error(
                f"we cannot tell whether students have this question as {' or as '.join(rivals)}. "
                f"Add 'label: {rivals[0]}' to the one that is, or an unused label to a new one. {AFRESH}"
            )
        taken = {*ever, *labels.values()}
        labels[i] = next(str(number) for number in count(i + 1) if str(number) not in taken)
    _refuse_relabelled({labels[i]: (i, question) for i, question in enumerate(questions)}, latest, place)
    return [labels[i] for i in range(len(questions))]


def _pair(
    labels: dict[int, str],
    questions: Sequence[QuestionSettings],
    built: Mapping[str, QuestionSettings],
    likeness: Callable[[QuestionSettings], str],
    copies_too: bool = False,
) -> None:
    """Gives a label to each question that has just one like it among those built and not yet claimed."""
    waiting: dict[str, list[int]] = {}
    for i, question in enumerate(questions):
        if i not in labels:
            waiting.setdefault(likeness(question), []).append(i)
    free = {label: likeness(question) for label, question in built.items() if label not in labels.values()}
    for alike, positions in waiting.items():
        candidates = [label for label in free if free[label] == alike]
        if len(candidates) == len(positions) == 1 or (copies_too and len(candidates) <= len(positions)):
            labels.update(zip(positions, candidates))


def _refuse_relabelled(
    now: Mapping[str, tuple[int, QuestionSettings]], latest: Mapping[str, QuestionSettings], place: Source
) -> None:
    before = {label: _without(question, _SCORING) for label, question in latest.items()}
    after = {label: _without(question, _SCORING) for label, (_, question) in now.items()}
    displaced = {content: label for label, content in before.items() if after.get(label) != content}
    for label, content in after.items():
        if content in displaced and before.get(label) != content:
            old = displaced[content]
            raise place.at(now[label][0]).error(
                f"students answer this question as {old}, and it would become {label}. "
                f"Give it 'label: {old}', and give no other question that label. {AFRESH}"
            )

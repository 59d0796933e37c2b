"""Whether a drawn question is as good as the original, judged from the answers of both.

What is accepted here decides which numbers a variant gets, so it is pinned by the tests' stored variants.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from autograder.written.answers import WrittenAnswer
from autograder.written.sheets.model import Section
from reference.radicals import terms

EASY_DENOMINATOR = 100  # Always fine by hand. So is the original's largest, times GROWTH.
GROWTH = 4
# A draw is accepted by these first forms of each mistake. Never change them or their count: forms that are
# added to the catalogue must not give a student other numbers. Nor may a mistake that is not listed.
FORMS_THAT_DECIDE = {
    "reward-outside-expectation": 1,
    "unweighted-mean-reward": 1,
    "backup-from-own-state": 2,
    "in-place-when-k-steps-asked": 2,
    "bootstraps-own-entry": 2,
    "backup-accumulates": 2,
    "potential-sign-flipped": 2,
    "max-starts-at-zero": 5,
    "average-instead-of-max": 2,
    "greedy-ignores-reward": 2,
    "last-reward-wins": 1,
    "final-transition-dropped": 2,
    "wrong-normaliser": 5,
    "visit-rule-swapped": 3,
    "whole-episode-return": 1,
    "immediate-reward-as-return": 1,
    "old-value-not-decayed": 2,
    "update-sign-flipped": 3,
    "alpha-weights-swapped": 1,
    "gamma-scales-difference": 4,
    "max-over-same-action": 4,
    "next-max-floored-at-zero": 1,
    "sarsa-uses-max": 1,
    "q-learning-uses-next-action": 1,
    "td-error-recomputed-in-loop": 4,
    "feature-factor-missing": 3,
    "next-state-features": 2,
    "discount-omitted": 2,
    "reward-discounted": 2,
}


class Traits(NamedTuple):
    """Of one part."""

    denominator: int  # The largest.
    numbers: int
    ties: int
    one_action_policies: int
    copies: int  # Tables that only repeat what the prompt prints.


class Standard(NamedTuple):
    traits: dict[str, Traits]
    mistakes: dict[str, set[str]]


def traits(answer: WrittenAnswer) -> Traits:
    features = [piece.features() for piece in answer.pieces()]
    numbers = [x for each in features for x in each.numbers]
    factors = [c for x in numbers for c in ([x] if isinstance(x, int | Fraction) else terms(x).values())]
    return Traits(
        max((x.denominator for x in factors), default=1),
        len(numbers),
        sum(each.ties for each in features),
        sum(1 for each in features if each.has_one_action),
        sum(1 for each in features if each.is_printed),
    )


def _answers(sections: Sequence[Section]) -> dict[str, WrittenAnswer]:
    return {part.label: part.answer for section in sections for part in section.parts if part.answer}


def _separated(answers: dict[str, WrittenAnswer], label: str) -> set[str]:
    """The deciding mistakes that would lose marks in this part."""
    part = cache(lambda other: answers[other].own())
    return {
        name
        for piece in answers[label].pieces()
        for name in piece.listed_mistakes()
        if name in FORMS_THAT_DECIDE and piece.would_catch(name, FORMS_THAT_DECIDE[name], part)
    }


def _listed(answer: WrittenAnswer) -> set[str]:
    return {name for piece in answer.pieces() for name in piece.listed_mistakes()} & FORMS_THAT_DECIDE.keys()


def standard(original: Sequence[Section], stricter: bool = False) -> Standard:
    answers = _answers(original)
    return Standard(
        {label: traits(answer) for label, answer in answers.items()},
        {label: _listed(answers[label]) if stricter else _separated(answers, label) for label in answers},
    )


def faults(drawn: Sequence[Section], original: Standard) -> Iterator[str]:
    """Each way in which the draw is the worse question, the cheapest to find first."""
    answers = _answers(drawn)
    for label, answer in answers.items():
        new, old = traits(answer), original.traits[label]
        if new.denominator > max(EASY_DENOMINATOR, GROWTH * old.denominator):
            yield f"{label} has a denominator of {new.denominator}"
        if new.numbers > 2 * old.numbers + 2:
            yield f"{label} is much longer than the original"
        if new.ties > old.ties:
            yield f"{label} has a tie that the original lacks"
        if new.one_action_policies > old.one_action_policies:
            yield f"{label} has the same action everywhere"
        if new.copies:
            yield f"{label} can be copied from its prompt"
    for label in answers:
        if original.mistakes[label] and (unseen := original.mistakes[label] - _separated(answers, label)):
            yield f"{label} would let {min(unseen)} through"

"""Known mistakes that replace a whole method, given as the answers that they lead to."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from autograder.written import answers
from autograder.written.answers import WrittenAnswer
from reference.mistakes.catalogue import MISTAKES

# Mistakes that are made only on paper, and so are not in the catalogue.
ADVICE = {
    "batch-when-in-place-asked": "Every backup reads the values from before the sweep. "
    "In an in-place sweep, which value does a state read for one that was just updated?",
    "inequality-reversed": "The ends are right, but this is where the action is not optimal. "
    "Try one value on each side. Did you divide by a negative number?",
    "only-likeliest-outcome": "Only the most likely result of each action is listed. "
    "What else can happen, and how often?",
    "matrix-transposed": "The rows and columns are swapped. Which of them must sum to 1?",
    "reward-times-probability": "Each reward is multiplied by its probability. "
    "If this transition does happen, what does it pay?",
    "expected-reward-listed": "Every outcome of an action has the action's mean reward. "
    "Does the reward depend on where the step leads?",
    "batch-td-as-monte-carlo": "These are the mean returns, which Monte Carlo gives. "
    "What does TD use in place of the rest of the episode?",
}


def with_wrong(answer: WrittenAnswer, mistaken: Mapping[str, WrittenAnswer]) -> WrittenAnswer:
    """`mistaken` has the answer that each named mistake gives."""
    wrong = [
        answers.WrongAnswer(each, ADVICE[name] if name in ADVICE else MISTAKES[name].advice, name)
        for name, each in mistaken.items()
    ]
    return replace(answer, wrong=wrong)


def with_named(answer: WrittenAnswer, mistaken: Mapping[str, Any]) -> WrittenAnswer:
    """For a table, from each mistake's numbers in its shape. One that changes nothing is left out."""
    assert isinstance(answer, answers.TableAnswer)
    tables = {}
    for name, value in mistaken.items():
        rows = {r: {c: answer.as_rows(value)[r][c] for c in row} for r, row in answer.rows.items()}
        cells = [(x, answer.rows[r][c]) for r, row in rows.items() for c, x in row.items()]
        if any(abs(x - right) * 10**answer.places >= 1 for x, right in cells):
            tables[name] = replace(answer, rows=rows, rule=None, mistakes=())
    return with_wrong(answer, tables)

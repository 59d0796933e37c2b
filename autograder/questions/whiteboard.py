"""Backups and updates written out in numbers."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from autograder.documents import content
from autograder.documents.content import Block, Math, Text, tex_name
from autograder.written.answers import WrittenAnswer, exact_tex, label, label_text
from autograder.written.sheets.model import ParameterError
from reference import planning
from reference.mistakes.variation import Steps
from reference.types import Action, Number, Outcome, State, Table, Values

MOST_BACKUPS = 80  # Rows of one table of working.
RIGHT_STEPS = Steps({})


class Worked(NamedTuple):
    answer: WrittenAnswer
    working: Sequence[Block]


def name(state_or_action: Any) -> str:
    return str(state_or_action) if isinstance(state_or_action, int) else tex_name(label(state_or_action))


def factor(x: Number) -> str:
    """In brackets if it has a sign anywhere in it."""
    latex = exact_tex(x)
    return f"({latex})" if "-" in latex or "+" in latex else latex


def lines(equations: Iterable[str]) -> Math:
    r"""Equations lined up at their first equals sign or \leftarrow."""
    signs = ((line, r"\leftarrow" if r"\leftarrow" in line else "=") for line in equations)
    return Math(r" \\ ".join(line.replace(f" {sign} ", f" &{sign} ", 1) for line, sign in signs))


def discounted(r: Number, future: Number, gamma: Number) -> str:
    """r + γ V(s')"""
    return f"{exact_tex(r)} + " + ("" if gamma == 1 else rf"{factor(gamma)} \cdot ") + factor(future)


def look_ahead(outcomes: Sequence[Outcome], V: Values, gamma: Number) -> str:
    """Σ p [r + γ V(s')]"""
    terms = [exact_tex(r) if done else discounted(r, V[s2], gamma) for _, s2, r, done in outcomes]
    if len(terms) == 1:
        return terms[0]
    return " + ".join(f"{exact_tex(outcome[0])}({term})" for outcome, term in zip(outcomes, terms))


def equals(working: str, result: Number) -> str:
    return " = ".join(dict.fromkeys([working, exact_tex(result)]))


def expectation(outcomes: Sequence[Outcome], V: Values, gamma: Number) -> str:
    return equals(look_ahead(outcomes, V, gamma), planning.expected_return(outcomes, V, gamma))


def backups(
    P: Table, V: Values, gamma: Number, caption: Text, states: Iterable[State] = ()
) -> content.Tabular:
    """Every action's look-ahead on V, with the best of each state marked."""
    rows, states = [], list(states or P)
    is_long = sum(len(P[s]) for s in states) > MOST_BACKUPS
    if is_long:
        caption += " Only a best action of each state is shown."
    for s in states:
        best = planning.best_actions(planning.q_row(P, V, s, gamma))
        for i, a in enumerate(best[:1] if is_long else P[s]):
            worth = f"${expectation(P[s][a], V, gamma)}$"
            rows.append(["" if i else label_text(s), label_text(a), worth, "best" if a in best else ""])
    return content.Tabular(["$s$", "$a$", "$Q(s,a)$", ""], rows, caption, row_headers=2)


def live_states(P: Table) -> list[State]:
    return [s for s in P if P[s]]


def states_in_full(P: Table, asked: Sequence[State]) -> list[State]:
    """What a row that is typed without names may list: the terminals too, unless only some are asked for."""
    return list(P) if list(asked) == live_states(P) else []


def all_actions(P: Any) -> list[Action]:
    return list(dict.fromkeys(a for s in P for a in P[s]))


def require_free(ours: Iterable[str], theirs: Iterable[Any], kind: str) -> None:
    """An answer's own entries must not share a name with a state, an action or a weight."""
    for taken in set(ours) & set(map(label, theirs)):
        raise ParameterError(f"the answer has an entry of its own called {taken!r}. Rename that {kind}.")

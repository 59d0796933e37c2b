"""The visible cases: the examples, and small probes that expose each known mistake and tell it from the rest.

They come from a fixed, public seed, so they are the same in every assignment and say nothing of its secret.
"""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import cycle, islice
from typing import NamedTuple

from autograder.functions import Function
from autograder.functions.calls import call_text
from autograder.functions.declaration import Arguments
from autograder.functions.drawing import Draw, Unsuitable
from autograder.functions.names import NAMINGS, Naming, exactly, friendly, mapped, named, numbered
from autograder.functions.planning import TIED_ROUTES
from autograder.functions.themes import EDGES, ORDINARY, SLOW_PROBES, Theme
from autograder.judge.comparing import examine
from autograder.judge.data import STRICT, Advice, Case, Lesson, Prediction, Suspect, Visible, pack
from autograder.suite.cases import applicable, make_case
from autograder.suite.cover import choose_probes
from autograder.suite.formulas import formulas
from autograder.suite.simulation import cap_for, forms_for, rounds_needed, simulate
from reference.mistakes import MISTAKES, Form
from reference.mistakes.habits import HABITS, Capped
from reference.mistakes.variation import reach

POOL, ITERATING_POOL = 260, 130
SLOW_ROUNDS = 1000
CALL_SECONDS, ITERATING_CALL_SECONDS = 1.0, 6.0
RIGHT = Prediction("right")


class Candidate(NamedTuple):
    arguments: Arguments  # Exact, under their final names.
    case: Case
    text: str
    rounds: int


def _candidate(function: Function, arguments: Arguments, naming: Naming, right: Capped) -> Candidate:
    case = make_case(arguments, function.answer(arguments), naming)
    exact = mapped(arguments, lambda x: naming(x) if hasattr(x, "kind") else x)
    return Candidate(
        exact, case, call_text(function, named(arguments, naming)), rounds_needed(right, function, case.call)
    )


def drawn(
    function: Function, themes: Sequence[Theme], namings: Sequence[Naming], right: Capped
) -> Iterator[Candidate]:
    dice, naming = random.Random(function.name), cycle(namings)
    for theme in themes:
        for _ in range(20):
            with suppress(Unsuitable):
                arguments = function.draw(Draw(lambda n: int(dice.random() * n), theme))
                yield _candidate(function, arguments, next(naming), right)
                break


def _pool(function: Function, right: Capped) -> list[Candidate]:
    small = [t._replace(by_hand=True) for t in applicable(function, (ORDINARY, *EDGES)) if t.size != "big"]
    weighted = [theme for turn in range(16) for theme in small if turn < theme.draws]
    themes = list(islice(cycle(weighted), ITERATING_POOL if function.iterates else POOL))
    found = drawn(function, themes, (friendly, friendly, numbered), right)
    return sorted({c.text: c for c in found}.values(), key=lambda c: len(c.text))


def predict(code: Capped, function: Function, candidate: Candidate) -> Prediction:
    outcome = simulate(code, function, candidate.case.call, cap_for(candidate.rounds))
    finding = examine(function.shape, outcome, candidate.case.answer, STRICT)
    if finding.verdict == "correct":
        return RIGHT
    if outcome.status == "timeout":
        return Prediction("never ends")
    if outcome.status == "raised":
        return Prediction("raises", error=outcome.error)
    return Prediction("returns", finding.entries or {})


def _predictions(
    function: Function, form: Form, chosen: Sequence[Candidate], unknown: Sequence[Candidate]
) -> list[list[Prediction]]:
    habits = [habit for habit in HABITS if not reach(function.name).isdisjoint(habit.replacements)]
    codes = [Capped(form), *(Capped(habit, form) for habit in habits)]
    about_stopping = not {"settle", "converged"}.isdisjoint(form.replacements)
    predictions: list[list[Prediction]] = []
    for candidate in chosen:
        predictions.append([])
        if candidate in unknown or (candidate.rounds > SLOW_ROUNDS and not about_stopping):
            continue
        for code in codes[: 1 if candidate.rounds > SLOW_ROUNDS else None]:
            prediction = predict(code, function, candidate)
            if prediction.entries:
                prediction = prediction._replace(
                    formulas=formulas(code, function, candidate.case.call, prediction.entries)
                )
            if prediction not in predictions[-1]:
                predictions[-1].append(prediction)
    return predictions


def _advice(function: Function) -> Advice | None:
    cycling = MISTAKES["tie-cycling"]
    if not cycling.forms[0].applies_to(function.name):
        return None
    call = call_text(function, TIED_ROUTES)
    text = f"This costs no marks, but the call below never ends.\n{call}\n{cycling.advice}"
    return Advice(pack(TIED_ROUTES), cycling.name, text)


def build_visible(function: Function) -> tuple[Visible, Lesson]:
    right, forms = Capped(), list(forms_for(function))
    examples = [_candidate(function, exactly(example), numbered, right) for example in function.examples]
    slow = list(drawn(function, applicable(function, SLOW_PROBES), (friendly,), right))
    # Like the hidden cases in size, numbers and names, so that a bug of no known kind shows here too.
    lifelike = list(
        drawn(
            function,
            [ORDINARY] * 4 + [t for t in applicable(function, EDGES) if t.needs],
            NAMINGS[::-1],
            right,
        )
    )

    pool = examples + _pool(function, right)
    codes = [Capped(form) for _, form in forms]
    table = [[predict(code, function, candidate) for code in codes] for candidate in pool]
    picks = choose_probes(table, [m.name for m, _ in forms], [len(c.text) for c in pool], len(examples))
    chosen = [pool[i] for i in picks] + slow + lifelike
    suspects = [
        (m.name, _predictions(function, form, chosen, lifelike if function.iterates else ()))
        for m, form in forms
    ]

    # A function stops at its first timeout, so the cases on which few mistakes can hang go first.
    def risk(i: int) -> int:
        return sum(not rows[i] or any(p.kind == "never ends" for p in rows[i]) for _, rows in suspects)

    order = sorted(range(len(chosen)), key=risk)
    chosen = [chosen[i] for i in order]
    exposed = [
        Suspect(name, [rows[i] for i in order])
        for name, rows in suspects
        if any(p != RIGHT for row in rows for p in row)
    ]
    seconds = ITERATING_CALL_SECONDS if function.iterates else CALL_SECONDS
    return Visible(function.shape, [c.case for c in chosen], seconds, _advice(function)), Lesson(
        function.returns,
        [c.text for c in chosen],
        [function.working(*c.arguments) for c in chosen],
        exposed,
        {s.name: (MISTAKES[s.name].what, MISTAKES[s.name].question) for s in exposed},
    )

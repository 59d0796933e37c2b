"""The visible cases: the examples, and small probes that expose each known mistake and tell it from the rest.

They come from a fixed, public seed, so they are the same in every assignment and say nothing of its secret.
"""

from collections.abc import Sequence

from autograder.functions import Function, call_text
from autograder.functions.names import exactly, numbered
from autograder.functions.themes import EDGES, ORDINARY, SLOW_PROBES
from autograder.judge.data import Advice, Case, Lesson, Prediction, Suspect, Visible, pack
from autograder.suite.candidates import RIGHT, Candidate, candidate, drawn, predict, small_themes
from autograder.suite.cases import applicable
from autograder.suite.cover import choose_probes
from autograder.suite.formulas import formulas
from autograder.suite.simulation import Simulator
from reference.mistakes import MISTAKES, Form
from reference.mistakes.habits import HABITS, Capped

CALL_SECONDS, LONG_CALL_SECONDS = 1.0, 6.0


def _probes(simulator: Simulator) -> list[Candidate]:
    function = simulator.function
    examples = [candidate(function, exactly(example), numbered) for example in function.examples]
    small = {c.text: c for c in drawn(function, small_themes(function), function.setting.small_namings)}
    pool = examples + sorted(small.values(), key=lambda c: len(c.text))
    codes = [Capped(form) for _, form in simulator.forms]
    table = list(zip(*([predict(simulator, code, c.case) for c in pool] for code in codes)))
    names, sizes = [mistake.name for mistake, _ in simulator.forms], [len(c.text) for c in pool]
    return [pool[i] for i in choose_probes(table, names, sizes, len(examples), function.setting.sampled)]


def _lifelike(function: Function) -> list[Candidate]:
    """Like the hidden cases in size, numbers and names, so that a bug of no known kind shows here too."""
    themes = applicable(function, [ORDINARY] * 4 + [theme for theme in EDGES if theme.needs])
    return [] if function.setting.sampled else list(drawn(function, themes, function.setting.namings[::-1]))


def _options(simulator: Simulator, codes: Sequence[Capped], case: Case) -> list[Prediction]:
    options: list[Prediction] = []
    for code in codes:
        prediction = predict(simulator, code, case)
        if prediction.entries:
            prediction = prediction._replace(
                formulas=formulas(simulator, code, case.call, prediction.entries)
            )
        if prediction not in options:
            options.append(prediction)
    return options


def _predictions(
    simulator: Simulator, form: Form, cases: Sequence[Case], unknown: Sequence[Case]
) -> list[list[Prediction]]:
    habits = [habit for habit in HABITS if any(map(habit.applies_to, simulator.function.concerns))]
    codes = [Capped(form), *(Capped(habit, form) for habit in habits)]
    # A slow case is worth predicting only for a mistake in when to stop.
    when_slow = codes[:1] if {"settle", "converged"} & form.replacements.keys() else []
    return [
        _options(
            simulator, [] if case in unknown else when_slow if simulator.is_slow(case.call) else codes, case
        )
        for case in cases
    ]


def _advice(function: Function) -> Advice | None:
    if function.tied_routes is None:
        return None
    cycling, call = MISTAKES["tie-cycling"], call_text(function, function.tied_routes)
    text = f"This costs no marks, but the call below never ends.\n{call}\n{cycling.advice}"
    return Advice(pack(function.tied_routes), cycling.name, text)


def build_visible(simulator: Simulator) -> tuple[Visible, Lesson]:
    function, setting = simulator.function, simulator.function.setting
    slow = list(drawn(function, applicable(function, SLOW_PROBES), setting.small_namings[:1]))
    lifelike = _lifelike(function)
    chosen = _probes(simulator) + slow + lifelike
    # In these a policy need not end, so a cap cannot tell a slow mistake from one that never ends.
    unknown = [c.case for c in lifelike if function.iterates]
    rows = [
        (m.name, _predictions(simulator, form, [c.case for c in chosen], unknown))
        for m, form in simulator.forms
    ]

    # A function stops at its first timeout, so the cases on which few mistakes can hang go first.
    def risk(i: int) -> int:
        return sum(not row[i] or any(p.kind == "never ends" for p in row[i]) for _, row in rows)

    order = sorted(range(len(chosen)), key=risk)
    chosen = [chosen[i] for i in order]
    suspects = [
        Suspect(name, [row[i] for i in order])
        for name, row in rows
        if any(p != RIGHT for ps in row for p in ps)
    ]
    seconds = LONG_CALL_SECONDS if function.iterates or setting.sampled else CALL_SECONDS
    visible = Visible(function.shape, [c.case for c in chosen], seconds, _advice(function), setting.rests_on)
    advice = {
        suspect.name: (MISTAKES[suspect.name].what, MISTAKES[suspect.name].question) for suspect in suspects
    }
    working = [function.working(*c.arguments) for c in chosen]
    return visible, Lesson(function.returns, [c.text for c in chosen], working, suspects, advice)

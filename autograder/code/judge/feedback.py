"""The words that a student reads about a failure."""

import textwrap
from collections.abc import Sequence
from typing import Any

from autograder.base.text import clip, plain
from autograder.code.judge import symptoms
from autograder.code.judge.comparing import Result, allowance
from autograder.code.judge.credit import cost, percent, size
from autograder.code.judge.data import Entries, EntryPath
from autograder.code.judge.diagnosis import Cause, Diagnoser, Diagnosis
from autograder.code.judge.predictor import Predictor
from autograder.code.judge.prices import Prices
from autograder.code.judge.reading import brief, label

WIDTH = 100
PRINTED_LINES = 6
MOST_ENTRIES = 40
SIZES = {"slip": "a slip", "wrong-idea": "a wrong idea"}
NO_WORK = {
    "placeholder": "It is not written yet: whatever we pass in, what comes back is a placeholder, as in a "
    "starter.\nIf you have written it, check that it returns what it works out.",
    "constant": "Whatever we pass in, the same number comes back. Does it return what it works out?",
    "input": "What comes back is only copied from the arguments. Does it return what it works out?",
}


def listed(words: Sequence[str], joiner: str = "and") -> str:
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else words[0]


def show_value(path: EntryPath, x: Any) -> str:
    if x is None:
        return "no such entry"
    if isinstance(x, tuple):
        return listed([brief(action) for action in x[:6]], "or")
    return str(bool(x)) if path[0] == "P" and path[-1] == "done" and x in (0, 1) else f"{x + 0.0:.9g}"


def _indented(text: str) -> str:
    return textwrap.indent(text, "    ")


def _comparison(result: Result, tolerance: float) -> str:
    (_, answer, *_), finding = result
    path, expected = finding.path, answer.entries.get(finding.path)
    if expected is not None:
        wanted = show_value(path, expected)
    else:
        wanted = "None, at a terminal state" if path[0] == "policy" else "0, or left out"
    if answer.slack and isinstance(expected, float):
        wanted += f"  (give or take {allowance(expected, answer, tolerance):.2g})"
    lines = [f"Expected  {wanted}", f"Yours     {show_value(path, (finding.entries or {}).get(path))}"]
    heading = "" if path == ("result",) else f"{label(path)} differs.\n"
    return (finding.message + "\n" if finding.message else heading) + _indented("\n".join(lines))


def _whole(heading: str, entries: Entries) -> str:
    items = [f"{label(path)} = {show_value(path, x)}" for path, x in entries.items()]
    shown = ", ".join(items[:MOST_ENTRIES]) + (", ..." if len(items) > MOST_ENTRIES else "")
    return f"{heading}\n" + _indented(textwrap.fill(shown or "None", WIDTH))


def _in_full(result: Result, predictor: Predictor) -> list[str]:
    """What `evidence` leaves out: the other entries, or the right result beside a crash."""
    case, finding = result
    expected = case.answer.entries
    if finding.path:
        both = [
            _whole("The whole right result", expected),
            _whole("The whole of yours", finding.entries or {}),
        ]
        return both if len(expected) > 1 else []
    working = predictor.working(case).get(next(iter(expected), ()))
    text = _whole("Expected", expected)
    return [f"{text}\nWorked out:\n" + _indented("\n".join(working)) if working else text]


def evidence(predictor: Predictor, result: Result, tolerance: float, in_full: bool = False) -> list[str]:
    """The call, and how its result differs."""
    case, finding = result
    if finding.path:
        text = _comparison(result, tolerance)
        if working := predictor.working(case).get(finding.path):
            text += "\nWorked out:\n" + _indented("\n".join(working))
    elif finding.verdict == "wrong_shape":
        text = f"{finding.message}\nIt should return {predictor.returns}."
    else:
        text = clip(finding.message, 3000)
    more = _in_full(result, predictor) if in_full and not case.answer.replay else []
    return ["We ran\n" + _indented(predictor.call(case)), text, *more]


def printed(result: Result) -> list[str]:
    lines = result.finding.outcome.printed.splitlines()
    kept = [clip(line, WIDTH) for line in lines[:PRINTED_LINES]]
    if len(lines) > PRINTED_LINES:
        kept.append("...")
    return ["Your code printed:\n" + _indented("\n".join(kept))] if lines else []


def price(cause: Cause, predictor: Predictor, prices: Prices) -> str:
    return f"{SIZES[size(cause, predictor)]}, which costs {percent(cost(cause, predictor, prices))}"


def _reproduction(cause: Cause, predictor: Predictor) -> list[str]:
    """Said only of a number that is telling: a great many faults give 0."""
    case, finding = cause.result
    if cause.seen:
        return [cause.seen]
    if case.answer.replay:
        return predictor.reproduction(cause.together, case, finding) if cause.together else []
    value = (finding.entries or {}).get(finding.path)
    if not cause.together or type(value) is not float:
        return []
    formula = predictor.formula(cause.together, case, finding.path)
    if not formula and not value:
        return []
    who = "That gives" if len(cause.together) == 1 else "With the other mistake, that gives"
    return [f"{who} {formula + ' = ' if formula else ''}{show_value(finding.path, value)}, as yours does."]


def advice(cause: Cause, predictor: Predictor, prices: Prices, with_numbers: bool = True) -> str:
    lines: list[str] = []
    for name in cause.names:
        known = predictor.known(name)
        is_first = not lines
        lines += textwrap.wrap(f"{'Likely mistake' if is_first else 'Or'} ({name}): {known.what}", WIDTH)
        if is_first and with_numbers:
            lines += _reproduction(cause, predictor)
        lines.append(known.question)
    if not prices.all_or_nothing:
        lines.append(f"This is {price(cause, predictor, prices)} of the function's points.")
    return "\n".join(lines)


def smallest_failure(results: Sequence[Result]) -> Result:
    """What stopped the run comes first, since it costs the cases after it too."""
    if results[-1].finding.stops:
        return results[-1]
    return min((result for result in results if not result.passes), key=lambda result: result.size)


def pattern(results: Sequence[Result], predictor: Predictor) -> str:
    """What the results show, where they show no mistake that we know."""
    conditions = symptoms.right_whenever(results, predictor)[:2]
    if conditions:
        return f"It is right whenever {', and whenever '.join(conditions)}."
    failures = [result for result in results if not result.is_right]
    if all(result.finding.entries for result in failures):
        for part, words in (("V", "values are"), ("policy", "policy is")):
            if symptoms.is_right_in(part, results):
                return f"Its {words} always right."
    return ""


def explain(results: Sequence[Result], diagnoser: Diagnoser, diagnosis: Diagnosis, prices: Prices) -> str:
    predictor, tolerance = diagnoser.predictor, diagnoser.tolerance
    shown = [cause.result for cause in diagnosis.causes] or [smallest_failure(results)]
    paragraphs = evidence(predictor, shown[0], tolerance)
    for number, cause in enumerate(diagnosis.causes):
        if number:
            paragraphs.append("There is another mistake.")
            if cause.result not in shown[:number]:
                paragraphs += evidence(predictor, cause.result, tolerance)
        paragraphs.append(advice(cause, predictor, prices))
    if diagnosis.no_work:
        paragraphs.append(NO_WORK[diagnosis.no_work])
    elif not diagnosis.causes:
        lines = [pattern(results, predictor)]
        if shown[0].finding.verdict == "wrong_answer":
            lines.append(
                "The cause is unknown: no mistake that we know gives your numbers. This is the smallest\n"
                "failing case. Run it, and compare each step with the working."
            )
        paragraphs.append("\n".join(filter(None, lines)))
    elif not (
        diagnosis.complete
        or diagnosis.hypothesis
        or any(c.seen or c.result.is_right for c in diagnosis.causes)
    ):
        paragraphs.append("Until that is fixed, the cases where it happens show no work, and earn nothing.")
    elif not diagnosis.complete:
        paragraphs.append(
            "That does not explain every failing case, so run the checks again once you have fixed it."
        )
    return plain("\n\n".join(filter(None, paragraphs)))

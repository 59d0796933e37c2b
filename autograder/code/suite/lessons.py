"""The kit's suite: the visible cases, and what each mistake alone does on them. It holds no solution."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from autograder.base.processes import head_start
from autograder.base.progress import progress
from autograder.code.calling.noting import Noted
from autograder.code.declaring.course import Course, Function
from autograder.code.judge.data import Case, Prediction, Suite, pack
from autograder.code.judge.predictor import Suspect
from autograder.code.judge.search import SLOW
from autograder.code.judge.symptoms import PLAIN_ERRORS, REPAIRED, TELLING_ERRORS
from autograder.code.suite import Coursework
from autograder.code.suite.cache import cached_part, part_path
from autograder.code.suite.parallel import for_each_function
from autograder.code.suite.predicting import Simulated, predictor_for
from reference.mistakes.habits import STOPPING

_DOING = "Working out the kit's feedback, once"


def _options(predictor: Simulated, suspect: Suspect, case: Case) -> list[Prediction]:
    if suspect.stored is not None:
        return list(suspect.stored[case.call])
    if (
        predictor.effort(case) > SLOW
        and not case.answer.replay
        and STOPPING.isdisjoint(suspect.form.replacements)
    ):
        return []  # A slow case is worth storing only for a mistake in when to stop.
    options: list[Prediction] = []
    for option in predictor.options((suspect.form,), case):
        if option not in options:
            options.append(option)
    if len(options) == 1 and options[0].entries:
        # Feedback shows the first entry that is wrong.
        wrong = (path for path, x in case.answer.entries.items() if options[0].entries.get(path) != x)
        formulas = {path: predictor.formula((suspect,), case, path) for path in list(wrong)[:2]}
        return [options[0]._replace(formulas=formulas)]
    return options


def _lesson(course: Course, name: str, suite: Suite) -> dict[str, Any]:
    predictor, cases = (
        predictor_for(course, name, suite),
        list({c.call: c for c in suite.visible(name).cases}.values()),
    )
    suspects = [
        (
            suspect.name,
            suspect.is_placeholder,
            suspect.stops_at,
            [_options(predictor, suspect, c) for c in cases],
        )
        for suspect in predictor.suspects
        if not suspect.in_one_part
    ]
    shown = [row for row in suspects if any(p.kind != "right" for options in row[-1] for p in options)]
    seen = (*TELLING_ERRORS, *PLAIN_ERRORS, *REPAIRED, *Noted.MISTAKES)
    by_symptom = [m.name for m in predictor.simulator.mistakes.values() if not m.forms or m.name in seen]
    names = dict.fromkeys([*(row[0] for row in shown), *by_symptom])
    return {
        "returns": predictor.returns,
        "calls": {case.call: predictor.call(case) for case in cases},
        "working": {case.call: dict(predictor.working(case)) for case in cases},
        "conditions": {case.call: list(predictor.conditions(case)) for case in cases},
        "known": {each: tuple(predictor.known(each)) for each in names},
        "suspects": shown,
    }


def public_key(work_interface: str, suite: Suite, function: Function) -> tuple[str, ...]:
    """All that anything worked out from the visible cases alone depends on."""
    visible = hashlib.sha256(suite.sections["visible", function.name]).hexdigest()
    return work_interface, function.name, function.revision, visible


def _path(interface: str, suite: Suite, function: Function) -> Path:
    return part_path("lessons", public_key(interface, suite, function))


def _packed(interface: str, course: Callable[[], Course], suite: Suite, function: Function) -> bytes:
    path = _path(interface, suite, function)
    return bytes(cached_part(path, lambda: pack(_lesson(course(), function.name, suite))))


def _lessons(
    interface: str, course: Callable[[], Course], suite: Suite, names: list[str]
) -> dict[str, bytes]:
    return for_each_function(
        _DOING,
        partial(_packed, interface, course, suite),
        course,
        names,
        lambda function: _path(interface, suite, function).exists(),
    )


@contextmanager
def lessons_meanwhile(work: Coursework, suite: Suite) -> Iterator[None]:
    """They are half of a first build, and the rest of it leaves cores idle."""
    due = [n for n in work.functions if not _path(work.interface, suite, work.course().function(n)).exists()]
    if not due:
        yield
        return
    with head_start(partial(_lessons, work.interface, work.course, suite, due)) as wait:
        yield
        with progress(_DOING):
            wait()


def kit_suite(work: Coursework, suite: Suite) -> Suite:
    """What a student may hold. It is the same for every seed."""
    lessons = _lessons(work.interface, work.course, suite, list(work.functions))
    sections = {("visible", name): suite.sections["visible", name] for name in sorted(work.functions)}
    sections["prices", ""] = work.prices.to_bytes()
    return Suite(sections | {("lesson", name): lessons[name] for name in sorted(lessons)}, "")

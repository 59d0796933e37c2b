"""One visible case at a time in this very process, so that a debugger can stop inside the student's code."""

import pickle
from contextlib import ExitStack, suppress
from pathlib import Path
from textwrap import indent

from autograder.code.judge.comparing import Result, examine
from autograder.code.judge.feedback import evidence
from autograder.kit.checking import Checked, check_code
from autograder.kit.contents import Settings, read_interface
from autograder.sandbox.debugging import LoadedHere
from autograder.sandbox.intake import open_upload
from autograder.sandbox.protocol import CallOutcome
from autograder.sandbox.wire import Unpacker
from autograder.sandbox.worker import libraries
from autograder.sandbox.worker.packing import Packer, Unusable

# What would hang or end pytest itself.
_UNSAFE = ("timeout", "memory", "crashed", "exited")


def every_case(kit: Path, settings: Settings) -> list[tuple[str, int]]:
    sections = settings.visible_checks(kit, list(settings.points)).sections
    return [(name, i + 1) for name, section in sections.items() for i in range(len(section.cases))]


class Cases:
    def __init__(self, kit: Path, settings: Settings, debugging: bool, stack: ExitStack) -> None:
        names, self._interface = list(settings.points), read_interface(kit)
        self._visible = settings.visible_checks(kit, names)
        # First as check.py does it, in a process that can be stopped. A debugger would try to attach to that.
        self._rehearsal = Checked([], []) if debugging else check_code(kit, settings, names)
        self._here = None
        if self._rehearsal.checks is not None:
            upload = stack.enter_context(open_upload(kit, self._interface.files))
            self._here = LoadedHere(kit, upload, self._interface.program, self._rehearsal.left_out)

    def failure(self, name: str, number: int) -> str:
        """Why this case fails, or "". An exception of the student's passes through, for `pytest --pdb`."""
        __tracebackhide__ = True
        if self._rehearsal.checks is None or self._here is None:
            return "\n".join(self._rehearsal.notes)
        check = next((check for check in self._rehearsal.checks if check.name == name), None)
        if check and check.verdict in _UNSAFE:
            return check.feedback
        function = self._here.function(name)
        not_written = check.feedback if check and check.verdict == "missing" else ""
        if function is None:
            absent = f"We found no {name} in {' or '.join(self._interface.files)}."
            return not_written or self._here.broken or absent
        section, tolerance = self._visible.sections[name], self._visible.rules.tolerance
        case = section.cases[number - 1]
        libraries.reseed(case.call)
        if not_written:  # It is still called, for a breakpoint that is all it holds so far.
            with suppress(NotImplementedError):
                function(*pickle.loads(case.call))
            return not_written
        try:
            outcome = CallOutcome(
                "returned", Unpacker().value(Packer().pack(function(*pickle.loads(case.call))))
            )
        except Unusable as error:
            outcome = CallOutcome("unusable", detail=str(error))
        result = Result(case, examine(section.shape, outcome, case.answer, tolerance))
        if result.passes:
            return ""
        lesson = self._visible.predictors(name)
        if check and indent(lesson.call(case), "    ") in check.feedback:
            return check.feedback
        paragraphs = evidence(lesson, result, tolerance)
        return "\n\n".join([*paragraphs, f"`python check.py {name}` looks for the cause."])

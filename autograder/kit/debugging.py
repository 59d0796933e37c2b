"""One visible case at a time in this very process, so that a debugger can stop inside the student's code."""

import os
import pickle
from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from pathlib import Path
from textwrap import indent
from types import ModuleType

from autograder.interfaces import INTERFACES
from autograder.judge.comparing import examine
from autograder.judge.feedback import evidence
from autograder.kit.checking import check_code
from autograder.kit.contents import Settings
from autograder.marks import Check
from autograder.sandbox.protocol import Outcome
from autograder.sandbox.wire import Unpacker
from autograder.sandbox.worker import libraries
from autograder.sandbox.worker.loader import Loader
from autograder.sandbox.worker.packing import Packer, Unusable

# What would hang or end pytest itself.
_UNSAFE = ("timeout", "memory", "crashed", "exited")


class Cases:
    def __init__(self, kit: Path) -> None:
        self._kit, self.settings = kit, Settings.read(kit)
        self._visible = self.settings.visible_checks(kit, list(self.settings.points))
        self._interface = INTERFACES[self.settings.interface]
        self._driver = import_module(self._interface.driver)

    def __iter__(self) -> Iterator[tuple[str, int]]:
        for name, section in self._visible.sections.items():
            yield from ((name, number) for number in range(1, len(section.cases) + 1))

    @cached_property
    def _rehearsal(self) -> tuple[dict[str, Check], str]:
        """What check.py finds, in a process that can be stopped."""
        checks, notes = check_code(self._kit, self.settings, list(self.settings.points))
        return {check.name: check for check in checks or ()}, "\n".join(notes)

    @cached_property
    def _loader(self) -> Loader:
        self._driver.prepare()
        libraries.install(None)
        return Loader(os.fspath(self._kit), set(), True, lambda *message: None)

    @cached_property
    def _modules(self) -> dict[str, ModuleType]:
        return self._loader.load([name for name in self._interface.files if (self._kit / name).is_file()])

    def failure(self, name: str, number: int, debugging: bool) -> str:
        """Why this case fails, or "". An exception of the student's passes through, for `pytest --pdb`."""
        __tracebackhide__ = True
        check = None
        if not debugging:
            checks, notes = self._rehearsal
            if (check := checks.get(name)) is None:
                return notes
            if check.verdict in (*_UNSAFE, "missing"):
                return check.feedback
        function = self._driver.bind(name, self._modules)
        if function is None:
            return (
                "\n".join(self._loader.broken.values())
                or f"We found no {name} in {' or '.join(self._interface.files)}."
            )
        section, tolerance = self._visible.sections[name], self.settings.tolerance
        case = section.cases[number - 1]
        libraries.reseed()
        try:
            outcome = Outcome("returned", Unpacker().value(Packer().pack(function(*pickle.loads(case.call)))))
        except Unusable as error:
            outcome = Outcome("unusable", detail=str(error))
        finding = examine(section.shape, outcome, case.answer, tolerance)
        if finding.verdict == "correct":
            return ""
        lesson = self._visible.suite.lesson(name)
        if check and indent(lesson.calls[number - 1], "    ") in check.feedback:
            return check.feedback
        paragraphs = evidence(lesson, number - 1, finding, case, tolerance)
        return "\n\n".join([*paragraphs, f"`python check.py {name}` looks for the cause."])

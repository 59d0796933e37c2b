"""Running an instructor's file, in a process of its own and with limits."""

import os
import pickle
import tempfile
import weakref
from collections.abc import Sequence
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from autograder.base.errors import UploadError, UsageError
from autograder.base.limits import Limits
from autograder.code.calling.interface import Call, Interface, split_name
from autograder.sandbox import NoWalls, Sandbox, require_walls
from autograder.sandbox.intake import open_upload
from autograder.sandbox.protocol import Batch, CallOutcome, Program
from autograder.solution.driver import SolutionCall
from autograder.solution.source import SolutionFile, outside_modules

CALL_SECONDS = 5.0
MOST_TURNS = 3_000_000
_LIMITS = Limits(memory_mb=2000, deadline_seconds=3600)
_FILE = "instructor_solution.py"


class SolutionRunner:
    """It starts when it is first needed, and afresh in a forked process."""

    def __init__(self, source: SolutionFile, interface: Interface) -> None:
        self.source, self.interface = source, interface
        self.turns = 0  # Of all the attempts so far.
        self.calls = 0
        self._started: tuple[int, Sandbox] | None = None

    def _sandbox(self) -> Sandbox:
        if self._started and self._started[0] == os.getpid():
            return self._started[1]
        stack, source = ExitStack(), self.source
        weakref.finalize(self, _close, stack, os.getpid())
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="mdpgrade-")))
        for name, content in {**source.neighbours, _FILE: source.without_demos.encode()}.items():
            (folder / name).write_bytes(content)
        defined = [split_name(name)[1] for name in source.definitions]
        upload = stack.enter_context(open_upload(folder, {_FILE: defined}))
        setup = (self.interface, source.without_demos)
        packages = tuple(self.interface.packages)
        program = Program(
            (_FILE,), "autograder.solution.driver", setup, packages, idle_modules(source, packages)
        )
        self._started = os.getpid(), stack.enter_context(Sandbox(upload, program, _LIMITS, _isolation()))
        return self._started[1]

    @property
    def notes(self) -> list[str]:
        return [note.replace(_FILE, self.source.path.name) for note in self._sandbox().notes]

    def run(self, name: str, attempts: Sequence[SolutionCall]) -> list[CallOutcome]:
        outcomes: list[CallOutcome] = []
        self.calls += len(attempts)
        while rest := attempts[len(outcomes) :]:  # A batch ends with a crash, and the rest are sent again.
            calls = [pickle.dumps((attempt,)) for attempt in rest]
            batch = Batch(name, calls, CALL_SECONDS, CALL_SECONDS * len(calls), extra_items=2000)
            try:
                (results,) = self._sandbox().run([batch])
            except UploadError as error:
                raise UsageError(f"cannot run {self.source.path}: {error}") from None
            outcomes += map(self._counted, results, rest)
        return outcomes

    def demos(self, name: str) -> Any:
        """What the file's demos pass to each parameter. `name` is any of its functions."""
        call = SolutionCall(Call("recorded_demos(text)"), {"text": self.source.text}, 0)
        (outcome,) = self.run(name, [call])
        return outcome.value if outcome.status == "returned" else {}

    def _counted(self, outcome: CallOutcome, attempt: SolutionCall) -> CallOutcome:
        if outcome.status == "returned":
            self.turns += outcome.value[0]
            return outcome._replace(value=outcome.value[1])
        if outcome.error == "OutOfTurns":
            self.turns += attempt.turns
            return CallOutcome(
                "timeout", detail=f"It had not ended after {attempt.turns:,} turns of its loops."
            )
        return outcome._replace(detail=outcome.detail.replace(_FILE, self.source.path.name))


def _isolation() -> str:
    """A wrong solution may once have been a student's. Where there are no walls, a build must still work."""
    try:
        require_walls("auto")
    except NoWalls:
        return "none"
    return "auto"


def _close(stack: ExitStack, owner: int) -> None:
    if os.getpid() == owner:
        stack.close()


def idle_modules(source: SolutionFile, packages: Sequence[str]) -> tuple[str, ...]:
    """Those that only its demos need. They can be imported, and do nothing."""
    allowed = {name.lower().replace("-", "_") for name in packages}
    return tuple(
        name for name in outside_modules(source) if name.lower() not in allowed or not find_spec(name)
    )

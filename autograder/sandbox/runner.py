"""A submission, loaded behind walls. Its supervisor has a thread, so the caller is free meanwhile."""

from __future__ import annotations

import queue
import threading
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from autograder.base.errors import GraderFault, UploadError
from autograder.sandbox import packages
from autograder.sandbox.protocol import Batch, CallOutcome, Program
from autograder.sandbox.supervisor import Supervisor
from autograder.sandbox.walls import require_walls

if TYPE_CHECKING:
    from autograder.base.limits import Limits
    from autograder.sandbox.intake import Upload

    Results = queue.SimpleQueue[list[CallOutcome] | None]


class Sandbox:
    """A `Runner`, for the length of a `with` block.

    `notes`, `uses` and what `run` yields raise UploadError if the code does not compile, and GraderFault
    if the sandbox fails or the deadline passes. The batches' seconds are used as they are given.
    """

    def __init__(self, upload: Upload, program: Program, limits: Limits, isolation: str = "auto") -> None:
        require_walls(isolation)
        staged = [upload.files[name] for name in program.files if name in upload.files]
        allowed = packages.locate(tuple(program.packages))
        uses_numpy = "numpy" in allowed and any(b"import numpy" in path.read_bytes() for path in staged)
        plan = {
            "driver": program.driver,
            "setup": program.setup,
            "files": [path.relative_to(upload.folder).as_posix() for path in staged],
            "graded": upload.graded,
            "first_counts": program.first_counts,
            "packages": allowed,
            "likely": {"numpy": allowed["numpy"]} if uses_numpy else {},
            "stand_ins": program.stand_ins,
            "memory_mb": limits.memory_mb,
        }
        self._supervisor = Supervisor(
            upload.folder, isolation, plan, limits.time_factor, limits.deadline_seconds
        )
        self._jobs: queue.SimpleQueue[tuple[Sequence[Batch], Results] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._supervise, daemon=True)
        self._loaded = threading.Event()
        self._first_load: tuple[Sequence[str], Mapping[str, Sequence[str]]] | None = None
        self._failure: Exception | None = None

    def __enter__(self) -> Sandbox:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._supervisor.cancelled.set()
        self._jobs.put(None)
        self._thread.join()

    @property
    def notes(self) -> Sequence[str]:
        return self._load()[0]

    @property
    def uses(self) -> Mapping[str, Sequence[str]]:
        return self._load()[1]

    @property
    def left_out(self) -> Mapping[str, Any]:
        """The top-level statements that a `Loader` must not try, as its `skip` and `bare`."""
        self._load()
        return self._supervisor.loading.plan()

    def run(self, batches: Sequence[Batch]) -> Iterator[list[CallOutcome]]:
        results: Results = queue.SimpleQueue()
        self._jobs.put((list(batches), results))
        return self._collect(results)

    def _collect(self, results: Results) -> Iterator[list[CallOutcome]]:
        while (outcomes := results.get()) is not None:
            yield outcomes
        if self._failure is not None:
            raise self._failure

    def _load(self) -> tuple[Sequence[str], Mapping[str, Sequence[str]]]:
        self._loaded.wait()
        if self._first_load is None:
            assert self._failure is not None
            raise self._failure
        return self._first_load

    def _supervise(self) -> None:
        supervisor = self._supervisor
        try:
            supervisor.load()
            # Fixed before any call is sent: a later load could repeat what a hidden case held.
            self._first_load = supervisor.loading.notes(), supervisor.loading.uses
        except Exception as error:
            self._fail(error)
        self._loaded.set()
        while job := self._jobs.get():
            batches, results = job
            try:
                for outcomes in supervisor.run(batches) if self._failure is None else ():
                    results.put(outcomes)
            except Exception as error:
                self._fail(error)
            results.put(None)
        supervisor.stop()

    def _fail(self, error: Exception) -> None:
        if isinstance(error, UploadError | GraderFault):
            self._failure = error
        else:
            self._failure = GraderFault(f"The sandbox failed: {error!r}")
            self._failure.__cause__ = error

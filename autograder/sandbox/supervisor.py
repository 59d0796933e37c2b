"""Getting an outcome for every batch, with a new worker whenever the last one is lost."""

import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from autograder.base.errors import GraderFault, UploadError
from autograder.sandbox import wire
from autograder.sandbox.loading import Loading
from autograder.sandbox.process import WorkerProcess
from autograder.sandbox.protocol import CONTINUING, Batch, CallOutcome, Status
from autograder.sandbox.watch import Allowance, Stopped, Watch, garbled

_REPORTED: tuple[Status, ...] = (*CONTINUING, "missing", "exited")
# Even on half a CPU, slow code runs out of its own time before our deadline, and is not called our fault.
_SHARE_OF_DEADLINE = 1 / 3
_LEAST_OVERALL_SECONDS = 20.0


class Supervisor:
    def __init__(
        self, upload: Path, isolation: str, plan: dict[str, Any], time_factor: float, seconds: float
    ):
        self.loading = Loading(time_factor)
        self.cancelled = threading.Event()
        self._upload, self._isolation, self._plan = upload, isolation, plan
        self._deadline = time.monotonic() + seconds
        overall = max(_LEAST_OVERALL_SECONDS, _SHARE_OF_DEADLINE * seconds)
        self._overall = Allowance(overall, "for all your functions together")
        self._watch: Watch | None = None
        self._loaded = False
        self._called: set[str] = set()  # The functions that have run in this worker.

    def start(self) -> Watch:
        if self._watch is None:
            try:
                process = WorkerProcess(self._upload, self._isolation, {**self._plan, **self.loading.plan()})
            except OSError as error:
                raise GraderFault(f"The sandbox did not start: {error}") from error
            self._watch = Watch(process, self._deadline, self.cancelled)
        return self._watch

    def stop(self) -> None:
        if self._watch is not None:
            self._watch.close()
        self._watch, self._loaded, self._called = None, False, set()

    def load(self) -> Watch:
        while not self._loaded:
            self.start().wait_until_ready()
            self._loaded = self.loading.follow(self.start(), len(self._plan["files"]))
            if not self._loaded:
                self.stop()
        return self.start()

    def run(self, batches: Sequence[Batch]) -> Iterator[list[CallOutcome]]:
        pending = deque(batches)
        ended: dict[str, CallOutcome] = {}
        sent = False
        while pending:
            batch = pending[0]
            if self._overall.spent:
                ended.setdefault(
                    batch.function, CallOutcome("timeout", detail=f"Your code {self._overall.reason}.")
                )
            if not batch.calls or batch.function in ended:
                yield [ended[batch.function]] if batch.calls else []
                pending.popleft()
                continue
            try:
                watch = self.load()
            except UploadError as error:  # It loaded before. Calls have been seen, so this is no public note.
                ended.update({b.function: CallOutcome("crashed", detail=str(error)) for b in pending} | ended)
                self.stop()
                continue
            if not sent:
                to_run = [b for b in pending if b.function not in ended]
                watch.process.send([(b.function, list(b.calls), b.extra_items) for b in to_run])
                sent = True
            outcomes, lost = self._follow(watch, batch)
            last = outcomes[-1]
            shared = bool(self._called - {batch.function})
            self._called.add(batch.function)
            if lost:
                self.stop()
                sent = False
                # Memory, files or threads that another function left behind must not fail this one.
                if shared and (last.status != "timeout" or watch.threads > 1):
                    continue
            if last.status not in CONTINUING:
                ended[batch.function] = last._replace(seconds=0.0)
            yield outcomes
            pending.popleft()

    def _follow(self, watch: Watch, batch: Batch) -> tuple[list[CallOutcome], bool]:
        """A batch's outcomes, and whether its worker is past further use."""
        outcomes: list[CallOutcome] = []
        total = Allowance(batch.total_seconds, f"for {len(batch.calls)} calls")
        room = wire.Room(batch.extra_items)
        try:
            for pickled in batch.calls:
                call, unpacker = Allowance(batch.call_seconds, "for one call"), wire.Unpacker()
                outcome = _outcome(watch.message(call, total, self._overall), unpacker, batch.call_seconds)
                if unpacker.items > room.offer(pickled):
                    outcome = outcome._replace(status="unusable", value=None, detail=wire.TOO_LARGE)
                room.spend(unpacker.items)
                outcomes.append(outcome)
                if outcome.status not in CONTINUING:
                    break
            return outcomes, False
        except wire.Garbled:
            stop = garbled()
        except Stopped as stopped:
            stop = stopped
        detail = f"Your code {stop.reason}." + (f" It was here:\n{stop.where}" if stop.where else "")
        printed = wire.shown(stop.printed, wire.MAX_PRINTED)
        return [
            *outcomes,
            CallOutcome(stop.status, None, "", wire.shown(detail), printed, call.used),
        ], True


def _outcome(message: list[Any], unpacker: wire.Unpacker, most_seconds: float) -> CallOutcome:
    if len(message) != 6 or message[0] not in _REPORTED:
        raise wire.Garbled
    status, seconds, packed, error, detail, printed = message
    if (type(seconds), type(error), type(detail), type(printed)) != (float, str, str, str):
        raise wire.Garbled
    if error or detail or printed:
        error, detail, printed = (
            wire.shown(error, 80),
            wire.shown(detail),
            wire.shown(printed, wire.MAX_PRINTED),
        )
    value = unpacker.value(packed) if status == "returned" else None
    return CallOutcome(
        status, value, error, detail, printed, min(seconds, most_seconds) if seconds > 0 else 0.0
    )

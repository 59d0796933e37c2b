"""What a process has used, as the kernel tells it. Student code has no say in these numbers."""

import os
import time
from contextlib import suppress
from typing import NamedTuple

_HAS_PROC = os.path.exists("/proc/self/stat")
# If we were held up ourselves, the worker may have moved on to other calls in the meantime.
_LONGEST_STEP = 0.25
# With no /proc there is only the wall clock, of which a busy machine gives a process about this share.
_ASSUMED_SHARE = 1 / 3


class Usage(NamedTuple):
    cpu: float
    asleep: float  # Waiting for a core is neither this nor CPU time, so a busy host costs nothing.
    threads: int


class Meter:
    def __init__(self, pid: int) -> None:
        self._pid, self._cpu, self._when = pid, 0.0, time.monotonic()

    def step(self) -> Usage:
        """The use since the last step."""
        before, self._when = self._when, time.monotonic()
        elapsed = min(self._when - before, _LONGEST_STEP)
        if not _HAS_PROC:
            return Usage(elapsed * _ASSUMED_SHARE, 0.0, 1)
        fields = _stat(f"/proc/{self._pid}")
        if not fields:
            return Usage(0.0, 0.0, 1)
        before, self._cpu = self._cpu, (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
        threads = int(fields[17])
        states = {fields[0]} if threads == 1 else self._states()
        asleep = elapsed if states <= {b"S", b"Z"} else 0.0
        return Usage(min(self._cpu - before, _LONGEST_STEP), asleep, threads)

    def _states(self) -> set[bytes]:
        tasks = f"/proc/{self._pid}/task"
        with suppress(OSError):
            return {state for task in os.listdir(tasks) for state in _stat(f"{tasks}/{task}")[:1]}
        return set()


def _stat(folder: str) -> list[bytes]:
    """The fields of proc_pid_stat(5) from the state on, or none if the task has gone."""
    with suppress(OSError), open(f"{folder}/stat", "rb", buffering=0) as stat:
        return stat.read().rpartition(b")")[2].split()
    return []

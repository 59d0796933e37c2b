"""What every pool of our own worker processes needs."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, suppress
from io import StringIO
from multiprocessing import Process, connection, parent_process


def end_with_parent() -> None:
    """For a worker to call first. A parent that is killed can tell its workers nothing."""
    parent = parent_process()
    assert parent is not None
    first_parent = os.getppid()

    def watch() -> None:
        # A forked sibling may hold the sentinel open, so adoption by another process counts too.
        while not connection.wait([parent.sentinel], timeout=0.5) and os.getppid() == first_parent:
            pass
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def head_start(job: Callable[[], object]) -> Iterator[Callable[[], None]]:
    """Starts a job that only fills the cache in another process. Yields a function that waits for it.

    The caller must still do the job afterwards, which is quick, and which reports any failure.
    """
    process = Process(target=_silently, args=(job,))
    process.start()
    try:
        yield process.join
    finally:
        process.terminate()
        process.join()


def _silently(job: Callable[[], object]) -> None:
    end_with_parent()
    with redirect_stderr(StringIO()), suppress(Exception, KeyboardInterrupt):
        job()

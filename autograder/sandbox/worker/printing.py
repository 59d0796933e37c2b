"""Keeping the start of what a call prints, and making the rest cost next to nothing."""

import builtins
import io
import sys
from typing import Any

from autograder.sandbox.wire import MAX_PRINTED


class Printed(io.RawIOBase):
    def __init__(self) -> None:
        self._kept = bytearray()
        self._attach()
        real_print = print

        def capped_print(*values: Any, file: Any = None, **options: Any) -> None:
            # Formatting a table on every sweep can take longer than the sweep.
            if len(self._kept) <= MAX_PRINTED or (sys.stdout if file is None else file) is not self._stream:
                real_print(*values, file=file, **options)

        builtins.print = capped_print

    def _attach(self) -> None:
        self._stream = io.TextIOWrapper(self, "utf-8", "backslashreplace", "\n", write_through=True)  # type: ignore[type-var]
        sys.stdout = sys.stderr = self._stream

    def take(self) -> str:
        """What was printed since the last time."""
        if sys.stdout is not self._stream or self._stream.buffer is not self:
            self._attach()
        vars(self._stream).pop("write", None)
        text = self._kept.decode(errors="replace")
        self._kept.clear()
        return text

    def write(self, data: Any) -> int:
        self._kept += data[: MAX_PRINTED + 1 - len(self._kept)]
        if len(self._kept) > MAX_PRINTED:
            vars(self._stream)["write"] = len
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """Stays open for the next call."""

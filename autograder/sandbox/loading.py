"""Following a worker through the submission's top-level statements, and remembering which to skip."""

from typing import Any

from autograder.errors import UploadError
from autograder.sandbox.watch import Allowance, Stopped, Watch, garbled
from autograder.sandbox.wire import MAX_DETAIL, Garbled
from autograder.text import clip, plain

STATEMENT_SECONDS = 1.0
IMPORT_SECONDS = 5.0  # Not scaled: numpy takes seconds on a machine that has yet to compile it.
TOTAL_SECONDS = 8.0
_FAILURES_BEFORE_BARE = 3  # After this many restarts, only definitions run.
_MAX_FAILURES = 6
_MAX_NOTES = 8


class Loading:
    def __init__(self, time_factor: float) -> None:
        self.uses: dict[str, tuple[str, ...]] = {}
        self._broken: list[str] = []
        self._time_factor = time_factor
        self._skip: set[tuple[str, int]] = set()
        self._skipped: dict[tuple[str, int], str] = {}
        self._failures = 0

    def plan(self) -> dict[str, Any]:
        return {"skip": self._skip, "bare": self._failures >= _FAILURES_BEFORE_BARE}

    def notes(self) -> tuple[str, ...]:
        notes = [
            f"{file}, line {line}: we skipped this top-level statement, because it {reason}"
            for (file, line), reason in sorted(self._skipped.items())
        ]
        if self._failures >= _FAILURES_BEFORE_BARE:
            notes.append("After that we ran only your imports, definitions and constants.")
        if notes:
            notes.append(
                'Your functions were still graded. Put demo code under `if __name__ == "__main__":`.'
            )
        return tuple(_shown(note) for note in (*self._broken, *notes))

    def follow(self, watch: Watch, files: int) -> bool:
        """Whether this worker loaded the submission. If not, the next one will skip what stopped it."""
        total = Allowance(TOTAL_SECONDS * max(1.0, self._time_factor), "for loading your files")
        allowance, current = total, None
        try:
            while True:
                match watch.message(*{total, allowance}):
                    case ["statement", str(file), int(number), int(line), str(kind)]:
                        current = clip(file, 200), number, line
                        seconds = STATEMENT_SECONDS * self._time_factor
                        seconds = max(seconds, IMPORT_SECONDS) if kind == "import" else seconds
                        allowance = Allowance(seconds, "for a top-level statement")
                    case ["skipped", str(file), int(line), str(reason)]:
                        self._note(clip(file, 200), line, reason)
                    case ["spare", str(file), int(number)] if len(self._skip) < 1000:
                        self._skip.add((clip(file, 200), number))
                    case ["loaded", dict(uses), list(broken)]:
                        self._finish(uses, broken, files)
                        return True
                    case _:
                        raise Garbled
        except Garbled:
            stop = garbled()
        except Stopped as stopped:
            stop = stopped
        self._failures += _FAILURES_BEFORE_BARE if max(total.cpu, total.asleep) > total.seconds else 1
        if current is None or self._failures >= _MAX_FAILURES:
            place = f" at line {current[2]} of {current[0]}" if current else ""
            raise UploadError(
                _shown(f"We could not load your code: it {stop.reason}{place}. ")
                + "Remove the code outside your functions, and upload again."
            )
        self._skip.add(current[:2])
        self._note(current[0], current[2], f"{stop.reason}.")
        return False

    def _note(self, file: str, line: int, reason: str) -> None:
        if len(self._skipped) < _MAX_NOTES:
            self._skipped.setdefault((file, line), clip(reason, 400))

    def _finish(self, uses: dict[str, Any], broken: list[Any], files: int) -> None:
        lists = [broken, *uses.values()]
        if not all(type(names) is list and all(type(name) is str for name in names) for names in lists):
            raise Garbled
        self.uses = {name: tuple(others) for name, others in uses.items()}
        self._broken = broken[:files]
        if broken and len(broken) >= files:
            raise UploadError("\n\n".join(map(_shown, self._broken)))


def _shown(text: str) -> str:
    return clip(plain(text), MAX_DETAIL)

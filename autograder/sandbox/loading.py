"""Following a worker through the submission's top-level statements, and remembering which to skip."""

from typing import Any

from autograder.base.errors import UploadError
from autograder.sandbox.watch import Allowance, Stopped, Watch, garbled
from autograder.sandbox.wire import Garbled, shown

STATEMENT_SECONDS = 1.0
IMPORT_SECONDS = 5.0  # Not scaled: numpy takes seconds on a machine that has yet to compile it.
TOTAL_SECONDS = 8.0
_SPENT_BEFORE_BARE = 10.0  # Every new worker loads the files again, and all of that time adds up.
_FAILURES_BEFORE_BARE = 3
_MAX_FAILURES = 6
_MAX_NOTES = 8


class Loading:
    def __init__(self, time_factor: float) -> None:
        self.uses: dict[str, tuple[str, ...]] = {}
        self._broken: list[str] = []
        self._time_factor, self._slack = time_factor, max(1.0, time_factor)
        self._skip: set[tuple[str, int]] = set()
        self._skipped: dict[str, str] = {}
        self._cannot_run: dict[str, str] = {}
        self._failures = 0
        self._spent = 0.0

    @property
    def _bare(self) -> bool:
        """Whether to leave out everything that looks like a demo, without trying it first."""
        return self._failures >= _FAILURES_BEFORE_BARE or self._spent > _SPENT_BEFORE_BARE * self._slack

    def plan(self) -> dict[str, Any]:
        return {"skip": self._skip, "bare": self._bare}

    def notes(self) -> tuple[str, ...]:
        notes = [
            f"{place}: we skipped this top-level statement, because it {reason}"
            for place, reason in self._skipped.items()
        ]
        if self._bare:
            notes.append("We also skipped the other loops and calls outside your functions.")
        if any(", cell " not in note for note in notes):  # In a notebook, that line would change nothing.
            notes.append(
                'Your functions were still graded. Put demo code under `if __name__ == "__main__":`.'
            )
        errors = [f"{place}: {what}" for place, what in self._cannot_run.items()]
        return tuple(shown(note) for note in (*self._broken, *errors, *notes))

    def follow(self, watch: Watch, files: int) -> bool:
        """Whether this worker loaded the submission. If not, the next one will skip what stopped it."""
        left = 2 * _SPENT_BEFORE_BARE - self._spent / self._slack
        total = Allowance(max(1.0, min(TOTAL_SECONDS, left)) * self._slack, "for loading your files")
        allowance, statement, place = Allowance(total.seconds, "for compiling your files"), None, ""
        try:
            while True:
                match watch.message(allowance, total):
                    case ["statement", str(file), int(number), str(place), str(kind)]:
                        statement = file, number
                        seconds = STATEMENT_SECONDS * self._time_factor
                        seconds = max(seconds, IMPORT_SECONDS) if kind == "import" else seconds
                        allowance = Allowance(seconds, "for a top-level statement")
                    case ["skipped", str(skipped), str(reason)]:
                        self._note(skipped, reason)
                    case ["cannot run", str(line), str(what)]:
                        if len(self._cannot_run) < _MAX_NOTES:
                            self._cannot_run.setdefault(line[:200], what)
                    case ["loaded", dict(uses), list(broken)]:
                        self._finish(uses, broken, files)
                        return True
                    case _:
                        raise Garbled
        except Garbled:
            stop = garbled()
        except Stopped as stopped:
            stop = stopped
        finally:
            self._spent += total.used
        self._failures += _FAILURES_BEFORE_BARE if total.spent else 1
        if statement is None or self._failures >= _MAX_FAILURES:
            raise UploadError(
                shown(f"We could not load your code: it {stop.reason}" + (f" ({place})." if place else "."))
                + " Remove the code outside your functions, and upload again."
            )
        self._skip.add(statement)
        self._note(place, f"{stop.reason}.")
        return False

    def _note(self, place: str, reason: str) -> None:
        if len(self._skipped) < _MAX_NOTES:
            self._skipped.setdefault(place[:200], reason)

    def _finish(self, uses: dict[str, Any], broken: list[Any], files: int) -> None:
        lists = [broken, *uses.values()]
        if not all(type(names) is list and all(type(name) is str for name in names) for names in lists):
            raise Garbled
        self.uses = {name: tuple(others) for name, others in uses.items()}
        self._broken = broken[:files]
        if broken and len(broken) >= files:
            raise UploadError("\n\n".join(map(shown, self._broken)))

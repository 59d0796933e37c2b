"""What the judge asks of student code, and what comes back. Only plain data crosses."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol

Status = Literal["returned", "raised", "unusable", "missing", "exited", "timeout", "memory", "crashed"]
CONTINUING: tuple[Status, ...] = ("returned", "raised", "unusable")  # Any other status ends a function.
RULES_DESCRIPTOR = 3  # Where a worker finds its Landlock ruleset.
# What Python 2's print statement becomes. Whatever follows, it starts a valid tuple, and does nothing.
PYTHON_2_PRINT = "'Python 2 print', "
NOTEBOOK_MARK = b"\n# %% end of notebook\n"  # Ends a staged file that was a notebook.


class Program(NamedTuple):
    """What the worker loads.

    The driver is a module of ours, imported before the walls go up. It holds no solution, and has:

        prepare(*setup) -> None                 runs before the student's files load
        bind(name, modules) -> callable | None  the callable for one graded name; `modules` maps each of
                                                `files` that was uploaded, by stem, to its module
    """

    files: tuple[str, ...]  # Python files and notebooks, in the order in which they load.
    driver: str
    setup: tuple[Any, ...] = ()  # Plain data.
    packages: tuple[str, ...] = ()  # What may be imported beside numpy, as pip names it.
    stand_ins: tuple[str, ...] = ()  # Further top-level modules that can be imported, and do nothing.
    first_counts: bool = False  # Of a notebook's definitions of a graded name, the first that it used.


class Batch(NamedTuple):
    """Calls to one function. They run in order, in one process."""

    function: str
    calls: Sequence[bytes]  # Each is a pickled tuple of plain arguments; only the worker unpickles it.
    call_seconds: float  # CPU time for one call.
    total_seconds: float  # CPU time for the whole batch.
    extra_items: int = 0  # For each result, where answers are larger than their questions.


class CallOutcome(NamedTuple):
    """What one call did.

    `value` holds only None, bool, int, float, str, list, tuple and dict. Numpy scalars, Fraction and
    Decimal arrive as int or float, arrays as lists, and any mapping as a dict.
    """

    status: Status
    value: Any = None
    error: str = ""  # The exception's type, when the call raised.
    detail: str = ""  # For the student: what happened, with their own traceback lines only.
    printed: str = ""  # Capped.
    seconds: float = 0.0  # The student's CPU time.


class Runner(Protocol):
    """A loaded submission."""

    @property
    def notes(self) -> Sequence[str]:
        """For the student, about loading: never affected by a call."""

    @property
    def uses(self) -> Mapping[str, Sequence[str]]:
        """For each top-level function of the submission, the others that its code can reach."""

    def run(self, batches: Sequence[Batch]) -> Iterator[list[CallOutcome]]:
        """Start the batches now, and yield each one's outcomes in order.

        A batch goes on after "returned", "raised" and "unusable". Any other status is its last outcome.
        """

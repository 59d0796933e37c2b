"""A suite as the judge sees it: cases, answers and predictions, all plain data."""

import hashlib
import io
import pickle
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from autograder.base.errors import UsageError

Shape = Literal[
    "number",
    "values",
    "weights",
    "probabilities",
    "q_table",
    "policy",
    "pair",
    "model",
    "any",
    "run",
    "action",
    "plan",
]
EntryPath = tuple[Any, ...]  # One entry of a result, such as ("V", s) or ("Q", s, a).
Entries = dict[EntryPath, Any]  # A number, or for a policy's entry a tuple of actions.

STRICT = 1e-6

HEADER = b"mdpgrade suite 1\n"


class Answer(NamedTuple):
    entries: Entries
    # Entries that may be absent or 0, with the other value that each may have. A policy's must be None.
    terminal: Entries = {}
    slack: float = 0.0  # The error that stopping at tol can leave.
    rounding: float = 0.0  # The error that single precision can leave.
    tied: tuple[EntryPath, ...] = ()  # Probabilities that may be split in any way, each at least `floor`.
    floor: float = 0.0
    replay: tuple[Any, ...] = ()  # For a loop, whose answer depends on the steps that it takes.


class Case(NamedTuple):
    call: bytes
    answer: Answer
    theme: str = ""


class Relation(NamedTuple):
    """What an entry of a trial's last result must be, given its first result.

    A number is the largest of some sums, each a constant and (coefficient, entry) terms. An action is the
    one at `source`, under its new name.
    """

    path: EntryPath
    sums: Sequence[tuple[float, Sequence[tuple[float, EntryPath]]]] = ()
    source: EntryPath = ()
    new_names: Mapping[Any, Any] = {}


class Trial(NamedTuple):
    claim: str
    cases: Sequence[Case]
    relations: Sequence[Relation]


class Advice(NamedTuple):
    """A case that costs nothing. If the call never ends, the student gets this advice."""

    call: bytes
    name: str
    text: str


class Visible(NamedTuple):
    shape: Shape
    cases: Sequence[Case]
    call_seconds: float
    advice: Advice | None = None
    rests_on: Sequence[str] = ()  # Other graded functions that its calls go through.


class Hidden(NamedTuple):
    ordinary: Sequence[Case]
    edge: Sequence[Case]
    trials: Sequence[Trial]


class Prediction(NamedTuple):
    """What a mistake does on one case."""

    kind: Literal["right", "returns", "raises", "never ends"]
    entries: Entries = {}
    error: str = ""
    formulas: Mapping[EntryPath, str] = {}


_CLASSES = {c.__name__: c for c in (Answer, Case, Relation, Trial, Advice, Visible, Hidden, Prediction)}


class _DataOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type:
        if name not in _CLASSES:  # By name alone, since a stored suite outlives the layout of our modules.
            raise pickle.UnpicklingError(f"a suite cannot hold {module}.{name}")
        return _CLASSES[name]


def pack(value: Any) -> bytes:
    """Nothing is memoised: what is unpacked shares no objects, and equal values give equal bytes."""
    stream = io.BytesIO()
    pickler = pickle.Pickler(stream, protocol=4)
    pickler.fast = True
    pickler.dump(value)
    return stream.getvalue()


def unpack(content: bytes) -> Any:
    return _DataOnly(io.BytesIO(content)).load()


class Suite:
    """Sections named (kind, function), each unpacked only when it is asked for."""

    def __init__(self, sections: Mapping[tuple[str, str], bytes], recipe: str, digest: str = "") -> None:
        self.sections, self.recipe = sections, recipe
        self._unpacked: dict[tuple[str, str], Any] = {}
        self.digest = digest or hashlib.sha256(pack((recipe, dict(sections)))).hexdigest()

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets only the bytes: what was unpacked is far slower to send."""
        return Suite, (self.sections, self.recipe, self.digest)

    @classmethod
    def from_bytes(cls, content: bytes) -> "Suite":
        start = len(HEADER) + 64
        digest, body = content[len(HEADER) : start].decode("latin-1"), content[start:]
        if not content.startswith(HEADER) or hashlib.sha256(body).hexdigest() != digest:
            raise UsageError("the stored suite is damaged or from another version of mdpgrade")
        recipe, sections = unpack(body)
        return cls(sections, recipe, digest)

    def to_bytes(self) -> bytes:
        return HEADER + self.digest.encode() + pack((self.recipe, dict(self.sections)))

    def note(self, kind: str, function: str = "") -> str:
        """A small section of text, or "" if there is none."""
        return self.sections.get((kind, function), b"").decode()

    @property
    def lineage(self) -> list[str]:
        """Its digest, and those of the suites that it grew from, all of whose cases it keeps."""
        return [self.digest, *self.note("lineage").split()]

    def has(self, function: str) -> bool:
        return ("visible", function) in self.sections

    def _section(self, kind: str, function: str) -> Any:
        if (kind, function) not in self._unpacked:
            self._unpacked[kind, function] = unpack(self.sections[kind, function])
        return self._unpacked[kind, function]

    def visible(self, function: str) -> Visible:
        return Visible(*self._section("visible", function))

    def hidden(self, function: str) -> Hidden:
        return Hidden(*self._section("hidden", function))

    def lesson(self, function: str) -> Mapping[str, Any]:
        """Only the kit's suite has these."""
        return dict(self._section("lesson", function))

"""What the judge needs in order to explain a function's failures: what each mistake would have done.

On Gradescope mistakes are simulated, alone or together. The kit holds no solution, so it has a stored
`Lesson` with each mistake's results alone. Both answer the same questions.
"""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from autograder.code.judge.comparing import Finding, Result, agrees
from autograder.code.judge.data import STRICT, Answer, Case, Entries, EntryPath, Prediction
from autograder.sandbox.protocol import CallOutcome

# A loop that stops at tol can end this many times tol away, at the largest gamma of a small case.
GROWTH = 25
NEAR = 0.02  # A result this close to a prediction may differ from it only by a harmless habit.


class Known(NamedTuple):
    what: str
    question: str
    size: str
    in_a_call: bool = False


class Suspect:
    """One way to make a mistake."""

    is_costly = False  # It calls the student's code at every sweep.
    in_one_part = False  # As in the values of value iteration, but not in its policy.

    def __init__(
        self,
        name: str,
        is_placeholder: bool = False,
        stops_at: float = 0.0,  # A tolerance of its own, which blurs what it returns.
        stored: Mapping[bytes, Sequence[Prediction]] | None = None,  # All that it may do, by call.
        form: Any = None,  # For the simulator, which can lay it over others.
        run: Callable[[tuple[Any, ...]], CallOutcome] | None = None,  # An instructor's code, while building.
    ) -> None:
        self.name, self.is_placeholder, self.stops_at = name, is_placeholder, stops_at
        self.stored, self.form, self.run = stored, form, run

    def inside(self, *parts: Any) -> "Suspect":
        """The same mistake, made only in these steps."""
        suspect = Suspect(self.name, self.is_placeholder, self.stops_at, form=self.form.inside(*parts))
        suspect.is_costly, suspect.in_one_part = self.is_costly, True
        return suspect


class Sign(NamedTuple):
    """A mistake that the results show, although we cannot reproduce them."""

    names: tuple[str, ...]
    result: Result
    seen: str  # The evidence, for the student.


Hypothesis = tuple[Suspect, ...]
Trying = Callable[[Case], CallOutcome]  # Makes one more call to the function.
Fit = Callable[[int], float | None]  # Of one hypothesis, to the result at this place.


class Predictor(Protocol):
    @property
    def suspects(self) -> Sequence[Suspect]: ...

    @property
    def returns(self) -> str:
        """Completes "It should return ..."."""

    def known(self, name: str) -> Known: ...

    def fit(self, together: Hypothesis, case: Case, finding: Finding) -> float | None:
        """1 if these mistakes do just what the student's code did, less if not, and None if unknown."""

    def bears_out(self, together: Hypothesis, suspect: Suspect, results: Sequence[Result], fit: Fit) -> bool:
        """Whether the results as a whole speak for this one of the mistakes, where chance has a part."""

    def surprises(self, together: Hypothesis, results: Sequence[Result]) -> Mapping[int, float]:
        """By the place of each result that chance has a part in, -log of its chance with these mistakes."""

    def ends(self, together: Hypothesis, case: Case) -> bool: ...

    def formula(self, together: Hypothesis, case: Case, path: EntryPath) -> str:
        """The arithmetic by which they give that entry, if it is short."""

    def reproduction(self, together: Hypothesis, case: Case, finding: Finding) -> list[str]:
        """For a loop, the lines that show how they give the student's table."""

    def effort(self, case: Case) -> int:
        """How long the case takes to simulate, from 1 up."""

    def suspects_outside(self, helpers: Sequence[str]) -> Sequence[Suspect]:
        """Those that could be in the function's own lines, if it leaves the rest to these helpers."""

    def call(self, case: Case) -> str: ...

    def working(self, case: Case) -> Mapping[EntryPath, Sequence[str]]: ...

    def conditions(self, case: Case) -> Collection[str]:
        """What is true of the case, each completing "It is right whenever ..."."""

    def carried(self, helper: str, together: Hypothesis) -> Hypothesis:
        """A helper's mistakes, as they act here. Empty if that cannot be simulated."""

    def asking(self, helper: str, ask: Callable[[bytes], CallOutcome]) -> Hypothesis:
        """The student's own helper, in place of ours. Empty if that cannot be simulated."""

    def lends(self, helper: str) -> bool:
        """Whether a right one can take the place of the student's."""

    def lend(self, helper: str, case: Case, question: Sequence[Any]) -> Any:
        """What a right helper answers. The question comes from the student's process, and may be anything."""

    def signs(
        self, results: Sequence[Result], trying: Trying | None, calls_helpers: bool
    ) -> Sequence[Sign]: ...


def _ties_evened(entries: Entries, answer: Answer) -> Entries:
    """Tied actions may share their probability in any way."""
    if not answer.tied or not all(type(entries.get(path)) is float for path in answer.tied):
        return entries
    return entries | dict.fromkeys(answer.tied, sum(entries[path] for path in answer.tied) / len(answer.tied))


def _agreeing(got: Entries, predicted: Entries, answer: Answer) -> float:
    """The share of the entries that are as predicted."""

    got, predicted = _ties_evened(got, answer), _ties_evened(predicted, answer)

    def same(path: EntryPath, x: Any) -> bool:
        if type(x) is float and not math.isfinite(x):
            return str(got[path]) == str(x)
        if (x, got[path]) == ((None,), (-1,)):  # Both stand for "no action was chosen".
            return True
        best = answer.entries.get(path, ())
        if type(x) is tuple and agrees(x, best, answer, STRICT):  # Any tie-break will do.
            x = best
        return agrees(got[path], x, answer, STRICT)

    count = sum(path in got and same(path, x) for path, x in predicted.items())
    return count / max(len(got), len(predicted)) if got or predicted else 1.0


def is_near(got: Entries | None, predicted: Entries) -> bool:
    """Of the numbers alone."""
    if not predicted or not got:
        return False
    pairs = [(got.get(path), x) for path, x in predicted.items() if type(x) is float]
    return all(type(x) is float and math.isclose(x, y, rel_tol=NEAR, abs_tol=NEAR) for x, y in pairs)


def fit_of(finding: Finding, prediction: Prediction, answer: Answer, stops_at: float = 0.0) -> float | None:
    """Some entries alike count for up to half, which is enough to guide a search."""
    if prediction.kind == "raises":
        return float(finding.outcome.error == prediction.error)
    if prediction.kind == "never ends":  # A loop that diverges may instead stop once its values overflow.
        values = (finding.entries or {}).values()
        overflowed = any(type(x) is float and not math.isfinite(x) for x in values)
        if finding.verdict == "wrong_answer" and not overflowed:
            return None  # It may have a cap of its own, and then what comes back cannot be told.
        return float(finding.verdict == "timeout" or overflowed)
    if prediction.kind == "right" and finding.verdict == "correct":
        return 1.0
    if answer.replay:
        from autograder.code.replay.expected import Replay
        from autograder.code.replay.judging import is_among

        return float(is_among(Replay(*answer.replay), finding.outcome.value, prediction.entries))
    if finding.entries is None:
        return 0.0
    predicted = answer.entries if prediction.kind == "right" else prediction.entries
    if finding.is_rough:
        return float(is_near(finding.entries, predicted))
    share = _agreeing(finding.entries, predicted, answer)
    if share == 1:
        return 1.0
    if stops_at and _agreeing(finding.entries, predicted, answer._replace(slack=GROWTH * stops_at)) == 1:
        return None
    return share / 2


def best_fit(fits: Collection[float | None]) -> float | None:
    if 1.0 in fits:
        return 1.0
    return None if None in fits or not fits else max(fit for fit in fits if fit is not None)


def stored_fit(together: Hypothesis, case: Case, finding: Finding) -> float | None:
    if not together:
        return fit_of(finding, Prediction("right"), case.answer)
    (suspect,) = together
    options = (suspect.stored or {}).get(case.call, ())
    return best_fit([fit_of(finding, option, case.answer, suspect.stops_at) for option in options])


class Lesson:
    """A predictor made of plain data, for the visible cases."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self.returns: str = stored["returns"]
        self._calls, self._working, self._conditions = (stored[k] for k in ("calls", "working", "conditions"))
        self._known = stored["known"]
        self.suspects = [
            Suspect(name, is_placeholder, stops_at, dict(zip(self._calls, predictions)))
            for name, is_placeholder, stops_at, predictions in stored["suspects"]
        ]

    def known(self, name: str) -> Known:
        return Known(*self._known[name])

    def fit(self, together: Hypothesis, case: Case, finding: Finding) -> float | None:
        return stored_fit(together, case, finding)

    def bears_out(self, together: Hypothesis, suspect: Suspect, results: Sequence[Result], fit: Fit) -> bool:
        return True

    def surprises(self, together: Hypothesis, results: Sequence[Result]) -> Mapping[int, float]:
        return {}

    def _options(self, together: Hypothesis, case: Case) -> list[Prediction]:
        return [option for suspect in together for option in (suspect.stored or {}).get(case.call, ())]

    def ends(self, together: Hypothesis, case: Case) -> bool:
        return all(option.kind != "never ends" for option in self._options(together, case))

    def formula(self, together: Hypothesis, case: Case, path: EntryPath) -> str:
        options = self._options(together, case)
        return options[0].formulas.get(path, "") if len(options) == 1 else ""

    def reproduction(self, together: Hypothesis, case: Case, finding: Finding) -> list[str]:
        return []

    def effort(self, case: Case) -> int:
        return 1

    def suspects_outside(self, helpers: Sequence[str]) -> Sequence[Suspect]:
        return self.suspects

    def call(self, case: Case) -> str:
        return str(self._calls[case.call])

    def working(self, case: Case) -> Mapping[EntryPath, Sequence[str]]:
        return dict(self._working[case.call])

    def conditions(self, case: Case) -> Collection[str]:
        return list(self._conditions[case.call])

    def carried(self, helper: str, together: Hypothesis) -> Hypothesis:
        return ()

    def asking(self, helper: str, ask: Callable[[bytes], CallOutcome]) -> Hypothesis:
        return ()

    def lends(self, helper: str) -> bool:
        return False

    def lend(self, helper: str, case: Case, question: Sequence[Any]) -> Any:
        raise LookupError(helper)

    def signs(self, results: Sequence[Result], trying: Trying | None, calls_helpers: bool) -> Sequence[Sign]:
        return ()

"""Running known mistakes as the sandbox would, but in this process: they are our own code."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any

from autograder.code.declaring.course import Function
from autograder.code.declaring.names import named, numbered
from autograder.code.judge.comparing import examine
from autograder.code.judge.data import STRICT, Case, Prediction, unpack
from autograder.code.judge.predictor import Suspect
from autograder.sandbox.protocol import CallOutcome
from reference.exploration import epsilon_greedy_probs
from reference.mistakes import Form
from reference.mistakes.habits import Capped, NeverEnds
from reference.planning import greedy_policy

Forms = tuple[Form, ...]
RIGHT = Prediction("right")
MOST_ROUNDS = 30_000
SLOW_ROUNDS = 1000
SPARE_ROUNDS = 250  # For each loop: enough to settle to 1e-9 at a mistaken gamma of 0.9.


class Unknown(BaseException):
    """What the mistakes would do cannot be worked out."""


def _shows_no_work(form: Form, function: Function) -> bool:
    """A placeholder for a policy leaves the work of any values that come back beside it, or from it."""
    steps = list(form.replacements)
    beside = function.shape == "pair" and steps == [greedy_policy]
    averaged = function.shape == "number" and steps == [epsilon_greedy_probs]
    return form.is_placeholder and not (beside or averaged)


class Simulator:
    def __init__(self, function: Function) -> None:
        self.function, self.mistakes = function, dict(function.mistakes)
        concerns, lowest = function.concerns, function.setting.lowest
        self.suspects = [
            Suspect(mistake.name, _shows_no_work(form, function), form.stops_at, form=form)
            for mistake in self.mistakes.values()
            for form in mistake.forms
            if mistake.costs_marks and form.shows_below > lowest and any(map(form.applies_to, concerns))
            if form.needs in ("", *function.algorithm.roles)
        ]
        for mistake, run in function.wrong_solutions:
            self.mistakes[mistake.name] = mistake
            self.suspects.append(Suspect(mistake.name, run=run))
        self._runs: dict[tuple[Suspect, bytes], Prediction] = {}
        self._iterates = function.iterates
        self._program = lru_cache(1024)(self._program_with)
        self._efforts: dict[bytes, tuple[int, int]] = {}
        self.prediction = lru_cache(50_000)(self._prediction)
        self._cases: dict[bytes, Case] = {}

    @cached_property
    def mutants(self) -> list[Suspect]:
        return [Suspect(name, run=run) for name, run in self.function.mutants().items()]

    def _program_with(self, forms: Forms) -> tuple[Capped, Callable[..., Any]]:
        code = Capped(*forms)
        return code, self.function.written_with(code.steps)

    def _effort(self, call: bytes) -> tuple[int, int]:
        """How many loops right code begins, and how many times in all it goes round them."""
        if self._iterates and call not in self._efforts:
            self.run((), unpack(call), MOST_ROUNDS)
            code = self._program(())[0]
            self._efforts[call] = code.loops_begun, code.rounds_run
        return self._efforts.get(call, (1, 0))

    def rounds(self, case: Case) -> int:
        return self._effort(case.call)[1] if any(suspect.form for suspect in self.suspects) else 0

    def is_slow(self, case: Case) -> bool:
        return self.rounds(case) > SLOW_ROUNDS

    def run(self, forms: Forms, arguments: Any, cap: int = SPARE_ROUNDS) -> Any:
        code, program = self._program(forms)
        code.start(cap)
        return program(*arguments)

    def outcome(self, forms: Forms, call: bytes) -> CallOutcome:
        if self._iterates and call not in self._efforts:  # Most runs end long before their cap matters.
            outcome = self._capped(forms, call, SPARE_ROUNDS)
            if outcome.status != "timeout":
                return outcome
        loops, rounds = self._effort(call)
        slowness = max((form.slowness for form in forms), default=1)
        return self._capped(forms, call, SPARE_ROUNDS * max(loops, 1) * slowness + 3 * rounds)

    def _capped(self, forms: Forms, call: bytes, cap: int) -> CallOutcome:
        try:
            value = self.run(forms, unpack(call), cap)
        except NeverEnds:
            return CallOutcome("timeout")
        except Exception as error:
            return CallOutcome("raised", error=type(error).__name__)
        return CallOutcome("returned", named(value, numbered) if self.function.shape == "any" else value)

    def outcome_of(self, suspect: Suspect, case: Case) -> CallOutcome:
        return suspect.run(unpack(case.call)) if suspect.run else self.outcome((suspect.form,), case.call)

    def predict(self, forms: Forms, case: Case, call: bytes = b"") -> Prediction:
        """`call` is the case with its tables in another order."""
        self._cases[case.call] = case
        return self.prediction(forms, case.call, call or case.call)

    def _prediction(self, forms: Forms, stored: bytes, call: bytes) -> Prediction:
        return self._read(self.outcome(forms, call), self._cases[stored])

    def predict_alone(self, suspect: Suspect, case: Case) -> Prediction:
        if not suspect.run:
            return self.predict((suspect.form,), case)
        if (suspect, case.call) not in self._runs:
            self._runs[suspect, case.call] = self._read(self.outcome_of(suspect, case), case)
        return self._runs[suspect, case.call]

    def passes(self, suspect: Suspect, case: Case) -> bool:
        return self.predict_alone(suspect, case).kind == "right"

    def _read(self, outcome: CallOutcome, case: Case) -> Prediction:
        finding = examine(self.function.shape, outcome, case.answer, STRICT)
        if finding.verdict == "correct" or outcome.status == "missing":  # A mutant that is out of time.
            return RIGHT
        if outcome.status == "timeout":
            return Prediction("never ends")
        if outcome.status == "raised":
            return Prediction("raises", error=outcome.error)
        return Prediction("returns", finding.entries or {})

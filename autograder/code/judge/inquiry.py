"""Diagnosing a submission's functions together, so that a helper's fault is not blamed on its callers."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from typing import Protocol

from autograder.code.judge import credit, symptoms
from autograder.code.judge.comparing import Result, fingerprint
from autograder.code.judge.diagnosis import Cause, Diagnoser, Diagnosis
from autograder.code.judge.lending import Loan
from autograder.code.judge.predictor import Hypothesis, Suspect
from autograder.code.judge.search import MOST_MISTAKES
from autograder.sandbox.protocol import CallOutcome

MOST_CALLS = 3000  # To one helper, for one caller.
OTHER_ARGUMENTS = {"signature-changed", "policy-read-as-probabilities"}  # Such a helper fails our calls.
# The helper's own results are right, so no prediction has these.
ONLY_IN_CALLERS = {"table-read-directly", "fails-when-inherited"}
OTHER_RESULTS = {*symptoms.REPAIRED, "nothing-returned"}


class StudentCode(Protocol):
    """The student's code, where it can be called again."""

    def ask(self, name: str, call: bytes) -> CallOutcome:
        """Makes one call."""

    def loan(self, name: str, helpers: tuple[str, ...]) -> Loan:
        """Runs its visible cases again, with right helpers in place of these."""


class Inquiry:
    """`helpers` has, for each function, the graded ones that it may call and that carry points."""

    def __init__(
        self,
        diagnoser: Callable[[str], Diagnoser],
        helpers: Mapping[str, Sequence[str]],
        paying: Sequence[str],
        code: StudentCode | None,
    ) -> None:
        self.diagnoser, self.helpers = cache(diagnoser), helpers
        self.diagnoses: dict[str, Diagnosis] = {}  # Only of the functions that fail.
        self.loans: dict[str, Loan] = {}  # Of the functions that are judged on right helpers.
        self._paying, self._code = paying, code
        self._failing: Collection[str] = ()
        self._on_their_own: set[str] = set()  # Right helpers change nothing in these.

    def in_order(self, names: Sequence[str]) -> list[str]:
        """A function comes after all that it calls, since it reaches whatever they reach."""
        return sorted(names, key=lambda name: len(set(self.helpers[name]) & set(names)))

    def faulty_helpers(self, name: str) -> list[str]:
        return [helper for helper in self.helpers[name] if helper in self.diagnoses]

    def names(self, name: str) -> tuple[str, ...]:
        """Its own mistakes, and then those that come through it."""
        return tuple(dict.fromkeys(each for names in self._groups(name) for each in names))

    def rivals(self, name: str) -> tuple[tuple[str, ...], ...]:
        return tuple(dict.fromkeys(names for names in self._groups(name) if len(names) > 1))

    def _groups(self, name: str) -> list[tuple[str, ...]]:
        functions = self.reached_by(name)
        return [cause.names for f in functions for cause in self.diagnoses.get(f, Diagnosis()).causes]

    def reached_by(self, name: str) -> list[str]:
        """The function, and those whose faults come through it."""
        functions = [name]
        for function in functions:  # It grows, to take in the helpers' own helpers.
            helpers = self.diagnoses.get(function, Diagnosis()).helpers
            functions += [helper for helper in helpers if helper not in functions]
        return functions

    def diagnose_all(self, failing: Mapping[str, Sequence[Result]]) -> None:
        self._failing, order = failing.keys(), self.in_order(list(failing))
        # Those that right helpers mend come first, so that no helper is then excused by its own caller.
        for name in order:
            loan = self._loan(name, failing)
            if loan and all(result.passes for result in loan.results):
                self.loans[name], self.diagnoses[name] = loan, Diagnosis(helpers=loan.used, complete=True)
        for name in order:
            if name not in self.diagnoses and not self._blames_a_later_one(name, failing):
                self.diagnoses[name] = self._own_faults(name, failing)
        for name in order:
            if name not in self.loans:
                self.diagnoses[name] = self._with_signs(name, self.diagnoses[name], failing[name])

    def _own_faults(self, name: str, failing: Mapping[str, Sequence[Result]]) -> Diagnosis:
        """They show most clearly on right helpers. But it may be right given its own, and not on ours."""
        loan, results = self._loan(name, failing), failing[name]
        if loan is None or not self._is_fair(loan, results):
            diagnosis = self._on_own_helpers(name, results)
            return diagnosis if loan or diagnosis.complete else self._untangled(name, failing) or diagnosis
        excuse = self._on_own_helpers(name, results, most=0)
        self.loans[name] = loan
        on_ours = self.diagnose(name, loan.results)
        # A helper's fault can hide its caller's: one round is enough where the policy is ignored.
        is_hidden = on_ours.complete and any(cause.together for cause in on_ours.causes)
        is_excused = excuse.complete and excuse.helpers and not excuse.no_work and not is_hidden
        if is_excused and credit.account(self.diagnoser(name), excuse, results).holds:
            del self.loans[name]
            return excuse
        return on_ours

    def _untangled(self, name: str, failing: Mapping[str, Sequence[Result]]) -> Diagnosis | None:
        """A helper that is excused may call this function, and so bring its fault back in another form."""
        if (loan := self._loan(name, failing, excused_too=True)) is None:
            return None
        self.loans[name] = loan
        on_ours = self._on_own_helpers(name, loan.results)
        if on_ours.complete and on_ours.causes:
            return on_ours
        del self.loans[name]
        return None

    def _loan(
        self, name: str, failing: Mapping[str, Sequence[Result]], excused_too: bool = False
    ) -> Loan | None:
        """If right helpers make a difference. A method may call any other of its class."""
        if self._code is None or failing[name][0].finding.outcome.status == "missing":
            return None
        owner, _, _ = name.rpartition(".")
        siblings = [other for other in failing if owner and other.startswith(f"{owner}.")]
        reached = {each for helper in (*self.helpers[name], *siblings) for each in self.reached_by(helper)}
        helpers = tuple(
            helper
            for helper in self._paying
            if helper in reached and helper in failing and helper != name
            if excused_too or not self._is_excused(helper)
            if self.diagnoser(name).predictor.lends(helper)
        )
        if not helpers:
            return None
        loan = self._code.loan(name, helpers)
        if _gist(loan.results) == _gist(failing[name]):
            self._on_their_own.add(name)
            return None
        return loan if loan.used else None

    def _is_excused(self, name: str) -> bool:
        diagnosis = self.diagnoses.get(name, Diagnosis())
        is_knock_on = diagnosis.complete and bool(diagnosis.helpers) and not diagnosis.causes
        return is_knock_on and not diagnosis.no_work

    def _is_fair(self, loan: Loan, results: Sequence[Result]) -> bool:
        """A caller that is written for its helper's own conventions fails on ours, through no fault."""
        named = {each for helper in loan.used for each in self.names(helper)}
        on_ours, on_theirs = (sum(r.finding.has_content for r in each) for each in (loan.results, results))
        return on_ours >= on_theirs and named.isdisjoint(OTHER_ARGUMENTS | OTHER_RESULTS)

    def _blames_a_later_one(self, name: str, failing: Mapping[str, Sequence[Result]]) -> bool:
        """Two methods may each rest on the other. The first pays, unless the second explains it wholly."""
        for other in self.helpers[name]:
            if other in failing and other not in self.diagnoses:
                self.diagnoses[other] = self._on_own_helpers(other, failing[other])
                diagnosis = self._on_own_helpers(name, failing[name])
                if diagnosis.hypothesis and diagnosis.complete and not diagnosis.causes:
                    self.diagnoses[name] = diagnosis
                    return True
                del self.diagnoses[other]
        return False

    def diagnose(self, name: str, results: Sequence[Result]) -> Diagnosis:
        """Of a function that has a loan, the results are those on right helpers."""
        diagnosis = self._on_own_helpers(name, results)
        if loan := self.loans.get(name):
            diagnosis = diagnosis._replace(helpers=(*loan.used, *diagnosis.helpers))
        return self._with_signs(name, diagnosis, results)

    def _with_signs(self, name: str, diagnosis: Diagnosis, results: Sequence[Result]) -> Diagnosis:
        """Where nothing reproduces the results, they may still show a mistake. It must not be a helper's."""
        if diagnosis.complete or diagnosis.no_work or any(c.together or c.seen for c in diagnosis.causes):
            return diagnosis
        blamed = [helper for helper in self.faulty_helpers(name) if name not in self.reached_by(helper)]
        if blamed and name not in self.loans and name not in self._on_their_own:
            return diagnosis
        diagnoser, code = self.diagnoser(name), self._code
        contents = diagnoser.contents(sorted(results, key=lambda result: result.size))
        trying = (lambda case: code.ask(name, case.call)) if code else None
        signs = diagnoser.predictor.signs(contents, trying, diagnoser.calls_helpers)
        causes = [Cause(names, result, seen=seen) for names, result, seen in signs]
        failures = [result for result in contents if not result.is_right]
        is_told = any(cause.result.finding.verdict == "exception" for cause in (*diagnosis.causes, *causes))
        if not is_told and (told := symptoms.named_by_errors(failures, symptoms.PLAIN_ERRORS)):
            causes.insert(0, Cause((told[0],), told[1][0]))
        new = [cause for cause in causes if set(cause.names).isdisjoint(diagnosis.names)]
        return diagnosis._replace(causes=(*diagnosis.causes, *new))

    def _on_own_helpers(self, name: str, results: Sequence[Result], most: int = MOST_MISTAKES) -> Diagnosis:
        diagnoser = self.diagnoser(name)
        if not any(helper in self._failing for helper in self.helpers[name]):
            diagnoser = diagnoser._replace(right_helpers=self.helpers[name])
        # A placeholder would hide whatever its caller does wrong, and a caller cannot excuse its own helper.
        helpers = [
            helper
            for helper in self.faulty_helpers(name)
            if not self.diagnoses[helper].no_work and name not in self.reached_by(helper)
        ]
        if loan := self.loans.get(name):  # One whose fault only the hidden cases show was not replaced.
            helpers = [each for each in helpers if each not in loan.helpers and not self._is_excused(each)]
        if self._code is None and any(ONLY_IN_CALLERS.intersection(self.names(helper)) for helper in helpers):
            return Diagnosis()  # The kit has no right helper, and would take that fault for the caller's.
        simulated = {helper: self._simulated(name, helper) for helper in helpers}
        theirs = {helper: self._theirs(name, helper) or simulated[helper] for helper in helpers}
        # Simulating is quicker than calling the student's code, so it goes first where it can be done.
        attempts = [{helper: simulated[helper] or theirs[helper] for helper in helpers}]
        if theirs != attempts[0]:
            attempts.append(theirs)
        if len(helpers) > 1 and all(diagnoser.predictor.effort(result.case) == 1 for result in results):
            # One helper's answers can take the place of another's, which this function may use directly.
            attempts += [dict.fromkeys(helpers, ()) | {helper: theirs[helper]} for helper in helpers]
        named = {each for helper in helpers for each in self.names(helper)}
        settled, partial = list[Diagnosis](), list[Diagnosis]()
        for given in attempts:
            acting = {helper: each for helper, each in given.items() if each}
            found = diagnoser.diagnose(results, acting, 0 if settled else most)
            if not (found.complete or found.no_work):
                partial.append(found)
                continue
            settled.append(self._without_repeats(name, found, helpers, given))
            # A helper's mistake is charged again only if that helper's own code does not explain it.
            if named.isdisjoint(settled[-1].names):
                return settled[-1]
        return settled[0] if settled else max(partial, key=lambda diagnosis: len(diagnosis.causes))

    def _simulated(self, name: str, helper: str) -> Hypothesis:
        diagnosis = self.diagnoses[helper]
        return (
            self.diagnoser(name).predictor.carried(helper, diagnosis.hypothesis) if diagnosis.complete else ()
        )

    def _theirs(self, name: str, helper: str) -> Hypothesis:
        if self._code is None or not OTHER_ARGUMENTS.isdisjoint(self.diagnoses[helper].names):
            return ()
        ask, outcomes = self._code.ask, dict[bytes, CallOutcome]()

        def sparingly(call: bytes) -> CallOutcome:
            if call not in outcomes and len(outcomes) < MOST_CALLS:
                outcomes[call] = ask(helper, call)
            return outcomes.get(call, CallOutcome("missing"))

        return self.diagnoser(name).predictor.asking(helper, sparingly)

    def _without_repeats(
        self, name: str, diagnosis: Diagnosis, helpers: Sequence[str], given: Mapping[str, Hypothesis]
    ) -> Diagnosis:
        """Takes out the mistakes that are a helper's, although simulating the helper did not show it."""
        diagnoser = self.diagnoser(name)
        own_lines = diagnoser.predictor.suspects_outside(diagnoser.graded_helpers)
        for helper in helpers:
            named = set(self.names(helper))
            theirs = [
                c for c in diagnosis.causes if _is_the_helpers(c, named, bool(given[helper]), own_lines)
            ]
            if theirs:
                diagnosis = diagnosis._replace(
                    causes=tuple(cause for cause in diagnosis.causes if cause not in theirs),
                    helpers=tuple(dict.fromkeys((*diagnosis.helpers, helper))),
                    excused=(*diagnosis.excused, *named),
                )
        return diagnosis


def _gist(results: Sequence[Result]) -> object:
    return fingerprint(result.finding for result in results), [result.passes for result in results]


def _is_the_helpers(cause: Cause, named: set[str], is_simulated: bool, own_lines: Sequence[Suspect]) -> bool:
    """`named` are the helper's mistakes."""
    is_in_both = not named.isdisjoint(cause.names)
    if not cause.together:  # One that was noted during the call may have been made in any function that ran.
        return is_in_both and cause.names[0] in (
            "reads-global-env",
            "undefined-name",
            "wrong-reward-arguments",
        )
    if any(suspect in own_lines for suspect in cause.together):
        return is_in_both and not is_simulated
    # A helper that takes other arguments works only for its caller, so its mistakes first show there.
    return is_in_both or not named.isdisjoint(OTHER_ARGUMENTS)

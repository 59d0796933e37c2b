"""The visible checks. Gradescope and the student's kit both give their verdicts by this code."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from autograder.base.marks import Check, Verdict
from autograder.base.text import plain
from autograder.code.judge import credit, feedback
from autograder.code.judge.comparing import Result, examine_all, fingerprint
from autograder.code.judge.data import Answer, Case, Suite, Visible
from autograder.code.judge.diagnosis import Diagnoser, Diagnosis
from autograder.code.judge.feedback import listed
from autograder.code.judge.inquiry import Inquiry
from autograder.code.judge.lending import Loan, on_right_helpers
from autograder.code.judge.predictor import Lesson, Predictor
from autograder.code.judge.prices import Prices
from autograder.sandbox.protocol import CONTINUING, Batch, CallOutcome, Runner

VISIBLE_SHARE = Fraction(3, 10)
BATCH_CALLS = 10  # A batch's CPU limit, in calls at their own limit.
LEAST_BATCH_SECONDS = 20.0
ADVICE_SECONDS = 0.3


class Rules(NamedTuple):
    points: Mapping[str, Fraction]
    tolerance: float
    time_factor: float = 1.0
    prices: Prices = Prices()

    @property
    def visible_share(self) -> Fraction:
        """With all or nothing, no point can be promised until the hidden cases have passed."""
        return Fraction(0) if self.prices.all_or_nothing else VISIBLE_SHARE


def batch(function: str, cases: Iterable[Case], visible: Visible, rules: Rules) -> Batch:
    seconds = visible.call_seconds * rules.time_factor
    total = max(BATCH_CALLS * seconds, LEAST_BATCH_SECONDS * rules.time_factor)
    return Batch(function, [case.call for case in cases], seconds, total)


class VisibleChecks:
    """Make the `batches`, run them anywhere, and hand their outcomes to `judge`.

    `predictors` gives one for a function's name. The kit's suite has lessons and prices of its own.
    """

    def __init__(
        self, suite: Suite, rules: Rules, predictors: Callable[[str], Predictor] | None = None
    ) -> None:
        if stored := suite.sections.get(("prices", "")):
            rules = rules._replace(prices=Prices.from_bytes(stored))
        self.suite, self.rules = suite, rules
        self.predictors = predictors or (lambda name: Lesson(suite.lesson(name)))
        self.sections = {name: suite.visible(name) for name in rules.points}
        self.advised = {name: section.advice for name, section in self.sections.items() if section.advice}
        self.batches = [batch(name, section.cases, section, rules) for name, section in self.sections.items()]
        self.batches += [
            Batch(name, [tip.call], ADVICE_SECONDS, ADVICE_SECONDS) for name, tip in self.advised.items()
        ]

    def judge(
        self,
        outcomes: Iterable[Sequence[CallOutcome]],
        uses: Mapping[str, Sequence[str]],
        runner: Runner | None = None,
    ) -> list[Check]:
        """With a `runner`, a faulty helper is called again to see what it gives its callers."""
        ran, self._runner, self._hung = iter(outcomes), runner, set[str]()
        self.results = {
            name: examine_all(section.shape, next(ran), section.cases, self.rules.tolerance)
            for name, section in self.sections.items()
        }
        tips = dict(zip(self.advised, list(ran)))
        # Functions that are not worth calling again, and why.
        self.stopped = _stopped(self.results)
        self.inquiry, self._loans = self._inquiry(uses), dict[tuple[str, ...], Loan]()
        failing = {name: rs for name, rs in self.results.items() if not all(r.passes for r in rs)}
        unwritten = [name for name in failing if _is_unwritten(failing[name])]
        self.inquiry.diagnoses.update(dict.fromkeys(unwritten, Diagnosis(no_work="placeholder")))
        self.inquiry.diagnose_all(failing)
        self._as_submitted = dict(self.results)
        self.results |= {name: loan.results for name, loan in self.inquiry.loans.items()}
        self.stopped = _stopped(self.results)
        checks = {name: self._check(name, tips.get(name)) for name in self.sections}
        return list(self._said_once(checks).values())

    def _inquiry(self, uses: Mapping[str, Sequence[str]]) -> Inquiry:
        called = {name: [*uses.get(name, ()), *section.rests_on] for name, section in self.sections.items()}
        paying = [name for name, points in self.rules.points.items() if points]

        def diagnoser(name: str) -> Diagnoser:
            shape = self.sections[name].shape
            graded = [helper for helper in self.sections if helper in uses.get(name, ())]
            return Diagnoser(self.predictors(name), shape, self.rules.tolerance, bool(uses.get(name)), graded)

        helpers = {name: [helper for helper in paying if helper in called[name]] for name in called}
        return Inquiry(diagnoser, helpers, paying, self if self._runner else None)

    def _run(self, name: str, calls: Sequence[bytes]) -> Sequence[CallOutcome]:
        assert self._runner is not None
        (outcomes,) = self._runner.run(
            [batch(name, (), self.sections[name], self.rules)._replace(calls=calls)]
        )
        return outcomes

    def _lent(
        self, name: str, helpers: Sequence[str], cases: Sequence[Case]
    ) -> tuple[list[CallOutcome], tuple[str, ...]]:
        return on_right_helpers(self._run, name, self.predictors(name), helpers, cases)

    def outcomes(self, name: str, cases: Sequence[Case]) -> Sequence[CallOutcome]:
        """Of further cases, on the helpers that the function is judged on."""
        if loan := self.inquiry.loans.get(name):
            return self._lent(name, loan.helpers, cases)[0]
        return self._run(name, [case.call for case in cases])

    def ask(self, name: str, call: bytes) -> CallOutcome:
        """Once a function has hung, it is "missing"."""
        if name in self._hung or (name in self.stopped and name not in self.inquiry.loans):
            return CallOutcome("missing")
        (outcome,) = self.outcomes(name, [Case(call, Answer({}))])
        if outcome.status not in CONTINUING:
            self._hung.add(name)
        return outcome

    def loan(self, name: str, helpers: tuple[str, ...]) -> Loan:
        if (key := (name, *helpers)) not in self._loans:
            section = self.sections[name]
            outcomes, used = self._lent(name, helpers, section.cases)
            results = examine_all(section.shape, outcomes, section.cases, self.rules.tolerance)
            self._loans[key] = Loan(helpers, used, results)
        return self._loans[key]

    def on_loan(self, name: str) -> list[str]:
        """The paragraph that says on which helpers the function ran, if not on the student's own."""
        loan = self.inquiry.loans.get(name)
        return [f"We ran {name} with a right {listed(loan.used)} in place of yours."] if loan else []

    def _check(self, name: str, tip_outcomes: Sequence[CallOutcome] | None) -> Check:
        points, results = self.rules.points[name] * self.rules.visible_share, self.results[name]
        check = Check(name, f"{name}: visible cases", "correct", "visible", points, points, group="visible")
        if name not in self.inquiry.diagnoses:
            check = check._replace(feedback=f"All {len(results)} visible cases pass.")
            if tip_outcomes and tip_outcomes[0].status == "timeout":
                tip = self.advised[name]
                return check._replace(feedback=f"{check.feedback}\n\n{tip.text}", mistakes=(tip.name,))
            return check
        if _is_unwritten(results):
            finding = results[0].finding
            message = f"{name} is not written yet: it raises NotImplementedError."
            if finding.outcome.status == "missing":
                message = finding.message or f"We found no function {name}. Is it misspelt, or indented?"
            return check._replace(verdict="missing", score=Fraction(0), feedback=message)
        diagnosis = self.inquiry.diagnoses[name]
        shown = self._shown(name)
        verdict: Verdict = "partial" if shown.is_right else shown.finding.verdict
        if verdict == "missing" and name in self.inquiry.loans:  # It is a helper that is not written.
            verdict = "partial"
        return check._replace(
            verdict="missing" if diagnosis.no_work == "placeholder" else verdict,
            score=points * self._share(name),
            feedback=self._feedback(name),
            mistakes=self.inquiry.names(name),
            rivals=self.inquiry.rivals(name),
            fingerprint=fingerprint(result.finding for result in self._as_submitted[name]),
        )

    def _shown(self, name: str) -> Result:
        causes = self.inquiry.diagnoses[name].causes
        results = (
            self._as_submitted[name] if all(r.passes for r in self.results[name]) else self.results[name]
        )
        return causes[0].result if causes else feedback.smallest_failure(results)

    def _share(self, name: str) -> Fraction:
        """The visible cases are public, so they earn part marks only where every result is explained."""
        diagnoser, diagnosis = self.inquiry.diagnoser(name), self.inquiry.diagnoses[name]
        if diagnosis.no_work or not diagnosis.complete:
            return Fraction(0)
        if not credit.account(diagnoser, diagnosis, self.results[name]).holds:
            return Fraction(0)
        return credit.after_mistakes(diagnosis, diagnoser.predictor, self.rules.prices)

    def _feedback(self, name: str) -> str:
        inquiry, results = self.inquiry, self.results[name]
        diagnosis, faulty = inquiry.diagnoses[name], inquiry.faulty_helpers(name)
        faulty = [helper for helper in faulty if name not in inquiry.reached_by(helper)]
        if diagnosis.helpers and not diagnosis.causes and self._share(name):
            return self.knock_on(name)
        if faulty and not diagnosis.causes and not diagnosis.no_work and name not in inquiry.loans:
            return f"{name} relies on {listed(faulty)}, where checks fail too. Fix {faulty[0]} first."
        count = f"{sum(r.passes for r in results)} of {len(self.sections[name].cases)} visible cases pass."
        text = feedback.explain(results, inquiry.diagnoser(name), diagnosis, self.rules.prices)
        paragraphs = [*self.on_loan(name), f"{count} {text}"]
        if diagnosis.helpers and name not in inquiry.loans:
            paragraphs.append(
                f"A fault of {listed(diagnosis.helpers)} shows here too, and costs marks only there."
            )
        return "\n\n".join(paragraphs)

    def knock_on(self, name: str) -> str:
        helpers, names = self.inquiry.diagnoses[name].helpers, self.inquiry.names(name)
        cause = f" ({listed(names)})" if names else ""
        return (
            f"{name} is right given what it gets from {listed(helpers)}, so it keeps its marks.\n"
            f"The fault{cause} costs marks only there. Fix {helpers[0]} first."
        )

    def _said_once(self, checks: dict[str, Check]) -> dict[str, Check]:
        """Where failures share a cause, the first function explains it and the others point there."""
        inquiry = self.inquiry
        followers: dict[str, list[str]] = {}
        for name in inquiry.in_order([name for name in checks if name in inquiry.diagnoses]):
            diagnosis = inquiry.diagnoses[name]
            names = set(diagnosis.names) if diagnosis.complete and not diagnosis.helpers else set()
            alike = [root for root in followers if names and names <= set(inquiry.diagnoses[root].names)]
            if alike:
                how = listed([listed(cause.names, "or") for cause in diagnosis.causes])
                text = (
                    f"This is the same mistake as in {alike[0]} ({how}). Fix it there first, and then here."
                )
                checks[name] = checks[name]._replace(feedback=text)
            else:
                followers[name] = []
            for root in {*alike[:1], *diagnosis.helpers}.intersection(followers):
                followers[root].append(name)
        for root, others in followers.items():
            paragraphs = [checks[root].feedback]
            if others:
                paragraphs.append(f"Fix this first: it also bears on {listed(others)}.")
            if checks[root].fingerprint and "We ran" in checks[root].feedback:
                paragraphs += feedback.printed(self._shown(root))
            checks[root] = checks[root]._replace(feedback=plain("\n\n".join(paragraphs)))
        return checks


def _stopped(results: Mapping[str, Sequence[Result]]) -> dict[str, Verdict]:
    return {
        name: each[-1].finding.verdict
        for name, each in results.items()
        if each[-1].finding.stops or _is_unwritten(each)
    }


def _is_unwritten(results: Sequence[Result]) -> bool:
    return all(result.finding.verdict == "missing" for result in results)

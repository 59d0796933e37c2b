"""The hidden checks, which settle a function's mark.

Their feedback names ideas, never a case, and holds nothing that the student's code wrote. The failing case
itself goes in an entry of its own, which students see only once grades are published.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction

from autograder.base.marks import Check, Verdict, Visibility
from autograder.base.text import plain
from autograder.code.judge import credit, feedback
from autograder.code.judge.comparing import Result, examine_all, holds
from autograder.code.judge.credit import Account, percent
from autograder.code.judge.data import Case, Hidden, Trial
from autograder.code.judge.diagnosis import Diagnosis
from autograder.code.judge.feedback import listed
from autograder.code.judge.visible import VisibleChecks, batch
from autograder.sandbox.protocol import CallOutcome, Runner

GROUPS = {"hidden": "hidden cases", "edge": "hidden edge cases", "properties": "properties"}
WEIGHTS = {"hidden": 3, "edge": 2, "properties": 2}
WHAT_HAPPENED: dict[Verdict, str] = {
    "wrong_answer": "gave a wrong answer",
    "wrong_shape": "returned something of the wrong shape",
    "missing": "reached code that is not written yet",
    "exception": "raised an exception",
    "exited": "exited the program",
    "timeout": "ran out of time",
    "memory": "ran out of memory",
    "crashed": "crashed Python",
    "partial": "got its answer in a way that was not asked for",
}
SAMPLE = 30  # If a diagnosis fits so many hidden cases without exception, the rest are not simulated.
CASES_TO_DIAGNOSE = 15  # Of the hidden cases that fail, and again of those that pass.

Groups = Mapping[str, Sequence[Result]]


def grouped(hidden: Hidden) -> dict[str, Sequence[Case]]:
    trials = [case for trial in hidden.trials for case in trial.cases]
    return {"hidden": hidden.ordinary, "edge": hidden.edge, "properties": trials}


class HiddenChecks:
    def __init__(self, visible: VisibleChecks, earlier: Sequence[Check], visibility: Visibility) -> None:
        self.visible, self.earlier, self.visibility = visible, earlier, visibility
        self.rules, self.inquiry = visible.rules, visible.inquiry
        self.sections = {check.name: visible.suite.hidden(check.name) for check in earlier}
        self.batches = [
            batch(name, cases, visible.sections[name], visible.rules)
            for name, hidden in self.sections.items()
            if name not in visible.stopped and name not in self.inquiry.loans
            for cases in grouped(hidden).values()
        ]

    def judge(self, outcomes: Iterable[Sequence[CallOutcome]], runner: Runner | None = None) -> list[Check]:
        """With a `runner`, a function that a named mistake made hang is given the cases that it can end."""
        ran = iter(outcomes)
        results = {name: self._examined(name, ran) for name in self.sections}
        next(ran, None)
        earlier = {check.name: check for check in self.earlier}
        failing = [
            name
            for name, groups in results.items()
            if name in self.inquiry.diagnoses or not all(r.passes for rs in groups.values() for r in rs)
        ]
        checks = {name: self._by_group(name, groups) for name, groups in results.items()}
        for name in self.inquiry.in_order(failing):
            flat = [result for each in results[name].values() for result in each]
            share, reason = self._mark(name, list(flat), runner)
            checks[name] = self._marked(earlier[name], checks[name], share, reason)
            if share < 1:
                checks[name] += self._evidence(name, flat)
            else:  # No mark is lost, so what it got wrong needs no account.
                checks[name] = [
                    c if c.verdict == "correct" else c._replace(feedback=reason) for c in checks[name]
                ]
        return [check for each in checks.values() for check in each]

    def _examined(self, name: str, ran: Iterator[Sequence[CallOutcome]]) -> Groups:
        if name in self.visible.stopped:
            return dict.fromkeys(GROUPS, ())
        shape, groups = self.visible.sections[name].shape, dict[str, Sequence[Result]]()
        for group, cases in grouped(self.sections[name]).items():
            # After a hang the runner repeats that outcome, and has not run these cases at all.
            has_stopped = any(results and results[-1].finding.stops for results in groups.values())
            if name in self.inquiry.loans:
                outcomes = self.visible.outcomes(name, cases) if cases and not has_stopped else []
            else:
                outcomes = next(ran)
            groups[group] = [] if has_stopped else examine_all(shape, outcomes, cases, self.rules.tolerance)
        return groups

    def _by_group(self, name: str, groups: Groups) -> list[Check]:
        """Each with all its points if it passes, and otherwise none."""
        stop = self.visible.stopped.get(name)
        where = "a visible case" if stop else "an earlier case"
        stop = stop or next(
            (r.finding.verdict for rs in groups.values() for r in rs if r.finding.stops), None
        )
        checks = []
        drawn = {group: cases for group, cases in grouped(self.sections[name]).items() if cases}
        held_back = self.rules.points[name] * (1 - self.rules.visible_share)
        for group, cases in drawn.items():
            points = held_back * WEIGHTS[group] / sum(WEIGHTS[each] for each in drawn)
            title, results = f"{name}: {GROUPS[group]}", groups[group]
            check = Check(name, title, "correct", self.visibility, Fraction(0), points, group=group)
            if stop and not results:
                why = "see its visible cases" if stop == "missing" else f"{where} {WHAT_HAPPENED[stop]}"
                checks.append(check._replace(verdict=stop, feedback=f"Not run: {why}."))
            elif all(result.passes for result in results):
                trials = self.sections[name].trials if group == "properties" else ()
                claims = [f"Holds: {claim}." for claim in dict.fromkeys(trial.claim for trial in trials)]
                text = "\n".join(
                    [*self.visible.on_loan(name), *(claims or [f"All {len(cases)} cases pass."])]
                )
                checks.append(check._replace(score=points, feedback=text))
            else:
                checks.append(self._failed(check, results, len(cases)))
        return checks

    def _failed(self, check: Check, results: Sequence[Result], count: int) -> Check:
        smallest, tolerance = feedback.smallest_failure(results), self.rules.tolerance
        verdict: Verdict = "partial" if smallest.is_right else smallest.finding.verdict
        passed = sum(result.passes for result in results)
        lines = [f"{passed} of {count} cases pass. Your function {WHAT_HAPPENED[verdict]}."]
        if check.group == "properties":
            broken = _broken(self.sections[check.name].trials, results, tolerance)
            lines += [f"Your own results break this: {claim}." for claim in broken]
        if check.group == "edge" and not smallest.is_right:
            themes = dict.fromkeys(result.case.theme for result in results if not result.is_right)
            lines.append(f"It fails on {listed(list(themes))}.")
        return check._replace(verdict=verdict, feedback="\n".join(lines))

    def _evidence(self, name: str, results: Sequence[Result]) -> list[Check]:
        """The smallest case that fails, and the smallest for each mistake that only hidden cases show."""
        failures = [result for result in results if not result.passes]
        if not failures:
            return []
        causes, seen = self.inquiry.diagnoses[name].causes, self.visible.results[name]
        shown = [min(failures, key=lambda result: (not result.finding.stops, result.size))]
        shown += [c.result for c in causes if c.result not in seen and c.result not in shown]
        predictor, tolerance = self.inquiry.diagnoser(name).predictor, self.rules.tolerance
        paragraphs = self.visible.on_loan(name) + [
            text for result in shown for text in feedback.evidence(predictor, result, tolerance, True)
        ]
        visibility: Visibility = "hidden" if self.visibility == "hidden" else "after_published"
        title, text = f"{name}: the smallest failing hidden case", plain("\n\n".join(paragraphs))
        return [Check(name, title, "info", visibility, feedback=text, group="evidence")]

    def _mark(self, name: str, results: list[Result], runner: Runner | None) -> tuple[Fraction, str]:
        """The share of its points that the function keeps, and why."""
        inquiry, prices = self.inquiry, self.rules.prices
        if inquiry.diagnoses.get(name, Diagnosis()).no_work:
            return Fraction(0), "It shows no work, so it earns nothing."
        # Small cases first, since the calls to a helper are rationed.
        results.sort(key=lambda result: len(result.case.call))
        diagnosis, tally = self._diagnosed(name, results)
        inquiry.diagnoses[name] = diagnosis
        done = {result.case.call for result in results}
        not_run = [c for cases in grouped(self.sections[name]).values() for c in cases if c.call not in done]
        diagnoser = inquiry.diagnoser(name)
        if not_run and runner and diagnosis.complete and diagnosis.hypothesis:
            not_run = [case for case in not_run if diagnoser.predictor.ends(diagnosis.hypothesis, case)]
            section = self.visible.sections[name]
            outcomes = self.visible.outcomes(name, not_run)
            results += examine_all(section.shape, outcomes, not_run, self.rules.tolerance)
            tally, not_run = credit.account(diagnoser, diagnosis, results), not_run[len(outcomes) :]
        share = credit.after_mistakes(diagnosis, diagnoser.predictor, prices)
        reasons = [
            f"{listed(cause.names, 'or')} is {feedback.price(cause, diagnoser.predictor, prices)}"
            for cause in diagnosis.causes
        ]
        is_explained = diagnosis.causes or (diagnosis.helpers and diagnosis.complete)
        if is_explained and tally.holds and len(not_run) < len(results):
            if not diagnosis.causes:
                return share, self.visible.knock_on(name)
        else:
            right, cost = credit.beyond_guessing(tally, len(not_run)), prices.cost("", "slip")
            share *= right * (1 - cost)
            reasons.append(
                f"its unexplained failures cost {percent(cost)}, and it keeps {percent(right)} of the rest "
                "for the hidden cases that it gets right beyond what a guess would"
            )
        if prices.all_or_nothing:
            return Fraction(0), "Each function is marked all or nothing."
        return share, f"The mark: {'; '.join(reasons)}."

    def _diagnosed(self, name: str, results: Sequence[Result]) -> tuple[Diagnosis, Account]:
        """The visible cases' diagnosis, unless the hidden ones show more."""
        diagnoser, diagnosis = self.inquiry.diagnoser(name), self.inquiry.diagnoses.get(name)
        if diagnosis is not None and diagnosis.complete and len(results) > SAMPLE:
            step = len(results) // SAMPLE
            tally = credit.account(diagnoser, diagnosis, results[step - 1 :: step])
            if tally.holds and not tally.unexplained:
                return diagnosis, tally
        tally = credit.account(diagnoser, diagnosis or Diagnosis(), results)
        is_settled = diagnosis is not None and (not diagnosis.complete or tally.holds)
        if diagnosis is not None and (is_settled or not tally.unexplained):
            return diagnosis, tally
        telling = [sorted(some, key=lambda r: r.size)[:CASES_TO_DIAGNOSE] for some in tally]
        further = self.inquiry.diagnose(name, [*self.visible.results[name], *telling[0], *telling[1]])
        further_tally = credit.account(diagnoser, further, results)
        if diagnosis is None or len(further_tally.unexplained) < len(tally.unexplained):
            return further, further_tally
        return diagnosis, tally

    def _marked(self, shown: Check, checks: Sequence[Check], share: Fraction, reason: str) -> list[Check]:
        """The points that are due beyond the visible ones go first to the groups that pass."""
        name, inquiry = shown.name, self.inquiry
        diagnosis, points = inquiry.diagnoses.get(name, Diagnosis()), self.rules.points[name]
        passing = sum((check.score for check in checks), Fraction(0))
        failing = sum((check.points for check in checks), Fraction(0)) - passing
        due = min(max(share * points - shown.score, Fraction(0)), passing + failing)
        if not diagnosis.causes and not diagnosis.no_work and not self.rules.prices.all_or_nothing:
            due = max(due, passing)  # With nothing named, a group that passes is not doubted.
        lines = [reason]
        if points and due + shown.score:
            lines.append(f"In all, {name} keeps {percent((due + shown.score) / points)} of its points.")
        if set(inquiry.names(name)) - set(shown.mistakes):
            predictor = inquiry.diagnoser(name).predictor
            new = [cause for cause in diagnosis.causes if not set(cause.names) <= set(shown.mistakes)]
            lines += [
                feedback.advice(cause, predictor, self.rules.prices, with_numbers=False) for cause in new
            ]
        marked = []
        for check in checks:
            if check.verdict == "correct":
                part = min(due, passing) / passing if passing else Fraction(1)
            else:
                part = max(due - passing, Fraction(0)) / failing if failing else Fraction(0)
            check = check._replace(score=check.points * part)
            if check.verdict != "correct" or part < 1:
                text = "\n".join([check.feedback, *lines])
                check = check._replace(
                    feedback=text, mistakes=inquiry.names(name), rivals=inquiry.rivals(name)
                )
                lines = []
            marked.append(check)
        return marked


def _broken(trials: Sequence[Trial], results: Sequence[Result], tolerance: float) -> list[str]:
    """The claims that the student's results contradict. Right results keep them all."""
    claims, rest = [], iter(results)
    for trial in trials:
        entries = [result.finding.entries for _, result in zip(trial.cases, rest)]
        complete = [
            e for e, case in zip(entries, trial.cases) if e and e.keys() >= case.answer.entries.keys()
        ]
        if len(complete) == len(trial.cases) and not all(
            holds(relation, complete[0], complete[-1], trial.cases[-1].answer, tolerance)
            for relation in trial.relations
        ):
            claims.append(trial.claim)
    return list(dict.fromkeys(claims))

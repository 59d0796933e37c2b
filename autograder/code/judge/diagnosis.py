"""Naming a function's mistakes, each only on evidence that tells it from its rivals."""

import math
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from autograder.code.judge import symptoms
from autograder.code.judge.comparing import Result
from autograder.code.judge.data import Shape
from autograder.code.judge.predictor import Hypothesis, Predictor, Suspect, is_near
from autograder.code.judge.search import MOST_MISTAKES, Found, Search, without

MOST_RIVALS = 4
FAR_MORE_SURPRISING = math.log(1e6)  # Wide, since the student's form of a mistake may not be quite ours.
BY_CHANCE = 0.4  # What a reproduced result counts for if it is only actions, zeros, a crash or a loop.
# The evidence that a name needs: when every result is reproduced, and when some are left over.
ENOUGH, ENOUGH_FOR_PART = 1, 3
ENOUGH_ROUGHLY = 8  # Failures, for a name that rests on values alone, roughly compared.
LEFT_OVER = 1 / 4  # Of the failures, shared among the mistakes. With more, a near miss could pass for one.


class Cause(NamedTuple):
    names: tuple[str, ...]  # Several, when no result tells them apart.
    result: Result  # The smallest that shows it.
    together: Hypothesis = ()  # What reproduces that result.
    seen: str = ""  # The evidence, where nothing does.


class Diagnosis(NamedTuple):
    causes: tuple[Cause, ...] = ()  # The function's own.
    helpers: tuple[str, ...] = ()  # Graded functions whose faults come through it.
    hypothesis: Hypothesis = ()  # What reproduces its results, the helpers' part included.
    complete: bool = False
    excused: tuple[str, ...] = ()  # Mistakes that show in it, and that a helper or a cause pays for.
    no_work: Literal["", "placeholder", "constant", "input"] = ""  # What it returns in place of any.

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for cause in self.causes for name in cause.names))


class Diagnoser(NamedTuple):
    predictor: Predictor
    shape: Shape
    tolerance: float
    calls_helpers: bool
    graded_helpers: Sequence[str] = ()  # Those that its code mentions, right or wrong.
    right_helpers: Sequence[str] = ()  # All that it rests on, if none of them fails.

    def contents(self, results: Sequence[Result], terminals_apart: bool = False) -> list[Result]:
        contents = [symptoms.repaired(self.shape, result, self.tolerance) for result in results]
        unrepaired = [r for r in contents if not r.is_right and r.finding.outcome.status == "returned"]
        changed = sum(content is not result for content, result in zip(contents, results))
        if changed < len([r for r in unrepaired if not r.finding.mistakes]):  # It only happened to fit.
            contents = list(results)
        if terminals_apart:
            return [symptoms.without_terminals(self.shape, result, self.tolerance) for result in contents]
        return contents

    def diagnose(
        self, results: Sequence[Result], helpers: Mapping[str, Hypothesis], most: int = MOST_MISTAKES
    ) -> Diagnosis:
        """`helpers` has the faulty helpers that it mentions, each as it would act here."""
        results = sorted(results, key=lambda result: result.size)
        contents = self.contents(results)
        if symptoms.is_constant(contents):
            if all("undefined-name" in result.finding.mistakes for result in results):  # It is written.
                return Diagnosis((Cause(("undefined-name",), results[0]),), no_work="constant")
            return Diagnosis(no_work="placeholder" if symptoms.is_all_zero(contents) else "constant")
        if symptoms.is_input_returned(contents):
            # A loop that stops after one sweep can give back nothing but rewards.
            diagnosis = self._explained(contents, helpers, most) if _iterates(results) else Diagnosis()
            return diagnosis if diagnosis.complete and diagnosis.hypothesis else Diagnosis(no_work="input")
        all_returned = all(result.finding.entries is not None for result in contents)
        if self.shape == "pair" and all_returned and symptoms.is_all_zero(contents):
            most = 1  # Many combinations give zeros, so zeros are evidence for none of them.
        apart = self.contents(results, terminals_apart=True)
        if apart != contents and all(result.is_right for result in apart):
            diagnosis = self._explained(contents, helpers, most=1)
            contents, diagnosis = (
                (contents, diagnosis) if diagnosis.complete else (apart, Diagnosis(complete=True))
            )
        else:
            diagnosis = self._explained(contents, helpers, most)
        shown: dict[str, Cause] = {}
        for result, content in zip(results, contents):
            for name in content.finding.mistakes:
                if name not in diagnosis.names:  # A mistake that shows in two ways is paid for once.
                    shown.setdefault(name, Cause((name,), result))
        if diagnosis.hypothesis and diagnosis.causes and symptoms.NO_ACTION in shown:
            del shown[symptoms.NO_ACTION]
            diagnosis = diagnosis._replace(excused=(symptoms.NO_ACTION,))  # We know why it chose none.
        return diagnosis._replace(causes=(*shown.values(), *diagnosis.causes))

    def _explained(
        self, results: Sequence[Result], helpers: Mapping[str, Hypothesis], most: int
    ) -> Diagnosis:
        if all(result.is_right for result in results):
            return Diagnosis(complete=True)
        if self.shape == "policy" and not helpers and (tied := symptoms.wrong_only_in_ties(results)):
            seen = "Every wrong choice is made where two actions are best."
            return Diagnosis((Cause(("ties-mishandled",), tied, seen=seen),))
        own_lines = self.predictor.suspects_outside(self.graded_helpers)
        if self.right_helpers:  # A mistake made only in their part of the work would have shown there.
            beyond = set(self.predictor.suspects_outside(self.right_helpers))
            own_lines = [suspect for suspect in own_lines if not suspect.in_one_part or suspect in beyond]
        diagnosis = self._searched(own_lines, results, helpers, most)
        # It may not rest on what it mentions.
        if (helpers or self.graded_helpers) and not diagnosis.complete:
            alone = self._searched(self.predictor.suspects, results, {}, 1)
            diagnosis = alone if alone.complete else diagnosis
        if diagnosis.complete or diagnosis.causes:
            return diagnosis
        if most > 1 and not helpers and (causes := self._roughly(own_lines, results)):
            return Diagnosis(causes)
        name, showing = symptoms.named_by_failures(results, self.predictor)
        is_all = name in symptoms.CRASHES and len(showing) == sum(not r.is_right for r in results)
        return Diagnosis((Cause((name,), showing[0]),), complete=is_all) if name else diagnosis

    def _roughly(self, suspects: Sequence[Suspect], results: Sequence[Result]) -> tuple[Cause, ...]:
        """An unknown fault in when a loop stops, or in its policy, leaves its values nearly as they were."""
        if not _iterates(results) or symptoms.is_all_zero(results):
            return ()
        rough = [_rough(result) for result in results]
        if sum(not r.is_right and r.finding.entries is not None for r in rough) < ENOUGH_ROUGHLY:
            return ()
        exact = {result.case.call: result for result in results}
        return tuple(
            Cause(cause.names, exact[cause.result.case.call], seen="That gives very nearly your values.")
            for cause in self._searched(suspects, rough, {}, MOST_MISTAKES).causes
        )

    def _searched(
        self,
        suspects: Sequence[Suspect],
        results: Sequence[Result],
        helpers: Mapping[str, Hypothesis],
        most: int,
    ) -> Diagnosis:
        search = Search(
            self.predictor, suspects, results, tuple(s for given in helpers.values() for s in given)
        )
        found = search.run(most)
        written = [own for own in found.hypotheses if not any(s.is_placeholder for s in own)]
        if found.complete and len(written) < len(found.hypotheses):
            # No starter calls a helper, or works out numbers from what right helpers left.
            is_work = self.calls_helpers or (self.right_helpers and not symptoms.is_all_zero(results))
            if not (written and is_work):
                return Diagnosis(no_work="placeholder", complete=True)
            found = Found(written, True)
        own = found.hypotheses[0]
        causes = [self._cause(search, found, suspect) for suspect in own]
        while not all(causes):
            doubted = [suspect for suspect, cause in zip(own, causes) if cause is None]
            own = without(own, doubted[-1])
            found = Found([own], False)
            causes = [self._cause(search, found, suspect) for suspect in own]
        hypothesis = (*search.given, *own)
        felt = [name for name, given in helpers.items() if self._is_felt(given, search.given, own, results)]
        if not felt and not causes:
            return Diagnosis()
        distinct = {cause.names: cause for cause in reversed(causes) if cause}
        ordered = sorted(distinct.values(), key=lambda cause: cause.result.size)
        return Diagnosis(tuple(ordered), tuple(felt), hypothesis, found.complete)

    def _is_felt(
        self, helper: Hypothesis, given: Hypothesis, own: Hypothesis, results: Sequence[Result]
    ) -> bool:
        """Whether some failure needs this helper's fault, beside the other helpers' or without them."""
        others, fit = tuple(suspect for suspect in given if suspect not in helper), self.predictor.fit
        return any(
            fit((*helper, *rest), *result) == 1 and fit(rest, *result) != 1
            for rest in ((*others, *own), own)
            for result in results
            if not result.is_right
        )

    def _cause(self, search: Search, found: Found, suspect: Suspect) -> Cause | None:
        own, results = found.hypotheses[0], search.results
        shown = search.shown_by(suspect, own)
        if not _is_convincing(search, found, shown) or not search.is_borne_out(suspect, own):
            return None
        rivals = self._rivals(search, found, suspect, shown)
        names = set(rivals)
        if any(names.isdisjoint(s.name for s in other) for other in found.hypotheses):
            return None
        names -= self._far_less_likely(rivals, results)
        in_a_call = {name for name in names if self.predictor.known(name).in_a_call}
        names = in_a_call if self.calls_helpers and in_a_call else names - in_a_call
        if not 0 < len(names) <= MOST_RIVALS:
            return None
        # It is clearest where it acts alone.
        best = min(shown, key=lambda i: (not results[i].finding.has_content, search.fit((suspect,), i) != 1))
        together = (suspect,) if search.fit((suspect,), best) == 1 else own
        in_order = dict.fromkeys(s.name for s in self.predictor.suspects if s.name in names)
        return Cause(tuple(in_order), results[best], (*search.given, *together))

    def _far_less_likely(self, rivals: Mapping[str, Hypothesis], results: Sequence[Result]) -> set[str]:
        """Those that need far more luck than another does, on the runs that both can follow."""
        if len(rivals) < 2:
            return set()
        surprises = {name: self.predictor.surprises(together, results) for name, together in rivals.items()}
        return {
            name
            for name, own in surprises.items()
            for other in surprises.values()
            if sum(own[i] - other[i] for i in own if i in other) > FAR_MORE_SURPRISING
        }

    def _rivals(
        self, search: Search, found: Found, suspect: Suspect, shown: Sequence[int]
    ) -> dict[str, Hypothesis]:
        """The mistakes that would do as well in its place, itself among them."""
        own = found.hypotheses[0]
        allowed = len(search.missed(own))
        rivals = {suspect.name: (*search.given, *own)}
        rest = without(own, suspect)
        for other in (*search.additions(rest, False), *search.additions(rest, True)):
            if other[-1].name in rivals or other[-1].is_placeholder:
                continue
            if search.does_as_well(other, shown, allowed) and search.is_borne_out(other[-1], other):
                rivals[other[-1].name] = (*search.given, *other)
        return rivals


def _iterates(results: Sequence[Result]) -> bool:
    answers = [result.case.answer for result in results]
    return any(answer.slack and any(path[0] == "V" for path in answer.entries) for answer in answers)


def _rough(result: Result) -> Result:
    case, finding = result
    verdict = "correct" if is_near(finding.entries, case.answer.entries) else finding.verdict
    return Result(case, finding._replace(verdict=verdict, is_rough=True))


def _weight(result: Result) -> float:
    """A number of the student's own making is evidence. Many faults give 0, an action or a crash."""
    finding = result.finding
    wrong_numbers = (
        x
        for path, x in (finding.entries or {}).items()
        if type(x) is float and x != result.case.answer.entries.get(path)
    )
    return 1 if any(wrong_numbers) else BY_CHANCE


def _is_convincing(search: Search, found: Found, shown: Sequence[int]) -> bool:
    own, results = found.hypotheses[0], search.results
    evidence = sum(_weight(results[i]) for i in shown)
    reproduced = [results[i] for i in range(len(results)) if search.fit(own, i) == 1]
    is_strong = sum(_weight(results[i]) for i in shown if results[i].finding.has_content) >= ENOUGH_FOR_PART
    if not found.complete:
        missed = search.missed(own)
        return (
            is_strong
            and len(missed) * len(own) <= LEFT_OVER * sum(not result.is_right for result in results)
            and sum(results[i].is_right for i in missed) <= len(shown) // 5
        )
    if (
        any(not s.name for s in search.given)
        and sum(r.finding.has_content for r in results) < len(results) / 4
    ):
        return (
            is_strong  # The crashes may be the unexplained helper's, and much would fit the few results left.
        )
    if not any(results[i].finding.has_content for i in shown):
        # Any bug can crash or loop, so the results must be as predicted on several other cases.
        is_hang = any(results[i].finding.verdict == "timeout" for i in shown)
        others = sum(result.finding.has_content for result in reproduced)
        return bool(shown) and others >= ENOUGH_FOR_PART and not (is_hang and len(own) > 2)
    return evidence >= (ENOUGH if len(own) > 1 else BY_CHANCE)

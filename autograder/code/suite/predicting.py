"""The predictor that simulates mistakes as they are asked about, so that any of them can be combined."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import chain
from typing import Any

from autograder.code.declaring.call_text import call_text
from autograder.code.declaring.course import Course, Function
from autograder.code.declaring.names import recovered, sorted_dicts
from autograder.code.judge.comparing import Finding, Result
from autograder.code.judge.data import Case, EntryPath, Prediction, Suite, pack, unpack
from autograder.code.judge.hidden import grouped
from autograder.code.judge.predictor import (
    Fit,
    Hypothesis,
    Known,
    Sign,
    Suspect,
    Trying,
    best_fit,
    fit_of,
    is_near,
    stored_fit,
)
from autograder.code.suite import helpers
from autograder.code.suite.conditions import conditions
from autograder.code.suite.experiments import Experiments
from autograder.code.suite.formulas import formula
from autograder.code.suite.signs import Signs
from autograder.code.suite.simulation import Forms, Simulator, Unknown
from autograder.sandbox.protocol import CallOutcome
from reference.mistakes.habits import HABITS, PHASES, STOPPING, TIE_BREAKING, TIE_SHARING
from reference.mistakes.variation import reach

USUAL_WORK = 1500  # Sweeps times bytes, in a small case.
QUICK = 3
SHOW_SIGNS = ("number", "values", "weights", "q_table", "policy", "pair")


class Simulated:
    """`stored` are the instructor's wrong solutions, which ran when the suite was built."""

    def __init__(
        self, course: Course, function: Function, stored: Sequence[tuple[Known, Suspect]] = ()
    ) -> None:
        self.course, self.function, self.returns = course, function, function.returns
        self.simulator, self.stored = Simulator(function), stored
        self._habits = [habit for habit in HABITS if any(map(habit.applies_to, function.concerns))]
        self._sorted = cache(lambda call: pack(sorted_dicts(unpack(call))))
        self.carried = lru_cache(256)(self._carried)  # The same objects again, so that predictions are kept.

    @cached_property
    def suspects(self) -> Sequence[Suspect]:
        definition = self.function.algorithm.definition
        whole = [suspect for suspect in self.simulator.suspects if suspect.form]
        if self.function.setting.arrays:  # A form for arrays is offered to every function that has them.
            whole = [suspect for suspect in whole if _acts_in(definition, suspect)]
        phases = [phase for phase in PHASES if phase is not definition and phase in reach(definition)]
        spanning = [
            s for s in whole if not s.is_placeholder and sum(_acts_in(each, s) for each in phases) > 1
        ]
        in_parts = [
            suspect.inside(phase) for phase in phases for suspect in spanning if _acts_in(phase, suspect)
        ]
        return [*whole, *(suspect for _, suspect in self.stored), *in_parts]

    def submissions(self) -> Sequence[Suspect]:
        """All that the audit hands in."""
        return self.simulator.suspects

    def outcome(self, suspect: Suspect, case: Case) -> CallOutcome:
        return self.simulator.outcome_of(suspect, case)

    def known(self, name: str) -> Known:
        for known, suspect in self.stored:
            if suspect.name == name:
                return known
        mistake = self.simulator.mistakes[name]
        return Known(mistake.what, mistake.question, mistake.size, mistake.in_a_call)

    def options(self, forms: Forms, case: Case, every_habit: bool = False) -> Iterator[Prediction]:
        """What these mistakes may give: first as they are, and then with the habits that bear on them."""
        yield self.simulator.predict(forms, case)
        stops_wrongly = any(not STOPPING.isdisjoint(form.replacements) for form in forms)
        for habit in () if self.simulator.is_slow(case) and not every_habit else self._habits:
            if every_habit or (self.function.shape == "policy" if habit in TIE_BREAKING else stops_wrongly):
                yield self.simulator.predict((habit, *forms), case)
        if self._sorted(case.call) != case.call:  # Many students walk a table in sorted order.
            yield self.simulator.predict(forms, case, self._sorted(case.call))

    def fit(self, together: Hypothesis, case: Case, finding: Finding) -> float | None:
        if not all(suspect.form for suspect in together) or not together:
            return stored_fit(together, case, finding)
        if any(suspect.is_costly for suspect in together) and self.effort(case) > QUICK:
            return None
        forms, stops_at = _forms(together), max(suspect.stops_at for suspect in together)
        fits = []
        try:
            plain = self.simulator.predict(forms, case)
            predicted = case.answer.entries if plain.kind == "right" else plain.entries
            options = self.options(forms, case, every_habit=is_near(finding.entries, predicted))
            # Two mistakes together can tie every action, and would pass for a starter's uniform policy.
            if len(forms) == 1 and any(type(x) is tuple and x[1:] for x in (finding.entries or {}).values()):
                options = chain(options, [self.simulator.predict((TIE_SHARING, *forms), case)])
            for option in options:
                fits.append(fit_of(finding, option, case.answer, stops_at))
                if fits[-1] == 1:
                    break
        except Unknown:
            return None
        return best_fit(fits)

    def bears_out(self, together: Hypothesis, suspect: Suspect, results: Sequence[Result], fit: Fit) -> bool:
        return True

    def surprises(self, together: Hypothesis, results: Sequence[Result]) -> Mapping[int, float]:
        return {}

    def ends(self, together: Hypothesis, case: Case) -> bool:
        if not all(suspect.form for suspect in together):
            options = (together[0].stored or {}).get(case.call, ())
        else:
            try:
                options = list(self.options(_forms(together), case, every_habit=True))
            except Unknown:
                return False
        return all(option.kind != "never ends" for option in options)

    def formula(self, together: Hypothesis, case: Case, path: EntryPath) -> str:
        function = self.function
        is_arithmetic = not function.iterates and function.shape not in ("policy", "model", "any")
        if not is_arithmetic or function.algorithm.sampled or not all(s.form and s.name for s in together):
            return ""
        forms = _forms(together)
        text = formula(partial(self.simulator.run, forms), case.call, path)
        if not text:
            return ""
        found = (option.entries.get(path) for option in self.options(forms, case, every_habit=True))
        values = {round(x, 9) if type(x) is float else x for x in found}  # Breaking ties moves later digits.
        return text if len(values) == 1 else ""

    def reproduction(self, together: Hypothesis, case: Case, finding: Finding) -> list[str]:
        return []

    def effort(self, case: Case) -> int:
        return 1 + self.simulator.rounds(case) * len(case.call) // USUAL_WORK

    def suspects_outside(self, names: Sequence[str]) -> Sequence[Suspect]:
        return helpers.outside(self.function, list(map(self.course.function, names)), self.suspects)

    def call(self, case: Case) -> str:
        return call_text(self.function, unpack(case.call))

    def working(self, case: Case) -> Mapping[EntryPath, Sequence[str]]:
        return self.function.algorithm.working(*recovered(unpack(case.call)))

    def conditions(self, case: Case) -> Collection[str]:
        try:
            return list(conditions(dict(zip(self.function.algorithm.roles, unpack(case.call)))))
        except (AttributeError, LookupError, TypeError):  # An author's own strategy may draw another shape.
            return []

    def _carried(self, helper: str, together: Hypothesis) -> Hypothesis:
        return helpers.carried(self.function, self.course.function(helper), together)

    def asking(self, helper: str, ask: Callable[[bytes], CallOutcome]) -> Hypothesis:
        return helpers.asking(self.function, self.course.function(helper), ask)

    def lends(self, helper: str) -> bool:
        return self.course.function(helper).lends is not None

    def lend(self, helper: str, case: Case, question: Sequence[Any]) -> Any:
        answer = self.course.function(helper).lends
        assert answer is not None
        return answer(dict(zip(self.function.parameters, unpack(case.call))), *question)

    def signs(self, results: Sequence[Result], trying: Trying | None, calls_helpers: bool) -> Sequence[Sign]:
        algorithm = self.function.algorithm
        is_ours = any(suspect.form for suspect in self.simulator.suspects)
        if not is_ours or algorithm.loop or algorithm.sampled or algorithm.shape not in SHOW_SIGNS:
            return ()
        try:
            found = list(Experiments(self.simulator, results, trying).signs(calls_helpers)) if trying else []
            return [*found, *Signs(self.simulator, results)]
        except (AttributeError, LookupError, TypeError, ValueError):  # As in `conditions`.
            return ()


def _acts_in(step: Callable[..., Any], suspect: Suspect) -> bool:
    return not reach(step).isdisjoint(suspect.form.replacements)


@lru_cache(4096)
def _forms(together: Hypothesis) -> Forms:
    """Two helpers may bring one mistake, which must not act twice."""
    found: dict[int, Any] = {}
    for form in (suspect.form for suspect in together):
        same = found.get(id(form.replacements))
        if same is not None:
            form = form.inside(*form.parts, *same.parts) if form.parts and same.parts else form.inside()
        found[id(form.replacements)] = form
    return tuple(found.values())


def every_case(suite: Suite, name: str) -> list[Case]:
    hidden = grouped(suite.hidden(name)).values()
    return [*suite.visible(name).cases, *(case for cases in hidden for case in cases)]


def predictor_for(course: Course, name: str, suite: Suite) -> Simulated:
    stored = []
    if section := suite.sections.get(("suspects", name)):
        calls = [case.call for case in every_case(suite, name)]
        for mistake, known, predictions in unpack(section):
            by_call = {call: [prediction] for call, prediction in zip(calls, predictions)}
            stored.append((Known(*known), Suspect(mistake, stored=by_call)))
    function = course.function(name)
    if function.algorithm.loop:
        from autograder.code.replay.predicting import ReplayPredictor

        return ReplayPredictor(course, function, stored)
    return Simulated(course, function, stored)

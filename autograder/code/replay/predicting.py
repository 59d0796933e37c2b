"""Naming a loop's mistakes, by replaying each of them on the steps that the student's code took."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any

from autograder.code.judge.comparing import Finding, Result
from autograder.code.judge.data import Case, EntryPath, Prediction
from autograder.code.judge.predictor import Fit, Hypothesis, Suspect
from autograder.code.judge.reading import WrongShape
from autograder.code.replay import feedback, fitting, storing
from autograder.code.replay.expected import Replay, Tables, read_tables, run_digest
from autograder.code.replay.judging import Choices
from autograder.code.replay.likelihood import has_set_rate, is_likely, surprise
from autograder.code.replay.replaying import versions
from autograder.code.replay.world import PlayedStep, World, steps_of, unfinished
from autograder.code.suite.predicting import Simulated
from autograder.sandbox.protocol import CallOutcome
from reference.chance import Dice, exploring_chances
from reference.dyna import plan
from reference.learning import best_next, q_learning_update
from reference.mistakes import Form
from reference.mistakes.variation import reach

MOST_STORED_RUNS = 20
STEPS_OF_A_SMALL_CASE = 10
# With one action these leave nothing to draw from. Whether that raises, and what, depends on the generator.
LEAVE_AN_ACTION_OUT = ("random-range-off-by-one", "explore-excludes-greedy")
EMPTY_DRAW = ("ValueError", "IndexError", "ZeroDivisionError")


def _forms(together: Hypothesis) -> tuple[Form, ...]:
    return tuple(suspect.form for suspect in together)


class ReplayPredictor(Simulated):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._steps: dict[tuple[bytes, str], list[PlayedStep] | None] = {}
        self._right_runs: dict[bytes, tuple[list[PlayedStep], Choices | None]] = {}
        self._kept: dict[Any, fitting.Possible] = {}
        self._keeps_odds: dict[tuple[tuple[Form, ...], bytes], bool] = {}

    @cached_property
    def suspects(self) -> Sequence[Suspect]:
        """Dyna's planning is often a copy of its real update, with a mistake of its own."""
        whole = [suspect for suspect in self.submissions() if suspect.form]
        steps = reach(q_learning_update) if plan in reach(self.function.algorithm.definition) else set()
        return [
            *whole,
            *(each.inside(plan) for each in whole if not steps.isdisjoint(each.form.replacements)),
        ]

    def submissions(self) -> Sequence[Suspect]:
        return [
            each for each in self.simulator.suspects if not each.form or self._can_show(each.form, each.name)
        ]

    def _can_show(self, form: Form, name: str) -> bool:
        """Whether the loop's runs and conventions leave room for this mistake to be told from right work."""
        loop = self.function.algorithm.loop
        if loop.epsilon != "constant" and exploring_chances in form.replacements:
            # Any rate is right here. An action that is left out shows in a long episode of full exploring.
            return bool(name in LEAVE_AN_ACTION_OUT and loop.actions and loop.revisits)
        # Only the long runs have values below a sentinel, and they have one action, with no other to pick.
        return math.isinf(form.shows_below) or best_next in form.replacements

    def outcome(self, suspect: Suspect, case: Case) -> CallOutcome:
        if suspect.form is None:
            return super().outcome(suspect, case)
        return fitting.played(Replay(*case.answer.replay), [suspect.form], Dice(case.call.hex()))

    def _run_in(self, case: Case, outcome: CallOutcome) -> tuple[list[PlayedStep], Tables] | None:
        replay = Replay(*case.answer.replay)
        match outcome.value:
            case (str(record), result):
                if (case.call, record) not in self._steps:
                    self._steps[case.call, record] = steps_of(World(*replay.world), record)
                try:
                    steps = self._steps[case.call, record]
                    return (steps, read_tables(replay.tables, result)) if steps is not None else None
                except WrongShape:
                    return None
        return None

    def fit(self, together: Hypothesis, case: Case, finding: Finding) -> float | None:
        is_right, forms, replay = finding.verdict == "correct", _forms(together), Replay(*case.answer.replay)
        if not together:
            return float(is_right)
        if finding.outcome.status == "raised":
            if fitting.can_raise(replay, forms, finding.outcome.error):
                return 1.0
            is_left_with_none = len(World(*replay.world).actions) == 1 and any(
                suspect.name in LEAVE_AN_ACTION_OUT for suspect in together
            )
            return None if is_left_with_none and finding.outcome.error in EMPTY_DRAW else 0.0
        if is_right and finding.outcome.value is None:  # The question is only whether they change anything.
            return self.fit(together, case, finding._replace(outcome=fitting.played(replay, (), Dice(0))))
        run = self._run_in(case, finding.outcome)
        if run is None:
            return 0.0
        try:
            if replay.odds:
                return self._fit_of_exploring(forms, case, run[0], is_right)
            if replay.bounds:
                fit = fitting.fit_of_bounds(replay, forms, *run)
            else:
                fit = fitting.fit_of_updates(self._possible(forms, case, run[0]), *run)
        except fitting.CANNOT_FOLLOW:  # With these mistakes the code would not have got so far.
            return 0.0
        steps, got = run
        shows_work = any(got.values()) if replay.tables else bool(steps)
        # Doing nothing gives a table of zeros too, so that is evidence of no mistake.
        return None if fit == 1 and not is_right and not shows_work else fit

    def _possible(self, forms: tuple[Form, ...], case: Case, steps: Sequence[PlayedStep]) -> fitting.Possible:
        """Kept for single mistakes, since an audit meets the same few records again and again."""
        key = forms, case.call, tuple(steps)
        found = self._kept.get(key) or fitting.Possible(Replay(*case.answer.replay), forms, steps)
        if len(forms) == 1:
            self._kept[key] = found
        return found

    def _fit_of_exploring(
        self, forms: tuple[Form, ...], case: Case, steps: Sequence[PlayedStep], is_right: bool
    ) -> float | None:
        """These runs are long, so they are replayed only for a mistake that changes the odds."""
        replay = Replay(*case.answer.replay)
        if not steps:
            return None
        if case.call not in self._right_runs:
            world = World(*replay.world)
            right_steps = steps_of(world, fitting.played(replay, (), Dice(0)).value[0]) or []
            self._right_runs[case.call] = right_steps, fitting.opening_odds(replay, (), right_steps)
        if (forms, case.call) not in self._keeps_odds:
            right_steps, right_odds = self._right_runs[case.call]
            self._keeps_odds[forms, case.call] = (
                fitting.opening_odds(replay, forms, right_steps) == right_odds
            )
        if self._keeps_odds[forms, case.call] and (is_right or not unfinished(World(*replay.world), steps)):
            return float(is_right)
        return fitting.fit_of_choices(replay, forms, steps)

    def bears_out(self, together: Hypothesis, suspect: Suspect, results: Sequence[Result], fit: Fit) -> bool:
        """A mistake that shows in no table has only the choices to speak for it, so all of them must."""
        rest = tuple(each for each in together if each is not suspect)
        places = sorted(range(len(results)), key=lambda i: self.effort(results[i].case))
        if any(
            not results[i].is_right and fit(i) == 1 and self._needs_more(rest, results[i]) for i in places
        ):
            return True
        if any(fit(i) not in (1, None) for i in places):
            return False
        forms = _forms(together)
        return is_likely(run for i in places if fit(i) == 1 for run in self._choices(forms, results[i]))

    def surprises(self, together: Hypothesis, results: Sequence[Result]) -> Mapping[int, float]:
        forms = _forms(together)
        return {
            i: surprise(choices)
            for i, result in enumerate(results)
            for replay, _, choices in self._choices(forms, result)
            if has_set_rate(replay)
        }

    def _needs_more(self, together: Hypothesis, result: Result) -> bool:
        """Whether these mistakes could not have ended as this run did, even given its choices."""
        replay, run = Replay(*result.case.answer.replay), self._run_in(result.case, result.finding.outcome)
        if run is None or unfinished(World(*replay.world), run[0]):
            return self.fit(together, *result) != 1
        try:
            if replay.bounds:
                return fitting.fit_of_bounds(replay, _forms(together), *run) == 0
            return not replay.odds and not any(
                True for _ in self._odds_along(_forms(together), result.case, *run)
            )
        except fitting.CANNOT_FOLLOW:
            return True

    def _choices(
        self, forms: tuple[Form, ...], result: Result
    ) -> Iterator[tuple[Replay, Sequence[PlayedStep], Choices]]:
        """What these mistakes knew before each of a run's choices, if that can be worked out."""
        replay, run = Replay(*result.case.answer.replay), self._run_in(result.case, result.finding.outcome)
        if run is None or replay.bounds:
            return
        with suppress(fitting.CANNOT_FOLLOW):
            if replay.odds:
                yield replay, run[0], fitting.sampled(replay, forms, run[0], 0)[1]
            elif choices := next(filter(None, self._odds_along(forms, result.case, *run)), None):
                yield replay, run[0], choices

    def _odds_along(
        self, forms: tuple[Form, ...], case: Case, steps: Sequence[PlayedStep], got: Tables
    ) -> Iterator[Choices | None]:
        return fitting.ending_with(self._possible(forms, case, steps), steps, got)

    def reproduction(self, together: Hypothesis, case: Case, finding: Finding) -> list[str]:
        """The first update that these mistakes make differently."""
        replay, run = Replay(*case.answer.replay), self._run_in(case, finding.outcome)
        if (
            run is None
            or not run[0]
            or replay.odds
            or replay.bounds
            or len(run[0]) > storing.LONGEST_WORKED_RUN
        ):
            return []
        try:
            theirs = fitting.updates_giving(replay, _forms(together), *run)
        except fitting.CANNOT_FOLLOW:
            return []
        rights = [result[2] for result in replay.results.get(finding.outcome.value[0], ())]
        if not theirs or not any(rights):
            return []
        first = max(fitting.first_difference(theirs, right) for right in rights)
        if first >= len(theirs):
            return []
        return [
            "The first update that it changes is",
            f"    {feedback.update_line(theirs[first])}",
            "and it ends with your numbers.",
        ]

    def options(self, forms: Sequence[Form], case: Case, every_habit: bool = False) -> Iterator[Prediction]:
        """For the kit: a digest of all that they can do in a short run. Nothing, where that is too much."""
        replay = Replay(*case.answer.replay)
        is_short = fitting.length(replay) <= storing.LONGEST_WORKED_RUN
        if not replay.results or not is_short or len(replay.results) > MOST_STORED_RUNS:
            return
        digests = set()
        for definition in versions(replay, forms):
            runs = list(islice(storing.every_run(replay, definition), 4 * MOST_STORED_RUNS + 1))
            if len(runs) > 4 * MOST_STORED_RUNS:
                return
            for run in runs:
                digests.add(run if isinstance(run, str) else run_digest(*run))
        errors = sorted(digest for digest in digests if isinstance(digest, str))
        yield from (Prediction("raises", error=error) for error in errors)
        right = {
            run_digest(record, result[0]) for record in replay.results for result in replay.results[record]
        }
        if digests == right:
            yield Prediction("right")
        else:
            yield Prediction("returns", {(digest,): 1.0 for digest in sorted(digests - set(errors))})

    def effort(self, case: Case) -> int:
        replay = Replay(*case.answer.replay)
        ways = max(map(len, replay.results.values()), default=1)
        updates: int = 1 + (replay.arguments.get("planning_steps", 0) // 2 if replay.bounds else 0)
        return 1 + ways * fitting.length(replay) * updates // STEPS_OF_A_SMALL_CASE

    def ends(self, together: Hypothesis, case: Case) -> bool:
        return True

    def formula(self, together: Hypothesis, case: Case, path: EntryPath) -> str:
        return ""

    def working(self, case: Case) -> Mapping[EntryPath, Sequence[str]]:
        return {}

    def conditions(self, case: Case) -> Collection[str]:
        replay = Replay(*case.answer.replay)
        world = World(*replay.world)
        holds = {
            "there is only one action": len(world.actions) == 1,
            "there is only one episode": len(world.episodes) == 1 and len(world.moves) > 1,
            "no episode is truncated": all(ending == "terminated" for _, _, ending in world.episodes),
            "epsilon is 0": replay.arguments.get("epsilon") == 0,
        }
        return [condition for condition, is_true in holds.items() if is_true]

    def _carried(self, helper: str, together: Hypothesis) -> Hypothesis:
        """Loops are built on the same steps as single updates, so a helper's mistake acts here too."""
        steps = reach(self.function.algorithm.definition)
        acts_here = all(
            suspect.form and not steps.isdisjoint(suspect.form.replacements) for suspect in together
        )
        return together if acts_here else ()

    def asking(self, helper: str, ask: Any) -> Hypothesis:
        return ()

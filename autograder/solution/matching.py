"""Settling what one function is, by running the solution on what might describe it."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, permutations, takewhile

from autograder.authoring.code import Function, Theme
from autograder.code.calling.results import unpaired
from autograder.code.judge.comparing import Result, examine, examine_all
from autograder.code.judge.data import STRICT, Case, unpack
from autograder.code.judge.plain import flattened
from autograder.sandbox.protocol import CallOutcome
from autograder.solution import probing
from autograder.solution.accounting import with_accounts
from autograder.solution.blaming import blamed
from autograder.solution.clues import code_of, iterates, parameter_clues, weighs_chances
from autograder.solution.declared import compiled
from autograder.solution.doubting import is_only_for_ours
from autograder.solution.entry import EXACT, IGNORED, OWN_ALGORITHM, BadEntry, Declared
from autograder.solution.guessing import CAP
from autograder.solution.hints import BY_NAME, default_number, hint
from autograder.solution.loops import lenient_choices
from autograder.solution.notation import LEFT_OUT, UNKNOWN
from autograder.solution.observing import Observed, Settled, observe, parts_of, with_results
from autograder.solution.own import RANDOM, DoesNotRun, SometimesMisfits, quick_turns, settle_own
from autograder.solution.probing import BROAD, FIRST, QUICK, attempt
from autograder.solution.proposals import GuessSearch, suggested
from autograder.solution.running import SolutionRunner
from autograder.solution.slots import context_of
from autograder.solution.source import SolutionFile
from autograder.solution.uses import Clues
from autograder.solution.variants import Variant

MOST_PROPOSALS, MOST_OWN_PROPOSALS, MOST_RIVALS, MOST_NEAR = 1500, 300, 30, 8
CONFIRMING_TURNS, MOST_TURNS, MOST_OWN_CALLS = 300_000, 1_500_000, 3000
_AT_ONCE = 12
_CASES: dict[object, list[Case]] = {}
_NOT_AMOUNTS = re.compile(r"zero\[|states|actions|terminal")
_NARROWER = {"discount": "0.5..0.95", "step_size": "0.05..0.95", "epsilon": "0.05..0.95"}


def _narrowed(declared: Declared) -> Declared:
    """For a solution that is right but for a rate of exactly 0 or 1, by which it may divide."""
    return declared.rewritten(lambda _, text: f"{text} in {_NARROWER[text]}" if text in _NARROWER else text)


def _is_of_costs(text: str) -> bool:
    """Such a course means to take the least."""
    words = text.lower()
    return bool(re.search(r"minimi[sz]|cost.to.go", words)) or words.count("cost") > words.count("reward")


def _judged(declared: Declared) -> int:
    return len(declared.results()) + len(declared.changes)


class Matcher:
    def __init__(
        self, source: SolutionFile, runner: SolutionRunner, name: str, earlier: dict[str, str]
    ) -> None:
        self.source, self.runner, self.name = source, runner, name
        self.search = GuessSearch(source, name, context_of(source, name, earlier))
        function = source.function(name)
        doc = ast.get_docstring(function) if function else None
        is_said = re.search(r"in.place|mutat|modif|overwrit", doc or "", re.I)
        self.in_place = "." in name or bool(is_said or re.search(r"in.place", source.preamble, re.I))
        self.minimises = _is_of_costs(source.text + source.notes)
        self.near: list[Declared] = []  # Its results have the shape of an algorithm's, but not the numbers.
        self.failure = ""  # What went wrong with the likeliest proposal.

    def cases(self, declared: Declared, function: Function, themes: Sequence[Theme]) -> list[Case]:
        """Proposals that differ only in their shapes share their cases."""
        ranges = [
            text for _, text in declared.lines() if re.search(r" in |^episode|sparse|^next_features\[i", text)
        ]
        algorithm = function.algorithm
        key = (
            algorithm.definition,
            function.kind_of_case,
            repr(
                (
                    declared.fixed,
                    declared.named,
                    declared.ties,
                    declared.large_numbers,
                    ranges,
                    algorithm.loop,
                )
            ),
            len(themes),
        )
        if key not in _CASES:
            _CASES[key] = probing.probes(function, themes)
        return _CASES[key]

    def results(self, declared: Declared, themes: Sequence[Theme], until_wrong: bool = False) -> list[Result]:
        function = compiled(declared)
        cases, results = self.cases(declared, function, themes), list[Result]()
        while some := cases[len(results) : len(results) + _AT_ONCE // 2]:
            attempts = [attempt(function, unpack(case.call), CONFIRMING_TURNS) for case in some]
            results += examine_all(function.shape, self.runner.run(self.name, attempts), some, STRICT)
            wrong = [result.finding.verdict for result in results if not result.is_right]
            if wrong.count("timeout") > 1 or (wrong and until_wrong):
                break
        return results

    def is_right(self, declared: Declared, themes: Sequence[Theme] = BROAD) -> bool:
        results = self.results(declared, themes, until_wrong=True)
        return bool(results) and all(result.passes for result in results)

    def _runnable(self) -> Iterator[tuple[Declared, Variant, Function, Case, Observed]]:
        known = self.search.known()
        if weighs_chances(self.source, self.name):  # Its likeliest result might pass for a greedy choice.
            known = (proposal for proposal in known if proposal[1].algorithm.loop)
        turns = quick_turns(self.runner, self.name)
        proposals, started = islice(known, MOST_PROPOSALS), self.runner.turns
        while (some := list(islice(proposals, _AT_ONCE))) and self.runner.turns - started < MOST_TURNS:
            ready = []
            for declared, variant in some:
                with suppress(BadEntry):
                    function = compiled(declared, variant, trying=True)
                    ready += [(declared, variant, function, c) for c in self.cases(declared, function, FIRST)]
            attempts = [attempt(function, unpack(case.call), turns) for _, _, function, case in ready]
            for proposal, outcome in zip(ready, self.runner.run(self.name, attempts)):
                if outcome.status == "returned":
                    yield *proposal, Observed(*outcome.value)
                self.failure = self.failure or outcome.detail

    def _readings(self) -> Iterator[tuple[Declared, Variant, bool]]:
        """Each way to take a result for an algorithm's, and whether it is right on the first case."""
        for declared, variant, function, case, seen in self._runnable():
            parts = parts_of(self.runner, function, unpack(case.call), seen)
            parts.sort(key=lambda part: part.changed != self.in_place)
            for chosen in permutations(parts[:8], len(variant.results)):
                values = tuple(unpaired(part.value) for part in chosen)
                value = values if values[1:] else values[0]
                if function.algorithm.loop:
                    value = seen.record, value if function.algorithm.loop.tables else None
                finding = examine(function.shape, CallOutcome("returned", value), case.answer, STRICT)
                extra = (
                    0 if function.algorithm.loop else len(finding.entries or ()) - len(case.answer.entries)
                )
                if finding.verdict == "correct" or (finding.verdict == "wrong_answer" and extra <= 2):
                    reading = with_results(declared, seen.result, chosen, variant.results)
                    yield reading, variant, finding.verdict == "correct"

    def _strictest(self, declared: Declared) -> Declared | None:
        """Of a loop: with no more leniencies than the solution itself needs."""
        loose = (declared._replace(accepts=words) for words in lenient_choices(declared.algorithm))
        if (right := next(filter(self.is_right, loose), None)) is None:
            return None
        for word in right.accepts:
            stricter = right._replace(accepts=[other for other in right.accepts if other != word])
            right = stricter if self.is_right(stricter) else right
        return with_accounts(right, self._first_result(right), lambda each: self.is_right(each, QUICK))

    def _first_result(self, declared: Declared) -> object:
        function = compiled(declared, trying=True)
        outcome = observe(self.runner, function, unpack(self.cases(declared, function, FIRST)[0].call))
        return Observed(*outcome.value).result if outcome.status == "returned" else None

    def _is_cut_short(self, declared: Declared) -> bool:
        """It sweeps as often as it is told, and reaches the limit only because that is many times."""
        counts = {clues.name for clues in parameter_clues(self.source, self.name) if clues.is_whole}
        is_told = any(declared.arguments.get(name) in (LEFT_OUT, CAP) for name in counts)
        return is_told and "tolerance" in declared.fixed and not iterates(self.source, self.name)

    def _hides_a_term(self, declared: Declared) -> bool:
        """Zeros added to a table, or one number added before an argmax, would pass for any argument."""
        unhinted = self.search.unhinted(declared)
        for place, text, clues in self.search.lines_with_clues(declared):
            if (place, text) not in unhinted or text == LEFT_OUT:
                continue
            if _NOT_AMOUNTS.match(text) and any(each.is_in_arithmetic for each in clues.with_items()):
                return True
            with suppress(BadEntry):  # The algorithm cannot do without its role.
                if clues.is_in_arithmetic and self.is_right(declared.with_line(place, "0.75"), QUICK):
                    return True
        return False

    def _confirmed(self, reading: Declared, variant: Variant, starts_right: bool) -> Declared | None:
        if variant.has_environment:
            right = self._strictest(reading)
            if right and "decaying-epsilon" in right.accepts:  # A decay of 0 may switch the schedule off.
                steady = reading.rewritten(
                    lambda name, text: "0.0" if "decay" in name and text == "1.0" else text
                )
                other = self._strictest(steady) if steady != reading else None
                return other if other and "decaying-epsilon" not in other.accepts else right
            return right
        if not starts_right or self._is_cut_short(reading) or not self.is_right(reading, QUICK):
            return None
        options = [reading] if variant.algorithm.loop else [reading, _narrowed(reading)]
        return next(filter(self.is_right, options), None)

    def _known(self) -> Declared | None:
        for reading, variant, starts_right in self._readings():
            if starts_right and self._hides_a_term(reading):
                continue
            if right := self._confirmed(reading, variant, starts_right):
                return right
            is_suggested = suggested(variant.family, self.source, self.name) < 2 or self.minimises
            if starts_right or is_suggested or _judged(reading) > 1 or variant.has_environment:
                self.near.append(reading)
            if variant.has_environment and len(self.near) > 3 * MOST_NEAR:
                break
        return None

    def _nearly(self, candidates: Sequence[Declared]) -> Settled | None:
        closest = None
        for declared in candidates[:MOST_NEAR]:
            results = self.results(declared, BROAD)
            if 10 * sum(result.finding.verdict == "exception" for result in results) > len(results):
                continue  # An instructor's code does not crash so often, so these are not its shapes.
            if not any(
                x
                for each in results
                for x in flattened(each.finding.outcome.value).values()
                if type(x) is float
            ):
                continue  # Nor does it give nothing but zeros.
            wrong = sum(not result.is_right for result in results)
            differs = (
                f"{self.name} is nearly {declared.algorithm}, but differs on {wrong} of {len(results)} cases."
            )
            unlikeness = suggested(declared.algorithm, self.source, self.name)
            if unlikeness > 0 and self.search.unhinted(declared):
                continue
            is_a_choice = compiled(declared).shape in ("policy", "action", "pair")  # Often right by luck.
            is_likely = wrong < len(results) / (2 if is_a_choice else 1) or unlikeness == 0
            if is_likely and (mistakes := probing.mistakes_made(compiled(declared), results)):
                if "min-instead-of-max" in mistakes and self.minimises:
                    with suppress(BadEntry, DoesNotRun):
                        return self.as_own(declared)
                made = " Or ".join(f"{name}: {what}" for name, what in mistakes.items())
                return Settled(declared, f"{differs} It may have a known mistake, {made}")
            if closest is None and 4 * wrong < len(results) and not (declared.fixed and unlikeness == 2):
                closest = Settled(declared, f"{differs} No mistake that we know explains that, so check it.")
        return closest

    def as_own(self, declared: Declared) -> Settled:
        """With the shapes that one of our algorithms confirmed."""
        shapes = declared._replace(algorithm=OWN_ALGORITHM, fixed={}, returns=IGNORED, changes={})
        shapes = shapes._replace(assumes=self.search.stated.relations(shapes))
        return settle_own(self.runner, shapes, self.in_place)

    def _own(self, is_wanted: Callable[[Declared], bool] = lambda declared: True) -> Settled | None:
        failed: dict[frozenset[str], set[str]] = {}  # For some arguments, the shapes with which they fail.

        def shapes(declared: Declared, names: frozenset[str]) -> str:
            return repr([declared.arguments.get(name) for name in sorted(names)])

        fresh = (
            declared
            for declared in filter(is_wanted, self.search.own())
            if not any(shapes(declared, names) in seen for names, seen in failed.items())
        )
        proposals = islice(fresh, MOST_OWN_PROPOSALS)
        started = self.runner.calls
        for declared in takewhile(lambda _: self.runner.calls - started < MOST_OWN_CALLS, proposals):
            try:
                return settle_own(self.runner, declared, self.in_place, "always")
            except SometimesMisfits:
                return self._better_than(declared, islice(proposals, MOST_RIVALS))
            except (BadEntry, DoesNotRun) as error:
                self.failure = self.failure or str(error)
                if names := frozenset(blamed(self.source.function(self.name), str(error))):
                    failed.setdefault(names, set()).add(shapes(declared, names))
        return None

    def _better_than(self, misfit: Declared, rivals: Iterable[Declared]) -> Settled | None:
        for declared in rivals:
            with suppress(BadEntry, DoesNotRun):
                return settle_own(self.runner, declared, self.in_place, "always")
        with suppress(DoesNotRun):
            return settle_own(self.runner, misfit, self.in_place)
        return None

    def _gives_more(self, declared: Declared) -> bool:
        """Whether it returns something beside our algorithm's result, that every right solution must too."""
        algorithm, function = compiled(declared).algorithm, self.source.function(self.name)
        if algorithm.iterates or algorithm.loop or function is None:
            return False
        if declared.returns != IGNORED:
            return not isinstance(declared.returns, str) and len(declared.results()) < len(declared.returns)
        returned = [node.value for node in ast.walk(function) if isinstance(node, ast.Return) and node.value]
        tables = "|".join(declared.changes)
        return any(
            not re.match(rf"(float\()?(self\.)?({tables}|None|self)\b", ast.unparse(x)) for x in returned
        )

    def _changes_its_result(self, declared: Declared, clues: Clues) -> bool:
        value = default_number(clues)
        if declared.arguments.get(clues.name) != LEFT_OUT or value is None or hint("quiet", clues) == BY_NAME:
            return False
        if hint("tolerance", clues) == BY_NAME and 0 < value < 0.01:
            return False  # It only guards against rounding.
        other = not value if isinstance(value, bool) else value + (2 if isinstance(value, int) else 0.5)
        changed = declared.with_line(("arguments", clues.name), repr(other))
        return not self.is_right(changed, QUICK)

    def _with_its_options(self, right: Declared) -> Settled | None:
        """If it is one of ours only while an argument keeps its default, students could ignore that one."""
        algorithm = compiled(right).algorithm
        if algorithm.iterates or algorithm.loop:
            return None
        parameters = parameter_clues(self.source, self.name)
        options = [clues.name for clues in parameters if self._changes_its_result(right, clues)]
        confirmed = {
            (place, text) for place, text in right.lines() if text != LEFT_OUT and not is_only_for_ours(text)
        }

        def is_wanted(declared: Declared) -> bool:
            passes_all = all(declared.arguments[name] != LEFT_OUT for name in options)
            return passes_all and confirmed <= set(declared.lines())

        return self._own(is_wanted) if options else None

    def _with_likely_results(self, declared: Declared) -> Declared:
        """From its text, since it could not be run."""
        code, function = code_of(self.source, self.name), self.source.function(self.name)
        gives = any(isinstance(node, ast.Return) and node.value for node in ast.walk(function or ast.Pass()))
        written = [
            name
            for name in (*declared.holding, *declared.arguments)
            if re.search(rf"(self\.{name}(\[.*\])?|\b{name}\[.*\]) [-+*/]?= ", code)
        ]
        changes = dict.fromkeys(written if self.in_place or not gives else (), EXACT)
        return declared._replace(returns=EXACT if gives or not changes else IGNORED, changes=changes)

    def settle(self) -> Settled:
        if right := self._known():
            # A part that is left unjudged may be one that the solution gets wrong.
            fuller = [
                each
                for each in self.near
                if each.arguments == right.arguments and _judged(each) > _judged(right)
            ]
            whole = self._own() if self._gives_more(right) else self._with_its_options(right)
            return self._nearly(fuller) or (whole if whole and not whole.doubt else Settled(right))
        if settled := self._nearly(self.near) or self._own():
            return settled
        unsure = self._with_likely_results(self.search.unsure())
        if self.search.has_environment:
            return Settled(unsure._replace(algorithm=UNKNOWN), doubt=RANDOM)
        if any(text == UNKNOWN for _, text in unsure.lines()):
            return Settled(unsure, doubt="takes an argument whose role and shape we could not confirm")
        why = f" ({self.failure.strip().splitlines()[-1]})" if self.failure.strip() else ""
        return Settled(unsure._replace(returns=UNKNOWN), doubt=f"gave no result that we could judge{why}")

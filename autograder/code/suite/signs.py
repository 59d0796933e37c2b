"""What a function's failures have in common, where no mistake that we know reproduces them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from autograder.code.judge.comparing import Result
from autograder.code.judge.data import unpack
from autograder.code.judge.predictor import Sign
from autograder.code.judge.symptoms import ENOUGH_CASES, NEARLY_ALL, is_all_zero, is_right_in
from autograder.code.suite.simulation import Simulator
from reference import planning
from reference.mistakes.habits import sweep_in_place
from reference.mistakes.variation import reach
from reference.types import Table, Values

ENOUGH_FAILURES = 5
MOST_SWEEPS = 300
FLOORS = ("max-starts-at-zero", "max-with-old-value", "values-floored-at-zero", "next-max-floored-at-zero")
OVERLAP = 3 / 4  # Of the cases that a mistake fails or the student does, the share that both must.


class Signs:
    def __init__(self, simulator: Simulator, results: Sequence[Result]) -> None:
        self.simulator, self.function, self.results = simulator, simulator.function, results
        self.failures = [result for result in results if not result.is_right]

    def __iter__(self) -> Iterator[Sign]:
        """The first that holds is the most exact."""
        for find in (self._stopped_early, self._unchosen_policy, self._never_negative, self._floored):
            if self.failures and (sign := find()):
                yield sign
                return

    def _given(self, result: Result) -> dict[str, Any]:
        return dict(zip(self.function.algorithm.roles, unpack(result.case.call)))

    def _nearly_all(self, holds: Callable[[Result], bool]) -> Result | None:
        """The first failure of which this holds, if it does of nearly all."""
        found, spare = [], (1 - NEARLY_ALL) * len(self.failures)
        for result in self.failures:
            if result.finding.entries and holds(result):
                found.append(result)
            elif (spare := spare - 1) < 0:
                return None
        return found[0] if len(found) >= ENOUGH_CASES else None

    def _stopped_early(self) -> Sign | None:
        steps = reach(self.function.algorithm.definition)
        if planning.policy_iteration in steps:
            if shown := self._nearly_all(self._is_an_earlier_round):
                return Sign(
                    ("stops-too-early",), shown, "Your values are those of a policy that is not yet best."
                )
        elif planning.settle in steps and (shown := self._nearly_all(self._is_an_earlier_sweep)):
            return Sign(("stops-too-early",), shown, "Your values are those of a sweep on the way.")
        return None

    def _is_an_earlier_sweep(self, result: Result) -> bool:
        given = self._given(result)
        P, theirs = dict(sorted(given["model"].items(), key=self._place)), _values(result, given["model"])
        update = planning.policy_backup(given["policy"]) if "policy" in given else planning.backup
        return _has_wrong_values(result) and any(
            all(abs(V[s] - theirs[s]) < 1e-9 for s in P)
            for sweep in (planning.sweep, sweep_in_place)
            for V in islice(_sweeps(P, given["discount"], sweep, update), MOST_SWEEPS)
        )

    def _place(self, item: tuple[Any, Any]) -> Any:
        """Arrays are walked by number, and a dict as it comes."""
        return item[0] if self.function.setting.arrays else 0

    def _is_an_earlier_round(self, result: Result) -> bool:
        """Whether its values are some policy's, and it returns that policy or the next."""
        given, entries = self._given(result), result.finding.entries or {}
        P, room = given["model"], 2 * given["tolerance"] + 1e-6
        V = _values(result, P)
        rows = {s: planning.q_row(P, V, s, given["discount"]) for s in P if P[s]}
        chosen = {s: rows[s].get(next(iter(entries.get(("policy", s), ())), None)) for s in rows}
        if None in chosen.values() or not all(
            any(abs(q - V[s]) <= room for q in rows[s].values()) for s in rows
        ):
            return False
        return any(
            all(abs(chosen[s] - worth[s]) <= room for s in rows)
            for worth in (V, {s: max(row.values()) for s, row in rows.items()})
        ) and any(max(rows[s].values()) > V[s] + room for s in rows)

    def _unchosen_policy(self) -> Sign | None:
        if self.function.shape != "pair" or not is_right_in("V", self.results):
            return None
        shown = self._nearly_all(lambda result: True)
        return Sign(("policy-not-greedy",), shown, "Your values are right in every case.") if shown else None

    def _never_negative(self) -> Sign | None:
        if self.function.shape not in ("values", "pair") or is_all_zero(self.results):
            return None
        floored, negative = [], 0
        for result in self.results:
            entries, right = result.finding.entries or {}, result.case.answer.entries
            if any(type(x) is float and x < 0 for x in entries.values()):
                return None
            below = [path for path, x in right.items() if type(x) is float and x < 0 and path in entries]
            negative += bool(below)
            if any(entries[path] == 0 for path in below):
                floored.append(result)
        known = {suspect.name for suspect in self.simulator.suspects}
        names = tuple(name for name in FLOORS if name in known)
        if not names or len(floored) < max(ENOUGH_FAILURES, negative / 2):
            return None
        return Sign(names, floored[0], "Where a value should be negative yours is 0, and none is ever lower.")

    def _floored(self) -> Sign | None:
        """A crash or an action says little, but where it happens can. A maximum's start acts in few cases."""
        if self.function.shape != "policy" and any(result.finding.entries for result in self.failures):
            return None
        quick = [result for result in self.results if not self.simulator.is_slow(result.case)]
        failing = {i for i, result in enumerate(quick) if not result.is_right}
        if min(len(failing), len(quick) - len(failing)) < ENOUGH_FAILURES:
            return None
        both: dict[str, set[int]] = {}
        for suspect in self.simulator.suspects:
            if suspect.name in FLOORS:
                acting = {i for i, r in enumerate(quick) if not self.simulator.passes(suspect, r.case)}
                if len(acting & failing) >= OVERLAP * len(acting | failing):
                    both.setdefault(suspect.name, acting & failing)
        if not both:
            return None
        shown = quick[min(next(iter(both.values())))]
        return Sign(tuple(both), shown, "Your code fails on the cases where that would matter.")


def _values(result: Result, P: Table) -> Values:
    return {s: (result.finding.entries or {}).get(("V", s), 0.0) for s in P}


def _has_wrong_values(result: Result) -> bool:
    return not is_right_in("V", [result])


def _sweeps(P: Table, gamma: float, sweep: Any, update: planning.Update) -> Iterator[Values]:
    V = planning.zeros(P)
    while True:
        yield (V := sweep(P, V, gamma, update))

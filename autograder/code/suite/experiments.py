"""Finding what a function ignores, by changing one thing in a case and calling it again.

That needs no prediction of its results, so it names a mistake however many others stand beside it.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from autograder.code.judge.comparing import Result, examine
from autograder.code.judge.data import STRICT, Case, Entries, pack, unpack
from autograder.code.judge.predictor import Sign, Trying
from autograder.code.suite.simulation import Simulator

# How many cases must stay as they were, although the right result changes. An action often would by chance.
ENOUGH_NUMBERS, ENOUGH_POLICIES = 5, 12
MOST_TRIES = 16
BONUS = 50  # Enough to win any maximum.

InputChange = Callable[[Any], Any]
ALL, LATER, EARLIER = slice(None), slice(1, None), slice(-1)


def _outcomes_changed(which: slice, change: Callable[[Any, Any, Any, Any], Any]) -> InputChange:
    def changed(P: Any, s: Any, a: Any) -> list[Any]:
        outcomes = list(P[s][a])
        outcomes[which] = [change(P, s, a, outcome) for outcome in outcomes[which]]
        return outcomes

    return lambda P: {s: {a: changed(P, s, a) for a in P[s]} for s in P}


def _paid_more(P: Any, s: Any, a: Any, outcome: Any) -> Any:
    p, s2, r, done = outcome
    return p, s2, r + BONUS * (1 + list(P[s]).index(a)), done


def _unpaid(P: Any, s: Any, a: Any, outcome: Any) -> Any:
    p, s2, _, done = outcome
    return p, s2, 0.0, done


def _led_elsewhere(P: Any, s: Any, a: Any, outcome: Any) -> Any:
    p, s2, r, _ = outcome
    states = list(P)
    s2 = states[states.index(s2) - 1]
    return p, s2, r, not P[s2]


def _reweighted(P: Any) -> Any:
    def changed(outcomes: Any) -> list[Any]:
        rarest = min(range(len(outcomes)), key=lambda i: outcomes[i][0])
        return [(p / 8 + 7 / 8 * (i == rarest), *rest) for i, (p, *rest) in enumerate(outcomes)]

    return {s: {a: changed(P[s][a]) for a in P[s]} for s in P}


def _reversed_values(V: Any) -> Any:
    return {s: -BONUS * x for s, x in V.items()}


def _is_same(one: Entries | None, other: Entries | None) -> bool:
    if one is None or other is None or one.keys() != other.keys():
        return False
    return all(
        math.isclose(x, other[path], abs_tol=1e-12)
        if type(x) is type(other[path]) is float
        else x == other[path]
        for path, x in one.items()
    )


class Experiments:
    def __init__(self, simulator: Simulator, results: Sequence[Result], trying: Trying) -> None:
        self.simulator, self.trying = simulator, trying
        self.roles, self.shape = simulator.function.algorithm.roles, simulator.function.shape
        # The largest first: in a case of two states, much is ignored by chance.
        self.results = [result for result in reversed(results) if self._is_telling(result)]
        self.has_hung = self.has_responded = False  # The second is to the latest change.

    def _is_telling(self, result: Result) -> bool:
        """Many faults leave most entries at 0, and at gamma 1 a changed problem may have no answer."""
        numbers = [x for x in (result.finding.entries or {}).values() if type(x) is float]
        gamma = dict(zip(self.roles, unpack(result.case.call))).get("discount", 0.5)
        if not result.finding.entries or not all(map(math.isfinite, numbers)):
            return False
        is_mostly_zeros = 2 * numbers.count(0) > len(numbers)
        return not is_mostly_zeros and 0 < gamma < 1 and not self.simulator.is_slow(result.case)

    def _varied(
        self, role: str, change: Callable[[Any, dict[str, Any]], Any]
    ) -> Iterator[tuple[Result, Case]]:
        """Only where the change alters the right result."""
        for result in self.results if role in self.roles else ():
            case, given = result.case, dict(zip(self.roles, unpack(result.case.call)))
            call = pack(tuple((given | {role: change(given[role], given)}).values()))
            right = examine(self.shape, self.simulator.outcome((), call), case.answer, STRICT)
            if right.verdict == "wrong_answer":
                yield result, case._replace(call=call)

    def ignored(self, role: str, change: Callable[[Any, dict[str, Any]], Any]) -> Result | None:
        """A failure, if the function never responds to the change."""
        needed, unmoved = ENOUGH_POLICIES if self.shape == "policy" else ENOUGH_NUMBERS, []
        self.has_responded = False
        for result, case in () if self.has_hung else islice(self._varied(role, change), MOST_TRIES):
            finding = examine(self.shape, self.trying(case), case.answer, STRICT)
            self.has_hung = finding.stops
            if not _is_same(finding.entries, result.finding.entries):
                self.has_responded = finding.entries is not None
                return None
            unmoved.append(result)
        failures = [result for result in unmoved if not result.is_right]
        return failures[-1] if failures and len(unmoved) >= needed else None

    def _in_the_model(self, change: InputChange) -> Result | None:
        return self.ignored("model", lambda P, _: change(P))

    def signs(self, calls_helpers: bool) -> Iterator[Sign]:
        no_reward = self._in_the_model(_outcomes_changed(ALL, _paid_more))
        no_future = self._in_the_model(_outcomes_changed(ALL, _led_elsewhere))
        if no_reward and no_future:  # It ignores so much that no one mistake is to blame.
            return
        if no_reward and not self._in_the_model(_outcomes_changed(ALL, _unpaid)):
            return  # It reads the rewards, in some way of its own.
        if no_reward:
            name = "greedy-ignores-reward" if self.shape == "policy" else "reward-omitted"
            yield _sign(no_reward, "the rewards", name)
        elif not no_future:
            yield from self._of_outcomes()
        if self.shape == "values" and (shown := self.ignored("policy", _other_actions)):
            yield _sign(shown, "the policy", "policy-ignored")
        if shown := self.ignored("step_size", lambda alpha, _: alpha / 2):
            yield _sign(shown, "alpha", "hard-coded-alpha")
        if self.shape == "policy" and (shown := self.ignored("values", lambda V, _: _reversed_values(V))):
            yield _sign(shown, "the values", "given-values-ignored")
        elif not no_future and (shown := self.ignored("discount", lambda gamma, _: gamma / 4)):
            names = ["gamma-not-forwarded" if calls_helpers else "hard-coded-gamma", "discount-omitted"]
            yield _sign(shown, "gamma", *names, *(() if "model" in self.roles else ["future-omitted"]))

    def _of_outcomes(self) -> Iterator[Sign]:
        for which, kept, whole in (
            (LATER, "first", "first-outcome-only"),
            (EARLIER, "last", "last-outcome-wins"),
        ):
            if shown := self._in_the_model(_outcomes_changed(which, _paid_more)):
                if self._in_the_model(_outcomes_changed(which, _led_elsewhere)):
                    yield _sign(shown, f"every outcome but the {kept}", whole)
                    return
                names = [f"{kept}-outcome-reward"] + ([] if self.has_responded else [whole])
                yield _sign(shown, f"the reward of every outcome but the {kept}", *names)
                if not self.has_responded:
                    return
                break
        if shown := self._in_the_model(_reweighted):
            yield _sign(shown, "the probabilities", "uniform-outcomes-assumed")


def _other_actions(policy: Any, given: dict[str, Any]) -> Any:
    actions = {s: list(row) for s, row in given["model"].items()}
    return {s: actions[s][actions[s].index(a) - 1] if a in actions[s] else a for s, a in policy.items()}


def _sign(result: Result, changed: str, *names: str) -> Sign:
    return Sign(names, result, f"When we change {changed}, your result stays the same.")

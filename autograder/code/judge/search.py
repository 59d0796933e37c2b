"""The fewest mistakes, up to three, that together reproduce a student's results.

There are too many triples to try. But each mistake is silent on some small cases, so one that is really
there reproduces those cases by itself, and the search builds on the few that reproduce most.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from autograder.code.judge.comparing import Result
from autograder.code.judge.predictor import Hypothesis, Predictor, Suspect

MOST_MISTAKES = 3
KEPT_AT_EACH_STEP = 3
SCREENING_CASES = 7
LISTED_NAMES, LISTED_FORMS = 8, 4  # So many mistakes, and forms of each, are tried on all the cases.
MOST_BROKEN = 3  # Cases that a further mistake may stop explaining, as when it meets a third.
SLOW = 8
MOST_EFFORT = 12_000  # Counted, not timed, so that the same code always gets the same mark.


class Found(NamedTuple):
    """Explanations of one size that are as good as each other. None of them holds what was given."""

    hypotheses: Sequence[Hypothesis]
    complete: bool


class Search:
    """`given` is taken to be there already, as a helper's mistakes are. `results` has the smallest first."""

    def __init__(
        self,
        predictor: Predictor,
        suspects: Sequence[Suspect],
        results: Sequence[Result],
        given: Hypothesis = (),
    ) -> None:
        self.predictor, self.results, self.given = predictor, results, given
        self._fits: dict[tuple[frozenset[Suspect], int], float | None] = {}
        self.suspects, self._spent = suspects, 0
        self._efforts = [predictor.effort(result.case) for result in results]
        self._quick_first = sorted(range(len(results)), key=self._efforts.__getitem__)
        self._order = sorted(self._quick_first, key=lambda i: (self._is_slow(i), results[i].is_right))

    def _is_slow(self, i: int) -> bool:
        return self._efforts[i] > SLOW

    def fit(self, own: Hypothesis, i: int) -> float | None:
        key = frozenset(own), i
        if key not in self._fits:
            self._spent += self._efforts[i]
            self._fits[key] = self.predictor.fit((*self.given, *own), *self.results[i])
        return self._fits[key]

    def misses(self, own: Hypothesis, i: int) -> bool:
        return self.fit(own, i) not in (1, None)

    def missed(self, own: Hypothesis) -> list[int]:
        return [i for i in self._quick_first if self.misses(own, i)]

    def is_complete(self, own: Hypothesis) -> bool:
        for place, i in enumerate(self._order):
            if self.misses(own, i):
                if not self._is_slow(i):  # It will probably rule out the next one too.
                    self._order.insert(0, self._order.pop(place))
                return False
        return True

    def does_as_well(self, other: Hypothesis, shown: Sequence[int], allowed: int) -> bool:
        """Whether it reproduces all of `shown`, and misses at most `allowed` results. Slow ones come last."""
        needed = set(shown)
        for i in sorted(self._quick_first, key=lambda i: (self._is_slow(i), i not in needed)):
            allowed -= self.misses(other, i)
            if allowed < 0 or (i in needed and self.fit(other, i) != 1):
                return False
        return True

    def shown_by(self, suspect: Suspect, own: Hypothesis) -> list[int]:
        """The failures that are reproduced with this suspect, and not without it."""
        rest = without(own, suspect)
        failures = (i for i, result in enumerate(self.results) if not result.is_right)
        return [i for i in failures if self.fit(own, i) == 1 and self.fit(rest, i) != 1]

    def is_borne_out(self, suspect: Suspect, own: Hypothesis) -> bool:
        return self.predictor.bears_out(
            (*self.given, *own), suspect, self.results, lambda i: self.fit(own, i)
        )

    def additions(self, own: Hypothesis, in_one_part: bool) -> Iterator[Hypothesis]:
        """A stored result says nothing of what a mistake does beside another."""
        others = (*self.given, *own)
        if any(suspect.form is None for suspect in others):
            return
        for suspect in self.suspects:
            stands_alone = suspect.form is None or suspect.is_placeholder
            if suspect.in_one_part == in_one_part and suspect not in others and not (stands_alone and others):
                yield (*own, suspect)

    def run(self, most: int = MOST_MISTAKES) -> Found:
        if self.given and self.is_complete(()):
            return Found([()], True)
        best: Hypothesis = ()
        promising = [best]
        for size in range(1, most + 1):
            for in_one_part in (False, True):
                if found := self._complete(h for own in promising for h in self.additions(own, in_one_part)):
                    return Found(found, True)
            if not any(suspect.form for suspect in self.suspects):
                break
            if size == 2 and (found := self._complete(self._pairs())):
                return Found(found, True)
            if most == 1:
                break
            promising = self._improvements(promising)
            best = min([best, *promising], key=lambda own: len(self.missed(own)))
        return Found([best], False)

    def _affordable(self, hypotheses: Iterable[Hypothesis]) -> Iterator[Hypothesis]:
        return (own for own in hypotheses if self._spent < MOST_EFFORT)

    def _complete(self, hypotheses: Iterable[Hypothesis]) -> list[Hypothesis]:
        def is_shown(own: Hypothesis) -> bool:
            return all(self.shown_by(suspect, own) and self.is_borne_out(suspect, own) for suspect in own)

        found = [own for own in self._affordable(hypotheses) if self.is_complete(own) and is_shown(own)]
        # One that never ends fits any wrong answer without reproducing it.
        reproduced = {own: sum(self.fit(own, i) == 1 for i in self._order) for own in found}
        found = [own for own in found if 2 * reproduced[own] >= max(reproduced.values())]
        return [own for own in found if not any(suspect.in_one_part for suspect in own)] or found

    def _pairs(self) -> Iterator[Hypothesis]:
        """Two mistakes that act on every case hide each other, so all pairs of such are tried."""
        failures = [
            i for i, result in enumerate(self.results) if result.finding.has_content and not result.is_right
        ]
        passes = [i for i, result in enumerate(self.results) if result.is_right][:SCREENING_CASES]
        if len(failures) < SCREENING_CASES:
            return iter(())
        # Mistakes hardly ever cancel, so each of the two is silent wherever the student is right.
        singles = [
            own[0] for own in self.additions((), False) if not any(self.misses(own, i) for i in passes)
        ]
        acting = [
            suspect
            for suspect in singles
            if suspect.form and not suspect.is_placeholder and self._acts(suspect, failures[:SCREENING_CASES])
        ]
        return ((a, b) for a, b in combinations(acting, 2) if a.name != b.name)

    def _acts(self, suspect: Suspect, cases: Sequence[int]) -> bool:
        """Whether it changes most of these cases."""
        silent = (self.predictor.fit((suspect,), *self.results[i].as_if_right()) == 1 for i in cases)
        return sum(silent) <= len(cases) // 2

    def _improvements(self, promising: Sequence[Hypothesis]) -> list[Hypothesis]:
        """The best extensions, with different names so that one mistake's forms do not crowd out the rest."""
        scores: dict[Hypothesis, float] = {}
        for own in promising:
            missed = self.missed(own)
            quick = [i for i in missed if not self._is_slow(i)] or missed[:2]
            screening = quick[:: max(1, len(quick) // SCREENING_CASES)][:SCREENING_CASES]
            for more in self._affordable(self._shortlist(own, screening)):
                if (score := self._score(more, own, missed, screening)) is not None:
                    scores[more] = score
        chosen: dict[frozenset[str], Hypothesis] = {}
        for own in sorted(scores, key=lambda own: -scores[own]):
            chosen.setdefault(frozenset(suspect.name for suspect in own), own)
        return list(chosen.values())[:KEPT_AT_EACH_STEP]

    def _shortlist(self, own: Hypothesis, screening: Sequence[int]) -> list[Hypothesis]:
        """The extensions that do best on a few of the cases that `own` misses."""
        extended = (*self.additions(own, False), *self.additions(own, True))
        worth = {
            more: sum(self._worth(more, i) for i in screening)
            for more in self._affordable(extended)
            if not more[-1].is_placeholder and any(self._gains(more, own, i) for i in screening)
        }
        by_name: dict[str, list[Hypothesis]] = {}
        for more in sorted(worth, key=lambda more: -worth[more]):
            by_name.setdefault(more[-1].name, []).append(more)
        return [more for forms in list(by_name.values())[:LISTED_NAMES] for more in forms[:LISTED_FORMS]]

    def _worth(self, own: Hypothesis, i: int) -> float:
        fit = self.fit(own, i)
        return 0.5 if fit is None else fit

    def _gains(self, more: Hypothesis, own: Hypothesis, i: int) -> bool:
        """Never ending fits any result, and is the slowest thing to simulate, so it is no lead to follow."""
        if self._worth(more, i) <= self._worth(own, i):
            return False
        together = (*self.given, *more)
        if self.fit(more, i) is not None or any(suspect.is_costly for suspect in together):
            return True
        return self.predictor.ends(together, self.results[i].case)

    def _score(
        self, more: Hypothesis, own: Hypothesis, missed: Sequence[int], screening: Sequence[int]
    ) -> float | None:
        """None unless it is better than `own`."""
        cases, broken = [i for i in self._quick_first if not self._is_slow(i) or i in screening], 0
        for i in cases:
            broken += i not in missed and self.misses(more, i)
            if broken > MOST_BROKEN:
                return None
        score = sum(self._worth(more, i) for i in cases)
        return score if score > sum(self._worth(own, i) for i in cases) else None


def without(own: Hypothesis, suspect: Suspect) -> Hypothesis:
    return tuple(other for other in own if other is not suspect)

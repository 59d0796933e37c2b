"""The visible cases: the examples, and small probes that expose each known mistake and tell it from the rest.

They come from a fixed, public seed, so they are the same in every assignment and say nothing of its secret.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from autograder.code.declaring.call_text import call_text
from autograder.code.declaring.course import Function
from autograder.code.declaring.names import named, numbered
from autograder.code.declaring.themes import EDGES, ORDINARY, SLOW_PROBES, Theme
from autograder.code.judge.comparing import reading_size
from autograder.code.judge.data import Advice, Case, Prediction, Visible, pack
from autograder.code.judge.predictor import Suspect
from autograder.code.suite.candidates import audit_cases, drawn, small_themes
from autograder.code.suite.cases import applicable, make_case
from autograder.code.suite.simulation import Simulator
from reference.mistakes.catalogue import MISTAKES

POOL, RARE_POOL, LARGE_POOL = 90, 200, 60
VARIED = 12  # Kept whatever they show, so that each of several mistakes has cases to itself.
SHOWINGS = 3  # Each form fails this many probes, so that no single coincidence can name it.
PASSES = 3  # A crash or a loop is named only beside this many cases that pass.
MOST_HANGS = 12  # Simulating one is slow, so the search for such a form's passes soon gives up.
CALL_SECONDS, LONG_CALL_SECONDS = 1.0, 8.0


def _gist(prediction: Prediction) -> str:
    entries = {path: f"{x:.4g}" if type(x) is float else x for path, x in prediction.entries.items()}
    return f"{prediction.kind} {prediction.error} {entries}"


class _Choice:
    """Keeps a case if it meets a need, and tries on it only the suspects that still have one."""

    def __init__(self, simulator: Simulator) -> None:
        known = [suspect for suspect in simulator.suspects if not suspect.form or suspect.form.picks_cases]
        self.simulator, self.suspects = simulator, [*known, *simulator.mutants]
        self.cases: list[Case] = []
        self.showings = 1 if simulator.function.algorithm.sampled else SHOWINGS  # Such calls are costly.
        self.shown, self.passed = Counter[Suspect](), Counter[Suspect]()
        self.hangs = Counter[Suspect]()
        self.crashing: set[Suspect] = set()
        self.hanging: dict[str, Suspect] = {}  # One for each mistake is enough to order the cases by.
        self.themes: dict[Suspect, set[str]] = defaultdict(set)
        self.alike = [known]  # Groups of different mistakes that no chosen case tells apart.

    def _wants_failure(self, suspect: Suspect) -> bool:
        return self.shown[suspect] < (1 if suspect in self.simulator.mutants else self.showings)

    def _wants_pass(self, suspect: Suspect) -> bool:
        return suspect in self.crashing and self.passed[suspect] < PASSES and self.hangs[suspect] < MOST_HANGS

    def needy(self) -> list[Suspect]:
        return [s for s in self.suspects if self._wants_failure(s) or self._wants_pass(s)]

    def unseen(self) -> list[Suspect]:
        return [s for s in self.suspects if s.form and not self.shown[s]]

    def unproven(self) -> list[Suspect]:
        """The forms that have never failed, or that could not be named for want of cases that pass."""
        return [s for s in self.suspects if s.form and (not self.shown[s] or self._wants_pass(s))]

    def offer(self, case: Case, suspects: Iterable[Suspect], keep: bool = False) -> None:
        found = {suspect: self.simulator.predict_alone(suspect, case) for suspect in suspects}
        self.hangs.update(suspect for suspect in found if found[suspect].kind == "never ends")
        groups: list[list[Suspect]] = []
        for group in self.alike:
            parts = defaultdict(list)
            for suspect in group:
                parts[_gist(found[suspect]) if found.keys() >= set(group) else ""].append(suspect)
            groups += parts.values()
        is_wanted = any(
            self._wants_pass(suspect) if prediction.kind == "right" else self._wants_failure(suspect)
            for suspect, prediction in found.items()
        )
        if not (keep or is_wanted or _confusions(groups) < _confusions(self.alike)):
            return
        self.cases.append(case)
        self.alike = [group for group in groups if len({suspect.name for suspect in group}) > 1]
        for suspect, prediction in found.items():
            (self.passed if prediction.kind == "right" else self.shown)[suspect] += 1
            if prediction.kind in ("raises", "never ends") and suspect.form:
                self.crashing.add(suspect)
            if prediction.kind == "never ends":
                self.hanging.setdefault(suspect.name, suspect)
            if prediction.kind != "right":
                self.themes[suspect].add(case.theme)

    def offer_to_all(self, case: Case, keep: bool = False) -> None:
        confused = (suspect for group in self.alike for suspect in group)
        self.offer(case, dict.fromkeys([*self.needy(), *confused]), keep)

    def take_on_the_missed(self) -> None:
        """Forms that pick no cases, since those of our own courses catch them anyway. These may not."""
        others = [suspect for suspect in self.simulator.suspects if suspect not in self.suspects]
        self.suspects += [s for s in others if all(self.simulator.passes(s, case) for case in self.cases)]

    def risk(self, case: Case) -> int:
        """A function stops at its first timeout, so the cases on which few mistakes can hang go first."""
        predict = self.simulator.predict_alone
        return sum(predict(suspect, case).kind == "never ends" for suspect in self.hanging.values())


def _confusions(groups: Iterable[Sequence[Suspect]]) -> int:
    return sum(a.name != b.name for group in groups for a in group for b in group)


def _lifelike(function: Function) -> list[Case]:
    """Like the hidden cases in size, numbers and names, so that a bug of no known kind shows here too."""
    special = [theme for theme in EDGES if theme.needs or theme.numbers == "large"]
    themes = applicable(function, [ORDINARY] * 4 + special)
    return [] if function.algorithm.sampled else list(drawn(function, themes, function.setting.namings[::-1]))


def _rare_themes(function: Function) -> Iterator[Theme]:
    """For a longer search. Code that assumes numbered actions passes only where it has them."""
    may_be_numbered = "model" in function.algorithm.roles and numbered in function.setting.small_namings
    for turn, theme in enumerate(small_themes(function, RARE_POOL)):
        yield theme._replace(numbered=True) if may_be_numbered and turn % 2 else theme
    yield from applicable(function, [theme for theme in EDGES if theme.numbers == "very negative"]) * 40


def _large_cases(function: Function) -> Iterator[Case]:
    """Draws follow a function's name and shapes, and no test of ours has seen an instructor's.

    So those are offered every case on which the audit could find a form wrong.
    """
    if function.revision:
        return audit_cases(function)
    themes = applicable(function, [ORDINARY] * LARGE_POOL)
    return drawn(function, themes, function.setting.small_namings, "large")


def _advice(function: Function) -> Advice | None:
    if function.algorithm.tied_routes is None:
        return None
    tied = named(function.in_setting(function.algorithm.tied_routes), numbered)
    cycling, call = MISTAKES["tie-cycling"], call_text(function, tied)
    text = f"This costs no marks, but the call below never ends.\n{call}\n{cycling.advice}"
    return Advice(pack(tied), cycling.name, text)


def as_visible(function: Function, cases: Sequence[Case]) -> Visible:
    seconds = LONG_CALL_SECONDS if function.iterates or function.algorithm.sampled else CALL_SECONDS
    return Visible(function.shape, cases, seconds, _advice(function), function.rests_on)


def build_visible(simulator: Simulator) -> tuple[Visible, dict[Suspect, set[str]]]:
    """With the suspects that its cases expose, and the themes of the cases that do."""
    function, namings, choice = (
        simulator.function,
        simulator.function.setting.small_namings,
        _Choice(simulator),
    )
    for example in function.examples:
        choice.offer_to_all(make_case(example, function.answer(example), namings[0]), keep=True)
    pool = list({case.call: case for case in drawn(function, small_themes(function, POOL), namings)}.values())
    varied = [] if function.algorithm.sampled else pool[:VARIED]
    for case in sorted(pool, key=lambda case: reading_size(case.call, case.theme)):
        choice.offer_to_all(case, keep=case in varied)
    small = len(choice.cases)
    slow = drawn(function, applicable(function, SLOW_PROBES), namings[:1])
    for case in (*slow, *_lifelike(function)):
        choice.offer(case, choice.needy(), keep=True)
    large, choice.cases = choice.cases[small:], choice.cases[:small]
    rare = drawn(function, _rare_themes(function), namings, "rare")
    while wanting := choice.unproven():
        if (found := next(rare, None)) is None:
            break
        choice.offer(found, wanting)
    choice.cases = sorted(choice.cases, key=choice.risk) + large
    # A few forms need a case as large as the hidden ones, where a seed could let them through.
    if function.revision:
        choice.take_on_the_missed()
    for case in _large_cases(function):
        if not (unseen := choice.unseen()):
            break
        choice.offer(case, unseen)
    return as_visible(function, choice.cases), dict(choice.themes)

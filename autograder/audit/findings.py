"""What an audit found, and its table."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from autograder.assignment import Assignment
from autograder.audit.mistakes import Attempt, try_mistakes, try_mutants
from autograder.audit.right import Tried, try_styles
from autograder.audit.sheets import WrittenAudit, audit_sheets
from autograder.base.text import plain
from autograder.code.judge.credit import percent
from autograder.code.judge.prices import Prices
from autograder.code.suite import load_suite
from autograder.report.summary import points
from reference.mistakes.catalogue import MISTAKES

SAFE_MARGIN = 20


class Audit(NamedTuple):
    attempts: list[Attempt]
    styles: list[Tried]
    advice: list[str]
    prices: Prices
    written: WrittenAudit | None = None
    mutants: Mapping[str, bool] = {}  # Whether each is caught. One that is not may well be right.
    naming: bool = True
    is_frozen: bool = False  # An earlier build fixed the cases, and the tolerance has not been loosened.

    @property
    def beyond_the_cases(self) -> list[str]:
        """A later mdpgrade knows mistakes that released cases miss. No edit can mend that."""
        return self.survivors if self.is_frozen and set(self.survivors) <= MISTAKES.keys() else []

    @property
    def survivors(self) -> list[str]:
        free = [f"a blank {part}" for part in self.written.free] if self.written else []
        return [*dict.fromkeys(attempt.mistake for attempt in self.attempts if not attempt.caught), *free]

    @property
    def passed(self) -> bool:
        return self.survivors == self.beyond_the_cases and not any(style.failed for style in self.styles)

    def table(self) -> str:
        tried = dict.fromkeys(attempt.mistake for attempt in self.attempts)
        known = [
            *(name for name in MISTAKES if name in tried),
            *(name for name in tried if name not in MISTAKES),
        ]
        tables = [
            _columns(
                ["Known mistake", "Caught", "Named", "Functions", "Costs"],
                [
                    *map(self._mistake_row, known),
                    *([name, "advice", "yes", "1", "nothing"] for name in self.advice),
                ],
            ),
            _columns(
                ["Mutant that no case tells from the solution"],
                [[name] for name, is_caught in self.mutants.items() if not is_caught],
            ),
            _columns(
                ["Mistake in written work", "Changes the answer of", "Hidden by the numbers of"],
                self._written_rows(),
            ),
            _columns(
                ["Right style", "Score", "Margin to the time limit", ""], list(map(_style_row, self.styles))
            ),
        ]
        return plain("\n\n".join([*filter(None, tables), self.summary()]))

    def _mistake_row(self, name: str) -> list[str]:
        attempts = [attempt for attempt in self.attempts if attempt.mistake == name]
        missed, unnamed = [a for a in attempts if not a.caught], [a for a in attempts if not a.named]
        caught = "yes" if all(a.seen for a in attempts) else "only when hidden"
        return [
            name,
            f"NO, in {_places(missed)}" if missed else caught,
            f"not in {_places(unnamed)}" if unnamed else "yes",
            str(len({attempt.where for attempt in attempts})),
            self._price(attempts),
        ]

    def _price(self, attempts: Sequence[Attempt]) -> str:
        """The price, and where the judge charged another, as it does for a form that shows no work."""
        priced = [attempt for attempt in attempts if attempt.size != "placeholder"]
        if not priced:
            return "100% (no work)"
        cost = self.prices.cost(priced[0].mistake, priced[0].size)
        text = f"{percent(cost)} ({priced[0].size.replace('-', ' ')})"
        charged = sorted({1 - attempt.kept for attempt in attempts if attempt.seen} | {cost})
        if len(charged) == 1 or self.prices.all_or_nothing:
            return text
        return f"{text}; its forms, {percent(charged[0])} to {percent(charged[-1])}"

    def _written_rows(self) -> list[list[str]]:
        exposed, masked = (self.written.exposed, self.written.masked) if self.written else ({}, {})
        return [
            [name, *(", ".join(parts.get(name, "-")) for parts in (exposed, masked))]
            for name in exposed | masked
        ]

    def summary(self) -> str:
        known = {attempt.mistake for attempt in self.attempts}
        named = known - {attempt.mistake for attempt in self.attempts if not attempt.named}
        right = sum(not style.failed for style in self.styles)
        lines = []
        if known:
            caught = len(known - set(self.survivors))
            how_named = f", and {len(named)} named" if self.naming else ""
            lines.append(f"{caught} of {len(known)} known mistakes in code are caught{how_named}.")
        if self.mutants:
            caught = sum(self.mutants.values())
            lines.append(f"{caught} of {len(self.mutants)} mutants of your solution are caught.")
        if self.written:
            possible = self.written.exposed | self.written.masked
            lines.append(
                f"{len(self.written.exposed)} of {len(possible)} known mistakes in written work change an "
                "answer."
            )
        lines.append(f"{right} of {len(self.styles)} right submissions get full marks.")
        if self.beyond_the_cases:
            lines.append(
                f"The cases stay as an earlier build drew them, and miss {', '.join(self.beyond_the_cases)}. "
                "For next term, `mdpgrade new DIR --from` this assignment draws new ones."
            )
        elif self.survivors:
            lines.append(
                f"Wrong work loses nothing: {', '.join(self.survivors)}. Is the tolerance too loose?"
            )
        if self.written and self.written.key.failed:
            lines.append("The key loses marks. Are two names of states or actions too alike to read apart?")
        elif right < len(self.styles):
            lines.append("Right work loses marks. Is the tolerance too tight, or a limit too low?")
        return "\n".join(lines)


def _places(attempts: Iterable[Attempt]) -> str:
    return ", ".join(dict.fromkeys(attempt.where for attempt in attempts))


def _style_row(style: Tried) -> list[str]:
    margin = f"{style.margin:.0f}x" if style.margin else ""
    if style.margin and style.margin < SAFE_MARGIN:
        margin += f" (under {SAFE_MARGIN}x)"
    failures = f"FAILS {', '.join(style.failed)}" if style.failed else ""
    return [style.name, f"{points(style.score)} / {points(style.points)}", margin, failures]


def _columns(heading: list[str], rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(heading, *rows)]
    return (
        "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in (heading, *rows)) if rows else ""
    )


def audit(assignment: Assignment, naming: bool = True) -> Audit:
    """Naming takes most of the time and has no part in `passed`, so a build leaves it out."""
    suite = load_suite(assignment)
    advice = [tip.name for name in assignment.functions if (tip := suite.visible(name).advice)]
    written = audit_sheets(assignment) if assignment.sheets else None
    styles = try_styles(assignment) + ([written.key] if written else [])
    return Audit(
        try_mistakes(assignment, suite, naming),
        styles,
        advice,
        assignment.prices,
        written,
        try_mutants(assignment, suite),
        naming,
        is_frozen=len(suite.lineage) > 1 and assignment.tolerance <= Assignment._field_defaults["tolerance"],
    )

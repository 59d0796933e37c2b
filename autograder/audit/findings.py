"""What an audit found, and its table."""

from fractions import Fraction
from typing import NamedTuple

from autograder.assignment import Assignment
from autograder.audit.mistakes import Attempt, try_mistakes
from autograder.audit.right import Style, try_styles
from autograder.report.summary import points
from autograder.suite import load_suite
from autograder.text import plain
from reference.mistakes import MISTAKES

SAFE_MARGIN = 20


class Audit(NamedTuple):
    attempts: list[Attempt]
    styles: list[Style]
    advice: list[str]
    total: Fraction

    @property
    def survivors(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if not attempt.lost]

    @property
    def false_failures(self) -> list[Style]:
        return [style for style in self.styles if style.failed]

    @property
    def passed(self) -> bool:
        return not self.survivors and not self.false_failures

    def table(self) -> str:
        names = [name for name in MISTAKES if any(attempt.mistake == name for attempt in self.attempts)]
        mistakes = [self._mistake_row(name) for name in names] + [
            [name, "advice", "yes", "", points(self.total)] for name in self.advice
        ]
        styles = [
            [style.name, f"{points(style.score)} / {points(style.points)}", _margin(style), _failure(style)]
            for style in self.styles
        ]
        heading = ["Known mistake", "Caught", "Named", "Places", f"Best score of {points(self.total)}"]
        tables = [
            _columns([heading, *mistakes]),
            _columns([["Right style", "Score", "Margin to the time limit", ""], *styles]),
        ]
        return plain("\n\n".join([*tables, self.summary()]))

    def _mistake_row(self, name: str) -> list[str]:
        attempts = [attempt for attempt in self.attempts if attempt.mistake == name]
        missed = [attempt for attempt in attempts if not attempt.lost]
        caught = (
            f"NO, in {_places(missed)}"
            if missed
            else "yes"
            if all(a.seen for a in attempts)
            else "only when hidden"
        )
        unnamed = [attempt for attempt in attempts if not attempt.named]
        least = min(
            sum((a.lost for a in attempts if a.form == form), Fraction(0))
            for form in {a.form for a in attempts}
        )
        named = f"not in {_places(unnamed)}" if unnamed else "yes"
        return [
            name,
            caught,
            named,
            str(len({attempt.where for attempt in attempts})),
            points(self.total - least),
        ]

    def summary(self) -> str:
        known, survived = (
            {attempt.mistake for attempt in group} for group in (self.attempts, self.survivors)
        )
        unnamed = {attempt.mistake for attempt in self.attempts if not attempt.named}
        lines = [
            f"{len(known - survived)} of {len(known)} known mistakes are caught, and {len(known - unnamed)} "
            "named.",
            f"{len(self.styles) - len(self.false_failures)} of {len(self.styles)} right styles get full "
            "marks.",
        ]
        if self.survivors:
            lines.append(f"These get full marks: {', '.join(sorted(survived))}. Is the tolerance too loose?")
        if self.false_failures:
            lines.append("Right work loses marks. Is the tolerance too tight, or a limit too low?")
        return "\n".join(lines)


def _places(attempts: list[Attempt]) -> str:
    return ", ".join(dict.fromkeys(attempt.where for attempt in attempts))


def _margin(style: Style) -> str:
    if style.margin is None:
        return ""
    return f"{style.margin:.0f}x" + (f" (under {SAFE_MARGIN}x)" if style.margin < SAFE_MARGIN else "")


def _failure(style: Style) -> str:
    return f"FAILS {', '.join(style.failed)}" if style.failed else ""


def _columns(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def audit(assignment: Assignment) -> Audit:
    suite = load_suite(assignment)
    advice = [tip.name for name in assignment.functions if (tip := suite.visible(name).advice)]
    total = sum(assignment.functions.values(), Fraction(0))
    return Audit(try_mistakes(assignment, suite), try_styles(assignment), advice, total)

"""What the class as a whole got wrong. Counts are of students, so a group of three counts three times."""

import hashlib
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from autograder.regrade.gradebook import Mark
from autograder.regrade.records import Finding, Record

_BINS = 10
_NOT_FAILURES = ("correct", "info", "needs_staff", "missing")


@dataclass
class Question:
    points: float = 0
    passed: int = 0
    partial: int = 0
    blank: int = 0
    earned: float = 0
    mistakes: Counter[str] = field(default_factory=Counter)


@dataclass
class Group:
    """Those who made one mistake, or gave one wrong output."""

    marks: list[Mark] = field(default_factory=list)
    questions: dict[str, None] = field(default_factory=dict)
    example: tuple[str, int] = ("", 0)  # A submission, and which of its findings.
    clarity: tuple[bool, int, int] = (False, -1000, 0)

    @property
    def students(self) -> int:
        return sum(len(mark.students) for mark in self.marks)

    def add(self, mark: Mark, index: int, finding: Finding) -> None:
        if not self.marks or self.marks[-1] is not mark:
            self.marks.append(mark)
        self.questions[finding.question] = None
        # The best example is worked out in numbers, for this mistake alone.
        clarity = (finding.visible, -len(finding.mistakes), min(finding.feedback.count("\n"), 8))
        if clarity > self.clarity:
            self.example, self.clarity = (mark.submission, index), clarity


class Bin(NamedTuple):
    low: float
    high: float
    students: int


class Overview:
    def __init__(self) -> None:
        self.marks: list[Mark] = []
        self.staff_points = 0.0
        self.scores: list[float] = []
        self.questions: dict[str, Question] = defaultdict(Question)
        self.mistakes: dict[str, Group] = defaultdict(Group)
        self.unexplained: dict[tuple[str, str, str], Group] = defaultdict(Group)

    def add(self, mark: Mark, record: Record) -> None:
        self.marks.append(mark)
        self.staff_points = max(self.staff_points, record.staff_points)
        students = len(mark.students)
        if mark.score is None or not students:
            return
        self.scores += [mark.score] * students
        findings: dict[str, list[tuple[int, Finding]]] = defaultdict(list)
        for index, finding in enumerate(record.findings):
            findings[finding.question].append((index, finding))
        for name, (score, points) in record.marks.items():
            question, found = self.questions[name], findings[name]
            blank = not score and any(finding.verdict == "missing" for _, finding in found)
            question.points = max(question.points, points)
            question.earned += score * students
            question.passed += students * (score >= points)
            question.partial += students * (0 < score < points)
            question.blank += students * blank
            named = {mistake for _, finding in found for mistake in finding.mistakes}
            question.mistakes.update(dict.fromkeys(sorted(named), students))
            for index, finding in found:
                for mistake in finding.mistakes:
                    self.mistakes[mistake].add(mark, index, finding)
            if score < points and not named and not blank:
                self._add_unexplained(mark, found)

    def _add_unexplained(self, mark: Mark, found: Sequence[tuple[int, Finding]]) -> None:
        failures = [(index, finding) for index, finding in found if finding.verdict not in _NOT_FAILURES]
        if failures:
            index, first = max(failures, key=lambda pair: pair[1].points > 0)
            outputs = [finding.fingerprint for _, finding in failures if finding.fingerprint] or [
                first.feedback
            ]
            same = hashlib.sha256(repr(outputs).encode()).hexdigest()[:16]
            self.unexplained[first.question, first.verdict, same].add(mark, index, first)

    @property
    def points(self) -> dict[str, float]:
        return {name: question.points for name, question in self.questions.items()}

    @property
    def total(self) -> float:
        return round(sum(self.points.values()), 6)

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores or [0])

    @property
    def median(self) -> float:
        return statistics.median(self.scores or [0])

    def distribution(self) -> list[Bin]:
        """By tenths of the total, with full marks on their own."""
        step = (self.total or 1) / _BINS
        counts = Counter(min(max(int(score / step + 1e-6), 0), _BINS) for score in self.scores)
        return [Bin(k * step, min(k + 1, _BINS) * step, counts[k]) for k in range(_BINS + 1)]

    def ranked_mistakes(self) -> list[tuple[list[str], Group]]:
        """Mistakes that no output tells apart are always named together, and are listed as one."""
        alike: dict[object, list[str]] = defaultdict(list)
        for name, group in self.mistakes.items():
            same = group.example, *(mark.submission for mark in group.marks)
            alike[same].append(name)
        ranked = [(names, self.mistakes[names[0]]) for names in alike.values()]
        return sorted(ranked, key=lambda pair: (-pair[1].students, pair[0]))

    def ranked_unexplained(self) -> list[Group]:
        """One fault often fails several questions for the very same students. That is listed once."""
        merged: dict[object, Group] = {}
        for (_, verdict, _), group in self.unexplained.items():
            same = verdict, *(mark.submission for mark in group.marks)
            merged.setdefault(same, group).questions |= group.questions
        return sorted(merged.values(), key=lambda group: -group.students)

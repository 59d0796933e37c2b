"""From a results.json back to its grade, as it was before the course's rules. Those of mdpgrade 0.1 too."""

import math
import re
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, cast, get_args

from autograder.base.marks import Check, Grade, Verdict, Visibility

STAFF_NOTES = "Notes for staff"
FAULT = "Autograder fault, for staff"
_SUMMARY = re.compile(r"Visible checks: |[\d.]+ points? (is|are) held back |Staff award another ")
_RULING = re.compile(r"This was due on |You have used \d+ of your ")
_STAFF_TOTAL = re.compile(r"^Staff award another ([\d.]+) points? by hand", re.MULTILINE)
_STAFF_SHARE = re.compile(r": ([\d./]+) points? marked by staff$")


def read_grade(results: Mapping[str, Any]) -> Grade:
    """What is absent or unreadable counts as empty. Past the submission limit, the kept score is set."""
    extra = _mapping(results.get("extra_data"))
    checks, fault = [], ""
    staff_notes: list[str] = []
    for test in map(_mapping, _items(results.get("tests"))):
        check = _check(test)
        staff_notes += _texts(_mapping(test.get("extra_data")).get("staff_notes"))
        if check.title == STAFF_NOTES and not check.name:
            staff_notes += check.feedback.split("\n")
        elif check.title == FAULT and not check.name:
            fault = check.feedback
        else:
            checks.append(check)
    if extra.get("grader_fault") is True:
        fault = fault or "The autograder failed."
    output = str(results.get("output") or "")
    paragraphs = [paragraph for paragraph in output.split("\n\n") if paragraph]
    summary = paragraphs.pop(0) if paragraphs and _SUMMARY.match(paragraphs[0]) else ""
    by_staff = _STAFF_TOTAL.search(summary)
    kept_score = not fault and [check.title for check in checks] == ["Score kept"]
    return Grade(
        title="",
        checks=tuple(checks),
        notes=tuple(paragraph for paragraph in paragraphs if not _RULING.match(paragraph)),
        staff_notes=tuple(staff_notes),
        suite_digest=str(extra.get("suite_digest") or ""),
        fault=fault,
        staff_points=_points(extra.get("staff_points", by_staff and by_staff[1])),
        numbers_of=None if extra.get("numbers_of") is None else str(extra["numbers_of"]),
        adjusted_score=_points(results.get("score")) if kept_score else None,
        record={key: extra[key] for key in ("assignment_digest", "release") if key in extra},
    )


def _check(test: Mapping[str, Any]) -> Check:
    extra, title = _mapping(test.get("extra_data")), str(test.get("name") or "")
    score, points = _points(test.get("score")), _points(test.get("max_score"))
    verdict, visibility = extra.get("verdict"), test.get("visibility")
    if verdict not in get_args(Verdict):
        verdict = "info" if not points else "correct" if score >= points else "wrong_answer"
    share = _STAFF_SHARE.search(title)
    return Check(
        name=next(iter(_texts(test.get("tags"))), ""),
        title=title,
        verdict=cast(Verdict, verdict),
        visibility=cast(Visibility, visibility if visibility in get_args(Visibility) else "visible"),
        score=min(score, points),
        points=points,
        feedback=str(test.get("output") or ""),
        mistakes=_texts(extra.get("mistakes")),
        rivals=tuple(map(_texts, _items(extra.get("rivals")))),
        staff_points=_points(extra.get("staff_points", share and "correction" not in extra and share[1])),
        group=str(extra.get("group") or ""),
        fingerprint=str(extra.get("fingerprint") or ""),
        correction=str(extra.get("correction") or ""),
        answer=str(extra.get("answer") or ""),
    )


def _points(value: Any) -> Fraction:
    """A third was written as 0.333333, and three of them must again make 1."""
    try:
        number = float(Fraction(value)) if isinstance(value, str) and "/" in value else float(value)
    except (TypeError, ValueError, ZeroDivisionError, OverflowError):
        return Fraction(0)
    if not math.isfinite(number) or number <= 0:
        return Fraction(0)
    return _fraction(number)


@lru_cache(4096)  # A class has the same few numbers, many thousands of times.
def _fraction(number: float) -> Fraction:
    typed = Fraction(str(number))
    simple = typed.limit_denominator(1000)
    return simple if abs(simple - typed) <= Fraction(1, 2_000_000) else typed


def _mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, Mapping) else {}


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _texts(value: object) -> tuple[str, ...]:
    return tuple(map(str, _items(value)))

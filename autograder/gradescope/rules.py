"""The late penalty and the submission limit. Nothing that they show a student depends on a hidden result."""

import math
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from fractions import Fraction

from autograder.assignment import Assignment, LatePenalty, SubmissionLimit
from autograder.base.marks import VISIBILITIES, Check, Grade, Submitter, Visibility
from autograder.gradescope.metadata import COUNTED, DUE, EarlierSubmission, History
from autograder.gradescope.times import clock_time, duration, next_minute, some
from autograder.report.summary import points

_DAY = timedelta(days=1)
_NOT_AN_ATTEMPT = ("missing", "info", "needs_staff")


def under_rules(
    assignment: Assignment, history: History, grade: Callable[[], Grade], submitters: Sequence[Submitter] = ()
) -> Grade:
    """The grade that `grade()` gives, under the course's rules. Past the limit it is not called."""
    limit, now = assignment.submission_limit, history.submitted
    ledger: dict[str, object] = {DUE: history.due.isoformat()} if history.due else {}
    if limit is None:
        result = _penalised(grade(), assignment, history, submitters)
    elif now is None:
        result = _for_staff(
            grade(), "The submission limit was not applied: this submission's time is unknown."
        )
    else:
        counted = _counted(history.earlier)
        if len(_recent(counted, limit, now)) >= limit.most:
            result = _refused(assignment, limit, counted, history.earlier, now)
        else:
            result = _penalised(grade(), assignment, history, submitters)
            counts = not result.fault and any(check.verdict not in _NOT_AN_ATTEMPT for check in result.checks)
            if counts:
                counted.append(now)
            used = f"You have used {len(_recent(counted, limit, now))} of your {allowance(limit)}."
            result = _noted(result, used if counts else f"{used} This one does not count.")
        ledger[COUNTED] = [time.isoformat() for time in counted]
    return result._replace(ledger=ledger)


def _counted(earlier: Sequence[EarlierSubmission]) -> list[datetime]:
    times: list[datetime] = []
    for attempt in earlier:
        if attempt.counted is not None:
            times = list(attempt.counted)
        # A crash of ours can lose the ledger. Any zero before it may then have been our fault too.
        elif attempt.our_fault is False or (attempt.our_fault is None and attempt.score):
            times.append(attempt.time)
    return times


def _recent(times: Sequence[datetime], limit: SubmissionLimit, now: datetime) -> list[datetime]:
    return [time for time in times if not limit.per_hours or now - time < timedelta(hours=limit.per_hours)]


def _refused(
    assignment: Assignment,
    limit: SubmissionLimit,
    counted: Sequence[datetime],
    earlier: Sequence[EarlierSubmission],
    now: datetime,
) -> Grade:
    last = min(earlier, key=lambda attempt: abs(attempt.time - counted[-1]))
    zone = assignment.time_zone
    note = (
        f"This submission was not graded: you have used your {allowance(limit)}. "
        f"You keep the score of your submission of {clock_time(last.time, zone)}, "
        f"{duration(now - last.time)} before this one, which also has your feedback."
    )
    if limit.per_hours:
        again = _recent(counted, limit, now)[-limit.most] + timedelta(hours=limit.per_hours)
        note += f" You can submit again {duration(again - now)} after this submission: "
        note += f"from {clock_time(next_minute(again), zone)}."
    # Gradescope shows the total unless some test is hidden, so this one is as hidden as any other would be.
    visibilities: list[Visibility] = [
        assignment.hidden_visibility if assignment.functions else "visible",
        assignment.written_visibility if assignment.sheets else "visible",
    ]
    visibility = max(visibilities, key=VISIBILITIES.index)
    kept = Check("", "Score kept", "info", visibility, feedback=f"{points(last.score)} points.")
    for_staff = f"Past the submission limit. The score is that of {clock_time(last.time, zone)}."
    return Grade(assignment.title, (kept,), (note,), (for_staff,), adjusted_score=last.score)


def due_date(assignment: Assignment, history: History, submitters: Sequence[Submitter]) -> datetime | None:
    """Gradescope's, or a later one that the assignment grants to any of those who submitted."""
    dates = [history.due]
    for submitter in submitters:
        extension = assignment.extensions.get(submitter.email.strip().lower())
        if isinstance(extension, datetime):
            dates.append(extension)
        elif extension and history.due:
            dates.append(history.due + extension)
    return max(filter(None, dates), default=None)


def late_percent(
    assignment: Assignment, history: History, submitters: Sequence[Submitter] = ()
) -> Fraction | None:
    """How much of the score is lost. None where there is a rule, and a date is unknown."""
    penalty, due = assignment.late_penalty, due_date(assignment, history, submitters)
    if penalty is None:
        return Fraction(0)
    if history.submitted is None or due is None:
        return None
    return min(_days_late(history.submitted - due, penalty) * penalty.percent_per_day, penalty.most_percent)


def _days_late(overdue: timedelta, penalty: LatePenalty) -> int:
    """Part of a day counts as a day."""
    return max(0, math.ceil((overdue - timedelta(minutes=penalty.grace_minutes)) / _DAY))


def _penalised(
    grade: Grade, assignment: Assignment, history: History, submitters: Sequence[Submitter]
) -> Grade:
    penalty, due = assignment.late_penalty, due_date(assignment, history, submitters)
    if penalty is None or grade.fault:
        return grade
    if history.submitted is None or due is None:
        return _for_staff(
            grade, "No late penalty was applied: the due date or this submission's time is unknown."
        )
    if not (percent := late_percent(assignment, history, submitters)):
        return grade
    overdue = history.submitted - due
    note = (
        f"This was due on {clock_time(due, assignment.time_zone)}, {duration(overdue)} before you submitted "
        f"it, so it counts as {some(_days_late(overdue, penalty), 'day')} late. "
        f"Your total is reduced by {points(percent)}%. The points shown here are before that."
    )
    return _noted(grade, note)._replace(adjusted_score=grade.score * (1 - Fraction(percent) / 100))


def _noted(grade: Grade, note: str) -> Grade:
    """First, since a long list of notes is cut at its end."""
    return grade._replace(notes=(note, *grade.notes))


def _for_staff(grade: Grade, note: str) -> Grade:
    return grade._replace(staff_notes=(*grade.staff_notes, note))


def allowance(limit: SubmissionLimit) -> str:
    return some(limit.most, "submission") + (
        f" in {some(limit.per_hours, 'hour')}" if limit.per_hours else ""
    )

"""What Gradescope says about a submission: who made it, when, and what they submitted before.

Its shape is only partly documented, so whatever is absent or unreadable counts as unknown.

Only the latest earlier submission comes with its results, and an export has no due dates. So each of our
results carries a ledger in its `extra_data`: the due date, and the times of the submissions that counted.
"""

import json
import math
import re
from collections.abc import Iterable, Mapping
from datetime import datetime, timezone
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from autograder.base.marks import Submitter

DUE, COUNTED = "due", "counted_submissions"
_TIME = re.compile(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d)?)(?:\.(\d+))? ?(?:Z|UTC|([-+]\d\d):?(\d\d))?")


class EarlierSubmission(NamedTuple):
    time: datetime
    score: Fraction
    our_fault: bool | None  # None when its results are gone, so that we cannot tell.
    counted: tuple[datetime, ...] | None  # From its ledger, if it has one.


class History(NamedTuple):
    submitted: datetime | None = None
    due: datetime | None = None  # With any extension.
    earlier: tuple[EarlierSubmission, ...] = ()  # Oldest first.


def read_metadata(path: Path) -> tuple[tuple[Submitter, ...], History]:
    try:
        metadata = _mapping(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError):
        return (), History()
    users = [_mapping(user) for user in _items(metadata.get("users"))]
    people = tuple(
        Submitter(*(str(user.get(key) or "") for key in ("name", "email", "sid"))) for user in users
    )
    # A group has until the latest of its members' dates.
    dates = [_due_date(user) or _due_date(metadata) for user in users or [metadata]]
    history = history_of(metadata.get("created_at"), _items(metadata.get("previous_submissions")))
    return people, history._replace(due=max(filter(None, dates), default=None))


def history_of(created_at: object, earlier: Iterable[object], extra_data: object = None) -> History:
    """`earlier` has the shape of `previous_submissions`. `extra_data` is from this one's own results."""
    submitted, records = moment(created_at), [_mapping(record) for record in earlier]
    attempts = sorted(filter(None, map(_attempt, records)), key=lambda attempt: attempt.time)
    dates_before = filter(None, (moment(_extra_data(record).get(DUE)) for record in records))
    return History(
        submitted,
        moment(_mapping(extra_data).get(DUE)) or max(dates_before, default=None),
        tuple(attempt for attempt in attempts if submitted is None or attempt.time < submitted),
    )


def moment(text: object) -> datetime | None:
    """Python 3.10's `fromisoformat` takes neither Z nor the nanoseconds of an export."""
    if not isinstance(text, str) or not (match := _TIME.fullmatch(text.strip())):
        return None
    day, clock, fraction, hours, minutes = match.groups("")
    try:
        time = datetime.fromisoformat(f"{day}T{clock}{hours}:{minutes}".rstrip(":"))
    except ValueError:
        return None
    return time.replace(microsecond=int(fraction[:6].ljust(6, "0")), tzinfo=time.tzinfo or timezone.utc)


def _attempt(record: Mapping[str, Any]) -> EarlierSubmission | None:
    if (time := moment(record.get("submission_time"))) is None:
        return None
    results, extra = _mapping(record.get("results")), _extra_data(record)
    fault = _is_true(record.get("autograder_error")) or _is_true(extra.get("grader_fault"))
    counted = tuple(filter(None, map(moment, _items(extra[COUNTED])))) if COUNTED in extra else None
    # The record's own score may include marks that staff added.
    score = record.get("score") if results.get("score") is None else results["score"]
    return EarlierSubmission(time, _score(score), fault if fault or results else None, counted)


def _due_date(holder: Mapping[str, Any]) -> datetime | None:
    return moment(_mapping(holder.get("assignment")).get("due_date"))


def _extra_data(record: Mapping[str, Any]) -> Mapping[str, Any]:
    return _mapping(_mapping(record.get("results")).get("extra_data"))


def _score(value: Any) -> Fraction:
    try:
        number = float(value)
    except (TypeError, ValueError):
        return Fraction(0)
    return Fraction(str(number)) if math.isfinite(number) and number > 0 else Fraction(0)


def _is_true(value: object) -> bool:
    return str(value).lower() == "true"


def _mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, Mapping) else {}


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []

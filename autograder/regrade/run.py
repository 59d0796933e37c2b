"""A regrade from start to finish."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import NamedTuple

from autograder.errors import UsageError
from autograder.regrade.export import Submission
from autograder.regrade.gradebook import credited, mark_of, write_gradebook
from autograder.regrade.marking import Marker, Settings
from autograder.regrade.overview import Overview
from autograder.regrade.page import write_page
from autograder.regrade.records import NOTHING_FOUND
from autograder.regrade.workers import run_all

REPORTS = ("grades.csv", "grades.xlsx", "canvas.csv", "changes.csv", "report.html")


class Outcome(NamedTuple):
    overview: Overview
    kept: int  # Results from an earlier run.
    cautions: Sequence[str]


def regrade(
    settings: Settings, workers: int, progress: Callable[[int, int], None] = lambda done, total: None
) -> Outcome:
    if settings.output.resolve() == settings.export.resolve():
        raise UsageError("-o is the folder of submissions itself. Choose another.")
    marker = Marker(settings)
    submissions = marker.export.submissions()
    marker.prepare()
    store, title = marker.store, marker.assignment.title
    store.claim(REPORTS)
    kept = 0
    progress(0, len(submissions))
    with closing(run_all(marker, submissions, workers)) as finished:
        for done, (submission, was_kept) in enumerate(finished, 1):
            if was_kept is None:
                marker.give_up(submission, "the process that graded it was stopped")
            kept += bool(was_kept)
            progress(done, len(submissions))

    store.keep_only({submission.name for submission in submissions})
    overview, students = Overview(), credited(submissions)
    for submission in submissions:
        record = store.load(submission.name)
        overview.add(mark_of(submission, students[submission.name], record, whole=not settings.only), record)
    cautions = _cautions(settings, submissions, overview)
    write_gradebook(settings.output, title, overview.points, overview.marks)
    write_page(settings.output / "report.html", title, overview, store, cautions)
    return Outcome(overview, kept, cautions)


def _cautions(settings: Settings, submissions: Sequence[Submission], overview: Overview) -> list[str]:
    pairs = list(zip(submissions, overview.marks))
    exported = any(submission.record for submission in submissions)
    cases = {
        "Not graded, so the marks are blank (see Status in grades.csv; running again retries only these)": [
            mark.submission for mark in overview.marks if mark.score is None
        ],
        "No work found (an empty upload, a syntax error or the untouched starter), so the mark is 0": [
            mark.submission for mark in overview.marks if mark.status == NOTHING_FOUND
        ],
        "Not in the export's metadata, so listed by folder name": [
            submission.name for submission in submissions if exported and not submission.record
        ],
        "Replaced, for some or all of their students, by a later submission": [
            submission.name for submission, mark in pairs if len(mark.students) < len(submission.submitters)
        ],
    }
    cautions = [f"{case}: {_some_of(names)}." for case, names in cases.items() if names]
    if settings.only:
        cautions.append(f"Totals cover only {', '.join(settings.only)}.")
    return cautions


def _some_of(names: Sequence[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if names[5:] else "")

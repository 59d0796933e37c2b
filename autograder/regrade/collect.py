"""Bringing an export's submissions into the output folder, beside those that earlier runs left there."""

import json
import zlib
from collections.abc import Sequence
from contextlib import closing

from autograder.assignment import Assignment
from autograder.base.errors import UsageError
from autograder.base.progress import progress
from autograder.regrade.class_grader import ClassGrader, Graded, Job, RunOptions, failed
from autograder.regrade.export import Submission
from autograder.regrade.metadata import Scores, scores_of
from autograder.regrade.records import Record, RecordStore, student_key
from autograder.regrade.workers import run_all


class Collector:
    def __init__(self, options: RunOptions, assignment: Assignment, run: int, same_questions: bool) -> None:
        """`same_questions` is whether the results in the folder are of the same --only."""
        self._assignment, self._run, self._same_questions = assignment, run, same_questions
        self._source = str(options.export.resolve())
        self.store = RecordStore(options.output)
        self.records = self.store.load_all()
        self.kept = 0  # Results from an earlier run that needed no grading.

    def require_no_clash(self, submissions: Sequence[Submission]) -> None:
        """Two exports may use one name for different students' work."""
        names = {name.casefold(): name for name in self.records}  # Some file systems ignore case.
        for submission in submissions:
            old = self.records.get(names.get(submission.name.casefold(), ""))
            if old is None:
                continue
            students = set(map(student_key, submission.submitters))
            is_other_student = students.isdisjoint(map(student_key, old.submitters))
            if old.submission != submission.name or (is_other_student and old.source != self._source):
                raise UsageError(
                    f"{self.store.results_path(old.submission)} holds another submission's results, from "
                    f"{old.source}, which {submission.name} would replace. Rename it, or choose another -o."
                )

    def regrade(self, submissions: Sequence[Submission], grader: ClassGrader, workers: int) -> None:
        jobs = [Job(submission, self._kept_stamp(submission)) for submission in submissions]
        with progress("Grading", len(jobs)) as advance, closing(run_all(grader, jobs, workers)) as finished:
            for job, graded in finished:
                graded = graded or failed(self._assignment, "the process that graded it was stopped")
                if graded.results is None:
                    self.kept += 1
                self._save(job.submission, graded, regraded=True)
                advance()

    def take_exported(self, submissions: Sequence[Submission]) -> None:
        """A submission that has been regraded here keeps those results, which are newer than the export's."""
        for submission in submissions:
            old, exported = self.records.get(submission.name), submission.exported
            if old and old.regraded and self._kept_stamp(submission) and not _is_newer(submission, old):
                self.kept += 1
                self._save(submission, Graded(None, old.stamp, old.upload_digest), regraded=True)
            elif exported is None or not exported.scores.by_mdpgrade:
                reason = "the export has no results of mdpgrade's for it"
                self._save(submission, failed(self._assignment, reason), regraded=False)
            else:
                results = json.loads(zlib.decompress(exported.packed_results))
                failure = "the grader failed" if exported.scores.extra_data.get("grader_fault") else ""
                content = json.dumps(results).encode() + b"\n"
                self._save(submission, Graded(content, failure=failure), regraded=False)

    def _kept_stamp(self, submission: Submission) -> str:
        old = self.records.get(submission.name)
        return old.stamp if old and self.store.is_intact(old) else ""

    def _save(self, submission: Submission, graded: Graded, regraded: bool) -> None:
        old, exported = self.records.get(submission.name), submission.exported
        record = Record(
            submission=submission.name,
            submitters=submission.submitters,
            source=self._source,
            arrived=self._run,
            failure=graded.failure,
            regraded=regraded,
            upload_digest=graded.upload_digest,
            stamp=graded.stamp,
        )
        if exported:
            record.submitted, record.due = exported.history.submitted, exported.history.due
            record.in_metadata, record.before = True, exported.scores
        if old:
            self._succeed(old, record, submission, replacing=graded.results is not None)
        self.store.save(record, graded.results)
        self.records[submission.name] = record

    def _succeed(self, old: Record, new: Record, submission: Submission, replacing: bool) -> None:
        """Carry over what `new` should remember, and keep any results that could not be made again."""
        if submission.exported:
            same_work = _is_same_attempt(old, submission)
        else:
            same_work = old.upload_digest == new.upload_digest
        intact = self.store.is_intact(old)
        if same_work:
            new.arrived, new.replaced = old.arrived, old.replaced
        elif old.source != new.source:
            new.replaced = f"the {old.submission} in {old.source}"
        if same_work and not submission.exported:
            new.before = old.before or (self._scores(old) if replacing and intact else None)
        if not replacing:
            new.results_digest = old.results_digest
        elif not intact or (not old.failure and (new.failure or not same_work)):
            self.store.set_aside(old)

    def _scores(self, record: Record) -> Scores | None:
        if record.failure or not self._same_questions:
            return None
        return scores_of(self.store.results(record))


def _is_same_attempt(record: Record, submission: Submission) -> bool:
    exported = submission.exported
    return exported is None or (record.in_metadata and record.submitted == exported.history.submitted)


def _is_newer(submission: Submission, record: Record) -> bool:
    """Whether Gradescope has graded it again since the export that the record was made from."""
    return submission.exported is not None and submission.exported.scores != record.before

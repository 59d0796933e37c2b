"""From answers.yaml to entries of results.json."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from hashlib import sha256
from typing import Any, NamedTuple

from autograder.base.marks import Check, Verdict, Visibility
from autograder.documents.content import Items, points_text
from autograder.sandbox.protocol import Runner
from autograder.written import files
from autograder.written.kinds.function.running import mark_functions
from autograder.written.marking.model import Carry, Context, Mark
from autograder.written.reading import Answers, PartReading, how_read, read_answers, reading_notes
from autograder.written.reading.model import Reading
from autograder.written.reading.report import GROUP
from autograder.written.sheets.model import Part, WorkedSheet
from reference.mistakes.catalogue import MISTAKES


class WrittenRules(NamedTuple):
    visibility: Visibility = "after_published"
    time_factor: float = 1.0
    withdrawn: Collection[str] = ()  # Ids that were once set. What is typed under them draws no complaint.


class WrittenMarks(NamedTuple):
    checks: Sequence[Check]
    notes: Sequence[str]  # The student sees these at once.
    staff_points: Fraction
    blank: bool  # The file answers nothing.
    unread: int  # How many of the parts have text that could not be read.


def student_named(content: bytes) -> str:
    """What the file's `student` line says."""
    return read_answers(content, {}).student


def embedded_code(sheets: Sequence[WorkedSheet], content: bytes) -> str | None:
    """The functions that were typed into answers.yaml, as a solution.py."""
    if not (functions := files.functions_of(sheets)):
        return None
    parts = read_answers(content, files.forms(sheets)).parts
    sources = [code for name in functions if (code := parts[name].answer.value)]
    return "\n\n".join(sources) or None


def mark_sheets(
    sheets: Sequence[WorkedSheet],
    content: bytes | None,
    rules: WrittenRules,
    runner: Runner | None = None,
    only: Collection[str] | None = None,
    *,
    owned: bool = True,
) -> WrittenMarks:
    """`content` is None with no answers.yaml. Unless `owned`, its answers may be on other numbers."""
    forms = files.forms(sheets)
    every_part = {name: part for sheet in sheets for name, part in sheet.every_part.items()}
    aside = {
        name: files.part_form(every_part[name]) if name in every_part else {"answer": None, "prose": True}
        for name in rules.withdrawn
    }
    read = read_answers(content or b"", aside | forms)
    blank = all(read.parts[name].is_blank for name in forms)
    if not owned:
        read = read_answers(b"", forms)._replace(problems=read.problems)
    parts = {name: part for name, part in files.parts_of(sheets).items() if not only or name in only}
    forms = {name: forms[name] for name in parts}
    checks = [] if content is None else [how_read(read, forms)]
    checks += _Marking(sheets, rules, read).checks(parts, runner)
    staff_points = sum((part.staff_points for part in parts.values()), Fraction(0))
    unread = sum(bool(read.parts[name].answer.problems) for name in forms)
    return WrittenMarks(checks, reading_notes(read, forms), staff_points, blank, unread)


class _Marking:
    def __init__(self, sheets: Sequence[WorkedSheet], rules: WrittenRules, read: Answers) -> None:
        self.rules, self.read, self.functions = rules, read, files.functions_of(sheets)
        self.every_part = {name: part for sheet in sheets for name, part in sheet.every_part.items()}
        self.visibility = rules.visibility
        # A rubric is never visible at once. Hidden for good, it would stop Gradescope showing a total.
        self.later: Visibility = "after_published" if self.visibility == "visible" else self.visibility

    def checks(self, parts: Mapping[str, Part], runner: Runner | None) -> list[Check]:
        functions = {name: function for name, function in self.functions.items() if name in parts}
        ran = mark_functions(
            functions,
            runner,
            self.rules.time_factor,
            self.visibility in ("after_published", "hidden"),
        )
        checks = []
        for name, part in parts.items():
            if part.answer:
                checks.append(self._by_machine(name, part, *(ran.get(name) or self._marked(name, part))))
            if part.prose:
                checks.append(self._for_staff(name, part, self.read.parts[name]))
        return checks

    def _marked(self, name: str, part: Part) -> tuple[Verdict, Mark]:
        def other(label: str, carry: Carry) -> Any:
            other_id = name.removesuffix(part.label) + label
            answer, reading = self.every_part[other_id].answer, self.read.parts.get(other_id)
            return answer and answer.carried(reading.answer if reading else Reading(), carry)

        assert part.answer
        reading = self.read.parts[name].answer
        if reading.value is None:
            why = reading.problems[:3] or ("No answer was given.",)
            return "unreadable" if reading.problems else "missing", Mark(Fraction(0), why)
        result = part.answer.mark(reading, Context(other, reveal=self.visibility != "visible"))
        if result.undecided:
            return "needs_staff", result._replace(
                remarks=(*result.remarks, "Staff will award what this deserves.")
            )
        return "correct" if result.credit == 1 else "partial" if result.credit else "wrong_answer", result

    def _by_machine(self, name: str, part: Part, verdict: Verdict, result: Mark) -> Check:
        lines = ["Right."] if result.credit == 1 and not result.remarks else list(result.remarks)
        # An author's own named mistakes have their advice among the remarks.
        if known := [mistake for mistake in result.mistakes if mistake in MISTAKES]:
            lines += [
                "",
                "This mistake gives your answer:"
                if len(known) == 1
                else "Each of these mistakes gives your answer:",
            ]
            lines += [f"{mistake}: {MISTAKES[mistake].advice}" for mistake in known]
        shown = self.read.parts[name].answer.shown
        wrong = verdict in ("partial", "wrong_answer") and name not in self.functions
        return Check(
            name,
            name,
            verdict,
            self.visibility,
            result.credit * part.machine_points,
            part.machine_points,
            "\n".join(lines),
            result.mistakes,
            GROUP,
            sha256(shown.encode(errors="replace")).hexdigest()[:12] if wrong else "",
            answer=shown.strip() if verdict == "needs_staff" else "",
        )

    def _for_staff(self, name: str, part: Part, reading: PartReading) -> Check:
        assert part.prose
        worth = points_text(part.staff_points)
        quoted = "\n".join(f"> {line}" for line in reading.prose.split("\n")) if reading.prose else "(blank)"
        feedback = f"{files.as_text(part.prompt)}\n\nThe student wrote:\n{quoted}"
        if part.prose.rubric:
            rubric = files.as_text([Items(part.prose.rubric)])
            feedback += f"\n\nRubric for {worth}, which the autograder does not award:\n{rubric}"
        return Check(
            name,
            f"{name}: {worth} marked by staff",
            "needs_staff",
            self.later,
            feedback=feedback,
            group="staff",
            answer=reading.prose,
        )

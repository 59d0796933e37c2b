"""What students are told at once. It is made from the forms alone, so it cannot say what is right."""

from collections.abc import Mapping

from autograder.base.marks import Check
from autograder.base.text import clip, plain
from autograder.written.reading.model import Reading, StoredForm
from autograder.written.reading.named import named
from autograder.written.reading.parts import Answers, PartReading
from autograder.written.reading.tidying import REASONING

GROUP = "written"
_MAX_SHOWN = 6000
_MAX_PROBLEMS = 8


def summary(name: str, form: StoredForm, reading: PartReading) -> str:
    lines = []
    if form["answer"]:
        answer = reading.answer
        in_code = form["answer"]["kind"] == "function" and answer == Reading()
        shown = f"{form['answer']['name']} is looked for in solution.py" if in_code else answer.shown
        lines = [
            named(name, clip(shown, _MAX_SHOWN)),
            *(f"  {each}" for each in answer.problems[:_MAX_PROBLEMS]),
        ]
        lines += [f"  and {more} more problems."] if (more := len(answer.problems[_MAX_PROBLEMS:])) else []
    if form["prose"]:
        words = len(reading.prose.split())
        shown = f"{words} {'word' if words == 1 else 'words'}, for staff to mark" if words else "blank"
        lines.append(named(f"  {REASONING}" if lines else name, shown))
    return plain("\n".join(lines))


def reading_notes(answers: Answers, forms: Mapping[str, StoredForm]) -> list[str]:
    """What the student should put right, in the file and in the parts of `forms`."""
    notes = [
        plain(f"answers.yaml{',' if each.startswith('line') else ':'} {each}") for each in answers.problems
    ]
    if unread := [name for name in forms if answers.parts[name].answer.problems]:
        notes.append(f"Some of what you typed could not be read, in {', '.join(unread)}.")
    return notes


def how_read(answers: Answers, forms: Mapping[str, StoredForm]) -> Check:
    """The one visible entry, for the parts of `forms`."""
    lines = ["This is how we read your answers. It does not say whether they are right.", ""]
    lines += [summary(name, form, answers.parts[name]) for name, form in forms.items()]
    return Check(
        "",
        "How your written answers were read",
        "unreadable" if reading_notes(answers, forms) else "info",
        "visible",
        feedback="\n".join(lines),
        group=GROUP,
    )

"""Writes the pages that are made from the source: `make docs`. A test keeps them current."""

from pathlib import Path

from autograder.code.declaring.starter import conventions
from autograder.library.coding import COURSE
from reference.mistakes import Mistake
from reference.mistakes.catalogue import MISTAKES, TOPICS

NOTICE = "<!-- Written by `make docs`. Edit the declarations in {source}, not this page. -->"

NAMING = """\
# Known mistakes

When a function fails, the feedback names what went wrong and asks a question that points to the fix:

```text
Likely mistake (reward-discounted): Gamma multiplies the immediate reward too.
That gives 0.5 * (4 + 6) = 5, as yours does.
The reward arrives now. Which term should gamma multiply?
This is a wrong idea, which costs 60% of the function's points.
```

[grading.md](grading.md#how-a-mistake-is-named) says what evidence a name needs, and how to change a price. A
slip costs 20% and a wrong idea 60%. Code that only returns a placeholder is called unwritten, and earns
nothing. These are not mistakes under the interface: ignoring `done` in planning, changing an argument, and
running a fixed 10,000 sweeps. An epsilon schedule cannot be written against it.
"""


def functions_page() -> str:
    rows = [
        f"| `{f.name}({', '.join(f.parameters)})` | {f.points} | {f.algorithm.doc} |"
        for f in COURSE.functions
    ]
    rules = [f"- {rule}" for rule in conventions(COURSE.functions)]
    lines = ["# The functions of `coding`", "", "| Function | Points | Returns |", "|---|---|---|", *rows]
    return "\n".join(
        [*lines, "", "## Conventions", "", *rules, "", NOTICE.format(source="autograder/library/coding"), ""]
    )


def _size(mistake: Mistake) -> str:
    if not mistake.costs_marks:
        return "advice only"
    if mistake.forms and all(form.is_placeholder for form in mistake.forms):
        return "unwritten"
    return mistake.size.replace("-", " ")


def mistakes_page() -> str:
    lines = [NAMING]
    for title, topic in TOPICS.items():
        lines += [
            f"## {title}",
            "",
            "| Name | Size | What goes wrong | What the student is asked |",
            "|---|---|---|---|",
        ]
        lines += [*(f"| `{m.name}` | {_size(m)} | {m.what} | {m.question} |" for m in topic), ""]
    return "\n".join(
        [*lines, f"There are {len(MISTAKES)} in all.", "", NOTICE.format(source="reference/mistakes"), ""]
    )


PAGES = {"functions.md": functions_page, "mistakes.md": mistakes_page}

if __name__ == "__main__":
    for name, page in PAGES.items():
        Path(__file__).with_name(name).write_text(page(), encoding="utf-8", newline="\n")

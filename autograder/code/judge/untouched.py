"""Whether an exercise is still to do, or is wrong. Results alone can mislead either way."""

from collections.abc import Callable, Sequence
from functools import cache

from autograder.base.marks import Check
from autograder.code.calling.interface import split_name
from autograder.code.judge.feedback import NO_WORK, listed
from autograder.sandbox.intake import Upload
from autograder.sandbox.intake.contents import defined_by
from autograder.sandbox.protocol import NOTEBOOK_MARK

_AS_A_STARTER_FAILS = ("wrong_answer", "wrong_shape", "exception")
WORK_IS_LOST = (
    "Whatever we pass in, what comes back is only what a starter gives, such as zeros.\n"
    "Does it return what it works out, and read its tables with the keys that it writes them with?"
)


class Untouched:
    """It reads the files at once, before the student's code can rewrite them."""

    def __init__(self, upload: Upload | None) -> None:
        self._homes = upload.graded if upload else {}
        files = {file for files in self._homes.values() for file in files}
        self._files = {file: (upload.folder / file).read_bytes() for file in files if upload}
        self._code = {
            file: content.decode(errors="replace")
            for file, content in self._files.items()
            if content.endswith(NOTEBOOK_MARK)
        }

    def said_plainly(self, checks: Sequence[Check]) -> list[Check]:
        """No mark changes: only checks that earned nothing are reworded."""

        @cache
        def stubs(file: str) -> set[str]:
            from autograder.sandbox.intake.stubs import stubs_in

            return stubs_in(self._code[file], defined_by(self._code[file]))

        def is_untouched(name: str) -> bool:
            defined = split_name(name)[1]
            return any(defined in stubs(file) for file in self._homes.get(defined, ()) if file in self._code)

        failed = {check.name for check in checks if check.verdict in _AS_A_STARTER_FAILS}
        scoreless = {check.name for check in checks if check.group == "visible" and not check.score}
        names = set(filter(is_untouched, failed & scoreless))
        return [
            _not_written(c)
            if c.name in names and c.points and not c.score
            else self._if_written(c, is_untouched)
            for c in checks
        ]

    def _if_written(self, check: Check, is_untouched: Callable[[str], bool]) -> Check:
        """Written code can give a starter's results, as when it reads another cell's variable for its own."""
        if NO_WORK["placeholder"] not in check.feedback or is_untouched(check.name):
            return check
        from autograder.sandbox.intake.leftovers import leftovers_read
        from autograder.sandbox.intake.stubs import is_surely_written

        defined = split_name(check.name)[1]
        codes = [self._code[file] for file in self._homes.get(defined, ()) if file in self._code]
        read = [name for code in codes for name in leftovers_read(code, defined)]
        name = check.name.rpartition(":")[2]
        if read:
            advice = (
                f"Whatever we pass in, the same result comes back. It reads {listed(read)} from another "
                "cell,\nand not from its arguments. Did you mean one of its own variables?"
            )
        elif any(is_surely_written(self._files[file], name) for file in self._homes.get(defined, ())):
            advice = WORK_IS_LOST
        else:
            return check
        feedback = check.feedback.replace(NO_WORK["placeholder"], advice)
        return check._replace(verdict="wrong_answer", feedback=feedback)


def _not_written(check: Check) -> Check:
    feedback = f"{check.name} is not written yet: it computes nothing."
    return check._replace(verdict="missing", feedback=feedback, mistakes=(), rivals=())

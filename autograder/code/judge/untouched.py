"""Whether a notebook's exercise is still to do, or is wrong. Results alone can mislead either way."""

from collections.abc import Callable, Sequence
from functools import cache

from autograder.base.marks import Check
from autograder.code.calling.interface import split_name
from autograder.code.judge.feedback import NO_WORK, listed
from autograder.sandbox.intake import Upload
from autograder.sandbox.intake.contents import defined_by
from autograder.sandbox.protocol import NOTEBOOK_MARK

_AS_A_STARTER_FAILS = ("wrong_answer", "wrong_shape", "exception")


class Untouched:
    """It reads the files at once, before the student's code can rewrite them."""

    def __init__(self, upload: Upload | None) -> None:
        self._homes, self._code = upload.graded if upload else {}, dict[str, str]()
        for file in {file for files in self._homes.values() for file in files}:
            if upload and (content := (upload.folder / file).read_bytes()).endswith(NOTEBOOK_MARK):
                self._code[file] = content.decode(errors="replace")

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
        """Code that reads another cell's variable for its own can give one result whatever it gets."""
        if NO_WORK["placeholder"] not in check.feedback or is_untouched(check.name):
            return check
        from autograder.sandbox.intake.leftovers import leftovers_read

        defined = split_name(check.name)[1]
        codes = [self._code[file] for file in self._homes.get(defined, ()) if file in self._code]
        read = [name for code in codes for name in leftovers_read(code, defined)]
        if not read:
            return check
        advice = (
            f"Whatever we pass in, the same result comes back. It reads {listed(read)} from another cell,\n"
            "and not from its arguments. Did you mean one of its own variables?"
        )
        feedback = check.feedback.replace(NO_WORK["placeholder"], advice)
        return check._replace(verdict="wrong_answer", feedback=feedback)


def _not_written(check: Check) -> Check:
    feedback = f"{check.name} is not written yet: it computes nothing."
    return check._replace(verdict="missing", feedback=feedback, mistakes=(), rivals=())

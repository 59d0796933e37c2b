"""A notebook's later exercises may reuse a helper's name. Each graded function keeps the one it ran with."""

from collections.abc import Mapping, Sequence, Set
from typing import Any

from autograder.sandbox.worker.source import Statement


class NotebookSections:
    """Is told of each statement of one notebook, just before it runs.

    With `first_counts`, a graded definition that the notebook has used is kept, though it is defined again.
    """

    def __init__(
        self,
        statements: Sequence[Statement],
        tried: Mapping[int, Set[str]],
        graded: Set[str],
        first_counts: bool,
        namespace: dict[str, Any],
    ) -> None:
        self._tried, self._first_counts, self._namespace = tried, first_counts, namespace
        self._defined = {n: s.node.name for n, s in enumerate(statements) if s.kind == "definition"}
        last_work = max([-1, *tried, *(n for n, name in self._defined.items() if name in graded)])
        last = {name: n for n, name in self._defined.items()}
        # What is defined again after all the graded work belongs to no later exercise: it is a correction.
        self._may_differ = [
            name for name, n in last.items() if first_counts or (name not in graded and n < last_work)
        ]
        self._used_with: dict[str, dict[str, Any]] = {}

    def reach(self, number: int) -> bool:
        """Whether this statement defines a graded name again, to no effect on its marks."""
        held = self._namespace
        for name in self._tried.get(number, ()):
            if name in held and not (self._first_counts and name in self._used_with):
                self._used_with[name] = {other: held[other] for other in self._may_differ if other in held}
        if not self._first_counts:
            self._used_with.pop(self._defined.get(number, ""), None)
        return self._defined.get(number) in self._used_with

    def earlier(self) -> dict[str, dict[str, Any]]:
        """For each graded name, the definitions that it was last used with, and that were then replaced."""
        return {
            name: {other: value for other, value in then.items() if self._namespace.get(other) is not value}
            for name, then in self._used_with.items()
        }

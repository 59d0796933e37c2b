"""What an uploaded file of code holds, found without running it."""

import re
from collections.abc import Set
from functools import cached_property

from autograder.base.errors import UploadError
from autograder.sandbox.intake.listing import UploadedFile
from autograder.sandbox.intake.notebook import Translated, code_cells, from_notebook, from_python, is_notebook

MAX_FILE_MEGABYTES = 1
MAX_NOTEBOOK_MEGABYTES = 20
_DEFINITION = re.compile(r"^ {0,4}(?:def|class) +(\w+)\b(?!\(self\b)", re.M)  # A whole cell may be indented.
_NOTEBOOK_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"(?:cells|nbformat|metadata)"\s*:')
_EXTENSION = re.compile(r"%%add_to (\w+)")
_IMPORTING_LINE = re.compile(
    r"(?:^|;)[ \t]*(?:from|import|%?run) .*|(?:__import__|import_module|'run',).*", re.M
)


def read_within_limit(entry: UploadedFile, as_notebook: bool = False) -> bytes:
    limit = MAX_NOTEBOOK_MEGABYTES if as_notebook or is_notebook(entry.path.name) else MAX_FILE_MEGABYTES
    if entry.size > limit << 20:
        raise UploadError(
            f"{entry.path} is larger than the limit of {limit} MB. Remove pasted data or output."
        )
    return entry.read()


def defined_by(code: str) -> frozenset[str]:
    return frozenset(_DEFINITION.findall(code))


class CodeFile:
    """A Python file or a notebook. It is read only when asked about."""

    def __init__(self, entry: UploadedFile) -> None:
        self.entry = entry
        self.module = re.sub(r"(?i)(\.py|\.ipynb|\.txt|\.json)+$", "", entry.path.name)

    @cached_property
    def is_notebook(self) -> bool:
        """Told to upload solution.py, some students give their notebook that name."""
        if is_notebook(self.entry.path.name):
            return True
        try:
            return bool(_NOTEBOOK_START.match(read_within_limit(self.entry, as_notebook=True)))
        except UploadError:
            return False

    def code(self) -> Translated:
        """As plain Python. Raises UploadError if it is too large, or is no notebook after all."""
        if self.is_notebook:
            return from_notebook(self.entry.path.name, self._cells)
        return from_python(self.entry.path.name, read_within_limit(self.entry))

    @cached_property
    def _cells(self) -> dict[int, str]:
        if not self.is_notebook:
            return {1: read_within_limit(self.entry).decode("utf-8-sig", "replace")}
        cells = code_cells(self.entry.path.name, read_within_limit(self.entry, as_notebook=True))
        if sum(map(len, cells.values())) > MAX_FILE_MEGABYTES << 20:
            raise UploadError(
                f"The code in {self.entry.path} is larger than the limit of {MAX_FILE_MEGABYTES} MB."
            )
        return cells

    @cached_property
    def text(self) -> str | None:
        """None if we cannot read it."""
        try:
            return "\n".join(self._cells.values())
        except UploadError:
            return None

    @cached_property
    def defined(self) -> frozenset[str]:
        return defined_by(self.text or "")

    @cached_property
    def _importing_lines(self) -> str:
        return "\n".join(_IMPORTING_LINE.findall(self.text or ""))

    def imports(self, other: "CodeFile") -> bool:
        """By a statement, `__import__` or `%run`."""
        lines = self._importing_lines
        if other is self or other.module not in lines:
            return False
        return bool(re.search(rf"(?<![\w-]){re.escape(other.module)}(?![\w-])", lines))

    def worked_on(self, names: Set[str]) -> set[str]:
        """Those of `names` that it defines with more than a starter's empty body."""
        from autograder.sandbox.intake.stubs import stubs_in

        if not (worked := set(names & self.defined)):
            return worked
        last_cells = {name: cell for cell in self._cells.values() for name in _DEFINITION.findall(cell)}
        stubs = {cell: stubs_in(cell, self.defined) for cell in {last_cells[name] for name in worked}}
        extended = _EXTENSION.findall(self.text or "")
        return {name for name in worked if name in extended or name not in stubs[last_cells[name]]}

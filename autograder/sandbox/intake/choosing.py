"""Which uploaded file is the one that the assignment asks for: by its name, and by the work in it."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import groupby
from pathlib import PurePosixPath

from autograder.base.errors import UploadError
from autograder.sandbox.intake.contents import MAX_FILE_MEGABYTES, CodeFile
from autograder.sandbox.intake.listing import UploadedFile

FileGroups = list[
    list[UploadedFile]
]  # Candidates, from the likeliest down. Those in one group are equally likely.

_CODE = r"\.(?:py|ipynb)"
_ENDINGS = {".py": _CODE, ".ipynb": _CODE, ".yaml": r"\.ya?ml"}
# What browsers, file managers and Jupyter add to a second copy: "(1)", " 2", "-1", " - Copy", "-Copy1".
_COPY = r"(?: ?\(\d+\)|[ _-]\d+|[ _-]{0,3}copy\d*)* ?"
_FILLED_KEY = re.compile(r":\s*[^\s,{}|]")  # Not in `a:`, `a: |` or `a: {x: , y: }`.
_KIT_FILES = r"check\.py|conftest\.py|setup\.py|__\w+__\.py|test_.*|.*_test\.py"


def is_code(name: str) -> bool:
    return name.endswith((".py", ".ipynb"))


class FileChooser:
    """`wanted` maps each file that is asked for to the functions and classes that are graded in it."""

    def __init__(self, entries: Sequence[UploadedFile], wanted: Mapping[str, Collection[str]]) -> None:
        self._entries, self._wanted = entries, wanted
        self.code = {entry: CodeFile(entry) for entry in self._matching(rf".+{_CODE}(?:\.txt|\.json)?")}
        self._by_name = {name: self._named(name) for name in wanted}

    def choose(self, name: str) -> tuple[UploadedFile, list[str]] | None:
        """The one file to grade as `name`, if there is any, and notes for the student."""
        groups = self._code_groups(name) if is_code(name) else self._data_groups(name)
        if not groups:
            return None
        chosen, *rivals = groups[0]
        if any(rival.size != chosen.size or rival.read() != chosen.read() for rival in rivals):
            raise UploadError(
                f"We found more than one file that could be {name}: {names(groups[0])}. "
                f"Upload only the one that you want graded, named {name}."
            )
        notes = []
        is_spread_out = len(self._wanted) > 2  # A course of many files keeps them in folders.
        if chosen.path.name != name or (chosen.path.parent.parts and not is_spread_out):
            notes.append(f"We graded {chosen.path} as {name}.")
        others = [entry for group in groups[1:] for entry in group]
        if is_spread_out and chosen.path.name == name and self._has_any_work(chosen, name):
            others = [entry for entry in others if any(entry in group for group in self._by_name[name])]
        if others:
            notes.append(
                f"We graded {chosen.path} and not {names(others)}. "
                f"If that is the wrong one, upload only the right one, named {name}."
            )
        return chosen, notes

    def _has_any_work(self, entry: UploadedFile, name: str) -> bool:
        return entry in self.code and bool(self.code[entry].worked_on(self._telling_names(name, [entry])))

    def _matching(self, pattern: str) -> list[UploadedFile]:
        matches = re.compile(pattern, re.IGNORECASE).fullmatch
        return [entry for entry in self._entries if matches(entry.path.name)]

    def _named(self, name: str) -> FileGroups:
        stem, suffix = re.escape(PurePosixPath(name).stem), PurePosixPath(name).suffix
        ending = _ENDINGS.get(suffix, re.escape(suffix))

        def rank(entry: UploadedFile) -> tuple[int, ...]:
            # Depth comes first: what lies deeper is a backup, or the starter inside the kit's zip.
            return len(entry.path.parts), entry.path.name != name, suffix not in entry.path.name.lower()

        pattern = rf"(?:copy of )?{stem}{_COPY}(?:{ending}{_COPY})*(?:\.txt|(?<=ipynb)\.json)?"
        return _grouped(self._matching(pattern), rank)

    def _data_groups(self, name: str) -> FileGroups:
        stem, suffix = re.escape(PurePosixPath(name).stem), PurePosixPath(name).suffix
        ending = _ENDINGS.get(suffix, re.escape(suffix)) + r"(?:\.txt)?"
        groups = self._by_name[name]
        named = {entry for group in groups for entry in group}
        # Such as hw3_answers.yaml. Any name will do for a file that comes alone.
        loosely = self._matching(rf".+{ending}" if len(self._entries) == 1 else rf".*{stem}.*{ending}")
        groups += _grouped([entry for entry in loosely if entry not in named], _depth)
        if len(groups) == 1 and len(groups[0]) == 1:
            return groups
        blank = [entry for group in groups for entry in group if _is_blank_template(entry)]
        filled = [[entry for entry in group if entry not in blank] for group in groups]
        return [group for group in (*filled, blank) if group] if any(filled) else groups

    def _code_groups(self, name: str) -> FileGroups:
        groups = self._by_name[name]
        named = [entry for group in groups for entry in group]
        taken = {entry for found in self._by_name.values() for group in found for entry in group}
        others = [e for e in self.code if e not in taken and not re.fullmatch(_KIT_FILES, e.path.name, re.I)]
        if not others and len(named) <= 1:
            return groups
        graded = self._telling_names(name, named)
        others = [entry for entry in others if self.code[entry].defined & graded] if graded else others
        twins = [entry for entry in others if self._is_published_solution(entry)]
        others = [entry for entry in others if entry not in twins]
        worked = {e: len(self.code[e].worked_on(graded)) for e in (*named, *others) if e in self.code}
        helpers = self._helpers(named, worked)

        def has_work(entry: UploadedFile) -> bool:
            # Of a file that we cannot read we know nothing, and its problem must be told.
            return (
                entry not in self.code
                or self.code[entry].text is None
                or bool(worked[entry] or helpers[entry])
            )

        imported = {helper for entry in named for helper in helpers[entry]}
        by_work = [entry for entry in others if worked[entry] and entry not in imported]
        ranked = [
            *([entry for entry in group if has_work(entry)] for group in groups),
            *self._most_worked_first(by_work, worked),
            *([entry for entry in group if not has_work(entry)] for group in groups),
        ]
        if not any(ranked) and ((graded and others) or sum(map(is_code, self._wanted)) == 1):
            ranked = [others or self._any_code()]
        if any(ranked) and not any(worked.values()):
            ranked.append(twins)  # It may be the student's own after all, so the note names it.
        return [group for group in ranked if group]

    def _telling_names(self, name: str, named: Sequence[UploadedFile]) -> frozenset[str]:
        """The graded names that show a file to be this one, and not another that is wanted."""
        own = frozenset(self._wanted[name])
        if not own and named and named[0] in self.code:
            return self.code[named[0]].defined  # If this is the starter, it lists them.
        return own.difference(*(names for other, names in self._wanted.items() if other != name)) or own

    def _helpers(
        self, named: Sequence[UploadedFile], worked: Mapping[UploadedFile, int]
    ) -> dict[UploadedFile, list[UploadedFile]]:
        """For each named file, the files with work that it imports."""
        with_work = [entry for entry, count in worked.items() if count]
        return {
            entry: [other for other in with_work if self.code[entry].imports(self.code[other])]
            if entry in self.code
            else []
            for entry in named
        }

    def _most_worked_first(
        self, entries: Sequence[UploadedFile], worked: Mapping[UploadedFile, int]
    ) -> FileGroups:
        """A file that another of them imports comes after that one, and an export after its notebook."""
        importers, paths = entries[:20], {entry.path for entry in entries}

        def rank(entry: UploadedFile) -> tuple[int, ...]:
            is_helper = any(self.code[other].imports(self.code[entry]) for other in importers)
            is_export = entry.path.suffix == ".py" and entry.path.with_suffix(".ipynb") in paths
            return is_helper, is_export, -worked[entry], len(entry.path.parts)

        return _grouped(entries, rank)

    def _any_code(self) -> list[UploadedFile]:
        return [entry for entry in self.code if not re.fullmatch(_KIT_FILES, entry.path.name, re.IGNORECASE)]

    def _is_published_solution(self, entry: UploadedFile) -> bool:
        """Courses put X_Solution.ipynb beside the X.ipynb that the learner fills in."""

        def letters(path: PurePosixPath) -> str:
            return re.sub(r"[\W_]+", "", path.name.lower())

        exercise = re.sub("solutions?", "", letters(entry.path))
        if not self.code[entry].is_notebook or exercise == letters(entry.path):
            return False
        return any(letters(other.path) == exercise for other in self.code)


def _is_blank_template(entry: UploadedFile) -> bool:
    if entry.size > MAX_FILE_MEGABYTES << 20:
        return False
    lines = (line.partition("#")[0].strip() for line in entry.read().decode(errors="replace").splitlines())
    return all(line in ("", "-") or (":" in line and not _FILLED_KEY.search(line)) for line in lines)


def _depth(entry: UploadedFile) -> tuple[int, ...]:
    return (len(entry.path.parts),)


def _grouped(entries: Sequence[UploadedFile], rank: Callable[[UploadedFile], tuple[int, ...]]) -> FileGroups:
    return [list(group) for _, group in groupby(sorted(entries, key=rank), rank)]


def names(entries: Sequence[UploadedFile], most: int = 8) -> str:
    shown = ", ".join(str(entry.path) for entry in entries[:most])
    return shown + (f" and {len(entries) - most} more" if len(entries) > most else "")

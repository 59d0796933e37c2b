"""Copying what is to be graded into a private folder."""

import re
import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from autograder.base.errors import UploadError
from autograder.base.text import clip, plain
from autograder.sandbox.intake.choosing import FileChooser, is_code, names
from autograder.sandbox.intake.contents import CodeFile, read_within_limit
from autograder.sandbox.intake.listing import Listing, UploadedFile

_COMPANION_SUFFIXES = (".py", ".json", ".txt", ".csv", ".npy", ".npz", ".pkl")
_MAX_COMPANIONS = 500
_MAX_COMPANION_BYTES = 16 << 20
_MAX_TRANSLATED_HELPERS = 20
_MAX_NOTES = 12
_GRADER_PACKAGE = "autograder"  # The kit's copy of ours.


class Upload(NamedTuple):
    folder: Path
    files: Mapping[str, Path]  # Each wanted name that was found, and its place in `folder`.
    notes: tuple[str, ...] = ()
    problems: Mapping[str, str] = {}  # Wanted files that were there but unusable, and why.
    # The functions and classes that were asked for, each with the staged files in which it is the exercise.
    graded: Mapping[str, Collection[str]] = {}
    origins: Mapping[str, PurePosixPath] = {}  # For each of `files`, its path in the upload.


@contextmanager
def open_upload(path: Path | str, wanted: Sequence[str] | Mapping[str, Collection[str]]) -> Iterator[Upload]:
    """Stage a folder, a zip or one file. Raises UploadError unless some wanted file can be used.

    `wanted` names the files, and may map each to the top-level functions and classes that are graded in it.
    Those find a file under another name, and tell which of a notebook's cells matter.
    """
    defining = wanted if isinstance(wanted, Mapping) else dict.fromkeys(wanted, ())
    with tempfile.TemporaryDirectory(prefix="mdpgrade-") as folder:
        try:
            upload = _Staging(_listed(Path(path), defining), defining, Path(folder)).upload()
        except UploadError as error:
            raise UploadError(_shown(error)) from error
        yield upload


def _listed(path: Path, wanted: Collection[str]) -> Listing:
    """One file comes with the wanted files beside it that it imports. Nothing else there is its own."""
    listing = Listing(path)
    if path.is_file() and is_code(path.name):
        importer, beside = CodeFile(listing.entries[0]), (path.with_name(name) for name in wanted)
        for other in (other for other in beside if other != path and is_code(other.name) and other.is_file()):
            listing.entries += [e for e in Listing(other).entries if importer.imports(CodeFile(e))]
    return listing


def words_in(path: Path | str) -> set[str]:
    """Every word in an upload's code."""
    files = FileChooser(_students_own(Listing(Path(path))), {}).code.values()
    return {word for file in files for word in re.findall(r"\w+", file.text or "")}


def defined_in(path: Path | str) -> dict[str, frozenset[str]]:
    """The names that each Python file and notebook of an upload defines, by the file's name. Nothing runs."""
    found: dict[str, frozenset[str]] = {}
    for entry, file in FileChooser(_students_own(Listing(Path(path))), {}).code.items():
        found[entry.path.name] = found.get(entry.path.name, frozenset()) | file.defined
    return found


def _students_own(listing: Listing) -> list[UploadedFile]:
    own = [entry for entry in listing.entries if _GRADER_PACKAGE not in entry.path.parts[:-1]]
    return own or listing.entries


class _Staging:
    def __init__(self, listing: Listing, wanted: Mapping[str, Collection[str]], folder: Path) -> None:
        self._entries, self._wanted, self._folder = _students_own(listing), wanted, folder
        self._chooser = FileChooser(self._entries, wanted)
        self._notes = list(listing.unopened)
        # Each folder that holds graded code, and where it is staged. Their helpers may share names.
        self._homes: dict[PurePosixPath, Path] = {}
        self._code: list[CodeFile] = []

    def upload(self) -> Upload:
        files, origins, problems = {}, {}, {}
        for name in self._wanted:
            try:
                if choice := self._chooser.choose(name):
                    entry, remarks = choice
                    self._notes += remarks
                    files[name], origins[name] = self._stage(name, entry), entry.path
            except UploadError as error:
                problems[name] = _shown(error)
        if not files:
            raise UploadError("\n".join([*self._notes, *(problems.values() or [self._nothing_found()])]))
        self._stage_companions(set(origins.values()))
        for name, origin in origins.items():
            self._keep_importable(origin, files[name])
        notes = [_shown(note) for note in dict.fromkeys(self._notes)]
        if len(notes) > _MAX_NOTES:
            # A cell that held a definition matters more than a scratch cell.
            notes.sort(key=lambda note: "we skipped" in note and "That cell defines" not in note)
            notes[_MAX_NOTES:] = [f"There are {len(notes) - _MAX_NOTES} more notes like these."]
        places = {name: path.relative_to(self._folder).as_posix() for name, path in files.items()}
        graded = {
            defined: [place for name, place in places.items() if defined in self._wanted[name]]
            for asked in self._wanted.values()
            for defined in asked
        }
        return Upload(self._folder, files, tuple(notes), problems, graded, origins)

    def _nothing_found(self) -> str:
        found = "Your upload has no files that we can read"
        if self._entries:
            found = f"We found only {names(self._entries)}"
        return f"{found}. Upload your work as {' and '.join(self._wanted)}."

    def _stage(self, name: str, entry: UploadedFile) -> Path:
        if not is_code(name):
            (self._folder / name).write_bytes(read_within_limit(entry))
            return self._folder / name
        home = self._folder / f".{len(self._homes)}" if self._homes else self._folder
        place = (self._homes.setdefault(entry.path.parent, home) / name).with_suffix(".py")
        self._stage_code(self._chooser.code.get(entry) or CodeFile(entry), place, self._wanted[name])
        return place

    def _stage_code(self, file: CodeFile, place: Path, graded: Collection[str] = ()) -> None:
        code = file.code()
        self._notes += code.notes
        self._code.append(file)
        content = code.content
        for name, text in code.written.items():
            written = text.encode(errors="replace")
            if name == place.name:
                content = f"# %% {file.entry.path.name} writes {name}, cell 1\n{text}\n".encode() + content
            elif name.endswith(_COMPANION_SUFFIXES) and name not in self._wanted:
                _write(place.with_name(name), written)
                # Work that a notebook only writes to a file is its work too.
                defined = CodeFile(
                    UploadedFile(PurePosixPath(name), len(written), partial(bytes, written))
                ).defined
                for function in sorted(defined.intersection(graded) if graded else defined):
                    module = name.removesuffix(".py")
                    content = f"\n{function} = __import__({module!r}).{function}".encode() + content
        place.parent.mkdir(parents=True, exist_ok=True)
        place.write_bytes(content)

    def _stage_companions(self, chosen: Collection[PurePosixPath]) -> None:
        """Helper modules and small data files, at or below the folder of the code. Modules come first."""
        companions = [
            (staged / within, entry)
            for home, staged in self._homes.items()
            for entry in self._entries
            if entry.path.suffix in (*_COMPANION_SUFFIXES, ".ipynb") and entry.path.is_relative_to(home)
            if entry.path not in chosen and self._may_stage(within := entry.path.relative_to(home))
        ]
        companions.sort(key=lambda pair: (pair[0].suffix != ".py", len(pair[0].parts), pair[1].size))
        self._stage_imported([pair for pair in companions if pair[1] in self._chooser.code])
        room = _MAX_COMPANION_BYTES
        for place, entry in [pair for pair in companions if pair[0].suffix != ".ipynb"][:_MAX_COMPANIONS]:
            if entry.size <= room and not place.exists():
                room -= entry.size
                _write(place, entry.read())

    def _keep_importable(self, origin: PurePosixPath, place: Path) -> None:
        """A file that is graded under another name may be imported by its own."""
        own = place.with_stem(origin.stem)
        staged = [file for file in self._code if file.entry.path == origin]
        if not own.exists() and any(other.imports(file) for file in staged for other in self._code):
            _write(own, place.read_bytes())

    def _may_stage(self, within: PurePosixPath) -> bool:
        """Not under a wanted file's name: a package would be imported in its place."""
        top = within.parts[0]
        return top not in self._wanted and f"{top}.py" not in self._wanted and ":" not in str(within)

    def _stage_imported(self, helpers: list[tuple[Path, UploadedFile]]) -> None:
        """Helpers that the code imports may be notebooks too. Each is added to `_code` as we go."""
        most = len(self._code) + _MAX_TRANSLATED_HELPERS
        for importer in self._code:
            for place, entry in helpers:
                helper, place = self._chooser.code[entry], place.with_suffix(".py")
                if len(self._code) < most and importer.imports(helper) and not place.exists():
                    with suppress(UploadError, OSError):  # The import then fails, with a note.
                        self._stage_code(helper, place)


def _write(place: Path, content: bytes) -> None:
    with suppress(OSError, ValueError):  # A name that this system cannot hold cannot be imported either.
        place.parent.mkdir(parents=True, exist_ok=True)
        place.write_bytes(content)


def _shown(text: object) -> str:
    return clip(plain(str(text)), 2000)

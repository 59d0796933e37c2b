"""The files of an upload, whether it is a folder, a zip or one file. Nothing is unpacked to list them."""

from __future__ import annotations

import io
import os
import posixpath
import re
import stat
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from autograder.base.errors import UploadError

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

MAX_MEGABYTES = 100
MAX_FILES = 5000
MAX_ZIP_ENTRIES = 50_000  # Higher, because a zip's index lists the clutter too.
MAX_ZIP_DEPTH = 3
MAX_FOLDER_DEPTH = 20
_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "venv"}
# A course's folder is mostly slides, pictures and saved models, which are listed as empty.
_NEVER_READ = re.compile(r"\.(pdf|pptx?|docx?|png|jpe?g|gif|svg|mp[34]|avi|mov|h5|pth?|ckpt|gz)", re.I)
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
_AGAIN = "Upload only the files that the assignment asks for, and any helper modules."
_TOO_DEEP = f"Your upload has folders or zips nested too deeply. {_AGAIN}"


class UploadedFile(NamedTuple):
    path: PurePosixPath  # Within the upload; a nested zip counts as a folder.
    size: int
    read: Callable[[], bytes]


class Listing:
    def __init__(self, upload: Path) -> None:
        self.entries: list[UploadedFile] = []
        self.unopened: list[str] = []  # Why each nested zip that we passed over could not be read.
        self._bytes = self._seen = 0
        if upload.is_dir():
            root = upload.resolve()
            self._add_all(self._folder(root, root, PurePosixPath()), 0)
        elif upload.is_file():
            only = UploadedFile(PurePosixPath(upload.name), upload.stat().st_size, upload.read_bytes)
            self._add_all([only], 0, outermost=True)
        self.entries.sort(key=lambda entry: entry.path.parts)

    def _add_all(self, entries: Iterable[UploadedFile], zips: int, outermost: bool = False) -> None:
        for entry in entries:
            if _NEVER_READ.fullmatch(entry.path.suffix):
                entry = UploadedFile(entry.path, 0, bytes)
            self._count(entry.size)
            if zips > MAX_ZIP_DEPTH:
                raise UploadError(_TOO_DEEP)
            if entry.path.suffix.lower() == ".zip":
                self._add_all(self._zip(entry, PurePosixPath() if outermost else entry.path), zips + 1)
            else:
                self.entries.append(entry)

    def _count(self, size: int) -> None:
        self._seen += 1
        self._bytes += size
        if self._seen > MAX_FILES:
            raise UploadError(f"Your upload has more than {MAX_FILES:,} files, which is the limit. {_AGAIN}")
        if self._bytes > MAX_MEGABYTES << 20:
            raise UploadError(
                f"Your upload is larger than the limit of {MAX_MEGABYTES} MB unpacked. {_AGAIN}"
            )

    def _folder(self, root: Path, folder: Path, within: PurePosixPath) -> Iterator[UploadedFile]:
        if len(within.parts) > MAX_FOLDER_DEPTH:
            raise UploadError(_TOO_DEEP)
        names = os.listdir(folder)
        if folder != root and _ENVIRONMENT_MARKS.intersection(names):
            return
        for name in names:
            if _is_clutter(name):
                continue
            path = folder / name
            if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(root):
                raise _escape(within / name)
            if os.path.isfile(path):
                yield UploadedFile(within / name, path.stat().st_size, path.read_bytes)
            elif stat.S_ISDIR(path.lstat().st_mode):
                self._count(0)
                yield from self._folder(root, path, within / name)

    def _zip(self, entry: UploadedFile, within: PurePosixPath) -> Iterator[UploadedFile]:
        from zipfile import ZipFile

        try:
            content = entry.read()
            # Counted before zipfile builds an object for each entry.
            archive = ZipFile(io.BytesIO(content)) if content.count(b"PK\1\2") <= MAX_ZIP_ENTRIES else None
        except Exception:  # A damaged zip raises errors of many types.
            self.unopened.append(f"{entry.path} is damaged or is not a zip file. Zip your files again.")
            return
        if archive is None:
            raise UploadError(f"{entry.path} has more than {MAX_ZIP_ENTRIES:,} files. {_AGAIN}")
        members = _members(archive)
        environments = {
            path.parent for path in members if path.name in _ENVIRONMENT_MARKS and path.parent.parts
        }
        for path, member in members.items():
            if environments and environments.intersection(path.parents):
                continue
            if stat.S_ISLNK(member.external_attr >> 16):
                link = _unzip(archive, member, 4096).decode(errors="replace")
                target = posixpath.normpath(posixpath.join(path.parent, link))
                if _leaves(target):
                    raise _escape(path)
                member = members.get(PurePosixPath(target), member)
            yield UploadedFile(
                within / path, member.file_size, partial(_unzip, archive, member, member.file_size)
            )


def _members(archive: ZipFile) -> dict[PurePosixPath, ZipInfo]:
    members = {}
    for member in archive.infolist():
        name = member.filename.replace("\\", "/")
        if _leaves(name):
            raise _escape(name)
        parts = posixpath.normpath(name).split("/")
        if name.endswith("/") or any(map(_is_clutter, parts)):
            continue
        if len(parts) > MAX_FOLDER_DEPTH:
            raise UploadError(_TOO_DEEP)
        members[PurePosixPath(*parts)] = member
    return members


def _unzip(archive: ZipFile, member: ZipInfo, size: int) -> bytes:
    try:
        if member.compress_type not in (0, 8):  # zipfile inflates the others with no bound on their size.
            raise NotImplementedError
        with archive.open(member) as file:
            return file.read(size + 1)
    except Exception as error:
        raise UploadError(
            f"We could not unzip {member.filename}: it is damaged, has a password or uses an unusual "
            "compression. Upload the files themselves."
        ) from error


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER


def _leaves(name: str) -> bool:
    return bool(re.match(r"/|[A-Za-z]:", name)) or posixpath.normpath(name).split("/")[0] == ".."


def _escape(name: object) -> UploadError:
    return UploadError(
        f"{name} points outside your upload, so we refused the upload. Upload the files themselves."
    )

"""Zips that depend on their files' names and contents alone."""

import io
import stat
import zipfile
from collections.abc import Collection, Mapping

_UNIX = 3
_DATE = (2020, 1, 1, 0, 0, 0)


def zipped(files: Mapping[str, bytes], executable: Collection[str] = ()) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in sorted(files):
            member = zipfile.ZipInfo(name, _DATE)
            member.create_system = _UNIX
            member.external_attr = (stat.S_IFREG | (0o755 if name in executable else 0o644)) << 16
            archive.writestr(member, files[name], zipfile.ZIP_DEFLATED)
    return content.getvalue()


def with_line_feeds(content: bytes) -> bytes:
    """A checkout on Windows may have turned them into CRLF, which bash refuses."""
    return content.replace(b"\r\n", b"\n")

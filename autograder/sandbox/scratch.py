"""The one folder that a worker may write in: a copy of the upload, measured and then removed."""

import errno
import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

MAX_MEGABYTES = 64
MAX_FILES = 2000
_SHARED_FOLDERS = ("/tmp", "/var/tmp", "/dev/shm", "/run/lock")
_SPARE_IDS = range(61000, 65000)  # Debian gives these to no account, and a container can map them.


class Scratch:
    def __init__(self, upload: Path, second_user: bool) -> None:
        self.user = _unused_id() if second_user else None
        self.folder = Path(tempfile.mkdtemp(prefix="mdpgrade-")).resolve()
        shutil.copytree(upload, self.folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        if self.user is not None:
            for path in (*self.folder.rglob("*"), self.folder):
                os.chown(path, self.user, self.user)

    def _places(self) -> set[str]:
        """Without Landlock a second user can also write in the shared temporary folders."""
        shared = _shared_entries() if self.user is not None else {}
        return {str(self.folder), *(path for path, owner in shared.items() if owner == self.user)}

    def overfull(self) -> bool:
        pending, files, size = list(self._places()), 0, 0
        while pending and files <= MAX_FILES:
            path = pending.pop()
            files += 1
            try:
                size += os.lstat(path).st_size
                pending += [os.path.join(path, name) for name in os.listdir(path)]
            except OSError as error:  # Most are plain files, or have just been removed.
                if error.errno == errno.ENAMETOOLONG:
                    return True
        return files > MAX_FILES or size > MAX_MEGABYTES << 20

    def remove(self) -> None:
        for path in self._places():
            try:
                shutil.rmtree(path)
            except (OSError, RecursionError):  # A plain file, or nested beyond Python's reach.
                if os.name == "posix":
                    subprocess.run(["rm", "-rf", "--", path], check=False, stderr=subprocess.DEVNULL)


def _shared_entries() -> dict[str, int]:
    owners = {}
    for folder in filter(os.path.isdir, _SHARED_FOLDERS):
        for entry in os.scandir(folder):
            with suppress(FileNotFoundError):
                owners[entry.path] = entry.stat(follow_symlinks=False).st_uid
    return owners


def _unused_id() -> int:
    """A user id with no account and no files, so that whatever it comes to own is ours to remove."""
    import pwd
    import random

    taken = {account.pw_uid for account in pwd.getpwall()} | set(_shared_entries().values())
    return random.SystemRandom().choice([uid for uid in _SPARE_IDS if uid not in taken])

"""Writing files so that a crash leaves either the old one or the new."""

import glob
import os
import shutil
import stat
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from paperreader.system.errors import PaperReaderError, explaining

if sys.platform != "win32":
    import fcntl

_ABANDONED_SECONDS = 60
_OWNER_ONLY, _GROUP_AND_OTHERS = 0o600, 0o077
_TRIES_ON_WINDOWS = 40


def write_atomically(
    path: Path,
    pieces: Iterable[bytes],
    overwrite: bool = True,
    sweep: bool = True,
    is_private: bool = False,
) -> None:
    """Replace a file in one step. If it `is_private`, only its owner can read it.

    `sweep` deletes what killed writers left behind, which takes a look at the whole folder.
    """
    with explaining(f"write {path}"):
        if path.exists() and not overwrite:
            raise PaperReaderError(f"{path} exists. Choose another name, or add --force.")
        if path.exists() and not path.is_file():
            with path.open("wb") as sink:  # a pipe or device must not be replaced
                sink.writelines(pieces)
            return
        target = path.resolve()  # through a link, so that it stays one
        draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
        for leftover in target.parent.glob(f".{glob.escape(target.name)}.*.tmp") if sweep else ():
            remove_if_abandoned(leftover)
        try:
            # A draft must never be readable by more people than the file that it replaces.
            draft.touch(_OWNER_ONLY if is_private or target.exists() else 0o666)
            with draft.open("wb") as sink:
                sink.writelines(pieces)
                sink.flush()
                os.fsync(sink.fileno())
            if target.exists() and not is_private:
                shutil.copymode(target, draft)
            _replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def folder_lock(folder: Path) -> Iterator[None]:
    """Keep other libraries' writers out of a folder, with no lock file among the user's own."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            with suppress(OSError):  # some network disks have no locks
                stack.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
                fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


def make_private(path: Path) -> bool:
    """Let only the owner use a file or folder. Return whether others could until now.

    A folder that has other uses, such as the user's home or /tmp, is left as it is.
    """
    with suppress(OSError):  # it is not there, is somebody else's, or its disk has no modes
        mode = path.stat().st_mode
        if mode & _GROUP_AND_OTHERS and not mode & stat.S_ISVTX and sys.platform != "win32":
            if path.resolve() != Path(os.path.expanduser("~")).resolve():
                path.chmod(stat.S_IMODE(mode) & ~_GROUP_AND_OTHERS)
            return True
    return False


def remove_if_abandoned(draft: Path) -> None:
    """Delete a half-written file if it is so old that its writer must have been killed."""
    with suppress(OSError):
        if draft.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
            draft.unlink()


def _replace(draft: Path, target: Path) -> None:
    """Rename, and on Windows try again: it refuses for as long as the target is open elsewhere."""
    for _ in range(_TRIES_ON_WINDOWS if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(0.05)
    draft.replace(target)


def stamp_of(path: str | Path) -> str | None:
    """Return a text that changes whenever the file does, or None if there is no such file."""
    try:
        found = os.stat(path)
    except OSError:
        return None
    return f"{found.st_size} {found.st_mtime_ns} {path}"

"""Writing files so that a crash leaves either the old one or the new."""

import glob
import os
import shutil
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from paperreader.system.errors import PaperReaderError, explaining

_ABANDONED_SECONDS = 60
_TRIES_ON_WINDOWS = 40


def write_atomically(
    path: Path, pieces: Iterable[bytes], overwrite: bool = True, sweep: bool = True
) -> None:
    """To `sweep` up what a killed writer left takes a look at every file in the folder."""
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
            with draft.open("wb") as sink:
                sink.writelines(pieces)
                sink.flush()
                os.fsync(sink.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            _replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)


def remove_if_abandoned(draft: Path) -> None:
    """By a writer that was killed."""
    with suppress(OSError):
        if draft.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
            draft.unlink()


def _replace(draft: Path, target: Path) -> None:
    """Windows refuses for as long as another program, such as BibTeX, has the target open."""
    for _ in range(_TRIES_ON_WINDOWS if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(0.05)
    draft.replace(target)

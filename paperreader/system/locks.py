"""Letting one process at a time do a piece of work."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import SILENT, Progress

_BRIEF_SECONDS = 0.2


@contextmanager
def exclusively(
    path: Path, work: str, progress: Progress = SILENT, wait: bool = True
) -> Iterator[None]:
    """Hold the lock file at `path`. `work` is a word such as "indexing", for the messages.

    If another process holds it, wait for that one, or raise an error if `wait` is off.
    """
    lock = filelock.FileLock(path)
    with suppress(filelock.Timeout):
        lock.acquire(timeout=_BRIEF_SECONDS)
    if not lock.is_locked:
        if not wait:
            raise PaperReaderError(f"Another paperreader is {work}.")
        progress.step(f"Waiting for another paperreader to finish {work}")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()

"""Keeping to a service's rate limit, with every paperreader on this machine counted as one."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock


@contextmanager
def paced(stamp: Path, seconds: float) -> Iterator[None]:
    """One request at a time, and that long after the last, which `stamp` is as old as."""
    stamp.parent.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(stamp.with_suffix(".lock")):
        if stamp.exists():
            time.sleep(min(seconds, max(0, stamp.stat().st_mtime + seconds - time.time())))
        stamp.touch()  # in case this process is cancelled
        try:
            yield
        finally:
            stamp.touch()

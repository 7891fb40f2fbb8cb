"""The papers' vectors: one file with a record for each row, which is written in place."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from paperreader.domain.model import DIMENSIONS
from paperreader.index.arrays import Integers, Mask, Scores
from paperreader.index.columns import Columns

# Raise this whenever the record, or the text that is embedded, changes.
FORMAT = 1
RECORD = np.dtype(
    [("revision", "<i8"), ("text", "<u4"), ("check", "<u4"), ("vector", "i1", DIMENSIONS)]
)
# Sums of products of such small integers are exact in float32, in whatever order they are added.
_SCALE = 420
_BLOCK = 256  # rows that fit the processor's cache as floats


def vector_file(folder: Path, model: str) -> Path:
    return folder / f"{model}-{FORMAT}.vectors"


def quantised(vector: Scores) -> Integers:
    return np.rint(vector * _SCALE).clip(-127, 127).astype(np.int8)


def read_records(path: Path, most: int) -> NDArray[np.void]:
    try:
        count = min(most, path.stat().st_size // RECORD.itemsize)
        found = np.memmap(path, RECORD, "r", shape=count) if count else np.zeros(0, RECORD)
    except OSError:
        found = np.zeros(0, RECORD)
    return np.asarray(found)


def is_whole(records: NDArray[np.void]) -> Mask:
    checks = np.fromiter(map(crc32, records["vector"]), np.uint32, len(records))
    return np.asarray(checks == records["check"])


class Vectors:
    """For one state of the papers and of the file."""

    def __init__(self, path: Path, columns: Columns) -> None:
        self.columns, records = columns, read_records(path, columns.size)
        self._matrix: Integers = np.asarray(records["vector"])
        # By row: whether the paper, as it is now, has a vector.
        self.has: Mask = columns.exists.copy()
        self.has[len(records) :] = False
        self.has[: len(records)] &= records["revision"] == columns.revisions[: len(records)]
        self.has[: len(records)] &= is_whole(records)
        self.count = int(self.has.sum())

    def of(self, rows: Sequence[int] | Integers) -> Scores:
        """Each of the rows must have one."""
        return self._matrix[rows].astype(np.float32) / np.float32(_SCALE)

    def having(self, rows: Sequence[int]) -> list[int]:
        return [row for row in rows if row < len(self.has) and self.has[row]]

    @cached_property
    def sample(self) -> Scores:
        """Enough vectors to tell what is usual."""
        rows = np.flatnonzero(self.has)
        return self.of(rows[:: 1 + len(rows) // 600])

    @cached_property
    def average(self) -> Scores:
        average: Scores = self.sample.mean(axis=0)
        return average

    def cosines(self, vector: Scores) -> Scores:
        """Return the cosine of each row's vector with this one."""
        cosines: Scores = self.nearest(vector[None], 1)[0]
        return cosines

    def nearest(self, vectors: Scores, count: int) -> Scores:
        """For each row, in a column: its highest cosines with these vectors, in rising order."""
        wanted, count = quantised(vectors).astype(np.float32), min(count, len(vectors))
        best = np.zeros((count, self.columns.size), np.float32)
        buffer = np.empty((_BLOCK, DIMENSIONS), np.float32)
        for start in range(0, len(self._matrix), _BLOCK):
            part = self._matrix[start : start + _BLOCK]
            buffer[: len(part)] = part
            products = buffer[: len(part)] @ wanted.T
            if len(wanted) > 1:
                products.sort(axis=1)
            best[:, start : start + len(part)] = products[:, -count:].T
        best /= np.float32(_SCALE**2)
        return best

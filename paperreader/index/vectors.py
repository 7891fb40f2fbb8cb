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
        self._last_compared: tuple[int, Scores] | None = None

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
        """By row. NumPy would first turn each byte into a float, and take four times as long."""
        import simsimd  # it is installed only where the model can run

        products = np.zeros(self.columns.size, np.float32)
        products[: len(self._matrix)] = simsimd.cdist(quantised(vector[None]), self._matrix, "dot")
        return products / np.float32(_SCALE**2)

    def cosines_with(self, row: int) -> Scores:
        """The last are kept, so that they can be worked out before they are needed."""
        if (last := self._last_compared) is None or last[0] != row:
            last = self._last_compared = row, self.cosines(self.of([row])[0])
        return last[1]

    def nearest(self, vectors: Scores, count: int) -> Scores:
        """For each row, in a column: its highest cosines with these vectors, in rising order."""
        if len(vectors) == 1:
            return self.cosines(vectors[0])[None]
        wanted, count = quantised(vectors).astype(np.float32), min(count, len(vectors))
        best = np.zeros((count, self.columns.size), np.float32)
        buffer = np.empty((_BLOCK, DIMENSIONS), np.float32)
        for start in range(0, len(self._matrix), _BLOCK):
            part = self._matrix[start : start + _BLOCK]
            buffer[: len(part)] = part
            products = buffer[: len(part)] @ wanted.T
            products.sort(axis=1)
            best[:, start : start + len(part)] = products[:, -count:].T
        best /= np.float32(_SCALE**2)
        return best

"""Small NumPy idioms that the index is made of, and its arrays on disk."""

import json
import math
import mmap
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paperreader.text.terms import TERM_BYTES

Integers = NDArray[np.integer[Any]]
Scores = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Texts = NDArray[np.bytes_]
_DATA, _CONTENTS = "arrays.bin", "arrays.json"
_ALIGNMENT = 64


def as_texts(texts: Iterable[str]) -> Texts:
    return np.array([text.encode() for text in texts], f"S{TERM_BYTES}")


def starts_of(counts: Integers) -> Integers:
    """Where each run starts, given the runs' lengths, and then the total."""
    starts = np.zeros(len(counts) + 1, np.int32)
    np.cumsum(counts, out=starts[1:])
    return starts


def spans(starts: Integers, lengths: Integers) -> Integers:
    """The indexes of several ranges, one range after another."""
    offsets = starts_of(lengths)
    indexes = np.arange(int(offsets[-1]), dtype=np.int32)
    indexes += (starts - offsets[:-1]).repeat(lengths)
    return indexes


def place_keys(rows: Integers, fields: Integers, positions: Integers) -> Integers:
    """Places in reading order, such that neighbouring words differ by one."""
    return rows.astype(np.int64) << 32 | fields.astype(np.int64) << 24 | positions


def positive(scores: Scores) -> Scores:
    """Just the scores above 0. Taking them by row is quicker than by a mask."""
    return scores[np.flatnonzero(scores > 0)]


def is_among(rows: Sequence[int], wanted: Collection[int]) -> Mask:
    """`np.isin`, in a fraction of its time."""
    table = np.zeros(max(wanted, default=0) + 2, np.bool_)  # its last stands for all higher rows
    table[list(wanted)] = True
    return table.take(rows, mode="clip")


def best_first(scores: Scores) -> Integers:
    """The rows that score above 0: by falling score, then rising row."""
    rows = (scores > 0).nonzero()[0]
    # A float's bits sort as it does, and one sort of integers is far faster than argsort.
    keys = (~scores[rows].view(np.uint32)).astype(np.uint64)
    keys <<= np.uint64(32)
    keys |= rows.astype(np.uint64)
    keys.sort()
    return keys.astype(np.int32)


def save(folder: Path, **arrays: NDArray[Any]) -> None:
    for name, values in arrays.items():
        np.save(folder / f"{name}.npy", values)


def mapped(folder: Path, name: str) -> NDArray[Any]:
    return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))


def pack(folder: Path) -> None:
    """Put the arrays saved there in one file, since each mapped file holds a descriptor open."""
    contents = {}
    with (folder / _DATA).open("wb") as sink:
        for path in sorted(folder.glob("*.npy")):
            values = np.load(path)
            sink.write(bytes(-sink.tell() % _ALIGNMENT))
            contents[path.stem] = values.dtype.str, values.shape, sink.tell()
            sink.write(values.data)
            path.unlink()
    (folder / _CONTENTS).write_text(json.dumps(contents), encoding="ascii")


class Packed:
    """The file stays mapped for as long as any of its arrays is in use."""

    def __init__(self, folder: Path) -> None:
        self._contents = json.loads((folder / _CONTENTS).read_bytes())
        with (folder / _DATA).open("rb") as source:
            self._data = mmap.mmap(source.fileno(), 0, access=mmap.ACCESS_READ)

    def array(self, name: str) -> NDArray[Any]:
        kind, shape, offset = self._contents[name]
        return np.frombuffer(self._data, kind, math.prod(shape), offset).reshape(shape)

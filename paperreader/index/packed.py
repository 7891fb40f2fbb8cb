"""A segment's arrays in one file, since each mapped file holds a descriptor open."""

import json
import math
import mmap
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_DATA, _CONTENTS = "arrays.bin", "arrays.json"
_ALIGNMENT = 64


def pack(folder: Path) -> None:
    """In place of the arrays that were saved there."""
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

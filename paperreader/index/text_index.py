"""Searching the text of PDFs."""

import math
import threading
import time
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from paperreader.domain.results import Passage
from paperreader.index.manifest import built_at, read_manifest
from paperreader.index.text_shards import FIELD, WORDS, Stored, files_in
from paperreader.index.whoosh_index import FieldReader
from paperreader.system.files import stamp_of
from paperreader.text.terms import term

# For each document, the positions of a term or phrase in it.
_Postings = dict[int, "array[int]"]
_MOST_COMPLETIONS = 12
# While a word is typed, the files are looked at this often, and not at each letter.
_FRESH_SECONDS = 3.0
_SATURATION = 3


class _Shard:
    """One part of the index, which remembers the last terms and texts that it has read."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.files = files_in(folder)
        self.positions = lru_cache(maxsize=64)(lambda term: self.reader.positions(term))
        self.stored = lru_cache(maxsize=8)(lambda number: Stored(**self.reader.stored(number)))

    @cached_property
    def reader(self) -> FieldReader:
        return FieldReader(self._folder / WORDS, FIELD)


class _Text(NamedTuple):
    shard: _Shard
    number: int
    # Why it could not be read.
    trouble: str


class Found(NamedTuple):
    """Where a word or a phrase stands in the PDFs."""

    # Its positions, by row.
    positions: dict[int, Sequence[int]]
    # How many PDFs were searched.
    among: int

    def weights(self) -> list[float]:
        """Return the BM25 score of each paper in `positions`."""
        idf = math.log(1 + (self.among + 1) / (len(self.positions) + 0.5))
        return [idf * count / (count + _SATURATION) for count in map(len, self.positions.values())]


class TextIndex:
    """The index of PDFs, whichever process last built it. Several threads may use one."""

    def __init__(self, root: Path, files: Callable[[], Mapping[int, str]]) -> None:
        """`files` gives each paper's PDF, by row."""
        self._root, self.files = root, files
        self._lock = threading.RLock()
        self._built_at: str | None = None
        self._shards: dict[str, _Shard] = {}
        self._by_stamp: dict[str, _Text] = {}
        self._last: tuple[float, Texts] | None = None

    @property
    def exists(self) -> bool:
        return built_at(self._root) is not None

    def lately(self) -> "Texts":
        """Like `now`, but the answer may be a few seconds old."""
        last, is_same_index = self._last, built_at(self._root) == self._built_at
        is_fresh = last and is_same_index and time.monotonic() < last[0] + _FRESH_SECONDS
        return last[1] if last and is_fresh else self.now()

    def now(self) -> "Texts":
        """Return the PDFs that are here and indexed at this moment."""
        files = self.files()
        with self._lock:
            if (stamp := built_at(self._root)) != self._built_at:
                self._built_at = stamp
                self._open()
            found = ((row, self._by_stamp.get(stamp_of(path) or "")) for row, path in files.items())
            texts = Texts({row: text for row, text in found if text}, len(files), self._lock)
            self._last = time.monotonic(), texts
            return texts

    def _open(self) -> None:
        shards = {}
        for name in read_manifest(self._root):
            with suppress(OSError):  # a builder has just replaced it
                shards[name] = self._shards.get(name) or _Shard(self._root / name)
        self._shards = shards
        self._by_stamp = {
            stamp: _Text(shard, number, trouble)
            for shard in shards.values()
            for number, (stamp, trouble) in enumerate(shard.files.items())
        }


class Texts:
    """The PDFs that were here and indexed at one moment, by their papers' rows."""

    def __init__(self, texts: Mapping[int, _Text], wanted: int, lock: threading.RLock) -> None:
        self._texts, self._lock = texts, lock
        self._shards = {text.shard for text in texts.values()}
        self.unindexed = wanted - len(texts)
        self.find = lru_cache(maxsize=16)(self._find)

    def __len__(self) -> int:
        return len(self._texts)

    @property
    def troubles(self) -> list[str]:
        return [text.trouble for text in self._texts.values() if text.trouble]

    def _find(self, words: tuple[str, ...], may_be_unfinished: bool = False) -> Found:
        """Find these words in a row. The last is completed only if it finds nothing as it is."""
        *head, last = map(term, words)
        if may_be_unfinished and head and len(last) < 3 and last.isascii():
            return self.find(words[:-1], False)  # too many words begin so
        found = self._in_a_row(head, lambda _: [last])
        if may_be_unfinished and not found:
            found = self._in_a_row(head, lambda shard: _completions(shard, words[-1]))
        return Found(found, len(self._texts))

    def _in_a_row(
        self, head: Sequence[str], last: Callable[[_Shard], Iterable[str]]
    ) -> dict[int, Sequence[int]]:
        by_shard = {}
        with self._lock:
            for shard in self._shards:
                with suppress(OSError):  # a builder has just replaced it
                    ends = _united([shard.positions(ending) for ending in last(shard)])
                    by_shard[shard] = _phrase([*map(shard.positions, head), ends]) if ends else {}
        found = (
            (row, by_shard.get(text.shard, {}).get(text.number))
            for row, text in self._texts.items()
        )
        return {row: positions for row, positions in found if positions}

    def passage(self, row: int, wanted: Sequence[Found]) -> Passage | None:
        """Return the first piece of a paper that has most of the wanted words."""
        if not (hits := [found.positions[row] for found in wanted if row in found.positions]):
            return None
        stored = self._stored(row)
        pieces = [
            {bisect_right(stored.positions, at) - 1 for at in places[:200]} for places in hits
        ]
        best = min(set().union(*pieces), key=lambda n: (-sum(n in having for having in pieces), n))
        return Passage(stored.pages[best], stored.texts[best])

    def references(self, row: int) -> list[str]:
        return self._stored(row).references if row in self._texts else []

    def _stored(self, row: int) -> Stored:
        text = self._texts[row]
        with self._lock:
            return text.shard.stored(text.number)


def _completions(shard: _Shard, word: str) -> list[str]:
    """Return the terms that a half-typed word may become. It may be longer than its stem."""
    passed = [word[:end] for end in range(max(4, len(word) - 4), len(word))]
    return [*islice(shard.reader.terms_starting(word), _MOST_COMPLETIONS), *passed[::-1][:4]]


def _united(postings: Sequence[_Postings]) -> _Postings:
    """Return the places where any of several terms stands."""
    united: _Postings = {}
    for of_term in postings:
        for number, positions in of_term.items():
            united[number] = united[number] + positions if number in united else positions
    return united


def _phrase(postings: Sequence[_Postings]) -> dict[int, Sequence[int]]:
    """Return, for each document, where these terms stand one after another."""
    if len(postings) == 1:
        return dict(postings[0])
    found: dict[int, Sequence[int]] = {}
    for number in set(postings[0]).intersection(*postings[1:]):
        starts = set(postings[0][number])
        for offset, of_term in enumerate(postings[1:], 1):
            starts.intersection_update(np.subtract(of_term[number], offset).tolist())
        found[number] = sorted(starts)
    return found

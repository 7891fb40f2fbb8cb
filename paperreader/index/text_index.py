"""Searching the text of PDFs. Whoosh is imported at the first search."""

import math
import threading
import time
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from paperreader.domain.results import Passage
from paperreader.index.manifest import built_at, read_manifest
from paperreader.index.text_shards import FIELD, WORDS, Stored, files_in, stamp_of
from paperreader.text.terms import term

if TYPE_CHECKING:
    from paperreader.index.whoosh_index import FieldReader

_MOST_COMPLETIONS = 12
# While a word is typed, the files are looked at this often, and not at each letter.
_FRESH_SECONDS = 3.0
_SATURATION = 3


class _Shard:
    def __init__(self, folder: Path) -> None:
        self._folder, self.files = folder, files_in(folder)
        self.positions = lru_cache(maxsize=64)(lambda term: self.reader.positions(term))
        self.stored = lru_cache(maxsize=8)(lambda number: Stored(**self.reader.stored(number)))

    @cached_property
    def reader(self) -> "FieldReader":
        from paperreader.index.whoosh_index import FieldReader

        return FieldReader(self._folder / WORDS, FIELD)


class _Text(NamedTuple):
    shard: _Shard
    number: int
    # Why it could not be read.
    trouble: str


class Found(NamedTuple):
    """Of a word or a phrase."""

    # By row, where it stands.
    positions: dict[int, Sequence[int]]
    among: int

    def weights(self) -> list[float]:
        idf = math.log(1 + (self.among + 1) / (len(self.positions) + 0.5))
        return [idf * len(own) / (len(own) + _SATURATION) for own in self.positions.values()]


class TextIndex:
    """As it is now, whichever process last built it. Several threads may use one."""

    def __init__(self, root: Path, files: Callable[[], Mapping[int, str]]) -> None:
        """`files` gives each paper's PDF, by row."""
        self._root, self.files = root, files
        self._lock = threading.RLock()
        self._built_at: int | None = None
        self._shards: dict[str, _Shard] = {}
        self._by_stamp: dict[str, _Text] = {}
        self._last: tuple[float, Texts] | None = None

    @property
    def exists(self) -> bool:
        return built_at(self._root) is not None

    def lately(self) -> "Texts":
        last, is_same_index = self._last, built_at(self._root) == self._built_at
        is_fresh = last and is_same_index and time.monotonic() < last[0] + _FRESH_SECONDS
        return last[1] if last and is_fresh else self.now()

    def now(self) -> "Texts":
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
        """Those words in a row. The last is completed only if it finds nothing as it is."""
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
                    ends = _united([shard.positions(one) for one in last(shard)])
                    by_shard[shard] = _phrase([*map(shard.positions, head), ends]) if ends else {}
        found = (
            (row, by_shard.get(one.shard, {}).get(one.number)) for row, one in self._texts.items()
        )
        return {row: positions for row, positions in found if positions}

    def passage(self, row: int, wanted: Sequence[Found]) -> Passage | None:
        """The first piece of a paper that has most of what was found."""
        if not (own := [one.positions[row] for one in wanted if row in one.positions]):
            return None
        stored = self._stored(row)
        pieces = [{bisect_right(stored.positions, at) - 1 for at in one[:200]} for one in own]
        best = min(set().union(*pieces), key=lambda n: (-sum(n in one for one in pieces), n))
        return Passage(stored.pages[best], stored.texts[best])

    def references(self, row: int) -> list[str]:
        return self._stored(row).references if row in self._texts else []

    def _stored(self, row: int) -> Stored:
        text = self._texts[row]
        with self._lock:
            return text.shard.stored(text.number)


def _completions(shard: _Shard, word: str) -> list[str]:
    """The index has stems, and a word that is being typed may have passed the end of its own."""
    passed = [word[:end] for end in range(max(4, len(word) - 4), len(word))]
    return [*islice(shard.reader.terms_starting(word), _MOST_COMPLETIONS), *passed[::-1][:4]]


def _united(postings: Sequence[dict[int, bytes]]) -> dict[int, bytes]:
    united: dict[int, bytes] = {}
    for own in postings:
        united |= {number: united.get(number, b"") + packed for number, packed in own.items()}
    return united


def _phrase(postings: Sequence[dict[int, bytes]]) -> dict[int, Sequence[int]]:
    """By document, where the terms stand one after another."""
    if len(postings) == 1:
        return {number: memoryview(packed).cast("i") for number, packed in postings[0].items()}
    numbers = sorted(set(postings[0]).intersection(*postings[1:]))
    starts = np.zeros(0, np.int64)
    rarest_first = sorted(enumerate(postings), key=lambda one: sum(map(len, one[1].values())))
    for turn, (place, own) in enumerate(rarest_first if numbers else ()):
        packed = [own[number] for number in numbers]
        documents = (np.array(numbers, np.int64) << 32).repeat([len(one) // 4 for one in packed])
        keys = documents + np.frombuffer(b"".join(packed), np.int32) - place
        keys.sort(kind="stable")  # they are in order already, but for completions
        starts = (
            starts[keys.take(keys.searchsorted(starts), mode="clip") == starts] if turn else keys
        )
    positions = starts.astype(np.int32).data
    found, firsts = np.unique(starts >> 32, return_index=True)
    bounds = pairwise([*firsts.tolist(), len(starts)])
    return {
        number: positions[slice(*own)] for number, own in zip(found.tolist(), bounds, strict=True)
    }

"""All segments as one. Papers that are not indexed yet are scanned in the store."""

import json
import math
import threading
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from paperreader.index.acronyms import Acronyms, Terms
from paperreader.index.arrays import Integers, Scores, as_texts
from paperreader.index.columns import Columns, current_rows
from paperreader.index.document import FIELDS, PHRASE_SATURATION
from paperreader.index.manifest import built_at, read_manifest
from paperreader.index.model import Model
from paperreader.index.segment import NO_HITS, Hits, Segment
from paperreader.index.text_index import TextIndex
from paperreader.index.vectors import Vectors, vector_file
from paperreader.store.papers import Papers
from paperreader.system.files import stamp_of
from paperreader.system.settings import Folders
from paperreader.text.terms import term

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")
_ORDINARY_WORD_RATIO = 12
_MOST_REMEMBERED = 256


class Index:
    def __init__(self, root: Path, papers: Papers, texts: TextIndex) -> None:
        self.papers, self.texts = papers, texts
        self.columns = Columns(papers)
        self.size = self.columns.size
        self.segments: list[Segment] = []
        missing = self.columns.exists.copy()
        for name in read_manifest(root):
            with suppress(OSError):  # a builder has just replaced it
                segment = Segment(root / name)
                rows = current_rows(segment.rows, segment.revisions, self.columns.revisions)
                if len(rows) < len(segment.rows):
                    segment.current = np.zeros(max(self.size, segment.rows.max() + 1), np.bool_)
                    segment.current[rows] = True
                missing[rows] = False
                if len(rows) and len(segment.vocabulary.terms):
                    self.segments.append(segment)
        self.unindexed: list[int] = np.flatnonzero(missing).tolist()
        self._small: dict[tuple[object, Hashable], Any] = {}

    def remembered(self, compute: Callable[["Index", K], T], key: K) -> T:
        """Something small of a word or phrase, which the next letter or mark asks for again."""
        if (found := self._small.get((compute, key))) is None:
            self._small = self._small if len(self._small) < _MOST_REMEMBERED else {}
            found = self._small[compute, key] = compute(self, key)
        return cast(T, found)

    @cached_property
    def acronyms(self) -> Acronyms:
        counts: Counter[str] = Counter()
        for segment in self.segments:
            counts.update(json.loads(segment.definitions))
        return Acronyms(counts)

    def acronym_of(self, run: Terms) -> str | None:
        """The acronym for some terms, unless it is also a common word, like SAFE or MAP."""
        if not (found := self.acronyms.acronym(run)):
            return None
        acronym, definitions = found
        papers = len(self.hits((acronym,)).rows)
        return acronym if papers <= definitions * _ORDINARY_WORD_RATIO else None

    def idf(self, papers: int) -> float:
        return math.log(1 + (self.columns.count + 1) / (papers + 0.5))

    def hits(self, run: Terms, field: int | None = None, form: int = 0) -> Hits:
        """The papers that hold a term, or several in a row. Each paper stands once."""
        if len(run) == 1:
            return _joined([segment.term_hits(run[0], field, form) for segment in self.segments])
        return self.remembered(Index._phrase_hits, (run, field))

    def _phrase_hits(self, phrase: tuple[Terms, int | None]) -> Hits:
        return _saturated(_joined([segment.phrase_hits(*phrase) for segment in self.segments]))

    def prefix_hits(self, prefix: str, field: int | None) -> Hits:
        return _joined([segment.prefix_hits(prefix, field) for segment in self.segments])

    def followed_hits(self, first: str, prefix: str, field: int | None) -> Hits:
        rows, weights = _joined([one.followed_hits(first, prefix, field) for one in self.segments])
        return Hits(rows, weights / (PHRASE_SATURATION + weights))

    def scanned_hits(self, words: Sequence[str], field: int | None) -> Hits:
        if not self.unindexed:
            return NO_HITS
        # The stored text is not stemmed, so look for the part that the stem shares with the word.
        stem = term(words[-1])
        shared = next(
            (stem[:n] for n in range(len(stem), 2, -1) if words[-1].startswith(stem[:n])), None
        )
        wanted = [*words[:-1], shared or words[-1]]
        names = [one.name for one in (FIELDS if field is None else FIELDS[field : field + 1])]
        rows = self.papers.containing(wanted, names, self.unindexed)
        in_title = set(self.papers.containing(wanted, ["title"], rows))
        weights = [0.7 if row in in_title else 0.35 for row in rows]
        return Hits(np.array(rows, np.int32), np.array(weights, np.float32))

    @cached_property
    def genericness(self) -> Scores:
        """By row: what its score is divided by for being like the average paper; usually 1."""
        found = np.ones(self.size, np.float32)
        for segment in self.segments:
            known = segment.rows < self.size
            found[segment.rows[known]] = segment.genericness[known]
        return np.sqrt(np.maximum(found, 0.4))

    def word_counts(self, words: Iterable[str]) -> Integers:
        """How often each word occurs, spelt exactly so."""
        keys = as_texts(words)
        counts = np.zeros(len(keys), np.int32)
        for segment in self.segments:
            counts += segment.vocabulary.counts(keys)
        return counts

    def words_starting(self, prefix: str) -> list[bytes]:
        return [word for one in self.segments for word in one.vocabulary.words_starting(prefix)]


def _joined(parts: list[Hits]) -> Hits:
    parts = [part for part in parts if len(part.rows)]
    if len(parts) < 2:
        return parts[0] if parts else NO_HITS
    rows, weights = zip(*parts, strict=True)
    return Hits(np.concatenate(rows), np.concatenate(weights))


def _saturated(places: Hits) -> Hits:
    """Occurrences, with each paper's together, as one BM25 weight for each paper."""
    rows, weights = places
    if not len(rows):
        return NO_HITS
    is_first = np.empty(len(rows), np.bool_)
    is_first[0] = True
    np.not_equal(rows[1:], rows[:-1], out=is_first[1:])
    firsts = is_first.nonzero()[0]
    frequencies = np.add.reduceat(weights, firsts)
    return Hits(rows[firsts], frequencies / (PHRASE_SATURATION + frequencies))


class CurrentIndex:
    """The index as it is now, whichever process last changed the papers or built it."""

    def __init__(
        self, folders: Folders, papers: Papers, model: Model, pdfs: Callable[[], Mapping[int, str]]
    ) -> None:
        self.texts = TextIndex(folders.texts, pdfs)
        self._root, self._folders, self._papers, self.model = folders.index, folders, papers, model
        self._lock = threading.Lock()
        self._opened: tuple[object, Index] | None = None
        self._vectors: tuple[object, Vectors] | None = None

    def get(self) -> Index:
        """Every thread gets the same object, until the papers or the index change."""
        with self._lock:
            state = (self._papers.revision(), built_at(self._root))
            if self._opened is None or self._opened[0] != state:
                self._opened = state, Index(self._root, self._papers, self.texts)
            return self._opened[1]

    def vectors(self, index: Index) -> Vectors | None:
        """None unless there is a model, and some paper has its vector from it."""
        if not (name := self.model.name):
            return None
        path = vector_file(self._folders.vectors, name)
        if not (stamp := stamp_of(path)):
            return None
        state = index.columns, stamp
        with self._lock:
            if self._vectors is None or self._vectors[0] != state:
                self._vectors = state, Vectors(path, index.columns)
            return self._vectors[1] if self._vectors[1].count else None

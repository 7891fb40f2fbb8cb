"""Searches and sorts with the current index and marks."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import cast

import numpy as np

from paperreader.domain.marks import Marks
from paperreader.domain.results import SORTS, QueryMode, Results
from paperreader.index.arrays import Integers, Scores, best_first
from paperreader.index.word_index import CurrentIndex, Index
from paperreader.search.marked import Marked
from paperreader.search.profiles import Profiles
from paperreader.search.query import parse_query
from paperreader.search.questions import loosened
from paperreader.search.scoring import Scorer
from paperreader.search.search import Search
from paperreader.store.papers import Papers
from paperreader.system.errors import PaperReaderError

# Having another of the words counts for this much more than having one of them often.
_BREADTH = 2


def as_ints(rows: Integers) -> Sequence[int]:
    """Return an array as a sequence of plain ints, without copying it."""
    return cast(Sequence[int], np.ascontiguousarray(rows, np.int32).data)


def by_score(scores: Scores) -> Sequence[int]:
    return as_ints(best_first(scores))


class Searcher:
    """The entry point for searches. Several threads may share one."""

    def __init__(
        self, index: CurrentIndex, papers: Papers, marks: Callable[[], Mapping[int, Marks]]
    ) -> None:
        self.current = index
        self._papers = papers
        self._marks = marks
        self._lock = threading.Lock()
        self._marked: Marked | None = None
        self.profiles = lru_cache(maxsize=1)(lambda index: Profiles(index, papers))

    def snapshot(self) -> tuple[Index, Marked]:
        """Return the index and the marks as they are now, whichever process changed them."""
        with self._lock:
            index, marks, marked = self.current.get(), self._marks(), self._marked
            if marked is None or marked.marks is not marks or marked.columns is not index.columns:
                self._marked = marked = Marked(marks, index.columns)
            return index, marked

    def search(self, text: str, typing: bool, mode: QueryMode) -> Results:
        scores, results = self.scores(text, typing, mode)
        return replace(results, rows=by_score(scores))

    def around(self, text: str) -> tuple[Scores, Scores]:
        """Score each row by any of a topic's words, and by whether it passes its filters."""
        index, marked = self.snapshot()
        topic = loosened(parse_query(text, True))
        assert topic, "only a query with plain words is a topic"
        scorer = Scorer(index, marked, loose=True, breadth=_BREADTH)
        return scorer.scores(topic.words), Scorer(index, marked).scores(topic.exact) * marked.shown

    def sorted(self, results: Results, sort: str) -> Results:
        if sort not in SORTS:
            raise PaperReaderError(f"Cannot sort by {sort!r}; choose from {', '.join(SORTS)}.")
        if sort == "match" or not results.rows:
            return results
        rows = np.asarray(results.rows)
        index, marked = self.snapshot()
        order: Scores = (
            marked.by_bookmarking if sort == "bookmarked" else getattr(index.columns, f"by_{sort}")
        )
        rows = rows[np.argsort(-order.take(rows, mode="clip"), kind="stable")]
        return replace(results, rows=as_ints(rows), first_weak=None)

    def scores(
        self, text: str, typing: bool = False, mode: QueryMode = QueryMode.MEANING
    ) -> tuple[Scores, Results]:
        """Return a score for each row, above 0 for a match, and results without their rows."""
        index, marked = self.snapshot()
        search = Search(self.current, self.profiles(index), marked, self._papers, mode)
        return search.run(text, typing)

"""The agenda of some papers. Its suggestions hold still while the user keeps or dismisses them."""

import time
from collections.abc import Sequence
from dataclasses import replace

from paperreader.discover.agenda import Suggestions, place_of_present, plan, suggestions_from
from paperreader.discover.recommender import Recommender
from paperreader.domain.agenda import Stop
from paperreader.domain.marks import bookmarked_rows
from paperreader.domain.results import QueryMode, Ranking, Results
from paperreader.search.query import parse_query
from paperreader.search.schedule import slot_filter
from paperreader.search.searcher import Searcher

_NO_PROGRAMME = "No paper here has a time or a room: download a conference from its own site."


class Planner:
    """Makes agendas."""

    def __init__(self, searcher: Searcher, recommender: Recommender) -> None:
        self._searcher = searcher
        self._recommender = recommender
        self._suggestions: Suggestions = {}
        self._liked: tuple[int, ...] = ()
        self._ranked_for: object = None

    @property
    def is_ranked(self) -> bool:
        """Whether the suggestions are drawn from the marks as they are now."""
        return self._ranked_for is not None and self._ranked_for == self._state()

    def _state(self) -> object:
        index, marked = self._searcher.snapshot()
        return index, marked.having("bookmarked").tobytes(), marked.having("dismissed").tobytes()

    def rank(self) -> None:
        """Work out the suggestions again, if the bookmarks or dismissals have changed."""
        state, programme = self._state(), self._searcher.snapshot()[0].columns.programme
        if programme.sessions and state != self._ranked_for:
            results = self._recommender.recommended("", False, QueryMode.MEANING)
            self._suggestions = suggestions_from(results.rows, programme)
            self._liked = results.liked
        self._ranked_for = state

    def of_bookmarks(self, query: str = "", typing: bool = False) -> Results:
        """Return the agenda of the bookmarks. A `query` narrows it, and its suggestions too."""
        index, marked = self._searcher.snapshot()
        rows, allowed, results = bookmarked_rows(marked.marks), marked.shown, Results()
        if query.strip():
            scores, results = self._searcher.scores(query, typing, QueryMode.WORDS)
            allowed = index.columns.mask((scores > 0).nonzero()[0])
            rows = [row for row in rows if row < index.size and allowed[row]]
        open_to = allowed & ~marked.having("bookmarked")
        stops = plan(
            rows,
            index.columns.programme,
            slot_filter(parse_query(query)),
            self._suggestions,
            lambda row: row < len(open_to) and bool(open_to[row]),
        )
        return replace(
            results,
            rows=[stop.row for stop in stops],
            stops=stops,
            start=place_of_present(stops, time.time()),
            liked=self._liked,
            ranking=Ranking.TERMS,
            notice=results.notice or ("" if index.columns.programme.sessions else _NO_PROGRAMME),
        )

    def of_papers(self, rows: Sequence[int], query: str) -> list[Stop]:
        """Return the agenda of the rows that `query` has found, with no suggestions."""
        programme = self._searcher.snapshot()[0].columns.programme
        return plan(rows, programme, slot_filter(parse_query(query)), {}, bool)

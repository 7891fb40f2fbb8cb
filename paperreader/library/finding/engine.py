"""Searching, recommending and counting. It needs NumPy, so `Views` loads it at its first use."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from paperreader.discover.overview import overview
from paperreader.discover.recommender import Recommender
from paperreader.discover.related_work import related_work
from paperreader.discover.topics import topics_of
from paperreader.domain.marks import UNMARKED, Marks
from paperreader.domain.results import Chart, QueryMode, Ranking, RelatedWork, Results, Topic
from paperreader.formats.draft import read_draft
from paperreader.index.word_index import CurrentIndex
from paperreader.library.finding.planner import Planner
from paperreader.search.facets import Facets
from paperreader.search.query import parse_query
from paperreader.search.questions import loosened
from paperreader.search.searcher import Searcher
from paperreader.store.papers import Papers

_FEW_MATCHES = 10


class Engine:
    """The searcher, recommender and planner, made together. Several threads may use one."""

    def __init__(
        self, index: CurrentIndex, papers: Papers, marks: Callable[[], Mapping[int, Marks]]
    ) -> None:
        self.papers = papers
        self.searcher = Searcher(index, papers, marks)
        self.recommender = Recommender(self.searcher, papers)
        self.planner = Planner(self.searcher, self.recommender)
        self._facets_of = lru_cache(maxsize=1)(partial(Facets, self.searcher, papers))

    @property
    def facets(self) -> Facets:
        return self._facets_of(self.searcher.snapshot()[0])

    def search_among(
        self, rows: Sequence[int], query: str, typing: bool, mode: QueryMode
    ) -> Results:
        """Search within these rows. With no query, they keep their order."""
        results = self.searcher.search(query, typing, mode)
        order, others = (results.rows, rows) if query.strip() else (rows, results.rows)
        kept = set(others)
        return replace(results, rows=[row for row in order if row in kept])

    def with_closest(self, results: Results, mode: QueryMode) -> Results:
        """Let a topic with few matches go on with other papers, but not for each letter."""
        is_exact = results.ranking is Ranking.TERMS and not (results.is_guess or results.passages)
        has_few = 0 < len(results.rows) < _FEW_MATCHES
        if not (is_exact and has_few and loosened(parse_query(results.query, True))):
            return results
        if mode is not QueryMode.MEANING:
            return replace(results, closest=None)
        closest = self.recommender.closest(results.rows, results.query)
        return replace(results, rows=[*results.rows, *closest], closest=frozenset(closest))

    def inbox(
        self,
        rows: Sequence[int],
        searches: Sequence[str],
        query: str,
        typing: bool,
        mode: QueryMode,
    ) -> Results:
        """Return the rows that are not judged yet: the recommended first, then the rest."""
        marked = self.searcher.snapshot()[1]
        found = self.search_among(rows, query, typing, mode)
        left = {row: None for row in found.rows if not marked.marks.get(row, UNMARKED).bookmarked}
        ranked = self.recommender.recommended(query, typing, mode)
        best = [row for row in ranked.rows if row in left]
        names: dict[int, tuple[str, ...]] = {}
        for search in searches:
            results = self.searcher.search(search, False, QueryMode.WORDS)
            for row in left.keys() & (() if results.is_guess else results.rows):
                names[row] = (*names.get(row, ()), search)
        order = list(dict.fromkeys([*best, *left]))
        return replace(found, rows=order, liked=ranked.liked, searches=names)

    def related(self, draft: Path, query: str, tag: str, limit: int | None) -> RelatedWork:
        """Return the papers on the subject of a manuscript."""
        return related_work(self.searcher, self.papers, read_draft(draft), query, tag, limit)

    def topics(self, rows: Sequence[int]) -> list[Topic]:
        index, marked = self.searcher.snapshot()
        vectors = self.searcher.current.vectors(index)
        return topics_of(rows, self.papers, index, vectors, marked.having("is_seen"))

    def overview(self, rows: Sequence[int]) -> list[Chart]:
        """Count these rows by area, rating and the like."""
        facets = self.facets
        return overview(facets, facets.index.columns.mask(rows))

    def warm_up(self) -> None:
        """Load now what the first search would wait for."""
        if not self.searcher.snapshot()[0].unindexed:
            results = self.searcher.search("warm up", True, QueryMode.LITERAL)
            results.highlighter.ranges("热身")  # compiles the patterns for text beyond ASCII
        self.planner.of_bookmarks()

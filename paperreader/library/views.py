"""Every way of looking at the papers. The search engine is loaded when one first needs it."""

import re
import threading
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from paperreader.domain.choices import Chart, Choice
from paperreader.domain.marks import Marks, bookmarked_rows
from paperreader.domain.paper import Paper
from paperreader.domain.results import Care, Reason, RelatedWork, Results, Topic
from paperreader.library.indexer import Indexer
from paperreader.store.papers import Papers

if TYPE_CHECKING:
    from paperreader.discover.recommender import Recommender
    from paperreader.library.planner import Planner
    from paperreader.search.facets import Facets
    from paperreader.search.searcher import Searcher

BOOKMARKS = "is:bookmarked"
Kind = Literal["all", "bookmarks", "similar", "recommended", "topic", "imported", "agenda"]
# More papers than this are a conference, and not somebody's selection.
_LONGEST_LIST = 3000
_ONE_TAG = re.compile(r'\s*tags?:(?:#?([^\s"()]+)|"#?([^"]+)")\s*')


class View(NamedTuple):
    kind: Kind = "all"
    query: str = ""
    sort: str = "match"
    # For similar papers: the ids of those that they are like.
    seeds: tuple[str, ...] = ()
    # For recommendations, the tag that they are drawn from; else its label, and its papers.
    name: str = ""
    rows: tuple[int, ...] = ()

    @property
    def is_plain(self) -> bool:
        """Whether the store alone can list it, without loading the search engine."""
        return self.kind in ("all", "bookmarks") and not self.query.strip() and self.sort == "match"

    @property
    def project(self) -> str:
        """The tag that it lists the papers of, or recommends for."""
        if self.kind == "recommended":
            return self.name
        match = _ONE_TAG.fullmatch(self.query) if self.kind in ("all", "bookmarks") else None
        return match[1] or match[2] if match else ""

    @property
    def full_query(self) -> str:
        return f"{BOOKMARKS} {self.query}" if self.kind == "bookmarks" else self.query


class _Engine(NamedTuple):
    searcher: "Searcher"
    recommender: "Recommender"
    planner: "Planner"


class Views:
    """Several threads may use one. A paper is known by its row."""

    def __init__(
        self, papers: Papers, indexer: Indexer, marks: Callable[[], Mapping[int, Marks]]
    ) -> None:
        self._papers, self._indexer, self._marks = papers, indexer, marks
        self._loading = threading.Lock()
        self._loaded: _Engine | None = None
        self._counted: Facets | None = None

    def with_marks(self, marks: Callable[[], Mapping[int, Marks]]) -> "Views":
        """The same papers, filtered and ranked by other marks than the stored ones."""
        return Views(self._papers, self._indexer, marks)

    def papers(self, rows: Iterable[int]) -> list[Paper]:
        return self._papers.at(rows)

    def by_row(self, rows: Iterable[int]) -> dict[int, Paper]:
        return self._papers.by_row(rows)

    def paper(self, name: str) -> Paper:
        """By its id, citation key or URL."""
        return self._papers.named([name])[0]

    def find(self, name: str) -> int | None:
        return self._papers.find(name)

    def rows_of(self, names: Iterable[str]) -> list[int]:
        return self._papers.rows_of(names)

    def bare_among(self, rows: Iterable[int]) -> list[str]:
        """The ids of those that looking up their links would fill in."""
        bare = set(self._papers.bare())
        return [paper.id for _, paper in self._papers.each([row for row in rows if row in bare])]

    def all_rows(self) -> list[int]:
        return self._papers.rows()

    def ids(self, rows: Iterable[int]) -> dict[int, str]:
        return self._papers.ids(rows)

    def newest(self) -> Collection[int]:
        """The rows that is:new finds."""
        return self._papers.newest()

    def editions(self) -> dict[tuple[str | None, int | None], int]:
        """How many papers each venue and year has."""
        return self._papers.editions()

    def results(self, view: View, typing: bool = False, care: Care = Care.MEANING) -> Results:
        """While `typing`, the query's last word may be unfinished."""
        searcher, recommender, planner = self._engine
        if view.kind == "agenda":
            return planner.of_bookmarks(view.query, typing)
        if view.kind == "recommended":
            results = recommender.recommended(view.query, typing, care, view.name)
        elif view.kind == "similar":
            seeds = [row for row in dict.fromkeys(map(self._papers.find, view.seeds)) if row]
            results = recommender.similar(seeds, view.query, typing, care)
        elif view.kind in ("topic", "imported"):
            results = searcher.search(view.query, typing=typing, care=care)
            order, others = (
                (results.rows, view.rows) if view.query.strip() else (view.rows, results.rows)
            )
            kept = set(others)
            results = replace(results, rows=[row for row in order if row in kept])
        else:
            return searcher.search(view.full_query, view.sort, typing, care)
        return searcher.sorted(results, view.sort)

    def of_import(self, name: str, rows: Sequence[int]) -> View | None:
        """None unless its papers are a selection from the library."""
        is_selection = 0 < len(rows) < min(_LONGEST_LIST, sum(self.editions().values()))
        return View("imported", name=name, rows=tuple(rows)) if is_selection else None

    @property
    def planner(self) -> "Planner":
        return self._engine.planner

    @property
    def is_agenda_ranked(self) -> bool:
        """It never waits for the search engine to load."""
        return self._loaded is not None and self._loaded.planner.is_ranked

    def tag_of(self, query: str) -> str:
        """The tag that a query asks for, if it asks for just one."""
        return self._engine.searcher.tag_of(query)

    def plain_results(self, view: View) -> Results:
        marks = self._marks()
        if view.kind == "bookmarks":
            return Results(bookmarked_rows(marks))
        dismissed = {row for row, one in marks.items() if one.dismissed}
        rows = self._papers.rows()
        return Results([row for row in rows if row not in dismissed] if dismissed else rows)

    def matching(self, query: str) -> Sequence[int]:
        """Exactly what a query says, with no correction: for exports and .bib files."""
        if query == BOOKMARKS:
            return bookmarked_rows(self._marks())
        searcher = self._engine.searcher
        if searcher.needs_index(query):
            self._indexer.update()
        return searcher.search(query, care=Care.LITERAL).rows

    def reason(self, row: int, liked: Sequence[int]) -> Reason | None:
        return self._engine.recommender.reason(row, liked)

    def related(self, draft: Path, query: str, tag: str, limit: int | None) -> RelatedWork:
        from paperreader.discover.related_work import related_work
        from paperreader.formats.draft import read_draft

        searcher = self._engine.searcher
        return related_work(searcher, self._papers, read_draft(draft), query, tag, limit)

    def topics(self, rows: Sequence[int]) -> list[Topic]:
        from paperreader.discover.topics import topics_of

        searcher = self._engine.searcher
        index, marked = searcher.snapshot()
        return topics_of(rows, self._papers, index, searcher.current.vectors(index), marked.seen)

    def filters(
        self, query: str, containing: str = "", rows: Sequence[int] | None = None
    ) -> list[Choice]:
        return self._facets.choices(query, containing, rows)

    def leads(self, paper: Paper) -> list[Choice]:
        """Its authors and keywords, to follow to their other papers."""
        return self._facets.of_paper(paper)

    def may_complete(self, query: str) -> bool:
        """A quick test of whether `completion` is worth asking now."""
        return self._counted is not None and self._counted.may_complete(query)

    def completion(self, query: str) -> str | None:
        return self._facets.completion(query)

    def overview(self, rows: Sequence[int]) -> list[Chart]:
        from paperreader.discover.overview import overview

        facets = self._facets
        return overview(facets, facets.index.columns.mask(rows))

    def warm_up(self) -> None:
        """Load now what the first search would wait for."""
        searcher = self._engine.searcher
        if not searcher.snapshot()[0].unindexed:
            results = searcher.search("warm up", typing=True, care=Care.LITERAL)
            results.highlighter.ranges("热身")  # compiles the patterns for text beyond ASCII
        self.completion("")
        self.planner.of_bookmarks()

    @property
    def _engine(self) -> _Engine:
        with self._loading:
            if self._loaded is None:
                from paperreader.discover.recommender import Recommender
                from paperreader.library.planner import Planner
                from paperreader.search.searcher import Searcher

                searcher = Searcher(self._indexer.current, self._papers, self._marks)
                recommender = Recommender(searcher, self._papers)
                self._loaded = _Engine(searcher, recommender, Planner(searcher, recommender))
            return self._loaded

    @property
    def _facets(self) -> "Facets":
        from paperreader.search.facets import Facets

        searcher, facets = self._engine.searcher, self._counted
        if facets is None or facets.index is not searcher.snapshot()[0]:
            self._counted = facets = Facets(searcher, self._papers)
        return facets

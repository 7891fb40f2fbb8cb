"""Looking at the papers. The search engine is loaded when something first needs it."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from paperreader.domain.marks import Marks
from paperreader.domain.paper import Paper
from paperreader.domain.results import QueryMode, Ranking, Reason, Results
from paperreader.library.finding.indexer import Indexer
from paperreader.library.finding.view_types import BOOKMARKS, ImportView, View
from paperreader.library.pdfs.files import Completion
from paperreader.store.papers import Papers
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import counted

if TYPE_CHECKING:
    from paperreader.library.finding.engine import Engine

# More papers than this are a conference, and not somebody's selection.
_LONGEST_LIST = 3000


class Views:
    """Several threads may use one. A paper is known by its row."""

    def __init__(
        self,
        papers: Papers,
        indexer: Indexer,
        marks: Callable[[], Mapping[int, Marks]],
        completed: Completion,
    ) -> None:
        self._papers, self._indexer, self._marks = papers, indexer, marks
        self._completed = completed
        self._loading = threading.Lock()
        self._engine: Engine | None = None
        # The store's own look-ups, which the front ends may use as they are.
        self.without_pdfs, self.all_rows = papers.by_row, papers.rows
        self.find, self.rows_of, self.ids = papers.find, papers.rows_of, papers.ids
        self.newest, self.editions, self.aliases = papers.newest, papers.editions, papers.aliases

    def with_marks(self, marks: Callable[[], Mapping[int, Marks]]) -> "Views":
        """The same papers, filtered and ranked by other marks than the stored ones."""
        return Views(self._papers, self._indexer, marks, self._completed)

    @property
    def engine(self) -> "Engine":
        """The first use is slow: the reader makes it off the keyboard's thread."""
        with self._loading:
            if self._engine is None:
                from paperreader.library.finding.engine import Engine

                self._engine = Engine(self._indexer.current, self._papers, self._marks)
            return self._engine

    def paper(self, name: str) -> Paper:
        """By its id, citation key or URL."""
        return self.papers(self.rows_of([name]))[0]

    def by_row(self, rows: Iterable[int]) -> dict[int, Paper]:
        return dict(self._completed(self._papers.by_row(rows).items()))

    def papers(self, rows: Iterable[int]) -> list[Paper]:
        return list(self.by_row(rows).values())

    def bare_among(self, rows: Iterable[int]) -> list[str]:
        """The ids of those that looking up their links would fill in."""
        bare = set(self._papers.bare())
        return [paper.id for _, paper in self._papers.each([row for row in rows if row in bare])]

    def results(
        self, view: View, typing: bool = False, mode: QueryMode = QueryMode.MEANING
    ) -> Results:
        """While `typing`, the query's last word may be unfinished."""
        engine = self.engine
        return engine.searcher.sorted(view.results(engine, typing, mode), view.sort)

    def plain_results(self, view: View) -> Results:
        return Results(view.plain_rows(self._papers, self._marks()))

    def matching(self, query: str) -> Sequence[int]:
        """Exactly what a query says, with no correction: for exports and .bib files."""
        if query.strip() == BOOKMARKS:
            return self._papers.bookmarked()
        from paperreader.search.query import needs_index, parse_query

        if needs_index(parse_query(query)):
            self._indexer.update()
        self._indexer.prepare_texts(query)
        return self.engine.searcher.search(query, False, QueryMode.LITERAL).rows

    def offer_inside(self, view: View, results: Results) -> str:
        """What to say of the papers that a plain search would find only in their PDFs."""
        from paperreader.search.query import as_text_query

        # Any PDF has most words of a long question somewhere.
        is_question = results.ranking is not Ranking.TERMS and len(view.query.split()) > 4
        if is_question or not (self.has_texts and (asked := as_text_query(view.query))):
            return ""
        inside = self.results(view.with_query(asked), mode=QueryMode.WORDS)
        if not (more := len(set(inside.rows).difference(results.rows))):
            return ""
        papers = counted(more, "more paper" if results.rows else "paper")
        matches = "matches inside its PDF" if more == 1 else "match inside their PDFs"
        return f"{papers} {matches}: search {asked}"

    @property
    def has_texts(self) -> bool:
        return self._indexer.current.texts.exists

    def of_import(self, name: str, rows: Sequence[int]) -> ImportView | None:
        """None unless its papers are a selection from the library."""
        is_selection = 0 < len(rows) < min(_LONGEST_LIST, sum(self.editions().values()))
        return ImportView(name=name, rows=tuple(rows)) if is_selection else None

    @property
    def has_suggestions(self) -> bool:
        """Whether the planner's are up to date. It never waits for the engine to load."""
        return self._engine is not None and self._engine.planner.is_ranked

    def release_memory(self) -> None:
        """For a pause. It never waits for the engine to load."""
        if self._engine is not None:
            self._indexer.current.release_pages()

    def prepare_for_mark(self, rows: Sequence[int]) -> None:
        with suppress(PaperReaderError):  # the mark itself will report it
            self.engine.recommender.prepare_for_mark(rows)

    def reason(self, row: int, liked: Sequence[int]) -> Reason | None:
        return self.engine.recommender.reason(row, liked)

    def may_complete(self, query: str) -> bool:
        """A quick test of whether `completion` is worth asking now."""
        return self._engine is not None and self._engine.may_complete(query)

    def completion(self, query: str) -> str | None:
        return self.engine.facets.completion(query)

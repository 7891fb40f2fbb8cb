"""Looking at the papers. The search engine is loaded when something first needs it."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from paperreader.domain.marks import UNMARKED, Marks
from paperreader.domain.paper import Paper
from paperreader.domain.results import QueryMode, Ranking, Results
from paperreader.library.finding.indexer import Indexer
from paperreader.library.finding.view_types import BOOKMARKS, ImportView, InboxView, View
from paperreader.library.pdfs.files import PdfFiles
from paperreader.library.pdfs.highlights import placed
from paperreader.search.query import as_text_query, being_typed, needs_index, parse_query
from paperreader.store.papers import Papers
from paperreader.system.progress import counted

if TYPE_CHECKING:
    from paperreader.library.finding.engine import Engine

# More papers than this are a conference, and not somebody's selection.
_LONGEST_LIST = 3000


class Views:
    """Finds papers, by name or by view. Several threads may use one."""

    def __init__(
        self,
        papers: Papers,
        indexer: Indexer,
        marks: Callable[[], Mapping[int, Marks]],
        pdfs: PdfFiles,
    ) -> None:
        self._papers = papers
        self._indexer = indexer
        self._marks = marks
        self._pdfs = pdfs
        self._loading = threading.Lock()
        # None until `engine` is first used. Use this where waiting for it would hold up a key.
        self.loaded_engine: Engine | None = None
        # The store's own look-ups, which the front ends may use as they are.
        self.without_pdfs = papers.by_row
        self.all_rows = papers.rows
        self.find = papers.find
        self.rows_of = papers.rows_of
        self.ids = papers.ids
        self.newest = papers.newest
        self.editions = papers.editions
        self.aliases = papers.aliases

    def with_marks(self, marks: Callable[[], Mapping[int, Marks]]) -> "Views":
        """Return views of the same papers that filter and rank by other marks than the stored."""
        return Views(self._papers, self._indexer, marks, self._pdfs)

    @property
    def engine(self) -> "Engine":
        """The search engine. Loading it is slow, so the reader does that on another thread."""
        with self._loading:
            if self.loaded_engine is None:
                from paperreader.library.finding.engine import Engine

                self.loaded_engine = Engine(self._indexer.current, self._papers, self._marks)
            return self.loaded_engine

    def paper(self, name: str) -> Paper:
        """Return the paper with this id, citation key or URL."""
        return self.papers(self.rows_of([name]))[0]

    def completed(self, papers: Iterable[tuple[int, Paper]]) -> Iterator[tuple[int, Paper]]:
        """Add what this machine's files tell: the paths of PDFs, and the pages of highlights."""
        for row, paper in self._pdfs.added_to(papers):
            yield row, placed(paper, self._pdfs.cache) if paper.highlights else paper

    def by_row(self, rows: Iterable[int]) -> dict[int, Paper]:
        return dict(self.completed(self._papers.by_row(rows).items()))

    def papers(self, rows: Iterable[int]) -> list[Paper]:
        return list(self.by_row(rows).values())

    def bare_among(self, rows: Iterable[int]) -> list[str]:
        """Return the ids of those papers that only a link or a reference describes, to look up."""
        bare = {*self._papers.bare(), *self._papers.kept_without_id()}
        return [paper.id for _, paper in self._papers.each([row for row in rows if row in bare])]

    def results(
        self, view: View, typing: bool = False, mode: QueryMode = QueryMode.MEANING
    ) -> Results:
        """Return the rows of a view. While `typing`, the query's last word may be unfinished."""
        engine = self.engine
        return engine.searcher.sorted(view.results(engine, typing, mode), view.sort)

    def listed(self, view: View, mode: QueryMode = QueryMode.MEANING) -> Results:
        """Return what the reader's list shows. Only there do few matches go on with the closest."""
        results = self.results(view, True, mode)
        # An id or a citation key asks for that one paper.
        is_topic = view.is_home and not self._papers.find(view.query)
        return self.engine.with_closest(results, mode) if is_topic else results

    def plain_results(self, view: View) -> Results:
        """Return the rows of a view that needs no search, without loading the engine."""
        return Results(view.plain_rows(self._papers, self._marks()))

    def matching(self, query: str) -> Sequence[int]:
        """Return the rows that match a query exactly as typed. Exports and .bib files use this."""
        if query.strip() == BOOKMARKS:
            return self._papers.bookmarked()
        if needs_index(parse_query(query)):
            self._indexer.update()
        self._indexer.prepare_texts(query)
        return self.engine.searcher.search(query, False, QueryMode.LITERAL).rows

    def offer_inside(self, view: View, results: Results) -> str:
        """Return a hint that more papers match inside their PDFs, or "" if none does."""
        # Any PDF has most words of a long question somewhere.
        is_question = results.ranking is not Ranking.TERMS and len(view.query.split()) > 4
        if is_question or not (self.has_texts and (asked := as_text_query(view.query))):
            return ""
        matches = set(results.rows).difference(results.closest or ())
        inside = self.results(view.with_query(asked), mode=QueryMode.WORDS)
        if not (more := len(set(inside.rows).difference(matches))):
            return ""
        papers = counted(more, "more paper" if results.rows else "paper")
        verb = "matches inside its PDF" if more == 1 else "match inside their PDFs"
        return f"{papers} {verb}: search {asked}"

    @property
    def has_texts(self) -> bool:
        return self._indexer.current.texts.exists

    def of_import(self, name: str, rows: Sequence[int]) -> ImportView | None:
        """Return a view of an import's papers, or None if they are a whole conference."""
        is_selection = 0 < len(rows) < min(_LONGEST_LIST, sum(self.editions().values()))
        return ImportView(name=name, rows=tuple(rows)) if is_selection else None

    def inbox(self, searches: Sequence[str], days: int) -> InboxView:
        """Return a view of the inbox's papers that are unseen now. They stay in it until judged."""
        marks = self._marks()
        unseen = (row for row in self._papers.from_inbox() if not marks.get(row, UNMARKED).is_seen)
        return InboxView(
            rows=tuple(sorted(unseen, reverse=True)), searches=tuple(searches), days=days
        )

    def may_complete(self, query: str) -> bool:
        """Whether the engine is loaded, and might complete the end of this query. It is quick."""
        return self.loaded_engine is not None and being_typed(query) is not None

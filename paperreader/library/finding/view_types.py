"""What the list can show. A new kind of view is one more subclass of `View`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar, Literal, Protocol, Self

from paperreader.domain.agenda import Stop
from paperreader.domain.marks import Marks, bookmarked_rows
from paperreader.domain.paper import Paper
from paperreader.domain.results import QueryMode, Results
from paperreader.search.query import Filter, asks_for, clause, parse_query, tag_in
from paperreader.store.papers import Papers
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import counted

if TYPE_CHECKING:
    from paperreader.library.finding.engine import Engine

BOOKMARKS = "is:bookmarked"
# By class name, which is how a saved session knows them.
VIEW_TYPES: dict[str, type["View"]] = {}
# Gives the key to press for a command.
KeyOf = Callable[[str], str]


class Listed(Protocol):
    """What a view needs of the listing, to describe it."""

    results: Results
    rows: Sequence[int]

    @property
    def stop(self) -> Stop | None: ...

    def paper_of(self, row: int) -> Paper: ...


@dataclass(frozen=True)
class View:
    """The base of all views. Its fields are saved as JSON: each is a str, an int, or a tuple."""

    query: str = ""
    sort: str = "match"

    sorts: ClassVar[tuple[str, ...]] = ("match", "rating", "title", "added")
    after_mark: ClassVar[Literal["stay", "rerank", "reload"]] = "stay"
    # Whether its `full_query` alone says which papers it lists.
    is_search: ClassVar[bool] = False
    # Whether esc has no further to go from it.
    is_home: ClassVar[bool] = False
    is_recommendation: ClassVar[bool] = False
    # Whether the planner's suggestions join it after it is first drawn.
    suggests_later: ClassVar[bool] = False
    # Whether undoing an import closes it.
    ends_with_import: ClassVar[bool] = False
    # Whether "new" in a row would tell that paper from the others.
    shows_news: ClassVar[bool] = True

    def __init_subclass__(cls) -> None:
        VIEW_TYPES[cls.__name__] = cls

    def results(self, engine: "Engine", typing: bool, mode: QueryMode) -> Results:
        """Return its papers, in the order of the sort "match"."""
        raise NotImplementedError

    def plain_rows(self, papers: Papers, marks: Mapping[int, Marks]) -> Sequence[int]:
        """Return its papers without a search. This works only if it `is_plain`."""
        raise NotImplementedError

    def heading(self, listing: Listed) -> str:
        raise NotImplementedError

    @property
    def is_plain(self) -> bool:
        """Whether the store alone can list it, without loading the search engine."""
        return self.is_search and not self.query.strip() and self.sort == "match"

    @property
    def full_query(self) -> str:
        return self.query

    def asks_for(self, state: str) -> bool:
        """Whether the query has the filter `is:STATE`."""
        return asks_for(parse_query(self.query, True), state)

    @property
    def wanted_tag(self) -> str:
        return tag_in(parse_query(self.query, True))

    @property
    def project(self) -> str:
        """The tag that it lists the papers of, or recommends for."""
        if not (self.is_search and self.query):
            return ""
        return self.wanted_tag if isinstance(parse_query(self.query, True), Filter) else ""

    @property
    def bookmark_tags(self) -> tuple[str, ...]:
        """The tags that come and go with a bookmark made here."""
        return ()

    def hides(self, marks: Marks) -> bool:
        """Whether a paper leaves the list as soon as it has these marks."""
        return marks.dismissed and not self.asks_for("dismissed")

    def with_query(self, query: str) -> Self:
        """Return the list of another search. A sort belongs to its list, and does not go along."""
        return replace(self, query=query, sort=self.sorts[0])

    def with_next_sort(self) -> Self:
        later = self.sorts[self.sorts.index(self.sort) + 1 :]
        return replace(self, sort=(later or self.sorts)[0])

    def advice(self, key: KeyOf) -> str:
        """Return the hint to show under the list while there is no other message."""
        if not self.project:
            return ""
        return (
            f"Press {key('recommend')} for more like these, or {key('export')} for a "
            "hand-out or a linked .bib."
        )

    def empty_message(self, results: Results, key: KeyOf) -> str:
        if results.notice:
            return f"{results.notice} {_way_back(key)}"
        if self.query.strip():
            return (
                f"No paper matches. Press {key('back')} to clear the search, or "
                f"{key('download')} to download more papers."
            )
        return self._how_to_fill(key)

    def _how_to_fill(self, key: KeyOf) -> str:
        return (
            f"No papers here. Press {key('download')} to download a venue, or "
            f"{key('import_file')} to import a file."
        )


class SearchView(View):
    """All papers, or those that match the query."""

    is_search = is_home = True

    @classmethod
    def of_tag(cls, tag: str) -> Self:
        return cls(clause("tag", tag))

    def results(self, engine: "Engine", typing: bool, mode: QueryMode) -> Results:
        return engine.searcher.search(self.full_query, typing, mode)

    def plain_rows(self, papers: Papers, marks: Mapping[int, Marks]) -> Sequence[int]:
        dismissed = {row for row, marked in marks.items() if marked.dismissed}
        rows = papers.rows()
        return [row for row in rows if row not in dismissed] if dismissed else rows

    def heading(self, listing: Listed) -> str:
        return f"Project #{self.project}" if self.project else ""


class BookmarksView(SearchView):
    """The bookmarked papers."""

    sorts = (*View.sorts, "bookmarked")
    is_home = False

    @property
    def full_query(self) -> str:
        return f"{BOOKMARKS} {self.query}"

    def plain_rows(self, papers: Papers, marks: Mapping[int, Marks]) -> Sequence[int]:
        return bookmarked_rows(marks)

    def heading(self, listing: Listed) -> str:
        return "Bookmarks"

    def _how_to_fill(self, key: KeyOf) -> str:
        return _no_bookmarks(key)


@dataclass(frozen=True)
class SimilarView(View):
    """The papers that are most like some chosen ones."""

    # The ids of the papers that these are like.
    seeds: tuple[str, ...] = ()

    def results(self, engine: "Engine", typing: bool, mode: QueryMode) -> Results:
        rows = [row for row in dict.fromkeys(map(engine.papers.find, self.seeds)) if row]
        return engine.recommender.similar(rows, self.query, typing, mode)

    def heading(self, listing: Listed) -> str:
        if len(liked := listing.results.liked) == 1:
            return f"Like {listing.paper_of(liked[0]).title}"
        return f"Like {counted(len(self.seeds), 'paper')}"


@dataclass(frozen=True)
class RecommendedView(View):
    """Unmarked papers, ranked by the bookmarks or by the papers of one tag."""

    # If it is empty, the papers are ranked by the bookmarks.
    tag: str = ""

    after_mark = "rerank"
    is_recommendation = True

    def results(self, engine: "Engine", typing: bool, mode: QueryMode) -> Results:
        return engine.recommender.recommended(self.query, typing, mode, self.tag)

    def heading(self, listing: Listed) -> str:
        return f"Recommended for #{self.tag}" if self.tag else "Recommended for you"

    @property
    def project(self) -> str:
        return self.tag

    @property
    def bookmark_tags(self) -> tuple[str, ...]:
        return (self.tag,) if self.tag else ()

    def advice(self, key: KeyOf) -> str:
        return f"What you keep with {key('keep')} joins #{self.tag}." if self.tag else ""

    def empty_message(self, results: Results, key: KeyOf) -> str:
        if self != RecommendedView() or results.liked:
            return super().empty_message(results, key)
        return (
            f"Nothing to go on yet. {_way_back(key)} Then press {key('bookmark')} on a paper "
            "that you like."
        )


@dataclass(frozen=True)
class TopicView(View):
    """A fixed list of papers under a name, such as one topic of the map."""

    name: str = ""
    rows: tuple[int, ...] = ()

    def results(self, engine: "Engine", typing: bool, mode: QueryMode) -> Results:
        return engine.search_among(self.rows, self.query, typing, mode)

    def heading(self, listing: Listed) -> str:
        return f"Topic: {self.name}"


class ImportView(TopicView):
    """The papers of one import."""

    ends_with_import = True

    def heading(self, listing: Listed) -> str:
        return f"Imported: {self.name}"


class ReferencesView(TopicView):
    """The papers that another one cites. `name` says whose references they are."""

    def heading(self, listing: Listed) -> str:
        return f"Cited by {self.name}"

    def advice(self, key: KeyOf) -> str:
        return _way_back(key)


@dataclass(frozen=True)
class InboxView(View):
    """The inbox's papers that have not been judged yet."""

    rows: tuple[int, ...] = ()
    # The saved searches, and the number of days after which a paper leaves.
    searches: tuple[str, ...] = ()
    days: int = 0

    after_mark = "rerank"
    shows_news = False

    def results(self, engine: "Engine", typing: bool, mode: QueryMode) -> Results:
        return engine.inbox(self.rows, self.searches, self.query, typing, mode)

    def heading(self, listing: Listed) -> str:
        return f"Inbox · {len(listing.rows):,} left"

    def hides(self, marks: Marks) -> bool:
        return marks.dismissed or marks.bookmarked

    @property
    def expiry(self) -> str:
        return f"What you never mark or open leaves after {self.days} days." if self.days else ""

    def advice(self, key: KeyOf) -> str:
        return f"{key('keep')} keeps, {key('dismiss')} dismisses. {self.expiry}"

    def _how_to_fill(self, key: KeyOf) -> str:
        return f"The inbox is empty. {_way_back(key)}"


class AgendaView(View):
    """The bookmarks in the order of the programme, with suggestions for free slots."""

    sorts = ("match",)
    after_mark = "reload"
    suggests_later = True

    def results(self, engine: "Engine", typing: bool, mode: QueryMode) -> Results:
        return engine.planner.of_bookmarks(self.query, typing)

    def heading(self, listing: Listed) -> str:
        """Name the cursor's session, since its own heading may have scrolled away."""
        session = listing.stop and listing.stop.session
        if session and session.times.day:
            return f"Agenda · {session.times.day:%a} {session}"
        return "Agenda"

    def with_next_sort(self) -> Self:
        raise PaperReaderError("The agenda is always in order of time.")

    def advice(self, key: KeyOf) -> str:
        return f"Press {key('export')} for a calendar, or a page for your phone."

    def _how_to_fill(self, key: KeyOf) -> str:
        return _no_bookmarks(key)


def _way_back(key: KeyOf) -> str:
    return f"Press {key('back')} to go back."


def _no_bookmarks(key: KeyOf) -> str:
    return (
        f"No bookmarks yet: press {key('bookmark')} on a paper that you want to keep. "
        f"{_way_back(key)}"
    )

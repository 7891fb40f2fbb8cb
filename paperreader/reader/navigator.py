"""Changing the view, and the way back."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from paperreader.domain.marks import Marks
from paperreader.domain.results import QueryMode, Ranking, Results
from paperreader.library.finding.view_types import SearchView, View
from paperreader.library.finding.views import Views
from paperreader.reader.listing import Listing, Place
from paperreader.reader.mark_queue import MarkQueue
from paperreader.reader.session import SavedSession

# Runs some work, now or on a thread, and passes on its results unless newer work has come.
Load = Callable[[Callable[[], Results], Callable[[Results], None]], None]
_MOST_PLACES = 50


def load_at_once(work: Callable[[], Results], then: Callable[[Results], None]) -> None:
    then(work())


class Navigator:
    """Loads views into the listing, and remembers the earlier ones for `esc`."""

    def __init__(
        self, views: Views, listing: Listing, queue: MarkQueue, load: Load, session: SavedSession
    ) -> None:
        self._views = views
        self._listing = listing
        self._queue = queue
        self._run = load
        self._before_search: Place | None = None
        self._wanted: Place | None = None
        # While a paper is being read, no reload may take the cursor off it.
        self._is_held = self._is_stale = False
        *self.earlier, place = session.places
        listing.view = view = place.view
        listing.show(views.plain_results(view) if view.is_plain else Results(session.rows), place)

    @property
    def is_changing(self) -> bool:
        """Whether the rows are still those of an earlier view."""
        return self._wanted is not None

    @property
    def is_returning_to_paper(self) -> bool:
        return bool(self._wanted and self._wanted.was_reading)

    @property
    def can_refine(self) -> bool:
        """Whether the rows still lack their ranking by meaning, or the closest other papers."""
        results = self._listing.results
        is_partial = results.ranking is Ranking.WORDS_SO_FAR or results.closest is None
        return is_partial and not self.is_changing

    @property
    def _place(self) -> Place:
        """Where the user is, or has asked to be."""
        return self._wanted or self._listing.place

    def session(self) -> SavedSession:
        listing = self._listing
        has_rows = not (listing.view.is_plain or self.is_changing)
        rows = list(listing.matches[: listing.cursor + 100]) if has_rows else []
        return SavedSession([*self.earlier, self._place], rows)

    def _load(self, show: Callable[[Results], None], mode: QueryMode = QueryMode.MEANING) -> None:
        view, marks = self._listing.view, self._queue.shown

        def arrive(results: Results) -> None:
            self._wanted = None
            show(results)
            if self._queue.shown is not marks:
                self._listing.hide_judged(_changed(marks, self._queue.shown))

        self._run(lambda: self._views.listed(view, mode), arrive)

    def show(self, place: Place, mode: QueryMode = QueryMode.MEANING) -> None:
        self._listing.view = place.view
        self._wanted = place
        self._load(lambda results: self._listing.show(results, place), mode)

    def reload(self) -> None:
        """Load the same view again, with the cursor wherever it is by then."""
        self._is_stale = self._is_held
        if self._wanted:
            self.show(self._wanted)
        elif not self._is_held:
            self._load(lambda results: self._listing.show(results, self._listing.place))

    def hold(self, on: bool) -> None:
        """Stop or resume reloads. While a paper is open, none may move the cursor off it."""
        self._is_held = on
        if self._is_stale and not on:
            self.reload()

    def rerank(self) -> None:
        if not (self.is_changing or self._listing.stops):
            self._load(self._listing.rerank)

    def rank_anew(self) -> None:
        """Rank papers that were listed before the index had them. The cursor keeps its height."""
        if self._wanted or self._is_held:
            self.reload()
        else:
            self._load(self._listing.rank_anew)

    def follow_mark(self) -> None:
        if self._listing.view.after_mark == "rerank":
            self.rerank()
        elif self._listing.view.after_mark == "reload":
            self.reload()

    def refine(self, results: Results, is_typing: bool) -> None:
        """Take the ranking with meaning. Once the user is in the list, only below the cursor."""
        if is_typing:
            self._listing.show(results, Place(self._listing.view))
        else:
            self._listing.rerank(results)
            self._listing.hide_judged(self._queue.shown)

    def search(self, query: str, mode: QueryMode = QueryMode.MEANING) -> None:
        view = self._listing.view
        if query == view.query:
            return
        if not view.query:
            self._before_search = self._place
        before = self._before_search
        wanted = view.with_query(query)
        if before and not query and before.view.with_query("") == wanted:
            self.show(before, mode)
        else:
            self.show(Place(wanted), mode)

    def narrow(self, query: str) -> None:
        """Show the part of this list that a query with one more filter finds, in the same order."""
        view = self._listing.view
        if not view.query:
            self._before_search = self._place
        self.show(Place(replace(view, query=query)))

    def enter(self, view: View, row: int | None = None) -> None:
        left = self._place._replace(was_reading=self._is_held)
        self.earlier = [*self.earlier, left][-_MOST_PLACES:]
        self.show(Place(view, row))

    def toggle(self, view: View) -> bool:
        """Enter a view, or leave one of its type. Returns whether it entered."""
        if type(self._listing.view) is type(view):
            self.leave()
            return False
        self.enter(view)
        return True

    def back(self) -> bool:
        """Clear the search, or else leave the view. Return whether there was anywhere to go."""
        view = self._listing.view
        # A bar of the map opens a query as a view of its own: one esc leaves it.
        parent = self.earlier[-1].view.with_query(view.query) if self.earlier else None
        if view.query and not (parent and (view.is_home or parent == view.with_query(view.query))):
            self.search("")
        elif self.earlier or not view.is_home:
            self.leave()
        else:
            return False
        return True

    def leave(self) -> None:
        self.show(self.earlier.pop() if self.earlier else Place(SearchView()))


def _changed(old: Mapping[int, Marks], new: Mapping[int, Marks]) -> list[int]:
    return [row for row, marks in new.items() if old.get(row) is not marks]

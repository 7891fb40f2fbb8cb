"""What the list pane shows: a view, its rows, and the cursor among them."""

from array import array
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, filterfalse
from operator import indexOf
from typing import NamedTuple

from paperreader.domain.agenda import Stop
from paperreader.domain.highlighter import Highlighter
from paperreader.domain.marks import UNMARKED, Marks
from paperreader.domain.paper import Paper
from paperreader.domain.results import Results
from paperreader.library.finding.view_types import SearchView, View
from paperreader.library.finding.views import Views
from paperreader.reader.mark_queue import MarkQueue
from paperreader.system.errors import LibraryUpgradedError

_GONE = Paper(source_title="(removed)")
_UNREADABLE = Paper(source_title="(cannot be read)")
_READ_AHEAD = 8
_MOST_CACHED = 300
_STARTER_ONLY = 100
_NEARLY_ALL = 0.8


class Place(NamedTuple):
    """A view with its cursor, to come back to."""

    view: View
    row: int | None = None
    cursor: int = 0
    top: int = 0
    # Whether its paper was open.
    was_reading: bool = False


class Listing:
    """The rows of the current view, with the cursor, the selection and a cache of papers."""

    def __init__(self, views: Views, queue: MarkQueue) -> None:
        self._views = views
        self._queue = queue
        self._papers: dict[int, Paper] = {}
        self.editions = views.editions()
        self.new_rows = views.newest()
        # Whether `r` is to rank the new papers alone.
        self.offers_new = False
        self._related: tuple[object, Sequence[int]] = (None, ())
        self._seen: tuple[object, object, int] = (None, None, 0)
        # Counts the times that the papers changed, for whoever caches what it makes of them.
        self.generation = 0
        self.view: View = SearchView()
        self.results = Results()
        # What there is to say of matches inside PDFs, which are counted after the results.
        self.offer_inside = ""
        self.rows: Sequence[int] = ()
        # In an agenda, one for each of the rows.
        self.stops: Sequence[Stop] = ()
        self.cursor = self.top = 0
        self.selection: dict[int, str] = {}  # ids by row, in the order of selecting

    @property
    def highlighter(self) -> Highlighter:
        return self.results.highlighter

    @property
    def row(self) -> int | None:
        return self.rows[self.cursor] if self.rows else None

    @property
    def paper(self) -> Paper | None:
        paper = self.paper_at(self.cursor) if self.rows else None
        return None if paper is _GONE or paper is _UNREADABLE else paper

    @property
    def stop(self) -> Stop | None:
        return self.stops[self.cursor] if self.stops else None

    @property
    def place(self) -> Place:
        return Place(self.view, self.row, self.cursor, self.top)

    def marks_of(self, row: int) -> Marks:
        return self._queue.shown.get(row, UNMARKED)

    @property
    def marks(self) -> Mapping[int, Marks]:
        return self._queue.shown

    @property
    def has_bookmarks(self) -> bool:
        return self._queue.has_bookmarks

    @property
    def counted_rows(self) -> Sequence[int]:
        """The rows that the heading counts: the related ones, until the cursor is past them."""
        related = self.related_rows()
        return related if self.cursor < len(related) else self.matches

    @property
    def has_only_starters(self) -> bool:
        """Whether the library has little more than the papers that it started with."""
        return sum(self.editions.values()) < _STARTER_ONLY

    @property
    def matches(self) -> Sequence[int]:
        """The rows without the closest other papers, which follow a topic that has few matches."""
        closest = self.results.closest
        return [row for row in self.rows if row not in closest] if closest else self.rows

    @property
    def usual_edition(self) -> tuple[str | None, int | None] | None:
        """The venue and year of nearly all papers, which a row then need not name."""
        least = _NEARLY_ALL * sum(self.editions.values())
        return next((edition for edition, count in self.editions.items() if count >= least), None)

    @property
    def seen(self) -> int:
        """How many of the `counted_rows` have been read, or judged. Every frame asks."""
        rows, seen = self.counted_rows, self._queue.seen_rows
        if self._seen[0] is not rows or self._seen[1] is not seen:
            self._seen = rows, seen, len(set(seen).intersection(rows)) if seen else 0
        return self._seen[2]

    def is_news(self, row: int) -> bool:
        """Whether to label a paper as new. Where nearly all are new, none is labelled."""
        new = self.new_rows
        return (
            row in new
            and self.view.shows_news
            and len(new) < _NEARLY_ALL * sum(self.editions.values())
        )

    def is_bookmark_saved(self, row: int) -> bool:
        return self._queue.stored.get(row, UNMARKED).bookmarked

    def paper_at(self, place: int) -> Paper:
        row = self.rows[place]
        if row in self._papers:
            return self._papers[row]
        return self.paper_of(row, self.rows[max(0, place - 2) : place + _READ_AHEAD])

    def paper_of(self, row: int, nearby: Iterable[int] = ()) -> Paper:
        """Return a paper. The `nearby` rows are read with it, since they will be asked for next."""
        if row not in self._papers:
            try:
                read = self._views.without_pdfs({row, *nearby} - self._papers.keys())
            except LibraryUpgradedError:  # a frame is being drawn, and the next poll will say so
                return _UNREADABLE
            self._papers = read if len(self._papers) > _MOST_CACHED else self._papers | read
        return self._papers.get(row, _GONE)

    def forget_papers(self) -> None:
        self.editions = self._views.editions()
        self.new_rows = self._views.newest()
        self._papers = {}
        self.generation += 1

    def related_rows(self) -> Sequence[int]:
        """Return the rows up to the first that is only loosely related to the view."""
        rows, end = self.matches, self.results.first_weak
        if self._related[0] is not rows:
            has_end = end is not None and end in rows
            self._related = rows, rows[: indexOf(rows, end) or None] if has_end else rows
        return self._related[1]

    def understood_query(self) -> str:
        """Return the query as corrected, with its quotes and brackets closed."""
        implied = self.view.with_query("").full_query
        query = self.results.query.removeprefix(implied).strip() or self.view.query.strip()
        if query.count('"') % 2:
            query += '"'
        return query + ")" * (query.count("(") - query.count(")"))

    def targets(self) -> dict[int, str]:
        """Return the ids that a command acts on, by row: the selection, or the current paper."""
        row, paper = self.row, self.paper
        return dict(self.selection) or ({row: paper.id} if row and paper else {})

    def go_to(self, place: int) -> None:
        self.cursor = max(0, min(place, len(self.rows) - 1))

    def show(self, results: Results, place: Place) -> None:
        """List new results. The cursor stays on the place's paper, if that is still listed."""
        session = self.stop and self.stop.session
        self.offer_inside = self.offer_inside if results.query == self.results.query else ""
        self.results = results
        self.rows = results.rows
        self.stops = results.stops
        rows = list(self.rows) if place.row else []
        self.go_to(rows.index(place.row) if place.row in rows else place.cursor or results.start)
        if self.stops and place.row in rows:  # of a paper's talk and its poster, the one it was on
            places = [number for number, row in enumerate(rows) if row == place.row]
            self.cursor = min(
                places,
                key=lambda number: (
                    self.stops[number].session != session,
                    abs(number - place.cursor),
                ),
            )
        self.top = max(0, self.cursor - (place.cursor - place.top)) if place.top else 0
        if results.start and not place.row:
            self.top = self.cursor

    def toggle_selection(self) -> None:
        row, paper = self.row, self.paper
        if row and paper and self.selection.pop(row, None) is None:
            self.selection[row] = paper.id

    def select_all(self) -> None:
        """Select all that match, or none if all of those are selected."""
        is_whole = all(row in self.selection for row in self.matches)
        self.selection = {} if is_whole else self.selection | self._views.ids(self.matches)

    def select_next(self, count: int) -> None:
        """Select `count` papers, from the cursor on, but not past the last that matches."""
        rows = self.matches if self.cursor < len(self.matches) else self.rows
        self.selection |= self._views.ids(rows[self.cursor : self.cursor + count])

    def extend_selection(self, step: int) -> None:
        """Move by one, and select both ends; or, going back over a selection, shorten it."""
        left = self.row
        self.go_to(self.cursor + step)
        if left and (row := self.row):
            if row != left and row in self.selection and left in self.selection:
                del self.selection[left]
            else:
                self.selection |= self._views.ids([left, row])

    def go_past(self, rows: Collection[int]) -> None:
        """Move the cursor down to the first paper that is none of these."""
        places = range(self.cursor, len(self.rows))
        self.go_to(
            next((place for place in places if self.rows[place] not in rows), len(self.rows))
        )

    def hide_judged(self, among: Iterable[int]) -> None:
        """Take these rows off the list, if their marks now put them outside its view."""
        if rows := {row for row in among if self.view.hides(self.marks_of(row))}:
            self.hide(rows)

    def hide(self, rows: Collection[int]) -> None:
        above = sum(row in rows for row in self.rows[: self.cursor])
        self.rows = _spliced((), self.rows, rows)
        self.stops = [stop for stop in self.stops if stop.row not in rows]
        self.go_to(self.cursor - above)

    def rerank(self, results: Results) -> None:
        """Take a new order for what lies below the cursor."""
        kept = list(self.rows[: self.cursor + 1])
        self.results = results
        self.rows = _spliced(kept, results.rows, set(kept))

    def rank_anew(self, results: Results) -> None:
        """Like `rerank`, but the first paper changes too if the user has not moved from it."""
        if self.cursor:
            self.rerank(results)
        else:
            self.show(results, Place(self.view))


def _spliced(head: Sequence[int], rows: Sequence[int], gone: Collection[int]) -> Sequence[int]:
    """Return `head`, and then the `rows` that are not `gone`."""
    return array("i", chain(head, filterfalse(set(gone).__contains__, rows)))

"""The list pane: a window onto a sequence of row numbers, however long."""

from functools import lru_cache

from rich.segment import Segment
from textual import events
from textual.message import Message
from textual.strip import Strip

from paperreader.domain.results import Ranking
from paperreader.reader.listing import Listing
from paperreader.tui.render.rows import (
    Layout,
    headings,
    row_lines,
    search_lines,
    sign,
    warning_lines,
)
from paperreader.tui.render.typeset import Line, Run, segments, wrapped
from paperreader.tui.theme import style_of
from paperreader.tui.widgets.canvas import Canvas, WholeStrip, thumb

_GUTTER = 3
_MOST_CACHED = 150


@lru_cache(maxsize=96)  # a new letter leaves most lines as they were
def _divided(
    line: tuple[Run, ...], width: int, theme: str, on_cursor: bool, has_divider: bool
) -> Strip:
    divider = Segment("│" if has_divider else " ", style_of(theme, "rule"))
    return WholeStrip([*segments(list(line), width - 1, theme, on_cursor), divider], width)


class PaperList(Canvas, can_focus=True):
    """The list pane. It typesets only the rows that are on screen."""

    class Moved(Message):
        """The mouse has moved the cursor."""

    def __init__(self, listing: Listing) -> None:
        super().__init__()
        self._listing = listing
        self._entries: dict[object, list[Strip]] = {}
        self._cached_for: object = None
        self._rows_drawn: list[int] = []
        self.has_divider = self.is_active = True
        self.is_one_line = False
        self.empty_message = ""

    @property
    def page_length(self) -> int:
        return max(1, len(set(self._rows_drawn)) - 1)

    def draw(self, width: int, height: int) -> list[Strip]:
        listing = self._listing
        self._row_layout = Layout(
            width - _GUTTER - 2,
            listing.highlighter,
            self.is_one_line,
            unsaid=tuple(listing.editions) if listing.stops else (listing.usual_edition,),
            # No one passage says why a paper answers a question.
            with_passage=listing.results.ranking is Ranking.TERMS or bool(listing.results.liked),
        )
        passages = listing.results.passages
        state = (self._row_layout, self.theme, self.has_divider, listing.generation, passages)
        if state != self._cached_for or len(self._entries) > _MOST_CACHED:
            self._entries = {}
            self._cached_for = state
        strips, self._rows_drawn = [], []
        if listing.rows:
            self._scroll_to_cursor(width, height)
        else:
            for line in [[], *wrapped([Run(self.empty_message, "quiet")], width - 2 * _GUTTER)]:
                strips.append(self._framed([Run(" " * _GUTTER), *line], width))
        for place in range(listing.top, len(listing.rows)):
            if len(strips) >= height:
                break
            strips += (entry := self._entry(place, width))
            self._rows_drawn += [listing.rows[place]] * len(entry)
        strips += [self._framed([], width)] * (height - len(strips))
        whole = len(set(self._rows_drawn) - set(self._rows_drawn[height:]))
        position = Segment("┃", style_of(self.theme, "quiet"))
        for y in thumb(listing.top, whole, len(listing.rows), height):
            strips[y] = WholeStrip([*list(strips[y])[:-1], position], width)
        return strips

    def _scroll_to_cursor(self, width: int, height: int) -> None:
        """Keep the cursor, and a paper on either side of it, in view."""
        listing = self._listing
        top = min(listing.top, max(0, listing.cursor - 1))
        first = min(listing.cursor + 1, len(listing.rows) - 1)
        used = len(self._entry(first, width))
        while first > top and (used := used + len(self._entry(first - 1, width))) <= height:
            first -= 1
        listing.top = min(first, listing.cursor)
        if listing.top and len(listing.rows) - listing.top < height:
            self._fill_from_above(width, height)

    def _fill_from_above(self, width: int, height: int) -> None:
        """Leave no room below the last paper while others are hidden above."""
        listing, used = self._listing, 0
        for place in reversed(range(len(listing.rows))):
            if (used := used + len(self._entry(place, width))) > height:
                break
            listing.top = min(listing.top, place)

    def _entry(self, place: int, width: int) -> list[Strip]:
        listing = self._listing
        row = listing.rows[place]
        on_cursor, is_selected = place == listing.cursor, row in listing.selection
        marks, is_saved = listing.marks_of(row), listing.is_bookmark_saved(row)
        stop = listing.stops[place] if listing.stops else None
        searches = listing.results.searches.get(row, ())
        cursor = on_cursor, on_cursor and self.is_active
        key = (row, cursor, is_selected, marks, is_saved, stop, searches)
        if key not in self._entries:
            paper = listing.paper_at(place)
            is_dim = marks.is_seen and not (on_cursor or marks.bookmarked)
            is_new = listing.is_news(row) and not marks.is_seen
            layout = self._row_layout
            lead, in_pdf = stop.place if stop else "", listing.results.passage(row)
            lines = row_lines(paper, marks, is_new, is_dim, layout, lead, in_pdf)
            if stop:
                lines += warning_lines(stop, layout.width)
            lines += search_lines(searches, layout.width)
            bar = Run(("▌" if self.is_active else "▏") if on_cursor else " ", "accent")
            signs = Run(
                sign(marks, is_saved) + ("✓" if is_selected else " "),
                "accent" if marks.bookmarked or is_selected else "quiet",
            )
            self._entries[key] = [
                self._framed([bar, Run("  ") if number else signs, *line], width, on_cursor)
                for number, line in enumerate(lines)
            ]
        above = self._lines_above(place, width - 2)
        return [*(self._framed(line, width) for line in above), *self._entries[key]]

    def _lines_above(self, place: int, width: int) -> list[Line]:
        listing = self._listing
        if stops := listing.stops:
            return headings(stops[place], stops[place - 1] if place else None, width)
        if listing.rows[place] == listing.results.first_weak:
            return [[Run(" ╌╌ less related from here on ".ljust(width, "╌"), "quiet")]]
        if listing.results.closest and place == len(listing.matches):
            return [[Run(" ╌╌ no more matches; the closest ".ljust(width, "╌"), "quiet")]]
        return []

    def _framed(self, line: Line, width: int, on_cursor: bool = False) -> Strip:
        return _divided(tuple(line), width, self.theme, on_cursor, self.has_divider)

    def _go_to(self, place: int) -> None:
        self._listing.go_to(place)
        self.screen.set_focus(self, scroll_visible=False)
        self.post_message(self.Moved())

    def on_click(self, event: events.Click) -> None:
        rows = list(self._listing.rows)
        if event.x == self.size.width - 1 and len(rows) > len(set(self._rows_drawn)):
            self._go_to(len(rows) * event.y // max(1, self.size.height - 1))
        # By the paper that was drawn there, since a key just before may have changed the rows.
        elif event.y < len(self._rows_drawn) and self._rows_drawn[event.y] in rows:
            row = self._rows_drawn[event.y]
            is_below_top = row in rows[self._listing.top :]  # an agenda may have it twice
            self._go_to(rows.index(row, self._listing.top if is_below_top else 0))

    def on_mouse_scroll_down(self) -> None:
        self._go_to(self._listing.cursor + 1)

    def on_mouse_scroll_up(self) -> None:
        self._go_to(self._listing.cursor - 1)

"""The main screen: it lays out its parts, and shows the listing's state in them."""

from typing import TYPE_CHECKING

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.geometry import Region
from textual.screen import Screen
from textual.strip import Strip
from textual.widget import Widget

from paperreader.domain.results import Ranking
from paperreader.library.finding.meaning import Meaning
from paperreader.library.finding.view_types import View
from paperreader.reader.browser import Browser
from paperreader.system.errors import PaperReaderError
from paperreader.tui.render import captions
from paperreader.tui.render.captions import KeyNames
from paperreader.tui.render.typeset import Run
from paperreader.tui.widgets.bars import BottomBar, Rule
from paperreader.tui.widgets.canvas import Label
from paperreader.tui.widgets.panes import Panes
from paperreader.tui.widgets.search_line import SearchLine

if TYPE_CHECKING:
    from paperreader.tui.paper.panes import PaperPanes


class MainScreen(Screen[None], inherit_bindings=False):
    """The search line, the panes and the bottom bar."""

    AUTO_FOCUS = "PaperList"

    def __init__(
        self, browser: Browser, meaning: Meaning, keys: KeyNames, line: SearchLine, panes: Panes
    ) -> None:
        super().__init__()
        self.browser = browser
        self._listing = browser.listing
        self._meaning = meaning
        self.keys = keys
        self.line = line
        self.panes = panes
        self.bar = BottomBar(self._dividers)
        self._rule = Rule(self._dividers, "rule")
        self._status = Label("status")
        self._top = Horizontal(Label("slash", [Run("/ ", "accent")]), line, self._status, id="top")
        # These are made when the first paper is opened.
        self.paper_panes: PaperPanes | None = None
        self._paper_status = Label("paper-status")
        # While a paper is open: the view that it was opened from.
        self._opened_from: View | None = None
        self._is_searching = self._has_offered_model = False

    def compose(self) -> ComposeResult:
        yield self._top
        yield self._rule
        yield self.panes
        yield self.bar

    def render_lines(self, crop: Region) -> list[Strip]:
        return []  # its children cover it, and Textual would paint under them for each frame

    def on_mount(self) -> None:
        self.panes.focus_list()

    @property
    def paper(self) -> "PaperPanes | None":
        return self.paper_panes if self.browser.reading else None

    def _dividers(self) -> list[int]:
        return (self.paper or self.panes).dividers()

    async def add_paper_panes(self, panes: "PaperPanes") -> None:
        self.paper_panes = panes
        self.mount(self._paper_status, after=self._top)
        await self.mount(panes, after=self.panes)

    def open_paper(self) -> None:
        """Show the open paper in place of the list, for as long as it has the focus."""
        assert self.paper_panes
        self._opened_from = self._listing.view
        self.browser.begin_reading(self.paper_panes.reading)
        self._swap_panes()
        self.set_focus(self.paper_panes, scroll_visible=False)

    def _close_paper(self, paper: "PaperPanes") -> None:
        paper.close()
        self.browser.end_reading()
        self._swap_panes()

    def _swap_panes(self) -> None:
        assert self.paper_panes
        self.paper_panes.display = self._paper_status.display = bool(self.paper)
        self.panes.display = self._top.display = not self.paper
        self.on_panes_resized()

    def on_paper_text_moved(self) -> None:
        self._show_listing()

    def on_panes_resized(self) -> None:
        # Not on the screen's own Resize: if its handler posts a message, two sizes in quick
        # succession are no longer merged, and each lays the screen out for the other for ever.
        self.bar.fit()
        self._rule.redraw()
        self.bar.redraw()

    def watch_focused(self, widget: Widget | None) -> None:
        if widget:  # none has it while the user is in another window
            if self.paper and widget is not self.paper:
                self._close_paper(self.paper)
            self._is_searching = widget is self.line
            self.panes.follow_focus()
            self._show_listing()

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        self.line.begin()
        self.line.put(event.text)

    def on_text_selected(self) -> None:
        if self.get_selected_text():
            self.bar.say(f"Press {self.keys.key('cancel')} to copy the selected text.")

    @property
    def focus_name(self) -> captions.Focus:
        if self.paper and self.paper.is_enlarged:
            return "picture"
        if self.paper:
            return "reference" if self.paper.reading.is_on_reference else "whole"
        if self.panes.is_reading:
            return "reviews" if self.panes.page.shows_reviews else "paper"
        return "search" if self._is_searching else "list"

    @property
    def is_showing_abstract(self) -> bool:
        is_in_view = self.is_active and self.panes.page.display
        return is_in_view and self.focus_name in ("list", "paper")

    def show(self, error: PaperReaderError | None = None) -> None:
        """Draw the browser's state, and any error. Every command and search ends here."""
        if error:
            self.bar.warn(error)
        self.browser.triage.rest()
        self.bar.show_saving(self.browser.is_waiting)
        self._show_listing()
        results = self._listing.results
        if results.ranking is Ranking.WORDS and not results.notice:
            self._offer_model()

    def _offer_model(self) -> None:
        """Say once that the model would help, but not while a search is being typed."""
        if not (self._has_offered_model or self._is_searching):
            self._has_offered_model = True
            if not self._meaning.has_model:
                self.bar.say(captions.lack_of_model(self._meaning, self.keys))

    def _show_listing(self) -> None:
        listing, keys, papers = self._listing, self.keys, self.panes.papers
        if self.paper:
            if listing.row == self.paper.reading.row and listing.view == self._opened_from:
                self._show_paper(self.paper)
            else:
                self.panes.focus_list()
            return
        if not listing.rows:
            papers.empty_message = listing.view.empty_message(listing.results, keys.key)
        papers.redraw()
        if not self._is_searching:
            self.line.follow(listing.view.query)
        self._status.show(captions.status(listing))
        self._rule.caption(captions.heading(listing))
        self.bar.show_keys(captions.footer(keys, self.focus_name, listing))
        self.bar.say_otherwise(captions.standing_message(listing, keys))
        if not self.panes.page.shows_reviews:
            self.panes.page.show_paper()

    def _show_paper(self, paper: "PaperPanes") -> None:
        reading = paper.reading
        marks_of, works = self._listing.marks_of, reading.works.items()
        reading.starred = frozenset(
            n for n, work in works if work.row and marks_of(work.row).bookmarked
        )
        reading.show_highlights(marks_of(reading.row).highlights)
        paper.show()
        is_kept = self._listing.marks_of(reading.row).bookmarked
        self._paper_status.show(paper.status([Run("★ ", "accent")] if is_kept else []))
        self._rule.caption([])
        self.bar.show_keys(captions.footer(self.keys, self.focus_name, self._listing))
        self.bar.say_otherwise(reading.notice)

"""Moving through the list, or through the reading pane."""

from dataclasses import dataclass

from paperreader.library.browsing.browser import Browser
from paperreader.tui.commands.jobs import DOWNLOADING, Jobs
from paperreader.tui.widgets.panes import Panes

_FAR = 10**7


@dataclass(frozen=True)
class Move:
    browser: Browser
    panes: Panes
    jobs: Jobs

    def step(self, count: int) -> None:
        self._move(count, count)

    def to_end(self, direction: int, number: int) -> None:
        """Or to the paper of that number, unless it is 0."""
        if number and not self.panes.page.document:
            self.browser.listing.go_to(number - 1)
        else:
            self._move(direction * _FAR, direction * _FAR)

    def page(self, direction: int) -> None:
        lines = max(2, self.panes.page.size.height - 2)
        self._move(direction * self.panes.papers.page_length, direction * lines)

    def _move(self, papers: int, lines: int) -> None:
        page, listing = self.panes.page, self.browser.listing
        # Past an abstract's end lies the next paper.
        if self.panes.is_reading and (page.scroll_lines(lines) or page.document or abs(lines) > 1):
            return
        listing.go_to(listing.cursor + papers)

    def select(self, count: int) -> None:
        listing = self.browser.listing
        if self.panes.page.document:
            self.page(1)
            return
        if count > 1:
            listing.select_next(count)
        else:
            listing.toggle_selection()
        listing.go_to(listing.cursor + count)

    def extend(self, step: int, count: int) -> None:
        listing = self.browser.listing
        for _ in range(0 if self.panes.page.document else min(count, len(listing.rows))):
            listing.extend_selection(step)

    def zoom(self) -> None:
        if self.browser.listing.rows or self.panes.is_zoomed:
            self.panes.zoom()
            self.browser.triage.mark_as_read()

    def read(self) -> None:
        if self.panes.is_reading:
            self.panes.focus_list()
        elif self.browser.listing.rows:
            self.panes.focus_page()
            self.browser.triage.mark_as_read()

    def back(self) -> None:
        if self.panes.is_reading:
            self.panes.focus_list()
        elif self.browser.listing.selection:
            self.browser.listing.selection.clear()
        elif not self.browser.navigator.back() and self.jobs.is_running(DOWNLOADING):
            self.jobs.cancel()

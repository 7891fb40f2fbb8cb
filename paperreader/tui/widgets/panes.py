"""The list and the reading pane: side by side, or one at a time if narrow or zoomed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from textual.containers import Horizontal
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip

from paperreader.tui.render.typeset import Paragraph
from paperreader.tui.widgets.paper_list import PaperList
from paperreader.tui.widgets.reading_pane import ReadingPane

_TWO_PANES = 80


class Panes(Horizontal):
    """The list beside the reading pane. On a narrow screen, only one of them shows."""

    class Resized(Message):
        """The divider may have moved."""

    def __init__(self, papers: PaperList, page: ReadingPane) -> None:
        super().__init__(papers, page)
        self.papers = papers
        self.page = page
        self.is_zoomed = self._must_show_page = False

    @property
    def is_reading(self) -> bool:
        return self.page.is_active

    def focus_list(self) -> None:
        self.screen.set_focus(self.papers, scroll_visible=False)

    def focus_page(self) -> None:
        self.screen.set_focus(self.page, scroll_visible=False)

    def open_reviews(self, paragraphs: Sequence[Paragraph]) -> None:
        self.page.show_reviews(paragraphs)
        self.focus_page()

    def zoom(self) -> None:
        """Give the reading pane the whole screen, or the list its part again."""
        self.is_zoomed = not self.is_zoomed
        if self.is_zoomed or self.page.shows_reviews:
            self.focus_page()
        else:
            self.focus_list()
        self.fit()

    @contextmanager
    def page_in_view(self) -> Iterator[int]:
        """Keep the reading pane in view for a while.

        Yield the width of the list beside it, or 0.
        """
        self._must_show_page = True
        self.fit()
        try:
            yield self.papers.size.width if self.papers.has_divider else 0
        finally:
            self._must_show_page = False
            self.fit()

    def follow_focus(self) -> None:
        self.page.is_active = self.screen.focused is self.page
        self.papers.is_active = not self.is_reading
        if not self.is_reading:
            self.page.shows_reviews = self.is_zoomed = False
        self.page.redraw()
        self.fit()

    def render_lines(self, crop: Region) -> list[Strip]:
        return []  # its children cover it, and Textual would paint under them for each frame

    def on_resize(self) -> None:
        self.fit()
        self.call_after_refresh(self.post_message, self.Resized())

    def fit(self) -> None:
        is_single = self.app.size.width < _TWO_PANES or self.is_zoomed
        self.set_class(is_single, "single")
        self.set_class(is_single and (self.is_reading or self._must_show_page), "reading")
        self.page.is_centred = self.is_zoomed
        if self.papers.has_divider == is_single:
            self.papers.has_divider = not is_single
            self.call_after_refresh(self.post_message, self.Resized())

    def dividers(self) -> list[int]:
        """Return the column between the two panes, if both show."""
        return [self.papers.size.width - 1] if self.papers.has_divider else []

"""The pane beside the list: the current paper, or else its reviews."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from paperreader.domain.results import Reason
from paperreader.library.browsing.listing import Listing
from paperreader.tui.loader import Loader
from paperreader.tui.render.pages import paper_page
from paperreader.tui.render.typeset import Paragraph
from paperreader.tui.widgets.page import Page


class ReadingPane(Page, can_focus=True):
    def __init__(
        self,
        listing: Listing,
        explain: Callable[[int, Sequence[int]], Reason | None],
        loader: Loader,
    ) -> None:
        super().__init__()
        self._listing, self._explain, self._loader = listing, explain, loader
        self._state: tuple[object, ...] = (None,)
        self.shows_reviews = False
        self.shows_translations = True

    def show_reviews(self, paragraphs: Sequence[Paragraph]) -> None:
        self._state, self.shows_reviews = (None,), True
        self.show(paragraphs)

    def show_paper(self) -> None:
        listing = self._listing
        row, paper, liked = listing.row, listing.paper, listing.results.liked
        if listing.stop and not listing.stop.is_suggestion:
            liked = ()
        if row is None or paper is None:
            self._state = (None,)
            self.show([])
            return
        marks = listing.marks_of(row)
        if marks.bookmarked and not listing.is_bookmark_saved(row):
            marks = marks.with_bookmark(False)
        if paper.translation and not self.shows_translations:
            paper = replace(
                paper, translated_title=None, translated_abstract=None, translated_tldr=None
            )
        state = (row, paper, marks, listing.highlighter, liked)
        if state == self._state:
            return
        is_same_paper, self._state = row == self._state[0], state
        self.show(paper_page(paper, marks, listing.highlighter, None), is_same_paper)

        def add(reason: Reason | None) -> None:
            if self._state is state:
                self.show(paper_page(paper, marks, listing.highlighter, reason), keep_place=True)

        if liked:
            self._loader.load(lambda: self._explain(row, liked), add)

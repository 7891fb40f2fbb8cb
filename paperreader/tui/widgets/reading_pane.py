"""The pane beside the list: the current paper, with a cursor in its abstract; or its reviews."""

from collections.abc import Sequence
from dataclasses import replace

from paperreader.domain.document import Spot
from paperreader.domain.highlights import in_order
from paperreader.domain.marks import Marks
from paperreader.domain.results import Reason
from paperreader.library.finding.views import Views
from paperreader.reader.listing import Listing
from paperreader.reader.pointer import Pointer
from paperreader.spans import Look
from paperreader.text.key_sentence import key_sentence
from paperreader.text.sentences import sentences
from paperreader.tui.loader import Loader
from paperreader.tui.render.pages import abstract_anchors, paper_page
from paperreader.tui.render.typeset import Line, Paragraph, Run, text_of, with_look
from paperreader.tui.widgets.page import Page, SetLine


class ReadingPane(Page, can_focus=True):
    def __init__(self, listing: Listing, views: Views, loader: Loader) -> None:
        super().__init__()
        self._listing, self._views, self._loader = listing, views, loader
        self._state: tuple[object, ...] = (None,)
        # The start of the abstract's sentence at the cursor; None for its key sentence.
        self._cursor: int | None = None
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
        self._cursor = self._cursor if is_same_paper else None
        self.show(paper_page(paper, marks, listing.highlighter, None), is_same_paper)

        def look_up() -> tuple[Marks, Reason | None]:
            """Its highlights' pages may need its PDF."""
            papers = self._views.papers([row] if marks.highlights else [])
            today = {one.name: one for own in papers for one in own.highlights}
            own = (
                today.get(one.name, one)._replace(comment=one.comment) for one in marks.highlights
            )
            reason = self._views.engine.recommender.reason(row, liked) if liked else None
            return replace(marks, highlights=in_order(own)), reason

        def add(found: tuple[Marks, Reason | None]) -> None:
            if self._state is state:
                self.show(
                    paper_page(paper, found[0], listing.highlighter, found[1]), keep_place=True
                )

        if liked or marks.highlights:
            self._loader.load(look_up, add)

    def _abstract(self) -> tuple[int, str] | None:
        """Its paragraph's number, and its text."""
        own = ((n, text_of(one.runs)) for n, one in enumerate(self._paragraphs) if one.is_abstract)
        return next(own, None)

    def _sentence(self, text: str) -> tuple[int, int]:
        at = (key_sentence(text) or (0, 0))[0] if self._cursor is None else self._cursor
        return next((one for one in sentences(text) if at < one[1]), (0, len(text)))

    def step_sentence(self, count: int) -> None:
        if not (abstract := self._abstract()):
            return
        paragraph, text = abstract
        own = list(sentences(text)) or [(0, len(text))]
        place = own.index(now) if (now := self._sentence(text)) in own else 0
        self._cursor, end = own[max(0, min(len(own) - 1, place + count))]
        self._set()
        lowest = self._line_of(paragraph, end) - max(1, self.size.height) + 1
        self._go(min(self._line_of(paragraph, self._cursor), max(self.top, lowest)))

    def pointer(self) -> Pointer | None:
        """What the mouse has selected of the abstract, or else the sentence at the cursor."""
        row, paper, abstract = self._listing.row, self._listing.paper, self._abstract()
        if not (row and paper and abstract):
            return None
        (paragraph, text), selection = abstract, self.text_selection
        edges: Sequence[int] = self._sentence(text)
        if selection:
            whole = (paragraph, 0), (paragraph, len(text))
            edges = [max(whole[0], min(whole[1], one))[1] for one in self._places_of(selection)]
        start, end = (Spot(0, edge) for edge in edges)
        anchors = abstract_anchors(paper.source_abstract)
        return Pointer(row, paper.id, anchors, start, end, bool(selection))

    def _decorated(self, paragraph: int) -> Line:
        runs = super()._decorated(paragraph)
        if not (self.is_active and self._paragraphs[paragraph].is_abstract):
            return runs
        return with_look(runs, [self._sentence(text_of(runs))], Look.CURSOR)

    def _margin_of(self, line: SetLine) -> Line:
        margin, paragraph = super()._margin_of(line), self._paragraphs[line.paragraph]
        if self.is_active and paragraph.is_abstract and line.margin:
            start, end = self._sentence(text_of(paragraph.runs))
            if line.start < end and start < line.end:
                return [Run(" " * (line.margin - 2)), Run("▌", "accent"), Run(" ")]
        return margin

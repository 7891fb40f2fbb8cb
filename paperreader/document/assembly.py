"""Turns pages of lines into the blocks of a document, in reading order."""

from collections.abc import Callable, Iterator, Sequence

from paperreader.document import captions
from paperreader.document.columns import column_of, find_gutters, in_reading_order, settle_gutters
from paperreader.document.floats import Float, take_floats
from paperreader.document.footnotes import take_footnotes
from paperreader.document.formulas import formula_blocks
from paperreader.document.front_matter import byline_text, take_front_matter, top_of_abstract
from paperreader.document.furniture import remove_furniture
from paperreader.document.headings import REFERENCES, Heading, candidates
from paperreader.document.hints import Hints
from paperreader.document.lines import join_across_gaps
from paperreader.document.page import Line, PageLayout, Placed, union
from paperreader.document.paragraphs import LineGroup, passages_of
from paperreader.document.passages import PassageWriter
from paperreader.document.ranks import ranked
from paperreader.document.references import entries_of, unheaded_start
from paperreader.document.sidebars import take_margin_notes, take_sidebar, text_area
from paperreader.document.style import style_of
from paperreader.document.tables import float_block
from paperreader.document.wording import text_of
from paperreader.domain.document import Block, Box
from paperreader.spans import Span

# A library or a publisher may put a cover before the paper.
_FRONT_PAGES = 2


class Assembler:
    """Builds the blocks of one document. It calls `on_page` before each page, for progress."""

    def __init__(
        self, pages: Sequence[PageLayout], hints: Hints, on_page: Callable[[], object]
    ) -> None:
        self._pages = pages
        self._hints = hints
        self._on_page = on_page
        self._style = style_of(pages)
        self._writer = PassageWriter(pages, hints.targets)
        self._body: list[Line] = []
        self._has_title = False
        # For each page's number, the lines of each note that stands beside its text.
        self._notes: dict[int, list[list[Line]]] = {}
        # The lines between the title and the abstract.
        self.byline: list[Line] = []
        # Blocks that interrupt the body, such as figures, each with the number of body lines before
        # it.
        self._asides: list[tuple[int, Block]] = []

    def blocks(self) -> list[Block]:
        remove_furniture(self._pages, self._style.size)
        area = text_area(self._pages)
        for page in self._pages:
            self._notes[page.number] = take_margin_notes(page, area)
            self._notes[page.number] += take_sidebar(page) if page.number == 1 else []
            # Authors may stand in columns of their own.
            page.gutters = find_gutters(page, top_of_abstract(page) if page.number == 1 else 0)
        settle_gutters(self._pages)
        for page in self._pages:
            self._on_page()
            if page.is_scan:
                self._put_aside(page_block(page))
            else:
                self._read_page(page)
        # An aside waits until the paragraph that it interrupts has ended.
        placed = [(place - 0.5, block) for place, block in self._asides]
        placed = sorted([*placed, *self._body_blocks()], key=lambda pair: pair[0])
        return [block for _, block in placed if block.spans or block.kind in ("figure", "table")]

    def _put_aside(self, *blocks: Block, place: int | None = None) -> None:
        self._asides += [(len(self._body) if place is None else place, block) for block in blocks]

    def _read_page(self, page: PageLayout) -> None:
        join_across_gaps(page)
        notes = (
            self._read_front(page) if page.number <= _FRONT_PAGES and not self._has_title else []
        )
        floats, start = take_floats(page, self._style), len(self._body)
        for lines in in_reading_order(page):
            notes += take_footnotes(lines, page, self._style)
            self._body += lines
        for figure in sorted(floats, key=lambda figure: _position(_extent(figure), page)):
            numbered = enumerate(self._body[start:], start)
            extent = _extent(figure)
            place = next((n for n, line in numbered if _is_after(line, extent, page)), None)
            self._put_aside(*self._float_blocks(figure, page), place=place)
        self._put_aside(
            *(self._writer.block("footnote", note) for note in notes + self._notes[page.number])
        )
        if page.turned:
            self._put_aside(_turned(page))

    def _read_front(self, page: PageLayout) -> list[list[Line]]:
        """Take the title and authors. Return the lines above the title, to keep as a footnote."""
        above, title, authors = (
            take_front_matter(page, self._style) if len(self._body) < 30 else ([], [], [])
        )
        if title:
            self._has_title = True
            self.byline = authors
            self._put_aside(self._writer.block("title", title))
        if authors:
            self._put_aside(
                Block("authors", (Span(byline_text(authors)),), page.number, union(authors))
            )
        return [above] if above else []

    def _float_blocks(self, figure: Float, page: PageLayout) -> Iterator[Block]:
        if figure.box:
            yield float_block(captions.kind_of(figure.label), figure, page, self._writer)
        if figure.caption:
            yield self._writer.block("caption", figure.caption, label=figure.label)

    def _body_blocks(self) -> Iterator[tuple[float, Block]]:
        """Yield each block of the body with the number of its first line."""
        accepted = ranked(candidates(self._body, self._style, self._hints.outline), self._style)
        headings = {heading.lines[0]: heading for heading in accepted}
        starts = [place for place, line in enumerate(self._body) if line in headings]
        has_references = any(REFERENCES.fullmatch(heading.text) for heading in accepted)
        for start, end in zip([0, *starts], [*starts, len(self._body)], strict=True):
            heading = headings.get(self._body[start]) if start < end else None
            if heading:
                yield start, self._writer.block("heading", heading.lines, level=heading.level)
                start += len(heading.lines)
            for kind, lines in self._section(self._body[start:end], heading, has_references):
                if kind == "formula":
                    yield from (
                        (start, block)
                        for block in formula_blocks(lines, self._pages[lines[0].page - 1].rules)
                    )
                else:
                    yield (
                        start,
                        self._uncaptioned_table(lines)
                        if kind == "table"
                        else self._writer.block(kind, lines),
                    )
                start += len(lines)

    def _section(
        self, lines: list[Line], heading: Heading | None, has_references: bool
    ) -> list[LineGroup]:
        """Split a section into passages. `has_references` says that some heading names them."""
        if heading and REFERENCES.fullmatch(heading.text):
            start = 0
        else:
            start = len(lines) if has_references else unheaded_start(lines)
        text, listed = lines[:start], lines[start:]
        entries = entries_of(listed, self._style, self._hints.targets) if listed else []
        return [*passages_of(text, self._style), *(LineGroup("reference", one) for one in entries)]

    def _uncaptioned_table(self, lines: list[Line]) -> Block:
        page = self._pages[lines[0].page - 1]
        return float_block("table", Float(box=union(lines), lines=lines), page, self._writer)


def page_block(page: PageLayout) -> Block:
    """Return a block that shows a whole page as a picture."""
    return Block("figure", (), page.number, page.box, label=f"Page {page.number}")


def _extent(figure: Float) -> Box:
    return union([*figure.caption, *([figure.box] if figure.box else [])])


def _position(item: Placed, page: PageLayout) -> tuple[int, float]:
    """Return an item's column, or -1 if it spans the columns, and its top."""
    column = column_of(item.left, item.right, page.gutters)
    return -1 if column is None else column, item.top


def _is_after(line: Line, box: Box, page: PageLayout) -> bool:
    (column, top), (line_column, _) = _position(box, page), _position(line, page)
    return line.top > top if column < 0 else (max(0, line_column), line.top) > (column, top)


def _turned(page: PageLayout) -> Block:
    """Return a block for a page's rotated text: a table on its side, or a stamp in the margin."""
    text, box = " ".join(text_of(line.runs) for line in page.turned), union(page.turned)
    is_table = box.width > 100 and len(page.turned) > 5
    return Block("figure" if is_table else "footnote", (Span(text),), page.number, box)

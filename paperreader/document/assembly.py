"""From pages of lines to the blocks of a document, in reading order."""

from collections.abc import Callable, Iterator, Sequence

from paperreader.document import captions, tables
from paperreader.document.columns import column_of, find_gutters, in_reading_order, settle_gutters
from paperreader.document.floats import Float, take_floats
from paperreader.document.footnotes import take_footnotes
from paperreader.document.formulas import formula_text
from paperreader.document.front_matter import byline_text, take_front_matter, top_of_abstract
from paperreader.document.furniture import remove_furniture
from paperreader.document.headings import REFERENCES, Heading, candidates
from paperreader.document.hints import Hints
from paperreader.document.joining import Joiner
from paperreader.document.lines import join_across_gaps
from paperreader.document.page import Line, Page, Placed, union
from paperreader.document.paragraphs import Passage, passages_of
from paperreader.document.ranks import ranked
from paperreader.document.references import entries_of
from paperreader.document.style import style_of
from paperreader.document.wording import text_of
from paperreader.domain.document import PICTURE_KINDS, Block, BlockKind, Box
from paperreader.spans import Span

# A library or a publisher may put a cover before the paper.
_FRONT_PAGES = 2


class Assembler:
    def __init__(self, pages: Sequence[Page], hints: Hints, on_page: Callable[[], object]) -> None:
        self._pages, self._hints, self._on_page = pages, hints, on_page
        self._style = style_of(pages)
        self._joiner = Joiner(line for page in pages for line in page.lines)
        self._body: list[Line] = []
        self._has_title = False
        # The lines between the title and the abstract.
        self.byline: list[Line] = []
        # What interrupts the body, each with the number of the body's lines that are before it.
        self._asides: list[tuple[int, Block]] = []

    def blocks(self) -> list[Block]:
        remove_furniture(self._pages, self._style.size)
        for page in self._pages:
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
        placed = sorted([*placed, *self._body_blocks()], key=lambda one: one[0])
        return [block for _, block in placed if block.spans or block.kind in ("figure", "table")]

    def _put_aside(self, *blocks: Block, place: int | None = None) -> None:
        self._asides += [(len(self._body) if place is None else place, block) for block in blocks]

    def _read_page(self, page: Page) -> None:
        join_across_gaps(page)
        notes = (
            self._read_front(page) if page.number <= _FRONT_PAGES and not self._has_title else []
        )
        floats, start = take_floats(page, self._style), len(self._body)
        for lines in in_reading_order(page):
            notes += take_footnotes(lines, page, self._style)
            self._body += lines
        for one in sorted(floats, key=lambda one: _position(_extent(one), page)):
            own = enumerate(self._body[start:], start)
            place = next((n for n, line in own if _is_after(line, _extent(one), page)), None)
            self._put_aside(*self._float_blocks(one, page), place=place)
        self._put_aside(*(self._block("footnote", note) for note in notes))
        if page.turned:
            self._put_aside(_turned(page))

    def _read_front(self, page: Page) -> list[list[Line]]:
        """Returns what stands above the title, which is kept as a footnote."""
        above, title, authors = (
            take_front_matter(page, self._style) if len(self._body) < 30 else ([], [], [])
        )
        if title:
            self._has_title, self.byline = True, authors
            self._put_aside(self._block("title", title))
        if authors:
            self._put_aside(
                Block("authors", (Span(byline_text(authors)),), page.number, union(authors))
            )
        return [above] if above else []

    def _float_blocks(self, one: Float, page: Page) -> Iterator[Block]:
        kind = captions.kind_of(one.label)
        if one.box:
            text = (
                tables.table_text(one.lines) if kind == "table" else tables.figure_text(one.lines)
            )
            yield Block(kind, (Span(text),) if text else (), page.number, one.box, label=one.label)
        if one.caption:
            yield self._block("caption", one.caption, label=one.label)

    def _body_blocks(self) -> Iterator[tuple[float, Block]]:
        """Each with the number of its first line."""
        found = ranked(candidates(self._body, self._style, self._hints.outline), self._style)
        headings = {one.lines[0]: one for one in found}
        starts = [place for place, line in enumerate(self._body) if line in headings]
        for start, end in zip([0, *starts], [*starts, len(self._body)], strict=True):
            heading = headings.get(self._body[start]) if start < end else None
            if heading:
                yield start, self._block("heading", heading.lines, level=heading.level)
                start += len(heading.lines)
            for kind, lines in self._section(self._body[start:end], heading):
                make = _displayed if kind in PICTURE_KINDS else self._block
                yield start, make(kind, lines)
                start += len(lines)

    def _section(self, lines: list[Line], heading: Heading | None) -> list[Passage]:
        if heading and lines and REFERENCES.fullmatch(heading.text):
            entries = entries_of(lines, self._style, self._hints.targets)
            return [Passage("reference", entry) for entry in entries]
        return passages_of(lines, self._style)

    def _block(
        self, kind: BlockKind, lines: Sequence[Line], level: int = 0, label: str = ""
    ) -> Block:
        spans, turns = self._joiner.joined(lines)
        first = lines[0]
        box = union(
            [line for line in lines if line.page == first.page and line.margins == first.margins]
        )
        return Block(kind, spans, first.page, box, level, label, turns)


def page_block(page: Page) -> Block:
    return Block("figure", (), page.number, page.box, label=f"Page {page.number}")


def _displayed(kind: BlockKind, lines: list[Line]) -> Block:
    text = formula_text(lines) if kind == "formula" else tables.table_text(lines)
    return Block(kind, (Span(text),), lines[0].page, union(lines))


def _extent(one: Float) -> Box:
    return union([*one.caption, *([one.box] if one.box else [])])


def _position(one: Placed, page: Page) -> tuple[int, float]:
    """Its column, or -1 if it spans them, and its height."""
    column = column_of(one.left, one.right, page.gutters)
    return -1 if column is None else column, one.top


def _is_after(line: Line, box: Box, page: Page) -> bool:
    (column, top), (own, _) = _position(box, page), _position(line, page)
    return line.top > top if column < 0 else (max(0, own), line.top) > (column, top)


def _turned(page: Page) -> Block:
    """A table that lies on its side, or else a stamp in the margin."""
    text, box = " ".join(text_of(line.runs) for line in page.turned), union(page.turned)
    is_table = box.width > 100 and len(page.turned) > 5
    return Block("figure" if is_table else "footnote", (Span(text),), page.number, box)

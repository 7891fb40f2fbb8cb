"""From pages of lines to the blocks of a document, in reading order."""

from collections.abc import Callable, Iterator, Sequence

from paperreader.document import captions, tables
from paperreader.document.columns import column_of, find_gutters, in_reading_order, settle_gutters
from paperreader.document.floats import Float, take_floats
from paperreader.document.footnotes import take_footnotes
from paperreader.document.formulas import formula_text
from paperreader.document.front_matter import take_front_matter
from paperreader.document.furniture import remove_furniture
from paperreader.document.headings import REFERENCES, Heading, find_headings
from paperreader.document.hints import Hints
from paperreader.document.joining import Joiner
from paperreader.document.lines import join_across_gaps
from paperreader.document.page import Line, Page, union
from paperreader.document.paragraphs import Passage, passages_of
from paperreader.document.references import entries_of
from paperreader.document.style import style_of
from paperreader.document.wording import text_of
from paperreader.domain.document import PICTURE_KINDS, Block, BlockKind
from paperreader.text.spans import Span


class Assembler:
    def __init__(self, pages: Sequence[Page], hints: Hints, on_page: Callable[[], object]) -> None:
        self._pages, self._hints, self._on_page = pages, hints, on_page
        self._style = style_of(pages)
        self._joiner = Joiner(line for page in pages for line in page.lines)
        self._body: list[Line] = []
        # What interrupts the body, each with the number of the body's lines that are before it.
        self._asides: list[tuple[int, Block]] = []

    def blocks(self) -> list[Block]:
        remove_furniture(self._pages, self._style.size)
        for page in self._pages:
            page.gutters = find_gutters(page)
        settle_gutters(self._pages)
        is_at_front = True
        for page in self._pages:
            self._on_page()
            if page.is_scan:
                self._asides.append((len(self._body), page_block(page)))
            else:
                self._read_page(page, is_at_front)
                is_at_front = (
                    is_at_front
                    and not self._body
                    and page.number < 3
                    and not any(block.kind == "title" for _, block in self._asides)
                )
        # An aside waits until the paragraph that it interrupts has ended.
        placed = [(place - 0.5, block) for place, block in self._asides] + list(self._body_blocks())
        return [
            block
            for _, block in sorted(placed, key=lambda one: one[0])
            if block.spans or block.kind in ("figure", "table")
        ]

    def _read_page(self, page: Page, is_at_front: bool) -> None:
        notes: list[list[Line]] = []
        if is_at_front:
            front = take_front_matter(page, self._style)
            notes += [front.above] if front.above else []
            if front.title:
                self._asides.append((0, self._block("title", front.title)))
            if front.authors:
                text = "\n".join(text_of(line.runs) for line in front.authors)
                self._asides.append(
                    (0, Block("authors", (Span(text),), page.number, union(front.authors)))
                )
        join_across_gaps(page)
        floats = take_floats(page, self._style)
        start = len(self._body)
        for lines in in_reading_order(page):
            notes += take_footnotes(lines, page, self._style)
            self._body += lines
        for one in sorted(floats, key=lambda one: _position(one, page)):
            column, top = _position(one, page)
            later = (
                place
                for place, line in enumerate(self._body[start:], start)
                if (
                    line.top > top
                    if column < 0
                    else (column_of(line.left, line.right, page.gutters) or 0, line.top)
                    > (column, top)
                )
            )
            place = next(later, len(self._body))
            self._asides += [(place, block) for block in self._float_blocks(one, page)]
        self._asides += [(len(self._body), self._block("footnote", note)) for note in notes]
        if page.turned:
            self._asides.append((len(self._body), _turned(page)))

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
        headings = find_headings(self._body, self._style, self._hints.outline)
        starts = [place for place, line in enumerate(self._body) if line in headings]
        for start, end in zip([0, *starts], [*starts, len(self._body)], strict=True):
            heading = headings.get(self._body[start]) if start < end else None
            if heading:
                yield start, self._block("heading", heading.lines, level=heading.level)
                start += len(heading.lines)
            for kind, lines in self._section(self._body[start:end], heading):
                yield (
                    start,
                    _displayed(kind, lines) if kind in PICTURE_KINDS else self._block(kind, lines),
                )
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


def _position(one: Float, page: Page) -> tuple[int, float]:
    """Its column, or -1 if it spans them, and its height."""
    box = union([*one.caption, *([one.box] if one.box else [])])
    column = column_of(box.left, box.right, page.gutters)
    return -1 if column is None else column, box.top


def _turned(page: Page) -> Block:
    """A table that lies on its side, or else a stamp in the margin."""
    text, box = " ".join(text_of(line.runs) for line in page.turned), union(page.turned)
    return Block(
        "figure" if box.width > 100 and len(page.turned) > 5 else "footnote",
        (Span(text),),
        page.number,
        box,
    )

"""A paper's whole text, as blocks in reading order."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from paperreader.domain.paper import Paper
from paperreader.domain.passage import Maths, Passage
from paperreader.domain.table import Table
from paperreader.spans import Span, joined
from paperreader.text.names import tidy_authors

BlockKind = Literal[
    "title", "authors", "heading", "paragraph", "item", "formula", "figure", "table", "caption",
    "footnote", "reference",
]  # fmt: skip
PICTURE_KINDS = ("figure", "table", "formula")
# These interrupt the running text, and may stand elsewhere in it after a better parser.
FLOATING_KINDS = ("figure", "table", "caption", "footnote")


class Box(NamedTuple):
    """A rectangle, in points from the top left corner of a page as it is shown."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top


class Spot(NamedTuple):
    """A place in a document: a block's number, and an offset in its text."""

    block: int
    offset: int = 0


class Stretch(NamedTuple):
    """A part of one block's text."""

    block: int
    start: int
    end: int


class Cutout(NamedTuple):
    """What a picture shows: a box of a page, without its blank margins if it `is_trimmed`."""

    page: int
    box: Box
    is_trimmed: bool = True


class PrintedLine(NamedTuple):
    """Where a line of a block's text is printed. Its box is as wide as its column."""

    offset: int
    page: int
    box: Box


class Link(NamedTuple):
    """A link that the file has from some of a block's text to a point of a page."""

    start: int
    end: int
    page: int
    x: float
    y: float


@dataclass(frozen=True)
class Block:
    """A heading, paragraph, figure or other piece of a paper."""

    kind: BlockKind
    spans: tuple[Span, ...]
    # The page on which it starts, from 1, and its place there.
    page: int
    box: Box
    # Of a heading, from 1.
    level: int = 0
    # Such as "Figure 2", on a figure or table and on its caption. On a formula, its number.
    label: str = ""
    maths: tuple[Maths, ...] = ()
    # Of running text, a heading or a caption.
    lines: tuple[PrintedLine, ...] = ()
    links: tuple[Link, ...] = ()
    # The cells of a table, or the lines of an algorithm or of a figure that is made of text.
    table: Table | None = None

    @cached_property
    def text(self) -> str:
        return joined(self.spans)

    @property
    def is_page(self) -> bool:
        """Whether it is a whole page of a scan."""
        return self.label.startswith("Page")

    @property
    def passage(self) -> Passage:
        return Passage(self.spans, self.maths)

    def maths_around(self, offset: int) -> Maths | None:
        """Return the formula that this place of its text would cut in two."""
        return next((maths for maths in self.maths if maths.start < offset < maths.end), None)

    @property
    def turns(self) -> list[tuple[int, int]]:
        """The places in its text at which a further page begins, each with that page."""
        pairs = pairwise(self.lines)
        return [(line.offset, line.page) for last, line in pairs if line.page != last.page]

    def is_on(self, page: int) -> bool:
        return self.page <= page <= self.page_at(len(self.text))

    def page_at(self, offset: int) -> int:
        passed = bisect_right(self.lines, offset, key=lambda line: line.offset)
        return self.lines[passed - 1].page if passed else self.page

    def printed_at(self, start: int, end: int) -> list[PrintedLine]:
        """Return the lines that have some of its text. A block with no lines counts as one."""
        first = max(0, bisect_right(self.lines, start, key=lambda line: line.offset) - 1)
        later = [line for line in self.lines[first + 1 :] if line.offset < end]
        return [self.lines[first], *later] if self.lines else [PrintedLine(0, self.page, self.box)]

    def as_json(self) -> dict[str, Any]:
        """Return what `read --json` gives."""
        fields: dict[str, Any] = {"kind": self.kind, "text": self.text, "page": self.page}
        if self.kind == "heading":
            fields["level"] = self.level
        if self.kind == "formula":
            fields["label"] = self.label or None
        if self.kind == "table":
            fields["rows"] = self.table.texts() if self.table else []
        if self.maths:
            fields["maths"] = [
                {"tex": tex, "is_sure": is_sure} for _, _, tex, is_sure in self.maths
            ]
        return fields

    def stored(self) -> list[Any]:
        lines = [(offset, page, *_rounded(box)) for offset, page, box in self.lines]
        place = self.page, _rounded(self.box), self.level, self.label
        return [self.kind, self.passage, *place, lines, self.links, self.table]

    @classmethod
    def from_stored(cls, values: list[Any]) -> "Block":
        kind, passage, page, box, level, label, lines, links, table = values
        spans, maths = Passage.from_stored(passage)
        printed = [PrintedLine(offset, its_page, Box(*edges)) for offset, its_page, *edges in lines]
        return cls(
            kind, spans, page, Box(*box), level, label, maths, tuple(printed),
            tuple(map(Link._make, links)), table and Table.from_stored(table),
        )  # fmt: skip


def _rounded(box: Box) -> list[float]:
    return [round(edge, 1) for edge in box]


class Annotation(NamedTuple):
    """What a viewer has written into a PDF, with the page's own words there and round it."""

    page: int
    text: str
    comment: str
    before: str = ""
    after: str = ""
    # A note that stands beside its `text`, and has marked none.
    is_beside: bool = False


class FirstPage(NamedTuple):
    """What a PDF says of itself."""

    title: str = ""
    authors: Sequence[str] = ()
    abstract: str = ""
    arxiv: str = ""
    doi: str = ""
    # Why it is no paper, if it is none.
    refusal: str = ""
    # As a publisher has printed them.
    venue: str | None = None
    year: int | None = None
    track: str | None = None

    def as_paper(self) -> Paper:
        # A preprint may carry the DOI that it expects, but only arXiv's stamp is sure.
        return Paper(
            id=f"arXiv:{self.arxiv}" if self.arxiv else "",
            source_title=self.title,
            source_abstract=self.abstract,
            authors=tidy_authors(self.authors),
            venue=self.venue,
            year=self.year or (_year_of(self.arxiv) if self.arxiv else None),
            track=self.track,
            url=f"https://arxiv.org/abs/{self.arxiv}" if self.arxiv else None,
            doi=None if self.arxiv else self.doi or None,
        )


def _year_of(arxiv_id: str) -> int:
    year = int(arxiv_id.rpartition("/")[2][:2])
    return year + (1900 if year > 90 else 2000)


@dataclass(frozen=True)
class Document:
    """The text of a PDF."""

    pages: int
    blocks: tuple[Block, ...]
    # How many of its pages have no text that can be read, and are figures.
    scanned: int = 0
    # False while only its first pages have been read.
    is_whole: bool = True
    # The number that is printed on each page, or "" where that is not known.
    labels: tuple[str, ...] = ()

    def label_of(self, page: int) -> str:
        """Return the number that is printed on a page, or "" if it is not known."""
        return self.labels[page - 1] if 0 < page <= len(self.labels) else ""

    @property
    def notice(self) -> str:
        if not self.scanned:
            return ""
        if self.scanned == self.pages or not self.is_whole:
            return "This PDF is a scan, with no text that can be read. It is shown as pages."
        return f"This PDF has no text on {self.scanned} of its pages, which are shown as pictures."

    def as_json(self) -> dict[str, Any]:
        return {"pages": self.pages, "blocks": [block.as_json() for block in self.blocks]}

"""A paper's whole text, as blocks in reading order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from paperreader.domain.paper import Paper
from paperreader.maths.in_text import as_source, in_dollars
from paperreader.maths.line import UNSURE_MARK
from paperreader.spans import Look, Span, joined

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
    """What a picture shows: a box, or else the whole page; and which part of its height."""

    page: int
    box: Box | None = None
    part: tuple[float, float] = (0, 1)


class Maths(NamedTuple):
    """A formula in a block: where its text stands, and its LaTeX."""

    start: int
    end: int
    tex: str
    # False if a glyph could not be named or placed.
    is_sure: bool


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
    # The places in its text at which a further page begins.
    turns: tuple[tuple[int, int], ...] = ()
    maths: tuple[Maths, ...] = ()

    @cached_property
    def text(self) -> str:
        return joined(self.spans)

    @property
    def is_page(self) -> bool:
        """Whether it is a whole page of a scan."""
        return self.label.startswith("Page")

    def source(self, start: int = 0, end: int | None = None) -> str:
        """Return some of its text, with each formula that is wholly in that as `$…$`."""
        end, parts = len(self.text) if end is None else end, []
        for maths in self.maths:
            if start <= maths.start and maths.end <= end:
                parts += [as_source(self.text[start : maths.start]), in_dollars(maths.tex)]
                parts += [] if maths.is_sure else [UNSURE_MARK]
                start = maths.end
        return "".join(parts) + as_source(self.text[start:end])

    def maths_around(self, offset: int) -> Maths | None:
        """Return the formula that this place of its text would cut in two."""
        return next((maths for maths in self.maths if maths.start < offset < maths.end), None)

    def is_on(self, page: int) -> bool:
        return self.page <= page <= self.page_at(len(self.text))

    def page_at(self, offset: int) -> int:
        return max([self.page, *(page for start, page in self.turns if start <= offset)])

    def as_json(self) -> dict[str, Any]:
        """Return what `read --json` gives."""
        fields: dict[str, Any] = {"kind": self.kind, "text": self.text, "page": self.page}
        if self.kind == "heading":
            fields["level"] = self.level
        if self.kind == "formula":
            fields["label"] = self.label or None
        if self.maths:
            fields["maths"] = [
                {"tex": tex, "is_sure": is_sure} for _, _, tex, is_sure in self.maths
            ]
        return fields

    def stored(self) -> list[Any]:
        box = [round(edge, 1) for edge in self.box]
        return [
            self.kind,
            self.spans,
            self.page,
            box,
            self.level,
            self.label,
            self.turns,
            self.maths,
        ]

    @classmethod
    def from_stored(cls, values: list[Any]) -> "Block":
        kind, spans, page, box, level, label, turns, maths = values
        spans = tuple([Span(text, Look(look)) for text, look in spans])
        turns, maths = tuple(map(tuple, turns)), tuple(map(Maths._make, maths))
        return cls(kind, spans, page, Box(*box), level, label, turns, maths)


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

    def as_paper(self) -> Paper:
        # A preprint may carry the DOI that it expects, but only arXiv's stamp is sure.
        return Paper(
            id=f"arXiv:{self.arxiv}" if self.arxiv else "",
            source_title=self.title,
            source_abstract=self.abstract,
            authors=tuple(self.authors),
            year=_year_of(self.arxiv) if self.arxiv else None,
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

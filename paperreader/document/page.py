"""The contents of a page: runs of characters in one font, the lines they form, and graphics."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from paperreader.document.fonts import Font
from paperreader.domain.document import Box
from paperreader.maths.glyphs import Rule


class Placed(Protocol):
    """Anything that has a bounding box on the page."""

    @property
    def left(self) -> float: ...
    @property
    def top(self) -> float: ...
    @property
    def right(self) -> float: ...
    @property
    def bottom(self) -> float: ...


# A page, and the point on it to which a link leads.
Target = tuple[int, float, float]


class FileLink(NamedTuple):
    """A link within the file."""

    box: Box
    target: Target


class Characters(NamedTuple):
    """A run's characters one by one, from which the glyphs of a formula are made."""

    # As pdfium gives them, with one character for each box.
    text: str = ""
    # The left and right edge of each. They are empty on a page that is turned.
    lefts: Sequence[float] = ()
    rights: Sequence[float] = ()
    # The ink of each sign of a maths font, by its place in `text`.
    inks: Mapping[int, Box] = {}


@dataclass(slots=True)
class TextRun:
    """A stretch of characters in one font and size, on one baseline."""

    text: str
    font: Font
    size: float
    left: float
    right: float
    baseline: float
    top: float
    bottom: float
    # This is its position in the order in which the page is drawn.
    order: int = 0
    follows_space: bool = False
    # True if it belongs to a drawing that was placed on the page.
    is_inset: bool = False
    characters: Characters = field(default_factory=Characters)
    # True if it is a big operator, a root or a tall bracket, whose baseline means nothing.
    is_large: bool = False
    # True if it does not run from left to right.
    is_turned: bool = False
    # The runs that it stands for, if it is a whole fraction.
    parts: Sequence["TextRun"] = ()


@dataclass(slots=True, eq=False)
class Line:
    """Runs that stand side by side. Its size and baseline are those of its main text."""

    runs: list[TextRun]
    size: float
    baseline: float
    left: float
    right: float
    top: float
    bottom: float
    page: int
    # The plain text, in which subscripts and superscripts are not marked.
    text: str = ""
    # The number of gaps in it that are wider than any space.
    gaps: int = 0
    # The edges of its column.
    margins: tuple[float, float] = (0, 0)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def indent(self) -> float:
        """The distance from the left edge of its column, in ems."""
        return (self.left - self.margins[0]) / self.size

    def take(self, other: "Line") -> None:
        """Append another stretch of the same line."""
        self.gaps += other.gaps + (other.left - self.right > 1.4 * self.size)
        self.runs += other.runs
        self.text += f" {other.text}"
        if len(other.text) * 2 > len(self.text) or other.size > self.size * 1.15:
            self.size = other.size
            self.baseline = other.baseline
        self.left, self.top, self.right, self.bottom = union((self, other))


@dataclass(slots=True)
class PageLayout:
    """One page during parsing. Each step removes the lines that it has recognised."""

    # Pages are numbered from 1.
    number: int
    width: float
    height: float
    lines: list[Line] = field(default_factory=list)
    # Text that does not run from left to right: the labels of axes, or a stamp in the margin.
    turned: list[Line] = field(default_factory=list)
    # Those of its lines that are read first, apart from its columns.
    lead: list[Line] = field(default_factory=list)
    graphics: list[Box] = field(default_factory=list)
    # The thin horizontal lines among the graphics, in the order in which they are drawn.
    rules: list[Rule] = field(default_factory=list)
    links: Sequence[FileLink] = ()
    # True if it has no readable text, and so is shown as one picture.
    is_scan: bool = False
    # The areas of the running heads and the front matter. No figure extends across them.
    walls: list[Box] = field(default_factory=list)
    # The numbers in its outermost lines, and those that stand alone there. One may be the page
    # number.
    margin_numbers: set[int] = field(default_factory=set)
    lone_numbers: set[int] = field(default_factory=set)
    # The x positions of the gaps between its columns.
    gutters: list[float] = field(default_factory=list)

    @property
    def box(self) -> Box:
        return Box(0, 0, self.width, self.height)


def union(things: Iterable[Placed]) -> Box:
    """Return the smallest box that contains all the things."""
    edges = [(thing.left, thing.top, thing.right, thing.bottom) for thing in things]
    lefts, tops, rights, bottoms = zip(*edges, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def shared_width(first: Placed, second: Placed) -> float:
    """Return the horizontal overlap, which is negative if there is a gap."""
    return min(first.right, second.right) - max(first.left, second.left)


def shared_height(first: Placed, second: Placed) -> float:
    """Return the vertical overlap, which is negative if there is a gap."""
    return min(first.bottom, second.bottom) - max(first.top, second.top)


def holds(box: Placed, item: Placed) -> bool:
    """Whether the centre of the item is inside the box."""
    x, y = (item.left + item.right) / 2, (item.top + item.bottom) / 2
    return box.top <= y <= box.bottom and box.left <= x <= box.right


def is_rule(box: Box) -> bool:
    """Whether a graphic is a thin horizontal line."""
    return box.bottom - box.top < 2.5 < box.right - box.left

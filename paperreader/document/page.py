"""What is on a page: runs of characters in one font, the lines that they make, and graphics."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

from paperreader.document.fonts import Font
from paperreader.domain.document import Box


class Placed(Protocol):
    @property
    def left(self) -> float: ...
    @property
    def top(self) -> float: ...
    @property
    def right(self) -> float: ...
    @property
    def bottom(self) -> float: ...


@dataclass(slots=True)
class Run:
    text: str
    font: Font
    size: float
    left: float
    right: float
    baseline: float
    top: float
    bottom: float
    # Its place in the order in which the page is drawn.
    order: int = 0
    follows_space: bool = False
    # Whether it belongs to a drawing that was placed on the page.
    is_inset: bool = False


@dataclass(slots=True, eq=False)
class Line:
    runs: list[Run]
    size: float
    baseline: float
    left: float
    right: float
    top: float
    bottom: float
    page: int
    # With no regard to sub- and superscripts.
    text: str = ""
    # How many gaps it has that are wider than any space.
    gaps: int = 0
    # The edges of its column.
    margins: tuple[float, float] = (0, 0)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def indent(self) -> float:
        """In sizes."""
        return (self.left - self.margins[0]) / self.size

    def take(self, other: "Line") -> None:
        self.gaps += other.gaps + (other.left - self.right > 1.4 * self.size)
        self.runs += other.runs
        self.text += f" {other.text}"
        if len(other.text) * 2 > len(self.text) or other.size > self.size * 1.15:
            self.size, self.baseline = other.size, other.baseline
        self.left, self.top, self.right, self.bottom = union((self, other))


@dataclass(slots=True)
class Page:
    # From 1.
    number: int
    width: float
    height: float
    lines: list[Line] = field(default_factory=list)
    # Text that does not run from left to right: the labels of axes, or a stamp in the margin.
    turned: list[Line] = field(default_factory=list)
    graphics: list[Box] = field(default_factory=list)
    # Whether it has no text that can be read, and so is one picture.
    is_scan: bool = False
    # Where the running heads and the front matter were. No figure reaches over them.
    walls: list[Box] = field(default_factory=list)
    # The numbers in its outermost lines, and those that stand alone there. One may be its own.
    margin_numbers: set[int] = field(default_factory=set)
    lone_numbers: set[int] = field(default_factory=set)
    # The places between its columns.
    gutters: list[float] = field(default_factory=list)

    @property
    def box(self) -> Box:
        return Box(0, 0, self.width, self.height)


def union(things: Iterable[Placed]) -> Box:
    lefts, tops, rights, bottoms = zip(
        *[(one.left, one.top, one.right, one.bottom) for one in things], strict=True
    )
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def shared_width(one: Placed, other: Placed) -> float:
    """Negative if there is a gap between them."""
    return min(one.right, other.right) - max(one.left, other.left)


def shared_height(one: Placed, other: Placed) -> float:
    return min(one.bottom, other.bottom) - max(one.top, other.top)


def holds(box: Placed, one: Placed) -> bool:
    """Whether the middle of one is in the box."""
    return (
        box.top <= (one.top + one.bottom) / 2 <= box.bottom
        and box.left <= (one.left + one.right) / 2 <= box.right
    )


def is_rule(box: Box) -> bool:
    return box.bottom - box.top < 2.5 < box.right - box.left

"""A piece of a formula that is being recovered: a glyph, a rule, or something built of those."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from paperreader.maths.commands import CLOSERS, OPENERS
from paperreader.maths.glyphs import Face, Glyph, Rule
from paperreader.maths.tree import Node

# This is left in the tree wherever the layout fits no pattern.
DOUBT = Node("doubt")
# The axis is the height of a minus sign and of a fraction's bar, in ems above the baseline.
AXIS = 0.25
# A script is at most this large, beside its base.
SCRIPT_SIZE = 0.87
# In ems. TeX centres boxes, but their ink may be off-centre by this much.
_CENTRING = 0.16


class Kind(Enum):
    """How a piece is placed in its row."""

    # It stands on the baseline, and its size tells whether it is a script.
    SMALL = auto()
    # It is centred on the axis, and may have any size: a fraction, a big operator, a bracket.
    CENTRED = auto()
    RULE = auto()


@dataclass(frozen=True, slots=True)
class Piece:
    """A box on the page. A single glyph has its `char`; anything else has its `nodes`."""

    kind: Kind
    left: float
    right: float
    top: float
    bottom: float
    axis: float
    size: float
    char: str = ""
    face: Face = Face.ITALIC
    nodes: tuple[Node, ...] = ()
    # Whether what stands above or below it is written as its scripts, as with a sum.
    takes_limits: bool = False

    @property
    def baseline(self) -> float:
        return self.axis + AXIS * self.size

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def height(self) -> float:
        return self.bottom - self.top


class Term(NamedTuple):
    """A base with its scripts, or a word, and where it stands in its row."""

    nodes: list[Node]
    left: float
    right: float
    # The sign, if its base is one.
    char: str = ""


class Row(NamedTuple):
    """The terms on one baseline."""

    terms: list[Term]
    axis: float
    size: float


Reading = list[Row]
# Reads some pieces that belong together, such as a numerator.
Read = Callable[[list[Piece]], Reading]


def piece_of(mark: Glyph | Rule) -> Piece:
    if isinstance(mark, Rule):
        return Piece(Kind.RULE, mark.left, mark.right, mark.y, mark.y, mark.y, 0)
    kind = Kind.CENTRED if mark.is_large else Kind.SMALL
    axis = (mark.top + mark.bottom) / 2 if mark.is_large else mark.baseline - AXIS * mark.size
    box = mark.left, mark.right, mark.top, mark.bottom
    return Piece(kind, *box, axis, mark.size, mark.char, mark.face)


def built(
    kind: Kind, parts: Sequence[Piece], axis: float, size: float, nodes: Iterable[Node]
) -> Piece:
    """Return one piece that covers all its parts."""
    top, bottom = min(part.top for part in parts), max(part.bottom for part in parts)
    return Piece(kind, *span_of(parts), top, bottom, axis, size, nodes=tuple(nodes))


def span_of(pieces: Sequence[Piece]) -> tuple[float, float]:
    """Return the left and right edges of some pieces together."""
    return min(piece.left for piece in pieces), max(piece.right for piece in pieces)


def centre_of(pieces: Sequence[Piece]) -> float:
    return sum(span_of(pieces)) / 2


def is_centred(pieces: Sequence[Piece], centre: float, size: float) -> bool:
    return abs(centre_of(pieces) - centre) < _CENTRING * size


def is_balanced(pieces: Iterable[Piece]) -> bool:
    """Whether as many brackets close as open."""
    return not sum((piece.char in OPENERS) - (piece.char in CLOSERS) for piece in pieces)


def overlap(first: Piece, second: Piece) -> float:
    """Return how far two pieces overlap horizontally. It is negative if there is a gap."""
    return min(first.right, second.right) - max(first.left, second.left)


def size_of(pieces: Sequence[Piece]) -> float:
    """Return the size of the largest type among some pieces."""
    sizes = [piece.size for piece in pieces if piece.kind is Kind.SMALL]
    return max(sizes or [piece.size for piece in pieces], default=0) or 1

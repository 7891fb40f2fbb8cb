"""Finds what is set under or over something else: the limits of a sum, or a word over "="."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from paperreader.maths.commands import INTEGRALS, LIMIT_FUNCTIONS
from paperreader.maths.recovery.pieces import (
    SCRIPT_SIZE,
    Kind,
    Piece,
    Read,
    built,
    centre_of,
    is_centred,
)
from paperreader.maths.recovery.tables import as_group, as_nodes
from paperreader.maths.tree import Node, group

# A base has at most so many glyphs, as in "arg max" or "minimize".
_LONGEST_BASE = 12
# In ems. Even a limit of several rows is no further from its base.
_FARTHEST = 3.5


def with_limits(pieces: list[Piece], read: Read) -> list[Piece]:
    """Return the pieces, with each base and its limits as one."""
    pieces = list(pieces)
    for way in (1, -1):  # A lower limit is drawn after its base, and an upper one before it.
        ordered = pieces[::way]
        at = 1
        while at < len(ordered):
            if found := _limit_at(ordered, at, way):
                base, limit = found
                whole = _stacked(base[::way], limit[::way], "_" if way > 0 else "^", read)
                at -= len(base)
                ordered[at : at + len(base) + len(limit)] = [whole]
            at += 1
        pieces = ordered[::way]
    return pieces


def _limit_at(pieces: list[Piece], at: int, way: int) -> tuple[list[Piece], list[Piece]] | None:
    """Return the base that ends before `at`, and the limit that starts there.

    `way` is 1 to look below, and -1 to look above. The pieces are then in reverse order.
    """
    last, first = pieces[at - 1], pieces[at]
    edge = last.bottom if way > 0 else _top_of(last)
    # The size of a brace is that of its contents, which may be as small as its label.
    is_brace = bool(last.nodes) and last.nodes[0].command.endswith("brace")

    def is_beyond(piece: Piece) -> bool:
        is_small = piece.size < SCRIPT_SIZE * last.size
        is_small = is_small or (piece.kind is Kind.CENTRED and piece is not first)
        distance = way * (piece.axis - edge) / last.size
        return (is_small or is_brace) and 0.1 < distance < _FARTHEST

    is_stacked = first.left < last.right if way > 0 else first.right > last.left
    if not (is_stacked and is_beyond(first)) or _are_scripts(pieces, at, way):
        return None
    candidates = list(takewhile(is_beyond, pieces[at:]))
    bases = list(_bases(reversed(pieces[max(0, at - _LONGEST_BASE) : at]), last))
    # The limits of an integral follow its slant.
    size = last.size * (3 if last.char in INTEGRALS else 1)
    for count in reversed(range(1, len(candidates) + 1)):
        limit = candidates[:count]
        centre = centre_of(limit)
        base = min(bases, key=lambda base: abs(centre_of(base) - centre))
        is_near = min(way * (piece.axis - edge) for piece in limit) < 1.1 * last.size
        if is_near and is_centred(base, centre, size):
            return base, limit
    return None


def _are_scripts(pieces: list[Piece], at: int, way: int) -> bool:
    """Whether two small pieces, one over the other, are the two scripts of a larger one."""
    last = pieces[at - 1]
    drawn_before = pieces[at + 1 : at + 8] if way < 0 else pieces[max(0, at - 8) : at - 1][::-1]
    base = next((piece for piece in drawn_before if piece.size * SCRIPT_SIZE > last.size), None)
    return bool(
        base
        and not last.takes_limits
        and -0.3 * base.size < last.left - base.right < 0.1 * base.size
    )


def _top_of(piece: Piece) -> float:
    """Return where a base ends above. A glyph's `top` is that of a capital, but "=" is lower."""
    is_tall = piece.kind is Kind.CENTRED or piece.takes_limits
    return piece.top if is_tall else piece.axis - 0.3 * piece.size


def _bases(backwards: Iterable[Piece], last: Piece) -> Iterator[list[Piece]]:
    """Yield each run of pieces on one line that ends with `last`."""
    base: list[Piece] = []
    for piece in backwards:
        if base and (last.takes_limits or piece.takes_limits or abs(piece.axis - last.axis) > 0.1):
            return
        base = [piece, *base]
        yield base


def _stacked(base: list[Piece], limit: list[Piece], mark: str, read: Read) -> Piece:
    nodes, script = as_nodes(read(base), ""), as_group(read(limit), "substack")
    takes_limits = base[0].takes_limits or nodes[-1].command in LIMIT_FUNCTIONS
    if takes_limits:
        nodes.append(Node(mark, (script,)))
    else:
        nodes = [Node("\\underset" if mark == "_" else "\\overset", (script, group(*nodes)))]
    whole = built(base[0].kind, base + limit, base[0].axis, base[0].size, nodes)
    return replace(whole, takes_limits=takes_limits)

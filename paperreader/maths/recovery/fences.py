"""Pairs tall brackets. What they enclose may be one row, a matrix, a binomial or cases."""

from itertools import pairwise, takewhile

from paperreader.maths.commands import BARS, CLOSERS, OPENERS, TABLE_BRACKETS, TYPED
from paperreader.maths.recovery.pieces import (
    DOUBT,
    SCRIPT_SIZE,
    Kind,
    Piece,
    Read,
    Reading,
    built,
    is_balanced,
    size_of,
)
from paperreader.maths.recovery.tables import as_nodes, row_nodes
from paperreader.maths.tree import Node, group

_MATRICES = {brackets: name for name, brackets in TABLE_BRACKETS.items() if all(brackets)}
# In ems. The two rows of a binomial in a display are further apart than those of a matrix.
_BINOMIAL_ROWS = (1.33, 1.4)


def with_fences(pieces: list[Piece], read: Read) -> list[Piece]:
    """Return the pieces, with each pair of tall brackets and its contents as one."""
    result: list[Piece] = []
    at = 0
    while at < len(pieces):
        piece, count = pieces[at], 1
        if piece.kind is Kind.CENTRED and (piece.char in OPENERS or piece.char in BARS):
            beside = _beside(piece, pieces[at + 1 :])
            piece, count = _pair(piece, beside, read) or _cases(piece, beside, read) or (piece, 1)
        result.append(piece)
        at += count
    return result


def _beside(opener: Piece, following: list[Piece]) -> list[Piece]:
    """Return the following pieces up to the end of the opener's row."""
    reach = opener.height / 2 + 2 * opener.size  # limits and braces may reach beyond the bracket

    def is_beside(piece: Piece) -> bool:
        return piece.centre > opener.left and abs(piece.axis - opener.axis) < reach

    return list(takewhile(is_beside, following))


def _is_twin(opener: Piece, piece: Piece) -> bool:
    """Whether a piece is a bracket of the same height, on the same axis."""
    tolerance = 0.15 * opener.size
    is_level = abs(piece.axis - opener.axis) < tolerance
    return (
        piece.kind is Kind.CENTRED
        and is_level
        and abs(piece.height - opener.height) < 2 * tolerance
    )


def _partner(opener: Piece, beside: list[Piece]) -> int | None:
    """Return the place of the bracket that closes the opener."""
    depth = 0
    for place, piece in enumerate(beside):
        if not _is_twin(opener, piece):
            continue
        if not depth and (
            piece.char == opener.char if opener.char in BARS else piece.char in CLOSERS
        ):
            return place
        depth += (piece.char in OPENERS) - (piece.char in CLOSERS)
    return None


def _pair(opener: Piece, beside: list[Piece], read: Read) -> tuple[Piece, int] | None:
    """Return the bracketed piece, and how many pieces it takes the place of."""
    end = _partner(opener, beside)
    if not end:
        return None
    inside, closer = beside[:end], beside[end]
    if opener.char in BARS and not _may_be_between_bars(opener, inside):
        return None
    rows = read(inside)
    if rows[1:] and _is_past_its_row(opener, rows):
        return None
    whole = built(
        Kind.CENTRED,
        [opener, *inside, closer],
        opener.axis,
        size_of(inside),
        _enclosed(opener, rows, closer),
    )
    return whole, end + 2


def _may_be_between_bars(opener: Piece, inside: list[Piece]) -> bool:
    """Whether a bar opens something. It may also close a norm, or stand in a conditional."""
    first = inside[0]
    is_script = first.kind is Kind.SMALL and first.size < SCRIPT_SIZE * opener.size
    is_script = is_script and first.left < opener.right + 0.1 * opener.size
    has_script = is_script and not any(piece.takes_limits for piece in inside[:12])
    return not has_script and is_balanced(piece for piece in inside if _is_twin(opener, piece))


def _is_past_its_row(opener: Piece, rows: Reading) -> bool:
    """Whether a bracket was opened in one row of a display, and is closed in the next."""
    return rows[-1].axis > opener.bottom


def _enclosed(opener: Piece, rows: Reading, closer: Piece) -> list[Node]:
    brackets = opener.char, closer.char
    if brackets == ("(", ")") and _is_binomial(opener, rows):
        return [Node("\\binom", tuple(group(*row_nodes(row)) for row in rows))]
    if rows[1:] and brackets in _MATRICES:
        return as_nodes(rows, _MATRICES[brackets])
    inside = as_nodes(rows, "matrix")
    if not rows[1:] and abs(rows[0].axis - opener.axis) > 0.2 * opener.size:
        inside.append(DOUBT)
    left, right = (Node(TYPED[char]) for char in brackets)
    return [group(Node("\\left"), left, *inside, Node("\\right"), right)]


def _is_binomial(opener: Piece, rows: Reading) -> bool:
    if len(rows) != 2:
        return False
    upper, lower = rows
    is_one_column = all(
        b.left - a.right < 0.35 * row.size for row in rows for a, b in pairwise(row.terms)
    )
    distance = (lower.axis - upper.axis) / upper.size
    is_spaced = _BINOMIAL_ROWS[0] < distance < _BINOMIAL_ROWS[1] or opener.height < 1.9 * upper.size
    return is_one_column and is_spaced


def _cases(opener: Piece, beside: list[Piece], read: Read) -> tuple[Piece, int] | None:
    """Return the cases that a lone brace holds together, and how many pieces they take."""
    if opener.char != "{":
        return None
    inside = list(takewhile(lambda piece: piece.top < opener.bottom, beside))
    inside = inside[: _end_of_cases(opener, inside)]
    if not inside or len(rows := read(inside)) < 2:
        return None
    whole = built(
        Kind.CENTRED, [opener, *inside], opener.axis, size_of(inside), as_nodes(rows, "cases")
    )
    return whole, len(inside) + 1


def _end_of_cases(opener: Piece, inside: list[Piece]) -> int:
    """Return where the formula comes back to the brace's axis, to the right of all the cases."""
    right, has_lower_row = opener.right, False
    for place, piece in enumerate(inside):
        is_on_axis = abs(piece.axis - opener.axis) < 0.1 * opener.size
        if has_lower_row and is_on_axis and piece.left > right - 0.1 * opener.size:
            return place
        is_return = piece.left < inside[place - 1].left - piece.size / 2 if place else False
        has_lower_row |= is_return and piece.axis > opener.axis + 0.3 * opener.size
        right = max(right, piece.right)
    return len(inside)

"""Puts together the signs that TeX draws in parts: tall brackets, long arrows, ≠ and dots."""

from collections.abc import Sequence
from dataclasses import replace

from paperreader.maths.commands import BIG_OPERATORS, TYPED
from paperreader.maths.glyphs import HOOK, MAPS_TO_BAR, ROOT_BOTTOM, ROOT_STEM, STROKE, UNKNOWN
from paperreader.maths.recovery.pieces import Kind, Piece, built, overlap
from paperreader.maths.tree import Node

# A tall bracket is known by its ends. The first entry that fits counts.
_BY_PARTS = {
    "⎛": "(", "⎞": ")", "⎡⎣": "[", "⎤⎦": "]", "⎡": "⌈", "⎣": "⌊", "⎤": "⌉", "⎦": "⌋", "⎧⎨": "{",
    "⎫⎬": "}", ROOT_BOTTOM: "√", "|": "|", "‖": "‖",
}  # fmt: skip
_PARTS = {*"⎛⎜⎝⎞⎟⎠⎡⎢⎣⎤⎥⎦⎧⎨⎩⎪⎫⎬⎭|‖", ROOT_BOTTOM, ROOT_STEM}
# What two overlapping glyphs make. "—" is a line that an arrow's head will end.
_PAIRS = {
    STROKE + "=": "≠", STROKE + "∈": "∉", "/∈": "∉", "∈/": "∉", MAPS_TO_BAR + "→": "↦",
    MAPS_TO_BAR + "−": "⊢—", "⊢—→": "⟼", HOOK + "→": "↪", "−−": "—", "—−": "—", "−→": "⟶",
    "—→": "⟶", "←−": "⟵", "⟵−": "⟵", "←→": "⟷", "⟵→": "⟷", "=⇒": "⟹", "⇐=": "⟸", "⇐⇒": "⟺",
    "|=": "⊨", "∼=": "≅", ".=": "≐", "⇀↽": "⇌", "▷◁": "⋈", "−⇀": "⇀", "—⇀": "⇀", "↽−": "↽",
}  # fmt: skip
# In ems. The parts of a sign overlap by at least this much, and neighbours never do.
_LEAST_OVERLAP = 0.08
_DOTS = {".": "…", "·": "⋯"}


def with_whole_signs(pieces: list[Piece]) -> list[Piece]:
    """Return the pieces, with the parts of each sign joined."""
    joined: list[Piece] = []
    for piece in _with_tall_brackets(pieces):
        if joined and (sign := _pair(joined[-1], piece)):
            joined[-1] = sign
        else:
            joined.append(
                replace(piece, takes_limits=True) if piece.char in BIG_OPERATORS else piece
            )
        if dots := _dots(joined[-3:]):
            joined[-3:] = [dots]
    return joined


def _with_tall_brackets(pieces: list[Piece]) -> list[Piece]:
    stacks: list[list[Piece]] = []
    for piece in pieces:
        if stacks and _is_next_part(stacks[-1][-1], piece):
            stacks[-1].append(piece)
        else:
            stacks.append([piece])
    return [_bracket(stack) if stack[1:] else stack[0] for stack in stacks]


def _is_next_part(last: Piece, piece: Piece) -> bool:
    """Whether two parts of a bracket touch, one above the other."""
    if not (last.char in _PARTS and piece.char in _PARTS):
        return False
    is_above_or_below = 0.1 * piece.size < abs(piece.axis - last.axis) < 2 * piece.size
    return is_above_or_below and overlap(last, piece) > 0.4 * (piece.right - piece.left)


def _bracket(parts: Sequence[Piece]) -> Piece:
    chars = {part.char for part in parts}
    char = next((sign for ends, sign in _BY_PARTS.items() if chars.issuperset(ends)), UNKNOWN)
    whole = built(Kind.CENTRED, parts, 0, parts[0].size, ())
    return replace(whole, char=char, axis=(whole.top + whole.bottom) / 2)


def _pair(first: Piece, second: Piece) -> Piece | None:
    """Return the sign that two glyphs make together, if they do."""
    if not (first.char and second.char) or abs(first.axis - second.axis) > 0.65 * first.size:
        return None
    if second.char == STROKE and overlap(first, second) > _LEAST_OVERLAP * first.size:
        first, second = second, first
    char = _PAIRS.get(first.char + second.char)
    if first.char not in (STROKE, MAPS_TO_BAR):  # those two have no width of their own
        is_alike = abs(first.size - second.size) < 0.1 * first.size
        if not (char and is_alike and overlap(first, second) > _LEAST_OVERLAP * first.size):
            return None
    axis = (first.axis + second.axis) / 2 if char == "⇌" else second.axis
    axis = axis - 0.07 * second.size if char == "≅" else axis
    whole = built(Kind.SMALL, [first, second], axis, second.size, ())
    if char:
        return replace(whole, char=char)
    negated = Node("\\not", (Node(TYPED.get(second.char, second.char)),))
    return (
        replace(whole, nodes=(negated,)) if first.char == STROKE and second.char in TYPED else None
    )


def _dots(pieces: Sequence[Piece]) -> Piece | None:
    """Return the ellipsis that three dots make, if they do."""
    if len(pieces) < 3 or pieces[0].char not in _DOTS or len({dot.char for dot in pieces}) > 1:
        return None
    first, _, last = pieces
    across, down = (last.left - first.left) / last.size, (last.axis - first.axis) / last.size
    if not (-0.1 < across < 1.3 and -0.1 < down < 1.1):
        return None
    char = _DOTS[first.char] if down < 0.2 else "⋮" if across < 0.2 else "⋱"
    axis = last.axis + (0.1 * last.size if char == "⋱" else 0)  # its last dot is raised
    return replace(built(Kind.SMALL, pieces, axis, last.size, ()), char=char)

"""Puts each accent on the letters under it."""

from dataclasses import replace
from itertools import takewhile

from paperreader.maths.recovery.pieces import (
    Kind,
    Piece,
    Read,
    built,
    centre_of,
    is_balanced,
    overlap,
)
from paperreader.maths.recovery.tables import as_group
from paperreader.maths.tree import Node

# Each accent as a character by itself, and as a combining one.
_FORMS = {
    "hat": "ˆ^\u0302", "tilde": "˜~\u0303", "bar": "¯ˉ\u0304", "dot": "˙\u0307",
    "ddot": "¨\u0308", "check": "ˇ\u030c", "breve": "˘\u0306", "acute": "´\u0301",
    "grave": "`ˋ\u0300", "mathring": "˚\u030a", "vec": "\u20d7",
}  # fmt: skip
ACCENTS = {char: name for name, chars in _FORMS.items() for char in chars}
# In ems. TeX moves an accent to the right over a slanted letter.
_SLANT, _FARTHEST = 0.06, 0.4
# An accent is taken to be over one letter, unless a longer base fits it better by this much.
_FAVOUR = 0.12
_LONGEST_BASE = 16


def with_accents(pieces: list[Piece], read: Read) -> list[Piece]:
    """Return the pieces, with each accent and its base as one. An inner accent is taken first."""
    pieces = list(pieces)
    for at in reversed(range(len(pieces))):
        accent, following = pieces[at], pieces[at + 1 : at + 1 + _LONGEST_BASE]
        name = ACCENTS.get(accent.char) or _arrow_over(accent, following)
        if not name:
            continue
        if base := _base_of(accent, following):
            pieces[at : at + 1 + len(base)] = [_accented(name, accent, base, read)]
        elif at and _base_of(accent, pieces[at - 1 : at]):  # Unicode fonts draw it afterwards
            pieces[at - 1 : at + 1] = [_accented(name, accent, pieces[at - 1 : at], read)]
    return pieces


def _arrow_over(arrow: Piece, following: list[Piece]) -> str:
    """Return the command for an arrow that stands over letters of its own size, if it does."""
    if arrow.char not in ("→", "⟶", "←", "⟵") or not following:
        return ""
    first = following[0]
    is_over = (
        overlap(arrow, first) > 0.2 * first.size
        and 0 < first.top - arrow.axis + first.size / 2 < first.size
    )
    if not is_over or first.size < 0.9 * arrow.size:
        return ""
    return "overrightarrow" if arrow.char in "→⟶" else "overleftarrow"


def _base_of(accent: Piece, following: list[Piece]) -> list[Piece]:
    """Return as many of the following pieces as the accent is best centred over."""
    if not following:
        return []
    first = following[0]
    near = list(takewhile(lambda piece: abs(piece.axis - first.axis) < first.size, following))
    is_wide = accent.kind is Kind.CENTRED or accent.char not in ACCENTS

    def error(count: int) -> float:
        distance = (accent.centre - centre_of(near[:count])) / first.size
        return (
            abs(distance - _SLANT)
            if count == 1
            else abs(distance) + _FAVOUR / (3 if is_wide else 1)
        )

    counts = (count for count in range(2, len(near) + 1) if is_balanced(near[:count]))
    count = min((1, *counts), key=error)
    is_under = -0.3 * first.size < first.axis - accent.axis < 2 * first.size
    return near[:count] if is_under and error(count) < _FARTHEST else []


def _accented(name: str, accent: Piece, base: list[Piece], read: Read) -> Piece:
    is_wide = accent.kind is Kind.CENTRED and name in ("hat", "tilde")
    undotted = [
        replace(piece, char={"ı": "i", "ȷ": "j"}.get(piece.char, piece.char)) for piece in base
    ]
    body = read(undotted)
    node = Node(f"\\wide{name}" if is_wide else f"\\{name}", (as_group(body),))
    whole = built(base[0].kind, base, body[0].axis, body[0].size, [node])
    return replace(whole, top=min(accent.top, whole.top))

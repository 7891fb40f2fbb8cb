"""Gives each rule its meaning: a fraction's bar, a root's roof, a line or a brace."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Protocol

from paperreader.maths.glyphs import BRACE_TIPS
from paperreader.maths.recovery.pieces import (
    DOUBT,
    SCRIPT_SIZE,
    Kind,
    Piece,
    Read,
    built,
    is_centred,
    size_of,
    span_of,
)
from paperreader.maths.recovery.tables import as_group
from paperreader.maths.tree import Node

# In ems: how far ink may reach past the end of its rule, and a rule past its contents.
_OVERHANG, _SLACK = 0.25, 0.55
# In ems. Limits and scripts are closer than this to the rest of their row.
_ROW_GAP = 0.36
# A rule's replacement: the first and the last place that it takes, and the new piece.
_Found = tuple[int, int, Piece]


class _Type(Protocol):
    """Some type on a page: a piece of a formula, or a run of text."""

    @property
    def top(self) -> float: ...
    @property
    def bottom(self) -> float: ...
    @property
    def size(self) -> float: ...


def with_rules(pieces: list[Piece], read: Read) -> list[Piece]:
    """Return the pieces with no rule left. The narrowest is taken first, as it is the innermost."""
    pieces = _with_braces(pieces)
    marked = (piece for piece in pieces if piece.kind is Kind.RULE)
    for rule in sorted(marked, key=lambda rule: rule.right - rule.left):
        at = next(place for place, piece in enumerate(pieces) if piece is rule)
        found = _root(pieces, at, read) or _fraction(pieces, at, read) or _line(pieces, at, read)
        if found:
            first, last, piece = found
            pieces[first : last + 1] = [piece]
        else:
            pieces[at] = replace(rule, kind=Kind.CENTRED, nodes=(DOUBT,), size=size_of(pieces))
    return pieces


def _with_braces(pieces: list[Piece]) -> list[Piece]:
    """Turn the four tips and two rules of each horizontal brace into one rule, with a `char`."""
    result: list[Piece] = []
    parts: list[Piece] = []
    for piece in pieces:
        is_tip = bool(piece.char) and piece.char in BRACE_TIPS
        if not (is_tip or (parts and piece.kind is Kind.RULE)):
            result += [*parts, piece]
            parts = []
            continue
        parts.append(piece)
        if sum(bool(part.char) for part in parts) == len(BRACE_TIPS):
            whole = built(Kind.RULE, parts, parts[0].axis, 0, ())
            result.append(replace(whole, char="⏟" if parts[0].char == "╰" else "⏞"))
            parts = []
    return result + parts


def _within(
    rule: Piece, pieces: Iterable[Piece], is_on_its_side: Callable[[float], bool]
) -> list[Piece]:
    """Return the first of these pieces, for as long as they are over or under the rule."""

    def belongs(piece: Piece) -> bool:
        reach = _OVERHANG * piece.size
        is_inside = rule.left - reach < piece.left and piece.right < rule.right + reach
        is_inside = is_inside and rule.left < piece.centre < rule.right
        return piece.kind is not Kind.RULE and is_inside and is_on_its_side(piece.axis)

    found = list(takewhile(belongs, pieces))
    reach = reach_from(rule.axis, found)
    return list(takewhile(lambda piece: abs(piece.axis - rule.axis) <= reach, found))


def reach_from(y: float, boxes: Sequence[_Type]) -> float:
    """Return how far some type reaches from a rule at `y`, up to a gap before another row."""
    reach, size = 0.0, max((box.size for box in boxes), default=0)
    for near, far in sorted(sorted((abs(box.top - y), abs(box.bottom - y))) for box in boxes):
        if reach and near - reach > _ROW_GAP * size:
            break
        reach = max(reach, far)
    return reach


def _above(pieces: list[Piece], at: int) -> list[Piece]:
    rule = pieces[at]
    found = _within(rule, reversed(pieces[:at]), lambda axis: axis < rule.axis)[::-1]
    is_near = found and rule.axis - max(piece.bottom for piece in found) < size_of(found)
    return found if is_near else []


def _below(pieces: list[Piece], at: int) -> list[Piece]:
    rule = pieces[at]
    found = _within(rule, pieces[at + 1 :], lambda axis: axis > rule.axis)
    return found if found and min(piece.top for piece in found) - rule.axis < size_of(found) else []


def _fills(rule: Piece, pieces: list[Piece]) -> bool:
    """Whether a rule is no longer than these pieces need."""
    left, right = span_of(pieces)
    return (rule.right - rule.left) - (right - left) < _SLACK * size_of(pieces)


def _fraction(pieces: list[Piece], at: int, read: Read) -> _Found | None:
    bar, upper, lower = pieces[at], _above(pieces, at), _below(pieces, at)
    # A script or another row may happen to stand over or under the bar too.
    if (rows := read(upper))[1:]:
        edge = rows[-2].axis + 0.45 * rows[-2].size
        upper = list(takewhile(lambda piece: piece.axis > edge, reversed(upper)))[::-1]
    if (rows := read(lower))[1:]:
        edge = rows[1].axis - 0.3 * rows[1].size
        lower = list(takewhile(lambda piece: piece.axis < edge, lower))
    while upper and not is_centred(upper, bar.centre, size_of(upper)):
        del upper[0]
    while lower and not is_centred(lower, bar.centre, size_of(lower)):
        del lower[-1]
    if bar.char or not (upper and lower and _fills(bar, upper + lower)):
        return None
    node = Node("\\frac", (as_group(read(upper)), as_group(read(lower))))
    whole = built(Kind.CENTRED, [*upper, bar, *lower], bar.axis, size_of(upper + lower), [node])
    return at - len(upper), at + len(lower), whole


def _root(pieces: list[Piece], at: int, read: Read) -> _Found | None:
    roof, sign = pieces[at], pieces[at - 1]
    if not at or sign.char != "√" or abs(sign.right - roof.left) > _SLACK * sign.size:
        return None
    inside = list(takewhile(lambda piece: piece.axis < sign.bottom, _below(pieces, at)))
    if not inside:
        return None
    body, degree = read(inside), _degree(pieces[: at - 1], sign)
    arguments = [as_group(read(degree))] if degree else []
    node = Node("\\sqrt", (*arguments, as_group(body)))
    whole = built(
        _kind_of(inside, body[0].axis),
        [*degree, sign, roof, *inside],
        body[0].axis,
        body[0].size,
        [node],
    )
    return at - 1 - len(degree), at + len(inside), whole


def _kind_of(pieces: list[Piece], axis: float) -> Kind:
    """Return SMALL if some type on this axis shows the size of these pieces."""
    on_axis = (piece for piece in pieces if abs(piece.axis - axis) < 0.1 * piece.size)
    return Kind.SMALL if any(piece.kind is Kind.SMALL for piece in on_axis) else Kind.CENTRED


def _degree(before: list[Piece], sign: Piece) -> list[Piece]:
    """Return the small type in the crook of a root's sign, as in a cube root."""
    if not before or before[-1].kind is Kind.RULE:
        return []
    last = before[-1]
    is_in_crook = sign.left + 0.25 * sign.size < last.right < sign.right
    if not (is_in_crook and sign.top - 0.2 * sign.size < last.axis < sign.bottom):
        return []
    level = last.axis, last.size
    return list(takewhile(lambda piece: (piece.axis, piece.size) == level, reversed(before)))[::-1]


def _line(pieces: list[Piece], at: int, read: Read) -> _Found | None:
    """Read a line or a brace that stands over or under something."""
    rule = pieces[at]
    under = [] if rule.char == "⏟" else _below(pieces, at)
    over = [] if rule.char == "⏞" else _above(pieces, at)
    if under and (rule.char or _fills(rule, under)):
        first, last, inside, name = at, at + len(under), under, "over"
    elif over and (rule.char or _fills(rule, over)):
        first, last, inside, name = at - len(over), at, over, "under"
    else:
        return None
    body = read(inside)
    node = Node(f"\\{name}{'brace' if rule.char else 'line'}", (as_group(body),))
    whole = built(
        _kind_of(inside, body[0].axis), [rule, *inside], body[0].axis, body[0].size, [node]
    )
    return first, last, replace(whole, takes_limits=bool(rule.char))


def with_slanted_fractions(pieces: list[Piece], read: Read) -> list[Piece]:
    """Read each slash between small raised type and small type on the baseline as a fraction."""
    pieces = list(pieces)
    for slash in [piece for piece in pieces if piece.char == "/"]:
        at = next((place for place, piece in enumerate(pieces) if piece is slash), 0)
        upper, lower = _small(reversed(pieces[:at]), slash)[::-1], _small(pieces[at + 1 :], slash)
        if not (upper and lower and abs(lower[0].baseline - slash.baseline) < 0.05 * slash.size):
            continue
        if upper[0].baseline < slash.baseline - 0.15 * slash.size:
            node = Node("\\frac", (as_group(read(upper)), as_group(read(lower))))
            whole = built(Kind.SMALL, [*upper, slash, *lower], slash.axis, slash.size, [node])
            pieces[at - len(upper) : at + 1 + len(lower)] = [whole]
    return pieces


def _small(pieces: Iterable[Piece], slash: Piece) -> list[Piece]:
    return list(takewhile(lambda piece: piece.size < SCRIPT_SIZE * slash.size, pieces))

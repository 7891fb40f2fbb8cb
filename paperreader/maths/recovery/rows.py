"""Splits pieces into rows, and each row into bases with their scripts."""

from paperreader.maths.recovery.pieces import (
    AXIS,
    DOUBT,
    SCRIPT_SIZE,
    Kind,
    Piece,
    Read,
    Reading,
    Row,
    size_of,
    span_of,
)
from paperreader.maths.recovery.tables import as_group
from paperreader.maths.recovery.words import Scripted, terms_of
from paperreader.maths.tree import Node

# In ems. A subscript is lowered by at least 0.15, and a row by more than this step.
_SAME_LEVEL, _ROW_STEP = 0.09, 0.55
# In points. Type below this size is a script already, and its own scripts are no smaller.
_SMALLEST_TEXT = 7.5


def rows_of(pieces: list[Piece], read: Read) -> Reading:
    """Read pieces among which only scripts and further rows are left to be found."""
    rows: Reading = []
    while pieces:
        row, count = _first_row(pieces, read)
        rows.append(row)
        pieces = pieces[count:]
    return rows


def _first_row(pieces: list[Piece], read: Read) -> tuple[Row, int]:
    """Return the first row, and how many pieces it has."""
    axis, size = _level_of(pieces)
    bases: list[tuple[Piece | None, list[Piece]]] = []
    count = 0
    for piece in pieces:
        base, scripts = bases[-1] if bases else (None, [])
        if _is_on_row(piece, axis, size, bool(scripts)) and not _goes_back(piece, base):
            bases.append((piece, []))
        elif base and _starts_row(piece, [base, *scripts], axis, size):
            break
        elif (
            bases
            and piece.left - max(other.right for other in (base or piece, *scripts)) < size / 2
        ):
            scripts.append(piece)
        else:  # It stands before its base, as the 14 of carbon does.
            bases.append((None, [piece]))
        count += 1
    scripted = [_scripted(base, scripts, axis, size, read) for base, scripts in bases]
    for item, following in zip(scripted, [*scripted[1:], None], strict=True):
        if not item.base and not (following and _may_have_prescript(following.base)):
            item.scripts.append(DOUBT)
    return Row(terms_of(scripted, size), axis, size), count


def _may_have_prescript(base: Piece | None) -> bool:
    return base is not None and (base.char.isalpha() or bool(base.nodes))


def _level_of(pieces: list[Piece]) -> tuple[float, float]:
    """Return the axis of the first row, and the size of its type."""
    first = pieces[0]
    if first.kind is Kind.SMALL:  # It may be a script that stands before its base.
        following = (piece for piece in pieces[:12] if piece.size * SCRIPT_SIZE > first.size)
        larger = next((piece for piece in following if piece.kind is Kind.SMALL), first)
        is_beside = larger.left > first.left and abs(larger.axis - first.axis) < 0.7 * larger.size
        first = larger if is_beside else first
    level = (piece for piece in pieces if abs(piece.axis - first.axis) < 0.12 * piece.size)
    on_axis = [piece for piece in level if piece.kind is Kind.SMALL]
    if not on_axis:
        return first.axis, max(first.size, size_of(pieces))
    largest = max(on_axis, key=lambda piece: round(piece.size, 1))
    return largest.axis, largest.size


def _is_on_row(piece: Piece, axis: float, size: float, follows_script: bool) -> bool:
    if piece.kind is not Kind.SMALL:
        return abs(piece.axis - axis) < 0.15 * size
    is_full_size = piece.size > SCRIPT_SIZE * size
    # The superscript of a subscript may come back to the baseline.
    is_level = abs(piece.baseline - axis - AXIS * size) < _SAME_LEVEL * size
    return is_level and (is_full_size or not follows_script)


def _goes_back(piece: Piece, base: Piece | None) -> bool:
    return base is not None and piece.right < base.left


def _starts_row(piece: Piece, term: list[Piece], axis: float, size: float) -> bool:
    """Whether a piece is too low for this row, and is no subscript of its last term."""
    base, last = term[0], term[-1]
    if piece.axis - axis < _ROW_STEP * size:
        return False
    if not (
        piece.left > base.centre and piece.axis < max(part.bottom for part in term) + 0.45 * size
    ):
        return True
    goes_on = abs(piece.axis - last.axis) < _SAME_LEVEL * size
    is_touching = piece.left < (last if goes_on else base).right + size / 4
    return not (is_touching or piece.size < SCRIPT_SIZE * size)


def _scripted(
    base: Piece | None, scripts: list[Piece], axis: float, size: float, read: Read
) -> Scripted:
    nodes = []
    for part in _parted(scripts, axis):
        rows = read(part)
        level = rows[0].axis + AXIS * rows[0].size - AXIS * size
        is_centred = part[0].kind is not Kind.SMALL
        mark = "^" if (rows[0].axis if is_centred else level) < axis else "_"
        nodes.append(Node(mark, (as_group(rows, "substack"),)))
        is_full_size = part[0].kind is Kind.SMALL and part[0].size > SCRIPT_SIZE * size
        is_word = len(part) > 1 and all(piece.char.isalpha() for piece in part)
        if is_full_size and size > _SMALLEST_TEXT and not is_word:  # \mbox keeps its size
            nodes.append(DOUBT)
    if len(nodes) == 2 and abs(scripts[0].left - _parted(scripts, axis)[-1][0].left) < 0.6 * size:
        nodes.sort(key=lambda node: node.head != "_")  # A subscript is usually typed first.
    return Scripted(base, nodes, *span_of([*([base] if base else []), *scripts]))


def _parted(scripts: list[Piece], axis: float) -> list[list[Piece]]:
    """Split a base's scripts where a superscript gives way to a subscript, or the other way."""
    parts: list[list[Piece]] = []
    for piece in scripts:
        if not parts or _starts_script(piece, parts[-1], axis):
            parts.append([])
        parts[-1].append(piece)
    return parts


def _starts_script(piece: Piece, script: list[Piece], axis: float) -> bool:
    first = script[0]
    has_changed_side = (piece.axis < axis) != (first.axis < axis)
    is_at_start = piece.left < first.left + 0.2 * first.size
    return has_changed_side and (is_at_start or piece.size > SCRIPT_SIZE * size_of(script))

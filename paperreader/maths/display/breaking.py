"""Breaks a row that is too wide: at a relation if it can, or else at a plus or a comma."""

from collections.abc import Sequence
from typing import NamedTuple

from paperreader.maths import commands
from paperreader.maths.display.tiles import Tile, as_rows, beside, blank

# The lines after the first are indented by this many cells.
INDENT = 2
_PUNCTUATION = (",", ";")


class Term(NamedTuple):
    """A base with its scripts, as it stands in a row."""

    tile: Tile
    # Its text, if it is a single sign.
    sign: str
    # The number of blank cells before it.
    gap: int


def broken(terms: Sequence[Term], width: int) -> Tile:
    """Return a row as one tile, in as many lines as it needs."""
    costs, lines, start = _costs(terms), list[Tile](), 0
    while start < len(terms) or not lines:
        indent = INDENT if lines else 0
        end = _line_end(terms, costs, start, width - indent)
        tiles = [tile for term in terms[start:end] for tile in (blank(term.gap), term.tile)]
        lines.append(beside(blank(indent), *tiles[1:]))
        start = end
    return as_rows(lines)


def _costs(terms: Sequence[Term]) -> list[int]:
    """For each term, say how much a break before it harms the reading."""
    costs, depth, before = [], 0, ""
    for term in terms:
        if term.gap > 1 or (term.sign in commands.RELATIONS and before not in commands.RELATIONS):
            cost = 0
        elif term.sign in commands.BINARY or before in _PUNCTUATION:
            cost = 1 if term.gap else 3
        else:
            cost = (
                30 if term.sign in (*_PUNCTUATION, ".", *commands.CLOSERS) else 4 if term.gap else 7
            )
        costs.append(cost + 2 * depth)
        depth = max(0, depth + (term.sign in commands.OPENERS) - (term.sign in commands.CLOSERS))
        before = term.sign
    return costs


def _line_end(terms: Sequence[Term], costs: Sequence[int], start: int, width: int) -> int:
    """Return the place of the term that starts the next line."""
    used, choices = 0, []
    for place in range(start, len(terms)):
        if place > start:
            is_short = used < width / 4
            choices.append((costs[place] + 2 * is_short, -place))
        used += terms[place].tile.width + (terms[place].gap if place > start else 0)
        if used > width and choices:
            return -min(choices)[1]
    return len(terms)

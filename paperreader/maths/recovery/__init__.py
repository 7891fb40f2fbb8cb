"""Recovers a formula's tree from its glyphs and rules, given in the order in which they are drawn.

TeX draws a formula in a fixed order: a numerator, then the bar, then the denominator; an accent,
then its letter; an upper limit, the operator, and the lower limit. So each step looks for one such
pattern among neighbours, checks that their boxes fit it, and puts one piece in their place.
Whatever fits no pattern leaves a doubt in the tree.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from paperreader.maths.glyphs import Glyph, Rule
from paperreader.maths.recovery.accents import with_accents
from paperreader.maths.recovery.fences import with_fences
from paperreader.maths.recovery.limits import with_limits
from paperreader.maths.recovery.pieces import DOUBT, Piece, Reading, piece_of
from paperreader.maths.recovery.rows import rows_of
from paperreader.maths.recovery.rules import with_rules, with_slanted_fractions
from paperreader.maths.recovery.signs import with_whole_signs
from paperreader.maths.recovery.tables import as_nodes
from paperreader.maths.recovery.words import sign_node
from paperreader.maths.tree import MAX_DEPTH, Node, group

# No real formula has as many. The time grows with the square of this number at worst.
MOST_GLYPHS = 2000


class Recovered(NamedTuple):
    """A formula, and whether every glyph of it was named and found its place."""

    tree: Node
    is_sure: bool


def recover(marks: Sequence[Glyph | Rule]) -> Recovered:
    """Return the formula that these glyphs and rules show. Several rows become `aligned`."""
    if len(marks) <= MOST_GLYPHS:
        try:
            pieces = with_rules(with_whole_signs(list(map(piece_of, marks))), _read)
            nodes = as_nodes(_read(pieces), "aligned")
            tree = group(*_without_doubts(nodes, MAX_DEPTH - 2))
            return Recovered(tree, tree.children == tuple(nodes))
        except RecursionError:  # it is nested absurdly deep
            pass
    glyphs = (mark for mark in marks if isinstance(mark, Glyph))
    return Recovered(group(*(sign_node(glyph.char) for glyph in glyphs)), False)


def _read(pieces: list[Piece]) -> Reading:
    """Read pieces among which no rule is left."""
    for step in (with_accents, with_slanted_fractions, with_fences, with_limits):
        pieces = step(pieces, _read)
    return rows_of(pieces, _read)


def _without_doubts(nodes: Iterable[Node], depth: int) -> tuple[Node, ...]:
    if depth < 0:
        raise RecursionError
    return tuple(
        Node(node.head, _without_doubts(node.children, depth - 1)) if node.children else node
        for node in nodes
        if node != DOUBT
    )

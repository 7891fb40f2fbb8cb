"""Sets a formula in two dimensions, as lines of text for a terminal.

Each part is given the width that it may take. A row that is wider is broken at its relations, and
the brackets and bars round it grow to match.
"""

from paperreader.maths.display.setter import set_node
from paperreader.maths.display.tiles import Tile
from paperreader.maths.tree import Node


def display_tile(tree: Node, width: int) -> Tile | None:
    """Return a formula as a rectangle of text, or None if it cannot be made to fit the width."""
    tile = set_node(tree, width)
    return tile if tile.width <= width else None

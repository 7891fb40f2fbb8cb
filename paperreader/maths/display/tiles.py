"""A tile is a rectangle of text with a baseline. Tiles are joined side by side, or stacked."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from paperreader.spans import Span, joined

# The top, the sides, the middle and the bottom of each tall bracket.
_TALL = {
    "(": "⎛⎜⎜⎝", ")": "⎞⎟⎟⎠", "[": "⎡⎢⎢⎣", "]": "⎤⎥⎥⎦", "{": "⎧⎪⎨⎩", "}": "⎫⎪⎬⎭", "|": "││││",
    "‖": "║║║║", "⌊": "⎢⎢⎢⎣", "⌋": "⎥⎥⎥⎦", "⌈": "⎡⎢⎢⎢", "⌉": "⎤⎥⎥⎥", "⟨": "╱││╲", "⟩": "╲││╱",
}  # fmt: skip


class Tile(NamedTuple):
    """Lines that are all `width` cells wide."""

    lines: list[list[Span]]
    width: int
    # The number of the line that its neighbours stand on.
    baseline: int = 0

    @property
    def height(self) -> int:
        return len(self.lines)


def tile_of(spans: Iterable[Span] | str) -> Tile:
    """Return a tile of one line."""
    line = [Span(spans)] if isinstance(spans, str) else list(spans)
    return Tile([line], cell_len(joined(line)))


def blank(width: int, height: int = 1) -> Tile:
    return Tile([_spaces(width) for _ in range(height)], width)


def _spaces(count: int) -> list[Span]:
    return [Span(" " * count)] if count > 0 else []


def beside(*tiles: Tile) -> Tile:
    """Put tiles side by side, on one baseline."""
    baseline = max((tile.baseline for tile in tiles), default=0)
    depth = max((tile.height - tile.baseline for tile in tiles), default=1)
    lines: list[list[Span]] = [[] for _ in range(baseline + depth)]
    for tile in tiles:
        for number, line in enumerate(lines, tile.baseline - baseline):
            line += tile.lines[number] if 0 <= number < tile.height else _spaces(tile.width)
    return Tile(lines, sum(tile.width for tile in tiles), baseline)


def padded(tile: Tile, width: int, share_on_left: float = 0.5) -> Tile:
    """Widen a tile. It is centred, unless another share of the space is to go on its left."""
    spare = max(0, width - tile.width)
    left = int(spare * share_on_left)
    lines = [[*_spaces(left), *line, *_spaces(spare - left)] for line in tile.lines]
    return Tile(lines, tile.width + spare, tile.baseline)


def stacked(tiles: Sequence[Tile], main: int, share_on_left: float = 0.5) -> Tile:
    """Put tiles one under the other. The baseline is that of the one at the place `main`."""
    width = max(tile.width for tile in tiles)
    lines = [line for tile in tiles for line in padded(tile, width, share_on_left).lines]
    return Tile(lines, width, sum(tile.height for tile in tiles[:main]) + tiles[main].baseline)


def as_rows(rows: Sequence[Tile]) -> Tile:
    """Stack rows, with a blank line beside any that is tall. The middle line is the baseline."""
    tiles: list[Tile] = []
    for row in rows:
        is_apart = bool(tiles) and max(row.height, tiles[-1].height) > 1
        tiles += [blank(0), row] if is_apart else [row]
    whole = stacked(tiles, 0, share_on_left=0)
    return whole._replace(baseline=(whole.height - 1) // 2) if rows[1:] else whole


def fenced(left: str, inside: Tile, right: str) -> Tile:
    """Put brackets round a tile, as tall as it is. Either of them may be ""."""
    return beside(_bracket(left, inside), inside, _bracket(right, inside))


def _bracket(sign: str, beside: Tile) -> Tile:
    if beside.height == 1 or sign not in _TALL:
        return tile_of(sign)
    top, side, middle, bottom = tuple(_TALL[sign])
    signs = [top, *side * (beside.height - 2), bottom]
    if beside.height > 2:
        signs[min(max(beside.baseline, 1), beside.height - 2)] = middle
    return Tile([[Span(part)] for part in signs], 1, beside.baseline)

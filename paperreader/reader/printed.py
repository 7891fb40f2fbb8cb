"""Chooses the part of a printed page to show: the column round a sentence, or the whole width."""

from collections.abc import Sequence
from functools import lru_cache

from paperreader.domain.document import Block, Box, Cutout, PrintedLine

# In points: the blank space that is left round the text, and the size of an empty page.
_MARGIN = 6
_EMPTY_PAGE = Box(0, 0, 612, 792)
# A window goes on serving lines that are this much narrower than it.
_WIDTH_TOLERANCE = 1.25
# A new window has this share of its spare height behind the sentence, and the rest ahead.
_BEHIND = 0.15


class PrintedPages:
    """Where a paper's text is on its pages. A window's `shape` is its height over its width."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks
        self.extent = lru_cache(maxsize=None)(self._extent)
        self._on = lru_cache(maxsize=None)(self._blocks_on)

    def _blocks_on(self, page: int) -> list[Block]:
        return [block for block in self._blocks if block.is_on(page)]

    def _extent(self, page: int) -> Box:
        """Return the box round all the blocks on a page."""
        boxes = [
            line.box
            for block in self._on(page)
            if (block.kind != "footnote" or block.lines)
            for line in block.printed_at(0, len(block.text))
            if line.page == page
        ]
        return _padded(_around(boxes)) if boxes else _EMPTY_PAGE

    def column(self, lines: Sequence[PrintedLine], shape: float, last: Cutout | None) -> Cutout:
        """Return a window on the column in which some lines start: the `last` one, if it serves."""
        page, extent = lines[0].page, self.extent(lines[0].page)
        here = [
            line.box for line in lines if line.page == page and line.box.top >= lines[0].box.top
        ]
        wanted = _around([box for box in here if box.left < here[0].right])
        left, _, right, _ = self._column_of(page, wanted)
        height = min((right - left) * shape, extent.height)
        if (
            last
            and last.page == page
            and _serves(last.box, wanted._replace(left=left, right=right), height, shape)
        ):
            return last
        spare = max(0, height - wanted.height)
        is_backwards = last is not None and (page, wanted.top) < (last.page, last.box.top)
        top = wanted.top - spare * (1 - _BEHIND if is_backwards else _BEHIND)
        top = max(extent.top, min(top, extent.bottom - height))
        return Cutout(page, Box(left, top, right, top + height), is_trimmed=False)

    def _column_of(self, page: int, box: Box) -> Box:
        """Widen the box of a formula or a short caption to the column of text that it is in."""
        middle = (box.left + box.right) / 2
        columns = (
            line.box
            for block in self._on(page)
            if block.kind == "paragraph"
            for line in block.lines
            if line.page == page and line.box.left < middle < line.box.right
        )
        nearest = min(
            columns, key=lambda column: abs(column.top - box.top), default=self.extent(page)
        )
        return _padded(_around([nearest, box]))

    def across(self, page: int, top: float, shape: float) -> Cutout:
        """Return a window as wide as a page's text, which starts at `top` or as near as it can."""
        extent = self.extent(page)
        height = min(extent.width * shape, extent.height)
        top = max(extent.top, min(top, extent.bottom - height))
        return Cutout(page, extent._replace(top=top, bottom=top + height), is_trimmed=False)


def _serves(window: Box, wanted: Box, height: float, shape: float) -> bool:
    """Whether a window has the wanted lines, at about the right size and in the right shape."""
    is_across = window.left < wanted.left + _MARGIN and wanted.right - _MARGIN < window.right
    has_start = window.top <= wanted.top + 1 < window.bottom
    has_lines = has_start and (wanted.bottom <= window.bottom + 1 or wanted.height > height)
    fits = window.height < window.width * shape + 1 and height < window.height * 1.05
    return is_across and has_lines and fits and window.width < _WIDTH_TOLERANCE * wanted.width


def _around(boxes: Sequence[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def _padded(box: Box) -> Box:
    left, top, right, bottom = box
    return Box(max(0, left - _MARGIN), max(0, top - _MARGIN), right + _MARGIN, bottom + _MARGIN)

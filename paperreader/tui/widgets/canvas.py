"""The base of our widgets: it draws just the lines that are on screen."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from paperreader.tui.render.typeset import Line, Run, segments, spread, width_of


class WholeStrip(Strip):
    """A strip that is not cut at its own ends, which would leave garbage for each line."""

    __slots__ = ()

    def divide(self, cuts: Iterable[int]) -> Sequence[Strip]:
        cuts = list(cuts)
        return [self] if cuts == [self.cell_length] else super().divide(cuts)


@lru_cache(maxsize=64)  # most lines stay as they are from one key to the next
def _strip(line: tuple[Run, ...], width: int, theme: str, on_cursor: bool) -> Strip:
    return WholeStrip(segments(list(line), width, theme, on_cursor), width)


def painted(widget: Widget, line: Line, width: int, on_cursor: bool = False) -> Strip:
    return _filtered(widget, [_strip(tuple(line), width, widget.app.theme, on_cursor)])[0]


def _filtered(widget: Widget, strips: list[Strip]) -> list[Strip]:
    for colour_filter in widget.get_line_filters() if widget.app.no_color else ():
        strips = [strip.apply_filter(colour_filter, widget.styles.background) for strip in strips]
    return strips


class Canvas(Widget):
    """A widget whose subclass gives its lines in `draw`."""

    ALLOW_SELECT = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._strips: list[Strip] | None = None
        self._drawn_for: object = None
        self.theme = "dark"

    def draw(self, width: int, height: int) -> list[Strip]:
        raise NotImplementedError

    def strip(self, line: Line, width: int, on_cursor: bool = False) -> Strip:
        return _strip(tuple(line), width, self.theme, on_cursor)

    def redraw(self) -> None:
        self._strips = None
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        """Paint the lines directly, since we use none of Textual's borders, padding or tints."""
        width, height = self.size
        self.theme = self.app.theme
        if self._strips is None or self._drawn_for != (width, height, self.theme):
            self._drawn_for = width, height, self.theme
            strips = self.draw(width, height)[:height]
            strips += [self.strip([], width)] * (height - len(strips))
            self._strips = _filtered(self, strips)
        shown = self._strips[crop.y : crop.bottom]
        return shown if crop.width == width else [strip.crop(crop.x, crop.right) for strip in shown]


class Label(Canvas):
    """One line, set to the right. Its first run goes when there is no room."""

    def __init__(self, id: str, line: Line | None = None) -> None:
        super().__init__(id)
        self._line = line or []

    def show(self, line: Line) -> None:
        if line != self._line:
            self._line = line
            self.redraw()

    def draw(self, width: int, height: int) -> list[Strip]:
        line = self._line[1:] if width_of(self._line) > width else self._line
        return [self.strip(spread([], line, width), width)]


def thumb(top: int, shown: int, total: int, height: int) -> range:
    """Return the lines of a scroll bar that stand for what is shown, or none if all is."""
    if shown >= total or height < 2:
        return range(0)
    length = max(1, min(height - 1, height * shown // total))
    start = round((height - length) * min(1, top / (total - shown)))
    return range(start, start + length)

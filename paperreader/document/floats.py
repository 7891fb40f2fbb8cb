"""Figures and tables: each is what lies between its caption and the nearest running text."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from paperreader.document import captions
from paperreader.document.columns import column_of
from paperreader.document.line_roles import roles_of
from paperreader.document.page import (
    Line,
    Page,
    Placed,
    holds,
    is_rule,
    shared_height,
    shared_width,
    union,
)
from paperreader.document.style import Style
from paperreader.domain.document import Box

_UP, _DOWN = -1, 1
# In points: the widest gaps within a figure, within a table, and before a line of the body's size.
_FIGURE_GAP, _TABLE_GAP, _TEXT_GAP = 45, 16, 14
_SMALLEST_FIGURE = 45
# A picture is cut a little larger than its box, and must not catch the text beside it.
_CLEARANCE = 2.5


@dataclass(eq=False)
class Float:
    label: str = ""
    caption: list[Line] = field(default_factory=list)
    box: Box | None = None
    lines: list[Line] = field(default_factory=list)


def take_floats(page: Page, style: Style) -> list[Float]:
    """Their lines and graphics leave the page."""
    return _FloatFinder(page, style).floats()


class _FloatFinder:
    def __init__(self, page: Page, style: Style) -> None:
        self._page, self._style = page, style
        labelled, self._prose, self._loose = roles_of(page, style)
        self._floats = [Float(label, caption) for label, caption in labelled]

    def floats(self) -> list[Float]:
        page, found = self._page, self._floats
        # Figures first. A table between two captions is that of the one which has no other.
        for one in sorted(found, key=self._turn):
            self._claim(one, next(iter(self._regions(one)), None))
        for box in self._large_graphics():
            filled = (*page.walls, *(one.box for one in found if one.box))
            if not any(shared_width(one, box) > 0 < shared_height(one, box) for one in filled):
                found.append(Float())
                self._claim(found[-1], box)
        self._place_strays()
        taken = {line for one in found for line in (*one.caption, *one.lines)}
        page.lines = [line for line in page.lines if line not in taken]
        return found

    def _turn(self, one: Float) -> int:
        return 1 + len(self._regions(one)) if captions.kind_of(one.label) == "table" else 0

    def _regions(self, one: Float) -> list[Box]:
        """Above its caption and below, the likelier first."""
        caption = union(one.caption)
        lane, is_table = self._lane(one, caption), captions.kind_of(one.label) == "table"
        above, below = (
            self._ruled(caption, lane, way) if is_table else None for way in (_UP, _DOWN)
        )
        if not (above or below):
            gap = _TABLE_GAP if is_table else _FIGURE_GAP
            above, below = (self._grown(caption, lane, way, gap, gap + 8) for way in (_UP, _DOWN))
        if below and one.label.startswith("Algorithm"):
            return [below]
        if above and not is_table and above.height > 20:
            return [above]
        found = filter(None, (above, below))
        return sorted(found, key=lambda box: (box.height < 14, -shared_height(box, caption)))

    def _lane(self, one: Float, caption: Box) -> Box:
        """The strip of the page in which its contents lie: up to whatever stands beside it."""
        page = self._page
        column = column_of(caption.left, caption.right, page.gutters)
        edges = [0, *page.gutters, page.width]
        if column is not None:
            edges = edges[column : column + 2]
        lefts, rights = [edges[0]], [edges[-1]]
        for line in self._prose:
            if shared_height(line, caption) > 0 > shared_width(line, caption):
                lefts.append(line.right) if line.left < caption.left else rights.append(line.left)
        for other in (union(other.caption) for other in self._floats if other is not one):
            if shared_height(other, caption) > -25 and shared_width(other, caption) < 0:
                middle = (min(other.right, caption.right) + max(other.left, caption.left)) / 2
                (lefts if other.left < caption.left else rights).append(middle)
        return Box(max(lefts), 0, min(rights), page.height)

    def _room(self, start: Box, lane: Box, way: int, prose: Sequence[Line] = ()) -> Box:
        """The lane on one side of a box, as far as the next caption, float or line of prose."""
        walls: list[Placed] = [*self._page.walls, *prose]
        walls += (box for one in self._floats for box in (union(one.caption), one.box) if box)
        walls = [
            one
            for one in walls
            if shared_width(one, lane) > 12 and shared_width(one, start) > -0.3 * lane.width
        ]
        if way == _UP:
            top = max((one.bottom for one in walls if one.bottom < start.top + 2), default=0)
            return lane._replace(top=top, bottom=start.top + 1)
        tops = (one.top for one in walls if one.top > start.bottom - 2)
        return lane._replace(top=start.bottom - 1, bottom=min(tops, default=lane.bottom))

    def _ruled(self, caption: Box, lane: Box, way: int) -> Box | None:
        """From the rule next to the caption to the last of that width, whatever lies between."""
        room = self._room(caption, lane, way)
        rules = [one for one in self._page.graphics if is_rule(one) and one.width > 30]
        rules = [
            one
            for one in rules
            if room.top <= one.top <= room.bottom and shared_width(one, caption) > 0
        ]
        rules = [one for one in rules if shared_width(one, lane) > 0.4 * one.width]
        rules.sort(key=lambda one: (way * round(one.top), -one.width))
        if not rules or shared_height(rules[0], caption) < -26:
            return None
        region = first = rules[0]
        same = (
            one for one in rules if abs(one.left - first.left) + abs(one.right - first.right) < 3
        )
        for pair in pairwise(same):
            if self._is_running_text(union(pair)):
                break
            region = union((region, *pair))
        if region.height < 8:
            return None
        band = lane._replace(top=region.top, bottom=region.bottom)
        plots = (
            one for one in self._page.graphics if holds(band, one) and one.height < band.height + 20
        )
        region = union((region, *plots))._replace(top=band.top, bottom=band.bottom)
        further = self._grown(region, lane, way, 7, 7)
        return union((region, further)) if further else region

    def _is_running_text(self, between: Box) -> bool:
        """Between two rules. A row of a table would start right under the first."""
        if not any(holds(between, line) for line in self._prose):
            return False
        return min(line.top for line in self._page.lines if holds(between, line)) > between.top + 14

    def _grown(self, start: Box, lane: Box, way: int, gap: float, first_gap: float) -> Box | None:
        """All that follows in one direction with no wide gap."""
        room = self._room(start, lane, way, self._prose)
        free: list[Placed] = [*self._page.graphics, *self._loose, *self._page.turned]
        free = [one for one in free if room.top < (one.top + one.bottom) / 2 < room.bottom]
        free = [
            one for one in free if shared_width(one, room) >= min(20, (one.right - one.left) / 2)
        ]
        taken: list[Placed] = []
        _, edge = _reach(start, way)
        for one in sorted(free, key=lambda one: _reach(one, way)):
            near, far = _reach(one, way)
            is_body = (
                isinstance(one, Line)
                and not one.runs[0].is_inset
                and one.size > self._style.size - 0.6
            )
            if near - edge > (first_gap if not taken else min(gap, _TEXT_GAP) if is_body else gap):
                break
            taken.append(one)
            edge = max(edge, far)
        return self._within(union(taken), room) if taken else None

    def _within(self, box: Box, room: Box) -> Box:
        """pdfium gives a drawing's size before it was cropped."""
        left, right = max(0, box.left), min(box.right, self._page.width)
        beside = (line for line in self._prose if shared_width(line, room) < 12)
        if any(shared_height(line, box) > 5 and shared_width(line, box) > 0 for line in beside):
            left, right = max(left, room.left + _CLEARANCE), min(right, room.right - _CLEARANCE)
        return Box(
            left,
            max(box.top, room.top + _CLEARANCE),
            right,
            min(box.bottom, room.bottom - _CLEARANCE),
        )

    def _claim(self, one: Float, box: Box | None) -> None:
        if not box:
            return
        page, reach = self._page, Box(box.left - 3, box.top - 3, box.right + 3, box.bottom + 3)
        free = (*self._loose, *page.turned, *(self._prose if one.label else ()))
        one.box, one.lines = box, [line for line in free if holds(reach, line)]
        taken = set(one.lines)
        for lines in (self._loose, self._prose, page.turned):
            lines[:] = [line for line in lines if line not in taken]
        page.graphics = [graphic for graphic in page.graphics if not holds(reach, graphic)]

    def _large_graphics(self) -> list[Box]:
        """Those with no caption, unless they are only a frame or a shade behind some text."""
        page = self._page
        large = [one for one in page.graphics if min(one.width, one.height) > _SMALLEST_FIGURE]
        large.sort(key=lambda one: -one.width * one.height)
        text = [line for line in page.lines if not line.runs[0].is_inset and len(line.text) > 25]
        return [box for box in large[:20] if not any(holds(box, line) for line in text)]

    def _place_strays(self) -> None:
        """The text of a drawing joins the nearest figure, even if it was cropped away."""
        strays = [line for line in self._loose if line.runs[0].is_inset]
        placed = [(one.box, one) for one in self._floats if one.box]
        if strays and not placed:
            self._floats.append(Float(box=union(strays), lines=strays))
        for line in strays if placed else ():
            distances = [_distance(box, line) for box, _ in placed]
            placed[distances.index(min(distances))][1].lines.append(line)


def _reach(one: Placed, way: int) -> tuple[float, float]:
    """Its nearer and its further edge, in numbers that grow in that direction."""
    return (one.top, one.bottom) if way == _DOWN else (-one.bottom, -one.top)


def _distance(one: Placed, other: Placed) -> float:
    return max(0, -shared_height(one, other)) + max(0, -shared_width(one, other))

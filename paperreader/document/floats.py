"""Finds figures and tables. Each is what lies between its caption and the nearest prose."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from paperreader.document import captions
from paperreader.document.columns import column_of
from paperreader.document.line_roles import roles_of
from paperreader.document.page import (
    Line,
    PageLayout,
    Placed,
    holds,
    is_rule,
    shared_height,
    shared_width,
    union,
)
from paperreader.document.style import BodyStyle
from paperreader.domain.document import Box

_UP, _DOWN = -1, 1
# All distances are in points.
# The widest gap within a figure, within a table, and before a line of the body's size.
_FIGURE_GAP, _TABLE_GAP, _TEXT_GAP = 45, 16, 14
# The gap next to the caption may be this much wider than those.
_CAPTION_EXTRA_GAP = 8
# The widest gap between a caption and its table's first rule, and after the table's last rule.
_RULE_GAP, _TABLE_NOTE_GAP = 26, 7
# A rule of a table is wider than this. The ends of two rules of a table differ by less than that.
_NARROWEST_RULE, _RULE_TOLERANCE = 30, 3
# A table's rules span at least this height. A plot among them may be this much taller.
_LOWEST_TABLE, _PLOT_OVERHANG = 8, 20
# A region above a figure's caption is taken at once if it is taller than this.
_CERTAIN_FIGURE_HEIGHT = 20
# A region lower than this is only about one line of text.
_LINE_HEIGHT = 14
# A graphic with no caption is a figure if both its sides are longer than this.
_SMALLEST_FIGURE = 45
# Two captions stand side by side if the vertical gap between them is smaller than this.
_SIDE_BY_SIDE = 25
# A wall, and a float's content, must reach this far into a lane to be in it.
_WALL_OVERLAP, _CONTENT_OVERLAP = 12, 20
# Prose stands beside a float if they share more height than this.
_BESIDE_OVERLAP = 5
# A wall may overlap a caption by this much, and a float's text may lie that far outside its box.
_WALL_TOLERANCE, _TEXT_TOLERANCE = 2, 3
# A picture is cut a little larger than its box, and must not catch the text beside it.
_CLEARANCE = 2.5


@dataclass(eq=False)
class Float:
    """A figure, table or listing: its caption, its area, and the lines of text inside that area."""

    label: str = ""
    caption: list[Line] = field(default_factory=list)
    box: Box | None = None
    lines: list[Line] = field(default_factory=list)
    graphics: list[Box] = field(default_factory=list)


def take_floats(page: PageLayout, style: BodyStyle) -> list[Float]:
    """Return a page's floats, and remove their lines and graphics from the page."""
    return _FloatFinder(page, style).floats()


class _FloatFinder:
    def __init__(self, page: PageLayout, style: BodyStyle) -> None:
        self._page = page
        self._style = style
        labelled, self._prose, self._loose = roles_of(page, style)
        self._floats = [Float(label, caption) for label, caption in labelled]

    def floats(self) -> list[Float]:
        page, floats = self._page, self._floats
        for figure in sorted(floats, key=self._priority):
            self._claim(figure, next(iter(self._regions(figure)), None))
        for box in self._large_graphics():
            filled = (*page.walls, *(figure.box for figure in floats if figure.box))
            if not any(shared_width(area, box) > 0 < shared_height(area, box) for area in filled):
                floats.append(Float())
                self._claim(floats[-1], box)
        self._place_strays()
        taken = {line for figure in floats for line in (*figure.caption, *figure.lines)}
        page.lines = [line for line in page.lines if line not in taken]
        return floats

    def _priority(self, figure: Float) -> int:
        """Return a sort key. A figure grows until it meets something, so ruled tables come first.

        A table that lies between two captions goes to the caption that has no other region.
        """
        if captions.kind_of(figure.label) != "table":
            return 3
        caption = union(figure.caption)
        lane = self._lane(figure, caption)
        ruled = [self._ruled_region(caption, lane, way) for way in (_UP, _DOWN)]
        grown = [self._next_to(caption, lane, way, _TABLE_GAP) for way in (_UP, _DOWN)]
        sides = sum(map(any, zip(ruled, grown, strict=True)))
        return sides if any(ruled) else 4 + sides

    def _regions(self, figure: Float) -> list[Box]:
        """Return the possible regions above and below a caption, the more likely first."""
        caption = union(figure.caption)
        lane = self._lane(figure, caption)
        # Text that is beside the float, but not beside its caption, may leave no room in the lane.
        narrow = lane._replace(left=caption.left, right=caption.right)
        return self._regions_in(lane, figure) or self._regions_in(narrow, figure)

    def _regions_in(self, lane: Box, figure: Float) -> list[Box]:
        caption, is_table = union(figure.caption), captions.kind_of(figure.label) == "table"
        above, below = (
            self._ruled_region(caption, lane, direction) if is_table else None
            for direction in (_UP, _DOWN)
        )
        if not (above or below):
            above = self._framed_text(caption, _UP)
            below = self._framed_text(caption, _DOWN) if is_table else None
        if not (above or below):
            gap = _TABLE_GAP if is_table else _FIGURE_GAP
            above, below = (self._next_to(caption, lane, way, gap) for way in (_UP, _DOWN))
        if below and figure.label.startswith("Algorithm"):
            return [below]
        if above and not is_table and above.height > _CERTAIN_FIGURE_HEIGHT:
            return [above]
        regions = filter(None, (above, below))
        return sorted(
            regions, key=lambda box: (box.height < _LINE_HEIGHT, -shared_height(box, caption))
        )

    def _lane(self, figure: Float, caption: Box) -> Box:
        """Return the vertical strip that holds a float, bounded by whatever stands beside it."""
        page = self._page
        column = column_of(caption.left, caption.right, page.gutters)
        edges = [0, *page.gutters, page.width]
        if column is not None:
            edges = edges[column : column + 2]
        lefts, rights = [edges[0]], [edges[-1]]
        for line in self._prose:
            if shared_height(line, caption) > 0 > shared_width(line, caption):
                if line.left < caption.left:
                    lefts.append(line.right)
                else:
                    rights.append(line.left)
        for other in (union(other.caption) for other in self._floats if other is not figure):
            if shared_height(other, caption) > -_SIDE_BY_SIDE and shared_width(other, caption) < 0:
                middle = (min(other.right, caption.right) + max(other.left, caption.left)) / 2
                (lefts if other.left < caption.left else rights).append(middle)
        return Box(max(lefts), 0, min(rights), page.height)

    def _free_space(self, start: Box, lane: Box, direction: int, prose: Sequence[Line] = ()) -> Box:
        """Return the lane above or below a box, as far as the next caption, float or prose."""
        walls: list[Placed] = [*self._page.walls, *prose]
        walls += (
            box for figure in self._floats for box in (union(figure.caption), figure.box) if box
        )
        walls = [wall for wall in walls if shared_width(wall, lane) > _WALL_OVERLAP]
        walls = [wall for wall in walls if shared_width(wall, start) > -0.3 * lane.width]
        if direction == _UP:
            bottoms = (wall.bottom for wall in walls if wall.bottom < start.top + _WALL_TOLERANCE)
            top = max(bottoms, default=0)
            return lane._replace(top=top, bottom=start.top + 1)
        tops = (wall.top for wall in walls if wall.top > start.bottom - _WALL_TOLERANCE)
        return lane._replace(top=start.bottom - 1, bottom=min(tops, default=lane.bottom))

    def _rules_near(self, caption: Box, lane: Box, direction: int) -> list[Box]:
        """Return the horizontal rules on one side of a caption, the nearest first."""
        room = self._free_space(caption, lane, direction)
        rules = [box for box in self._page.graphics if is_rule(box) and box.width > _NARROWEST_RULE]
        rules = [rule for rule in rules if room.top - 1.5 <= rule.top <= room.bottom]
        rules = [rule for rule in rules if shared_width(rule, caption) > 0]
        rules = [rule for rule in rules if not _underlines(rule, caption)]
        rules = [rule for rule in rules if shared_width(rule, lane) > 0.4 * rule.width]
        return sorted(rules, key=lambda rule: (direction * round(rule.top), -rule.width))

    def _ruled_region(self, caption: Box, lane: Box, direction: int) -> Box | None:
        """Return the region from the rule next to the caption to the last rule of that width."""
        rules = self._rules_near(caption, lane, direction)
        if not rules or shared_height(rules[0], caption) < -_RULE_GAP:
            return None
        region = first = rules[0]
        same = (
            rule
            for rule in rules
            if abs(rule.left - first.left) + abs(rule.right - first.right) < _RULE_TOLERANCE
        )
        for pair in pairwise(same):
            if self._is_running_text(union(pair)):
                break
            region = union((region, *pair))
        if region.height < _LOWEST_TABLE:
            return None
        band = lane._replace(top=region.top, bottom=region.bottom)
        inside = (graphic for graphic in self._page.graphics if holds(band, graphic))
        plots = (graphic for graphic in inside if graphic.height < band.height + _PLOT_OVERHANG)
        region = union((region, *plots))._replace(top=band.top, bottom=band.bottom)
        # Rows and notes may stand beyond the outermost rules.
        further = (
            self._grown_region(region, lane, way, _TABLE_NOTE_GAP, _TABLE_NOTE_GAP)
            for way in (_UP, _DOWN)
        )
        return union((region, *filter(None, further)))

    def _framed_text(self, caption: Box, direction: int) -> Box | None:
        """Return a frame or a shade next to the caption that has prose in it, as a prompt has."""
        graphics = self._page.graphics
        sides = sorted(box for box in graphics if box.width < 2.5 and box.height > _LINE_HEIGHT)
        frames = [union(pair) for pair in pairwise(sides) if abs(pair[0].top - pair[1].top) < 1]
        _, edge = _edges(caption, direction)
        near = (
            box for box in frames + graphics if -2 < _edges(box, direction)[0] - edge < _RULE_GAP
        )
        near = (box for box in near if shared_width(box, caption) > 0)
        filled = (box for box in near if any(holds(box, line) for line in self._prose))
        # A drawing that was cropped seems to lie under the prose around it.
        drawn = [line for line in self._loose if line.runs[0].is_inset]
        filled = (box for box in filled if not any(holds(box, line) for line in drawn))
        return max(filled, key=lambda box: box.height, default=None)

    def _is_running_text(self, between: Box) -> bool:
        """Whether prose lies between two rules. A table's row would start right under the first."""
        if not any(holds(between, line) for line in self._prose):
            return False
        top = min(line.top for line in self._page.lines if holds(between, line))
        return top > between.top + _LINE_HEIGHT

    def _next_to(self, caption: Box, lane: Box, direction: int, gap: float) -> Box | None:
        return self._grown_region(caption, lane, direction, gap, gap + _CAPTION_EXTRA_GAP)

    def _grown_region(
        self, start: Box, lane: Box, direction: int, gap: float, first_gap: float
    ) -> Box | None:
        """Return the box around all that follows `start` in one direction without a wide gap."""
        room = self._free_space(start, lane, direction, self._prose)
        free: list[Placed] = [*self._page.graphics, *self._loose, *self._page.turned]
        free = [item for item in free if room.top < (item.top + item.bottom) / 2 < room.bottom]
        free = [
            item
            for item in free
            if shared_width(item, room) >= min(_CONTENT_OVERLAP, (item.right - item.left) / 2)
        ]
        taken: list[Placed] = []
        _, edge = _edges(start, direction)
        for item in sorted(free, key=lambda item: _edges(item, direction)):
            near, far = _edges(item, direction)
            is_body = (
                isinstance(item, Line)
                and not item.runs[0].is_inset
                and item.size > self._style.size - 0.6
            )
            if near - edge > (first_gap if not taken else min(gap, _TEXT_GAP) if is_body else gap):
                break
            taken.append(item)
            edge = max(edge, far)
        region = self._clipped(union(taken), room) if taken else None
        return region if region and region.height > 0 else None

    def _clipped(self, box: Box, room: Box) -> Box:
        """Clip a box to the free space, because pdfium gives a drawing's size before cropping."""
        left, right = max(0, box.left), min(box.right, self._page.width)
        beside = (line for line in self._prose if shared_width(line, room) < _WALL_OVERLAP)
        if any(
            shared_height(line, box) > _BESIDE_OVERLAP and shared_width(line, box) > 0
            for line in beside
        ):
            left, right = max(left, room.left + _CLEARANCE), min(right, room.right - _CLEARANCE)
        return Box(
            left,
            max(box.top, room.top + _CLEARANCE),
            right,
            min(box.bottom, room.bottom - _CLEARANCE),
        )

    def _claim(self, figure: Float, box: Box | None) -> None:
        """Give a region to a float, with the lines and graphics inside it."""
        if not box:
            return
        page, margin = self._page, _TEXT_TOLERANCE
        reach = Box(box.left - margin, box.top - margin, box.right + margin, box.bottom + margin)
        free = (*self._loose, *page.turned, *(self._prose if figure.label else ()))
        figure.box = box
        figure.lines = [line for line in free if holds(reach, line)]
        taken = set(figure.lines)
        for lines in (self._loose, self._prose, page.turned):
            lines[:] = [line for line in lines if line not in taken]
        figure.graphics = [graphic for graphic in page.graphics if holds(reach, graphic)]
        page.graphics = [graphic for graphic in page.graphics if not holds(reach, graphic)]

    def _large_graphics(self) -> list[Box]:
        """Return the large graphics with no caption, except frames and shading behind text."""
        page = self._page
        large = [box for box in page.graphics if min(box.width, box.height) > _SMALLEST_FIGURE]
        large.sort(key=lambda box: -box.width * box.height)
        text = [line for line in page.lines if not line.runs[0].is_inset and len(line.text) > 25]
        return [box for box in large[:20] if not any(holds(box, line) for line in text)]

    def _place_strays(self) -> None:
        """Add the leftover text of drawings to the nearest figure, even if it was cropped away."""
        strays = [line for line in self._loose if line.runs[0].is_inset]
        placed = [(figure.box, figure) for figure in self._floats if figure.box]
        if strays and not placed:
            self._floats.append(Float(box=union(strays), lines=strays))
        for line in strays if placed else ():
            distances = [_distance(box, line) for box, _ in placed]
            placed[distances.index(min(distances))][1].lines.append(line)


def _underlines(rule: Box, caption: Box) -> bool:
    """Whether a rule underlines a few words of a caption."""
    return shared_height(rule, caption) > -2 and rule.width < 0.3 * caption.width


def _edges(item: Placed, direction: int) -> tuple[float, float]:
    """Return an item's near and far edge, as numbers that grow in the given direction."""
    return (item.top, item.bottom) if direction == _DOWN else (-item.bottom, -item.top)


def _distance(box: Placed, other: Placed) -> float:
    return max(0, -shared_height(box, other)) + max(0, -shared_width(box, other))

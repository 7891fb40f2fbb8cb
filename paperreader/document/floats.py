"""Figures and tables: each is what lies between its caption and the nearest running text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from paperreader.document import captions
from paperreader.document.columns import column_of
from paperreader.document.headings import may_be_heading
from paperreader.document.lines import words_in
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
from paperreader.document.style import Style, is_next
from paperreader.domain.document import Box
from paperreader.text.spans import Look

# The widest gaps within a figure and within a table, in points.
_FIGURE_GAP, _TABLE_GAP = 45, 16
_SMALLEST_FIGURE = 45


@dataclass(eq=False)
class Float:
    label: str = ""
    caption: list[Line] = field(default_factory=list)
    box: Box | None = None
    lines: list[Line] = field(default_factory=list)


def take_floats(page: Page, style: Style) -> list[Float]:
    """They leave the page's lines."""
    return _FloatFinder(page, style).floats()


def _passages(lines: Sequence[Line], style: Style) -> Iterator[list[Line]]:
    """Lines that are drawn one under the other."""
    own: list[Line] = []
    for line in lines:
        if own and not _stands_under(own, line, style):
            yield own
            own = []
        own.append(line)
    if own:
        yield own


def _stands_under(above: list[Line], line: Line, style: Style) -> bool:
    last = above[-1]
    is_caption = captions.label_of(above[0].text)
    is_aside = abs(line.baseline - last.baseline) < 0.9 * last.size  # as tall maths leaves them
    if is_aside and len(line.text) + len(last.text) > 20:
        return -3 * last.size < line.left - last.right < 1.5 * last.size
    if captions.label_of(line.text) and captions.after_label(line.text)[:1] in (":", "："):
        return (
            not is_caption
            and is_next(last, line, style)
            and abs(line.left - last.left) < 1
            and len(last.text) > 40
            and not last.gaps
            and last.text[-1] != "."
        )
    is_alike = (
        abs(line.size - last.size)
        < (0.25 if is_caption and len(last.text) < 12 else 0.11) * last.size
    )
    is_row = bool(is_caption) and line.gaps > 0
    reach = union((above[max(0, len(above) - 3)], last))
    is_under = is_next(last, line, style) or (
        is_caption and last.text[-1:].isalnum() and 0 < line.top - last.bottom < 0.6 * last.size
    )
    return (
        bool(is_under)
        and is_alike
        and not is_row
        and shared_width(reach, line) > 0
        and line.runs[0].is_inset == last.runs[0].is_inset
    )


class _FloatFinder:
    def __init__(self, page: Page, style: Style) -> None:
        self._page, self._style = page, style
        self._captioned: list[Float] = []
        # Running text, which no float reaches over; and what may be part of one.
        self._prose: list[Line] = []
        self._loose: list[Line] = []
        self._graphics = list(page.graphics)
        self._rules = [one for one in page.graphics if is_rule(one) and one.width > 30]
        for passage in _passages(page.lines, style):
            if label := self._label(passage):
                caption = self._caption(passage)
                self._captioned.append(Float(label, caption))
                self._loose += passage[len(caption) :]
            else:
                (self._prose if self._is_prose(passage) else self._loose).extend(passage)

    def floats(self) -> list[Float]:
        # A table between two captions is that of the one which has no other.
        found = sorted(
            self._captioned, key=lambda one: (captions.kind_of(one.label), len(self._regions(one)))
        )
        for one in found:
            self._claim(one, next(iter(self._regions(one)), None))
        for box in self._large_graphics():
            filled = (*self._page.walls, *(one.box for one in found if one.box))
            if not any(shared_width(one, box) > 0 < shared_height(one, box) for one in filled):
                found.append(Float())
                self._claim(found[-1], box)
        found += self._stray_insets(found)
        taken = {line for one in found for line in (*one.caption, *one.lines)}
        self._page.lines = [line for line in self._page.lines if line not in taken]
        self._page.turned = [line for line in self._page.turned if line not in taken]
        self._page.graphics = self._graphics
        return found

    def _label(self, passage: list[Line]) -> str:
        first = passage[0]
        if not (label := captions.label_of(first.text)) or first.runs[0].is_inset:
            return ""
        rest, font = captions.after_label(first.text).strip(), first.runs[0].font
        is_distinct = Look.BOLD in font.look or first.size < self._style.size - 0.4 or first.gaps
        is_named = (
            (is_distinct or not passage[1:]) and not rest[:1].islower() and rest[:1] not in ",)"
        )
        is_prose = (
            rest[:1] not in ":：" and not is_distinct and not self._is_near_graphics(first, passage)
        )
        return label if (captions.is_set_off(first.text) or is_named) and not is_prose else ""

    def _is_near_graphics(self, first: Line, passage: list[Line]) -> bool:
        box = union(passage)
        return any(
            shared_width(one, box) > 0 and shared_height(one, box) > -4 * first.size
            for one in self._graphics
            if one.width > 30
        )

    def _caption(self, passage: list[Line]) -> list[Line]:
        """As far as the rule under it."""
        first = passage[0]
        ends = [
            one.top
            for one in self._rules
            if one.top > first.bottom - 1 and shared_width(one, first) > 0.8 * first.width
        ]
        return [line for line in passage if line.baseline < min(ends, default=1e6)]

    def _is_prose(self, passage: list[Line]) -> bool:
        style, first = self._style, passage[0]
        if first.runs[0].is_inset:
            return False
        is_body = abs(first.size - style.size) < 0.6
        least = (0.7 if is_body else 0.9) if len(passage) < 4 else 0.4 if is_body else 0.8
        full = [
            line
            for line in passage
            if not line.gaps and line.width > least * style.width and words_in(line) > 3
        ]
        if full and len(full) * 3 >= len(passage) and (is_body or len(full) > 1):
            return (
                not any(first.text.startswith(start) for start in ("(a) ", "(b) ", "(c) "))
                or is_body
            )
        is_sentence = (
            is_body
            and not first.gaps
            and passage[-1].text.endswith((".", ":"))
            and words_in(first) > 0
        )
        return (is_sentence or may_be_heading(first, style)) and self._is_at_margin(first)

    def _is_at_margin(self, line: Line) -> bool:
        least = 0.7 * self._style.width
        return any(
            abs(one.left - line.left) < 1.5
            and one.width > least
            and not one.gaps
            and one is not line
            for one in self._page.lines
        )

    def _regions(self, one: Float) -> list[Box]:
        """Above its caption and below, the likelier first."""
        caption = union(one.caption)
        lane = self._lane(one, caption)
        is_table = captions.kind_of(one.label) == "table"
        regions = [self._ruled(caption, lane, way) if is_table else None for way in (-1, 1)]
        if not any(regions):
            gap = _TABLE_GAP if is_table else _FIGURE_GAP
            regions = [self._grown(one, caption, lane, way, gap) for way in (-1, 1)]
        found = [region for region in regions if region]
        if one.label.startswith("Algorithm") and regions[1]:
            return [regions[1]]
        if not is_table and regions[0] and regions[0].height > 20:
            return [regions[0]]
        return sorted(found, key=lambda box: (box.height < 14, -shared_height(box, caption)))

    def _lane(self, one: Float, caption: Box) -> Box:
        """The strip of the page in which its contents lie: up to whatever stands beside it."""
        page = self._page
        column = column_of(caption.left, caption.right, page.gutters)
        edges = [0, *page.gutters, page.width]
        left, right = (0, page.width) if column is None else edges[column : column + 2]
        for line in self._prose:
            if shared_height(line, caption) > 0 and shared_width(line, caption) < 0:
                left, right = (
                    (max(left, line.right), right)
                    if line.left < caption.left
                    else (left, min(right, line.left))
                )
        for other in (union(other.caption) for other in self._captioned if other is not one):
            if shared_height(other, caption) > -25 and shared_width(other, caption) < 0:
                if other.left < caption.left:
                    left = max(left, (other.right + caption.left) / 2)
                else:
                    right = min(right, (other.left + caption.right) / 2)
        return Box(left, 0, right, page.height)

    def _room(self, caption: Box, lane: Box, way: int, walls: Sequence[Placed]) -> Box:
        """The lane above (-1) or below (1) a caption, as far as the next wall."""
        walls = [
            one
            for one in walls
            if shared_width(one, lane) > 12 and shared_width(one, caption) > -0.3 * lane.width
        ]
        if way < 0:
            top = max((one.bottom for one in walls if one.bottom < caption.top + 2), default=0)
            return lane._replace(top=top, bottom=caption.top + 1)
        bottom = min(
            (one.top for one in walls if one.top > caption.bottom - 2), default=lane.bottom
        )
        return lane._replace(top=caption.bottom - 1, bottom=bottom)

    def _others(self) -> list[Placed]:
        boxes = (one.box for one in self._captioned if one.box)
        return [*self._page.walls, *boxes, *(union(one.caption) for one in self._captioned)]

    def _ruled(self, caption: Box, lane: Box, way: int) -> Box | None:
        """From the rule next to the caption to the last of that width, whatever lies between."""
        room = self._room(caption, lane, way, self._others())
        rules = [
            one
            for one in self._rules
            if room.top <= one.top <= room.bottom
            and shared_width(one, lane) > 0.4 * one.width
            and shared_width(one, caption) > 0
        ]
        rules.sort(key=lambda one: (way * round(one.top), -one.width))
        if not rules or shared_height(rules[0], caption) < -26:
            return None
        same = [
            one
            for one in rules
            if abs(one.left - rules[0].left) + abs(one.right - rules[0].right) < 3
        ]
        # Prose after a gap is no row: the rules past it are another table's.
        for place in range(1, len(same)):
            between = union(same[place - 1 : place + 1])
            inside = [line for line in self._page.lines if holds(between, line)]
            if (
                inside
                and min(line.top for line in inside) - between.top > 14
                and any(line in self._prose for line in inside)
            ):
                del same[place:]
                break
        region = union(same)
        if region.height < 8:
            return None
        beside = [
            one
            for one in self._graphics
            if holds(lane._replace(top=region.top, bottom=region.bottom), one)
            and one.height < region.height + 20
        ]
        region = union((region, *beside))._replace(top=region.top, bottom=region.bottom)
        further = self._grown(None, region, lane, way, 7)
        return union((region, further)) if further else region

    def _grown(self, own: Float | None, start: Box, lane: Box, way: int, gap: float) -> Box | None:
        """All that follows in one direction with no wide gap."""
        room = self._room(start, lane, way, [*self._prose, *self._others()])
        free: list[Placed] = [*self._graphics, *self._loose, *self._page.turned]
        things = [
            one
            for one in free
            if room.top < (one.top + one.bottom) / 2 < room.bottom
            and shared_width(one, room) >= min(20, 0.5 * (one.right - one.left))
        ]
        things.sort(key=lambda one: one.top if way > 0 else -one.bottom)
        edge, taken = start.bottom if way > 0 else -start.top, list[Placed]()
        for one in things:
            near, far = (one.top, one.bottom) if way > 0 else (-one.bottom, -one.top)
            is_text = isinstance(one, Line) and not one.runs[0].is_inset
            is_body = is_text and isinstance(one, Line) and one.size > self._style.size - 0.6
            if near - edge > (gap + 8 if not taken and own else min(gap, 14) if is_body else gap):
                break
            taken.append(one)
            edge = max(edge, far)
        if not taken:
            return None
        left, top, right, bottom = union(taken)
        if own and any(
            shared_height(line, union(taken)) > 5
            and shared_width(line, lane) < 12
            and shared_width(line, union(taken)) > 0
            for line in self._prose
        ):
            left, right = max(left, lane.left + 2), min(right, lane.right - 2)
        return Box(
            max(0, left), max(top, room.top), min(right, self._page.width), min(bottom, room.bottom)
        )

    def _claim(self, one: Float, box: Box | None) -> None:
        if not box:
            return
        reach = Box(box.left - 2, box.top - 2, box.right + 2, box.bottom + 2)
        free = (*self._loose, *self._page.turned, *(self._prose if one.label else ()))
        one.box, one.lines = box, [line for line in free if holds(reach, line)]
        taken = set(one.lines)
        self._loose = [line for line in self._loose if line not in taken]
        self._prose = [line for line in self._prose if line not in taken]
        self._page.turned = [line for line in self._page.turned if line not in taken]
        self._graphics = [box for box in self._graphics if not holds(reach, box)]
        self._rules = [box for box in self._rules if not holds(reach, box)]

    def _large_graphics(self) -> list[Box]:
        """Those with no caption, unless they are only a frame or a shade behind some text."""
        large = [one for one in self._graphics if min(one.width, one.height) > _SMALLEST_FIGURE]
        large.sort(key=lambda one: -one.width * one.height)
        own = [
            line for line in self._page.lines if not line.runs[0].is_inset and len(line.text) > 25
        ]
        return [box for box in large[:20] if not any(holds(box, line) for line in own)]

    def _stray_insets(self, found: list[Float]) -> list[Float]:
        """The text of a drawing joins the nearest figure, even if it was cropped away."""
        strays = [line for line in self._loose if line.runs[0].is_inset]
        placed = [(one.box, one) for one in found if one.box]
        if strays and not placed:
            return [Float(box=union(strays), lines=strays)]
        for line in strays:
            _, nearest = max(
                placed,
                key=lambda one: (
                    min(0, shared_height(one[0], line)) + min(0, shared_width(one[0], line))
                ),
            )
            nearest.lines.append(line)
        return []

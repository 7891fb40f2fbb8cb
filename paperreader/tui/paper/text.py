"""The paper's text, with the sentence at the cursor set off."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from textual import events
from textual.message import Message
from textual.strip import Strip

from paperreader.domain.document import PICTURE_KINDS, Spot, Stretch
from paperreader.reader.pointer import Pointer
from paperreader.reader.reading import Reading
from paperreader.spans import Look
from paperreader.tui.paper.foot import foot_lines
from paperreader.tui.paper.setting import paragraph_of, star_places, with_stars
from paperreader.tui.render.typeset import (
    GAP,
    Line,
    Paragraph,
    Run,
    highlighted,
    text_of,
    with_look,
)
from paperreader.tui.widgets.page import Page, SetLine

# The cursor keeps this many lines from the pane's top and bottom.
_CONTEXT = 4
# The lines under the text take at most so many rows.
_TALLEST_FOOT = 10
_CLOSE = ("item", "reference")


class PaperText(Page):
    """The pane with the open paper's text."""

    class Moved(Message):
        """The mouse has moved the cursor."""

    def __init__(self, reading: Reading, picture_key: str) -> None:
        super().__init__()
        self._picture_key = picture_key
        self.is_centred = True
        self._reading = reading
        self._made_for: tuple[object, ...] = ()
        # For each block that is shown, its paragraph and the length of the sign before its text.
        self._places: dict[int, tuple[int, int]] = {}
        self._numbers: list[int] = []
        # And the places in its text at which a star stands.
        self._stars: dict[int, list[int]] = {}
        self._followed: object = None
        self._drawn: object = None
        self._marked: tuple[int, int, int] = (-1, 0, 0)

    def open(self, reading: Reading) -> None:
        self._reading = reading
        self._made_for = ()
        self._followed = None
        self._sought = None
        self.top = 0
        self.redraw()

    def follow(self) -> None:
        """Draw the pane again, if the cursor, the highlights or the layout have changed."""
        reading = self._reading
        marked, self._drawn = self._drawn, (reading.highlights, reading.has_selection)
        if (reading.cursor, self._state(), self._drawn) != (self._followed, self._made_for, marked):
            self.redraw()

    def _state(self) -> tuple[object, ...]:
        reading = self._reading
        return id(reading.document), reading.starred, self.text_width

    def _set(self) -> list[SetLine]:
        if (state := self._state()) != self._made_for:
            self._made_for = state
            self._followed = None
            self._paragraphs = self._made()
            self._set_for = None
        return super()._set()

    def _made(self) -> list[Paragraph]:
        reading, paragraphs, kind = self._reading, list[Paragraph](), ""
        self._places = {}
        self._numbers = []
        self._stars = {}
        for number in filter(reading.is_shown, range(len(reading.blocks))):
            paragraph, sign = paragraph_of(reading, number, self.text_width, self._picture_key)
            if stars := star_places(reading, number):
                self._stars[number] = stars
                runs = with_stars(paragraph.runs, [sign + place for place in stars])
                paragraph = paragraph._replace(runs=runs)
            last, kind = kind, reading.blocks[number].kind
            added = [paragraph] if not last or last == kind in _CLOSE else [GAP, paragraph]
            paragraphs += added
            self._numbers += [number] * len(added)
            self._places[number] = len(paragraphs) - 1, sign
        return paragraphs

    def _span(self) -> tuple[int, int, int]:
        """Return the cursor's paragraph, and the start and end of its sentence there."""
        return self._set_as(Stretch(self._reading.cursor.block, *self._reading.sentence))

    def _set_as(self, stretch: Stretch) -> tuple[int, int, int]:
        """Return where a stretch is among the paragraphs, which have signs and stars in them."""
        number, start, end = stretch
        paragraph, sign = self._places.get(number) or self._places[number + 1]
        length = len(text_of(self._paragraphs[paragraph].runs))
        block = self._reading.blocks[number]
        if block.kind in PICTURE_KINDS or (not start and end >= len(block.text)):
            return paragraph, 0, length
        stars = self._stars.get(number, ())
        start, end = (place + bisect_right(stars, place) for place in (start, end))
        return paragraph, start + sign if start else 0, min(length, end + sign)

    def _ranges_in(self, paragraph: int, stretches: Iterable[Stretch]) -> list[tuple[int, int]]:
        number = self._numbers[paragraph]
        spans = (self._set_as(stretch) for stretch in stretches if stretch.block == number)
        return [(start, end) for place, start, end in spans if place == paragraph]

    def pointer(self) -> Pointer:
        reading, selection = self._reading, self.text_selection
        if selection and self._set():
            first, last = self._places_of(selection)
            start, end = self._spot_in(*first), self._spot_in(*last, is_end=True)
            return Pointer(reading.row, reading.id, reading.anchors, start, end, True)
        return Pointer(
            reading.row, reading.id, reading.anchors, *reading.pointed, reading.has_selection
        )

    def draw(self, width: int, height: int) -> list[Strip]:
        self._set()
        self._marked = paragraph, start, end = self._span()
        first, last = self._line_of(paragraph, start), self._line_of(paragraph, end)
        if self._followed != self._reading.cursor:
            self._followed = self._reading.cursor
            self._bring_in(first, last, height - len(self._foot(height, min(last - first, height))))
        strips = super().draw(width, height)
        if foot := self._foot(height, last - self.top):
            notes = [self.strip([Run(" " * self._left), *line], width) for line in foot]
            strips += [self.strip([], width)] * (height - len(strips))
            strips[height - len(notes) : height] = notes
        return strips

    def _foot(self, height: int, last_row: int) -> list[Line]:
        """Return the lines that cover the pane's last rows. They stay below the row `last_row`."""
        room = min(_TALLEST_FOOT, height // 3, height - last_row - 2)
        lines = foot_lines(self._reading, self.text_width, room) if room > 0 else []
        return [[Run("╌" * self.text_width, "rule")], *lines] if lines else []

    def turn(self, pages: int) -> None:
        """Scroll by screens. The next one starts with the last lines that were not covered."""
        self._set()
        paragraph, _, end = self._span()
        height, last = self.size.height, self._line_of(paragraph, end)
        covered = len(self._foot(height, last - self.top)) if pages > 0 else 0
        overlap = min(2, (height - covered) // 3)
        self.scroll_lines(pages * max(1, height - covered - overlap))

    def _bring_in(self, first: int, last: int, height: int) -> None:
        """Scroll to show these lines. It turns by half a screen, so that the eye can rest."""
        context = min(_CONTEXT, height // 5)
        if first < self.top - height or first > self.top + height + 8:
            self.top = first - context
        elif last >= self.top + height - context:
            self.top = first - min(height // 4, max(0, height - context - (last - first)))
        elif first < self.top + context:
            self.top = min(first - context, last - height * 2 // 3)
        self.top = max(0, min(self.top, len(self._lines) - height + context))

    def _decorated(self, paragraph: int) -> Line:
        runs = self._paragraphs[paragraph].runs
        reading = self._reading
        stretches = (stretch for anchor in reading.highlights for stretch in anchor.stretches)
        runs = with_look(runs, self._ranges_in(paragraph, stretches), Look.HIGHLIGHT)
        if reading.has_selection:
            chosen = reading.anchors.stretches_between(*reading.pointed)
            runs = highlighted(runs, self._ranges_in(paragraph, chosen), "selected")
        elif paragraph == self._marked[0]:
            runs = highlighted(runs, [self._marked[1:]], "cursor")
        return self._with_matches(runs)

    def _margin_of(self, line: SetLine) -> Line:
        paragraph, start, end = self._marked
        if line.paragraph != paragraph or line.end <= start or line.start >= max(end, 1):
            return [Run(" " * line.margin)]
        return [
            Run(" " * (self._left - 2)),
            Run("▌", "accent"),
            Run(" " * (line.margin - self._left + 1)),
        ]

    def _spot_at(self, number: int, column: int = 0) -> Spot:
        line = self._set()[max(0, min(number, len(self._lines) - 1))]
        return self._spot_in(
            line.paragraph, min(line.end, line.start + max(0, column - line.margin))
        )

    def _spot_in(self, paragraph: int, offset: int, is_end: bool = False) -> Spot:
        block = self._numbers[paragraph]
        own_paragraph, sign = self._places[block]
        if self._reading.blocks[block].kind in PICTURE_KINDS:  # What is drawn is not its text.
            is_within = offset and own_paragraph == paragraph
            return Spot(block, len(self._reading.blocks[block].text) if is_within and is_end else 0)
        offset -= sign
        offset -= sum(place + n < offset for n, place in enumerate(self._stars.get(block, ())))
        return Spot(block, max(0, offset) if own_paragraph == paragraph else 0)

    def scroll_lines(self, count: int) -> bool:
        """Scroll. The cursor moves too if it would leave the screen, or there is no more text."""
        moved = super().scroll_lines(count)
        paragraph, start, end = self._span()
        first, last = self._line_of(paragraph, start), self._line_of(paragraph, end)
        bottom = self.top + self.size.height - 1
        if not moved:
            self._reading.go_to(self._spot_at(bottom if count > 0 else 0, 999 if count > 0 else 0))
        elif last < self.top or first > bottom:
            inset = min(2, self.size.height // 3)
            self._reading.go_to(self._spot_at(self.top + inset if count > 0 else bottom - inset))
        self._followed = self._reading.cursor
        self.post_message(self.Moved())
        return moved

    def is_cut_off(self, way: int) -> bool:
        """Whether more than a screen of the cursor's block, a long table, lies that way."""
        self._set()
        paragraph, start, end = self._span()
        first, last = self._line_of(paragraph, start), self._line_of(paragraph, end)
        is_long = (
            last - first >= self.size.height - _CONTEXT and self._followed == self._reading.cursor
        )
        return is_long and (last >= self.top + self.size.height if way > 0 else first < self.top)

    def step_match(self, step: int) -> tuple[int, int]:
        spots = self._reading.matches(self._sought) if self._sought else []
        if not spots:
            return 0, 0
        cursor = self._reading.cursor
        place = bisect_right(spots, cursor) if step > 0 else bisect_left(spots, cursor) - 1
        self._reading.go_to(spots[place % len(spots)])
        self.redraw()
        return place % len(spots) + 1, len(spots)

    def on_click(self, event: events.Click) -> None:
        if event.x < self.size.width - 1 and event.chain == 1 and not self.text_selection:
            self._reading.go_to(self._spot_at(self.top + event.y, event.x))
            self._followed = self._reading.cursor
            self.redraw()
            self.post_message(self.Moved())

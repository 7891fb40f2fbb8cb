"""A scrolling page of paragraphs: an abstract, reviews, a whole paper or the help."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rich.cells import set_cell_size
from textual import events
from textual.geometry import Offset
from textual.message import Message
from textual.selection import Selection
from textual.strip import Strip

from paperreader.tui.render.typeset import (
    Line,
    Paragraph,
    Run,
    highlighted,
    line_ranges,
    link_at,
    pieces,
    spread,
    text_of,
)
from paperreader.tui.widgets.canvas import Canvas, thumb

MEASURE = 80


class SetLine(NamedTuple):
    """One wrapped line of a page."""

    # The number of its paragraph, and where it starts and ends in that one's text.
    paragraph: int
    start: int
    end: int
    margin: int


class Page(Canvas):
    """A widget that wraps paragraphs, and lets the user scroll, search and select them."""

    ALLOW_SELECT = True

    class LinkClicked(Message):
        """The user has clicked on a link."""

        def __init__(self, url: str) -> None:
            super().__init__()
            self.url = url

    def __init__(self, id: str | None = None, margin: int = 2, measure: int = MEASURE) -> None:
        super().__init__(id)
        self._margin = margin
        self._measure = measure
        self._paragraphs: Sequence[Paragraph] = ()
        self._lines: list[SetLine] = []
        self._left = margin
        self._set_for: tuple[int, int] | None = None
        self._sought: re.Pattern[str] | None = None
        self._match = -1
        self.top = 0
        self.is_active = self.is_centred = False

    def show(self, paragraphs: Sequence[Paragraph], keep_place: bool = False) -> None:
        self._paragraphs = paragraphs
        self._set_for = None
        if not keep_place:
            self.top = 0
            self._sought = None
            if self.is_attached and self.text_selection:
                self.screen.clear_selection()
        self.redraw()

    @property
    def text_width(self) -> int:
        return max(8, min(self._measure, self.size.width - self._margin - max(1, self._margin)))

    def _set(self) -> list[SetLine]:
        """Work out where the lines break. Their runs are cut only when they are drawn."""
        width = self.text_width
        self._left = left = max(
            self._margin, (self.size.width - width) // 2 if self.is_centred else 0
        )
        if (width, left) != self._set_for:
            self._set_for = width, left
            self._lines = [
                SetLine(paragraph, start, end, left + indent + (hanging if start else 0))
                for paragraph, (runs, indent, hanging, *_) in enumerate(self._paragraphs)
                for start, end in line_ranges(runs, width - indent, hanging)
            ]
        return self._lines

    def _decorated(self, paragraph: int) -> Line:
        return self._with_matches(self._paragraphs[paragraph].runs)

    def _with_matches(self, runs: Line) -> Line:
        found = self._sought.finditer(text_of(runs)) if self._sought else None
        return highlighted(runs, (match.span() for match in found)) if found else runs

    def _runs_of(self, lines: Sequence[SetLine]) -> Iterator[Line]:
        for paragraph, its_lines in groupby(lines, lambda line: line.paragraph):
            yield from pieces(
                self._decorated(paragraph), [(line.start, line.end) for line in its_lines]
            )

    def _margin_of(self, line: SetLine) -> Line:
        if self.is_active and line.margin and not self.is_centred:
            return [Run("▏", "accent"), Run(" " * (line.margin - 1))]
        return [Run(" " * line.margin)]

    def draw(self, width: int, height: int) -> list[Strip]:
        lines, selection = self._set(), self.text_selection
        self.top = min(self.top, max(0, len(lines) - 1))
        position = thumb(self.top, min(height, len(lines) - self.top), len(lines), height)
        strips = []
        visible = self._shown(self.top, height, selection)
        for y in range(height if position else min(height, len(lines))):
            shown = next(visible, [])
            if y in position:
                shown = spread(shown, [Run("┃", "quiet")], width)
            strips.append(self.strip(shown, width))
        return strips

    def _shown(self, first: int, count: int, selection: Selection | None) -> Iterator[Line]:
        lines = self._lines[first : first + count]
        for number, (line, runs) in enumerate(zip(lines, self._runs_of(lines), strict=True), first):
            if selection and (span := selection.get_span(number)):
                length = line.end - line.start
                start, end = (min(length, max(0, x - line.margin)) for x in span)
                runs = highlighted(runs, [(start, length if span[1] < 0 else end)], "selected")
            yield [*self._margin_of(line), *runs]

    def render_line(self, y: int) -> Strip:
        """Textual asks for this only to learn which character is under the mouse."""
        self._set()
        return self.strip(
            next(self._shown(self.top + y, 1, None), []), self.size.width
        ).apply_offsets(0, self.top + y)

    def selection_updated(self, selection: Selection | None) -> None:
        self.redraw()

    def get_selection(self, selection: Selection) -> tuple[str, str] | None:
        """Return the selected text with no margins, and no breaks where lines were wrapped."""
        if not self._set():
            return None
        (first, start), (last, end) = self._places_of(selection)
        texts = [text_of(shown.runs) for shown in self._paragraphs[first : last + 1]]
        if not texts:
            return None
        texts[-1] = texts[-1][:end]
        texts[0] = texts[0][start:]
        return "\n".join(texts), "\n"

    def _places_of(self, selection: Selection) -> tuple[tuple[int, int], tuple[int, int]]:
        start, end = selection.start or Offset(0, 0), selection.end or Offset(0, len(self._set()))
        return self._place_of(start), self._place_of(end)

    def _line_of(self, paragraph: int, offset: int) -> int:
        passed = bisect_right(self._lines, (paragraph, offset), key=lambda line: line[:2])
        return max(0, passed - 1)

    def _place_of(self, offset: Offset) -> tuple[int, int]:
        """Turn a cell of the page into a paragraph's number and a place in its text."""
        line = self._lines[min(offset.y, len(self._lines) - 1)]
        length = line.end - line.start
        within = max(0, offset.x - line.margin) if offset.y < len(self._lines) else length
        return line.paragraph, line.start + min(length, within)

    def on_click(self, event: events.Click) -> None:
        lines = self._set()
        if event.x == self.size.width - 1 and len(lines) > self.size.height:
            self._go((len(lines) - self.size.height) * event.y // max(1, self.size.height - 1))
        elif self.top + event.y < len(lines) and event.chain == 1 and not self.text_selection:
            line = lines[self.top + event.y]
            runs = self._paragraphs[line.paragraph].runs
            text = text_of(runs)[line.start : line.end]
            before = len(set_cell_size(text, max(0, event.x - line.margin)))
            is_on_text = event.x >= line.margin and before < len(text)
            if is_on_text and (url := link_at(runs, line.start + before)):
                self.post_message(self.LinkClicked(url))

    def scroll_lines(self, count: int) -> bool:
        """Scroll, and return whether the page moved."""
        last = max(self.top, len(self._set()) - self.size.height)
        return self._go(min(last, max(0, self.top + count)))

    def _go(self, top: int) -> bool:
        moved, self.top = top != self.top, top
        self.redraw()
        return moved

    def _sections(self) -> list[int]:
        starts = ((n, line) for n, line in enumerate(self._set()) if not line.start)
        return [n for n, line in starts if self._paragraphs[line.paragraph].starts_section]

    def go_to_section(self, number: int) -> bool:
        """Scroll to a section, counting from 1. Return whether there is one."""
        sections = self._sections()
        if 1 <= number <= len(sections):
            self._go(sections[number - 1])
        return 1 <= number <= len(sections)

    def step_section(self, step: int) -> None:
        passed = sum(start < self.top + (step > 0) for start in self._sections())
        self.go_to_section(passed + (step > 0))

    def seek(self, text: str) -> None:
        pattern = r"\s+".join(map(re.escape, text.split()))
        self._sought = re.compile(pattern, re.IGNORECASE) if pattern else None
        self._match = self.top - 1
        self.redraw()

    def step_match(self, step: int) -> tuple[int, int]:
        """Go to the next line with a match, or the previous. Returns which of how many."""
        found = [
            n
            for n, runs in enumerate(self._runs_of(self._set()))
            if any(part.role == "match" for part in runs)
        ]
        if not found:
            return 0, 0
        passed = sum(number < self._match + (step > 0) for number in found)
        place = (passed - (step < 0)) % len(found)
        self._match = found[place]
        self._go(max(0, self._match - 2))
        return place + 1, len(found)

    def on_mouse_scroll_down(self) -> None:
        self.scroll_lines(3)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_lines(-3)

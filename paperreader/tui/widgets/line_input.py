"""Textual's input, as one plain line."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import ClassVar

from textual import events
from textual.binding import BindingType
from textual.geometry import Region, Size
from textual.reactive import Reactive
from textual.strip import Strip
from textual.suggester import Suggester
from textual.widgets import Input

from paperreader.spans import one_line
from paperreader.system.errors import PaperReaderError
from paperreader.tui.render.typeset import Run, highlighted, run, width_of
from paperreader.tui.widgets.canvas import painted

Complete = Callable[[str], str | None]


class _Completer(Suggester):
    def __init__(self, complete: Complete) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._complete = complete
        self._turn = asyncio.Lock()

    async def get_suggestion(self, value: str) -> str | None:
        async with self._turn:
            with suppress(PaperReaderError):  # the search says what is wrong
                return await asyncio.to_thread(self._complete, value)
        return None


class LineInput(Input):
    BINDINGS: ClassVar[list[BindingType]] = [("tab", "complete")]
    # Its size is fixed, so a letter need not lay out the whole screen again.
    virtual_size = Reactive(Size(0, 0), layout=False)

    def __init__(self, placeholder: str = "", complete: Complete | None = None) -> None:
        super().__init__(
            placeholder=placeholder,
            select_on_focus=False,
            suggester=_Completer(complete) if complete else None,
        )
        self.cursor_blink = False

    def render_lines(self, crop: Region) -> list[Strip]:
        """Input's own drawing goes through Rich, at a twentieth of a typed letter's time."""
        value = "•" * len(self.value) if self.password else self.value
        is_focused = self.screen.focused is self
        rest = self._suggestion[len(value) :] if value and is_focused else ""
        line = [Run(value), run(rest if value else self.placeholder, "quiet"), Run(" ")]
        if is_focused:
            start, end = sorted(self.selection)
            line = highlighted(line, [(start, max(end, start + 1))], "selected")
        left = self.scroll_offset.x + crop.x
        strip = painted(self, line, max(width_of(line), left + crop.width))
        return [strip.crop(left, left + crop.width)]

    def _on_paste(self, event: events.Paste) -> None:
        event.stop().prevent_default()  # which would keep only the first line
        self.put(event.text)

    def put(self, text: str) -> None:
        self.replace(one_line(text), *self.selection)

    def show(self, text: str) -> None:
        self.value = text
        self.cursor_position = len(text)

    async def action_complete(self) -> None:
        if self.suggester and self.cursor_at_end:
            self.show(await self.suggester.get_suggestion(self.value) or self.value)

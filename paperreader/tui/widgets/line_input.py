"""Textual's input, as one plain line."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import ClassVar

from textual import events
from textual.binding import BindingType
from textual.geometry import Size
from textual.reactive import Reactive
from textual.suggester import Suggester
from textual.widgets import Input

from paperreader.spans import one_line
from paperreader.system.errors import PaperReaderError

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
    """One line of input, which tab completes and into which several lines can be pasted."""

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

    def on_paste(self, event: events.Paste) -> None:
        event.stop().prevent_default()  # which would keep only the first line
        self.put(event.text)

    def put(self, text: str) -> None:
        """Insert pasted text in place of the selection."""
        self.replace(one_line(text), *self.selection)

    def show(self, text: str) -> None:
        self.value = text
        self.cursor_position = len(text)

    async def action_complete(self) -> None:
        if self.suggester and self.cursor_at_end:
            self.show(await self.suggester.get_suggestion(self.value) or self.value)

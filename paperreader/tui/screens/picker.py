"""Choosing from a list, narrowed by typing or beside a preview."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import Input

from paperreader.system.errors import LibraryUpgradedError
from paperreader.tui.render.items import Item
from paperreader.tui.render.typeset import Paragraph
from paperreader.tui.screens.dialog import STEPS, Dialog
from paperreader.tui.widgets.bars import Rule
from paperreader.tui.widgets.line_input import LineInput
from paperreader.tui.widgets.menu import Menu
from paperreader.tui.widgets.page import Page

_TALL = 34


class Picker(Dialog[Any]):
    """A dialog with a menu. Its result is the chosen item's value."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *STEPS,
        Binding("enter", "choose", priority=True),
        ("b", "keep"),
    ]

    def __init__(
        self,
        title: str,
        items: Sequence[Item],
        *,
        verb: str,
        narrow: Callable[[str], Sequence[Item]] | None = None,
        preview: Callable[[Any], Sequence[Paragraph]] | None = None,
        chosen: object = None,
        size: str = "tall",
        kept: Callable[[object], object] | None = None,
    ) -> None:
        """`kept` gives the result of pressing `b` on a value, or None if that does nothing."""
        moving = "type to narrow · ↑ ↓" if narrow else "j k"
        super().__init__(title, f"{moving} move · enter {verb} · esc close", size)
        self._narrow = narrow
        self._kept = kept
        self._preview = preview
        self._line = LineInput(placeholder="type to narrow")
        self._page = Page("preview", margin=1, measure=200)
        self._menu = Menu()
        self._menu.show(items, chosen)
        # A few choices get a box of their own size.
        self._height = len(items) + 2 + bool(narrow) if size == "tall" and not preview else None

    def parts(self) -> Iterable[Widget]:
        return [
            *([self._line] if self._narrow else []),
            self._menu,
            *([Rule(list), self._page] if self._preview else []),
        ]

    def action_step(self, count: int) -> None:
        self._menu.step(count)

    def action_choose(self) -> None:
        if self._menu.value is not None:
            self.finish(self._menu.value)

    def action_keep(self) -> None:
        if self._kept and (result := self._kept(self._menu.value)):
            self.finish(result)

    def on_option_list_option_selected(self) -> None:
        self.action_choose()

    def on_mount(self) -> None:
        if self._height and self._height < _TALL:
            self.query_one("#box").styles.height = self._height
        self.watch(self._menu, "highlighted", self._show_preview)

    def _show_preview(self) -> None:
        if self._preview and self._menu.value is not None:
            self._page.show(self._preview(self._menu.value))

    async def on_input_changed(self, event: Input.Changed) -> None:
        if self._narrow:
            with suppress(LibraryUpgradedError):  # the bottom bar says so
                self._menu.show(await asyncio.to_thread(self._narrow, event.value))

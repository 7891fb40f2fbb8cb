"""Textual's list of options, with headings, details and bars."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from textual.css.styles import RulesMap
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions, Visual
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from paperreader.spans import Look
from paperreader.tui.render.items import Item
from paperreader.tui.render.typeset import Line, Run, run, spread
from paperreader.tui.widgets.canvas import painted

_NOTHING = Item("", detail="Nothing matches: delete some letters, or press esc.")


class _DrawnOption(Visual):
    def __init__(self, draw: Callable[[int], Strip]) -> None:
        self._draw = draw

    def render_strips(
        self, width: int, height: int | None, style: Style, options: RenderOptions
    ) -> list[Strip]:
        return [self._draw(width)]

    def get_optimal_width(self, rules: RulesMap, container_width: int) -> int:
        return container_width

    def get_height(self, rules: RulesMap, width: int) -> int:
        return 1


class Menu(OptionList, can_focus=False):
    """A list of items. It never has the focus, so that letters can go to a line that narrows it."""

    def __init__(self) -> None:
        super().__init__(markup=False, compact=True)
        self._items: Sequence[Item] = ()
        self._choosable: list[int] = []

    @property
    def value(self) -> Any:
        return None if self.highlighted is None else self._items[self.highlighted].value

    def show(self, items: Sequence[Item], chosen: object = None) -> None:
        self._items = items = items or [_NOTHING]
        self._choosable = [place for place, item in enumerate(items) if item.value is not None]
        self.set_options(
            Option(_DrawnOption(partial(self._draw, place)), disabled=item.value is None)
            for place, item in enumerate(items)
        )
        current = (place for place in self._choosable if items[place].value == chosen)
        self.highlighted = next(current, self._choosable[0] if self._choosable else None)

    def step(self, count: int) -> None:
        if self.highlighted is not None:
            place = max(0, self._choosable.index(self.highlighted) + count)
            self.highlighted = self._choosable[min(place, len(self._choosable) - 1)]
            if place == 0:
                self.scroll_home(animate=False)  # to its heading

    def _draw(self, place: int, width: int) -> Strip:
        on_cursor = place == self.highlighted
        line = _line(self._items[place], on_cursor, width)
        return painted(self, line, width, on_cursor)


def _line(item: Item, on_cursor: bool, width: int) -> Line:
    detail = [run(f" {item.detail} ", "quiet")]
    if item is _NOTHING:
        return [Run(" "), *detail]
    if item.value is None:
        return spread([run(item.label, "accent", Look.BOLD)], detail, width)
    if item.bar:
        room = width // 4
        length = max(1, round(item.bar[0] * room))
        filled = round(item.bar[1] * length)
        detail = [
            Run(" " + "█" * filled, "accent"),
            Run(("▒" * (length - filled)).ljust(room - filled), "quiet"),
            *detail,
        ]
    return spread([Run("▌ " if on_cursor else "  ", "accent"), run(item.label)], detail, width)

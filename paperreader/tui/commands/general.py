"""Help, the palette, themes and leaving."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from textual.app import App

from paperreader.library.browsing.browser import Browser
from paperreader.library.habits import Habits
from paperreader.system.desktop.clipboard import Delivery
from paperreader.text.spans import Look
from paperreader.tui.commands.jobs import Jobs
from paperreader.tui.commands.keymap import Command
from paperreader.tui.commands.runner import Runner
from paperreader.tui.render.items import Item, nearest_first
from paperreader.tui.render.keys import Keys
from paperreader.tui.render.typeset import GAP, Paragraph, Run, run
from paperreader.tui.theme import THEMES, theme_for
from paperreader.tui.widgets.bars import BottomBar
from paperreader.tui.widgets.paper_list import PaperList
from paperreader.tui.widgets.reading_pane import ReadingPane

_KEY_COLUMN = 22
_QUERIES = {
    "reward hacking": "All the words, with any ending; typos are corrected",
    '"in context" -video': "A phrase; without a word",
    "(DPO OR RLHF) safety": "Either; brackets group",
    "title:agent": "Also abstract: author: keyword: area: venue: tag: note:",
    "rating:>=6 year:2026": "Numbers, also as 5..7",
    "day:fri room:201": "In the programme; also session:",
    "is:oral has:code": "Also is:new is:bookmarked is:unread is:dismissed has:note",
}


@dataclass(frozen=True)
class General:
    app: App[Any]
    commands: Sequence[Command[Any]]
    run_command: Callable[[str], None]
    browser: Browser
    habits: Habits
    to_clipboard: Callable[[str], Delivery]
    jobs: Jobs
    runner: Runner
    bar: BottomBar
    keys: Keys

    async def help(self) -> None:
        from paperreader.tui.screens.dialog import Sheet

        paragraphs = []
        for group, commands in groupby(self.commands, lambda command: command.group):
            paragraphs.append(Paragraph([Run(group.capitalize(), look=Look.BOLD)]))
            paragraphs += [*(_entry(self.keys.all(one.name), one.help) for one in commands), GAP]
        paragraphs += [Paragraph([Run("Counts", look=Look.BOLD)]), self._counts(), GAP]
        paragraphs.append(Paragraph([Run("Queries", look=Look.BOLD)]))
        paragraphs += [_entry(*one) for one in _QUERIES.items()]
        await self.runner.ask(Sheet("Help", paragraphs))

    def _counts(self) -> Paragraph:
        down, tags, last = map(self.keys.key, ("down", "tags", "last"))
        return _entry(f"5{down} 25{tags} 100{last}", "Five down; tag the next 25; go to the 100th")

    async def palette(self) -> None:
        from paperreader.tui.screens.picker import Picker

        commands = sorted(self.commands, key=lambda one: one.group in ("move", "document"))
        items = [
            *(
                Item(one.help, one.name, self.keys.all(one.name))
                for one in commands
                if one.name != "palette"
            ),
            *(Item(f"Theme: {name}", f"theme {name}") for name in THEMES),
        ]
        picker = Picker(
            "Commands", items, verb="run", narrow=lambda text: nearest_first(items, text)
        )
        name, _, theme = (await self.runner.ask(picker) or "").partition(" ")
        if theme:
            await self._choose_theme(theme)
        elif name:
            self.run_command(name)

    async def theme(self) -> None:
        await self._choose_theme("light" if self.app.current_theme.dark else "dark")

    async def _choose_theme(self, name: str) -> None:
        self.app.theme = theme_for(name, self.app.console.color_system)
        await self.runner.in_turn(self.browser, lambda: self.habits.choose_theme(name))

    async def layout(self, papers: PaperList) -> None:
        papers.is_one_line = on = not papers.is_one_line
        await self.runner.in_turn(self.browser, lambda: self.habits.use_one_line_rows(on))

    async def translations(self, page: ReadingPane) -> None:
        page.shows_translations = on = not page.shows_translations
        self.bar.say(f"Translations are {'shown' if on else 'hidden'}.")
        await self.runner.in_turn(self.browser, lambda: self.habits.show_translations(on))

    async def cancel(self) -> None:
        if text := self.app.screen.get_selected_text():
            self.app.clear_selection()
            delivery = await self.runner.aside(asyncio.to_thread(self.to_clipboard, text))
            self.bar.say(f"Text {delivery.where}.")
        elif self.jobs.is_running():
            self.jobs.cancel()
        else:
            self.quit()

    def quit(self) -> None:
        self.app.exit()


def _entry(keys: str, text: str) -> Paragraph:
    return Paragraph([run(keys.ljust(_KEY_COLUMN), "accent"), Run(text)], hanging=_KEY_COLUMN)

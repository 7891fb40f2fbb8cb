"""Saved searches and projects."""

import asyncio
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from paperreader.library.browsing.browser import Browser
from paperreader.library.browsing.shelves import Shelf, Shelves
from paperreader.library.citing.bib_links import BibLinks
from paperreader.library.habits import Habits
from paperreader.library.views import View
from paperreader.system.errors import PaperReaderError
from paperreader.tui.commands.runner import Runner
from paperreader.tui.render.items import Item, containing
from paperreader.tui.render.keys import Keys
from paperreader.tui.screens.picker import Picker
from paperreader.tui.widgets.bars import BottomBar
from paperreader.tui.widgets.panes import Panes


@dataclass(frozen=True)
class Saved:
    browser: Browser
    habits: Habits
    links: BibLinks
    panes: Panes
    runner: Runner
    bar: BottomBar
    keys: Keys

    async def choose(self) -> None:
        view = self.browser.listing.view
        is_search = view.kind in ("all", "bookmarks") and view.query.strip() and not view.project
        query = " ".join(view.full_query.split()) if is_search else ""
        items = self._items(await asyncio.to_thread(self.browser.shelves), query)
        if not items:
            key = self.keys.key
            raise PaperReaderError(
                f"Nothing is saved yet. Search with {key('search')} and press {key('saved')} to "
                f"save that, or tag papers with {key('tags')} to start a project."
            )
        title = "Saved searches and projects"
        chosen = await self.runner.ask(
            Picker(title, items, verb="choose", narrow=partial(containing, items))
        )
        if isinstance(chosen, View):
            self.panes.focus_list()
            self.browser.navigator.enter(chosen)
        elif chosen:
            is_saving = chosen == "save"
            saving = self.browser.in_turn(lambda: self.habits.save_search(query, is_saving))
            await asyncio.wait([outcome := asyncio.wrap_future(saving)], timeout=0.2)
            await self.runner.aside(outcome)
            again = f"Saved “{query}”: {self.keys.key('saved')} opens it."
            self.bar.say(again if is_saving else f"Forgot “{query}”.")

    def _items(self, shelves: Shelves, query: str) -> list[Item]:
        is_saved = any(one.label == query for one in shelves.searches)
        files = {linked.strip(): Path(path).name for path, linked in self.links.queries().items()}
        groups = {
            "": [Item(f"Save “{query}”", "save")] if query and not is_saved else [],
            "Searches": [
                *map(_item, shelves.searches),
                *([Item(f"Forget “{query}”", "forget")] if is_saved else []),
            ],
            "Projects": [_item(one, files.get(one.view.query, "")) for one in shelves.projects],
        }
        items = []
        for name, group in groups.items():
            items += [*([Item(name)] if name and group else []), *group]
        return items


def _item(shelf: Shelf, file: str = "") -> Item:
    count = f"{shelf.unread:,} unread of {shelf.papers:,}"
    return Item(shelf.label, shelf.view, f"{file} · {count}" if file else count)

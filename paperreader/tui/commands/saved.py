"""Saved searches and projects."""

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from paperreader.domain.marks import rows_by_tag
from paperreader.library.finding.view_types import SearchView, View
from paperreader.system.errors import PaperReaderError
from paperreader.tui.parts import Parts
from paperreader.tui.render.items import Item, containing
from paperreader.tui.screens.picker import Picker


async def choose(ui: Parts) -> None:
    view = ui.listing.view
    is_search = view.is_search and view.query.strip() and not view.project
    query = " ".join(view.full_query.split()) if is_search else ""
    items = await asyncio.to_thread(_items, ui, query)
    if not items:
        key = ui.keys.key
        raise PaperReaderError(
            f"Nothing is saved yet. Search with {key('search')} and press {key('saved')} to "
            f"save that, or tag papers with {key('tags')} to start a project."
        )
    title = "Saved searches and projects"
    chosen = await ui.runner.ask(
        Picker(title, items, verb="choose", narrow=partial(containing, items))
    )
    if isinstance(chosen, View):
        ui.panes.focus_list()
        ui.browser.navigator.enter(chosen)
    elif chosen:
        is_saving = chosen == "save"
        saving = ui.browser.in_turn(lambda: ui.browser.save_search(query, is_saving))
        await asyncio.wait([outcome := asyncio.wrap_future(saving)], timeout=0.2)
        await ui.runner.aside(outcome)
        again = f"Saved “{query}”: {ui.keys.key('saved')} opens it."
        ui.bar.say(again if is_saving else f"Forgot “{query}”.")


def _items(ui: Parts, query: str) -> list[Item]:
    saved = ui.workspace.choices.saved_searches.get()
    items = [Item(f"Save “{query}”", "save")] if query and query not in saved else []
    if saved:
        items.append(Item("Searches"))
    for view in map(SearchView, saved):
        items.append(Item(view.query, view, _unread(ui, ui.browser.views.results(view, True).rows)))
    if query in saved:
        items.append(Item(f"Forget “{query}”", "forget"))
    projects = rows_by_tag({row: one for row, one in ui.listing.marks.items() if not one.dismissed})
    if projects:
        items.append(Item("Projects"))
    links = ui.workspace.writing.links.queries()
    files = {SearchView(linked).project: Path(path).name for path, linked in links.items()}
    for tag, rows in projects.items():
        detail = f"{files[tag]} · {_unread(ui, rows)}" if tag in files else _unread(ui, rows)
        items.append(Item(f"#{tag}", SearchView.of_tag(tag), detail))
    return items


def _unread(ui: Parts, rows: Sequence[int]) -> str:
    return f"{sum(not ui.listing.marks_of(row).read for row in rows):,} unread of {len(rows):,}"

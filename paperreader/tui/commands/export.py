"""Exporting papers or the agenda, and linking a .bib file."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from paperreader.cite.styles import FORMATS
from paperreader.library.browsing.browser import Browser
from paperreader.library.browsing.shelves import project_query
from paperreader.library.views import BOOKMARKS
from paperreader.library.workspace import Workspace
from paperreader.system.errors import explaining
from paperreader.system.progress import counted
from paperreader.tui.commands.runner import Runner
from paperreader.tui.render.items import Item
from paperreader.tui.screens.picker import Picker
from paperreader.tui.screens.prompt import Prompt, complete_path, typed_path
from paperreader.tui.widgets.bars import BottomBar

_AGENDA_FILES = {".ics": "The agenda, as a calendar", ".html": "The agenda, as a page for a phone"}


class _Link(NamedTuple):
    subject: str
    query: str
    file: str


@dataclass(frozen=True)
class Export:
    workspace: Workspace
    browser: Browser
    runner: Runner
    bar: BottomBar

    async def choose(self) -> None:
        listing = self.browser.listing
        is_bookmarks = listing.view.kind == "bookmarks" and not listing.view.query
        sets = {
            "The selection": list(listing.selection),
            "The bookmarks": list(self.browser.views.matching(BOOKMARKS)),
            "This list": [] if is_bookmarks else list(dict.fromkeys(listing.rows)),
        }
        items = [Item(one, one, counted(len(rows), "paper")) for one, rows in sets.items() if rows]
        if listing.stops and not listing.selection:
            items[:0] = [Item(label, suffix, suffix) for suffix, label in _AGENDA_FILES.items()]
        links = [_Link("your bookmarks", BOOKMARKS, "refs.bib")]
        if tag := listing.view.project:
            name = re.sub(r"\W+", "-", tag).strip("-") or "refs"
            links.insert(0, _Link(f"#{tag}", project_query(tag), f"{name}.bib"))
        items += [Item(f"Keep a .bib file in step with {one.subject}", one) for one in links]
        first = (
            "This list" if tag and listing.view.kind == "all" and not listing.selection else None
        )
        chosen = await self.runner.ask(Picker("Export", items, verb="choose", chosen=first))
        if isinstance(chosen, _Link):
            await self._link(chosen)
        elif chosen in _AGENDA_FILES:
            await self._export_agenda(chosen)
        elif chosen:
            await self._export(sets[chosen])

    async def _export(self, rows: list[int]) -> None:
        formats = [Item(one.label, key, one.suffix) for key, one in FORMATS.items()]
        name = await self.runner.ask(Picker("Export as", formats, verb="choose"))
        if name and (path := await self._ask_to_write(f"papers{FORMATS[name].suffix}")):
            citations = self.workspace.citations
            warnings = await self.runner.in_turn(
                self.browser, lambda: citations.export_to(rows, name, path, overwrite=True)
            )
            self.bar.say_with(f"Wrote {counted(len(rows), 'paper')} to {path}.", warnings)

    async def _export_agenda(self, suffix: str) -> None:
        stops, files = self.browser.listing.stops, self.workspace.agenda_files
        write = files.write_calendar if suffix == ".ics" else files.write_page
        if path := await self._ask_to_write(f"agenda{suffix}"):
            self.bar.say(await self.runner.in_turn(self.browser, lambda: write(stops, path, True)))

    async def _ask_to_write(self, default: str) -> Path | None:
        path = await self._ask_path("Export to", default)
        if not (path and os.path.exists(path)):
            return path
        choices = [Item("Keep it, and export nothing", False), Item("Overwrite it", True)]
        return (
            path
            if await self.runner.ask(Picker(f"{path} exists", choices, verb="choose"))
            else None
        )

    async def _link(self, link: _Link) -> None:
        if path := await self._ask_path("The .bib file to keep in step", link.file):
            change = await self.runner.in_turn(
                self.browser, lambda: self.workspace.links.link(path, link.query)
            )
            self.bar.say_with(f"{path} now follows {link.subject}: {change}.", change.warnings)

    async def _ask_path(self, title: str, default: str) -> Path | None:
        with explaining("find the current folder"):
            remark = f"In {Path.cwd()}"
        prompt = Prompt(title, default, remark=remark, complete=complete_path, replacing=True)
        return typed_path(text) if (text := await self.runner.ask(prompt)) else None

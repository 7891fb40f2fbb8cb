"""Exporting papers or the agenda, and linking a .bib file or a vault."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from paperreader.cite.styles import FORMATS, HANDOUTS
from paperreader.library.agenda_files import write_calendar, write_page
from paperreader.library.citing.shared import Shared
from paperreader.library.view_types import BOOKMARKS, BookmarksView, SearchView
from paperreader.system.errors import explaining
from paperreader.system.progress import counted
from paperreader.tui.commands.parts import Parts
from paperreader.tui.render.items import Item
from paperreader.tui.screens.picker import Picker
from paperreader.tui.screens.prompt import Prompt, complete_path, typed_path

_AGENDA_FILES = {".ics": "The agenda, as a calendar", ".html": "The agenda, as a page for a phone"}

_VAULT = "vault"


class _Link(NamedTuple):
    subject: str
    query: str
    file: str


async def choose(ui: Parts) -> None:
    ui.select_counted()
    listing = ui.listing
    is_bookmarks = listing.view == BookmarksView(sort=listing.view.sort)
    sets = {
        "The selection": list(listing.selection),
        "The bookmarks": list(ui.browser.views.matching(BOOKMARKS)),
        "This list": [] if is_bookmarks else list(dict.fromkeys(listing.rows)),
    }
    items = [Item(one, one, counted(len(rows), "paper")) for one, rows in sets.items() if rows]
    if listing.stops and not listing.selection:
        items[:0] = [Item(label, suffix, suffix) for suffix, label in _AGENDA_FILES.items()]
    links = [_Link("your bookmarks", BOOKMARKS, "refs.bib")]
    if tag := listing.view.project:
        name = re.sub(r"\W+", "-", tag).strip("-") or "refs"
        links.insert(0, _Link(f"#{tag}", SearchView.of_tag(tag).query, f"{name}.bib"))
    items += [Item(f"Keep a .bib file in step with {one.subject}", one) for one in links]
    items.append(Item("Keep a Markdown note for each paper, in a vault", _VAULT))
    first = "This list" if tag and listing.view.is_home and not listing.selection else None
    chosen = await ui.runner.ask(Picker("Export", items, verb="choose", chosen=first))
    if isinstance(chosen, _Link):
        await _link(ui, chosen)
    elif chosen == _VAULT:
        await _link_vault(ui)
    elif chosen in _AGENDA_FILES:
        await _export_agenda(ui, chosen)
    elif chosen:
        await _export(ui, sets[chosen])


async def _export(ui: Parts, rows: list[int]) -> None:
    formats = [Item(one.label, (key, True), one.suffix) for key, one in FORMATS.items()]
    if any(ui.listing.marks_of(row).writing for row in rows):
        formats += [
            Item(f"{FORMATS[key].label}, without your notes", (key, False), FORMATS[key].suffix)
            for key in HANDOUTS
        ]
    name, notes = await ui.runner.ask(Picker("Export as", formats, verb="choose")) or ("", True)
    if name and (path := await _ask_to_write(ui, f"papers{FORMATS[name].suffix}")):
        citations, shared = ui.workspace.citations, Shared.for_query(ui.listing.view.query, notes)
        warnings = await ui.runner.in_turn(
            lambda: citations.export_to(rows, name, path, True, shared)
        )
        ui.bar.say_with(f"Wrote {counted(len(rows), 'paper')} to {path}.", warnings)


async def _export_agenda(ui: Parts, suffix: str) -> None:
    stops, write = ui.listing.stops, write_calendar if suffix == ".ics" else write_page
    if path := await _ask_to_write(ui, f"agenda{suffix}"):
        ui.bar.say(await ui.runner.in_turn(lambda: write(ui.workspace.views, stops, path, True)))


async def _ask_to_write(ui: Parts, default: str) -> Path | None:
    path = await _ask_path(ui, "Export to", default)
    if not (path and os.path.exists(path)):
        return path
    choices = [Item("Keep it, and export nothing", False), Item("Overwrite it", True)]
    overwrites = await ui.runner.ask(Picker(f"{path} exists", choices, verb="choose"))
    return path if overwrites else None


async def _link(ui: Parts, link: _Link) -> None:
    if path := await _ask_path(ui, "The .bib file to keep in step", link.file):
        change = await ui.runner.in_turn(lambda: ui.workspace.links.link(path, link.query))
        ui.bar.say_with(f"{path} now follows {link.subject}: {change}.", change.warnings)


async def _link_vault(ui: Parts) -> None:
    known = ui.workspace.vaults.queries()
    if path := await _ask_path(ui, "The folder for the notes", next(iter(known), "notes")):
        query = known.get(os.path.abspath(path), "")
        await ui.runner.in_turn(lambda: None)  # so that it finds the marks made so far
        change, _ = await ui.jobs.run("Writing notes", "vaults.link", path, query)
        subject = query or "your bookmarks, notes and highlights"
        ui.bar.say_with(f"{path} now follows {subject}: {change}.", change.warnings)


async def _ask_path(ui: Parts, title: str, default: str) -> Path | None:
    with explaining("find the current folder"):
        remark = f"In {Path.cwd()}"
    prompt = Prompt(title, default, remark=remark, complete=complete_path, replacing=True)
    return typed_path(text) if (text := await ui.runner.ask(prompt)) else None

"""Exporting papers or the agenda, and linking a .bib file or a vault."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from paperreader.cite.sharing import Sharing
from paperreader.cite.styles import FORMATS, Style
from paperreader.domain.privacy import Private, private_fields
from paperreader.library import jobs
from paperreader.library.agenda_files import AGENDA_FORMATS, AgendaFormat, write_agenda
from paperreader.library.citing.citations import sharing_for
from paperreader.library.finding.view_types import BOOKMARKS, BookmarksView, SearchView
from paperreader.library.mirrors.bib.drafts import bibliography_for
from paperreader.system.errors import explaining
from paperreader.system.progress import counted
from paperreader.tui.parts import Parts
from paperreader.tui.render.items import Item
from paperreader.tui.screens.dialog import Sheet, listed
from paperreader.tui.screens.picker import Picker
from paperreader.tui.screens.prompt import Prompt, complete_path, typed_path

_VAULT, _DRAFT = "vault", "draft"


class _Choice(NamedTuple):
    format: str
    # Whether the user's notes go in. None is the format's default.
    notes: bool | None = None


class _Link(NamedTuple):
    subject: str
    query: str
    file: str


async def choose(ui: Parts) -> None:
    """Ask what to export or link, and do it."""
    ui.select_counted()
    listing = ui.listing
    is_bookmarks = listing.view == BookmarksView(sort=listing.view.sort)
    sets = {
        "The selection": list(listing.selection),
        "The bookmarks": list(ui.browser.views.matching(BOOKMARKS)),
        "This list": [] if is_bookmarks else list(dict.fromkeys(listing.matches)),
    }
    items = [Item(name, name, counted(len(rows), "paper")) for name, rows in sets.items() if rows]
    if listing.stops and not listing.selection:
        items[:0] = _choices(ui, listing.rows, AGENDA_FORMATS)
    links = [_Link("your bookmarks", BOOKMARKS, "refs.bib")]
    if tag := listing.view.project:
        name = re.sub(r"\W+", "-", tag).strip("-") or "refs"
        links.insert(0, _Link(f"#{tag}", SearchView.of_tag(tag).query, f"{name}.bib"))
    items += [Item(f"Keep a .bib file in step with {link.subject}", link) for link in links]
    items.append(Item("Keep a .bib file in step with what your manuscript cites", _DRAFT))
    items.append(Item("Keep a Markdown note for each paper, in a vault", _VAULT))
    first = "This list" if tag and listing.view.is_home and not listing.selection else None
    chosen = await ui.runner.ask(Picker("Export", items, verb="choose", chosen=first))
    if isinstance(chosen, _Link):
        await _link(ui, chosen)
    elif chosen == _DRAFT:
        await _link_draft(ui)
    elif chosen == _VAULT:
        await _link_vault(ui)
    elif isinstance(chosen, _Choice):
        await _export_agenda(ui, chosen)
    elif chosen:
        await _export(ui, sets[chosen])


def _choices(
    ui: Parts, rows: Iterable[int], formats: Mapping[str, Style | AgendaFormat]
) -> list[Item]:
    """List each format. One that could hold some of these papers' marks is listed both ways."""
    present = Private.NOTHING
    for marks in map(ui.listing.marks_of, rows):
        for field, kind in private_fields(marks).items():
            present |= kind if getattr(marks, field) else Private.NOTHING
    items = []
    for name, format in formats.items():
        suffix = format.suffix if isinstance(format, Style) else name
        items.append(Item(format.label, _Choice(name), suffix))
        if format.policy.holds & present:
            notes = not format.policy.moves_library
            label = f"{format.label}, {'with' if notes else 'without'} your notes"
            items.append(Item(label, _Choice(name, notes), suffix))
    return items


async def _export(ui: Parts, rows: list[int]) -> None:
    chosen = await ui.runner.ask(Picker("Export as", _choices(ui, rows, FORMATS), verb="choose"))
    if chosen and (path := await _ask_to_write(ui, f"papers{FORMATS[chosen.format].suffix}")):
        sharing, warnings = sharing_for(ui.listing.view.query, chosen.notes), list[str]()
        pieces = ui.workspace.writing.citations.export(
            rows, chosen.format, warnings.append, sharing
        )
        await ui.runner.in_turn(lambda: ui.workspace.writing.outputs.write(path, pieces, True))
        message = f"Wrote {counted(len(rows), 'paper')} to {path}. {sharing.remark()}"
        ui.bar.say_with(message.strip(), warnings)


async def _export_agenda(ui: Parts, chosen: _Choice) -> None:
    stops, kind, sharing = ui.listing.stops, AGENDA_FORMATS[chosen.format], Sharing(chosen.notes)
    if path := await _ask_to_write(ui, f"agenda{chosen.format}"):
        message = await ui.runner.in_turn(
            lambda: write_agenda(ui.workspace, stops, kind, path, True, sharing)
        )
        ui.bar.say(f"{message} {sharing.remark()}".strip())


async def _ask_to_write(ui: Parts, default: str) -> Path | None:
    path = await _ask_path(ui, "Export to", default)
    if not (path and os.path.exists(path)):
        return path
    ui.workspace.writing.outputs.check(path)
    choices = [Item("Keep it, and export nothing", False), Item("Overwrite it", True)]
    overwrites = await ui.runner.ask(Picker(f"{path} exists", choices, verb="choose"))
    return path if overwrites else None


async def _link(ui: Parts, link: _Link) -> None:
    if path := await _ask_path(ui, "The .bib file to keep in step", link.file):
        change = await ui.runner.in_turn(lambda: ui.workspace.writing.links.link(path, link.query))
        ui.bar.say_with(f"{path} now follows {link.subject}: {change}.", change.warnings)


async def _link_draft(ui: Parts) -> None:
    if not (main := await _ask_path(ui, "The manuscript's main file", "main.tex")):
        return
    links = ui.workspace.writing.links
    offered = await ui.runner.in_turn(lambda: bibliography_for(main))
    if path := await _ask_path(ui, "The .bib file to keep in step", str(offered)):
        change = await ui.runner.in_turn(lambda: links.link(path, "", mains=[main]))
        said = f"{path} now follows what {main} cites: {change}."
        ui.bar.say(said)
        if change.warnings:
            await ui.runner.ask(Sheet(said.rstrip("."), listed(change.warnings), "tall"))


async def _link_vault(ui: Parts) -> None:
    known = ui.workspace.writing.vaults.queries()
    if path := await _ask_path(ui, "The folder for the notes", next(iter(known), "notes")):
        query = known.get(os.path.abspath(path), "")
        await ui.runner.in_turn(lambda: None)  # so that it finds the marks made so far
        change, _ = await ui.jobs.run("Writing notes", jobs.link_vault, (path, query))
        subject = query or "your bookmarks, notes and highlights"
        ui.bar.say_with(f"{path} now follows {subject}: {change}.", change.warnings)


async def _ask_path(ui: Parts, title: str, default: str) -> Path | None:
    with explaining("find the current folder"):
        remark = f"In {Path.cwd()}"
    prompt = Prompt(title, default, remark=remark, complete=complete_path, replacing=True)
    return typed_path(text) if (text := await ui.runner.ask(prompt)) else None

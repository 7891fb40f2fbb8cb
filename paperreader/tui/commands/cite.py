"""Copying citations, choosing their style, and exporting."""

import asyncio
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from paperreader.cite.citation import Citation
from paperreader.cite.styles import FORMATS, STYLES, style_named
from paperreader.library.bib_links import BibLinks
from paperreader.library.browser import Browser
from paperreader.library.citations import Citations
from paperreader.library.shelves import project_query
from paperreader.library.views import BOOKMARKS
from paperreader.system.desktop.clipboard import Delivery
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import counted
from paperreader.tui.commands.runner import Runner
from paperreader.tui.render.items import Item
from paperreader.tui.render.keys import Keys
from paperreader.tui.render.typeset import GAP, Paragraph, run
from paperreader.tui.screens.dialog import Sheet
from paperreader.tui.screens.picker import Picker
from paperreader.tui.screens.prompt import Prompt, complete_path, typed_path
from paperreader.tui.widgets.bars import BottomBar

T = TypeVar("T")
_PREVIEWED = 3
_OWN_STYLE = "own style"


class _Link(NamedTuple):
    subject: str
    query: str
    file: str


@dataclass(frozen=True)
class Cite:
    browser: Browser
    citations: Citations
    links: BibLinks
    to_clipboard: Callable[[str], Delivery]
    runner: Runner
    bar: BottomBar
    keys: Keys

    async def copy(self, chosen: str | None = None) -> None:
        if not (rows := list(self.browser.listing.targets())):
            return

        def work() -> tuple[str, Citation, Delivery]:
            name = chosen or self.citations.style
            citation = self.citations.cite(rows, name)
            if chosen:
                self.citations.choose_style(chosen)
            return name, citation, self.to_clipboard(citation.text)

        name, citation, delivery = await self._in_turn(work)
        subject = style_named(name).label + (f" of {len(rows)} papers" if len(rows) > 1 else "")
        offer = f" If it does not paste, {self.keys.key('citation')} shows it."
        message = f"{subject} {delivery.where}.{'' if delivery.confirmed else offer}"
        self._say(message, citation.warnings)

    async def style(self) -> None:
        if not (rows := list(self.browser.listing.targets())[:_PREVIEWED]):
            return
        current = self.citations.style
        items = [Item(one.label, name) for name, one in STYLES.items()]
        items += [] if current in STYLES else [Item(Path(current).name, current)]
        picker = Picker(
            "Citation style",
            [*items, Item("Another style…", _OWN_STYLE)],
            verb="copy and keep",
            preview=lambda name: self._preview(rows, name),
            chosen=current,
        )
        name = await self.runner.ask(picker)
        if name == _OWN_STYLE:
            text = await self.runner.ask(Prompt("The .csl file", complete=complete_path))
            name = text and str(typed_path(text).absolute())
        if name:
            await self.copy(name)

    def _preview(self, rows: Sequence[int], name: str) -> list[Paragraph]:
        if name == _OWN_STYLE:
            advice = "Any journal's style, as a .csl file from zotero.org/styles."
            return [Paragraph([run(advice, "quiet")])]
        try:
            text, warnings = self.citations.preview(rows, name)
        except PaperReaderError as error:
            text, warnings = "", (str(error),)
        return [Paragraph([run(text)]), GAP, *(Paragraph([run(one, "accent")]) for one in warnings)]

    async def citation(self) -> None:
        if rows := list(self.browser.listing.targets()):
            cited = await self._in_turn(lambda: self.citations.cite(rows, self.citations.style))
            text = [Paragraph([run(cited.text)])]
            await self.runner.ask(Sheet("Hold shift and drag to select", text, "bare"))

    async def export(self) -> None:
        listing = self.browser.listing
        is_bookmarks = listing.view.kind == "bookmarks" and not listing.view.query
        sets = {
            "The selection": list(listing.selection),
            "The bookmarks": list(self.browser.views.matching(BOOKMARKS)),
            "This list": [] if is_bookmarks else list(listing.rows),
        }
        items = [Item(one, one, counted(len(rows), "paper")) for one, rows in sets.items() if rows]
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
        elif chosen:
            await self._export(sets[chosen])

    async def _export(self, rows: list[int]) -> None:
        formats = [Item(one.label, key, one.suffix) for key, one in FORMATS.items()]
        name = await self.runner.ask(Picker("Export as", formats, verb="choose"))
        if not (
            name and (path := await self._ask_path("Export to", f"papers{FORMATS[name].suffix}"))
        ):
            return
        choices = [Item("Keep it, and export nothing", False), Item("Overwrite it", True)]
        exists = os.path.exists(path)
        if exists and not await self.runner.ask(Picker(f"{path} exists", choices, verb="choose")):
            return
        warnings = await self._in_turn(lambda: self.citations.export_to(rows, name, path, exists))
        self._say(f"Wrote {counted(len(rows), 'paper')} to {path}.", warnings)

    async def _link(self, link: _Link) -> None:
        if path := await self._ask_path("The .bib file to keep in step", link.file):
            change = await self._in_turn(lambda: self.links.link(path, link.query))
            self._say(f"{path} now follows {link.subject}: {change}.", change.warnings)

    async def _ask_path(self, title: str, default: str) -> Path | None:
        remark = f"In {Path.cwd()}"
        prompt = Prompt(title, default, remark=remark, complete=complete_path, replacing=True)
        return typed_path(text) if (text := await self.runner.ask(prompt)) else None

    async def _in_turn(self, work: Callable[[], T]) -> T:
        """Citing pins keys, and must see the marks just made, so it queues with the writes."""
        return await self.runner.aside(asyncio.wrap_future(self.browser.in_turn(work)))

    def _say(self, message: str, warnings: Sequence[str]) -> None:
        more = f" ({len(warnings) - 1} more)" if len(warnings) > 1 else ""
        self.bar.say(
            f"{message} Warning: {warnings[0]}{more}" if warnings else message, bool(warnings)
        )

"""Reaching outside for one paper: its links, its PDF and its reviews."""

import asyncio
from dataclasses import dataclass

from paperreader.domain.paper import Paper, code_links, page_link
from paperreader.library import jobs
from paperreader.library.browsing.listing import Listing
from paperreader.library.workspace import Workspace
from paperreader.system.desktop.programs import open_file, open_link
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import counted
from paperreader.tui.commands.jobs import Jobs
from paperreader.tui.commands.runner import Runner
from paperreader.tui.render.items import Item
from paperreader.tui.render.keys import Keys
from paperreader.tui.render.pages import pdf_page, reviews_page
from paperreader.tui.screens.picker import Picker
from paperreader.tui.widgets.bars import BottomBar
from paperreader.tui.widgets.panes import Panes


@dataclass(frozen=True)
class Fetch:
    workspace: Workspace
    listing: Listing
    panes: Panes
    jobs: Jobs
    runner: Runner
    bar: BottomBar
    keys: Keys

    async def open(self, url: str) -> None:
        opened = await self.runner.aside(asyncio.to_thread(open_link, url))
        self.bar.say(f"Opened {url}" if opened else f"There is no browser here. The link is {url}")

    async def page(self) -> None:
        if paper := self.listing.paper:
            if not (url := page_link(paper)):
                raise PaperReaderError(
                    f"This paper has no link. Press {self.keys.key('download')} to "
                    "download its venue."
                )
            await self.open(url)

    async def code(self) -> None:
        links = code_links(self.listing.paper or Paper())
        if not links:
            raise PaperReaderError(
                "This paper links to no code. Search has:code for those that do."
            )
        items = [Item(one, one) for one in links]
        url = await self.runner.ask(Picker("Code", items, verb="open")) if links[1:] else links[0]
        if url:
            await self.open(url)

    async def pdf(self) -> None:
        if not (rows := list(self.listing.targets())):
            return
        documents = self.workspace.documents
        (paths, self.workspace.login.token), notes = await self.jobs.run(
            "Fetching the PDF", jobs.pdfs, rows, self.workspace.login.token
        )
        if len(rows) > 1:
            saved = f"{counted(len(paths), 'PDF')} in {self.workspace.settings.pdf_folder}."
            self.bar.say(" ".join([saved, *notes[:2]]), bool(notes))
            return
        path = paths[rows[0]]
        if await self.runner.aside(asyncio.to_thread(open_file, path)):
            self.bar.say(f"Opened {path}")
            return
        pages = await self.runner.aside(asyncio.to_thread(documents.pdf_pages, path))
        if self._is_still_on(rows[0]):
            self.panes.open(pdf_page(pages), "pdf")
        self.bar.say(f"Saved {path}")

    async def reviews(self) -> None:
        row, paper, documents = self.listing.row, self.listing.paper, self.workspace.documents
        if not (row and paper):
            return
        if not documents.saved_reviews(row) or self.panes.page.document == "reviews":
            self.workspace.login.token, _ = await self.jobs.run(
                "Fetching the reviews", jobs.reviews, row, self.workspace.login.token
            )
        if self._is_still_on(row):
            self.panes.open(reviews_page(paper, documents.saved_reviews(row) or []), "reviews")
        else:
            key = self.keys.key("reviews")
            self.bar.say(f"The reviews of {paper.key} are here: press {key} on it.")

    def _is_still_on(self, row: int) -> bool:
        """A document that comes late must not take the keys from a search being typed."""
        return self.listing.row == row and self.panes.screen.focused in (None, *self.panes.children)

"""Reaching outside for one paper: its links and its reviews."""

import asyncio

from paperreader.domain.paper import Paper, code_links, page_link
from paperreader.library import jobs
from paperreader.system.desktop.programs import open_link
from paperreader.system.errors import PaperReaderError
from paperreader.tui.parts import Parts
from paperreader.tui.render.items import Item
from paperreader.tui.render.pages import reviews_page
from paperreader.tui.screens.picker import Picker


async def open_url(ui: Parts, url: str) -> None:
    opened = await ui.runner.aside(asyncio.to_thread(open_link, url))
    ui.bar.say(f"Opened {url}" if opened else f"There is no browser here. The link is {url}")


async def page(ui: Parts) -> None:
    if paper := ui.listing.paper:
        if not (url := page_link(paper)):
            raise PaperReaderError(
                f"This paper has no link. Press {ui.keys.key('download')} to download its venue."
            )
        await open_url(ui, url)


async def code(ui: Parts) -> None:
    links = code_links(ui.listing.paper or Paper())
    if not links:
        raise PaperReaderError("This paper links to no code. Search has:code for those that do.")
    items = [Item(one, one) for one in links]
    url = await ui.runner.ask(Picker("Code", items, verb="open")) if links[1:] else links[0]
    if url:
        await open_url(ui, url)


async def reviews(ui: Parts) -> None:
    row, paper, documents = ui.listing.row, ui.listing.paper, ui.workspace.documents
    if not (row and paper):
        return
    if not documents.saved_reviews(row) or ui.panes.page.shows_reviews:
        await ui.jobs.run("Fetching the reviews", jobs.fetch_reviews, (row,))
    if is_still_on(ui, row):
        ui.panes.open_reviews(reviews_page(paper, documents.saved_reviews(row) or []))
    else:
        key = ui.keys.key("reviews")
        ui.bar.say(f"The reviews of {paper.key} are here: press {key} on it.")


def is_still_on(ui: Parts, row: int) -> bool:
    """A document that comes late must not take the keys from a search being typed."""
    return ui.listing.row == row and ui.panes.screen.focused in (None, ui.paper, *ui.panes.children)

"""Following a paper to its references, to the papers that cite it, or to an author or keyword."""

import asyncio
from collections.abc import Sequence

from paperreader.domain.citations import CitedWork
from paperreader.domain.document import Spot
from paperreader.domain.targets import Target
from paperreader.library import jobs
from paperreader.library.finding.view_types import ReferencesView, SearchView
from paperreader.library.ingest import messages as import_messages
from paperreader.reader.reading import Reading
from paperreader.system.errors import PaperReaderError
from paperreader.text.bibliography import LABEL, in_brief
from paperreader.tui.commands.keep_cited import keep_work
from paperreader.tui.commands.paper import match_references
from paperreader.tui.parts import Parts
from paperreader.tui.render.items import Item, containing, grouped
from paperreader.tui.screens.picker import Picker


async def follow(ui: Parts) -> None:
    """Go to the one part of the paper that the sentence names, or else ask where to go."""
    views, paper, row = ui.browser.views, ui.listing.paper, ui.listing.row
    if not (paper and row):
        return
    reading = ui.paper.reading if ui.paper else None
    targets = reading.targets_at_cursor() if reading else []
    if reading and len(targets) == 1 and not reading.entries_at_cursor():
        _jump(ui, targets[0].spot, f"{targets[0].name}.")
        return
    at_cursor, cited = await _references(ui, row)
    choices = await asyncio.to_thread(lambda: views.engine.facets.of_paper(paper))
    items = [
        *(_target_items(reading, targets) if reading else ()),
        *_items(ui, "At the cursor", at_cursor),
        *grouped(choices),
        *_items(ui, "References", cited),
    ]
    if not items:
        raise PaperReaderError(
            f"This paper names no authors or keywords. Press {ui.keys.key('similar')} "
            "for papers like it."
        )
    verb = "go to it" if cited or targets else "list its papers"
    picker = Picker("Follow", items, verb=verb, narrow=lambda text: containing(items, text))
    document = reading and reading.document
    if chosen := await ui.runner.ask(picker):
        is_stale = bool(reading and reading.document is not document)  # more pages have come
        if not (is_stale and isinstance(chosen, Target)):
            await _go(ui, chosen, cited, f"“{paper.title}”")


async def _go(
    ui: Parts, chosen: str | Target | CitedWork, among: list[CitedWork], citing: str
) -> None:
    if isinstance(chosen, str):
        ui.browser.navigator.enter(SearchView(query=f"{chosen} "))
        ui.panes.focus_list()
    elif isinstance(chosen, Target):
        _jump(ui, chosen.spot, f"{chosen.name}.")
    else:
        await go_to_work(ui, chosen, among, citing)


def _jump(ui: Parts, spot: Spot, message: str) -> None:
    if ui.paper:
        ui.paper.show_text()
        ui.paper.reading.jump_to(spot)
        ui.bar.say(f"{message} {ui.keys.key('back')} goes back.")


def _target_items(reading: Reading, targets: Sequence[Target]) -> list[Item]:
    pages = (reading.blocks[target.spot.block].page_at(target.spot.offset) for target in targets)
    items = [
        Item(target.name, target, f"page {page}")
        for target, page in zip(targets, pages, strict=True)
    ]
    return [Item("In this paper"), *items] if items else []


async def go_to_work(ui: Parts, work: CitedWork, among: Sequence[CitedWork], citing: str) -> None:
    """List the cited works that are here, with the cursor on this one.

    If it is not here, it is added by its link. Without one it is kept from its printed entry.
    """
    if not (work.row or work.link):
        await keep_work(ui, work)
        return
    row = work.row or await _add(ui, work)
    rows = (row if other == work else other.row for other in among)
    ui.browser.navigator.enter(
        ReferencesView(name=citing, rows=tuple(dict.fromkeys(filter(None, rows)))), row
    )
    ui.panes.focus_list()
    if ui.listing.marks_of(row).dismissed:
        ui.bar.say("You have dismissed that paper: search is:dismissed.")


def work_item(ui: Parts, work: CitedWork, figure: str = "") -> Item:
    label = None if figure else LABEL.match(work.text)
    if not work.row:
        state = "enter adds it" if work.link else "enter keeps it"
    else:
        state = "★ kept" if ui.listing.marks_of(work.row).bookmarked else "here"
    return Item(
        f"{label[0] if label else ''}{in_brief(work.text)}", work, f"{state} {figure}".strip()
    )


async def _references(ui: Parts, row: int) -> tuple[list[CitedWork], list[CitedWork]]:
    """Return the references that are cited at the cursor, and all of the paper's."""
    if not ui.paper:
        works = await asyncio.to_thread(lambda: ui.workspace.references.if_indexed(row))
        return [], works
    reading = ui.paper.reading
    await match_references(ui, reading)
    at_cursor = filter(None, map(reading.works.get, reading.entries_at_cursor()))
    return list(at_cursor), list(reading.works.values())


def _items(ui: Parts, heading: str, cited: Sequence[CitedWork]) -> list[Item]:
    here = sum(bool(work.row) for work in cited)
    items = [work_item(ui, work) for work in cited]
    return [Item(heading, detail=f"{here} of {len(cited)} here"), *items] if items else []


async def _add(ui: Parts, work: CitedWork) -> int:
    (request, report), _ = await ui.jobs.run(
        "Adding", jobs.add_links, ([work.link],), holds_keys=True
    )
    if not report.details.rows:
        raise PaperReaderError(" ".join(import_messages.failures(report)))
    ui.workspace.changes.poll()
    ui.browser.notice_papers()
    ui.browser.edits.record(request, report)
    ui.bar.say(f"{work.link}: {import_messages.additions(report)}")
    return int(report.details.rows[0])

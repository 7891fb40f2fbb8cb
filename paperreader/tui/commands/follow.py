"""Following a paper to its references, to the papers that cite it, or to an author or keyword."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from paperreader.domain.citations import CitedWork
from paperreader.domain.document import Spot
from paperreader.domain.targets import Target
from paperreader.library import jobs
from paperreader.library.finding.view_types import ReferencesView, SearchView
from paperreader.library.ingest import messages as import_messages
from paperreader.reader.reading import Reading
from paperreader.system.errors import PaperReaderError
from paperreader.text.bibliography import LABEL, in_brief
from paperreader.tui.commands.paper import match_references
from paperreader.tui.parts import Parts
from paperreader.tui.render.items import Item, containing, grouped
from paperreader.tui.screens.picker import Picker


class _Cited(NamedTuple):
    work: CitedWork
    # Its block, if the paper is open.
    number: int | None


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
            await _go(ui, chosen, [reference.work for reference in cited], f"“{paper.title}”")


async def _go(
    ui: Parts, chosen: str | Target | _Cited, among: list[CitedWork], citing: str
) -> None:
    if isinstance(chosen, str):
        ui.browser.navigator.enter(SearchView(query=f"{chosen} "))
        ui.panes.focus_list()
    elif isinstance(chosen, Target):
        _jump(ui, chosen.spot, f"{chosen.name}.")
    elif chosen.number is not None and not (chosen.work.row or chosen.work.link):
        _jump(ui, Spot(chosen.number), "It is not here, and names no id.")
    else:
        await go_to_work(ui, chosen.work, among, citing)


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
    """List the cited works that are here, with the cursor on this one. It is added if need be."""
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
        state = "enter adds it" if work.link else ""
    else:
        state = "★ kept" if ui.listing.marks_of(work.row).bookmarked else "here"
    return Item(
        f"{label[0] if label else ''}{in_brief(work.text)}", work, f"{state} {figure}".strip()
    )


async def _references(ui: Parts, row: int) -> tuple[list[_Cited], list[_Cited]]:
    """Return the references that are cited at the cursor, and all of the paper's."""
    if not ui.paper:
        works = await asyncio.to_thread(lambda: ui.workspace.references.if_indexed(row))
        return [], [_Cited(work, None) for work in works]
    reading = ui.paper.reading
    await match_references(ui, reading)
    cited = {number: _Cited(work, number) for number, work in reading.works.items()}
    return [cited[entry] for entry in reading.entries_at_cursor() if entry in cited], [
        *cited.values()
    ]


def _items(ui: Parts, heading: str, cited: Sequence[_Cited]) -> list[Item]:
    here = sum(bool(reference.work.row) for reference in cited)
    items = [work_item(ui, reference.work)._replace(value=reference) for reference in cited]
    return [Item(heading, detail=f"{here} of {len(cited)} here"), *items] if items else []


async def _add(ui: Parts, work: CitedWork) -> int:
    if not work.link:
        raise PaperReaderError(f"It is not here, and names no id: {work.text}")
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

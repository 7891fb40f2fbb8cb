"""Following a paper to its references, to the papers that cite it, or to an author or keyword."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from paperreader.domain.citations import CitedWork
from paperreader.library import jobs
from paperreader.library.finding.view_types import ReferencesView, SearchView
from paperreader.library.ingest import messages as import_messages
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
    views, paper, row = ui.browser.views, ui.listing.paper, ui.listing.row
    if not (paper and row):
        return
    at_cursor, cited = await _references(ui, row)
    choices = await asyncio.to_thread(lambda: views.engine.facets.of_paper(paper))
    items = [
        *_items(ui, "At the cursor", at_cursor),
        *grouped(choices),
        *_items(ui, "References", cited),
    ]
    if not items:
        raise PaperReaderError(
            f"This paper names no authors or keywords. Press {ui.keys.key('similar')} "
            "for papers like it."
        )
    verb = "go to it" if cited else "list its papers"
    picker = Picker("Follow", items, verb=verb, narrow=lambda text: containing(items, text))
    chosen = await ui.runner.ask(picker)
    if isinstance(chosen, str):
        ui.browser.navigator.enter(SearchView(query=f"{chosen} "))
        ui.panes.focus_list()
    elif (
        chosen
        and ui.paper
        and chosen.number is not None
        and not (chosen.work.row or chosen.work.link)
    ):
        ui.paper.show_text()
        ui.paper.reading.jump_to(chosen.number)
        ui.bar.say(f"It is not here, and names no id. {ui.keys.key('back')} goes back.")
    elif chosen:
        await go_to_work(ui, chosen.work, [one.work for one in cited], f"“{paper.title}”")


async def go_to_work(ui: Parts, work: CitedWork, among: Sequence[CitedWork], citing: str) -> None:
    """In a list of all of them that are here. One that is not is added by its id."""
    row = work.row or await _add(ui, work)
    rows = (row if one == work else one.row for one in among)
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
    """Those at the cursor, and all."""
    if not ui.paper:
        works = await asyncio.to_thread(lambda: ui.workspace.references.if_indexed(row))
        return [], [_Cited(work, None) for work in works]
    reading = ui.paper.reading
    await match_references(ui, reading)
    cited = {number: _Cited(work, number) for number, work in reading.works.items()}
    return [cited[one] for one in reading.entries_at_cursor() if one in cited], [*cited.values()]


def _items(ui: Parts, heading: str, cited: Sequence[_Cited]) -> list[Item]:
    here = sum(bool(one.work.row) for one in cited)
    items = [work_item(ui, one.work)._replace(value=one) for one in cited]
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

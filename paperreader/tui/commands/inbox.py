"""Following categories of arXiv, and opening the inbox."""

from dataclasses import replace

from paperreader.library import jobs
from paperreader.library.finding.view_types import InboxView
from paperreader.reader.listing import Place
from paperreader.tui.jobs import DOWNLOADING
from paperreader.tui.parts import Parts
from paperreader.tui.screens.prompt import Prompt


async def open_(ui: Parts) -> None:
    if ui.workspace.choices.followed.get():
        await _fetch(ui)
    elif typed := await ui.runner.ask(
        Prompt("Follow arXiv", remark="Such as cs.LG, or cs.CL cs.AI")
    ):
        await follow(ui, typed)


async def follow(ui: Parts, categories: str) -> None:
    await ui.runner.in_turn(lambda: ui.workspace.online.inbox.follow([categories]))
    await _fetch(ui)


async def unfollow(ui: Parts, category: str) -> None:
    await ui.runner.in_turn(lambda: ui.workspace.online.inbox.follow([], [category]))
    ui.bar.say(f"You no longer follow {category}.")


async def _fetch(ui: Parts) -> None:
    """What is here can be worked on meanwhile, and whatever comes of the fetch."""
    await _show(ui, is_entering=True)
    try:
        fetched, notes = await ui.jobs.run(DOWNLOADING, jobs.fetch_inbox, ())
    finally:
        ui.workspace.changes.poll()
    ui.browser.notice_papers()
    await _show(ui, is_entering=False)
    later = "" if isinstance(ui.listing.view, InboxView) else f"{ui.keys.key('inbox')} lists them."
    ui.bar.say(" ".join([fetched.message, *notes, later]), fetched.has_failed)


async def _show(ui: Parts, is_entering: bool) -> None:
    view, shown = await ui.runner.in_turn(ui.workspace.inbox_view), ui.listing.view
    if isinstance(shown, InboxView):
        rows = tuple(dict.fromkeys([*view.rows, *(() if is_entering else shown.rows)]))
        place = ui.listing.place if ui.listing.cursor or ui.paper else Place(view)
        ui.browser.navigator.show(place._replace(view=replace(view, query=shown.query, rows=rows)))
    elif is_entering:
        ui.panes.focus_list()
        ui.browser.navigator.enter(view)

"""Changing what is listed: filters, sorting, bookmarks, suggestions and the overview."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from paperreader.domain.citations import CitedWork
from paperreader.domain.results import Topic
from paperreader.library.finding.view_types import (
    AgendaView,
    BookmarksView,
    RecommendedView,
    SearchView,
    SimilarView,
    TopicView,
    View,
)
from paperreader.reader.listing import Place
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import counted
from paperreader.tui.commands.follow import go_to_work, work_item
from paperreader.tui.commands.keep_cited import keep_work
from paperreader.tui.parts import Parts
from paperreader.tui.render.items import Item, grouped
from paperreader.tui.runner import Remainder
from paperreader.tui.screens.picker import Picker

_FRAME_SECONDS = 0.06


class _ToKeep(NamedTuple):
    """A work of the map on which the user has pressed `b`."""

    work: CitedWork


async def filter_(ui: Parts) -> None:
    listing = ui.listing
    view, query = listing.view, listing.understood_query()
    among = None if view.is_search else list(listing.rows)

    def items(text: str) -> list[Item]:
        full = view.with_query(query).full_query
        return grouped(ui.browser.views.engine.facets.choices(full, text, among))

    picker = Picker("Filter", await asyncio.to_thread(items, ""), verb="filter", narrow=items)
    if clause := await ui.runner.ask(picker):
        ui.panes.focus_list()
        ui.browser.navigator.narrow(f"{query} {clause} ".lstrip())


def sort(ui: Parts) -> None:
    view = ui.listing.view.with_next_sort()
    ui.panes.focus_list()
    ui.browser.navigator.show(Place(view))


def bookmarks(ui: Parts) -> Remainder:
    return _toggle(ui, BookmarksView())


def agenda(ui: Parts) -> Remainder:
    return _toggle(ui, AgendaView())


def _toggle(ui: Parts, view: View) -> Remainder:
    ui.panes.focus_list()
    has_entered, engine = ui.browser.navigator.toggle(view), ui.browser.views.loaded_engine
    if has_entered and view.suggests_later and not (engine and engine.planner.is_ranked):
        return suggest(ui)
    return None


async def suggest(ui: Parts) -> None:
    """Add the suggestions to the agenda, once the user's own papers have been drawn."""
    await ui.runner.aside(asyncio.sleep(_FRAME_SECONDS))
    await ui.runner.aside(asyncio.to_thread(lambda: ui.browser.views.engine.planner.rank()))
    if ui.listing.view.suggests_later:
        ui.browser.navigator.reload()


def similar(ui: Parts) -> None:
    ui.select_counted()
    if ids := tuple(ui.listing.targets().values()):
        ui.listing.selection.clear()
        _enter(ui, SimilarView(seeds=ids))


def recommend(ui: Parts) -> Remainder:
    listing, view = ui.listing, ui.listing.view
    if view.is_recommendation and listing.offers_new and listing.has_bookmarks:
        ui.browser.rank_new()
        return None
    if view.is_recommendation or view.wanted_tag:
        return _toggle(ui, RecommendedView(tag=view.wanted_tag))
    if listing.has_bookmarks and (listing.offers_new or view.asks_for("new")):
        ui.panes.focus_list()
        ui.browser.rank_new()
        return None
    if listing.has_bookmarks:
        return _toggle(ui, RecommendedView())
    keep = ui.keys.key("bookmark")
    return overview(ui, f"No bookmarks yet: open a topic, and press {keep} on what you like")


async def overview(ui: Parts, title: str = "") -> None:
    """Show the map of the listed papers, and open what the user chooses there."""
    listing, views = ui.listing, ui.browser.views
    view, query = listing.view, listing.understood_query()
    rows = list(dict.fromkeys(listing.related_rows()))
    if not rows:
        raise PaperReaderError(f"Nothing is listed to map. Press {ui.keys.key('back')}.")
    ui.bar.say("Finding the topics…")
    topics, charts = await asyncio.to_thread(
        lambda: (views.engine.topics(rows), views.engine.overview(rows))
    )
    ui.bar.say("")
    items = _bars("Topics", [(topic.label, topic, len(topic.rows), topic.seen) for topic in topics])
    for chart in charts:
        items += _bars(
            chart.title, [(bar.label, bar.clause, bar.papers, bar.seen) for bar in chart.bars]
        )
    works, cited = await _most_cited(ui) if view.project else ([], [])
    items = cited + items
    title = title or f"Map of {counted(len(rows), 'paper')}"
    verb = "list them · b keep a cited work" if works else "list them"
    chosen = await ui.runner.ask(Picker(title, items[1:], verb=verb, size="whole", kept=_to_keep))
    if isinstance(chosen, Topic):
        _enter(ui, TopicView(name=chosen.label, rows=chosen.rows))
    elif isinstance(chosen, _ToKeep):
        await keep_work(ui, chosen.work)
    elif isinstance(chosen, CitedWork):
        await go_to_work(ui, chosen, works, f"#{view.project}")
    elif chosen:
        _enter(ui, view.with_query(f"{query} {chosen} ".lstrip()))


def _to_keep(value: object) -> _ToKeep | None:
    return _ToKeep(value) if isinstance(value, CitedWork) else None


async def _most_cited(ui: Parts) -> tuple[list[CitedWork], list[Item]]:
    """Return the unjudged works that a project's papers cite most, and their items."""
    marks, views = ui.listing.marks, ui.browser.views
    judged = {row for row, marked in marks.items() if marked.bookmarked or marked.dismissed}
    tagged = await asyncio.to_thread(
        lambda: views.results(SearchView.of_tag(ui.listing.view.project)).rows
    )
    works, citing = await asyncio.to_thread(ui.workspace.references.most_cited, tagged, judged)
    if not works:
        return [], []
    heading = Item("Cited most, and not kept", detail=f"by how many of {counted(citing, 'PDF')}")
    return works, [Item(""), heading, *(work_item(ui, work, f"{work.citing:>3}") for work in works)]


def _enter(ui: Parts, view: View) -> None:
    ui.panes.focus_list()
    ui.browser.navigator.enter(view)


def _bars(title: str, bars: Sequence[tuple[str, object, int, int]]) -> list[Item]:
    """Make the items of a chart.

    Each bar is its label, its value, and its papers in all and seen.
    """
    longest = max((papers for _, _, papers, _ in bars), default=0) or 1
    items = [Item(""), Item(title, detail="papers  seen")]
    for label, value, papers, seen in bars:
        share = seen / (papers or 1)
        items.append(Item(label, value, f"{papers:>6,} {share:>5.0%}", (papers / longest, share)))
    return items

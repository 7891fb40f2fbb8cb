"""Changing what is listed: filters, sorting, bookmarks, suggestions and the overview."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from paperreader.domain.choices import Choice
from paperreader.domain.results import SORTS, Topic
from paperreader.library.browsing.browser import Browser
from paperreader.library.browsing.listing import Place
from paperreader.library.views import View
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import counted
from paperreader.tui.commands.runner import Outcome, Runner
from paperreader.tui.render.items import Item, containing
from paperreader.tui.render.keys import Keys
from paperreader.tui.widgets.bars import BottomBar
from paperreader.tui.widgets.panes import Panes


@dataclass(frozen=True)
class Find:
    browser: Browser
    panes: Panes
    runner: Runner
    bar: BottomBar
    keys: Keys

    async def filter(self) -> None:
        from paperreader.tui.screens.picker import Picker

        listing = self.browser.listing
        view, query = listing.view, listing.understood_query()
        among = None if view.kind in ("all", "bookmarks") else list(listing.rows)

        def items(text: str) -> list[Item]:
            full = view._replace(query=query).full_query
            return _grouped(self.browser.views.filters(full, text, among))

        picker = Picker("Filter", await asyncio.to_thread(items, ""), verb="filter", narrow=items)
        if clause := await self.runner.ask(picker):
            self.panes.focus_list()
            self.browser.navigator.search(f"{query} {clause} ".lstrip())

    async def follow(self) -> None:
        from paperreader.tui.screens.picker import Picker

        if not (paper := self.browser.listing.paper):
            return
        if not (items := _grouped(await asyncio.to_thread(self.browser.views.leads, paper))):
            raise PaperReaderError(
                f"This paper names no authors or keywords. Press {self.keys.key('similar')} "
                "for papers like it."
            )
        picker = Picker(
            "Follow", items, verb="list its papers", narrow=lambda text: containing(items, text)
        )
        if clause := await self.runner.ask(picker):
            self.panes.focus_list()
            self.browser.navigator.enter(View(query=f"{clause} "))

    def sort(self) -> None:
        view = self.browser.listing.view
        if view.kind == "agenda":
            raise PaperReaderError("The agenda is always in order of time.")
        sorts = SORTS if view.kind == "bookmarks" or view.sort == SORTS[-1] else SORTS[:-1]
        following = sorts[(sorts.index(view.sort) + 1) % len(sorts)]
        self.panes.focus_list()
        self.browser.navigator.show(Place(view._replace(sort=following)))

    def toggle(self, view: View) -> None:
        self.panes.focus_list()
        if self.browser.listing.view.kind == view.kind:
            self.browser.navigator.leave()
        else:
            self.browser.navigator.enter(view)

    def similar(self) -> None:
        if ids := tuple(self.browser.listing.targets().values()):
            self.browser.listing.selection.clear()
            self.panes.focus_list()
            self.browser.navigator.enter(View("similar", seeds=ids))

    def recommend(self) -> Outcome:
        view, views = self.browser.listing.view, self.browser.views
        tag = views.tag_of(view.query) if "tag" in view.query.lower() else ""
        listing = self.browser.listing
        wants_new = listing.offers_new or "is:new" in view.query.lower()
        if wants_new and listing.has_bookmarks and not (tag or view.kind == "recommended"):
            self.panes.focus_list()
            self.browser.rank_new()
            return None
        if view.kind == "recommended" or tag or listing.has_bookmarks:
            self.toggle(View("recommended", name=tag))
            return None
        keep = self.keys.key("bookmark")
        return self.overview(f"No bookmarks yet: open a topic, and press {keep} on what you like")

    async def overview(self, title: str = "") -> None:
        from paperreader.tui.screens.picker import Picker

        listing, views = self.browser.listing, self.browser.views
        view, query, rows = listing.view, listing.understood_query(), listing.related_rows()
        if not rows:
            raise PaperReaderError(f"Nothing is listed to map. Press {self.keys.key('back')}.")
        self.bar.say("Finding the topics…")
        topics, charts = await asyncio.to_thread(lambda: (views.topics(rows), views.overview(rows)))
        self.bar.say("")
        items = _bars("Topics", [(one.label, one, len(one.rows), one.seen) for one in topics])
        for chart in charts:
            items += _bars(
                chart.title, [(one.label, one.clause, one.papers, one.seen) for one in chart.bars]
            )
        title = title or f"Map of {counted(len(rows), 'paper')}"
        chosen = await self.runner.ask(Picker(title, items[1:], verb="list them", size="whole"))
        if isinstance(chosen, Topic):
            view = View("topic", name=chosen.label, rows=chosen.rows)
        elif chosen:
            view = view._replace(query=f"{query} {chosen} ".lstrip())
        if chosen:
            self.panes.focus_list()
            self.browser.navigator.enter(view)


def _grouped(choices: Sequence[Choice]) -> list[Item]:
    items = []
    for place, choice in enumerate(choices):
        if place == 0 or choices[place - 1].facet != choice.facet:
            items.append(Item(choice.facet.capitalize()))
        items.append(Item(choice.label, choice.clause, f"{choice.papers:,}"))
    return items


def _bars(title: str, bars: Sequence[tuple[str, object, int, int]]) -> list[Item]:
    """Each is a label, what choosing it gives, how many papers it has, and how many were seen."""
    longest = max((papers for _, _, papers, _ in bars), default=0) or 1
    items = [Item(""), Item(title, detail="papers  seen")]
    for label, value, papers, seen in bars:
        share = seen / (papers or 1)
        items.append(Item(label, value, f"{papers:>6,} {share:>5.0%}", (papers / longest, share)))
    return items

"""Opening the agenda. The user's own papers are drawn first, and the suggestions follow."""

import asyncio
from dataclasses import dataclass

from paperreader.library.browsing.browser import Browser
from paperreader.library.views import View
from paperreader.tui.commands.runner import Outcome, Runner
from paperreader.tui.widgets.panes import Panes

# Ranking would slow the frame that is being drawn.
_FRAME_SECONDS = 0.06


@dataclass(frozen=True)
class Agenda:
    browser: Browser
    panes: Panes
    runner: Runner

    def toggle(self) -> Outcome:
        self.panes.focus_list()
        if self.browser.listing.view.kind == "agenda":
            self.browser.navigator.leave()
            return None
        self.browser.navigator.enter(View("agenda"))
        return None if self.browser.views.is_agenda_ranked else self.suggest()

    async def suggest(self) -> None:
        await self.runner.aside(asyncio.sleep(_FRAME_SECONDS))
        views = self.browser.views
        await self.runner.aside(asyncio.to_thread(lambda: views.planner.rank()))
        if self.browser.listing.view.kind == "agenda":
            self.browser.navigator.reload()

"""Adding papers by their links or ids."""

import asyncio
from dataclasses import dataclass

from paperreader.domain.marks import UNMARKED
from paperreader.library import account, jobs
from paperreader.library.browsing.browser import Browser
from paperreader.library.workspace import Workspace
from paperreader.system.progress import counted
from paperreader.tui.commands.jobs import Jobs
from paperreader.tui.commands.runner import Runner
from paperreader.tui.render.keys import Keys
from paperreader.tui.render.typeset import Paragraph, run
from paperreader.tui.screens.dialog import Sheet
from paperreader.tui.screens.prompt import Prompt
from paperreader.tui.widgets.bars import BottomBar

_KINDS = "Paste links or ids from arXiv or OpenReview, or DOIs: one, several, or a whole message."
_MOST_IN_THE_BAR = 2


@dataclass(frozen=True)
class Add:
    workspace: Workspace
    browser: Browser
    jobs: Jobs
    runner: Runner
    bar: BottomBar
    keys: Keys

    async def run(self) -> None:
        listing, login = self.browser.listing, self.workspace.login
        bare = await asyncio.to_thread(self.browser.views.bare_among, listing.rows)
        offer = f" Enter alone fills in {counted(len(bare), 'listed paper')} from their links."
        text = await self.runner.ask(
            Prompt("Add papers", remark=_KINDS + offer if bare else _KINDS)
        )
        if text is None or not (texts := [text] if text else bare):
            return
        ((request, report), login.token), notes = await self.jobs.run(
            "Adding", jobs.add, texts, UNMARKED, login.token, holds_keys=True
        )
        self.workspace.changes.poll()
        if text:
            self.browser.stock.take_in(request, report)
        else:
            self.browser.stock.record(request, report)
        said = [account.additions(report), *notes]
        if dismissed := sum(listing.marks_of(row).dismissed for row in report.details.rows):
            said.append(f"You have dismissed {dismissed:,}: search is:dismissed.")
        details = [*account.failures(report), *report.remarks]
        is_brief = len(details) <= _MOST_IN_THE_BAR
        self.bar.say(" ".join(said + details if is_brief else said), bool(report.skipped))
        if not is_brief:
            lines = [Paragraph([run(line)], hanging=2) for line in details]
            await self.runner.ask(Sheet(said[0].rstrip("."), lines, "tall"))

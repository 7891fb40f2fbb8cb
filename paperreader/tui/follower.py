"""Following the library: the screen shows each change, and the index is built when it is behind."""

import asyncio
from collections.abc import Awaitable, Callable

from paperreader.domain.results import Ranking
from paperreader.library.changes import Changed
from paperreader.library.jobs import catch_up
from paperreader.library.upkeep import Chore
from paperreader.library.workspace import Workspace
from paperreader.reader.browser import Browser
from paperreader.system.errors import PaperReaderError
from paperreader.tui.jobs import Jobs
from paperreader.tui.runner import Runner
from paperreader.tui.widgets.bars import BottomBar

EXCHANGE_SECONDS = 2.0


class _OncePerChange:
    """Runs some work once for each call, but never twice at a time. A failure is not retried."""

    def __init__(self, work: Callable[[], Awaitable[None]]) -> None:
        self._work = work
        self._is_running = self._is_due = False

    async def __call__(self) -> None:
        self._is_due = True
        if self._is_running:
            return
        self._is_running = True
        try:
            while self._is_due:
                self._is_due = False
                await self._work()
        finally:
            self._is_running = False


class Follower:
    """Shows each change of the library, and does the slow chores of `Upkeep` as jobs."""

    def __init__(
        self, workspace: Workspace, browser: Browser, runner: Runner, jobs: Jobs, bar: BottomBar
    ) -> None:
        self._workspace = workspace
        self._browser = browser
        self._runner = runner
        self._jobs = jobs
        self._bar = bar
        self.update_indexes = _OncePerChange(self._update_index)
        self._after_index = [_OncePerChange(self._add_vectors), _OncePerChange(self._index_pdfs)]

    def catch_up(self, change: Changed) -> None:
        """React to a change that has been announced."""
        if warnings := self._browser.catch_up(change):
            self._bar.warn(" ".join(warnings[:2]))
        if change & (Changed.PAPERS | Changed.INDEX | Changed.MODEL):
            self._runner.run(self.update_indexes)

    async def keep_exchanging(self) -> None:
        """Exchange changes with the paired devices, for as long as the reader is open."""
        while True:
            pause = EXCHANGE_SECONDS
            try:
                is_paired = self._workspace.upkeep.is_due(Chore.EXCHANGE)
                if is_paired and (warnings := await self._exchange()):
                    self._bar.warn(" ".join(warnings[:2]))
            except PaperReaderError as error:
                self._bar.warn(error)
                pause *= 30
            await asyncio.sleep(pause)

    async def _exchange(self) -> list[str]:
        if (warnings := await asyncio.wrap_future(self._browser.exchange())) is None:
            chore = Chore.EXCHANGE
            warnings, _ = await self._jobs.run(chore.value, catch_up, (chore,), is_command=False)
            if warnings:  # a new process would fail as this one did, and say so each time
                raise PaperReaderError(" ".join(warnings[:2]))
        return list(warnings)

    async def _do(self, chore: Chore) -> bool:
        """Run a chore as a job if it is due, and return whether it was."""
        is_due = await self._runner.aside(asyncio.to_thread(self._workspace.upkeep.is_due, chore))
        if is_due:
            await self._jobs.run(chore.value, catch_up, (chore,))
            self._workspace.changes.poll()
        return is_due

    async def _update_index(self) -> None:
        if not await self._do(Chore.INDEX):  # a new index is announced, and leads back here
            for chore in self._after_index:
                self._runner.run(chore)

    async def _index_pdfs(self) -> None:
        await self._do(Chore.PDF_TEXTS)

    async def _add_vectors(self) -> None:
        has_added = await self._do(Chore.VECTORS)
        if has_added and self._browser.listing.results.ranking is not Ranking.TERMS:
            self._browser.navigator.rerank()

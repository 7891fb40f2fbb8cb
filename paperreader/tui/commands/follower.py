"""Following the library: the screen shows each change, and the index is built when it is behind."""

import asyncio
from collections.abc import Awaitable, Callable

from paperreader.domain.results import Ranking
from paperreader.library.changes import Changed
from paperreader.library.workspace import Workspace
from paperreader.reader.browser import Browser
from paperreader.system.errors import PaperReaderError
from paperreader.tui.commands.jobs import EMBEDDING, EXCHANGING, INDEXING, INDEXING_PDFS, Jobs
from paperreader.tui.commands.runner import Runner
from paperreader.tui.widgets.bars import BottomBar

EXCHANGE_SECONDS = 2.0


class _OncePerChange:
    """So that a job that failed, or was cancelled, is not followed by the same again."""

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
    def __init__(
        self, workspace: Workspace, browser: Browser, runner: Runner, jobs: Jobs, bar: BottomBar
    ) -> None:
        self._workspace, self._browser, self._runner = workspace, browser, runner
        self._jobs, self._bar = jobs, bar
        self.index, self._embed = _OncePerChange(self._index), _OncePerChange(self._add_vectors)
        self._index_pdfs = _OncePerChange(self._add_texts)

    def catch_up(self, change: Changed) -> None:
        if warnings := self._browser.catch_up(change):
            self._bar.warn(" ".join(warnings[:2]))
        if change & (Changed.PAPERS | Changed.INDEX | Changed.MODEL):
            self._runner.run(self.index)

    async def keep_exchanging(self) -> None:
        """With the other devices, for as long as the reader is open."""
        while True:
            pause = EXCHANGE_SECONDS
            try:
                if self._workspace.is_paired and (warnings := await self._exchange()):
                    self._bar.warn(" ".join(warnings[:2]))
            except PaperReaderError as error:
                self._bar.warn(error)
                pause *= 30
            await asyncio.sleep(pause)

    async def _exchange(self) -> list[str]:
        if (warnings := await asyncio.wrap_future(self._browser.exchange())) is None:
            warnings, _ = await self._jobs.run(EXCHANGING, "exchange", is_command=False)
            if warnings:  # a new process would fail as this one did, and say so each time
                raise PaperReaderError(" ".join(warnings[:2]))
        return list(warnings)

    async def _index(self) -> None:
        if await self._runner.aside(asyncio.to_thread(self._workspace.indexer.is_behind)):
            await self._jobs.run(INDEXING, "indexer.update")
            self._workspace.changes.poll()
        else:
            self._runner.run(self._embed)
            self._runner.run(self._index_pdfs)

    async def _add_texts(self) -> None:
        if await self._runner.aside(asyncio.to_thread(self._workspace.indexer.unindexed_pdfs)):
            await self._jobs.run(INDEXING_PDFS, "indexer.update_texts")
            self._workspace.changes.poll()

    async def _add_vectors(self) -> None:
        if await self._runner.aside(asyncio.to_thread(self._workspace.meaning.missing)):
            await self._jobs.run(EMBEDDING, "meaning.embed")
            if self._browser.listing.results.ranking is not Ranking.TERMS:
                self._browser.navigator.rerank()

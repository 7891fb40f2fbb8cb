"""Work that only its newest request matters to, such as a search, run off the keyboard's thread."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import Any, TypeVar

from textual.app import App

from paperreader.system.errors import PaperReaderError

T = TypeVar("T")
# Work this quick is drawn with its key. Slower work follows, and typing goes on.
PATIENCE_SECONDS = 0.05


class Loader:
    """Runs work on a thread, and passes the result on, unless newer work was asked for."""

    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._wanted: tuple[Callable[[], Any], Callable[[Any], object]] | None = None
        self._idle = asyncio.Event()
        self._asked = asyncio.Event()
        self._idle.set()

    def load(self, work: Callable[[], T], then: Callable[[T], object]) -> None:
        """Ask for `work` to be done, and for `then` to get its result on the keyboard's thread."""
        self._wanted = work, then
        self._idle.clear()
        self._asked.set()

    async def finished(self) -> None:
        await self._idle.wait()

    async def arrivals(self) -> AsyncIterator[PaperReaderError | None]:
        """Do the work that is asked for. Yield None after each `then`, or else the error."""
        while await self._asked.wait():
            patience = PATIENCE_SECONDS
            while self._wanted:
                (work, then), self._wanted = self._wanted, None
                try:
                    result = await self._off_thread(work, patience)
                    if not self._wanted:
                        then(result)
                        yield None
                except PaperReaderError as error:
                    yield error
                patience = 0
                self._app.screen.check_idle()
            self._asked.clear()
            self._idle.set()

    async def _off_thread(self, work: Callable[[], T], patience: float) -> T:
        outcome = asyncio.get_running_loop().run_in_executor(None, work)
        with self._app.batch_update():
            await asyncio.wait([outcome], timeout=patience)
        if not outcome.done():
            self._app.screen.check_idle()  # draw what the batch held back
        return await outcome

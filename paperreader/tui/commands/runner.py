"""Running commands. Later keys wait for one, except while it asks the user or waits aside."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

from textual.app import App
from textual.screen import Screen

from paperreader.library.browsing.browser import Browser
from paperreader.system.errors import PaperReaderError
from paperreader.tui.type_ahead import TypeAhead

T = TypeVar("T")
Outcome = Coroutine[Any, Any, None] | None


class Runner:
    def __init__(
        self,
        app: App[Any],
        type_ahead: TypeAhead,
        ended: Callable[[PaperReaderError | None], object],
    ) -> None:
        self._app, self._type_ahead, self._ended = app, type_ahead, ended

    def run(self, command: Callable[[], Outcome]) -> None:
        try:
            if rest := command():
                self._type_ahead.hold()
                self._app.run_worker(self._finish(rest), group="commands")
        except PaperReaderError as error:
            self._ended(error)
        else:
            self._ended(None)

    async def _finish(self, rest: Awaitable[None]) -> None:
        try:
            await rest
        except PaperReaderError as error:
            self._ended(error)
        else:
            self._ended(None)
        self._type_ahead.release()

    async def ask(self, dialog: Screen[T]) -> T | None:
        answer: asyncio.Future[T | None] = asyncio.get_running_loop().create_future()

        def answered(result: T | None) -> None:
            self._type_ahead.hold()
            answer.set_result(result)

        self._ended(None)
        await self._app.push_screen(dialog, answered)
        self._type_ahead.release()
        return await answer

    async def in_turn(self, browser: Browser, write: Callable[[], T]) -> T:
        """For what writes, or must see the marks just made: it queues behind them."""
        return await self.aside(asyncio.wrap_future(browser.in_turn(write)))

    async def aside(self, work: Awaitable[T]) -> T:
        """Wait for something while the user goes on."""
        self._ended(None)
        with self._type_ahead.released():
            return await work

"""Running commands. Later keys wait for one, except while it asks the user or waits aside."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

from textual.app import App
from textual.screen import Screen

from paperreader.system.errors import PaperReaderError
from paperreader.tui.screens.main import MainScreen
from paperreader.tui.type_ahead import TypeAhead

T = TypeVar("T")
# What a command has still to do when it returns, if it must wait for something.
Remainder = Coroutine[Any, Any, None] | None


class Runner:
    """On the keyboard's thread. The screen is drawn whenever a command ends or starts to wait."""

    def __init__(self, app: App[Any], type_ahead: TypeAhead, screen: MainScreen) -> None:
        self._app, self._type_ahead, self._screen = app, type_ahead, screen

    def run(self, command: Callable[[], Remainder]) -> None:
        try:
            if rest := command():
                self._type_ahead.hold()
                self._app.run_worker(self._finish(rest), group="commands")
        except PaperReaderError as error:
            self._screen.show(error)
        else:
            self._screen.show()

    async def _finish(self, rest: Awaitable[None]) -> None:
        try:
            await rest
        except PaperReaderError as error:
            self._screen.show(error)
        else:
            self._screen.show()
        self._type_ahead.release()

    async def ask(self, dialog: Screen[T]) -> T | None:
        answer: asyncio.Future[T | None] = asyncio.get_running_loop().create_future()

        def answered(result: T | None) -> None:
            self._type_ahead.hold()
            answer.set_result(result)

        self._screen.show()
        await self._app.push_screen(dialog, answered)
        self._type_ahead.release()
        return await answer

    async def in_turn(self, write: Callable[[], T]) -> T:
        """For what writes, or must see the marks just made: it queues behind them."""
        return await self.aside(asyncio.wrap_future(self._screen.browser.in_turn(write)))

    async def aside(self, work: Awaitable[T]) -> T:
        """Wait for something while the user goes on."""
        self._screen.show()
        with self._type_ahead.released():
            return await work

"""Keys and clicks, given to Textual one at a time.

Textual sends each to the focused widget's own queue at once. In a burst the letters after `/`
would then reach the list before the search line had the focus, and run as commands.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from textual import events
from textual.app import App
from textual.dom import DOMNode
from textual.errors import NoWidget
from textual.widgets import Input


class TypeAhead:
    """A queue of the terminal's input. Each event is fully handled before the next one."""

    def __init__(
        self,
        app: App[Any],
        deliver: Callable[[events.Event], Awaitable[None]],
        on_key: Callable[[], object],
    ) -> None:
        self._app = app
        self._deliver = deliver
        self._on_key = on_key
        self._events: asyncio.Queue[events.Event] = asyncio.Queue()
        self._holds = 0
        self._free = asyncio.Event()
        self._free.set()

    def take(self, event: events.Event) -> bool:
        """Queue an event if it is fresh input from the terminal, and return whether it was."""
        kinds = events.InputEvent | events.Paste | events.AppFocus | events.AppBlur
        if is_input := isinstance(event, kinds) and not event.is_forwarded:
            self._events.put_nowait(event)
        return is_input

    def hold(self) -> None:
        """Keep later input waiting until `release`."""
        self._holds += 1
        self._free.clear()

    def release(self) -> None:
        self._holds -= 1
        if not self._holds:
            self._free.set()

    @contextmanager
    def released(self) -> Iterator[None]:
        """Let input through during the block, though the caller holds it."""
        self.release()
        try:
            yield
        finally:
            self.hold()

    async def drained(self) -> None:
        await self._events.join()
        await self._free.wait()

    async def run(self) -> None:
        while True:
            event = await self._events.get()
            await self._free.wait()
            # A frame drawn half-way through would make the real one wait for the next tick.
            with self._app.batch_update():
                await self._handle(event)
            self._app.screen.check_idle()
            self._events.task_done()

    async def _handle(self, event: events.Event) -> None:
        app, screen = self._app, self._app.screen
        if isinstance(event, events.Key | events.Paste):
            app.app_focus = True  # a file dropped on the window comes without the focus
        if isinstance(event, events.Key):
            self._on_key()
            if event.is_printable and isinstance(app.focused, Input) and not screen.is_modal:
                # No binding applies to it, and finding that out is slow.
                app.focused.post_message(event)
                await _caught_up(app.focused)
                return
        route = self._route(event)
        await self._deliver(event)
        if event.is_forwarded:  # or else a priority binding has dealt with it already
            # Once for it to bubble up and run its binding, and once for what that posts.
            for node in route * 2:
                await _caught_up(node)
        elif screen is not app.screen:  # a closed dialog's answer is on its way
            await _caught_up(app)

    def _route(self, event: events.Event) -> list[DOMNode]:
        app = self._app
        if isinstance(event, events.MouseMove):
            return []
        if isinstance(event, events.MouseEvent):
            with suppress(NoWidget):
                target = app.mouse_captured or app.get_widget_at(event.x, event.y)[0]
                return target.ancestors_with_self
        return (app.focused or app.screen).ancestors_with_self


async def _caught_up(node: DOMNode) -> None:
    """Wait until a node has handled the messages that it has now, or is gone."""
    turn = asyncio.get_running_loop().create_future()
    if node.call_later(lambda: turn.set_result(None)):
        gone = [] if isinstance(node, App) else [node.task]
        await asyncio.wait([turn, *gone], return_when=asyncio.FIRST_COMPLETED)

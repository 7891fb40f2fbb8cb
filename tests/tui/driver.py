"""The reader under Textual's pilot."""

import asyncio
from contextlib import asynccontextmanager, closing

from textual import events
from textual.keys import _character_to_key

from paperreader.tui.app import Reader


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app, self.listing = pilot, pilot.app, pilot.app.browser.listing

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def current(self):
        return self.listing.paper.id

    def send(self, *keys):
        """All at once, as a fast typist's keys arrive."""
        for key in keys:
            character = key if len(key) == 1 else " " if key == "space" else None
            self.app.post_message(
                events.Key(_character_to_key(key) if len(key) == 1 else key, character)
            )

    def mouse(self, kind, x, y):
        self.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False, x, y))

    def click(self, x, y):
        self.mouse(events.MouseDown, x, y)
        self.mouse(events.MouseUp, x, y)

    def find(self, text):
        """Where on the screen some text starts."""
        lines = self.text.splitlines()
        return next((line.index(text), y) for y, line in enumerate(lines) if text in line)

    async def press(self, *keys, saved=True):
        """Returns when the screen has caught up and, unless told otherwise, the library too."""
        self.send(*keys)
        for _ in range(2):
            await self.pilot.pause(0)
            await asyncio.wait_for(self.app.type_ahead.drained(), 60)
            if saved:
                await asyncio.to_thread(self.app.browser.wait)
            loaders = self.app._searches, self.app._reasons
            while any(not one._idle.is_set() for one in loaders) or self._is_suggesting():
                await asyncio.sleep(0.002)
        await self.pilot.pause()

    def _is_suggesting(self):
        return any(worker.group == "default" for worker in self.app.workers)

    async def until(self, text):
        for _ in range(1200):
            if text in self.text or text in " ".join(self.text.split()):  # a message may wrap
                return await self.press()
            await asyncio.sleep(0.05)
        raise AssertionError(f"{text!r} never appeared on:\n{self.text}")


@asynccontextmanager
async def reading(workspace, size=(120, 30)):
    app = Reader(workspace)
    with closing(app.browser):
        async with app.run_test(size=size) as pilot:
            driver = Driver(pilot)
            await driver.press()
            yield driver

"""The application: it makes the reader's parts, binds the keys, and connects them.

The flow is one way: a key or an announced change starts a command, the command changes the
`Browser`, and `MainScreen.show` draws that. A search that a command asks for arrives in
`_show_searches`, which ends in `show` as well. All of this is on Textual's thread, the keyboard's.
"""

import asyncio
import gc
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from string import digits
from typing import TYPE_CHECKING

from textual import events
from textual.app import App
from textual.driver import Driver
from textual.screen import Screen
from textual.worker import WorkerFailed

from paperreader.library.changes import Changed
from paperreader.library.workspace import Workspace
from paperreader.reader.browser import Browser
from paperreader.system.errors import PaperReaderError
from paperreader.text.markup import plain
from paperreader.tui.driver import without_kitty_keys
from paperreader.tui.follower import Follower
from paperreader.tui.jobs import Jobs
from paperreader.tui.keymap import Command, configured_commands
from paperreader.tui.loader import PATIENCE_SECONDS, Loader
from paperreader.tui.parts import Parts
from paperreader.tui.refiner import Refiner, search_as_typed
from paperreader.tui.render.captions import KeyNames
from paperreader.tui.runner import Remainder, Runner
from paperreader.tui.screens.main import MainScreen
from paperreader.tui.theme import THEMES, theme_for
from paperreader.tui.type_ahead import TypeAhead
from paperreader.tui.widgets.bars import BottomBar
from paperreader.tui.widgets.page import Page
from paperreader.tui.widgets.panes import Panes
from paperreader.tui.widgets.paper_list import PaperList
from paperreader.tui.widgets.reading_pane import ReadingPane
from paperreader.tui.widgets.search_line import SearchLine

if TYPE_CHECKING:
    from paperreader.tui.commands.table import Functions

_MOST_DIGITS = 6


def _commands() -> "Functions":
    """Import the commands, which the first frame does not need."""
    from paperreader.tui.commands.table import FUNCTIONS

    return FUNCTIONS


class Reader(App[None], inherit_bindings=False):
    """The full-screen reader. `first` is called once it has drawn its first frame."""

    TITLE = "paperreader"
    CSS_PATH = "reader.tcss"
    # Textual's own finds its commands after a pause, so a burst of keys would outrun it.
    ENABLE_COMMAND_PALETTE = False

    def __init__(
        self, workspace: Workspace, first: Callable[[Browser], object] = lambda _: None
    ) -> None:
        super().__init__()
        self._workspace = workspace
        self._first = first
        self.failure: BaseException | None = None
        settings = workspace.settings
        commands = configured_commands(settings, workspace.folders.config_file)
        self._commands = {command.name: command for command in commands}
        taken = {key for command in commands for key in command.keys}
        for binding in (binding for command in commands for binding in command.bindings(taken)):
            # With priority a key need not bubble up from the pane, which would cost a fifth.
            self._bindings.bind(binding.key, binding.action, binding.description, priority=True)
        for digit in set(digits) - taken:
            self._bindings.bind(digit, f"count({digit!r})", priority=True)
        self._count = ""  # the digits typed before a command
        for theme in THEMES.values():
            self.register_theme(theme)
        chosen = settings.theme or workspace.choices.theme.get()
        self.theme = theme_for(chosen, self.console.color_system)
        self._make_parts(workspace, commands)

    def _make_parts(self, workspace: Workspace, commands: list[Command]) -> None:
        """Make the widgets and helpers. Each is given only parts that were made before it."""
        keys = KeyNames({command.name: command.keys for command in commands})
        self._searches = Loader(self)
        self._reasons = Loader(self)
        self.browser = browser = Browser(workspace, self._searches.load)
        listing, views, meaning = browser.listing, browser.views, workspace.meaning
        search = partial(search_as_typed, browser, meaning)
        line = SearchLine(
            search,
            lambda query: views.engine.facets.completion(query),
            views.may_complete,
            lambda: browser.searches,
        )
        panes = Panes(PaperList(listing), ReadingPane(listing, views, self._reasons))
        panes.papers.is_one_line = workspace.choices.one_line.get()
        panes.page.shows_translations = workspace.choices.translations.get()
        self._main = main = MainScreen(browser, meaning, keys, line, panes)
        self._line = line
        self._bar = main.bar
        self.type_ahead = TypeAhead(self, super().on_event, lambda: main.bar.say(""))
        self._runner = runner = Runner(self, self.type_ahead, main)
        self._refiner = Refiner(browser, meaning, main)
        jobs = Jobs(workspace.folders, runner, main.bar, keys)
        self._follower = Follower(workspace, browser, runner, jobs, main.bar)
        self._parts = Parts(self, workspace, main, runner, jobs, self._searches.finished)

    def refresh_css(self, animate: bool = True) -> None:
        """Choosing the theme asks for this before there is a screen, which parses all again."""
        if self.screen_stack:
            super().refresh_css(animate)
        else:
            self.stylesheet.set_variables(self.get_css_variables())

    def get_driver_class(self) -> type[Driver]:
        return without_kitty_keys(super().get_driver_class())

    def get_default_screen(self) -> Screen[None]:
        return self._main

    def on_mount(self) -> None:
        self.run_worker(self.type_ahead.run(), group="input")
        self.run_worker(self._show_searches(), group="loading")
        self.run_worker(self._load_reasons(), group="loading")
        self._workspace.changes.subscribe(lambda change: self.call_later(self._follow, change))
        self.call_after_refresh(self._runner.run, self._start)

    async def _start(self) -> None:
        """After the first frame: load the commands and the search engine, ready for a key."""
        self.set_interval(1, self._tick)
        self._first(self.browser)
        self._follow(Changed.QUEUE)
        if not self.browser.listing.view.is_plain:
            self.browser.navigator.reload()
        if self.browser.listing.view.suggests_later:
            self._runner.run(lambda: _commands().on_return(self._parts))
        self._runner.run(self._follower.update_indexes)
        self.run_worker(self._follower.keep_exchanging(), group="loading")
        await self._runner.aside(asyncio.to_thread(self._warm_up))

    def _warm_up(self) -> None:
        try:
            _commands()
            self.browser.views.engine.warm_up()
            plain(r"$\alpha$")  # loads the table of symbols
        finally:
            gc.freeze()
            gc.set_threshold(20_000)  # at the usual 700 it would run within every frame
            gc.enable()

    def _tick(self) -> None:
        try:
            self._workspace.changes.poll()
        except PaperReaderError as error:
            self._bar.warn(error)
        if self._main.is_showing_abstract:
            self.browser.triage.mark_seen_if_due()
        self.browser.follow_drafts()
        self.browser.remember_place()

    def _follow(self, change: Changed) -> None:
        self._runner.run(lambda: self._follower.catch_up(change))

    async def _show_searches(self) -> None:
        async for error in self._searches.arrivals():
            if not error:
                self._refiner.restart()
            self._main.show(error)

    async def _load_reasons(self) -> None:
        async for error in self._reasons.arrivals():
            if error:
                self._bar.warn(error)

    async def on_event(self, event: events.Event) -> None:
        if not self.type_ahead.take(event):
            await super().on_event(event)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action not in ("run", "count"):
            return True
        is_typing = self.focused is self._line
        return self.screen is self._main and (not is_typing or parameters[0] in ("palette", "quit"))

    def action_run(self, name: str) -> None:
        command, count = self._commands[name], int(self._count or 0)
        self._count = ""

        def start() -> Remainder:
            self._parts.count = count
            return _commands().by_name[name](self._parts)

        async def once_listed() -> None:
            await self._searches.finished()
            self._runner.run(start)

        # A command acts on the view that was asked for, not on the one that is still drawn.
        is_early = self.browser.navigator.is_changing and command.group != "general"
        self._runner.run(once_listed if is_early else start)

    def action_count(self, digit: str) -> None:
        self._count = (self._count + digit).lstrip("0")[:_MOST_DIGITS]
        self._bar.say(self._count)

    def on_bottom_bar_chosen(self, event: BottomBar.Chosen) -> None:
        if self.focused is self._line:
            self._line.action_clear()
        else:
            self.action_run(event.command)

    def on_search_line_ended(self, event: SearchLine.Ended) -> None:
        async def rank() -> None:
            await self._searches.finished()
            await self._refiner.finish()

        async def enter_list() -> None:
            if event.query:
                ranking = asyncio.ensure_future(rank())
                with self.batch_update():  # so that the ranking and the focus make one frame
                    await asyncio.wait([ranking], timeout=PATIENCE_SECONDS)
                await ranking
            self._main.panes.focus_list()

        self.browser.remember_search(event.query)
        self._runner.run(enter_list)

    def on_paper_list_moved(self) -> None:
        self._main.show()

    def on_page_link_clicked(self, event: Page.LinkClicked) -> None:
        self._runner.run(lambda: _commands().on_link(self._parts, event.url))

    def leave_soon(self) -> None:
        """Quit from a signal's handler, which may run while the event loop sleeps."""
        with suppress(RuntimeError):  # the loop has ended already
            asyncio.get_running_loop().call_soon_threadsafe(self.exit)

    def _handle_exception(self, error: Exception) -> None:
        """Leave the error to the launcher: Textual's report prints every variable, secrets too."""
        if self.is_headless:
            super()._handle_exception(error)
        else:
            self.failure = self.failure or (
                error.error if isinstance(error, WorkerFailed) else error
            )
            self.exit(return_code=1)

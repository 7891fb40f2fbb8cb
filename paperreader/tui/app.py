"""The application: it makes the reader's parts, binds the keys, and connects them."""

import asyncio
import gc
from collections.abc import Callable
from contextlib import suppress

from textual import events
from textual.app import App
from textual.screen import Screen
from textual.worker import WorkerFailed

from paperreader.library.browsing.browser import Browser
from paperreader.library.changes import Change
from paperreader.library.workspace import Workspace
from paperreader.system.errors import PaperReaderError
from paperreader.text.markup import plain
from paperreader.tui.commands.actions import Actions
from paperreader.tui.commands.count import Count
from paperreader.tui.commands.follower import Follower
from paperreader.tui.commands.jobs import Jobs
from paperreader.tui.commands.keymap import rebound
from paperreader.tui.commands.refiner import Refiner
from paperreader.tui.commands.runner import Outcome, Runner
from paperreader.tui.commands.table import COMMANDS
from paperreader.tui.loader import PATIENCE_SECONDS, Loader
from paperreader.tui.render.keys import Keys
from paperreader.tui.screens.main import MainScreen
from paperreader.tui.theme import THEMES, check_theme, theme_for
from paperreader.tui.type_ahead import TypeAhead
from paperreader.tui.widgets.bars import BottomBar
from paperreader.tui.widgets.page import Page
from paperreader.tui.widgets.panes import Panes
from paperreader.tui.widgets.paper_list import PaperList
from paperreader.tui.widgets.reading_pane import ReadingPane
from paperreader.tui.widgets.search_line import SearchLine


class Reader(App[None], inherit_bindings=False):
    TITLE = "paperreader"
    CSS_PATH = "reader.tcss"
    # Textual's own finds its commands after a pause, so a burst of keys would outrun it.
    ENABLE_COMMAND_PALETTE = False

    def __init__(
        self, workspace: Workspace, first: Callable[[Browser], object] = lambda _: None
    ) -> None:
        super().__init__()
        self._workspace, self._first = workspace, first
        self.failure: BaseException | None = None
        settings, config = workspace.settings, workspace.folders.config_file
        commands = rebound(COMMANDS, settings.keys, config)
        check_theme(settings.theme, config)
        self._commands = {command.name: command for command in commands}
        for binding in (binding for command in commands for binding in command.bindings()):
            # With priority a key need not bubble up from the pane, which would cost a fifth.
            self._bindings.bind(binding.key, binding.action, binding.description, priority=True)
        taken = {key for command in commands for key in command.keys}
        for digit in set(Count.KEYS) - taken:
            self._bindings.bind(digit, f"count({digit!r})", priority=True)
        self._count = Count()
        for theme in THEMES.values():
            self.register_theme(theme)
        self.theme = theme_for(settings.theme or workspace.habits.theme, self.console.color_system)

        keys = Keys({command.name: command.keys for command in commands})
        self.type_ahead = TypeAhead(self, super().on_event, lambda: self._bar.say(""))
        self._runner = runner = Runner(self, self.type_ahead, self._show)
        self._searches = Loader(self, self._show)
        self.browser = browser = Browser(workspace, self._searches.load)
        self._line = line = SearchLine(
            lambda query: self._refiner.search(query),
            browser.views.completion,
            browser.views.may_complete,
            lambda: browser.searches,
        )
        page = ReadingPane(browser.listing, browser.views.reason, Loader(self, self._show))
        page.shows_translations = workspace.habits.shows_translations
        self._panes = panes = Panes(PaperList(browser.listing), page)
        panes.papers.is_one_line = workspace.habits.has_one_line_rows
        self._bar = bar = BottomBar(panes.divider)
        self._main = MainScreen(browser.listing, keys, line, panes, bar)
        jobs = Jobs(workspace.folders, runner, bar, keys)
        self._follower = Follower(workspace, browser, runner, jobs, bar)
        self._refiner = Refiner(
            browser,
            workspace.meaning,
            self._searches,
            lambda: self._main.focus_name == "search",
            self._show,
            bar,
            keys,
        )
        self._actions = Actions(
            self, workspace, browser, commands, self.action_run, self._write_to_terminal,
            line, panes, jobs, runner, bar, keys,
        )  # fmt: skip

    def get_default_screen(self) -> Screen[None]:
        return self._main

    def on_mount(self) -> None:
        self.run_worker(self.type_ahead.run(), group="input")
        self._workspace.changes.subscribe(lambda change: self.call_later(self._follow, change))
        self.call_after_refresh(self._runner.run, self._start)

    async def _start(self) -> None:
        """After the first frame: load the search engine, so that the first key finds it ready."""
        self.set_interval(1, self._tick)
        self._first(self.browser)
        self._follow(Change.QUEUE)
        if not self.browser.listing.view.is_plain:
            self.browser.navigator.reload()
        if self.browser.listing.view.kind == "agenda":
            self._runner.run(self._actions.agenda.suggest)
        self._runner.run(self._follower.index)
        await self._runner.aside(asyncio.to_thread(self._warm_up))

    def _warm_up(self) -> None:
        try:
            self.browser.views.warm_up()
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
            self.browser.triage.read_if_rested()
        self.browser.remember_place()

    def _follow(self, change: Change) -> None:
        self._runner.run(lambda: self._follower.catch_up(change))

    def _show(self, error: PaperReaderError | None = None) -> None:
        if error:
            self._bar.warn(error)
        self.browser.triage.rest()
        self._bar.show_saving(self.browser.is_waiting)
        self._main.show_listing()
        self._refiner.follow()

    async def on_event(self, event: events.Event) -> None:
        if not self.type_ahead.take(event):
            await super().on_event(event)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action not in ("run", "count"):
            return True
        is_typing = self.focused is self._line
        return self.screen is self._main and (not is_typing or parameters[0] in ("palette", "quit"))

    def action_run(self, name: str) -> None:
        command, count = self._commands[name], self._count.take()

        def start() -> Outcome:
            self._actions.count = count
            return command.action(self._actions)

        async def once_listed() -> None:
            await self._searches.finished()
            self._runner.run(start)

        # A command acts on the view that was asked for, not on the one that is still drawn.
        is_early = self.browser.navigator.is_changing and command.group != "general"
        self._runner.run(once_listed if is_early else start)

    def action_count(self, digit: str) -> None:
        self._count.add(digit)
        self._bar.say(self._count.typed)

    def on_bottom_bar_chosen(self, event: BottomBar.Chosen) -> None:
        if self.focused is self._line:
            self._line.action_clear()
        else:
            self.action_run(event.command)

    def on_search_line_ended(self, event: SearchLine.Ended) -> None:
        async def enter_list() -> None:
            if event.query:
                ranking = asyncio.ensure_future(self._refiner.finish())
                with self.batch_update():  # so that the ranking and the focus make one frame
                    await asyncio.wait([ranking], timeout=PATIENCE_SECONDS)
                await ranking
            self._panes.focus_list()

        self.browser.remember_search(event.query)
        self._runner.run(enter_list)

    def on_paper_list_moved(self) -> None:
        self._show()

    def on_page_link_clicked(self, event: Page.LinkClicked) -> None:
        self._runner.run(lambda: self._actions.fetch.open(event.url))

    def leave_soon(self) -> None:
        """For a signal's handler, which may run while the event loop sleeps."""
        with suppress(RuntimeError):  # the loop has ended already
            asyncio.get_running_loop().call_soon_threadsafe(self.exit)

    def _handle_exception(self, error: Exception) -> None:
        """Leave it to the launcher: Textual's report prints every variable, secrets too."""
        if self.is_headless:
            super()._handle_exception(error)
        else:
            self.failure = self.failure or (
                error.error if isinstance(error, WorkerFailed) else error
            )
            self.exit(return_code=1)

    def _write_to_terminal(self, sequence: str) -> None:
        if self._driver:
            self._driver.write(sequence)

"""Gives each group of commands what it needs. Each is imported on first use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self

from textual.app import App

from paperreader.library.browsing.browser import Browser
from paperreader.library.workspace import Workspace
from paperreader.tui.commands.jobs import Jobs
from paperreader.tui.commands.keymap import Command
from paperreader.tui.commands.runner import Outcome, Runner
from paperreader.tui.render.keys import Keys
from paperreader.tui.widgets.bars import BottomBar
from paperreader.tui.widgets.panes import Panes
from paperreader.tui.widgets.search_line import SearchLine

if TYPE_CHECKING:
    from paperreader.system.desktop.clipboard import Delivery
    from paperreader.tui.commands.add import Add
    from paperreader.tui.commands.agenda import Agenda
    from paperreader.tui.commands.cite import Cite
    from paperreader.tui.commands.correct import Correct
    from paperreader.tui.commands.document import Document
    from paperreader.tui.commands.download import Download
    from paperreader.tui.commands.export import Export
    from paperreader.tui.commands.fetch import Fetch
    from paperreader.tui.commands.find import Find
    from paperreader.tui.commands.general import General
    from paperreader.tui.commands.importing import Importing
    from paperreader.tui.commands.mark import Mark
    from paperreader.tui.commands.move import Move
    from paperreader.tui.commands.saved import Saved


@dataclass
class Actions:
    app: App[Any]
    workspace: Workspace
    browser: Browser
    commands: Sequence[Command["Actions"]]
    run_command: Callable[[str], None]
    write_to_terminal: Callable[[str], None]
    line: SearchLine
    panes: Panes
    jobs: Jobs
    runner: Runner
    bar: BottomBar
    keys: Keys
    # The number that was typed before the command now starting, or 0.
    count: int = 0

    @property
    def times(self) -> int:
        return self.count or 1

    @property
    def counted(self) -> Self:
        """With a count standing for that many papers from the cursor on."""
        if self.count > 1:
            self.browser.listing.select_next(self.count)
        return self

    def back(self) -> None:
        if not self.count:  # which is all that it then takes back
            self.move.back()

    def search(self) -> Outcome:
        if self.document.is_open:
            return self.document.find()
        self.line.begin()
        return None

    def palette(self) -> Outcome:
        if self.app.focused is self.line:
            self.panes.focus_list()
        return self.general.palette()

    @cached_property
    def move(self) -> "Move":
        from paperreader.tui.commands.move import Move

        return Move(self.browser, self.panes, self.jobs)

    @cached_property
    def mark(self) -> "Mark":
        from paperreader.tui.commands.mark import Mark

        return Mark(self.browser, self.panes, self.runner, self.bar, self.keys)

    @cached_property
    def document(self) -> "Document":
        from paperreader.tui.commands.document import Document

        return Document(self.panes.page, self.runner, self.bar, self.keys)

    @cached_property
    def find(self) -> "Find":
        from paperreader.tui.commands.find import Find

        return Find(self.browser, self.panes, self.runner, self.bar, self.keys)

    @cached_property
    def agenda(self) -> "Agenda":
        from paperreader.tui.commands.agenda import Agenda

        return Agenda(self.browser, self.panes, self.runner)

    @cached_property
    def saved(self) -> "Saved":
        from paperreader.tui.commands.saved import Saved

        habits, links = self.workspace.habits, self.workspace.links
        return Saved(self.browser, habits, links, self.panes, self.runner, self.bar, self.keys)

    @cached_property
    def cite(self) -> "Cite":
        from paperreader.tui.commands.cite import Cite

        return Cite(
            self.browser, self.workspace.citations, self._copy, self.runner, self.bar, self.keys
        )

    @cached_property
    def export(self) -> "Export":
        from paperreader.tui.commands.export import Export

        return Export(self.workspace, self.browser, self.runner, self.bar)

    @cached_property
    def correct(self) -> "Correct":
        from paperreader.tui.commands.correct import Correct
        from paperreader.tui.editor import run_editor

        correction, editor = self.workspace.correction, partial(run_editor, self.app)
        return Correct(self.browser, correction, editor, self.runner, self.bar, self.keys)

    @cached_property
    def fetch(self) -> "Fetch":
        from paperreader.tui.commands.fetch import Fetch

        listing = self.browser.listing
        return Fetch(
            self.workspace, listing, self.panes, self.jobs, self.runner, self.bar, self.keys
        )

    @cached_property
    def add(self) -> "Add":
        from paperreader.tui.commands.add import Add

        return Add(self.workspace, self.browser, self.jobs, self.runner, self.bar, self.keys)

    @cached_property
    def download(self) -> "Download":
        from paperreader.tui.commands.download import Download

        changes, meaning = self.workspace.changes, self.workspace.meaning
        return Download(self.browser, changes, meaning, self.jobs, self.runner, self.bar, self.keys)

    @cached_property
    def importing(self) -> "Importing":
        from paperreader.tui.commands.importing import Importing

        changes = self.workspace.changes
        return Importing(self.browser, changes, self.jobs, self.runner, self.bar, self.keys)

    @cached_property
    def general(self) -> "General":
        from paperreader.tui.commands.general import General

        return General(
            self.app, self.commands, self.run_command, self.browser, self.workspace.habits,
            self._copy, self.jobs, self.runner, self.bar, self.keys,
        )  # fmt: skip

    def _copy(self, text: str) -> "Delivery":
        from paperreader.system.desktop.clipboard import copy

        delivery = copy(text, self.write_to_terminal)
        assert delivery  # there is a terminal
        return delivery

"""What every command is given."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from textual.app import App

from paperreader.library.browsing.browser import Browser
from paperreader.library.browsing.listing import Listing
from paperreader.library.workspace import Workspace
from paperreader.tui.commands.jobs import Jobs
from paperreader.tui.commands.runner import Runner
from paperreader.tui.commands.table import Command
from paperreader.tui.render.captions import KeyNames
from paperreader.tui.widgets.bars import BottomBar
from paperreader.tui.widgets.panes import Panes
from paperreader.tui.widgets.search_line import SearchLine

if TYPE_CHECKING:
    from paperreader.system.desktop.clipboard import Delivery


@dataclass
class Parts:
    app: App[Any]
    workspace: Workspace
    browser: Browser
    listing: Listing
    line: SearchLine
    panes: Panes
    bar: BottomBar
    runner: Runner
    jobs: Jobs
    keys: KeyNames
    commands: Sequence[Command]
    run_command: Callable[[str], None]
    write_to_terminal: Callable[[str], None]
    # The number that was typed before the command now starting, as in 5j; or 0.
    count: int = 0
    # While a download is under way: asks which of its stages to skip.
    skip_download: Callable[[], Awaitable[None]] | None = None

    @property
    def times(self) -> int:
        return self.count or 1

    def copy(self, text: str) -> "Delivery":
        from paperreader.system.desktop.clipboard import copy

        delivery = copy(text, self.write_to_terminal)
        assert delivery  # there is a terminal
        return delivery

    def select_counted(self) -> None:
        """For commands where a count stands for that many papers from the cursor on."""
        if self.count > 1:
            self.listing.select_next(self.count)

"""What every command is given."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from textual.app import App

from paperreader.domain.highlights import Highlight
from paperreader.library.workspace import Workspace
from paperreader.reader.pointer import Pointer
from paperreader.system.desktop.clipboard import Delivery, copy
from paperreader.tui.jobs import Jobs
from paperreader.tui.runner import Runner
from paperreader.tui.screens.main import MainScreen

if TYPE_CHECKING:
    from paperreader.tui.paper.panes import PaperPanes


class Parts:
    def __init__(
        self,
        app: App[Any],
        workspace: Workspace,
        main: MainScreen,
        runner: Runner,
        jobs: Jobs,
        listed: Callable[[], Awaitable[None]],
    ) -> None:
        """`listed` waits until the view that was asked for has arrived."""
        self.listed = listed
        self.app, self.workspace, self.runner, self.jobs = app, workspace, runner, jobs
        self.browser, self.listing, self.keys = main.browser, main.browser.listing, main.keys
        self.main = main
        self.line, self.panes, self.bar = main.line, main.panes, main.bar
        # The number that was typed before the command now starting, as in 5j; or 0.
        self.count = 0
        # While a download is under way: asks which of its stages to skip.
        self.skip_download: Callable[[], Awaitable[None]] | None = None

    @property
    def times(self) -> int:
        return self.count or 1

    @property
    def paper(self) -> "PaperPanes | None":
        """The panes of the paper that is being read, if one is."""
        return self.main.paper

    @property
    def is_in_document(self) -> bool:
        return bool(self.paper or self.panes.page.shows_reviews)

    def pointer(self) -> Pointer | None:
        return self.paper.text.pointer() if self.paper else self.panes.page.pointer()

    def highlight_at_cursor(self) -> Highlight | None:
        """In the list there is no cursor in the text, so there the keys are the paper's."""
        pointer = self.pointer() if self.paper or self.panes.is_reading else None
        touched = pointer.touched(self.listing.marks_of(pointer.row)) if pointer else []
        return touched[0] if touched else None

    def copy(self, text: str) -> Delivery:
        delivery = copy(text, self.write_to_terminal)
        assert delivery  # there is a terminal
        return delivery

    def write_to_terminal(self, sequence: str) -> None:
        if driver := self.app._driver:  # Textual has no public way
            driver.write(sequence)

    def select_counted(self) -> None:
        """For commands where a count stands for that many papers from the cursor on."""
        if self.count > 1 and not self.paper:
            self.listing.select_next(self.count)

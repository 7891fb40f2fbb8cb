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
    """The reader's parts, as a command sees them."""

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
        self.app = app
        self.workspace = workspace
        self.runner = runner
        self.jobs = jobs
        self.browser = main.browser
        self.listing = main.browser.listing
        self.keys = main.keys
        self.main = main
        self.line = main.line
        self.panes = main.panes
        self.bar = main.bar
        # The number that was typed before the command now starting, as in 5j; or 0.
        self.count = 0
        # While a download is under way: asks which of its stages to skip.
        self.skip_download: Callable[[], Awaitable[None]] | None = None

    @property
    def times(self) -> int:
        return self.count or 1

    @property
    def paper(self) -> "PaperPanes | None":
        """The panes of the paper that is being read, if there is one."""
        return self.main.paper

    @property
    def is_in_document(self) -> bool:
        return bool(self.paper or self.panes.page.shows_reviews)

    def pointer(self) -> Pointer | None:
        return self.paper.text.pointer() if self.paper else self.panes.page.pointer()

    def highlight_at_cursor(self) -> Highlight | None:
        """Return the highlight at the text's cursor. There is none while the list has the focus."""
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
        """If a count was typed, select that many papers from the cursor on."""
        if self.count > 1 and not self.paper:
            self.listing.select_next(self.count)

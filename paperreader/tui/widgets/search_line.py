"""The search line: the list follows each letter, and the arrows recall earlier searches."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import BindingType
from textual.message import Message
from textual.widgets import Input

from paperreader.tui.widgets.line_input import Complete, LineInput


class SearchLine(LineInput):
    """The line in which a search is typed."""

    BINDINGS: ClassVar[list[BindingType]] = [
        ("escape,ctrl+c", "clear"),
        ("ctrl+q", "app.quit"),
        ("enter", "accept"),
        ("up", "earlier"),
        ("down", "later"),
    ]

    class Ended(Message):
        """The user has left the line, with this query in it."""

        def __init__(self, query: str) -> None:
            super().__init__()
            self.query = query

    def __init__(
        self,
        search: Callable[[str], None],
        complete: Complete,
        may_complete: Callable[[str], bool],
        history: Callable[[], list[str]],
    ) -> None:
        super().__init__("search", complete)
        self._search = search
        self._history = history
        self._completer = self.suggester
        self._may_complete = may_complete
        self._recalled = 0
        self.disable_messages(Input.Changed)  # the next key would have to wait for it to bubble

    def validate_value(self, value: str) -> str:
        # Input starts a worker for each letter while it has a suggester, and few letters need one.
        is_wanted = self.has_focus and self._may_complete(value)
        self.suggester = self._completer if is_wanted else None
        return value

    async def action_complete(self) -> None:
        self.suggester = self._completer
        await super().action_complete()

    def begin(self) -> None:
        """Take the focus. What is typed next replaces the old query."""
        self._recalled = 0
        self.screen.set_focus(self, scroll_visible=False)
        self.select_all()

    def follow(self, query: str) -> None:
        """Show a query that was not typed here."""
        if self.value != query:
            self.show(query)

    def watch_value(self, value: str) -> None:
        if self.is_mounted and self.screen.focused is self:
            self._search(value)

    def action_clear(self) -> None:
        self._search("")
        self.post_message(self.Ended(""))

    def action_accept(self) -> None:
        self.cursor_position = len(self.value)
        self.post_message(self.Ended(self.value.strip()))

    def action_earlier(self) -> None:
        self._recall(1)

    def action_later(self) -> None:
        if self._recalled:
            self._recall(-1)
        else:
            self.action_accept()

    def _recall(self, step: int) -> None:
        history = ["", *reversed(self._history())]
        self._recalled = max(0, min(len(history) - 1, self._recalled + step))
        self.show(history[self._recalled])

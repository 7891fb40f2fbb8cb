"""Whether the terminal shows pictures, asked once the reader is up and without waiting.

textual-image asks on import, and reads the answer from the keyboard: that would slow the launch,
and could eat a key. Here the answers are taken out of Textual's input as they come.
"""

import struct
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from textual._parser import Parser

from paperreader.system.desktop.pictures import ANSWER, UNFINISHED_ANSWER, Display, PictureSupport

if sys.platform != "win32":
    import fcntl
    import termios

_feed = Parser.feed


class Graphics:
    """Asks the terminal what pictures it can show, and collects its answers."""

    def __init__(
        self,
        setting: str,
        write: Callable[[str], None],
        post: Callable[..., object],
        on_change: Callable[[], object],
    ) -> None:
        """`post` runs a function on the keyboard's thread."""
        self._post = post
        self._on_change = on_change
        self._support = PictureSupport(setting, write)
        self._held = ""

    def ask(self) -> None:
        """Send the questions. Until `stop`, the answers are taken out of Textual's input.

        Textual has no hook for sequences that it does not know, and would type them as keys. So
        its parser's method is wrapped.
        """

        def feed(parser: Parser[Any], data: str) -> Iterable[Any]:
            rest = self._without_answers(data)
            return _feed(parser, rest) if rest or not data else ()

        Parser.feed = feed  # type: ignore[assignment, method-assign]
        self._support.ask()

    def stop(self) -> None:
        """Give Textual's parser its own method back."""
        Parser.feed = _feed  # type: ignore[method-assign]

    @property
    def display(self) -> Display | None:
        display = self._support.display
        return display._replace(cell=_cell_size() or display.cell) if display.protocol else None

    def _without_answers(self, data: str) -> str:
        """Return the terminal's input without the answers. This runs on Textual's input thread."""
        data, self._held = self._held + data, ""
        for answer in ANSWER.finditer(data):
            self._post(self._take, answer[1] or answer[2])
        data = ANSWER.sub("", data)
        if unfinished := UNFINISHED_ANSWER.search(data):
            data, self._held = data[: unfinished.start()], unfinished[0]
        return data

    def _take(self, answer: str) -> None:
        before = self._support.display
        self._support.take(answer)
        if self._support.display != before:
            self._on_change()


def _cell_size() -> tuple[int, int] | None:
    if sys.platform != "win32":
        with suppress(OSError, ZeroDivisionError):
            rows, columns, width, height = struct.unpack(
                "4H", fcntl.ioctl(0, termios.TIOCGWINSZ, bytes(8))
            )
            return (
                (width // columns, height // rows) if width >= columns and height >= rows else None
            )
    return None

"""Whether the terminal shows pictures, asked once the reader is up and without waiting.

textual-image asks on import, and reads the answer from the keyboard: that would slow the launch,
and could eat a key. Here the answers are taken out of Textual's input as they come.
"""

import os
import re
import struct
import subprocess
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from textual._parser import Parser

from paperreader.tui.paper.encoding import Display

if sys.platform != "win32":
    import fcntl
    import termios

_ATTRIBUTES, _CELL_SIZE = "\x1b[c", "\x1b[16t"
# With U=1, a kitty too old to keep a picture to its cells does not answer.
_KITTY = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24,U=1;AAAA\x1b\\"
_SIXEL_LIMITS = "\x1b[?1;1;0S\x1b[?2;1;0S"
_ANSWER = re.compile(r"\x1b\[(\?[\d;]*[cS]|6;\d+;\d+t)|\x1b_G([^\x1b]*)\x1b\\")
_UNFINISHED = re.compile(r"\x1b(?:\[\?[\d;]*|\[6;[\d;]*|_(?:G[^\x1b]{0,200}\x1b?)?)\Z")
_feed = Parser.feed


class Graphics:
    """Asks the terminal what pictures it can show, and collects its answers."""

    def __init__(
        self,
        write: Callable[[str], None],
        post: Callable[..., object],
        on_change: Callable[[], object],
    ) -> None:
        """`post` runs a function on the keyboard's thread."""
        self._write, self._post, self._on_change = write, post, on_change
        self._display = Display()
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
        # These would print kitty's question, or take it for a window's title.
        is_plain = os.environ.get("TERM_PROGRAM") == "Apple_Terminal" or os.environ.get(
            "TERM", ""
        ).startswith(("screen", "tmux", "linux"))
        self._write(("" if is_plain else _KITTY) + _CELL_SIZE + _ATTRIBUTES)

    def stop(self) -> None:
        """Give Textual's parser its own method back."""
        Parser.feed = _feed  # type: ignore[method-assign]

    @property
    def display(self) -> Display | None:
        if not self._display.protocol:
            return None
        return self._display._replace(cell=_cell_size() or self._display.cell)

    def _without_answers(self, data: str) -> str:
        """Return the terminal's input without the answers. This runs on Textual's input thread."""
        data, self._held = self._held + data, ""
        for answer in _ANSWER.finditer(data):
            self._post(self._take, answer[1] or answer[2])
        data = _ANSWER.sub("", data)
        if unfinished := _UNFINISHED.search(data):
            data, self._held = data[: unfinished.start()], unfinished[0]
        return data

    def _take(self, answer: str) -> None:
        display, numbers = self._display, [int(digits[:9]) for digits in re.findall(r"\d+", answer)]
        if answer.endswith(";OK") and not display.protocol:
            display = display._replace(protocol="kitty")
        # Terminals that have both lack the part of kitty's that keeps a picture to its cells.
        elif answer.endswith("c") and 4 in numbers[1:] and _passes_sixel():
            display = display._replace(protocol="sixel")
            self._write(_SIXEL_LIMITS)
        elif answer.endswith("t") and answer.startswith("6;") and all(numbers):
            display = display._replace(cell=(numbers[2], numbers[1]))
        elif answer.endswith("S") and numbers[:2] == [1, 0] and numbers[2:]:
            display = display._replace(colours=max(2, min(numbers[2], display.colours)))
        elif (
            answer.endswith("S")
            and numbers[:2] == [2, 0]
            and len(numbers) == 4
            and all(numbers[2:])
        ):
            display = display._replace(largest=(numbers[2], numbers[3]))
        if display != self._display:
            self._display = display
            self._on_change()


def _passes_sixel() -> bool:
    """Whether sixel reaches the screen. tmux claims it even if the terminal outside lacks it."""
    if not os.environ.get("TMUX"):
        return True
    with suppress(OSError, subprocess.SubprocessError):
        command = ["tmux", "display-message", "-p", "#{client_termfeatures}"]
        return b"sixel" in subprocess.run(command, capture_output=True, timeout=1).stdout
    return False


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

"""Opening the reader."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING

from paperreader.library.workspace import Workspace
from paperreader.spans import one_line
from paperreader.system.errors import PaperReaderError
from paperreader.system.settings import Folders

if TYPE_CHECKING:
    from paperreader.reader.browser import Browser
    from paperreader.tui.app import Reader

_WAITING = "Saving your last changes, as soon as the library is free. ctrl+c gives them up."


def launch(first: Callable[["Browser"], object] = lambda _: None) -> int:
    """`first` is done once the reader is up. Returns the exit code."""
    try:
        _attach_keyboard()
        gc.disable()  # launch makes many objects and frees none; the reader turns it on again
        from paperreader.tui.app import Reader

        with closing(Workspace(Folders.find())) as workspace:
            reader = Reader(workspace, first)
            _exit_on_signals(reader)
            try:
                reader.run()
            finally:
                _finish(reader.browser)
            if reader.failure:
                raise reader.failure
            return 0
    except PaperReaderError as error:
        _say(str(error))
        return 1


def _exit_on_signals(reader: "Reader") -> None:
    """A closed window or a shutdown ends the reader as `q` does, with its writes finished."""

    def leave(number: int, _frame: object) -> None:
        if number != signal.SIGTERM:  # the terminal is gone, and writing to it would fail
            for stream in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        reader.leave_soon()

    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), leave)


def _finish(browser: "Browser") -> None:
    try:
        for warning in browser.close(on_delay=lambda: _say(_WAITING)):
            _say(warning)
    except KeyboardInterrupt:
        _say("Your last changes were not saved.")
        os._exit(1)  # a thread is still inside SQLite, which must not be closed under it


def _say(message: str) -> None:
    print(f"paperreader: {one_line(message)}", file=sys.stderr, flush=True)


def _attach_keyboard() -> None:
    """After `paperreader -`, standard input is a spent pipe: read keys from the terminal."""
    if sys.stdin.isatty():
        return
    try:
        if not sys.stderr.isatty():
            raise OSError
        # Windows lets only a writer set the console's mode.
        os.dup2(os.open("CONIN$" if sys.platform == "win32" else "/dev/tty", os.O_RDWR), 0)
    except OSError as error:
        raise PaperReaderError(
            "The reader needs a terminal. In a script, use a command: see `paperreader --help`."
        ) from error

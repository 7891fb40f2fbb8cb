"""Copying, with a truthful account of where the text went."""

import base64
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from paperreader.system.desktop import is_remote

# xclip with no display fails without pyperclip noticing, so the text is read back.
_COPY_AND_CHECK = """
import sys, pyperclip
text = sys.stdin.buffer.read().decode()
pyperclip.copy(text)
sys.exit(not any(pyperclip.paste().split() == text.split() for _ in range(5)))
"""


class Delivery(NamedTuple):
    """Where a copy went, as in "copied", and whether that is certain."""

    where: str
    confirmed: bool


def copy(text: str, write_to_terminal: Callable[[str], object] | None) -> Delivery | None:
    """Put a text on the clipboard. Return None if there was nowhere to put it."""
    in_tmux = _to_tmux(text)
    # Over SSH the desktop clipboard is the far machine's.
    if not is_remote() and _to_desktop(text):
        return Delivery("copied to the clipboard", True)
    if write_to_terminal:
        write_to_terminal(f"\x1b]52;c;{base64.b64encode(text.encode()).decode()}\a")
    if in_tmux:
        return Delivery("put in tmux's buffer and sent to the terminal", False)
    return Delivery("sent to the terminal", False) if write_to_terminal else None


def _to_desktop(text: str) -> bool:
    # In a process of its own, since pyperclip's helpers write errors to the screen and can hang.
    with suppress(OSError, subprocess.SubprocessError):
        command = [sys.executable, "-P", "-c", _COPY_AND_CHECK]
        quiet = subprocess.DEVNULL
        done = subprocess.run(command, input=text.encode(), stdout=quiet, stderr=quiet, timeout=5)
        return done.returncode == 0
    return False


def _to_tmux(text: str) -> bool:
    """Copy through tmux's own command, since by default it ignores OSC 52 from programs."""
    if os.environ.get("TMUX"):
        for flags in (["-w"], []):  # -w came with tmux 3.2
            with suppress(OSError, subprocess.SubprocessError):
                command = ["tmux", "load-buffer", *flags, "-"]
                subprocess.run(
                    command, input=text.encode(), capture_output=True, check=True, timeout=3
                )
                return True
    return False

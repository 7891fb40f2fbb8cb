"""Decides whether a terminal shows pictures, and by which protocol, from its answers.

Several terminals claim more than they can do, so each is first asked for its name.
"""

import os
import re
import select
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Literal, NamedTuple

if sys.platform != "win32":
    import termios
    import tty

_NAME, _ATTRIBUTES, _CELL_SIZE = "\x1b[>0q", "\x1b[c", "\x1b[16t"
# With U=1, a kitty too old to keep a picture to its cells does not answer.
_KITTY = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24,U=1;AAAA\x1b\\"
_SIXEL_LIMITS = "\x1b[?1;1;0S\x1b[?2;1;0S"
ANSWER = re.compile(r"\x1b\[(\?[\d;]*[cS]|6;\d+;\d+t)|\x1b(_G[^\x1b]*|P>\|[^\x1b]*)\x1b\\")
UNFINISHED_ANSWER = re.compile(
    r"\x1b(?:\[\?[\d;]*|\[6;[\d;]*|(?:_|P>)(?:[G|][^\x1b]{0,200}\x1b?)?)\Z"
)
# Only these are asked about kitty's protocol. Others print the question, or say yes and then
# cannot keep a picture to its cells.
_WITH_KITTYS_PROTOCOL = ("kitty", "ghostty")
_PATIENCE_SECONDS = 1.0


class Display(NamedTuple):
    """What the terminal has said about its pictures. The sizes are in pixels."""

    protocol: Literal["", "kitty", "sixel"] = ""
    cell: tuple[int, int] = (10, 20)
    largest: tuple[int, int] = (4000, 4000)
    colours: int = 128


class PictureSupport:
    """Asks a terminal about pictures. `display` is what has been chosen so far, for a `reason`."""

    def __init__(self, setting: str, write: Callable[[str], object]) -> None:
        """`setting` is `pictures` in config.toml."""
        self._setting = setting
        self._write = write
        self._name = " ".join(os.environ.get(name, "") for name in ("TERM", "TERM_PROGRAM")).lower()
        self._has_asked_kitty = False
        self.display = Display(
            "kitty" if setting == "kitty" else "sixel" if setting == "sixel" else ""
        )
        self.reason = (
            "the terminal has not answered"
            if setting == "auto"
            else f'pictures = "{setting}" is set'
        )

    def ask(self) -> None:
        if self._setting != "off":
            limits = _SIXEL_LIMITS if self._setting == "sixel" else ""
            self._write(_NAME + self._kittys_question() + _CELL_SIZE + limits + _ATTRIBUTES)

    def _kittys_question(self) -> str:
        """Return the question the first time that the terminal's name allows it, or else ""."""
        is_allowed = (
            any(name in self._name for name in _WITH_KITTYS_PROTOCOL) and not self._multiplexer
        )
        if self._has_asked_kitty or self._setting != "auto" or not is_allowed:
            return ""
        self._has_asked_kitty = True
        return _KITTY

    @property
    def _multiplexer(self) -> str:
        """The program that stands between the reader and the terminal, if there is one."""
        variables = {"zellij": "ZELLIJ", "tmux": "TMUX", "screen": "STY"}
        found = (
            name
            for name, variable in variables.items()
            if variable in os.environ or name in self._name
        )
        return next(found, "")

    def take(self, answer: str) -> None:
        """Take in a match of `ANSWER`, which is the text of one of its groups."""
        numbers = [int(digits[:9]) for digits in re.findall(r"\d+", answer)]
        if answer.startswith("P>|"):
            self._name = answer.lower()
            self._write(self._kittys_question())
        elif answer.startswith("_G"):
            if answer.endswith(";OK") and self._has_asked_kitty:
                self._choose("kitty", "the terminal has kitty's protocol")
        elif answer.endswith("c"):
            self._take_attributes(has_sixel=4 in numbers[1:])
        elif all(numbers[2:]) and numbers[2:]:
            self._take_sizes(answer[-1], numbers)

    def _take_attributes(self, has_sixel: bool) -> None:
        between = self._multiplexer
        if self._setting != "auto" or self.display.protocol:
            return
        if not has_sixel:
            self.reason = f"{between or 'the terminal'} has neither sixel nor kitty's protocol"
        elif between and not (between == "tmux" and _tmux_passes_sixel()):
            self.reason = f"{between} claims sixel, but the terminal outside it may lack that"
        else:
            self._choose("sixel", "the terminal has sixel")
            self._write(_SIXEL_LIMITS)

    def _take_sizes(self, kind: str, numbers: list[int]) -> None:
        match kind, numbers:
            case "t", [6, height, width] if height and width:
                self.display = self.display._replace(cell=(width, height))
            case "S", [1, 0, colours]:
                self.display = self.display._replace(
                    colours=max(2, min(colours, self.display.colours))
                )
            case "S", [2, 0, width, height]:
                self.display = self.display._replace(largest=(width, height))

    def _choose(self, protocol: Literal["kitty", "sixel"], reason: str) -> None:
        self.display = self.display._replace(protocol=protocol)
        self.reason = reason


def _tmux_passes_sixel() -> bool:
    """Whether tmux knows that the terminal outside it has sixel. It must run on this machine."""
    if "TMUX" in os.environ:
        with suppress(OSError, subprocess.SubprocessError):
            command = ["tmux", "display-message", "-p", "#{client_termfeatures}"]
            return b"sixel" in subprocess.run(command, capture_output=True, timeout=1).stdout
    return False


def asked_now(setting: str) -> PictureSupport:
    """Ask the terminal of a command, and wait for its answers."""
    support = PictureSupport(setting, lambda text: os.write(1, text.encode()))
    if sys.platform == "win32" or not (os.isatty(0) and os.isatty(1)):
        support.reason = "no terminal could be asked" if setting == "auto" else support.reason
        return support
    saved = termios.tcgetattr(0)
    tty.setcbreak(0)
    try:
        support.ask()
        # The first round may raise further questions. Every terminal answers the last of a round.
        if setting != "off" and _read_round(support):
            os.write(1, _ATTRIBUTES.encode())
            _read_round(support)
    finally:
        termios.tcsetattr(0, termios.TCSAFLUSH, saved)
    return support


def _read_round(support: PictureSupport) -> bool:
    """Take in answers up to the terminal's attributes. Return whether those came in time."""
    text, deadline = "", time.monotonic() + _PATIENCE_SECONDS
    while not re.search(r"\x1b\[\?[\d;]*c", text):
        if not select.select([0], [], [], max(0, deadline - time.monotonic()))[0] or not (
            data := os.read(0, 1024)
        ):
            return False
        text += data.decode(errors="replace")
    for answer in ANSWER.finditer(text):
        support.take(answer[1] or answer[2])
    return True

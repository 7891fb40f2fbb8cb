"""A program in a pseudo-terminal, with the time of each reply."""

import base64
import os
import re
import select
import sys
import time

import pexpect
import psutil
import pyte

READER = [sys.executable, "-m", "paperreader"]
_UNKNOWN_TO_PYTE = re.compile(rb"\x1b\[[<>=?][\d;]*[uS]|\x1b[P_][^\x1b]*\x1b\\")
_END_OF_FRAME_SECONDS = 0.004
_LARGEST_FRAME = 500_000
SIXEL = {b"\x1b[c": b"\x1b[?62;4;22c", b"\x1b[16t": b"\x1b[6;20;10t"}
KITTY = {
    b"\x1b[>0q": b"\x1bP>|kitty(0.35.2)\x1b\\",
    b"a=q": b"\x1b_Gi=31;OK\x1b\\",
    b"\x1b[c": b"\x1b[?62;c",
}


def _is_in_picture(frame):
    return max(frame.rfind(b"\x1bP"), frame.rfind(b"\x1b_")) > frame.rfind(b"\x1b\\")


def _patience(frame, seconds):
    return 1 if _is_in_picture(frame) else _END_OF_FRAME_SECONDS if frame else seconds


class Terminal:
    def __init__(self, command, columns=140, lines=40, answers=None, **environment):
        """`answers` are what it replies to some of the program's questions."""
        self._answers = answers or {}
        self._screen = pyte.Screen(columns, lines)
        self._emulator = pyte.ByteStream(self._screen)
        self.raw = bytearray()
        variables = {**os.environ, "TERM": "xterm-256color", "COLORTERM": "truecolor"}
        for size in ("COLUMNS", "LINES"):  # pytest's workers set them
            variables.pop(size, None)
        self.started = self._heard = time.perf_counter()
        self.child = pexpect.spawn(
            command[0],
            command[1:],
            env=variables | {name: str(value) for name, value in environment.items()},
            dimensions=(lines, columns),
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            self.child.close(force=True)
        except pexpect.ExceptionPexpect:  # killed, but slower to go than pexpect waits
            self.child.wait()

    @property
    def lines(self):
        return self._screen.display

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def clipboard(self):
        """The last text that the program sent with OSC 52."""
        return base64.b64decode(self.raw.rpartition(b"\x1b]52;c;")[2].partition(b"\a")[0]).decode()

    def _listen(self, seconds):
        """Take in one frame. The emulator runs afterwards, so its time is not counted."""
        frame = b""
        while select.select([self.child], [], [], _patience(frame, seconds))[0]:
            try:
                chunk = os.read(self.child.fileno(), 1 << 16)
            except OSError:
                break
            if not chunk:
                break
            frame, self._heard = frame + chunk, time.perf_counter()
            if len(frame) > _LARGEST_FRAME and not _is_in_picture(frame):
                break
        self.raw += frame
        for answer in (self._answers[one] for one in self._answers if one in frame):
            os.write(self.child.fileno(), answer)
        self._emulator.feed(_UNKNOWN_TO_PYTE.sub(b"", frame))
        return bool(frame)

    def until(self, condition, timeout=30):
        """The time of the output that met a condition: some text, or a test of this terminal."""
        met = (lambda _: condition in self.text) if isinstance(condition, str) else condition
        deadline = time.perf_counter() + timeout
        while not met(self):
            if not self._listen(0.1) and not self.child.isalive():
                raise EOFError(self.text)
            if time.perf_counter() > deadline:
                raise TimeoutError(self.text)
        return self._heard

    def quiet(self, seconds=0.15):
        """Wait for silence. Returns the time of the last output."""
        deadline = time.perf_counter() + 20
        while self._listen(seconds):
            if time.perf_counter() > deadline:
                raise TimeoutError(f"It never stops drawing:\n{self.text}")
        return self._heard

    def press(self, keys, until=None, settle=0.15):
        """Seconds from the keys to the condition, or else to the last output that they cause."""
        sent = time.perf_counter()
        os.write(self.child.fileno(), keys.encode())
        return (self.until(until) if until else self.quiet(settle)) - sent

    def megabytes(self):
        process = psutil.Process(self.child.pid)
        family = [process, *process.children(recursive=True)]
        return sum(one.memory_info().rss for one in family) / 1e6

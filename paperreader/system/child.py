"""Running a function in another process, which can be cancelled and never outlives this one.

multiprocessing would import the caller's main script again, and leave orphans after kill -9.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, Self, TypeVar, TypeVarTuple

from paperreader.system.errors import PaperReaderError, explaining
from paperreader.system.progress import SILENT, Progress

if sys.platform == "linux":
    import resource

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class CancelledError(PaperReaderError):
    """The user has cancelled the work."""


class ChildStoppedError(PaperReaderError):
    """The child process has crashed, been killed, or taken too long."""


class ChildProcess:
    """Another Python process, which calls functions for this one, one after another."""

    def __init__(self, most_memory: int = 0) -> None:
        """`most_memory` is a limit in bytes, which only Linux enforces. 0 is no limit."""
        self._is_cancelled = False
        self.is_overdue = False
        with explaining("start a background process"):
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import serve; serve({most_memory})"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
            )

    def call(
        self,
        function: Callable[[*Arguments, Progress], T],
        arguments: tuple[*Arguments],
        progress: Progress = SILENT,
        patience: float | None = None,
    ) -> T:
        """Return `function(*arguments, progress)`, which must be defined at a module's top level.

        The process is killed if it reports nothing for `patience` seconds.
        """
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        try:
            with _Watchdog(patience, self._give_up) as watchdog:
                _send(requests, (function, arguments))
                while (message := pickle.load(replies))[0] != "return":
                    watchdog.feed()
                    kind, values = message
                    if kind == "raise":
                        raise values
                    answer = getattr(progress, kind)(*values)
                    if kind == "ask":
                        _send(requests, answer)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError) as error:
            if self._is_cancelled:
                raise CancelledError("Cancelled.") from None
            raise ChildStoppedError("A background process was stopped. Try again.") from error
        value: T = message[1]
        return value

    def _give_up(self) -> None:
        self.is_overdue = True
        self._process.kill()

    def cancel(self) -> None:
        self._is_cancelled = True
        self._process.kill()

    def close(self) -> None:
        """End the process. A call that another thread is waiting for is cancelled."""
        self.cancel()
        self._process.wait()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
                pipe.close()


class _Watchdog:
    """Calls `bark` unless it is fed at least every `seconds`."""

    def __init__(self, seconds: float | None, bark: Callable[[], object]) -> None:
        self._seconds, self._bark = seconds, bark
        self._signs: queue.SimpleQueue[bool] = queue.SimpleQueue()

    def __enter__(self) -> Self:
        if self._seconds:
            threading.Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._signs.put(False)

    def feed(self) -> None:
        if self._seconds:
            self._signs.put(True)

    def _watch(self) -> None:
        try:
            while self._signs.get(timeout=self._seconds):
                pass
        except queue.Empty:
            self._bark()


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


class _Relay(Progress):
    """In the child: sends progress and results to the parent."""

    def __init__(self, replies: IO[bytes], requests: "queue.SimpleQueue[Any]") -> None:
        self._replies, self._requests = replies, requests
        self._lock = threading.Lock()

    def send(self, kind: str, values: object) -> None:
        with self._lock:
            _send(self._replies, (kind, values))

    def step(self, label: str, done: float = 0, total: float | None = None) -> None:
        self.send("step", (label, done, total))

    def note(self, message: str) -> None:
        self.send("note", (message,))

    def ask(self, question: str) -> str | None:
        self.send("ask", (question,))
        answer: str | None = self._requests.get()
        return answer


def serve(most_memory: int) -> None:
    """Run as the child: answer the calls that come on standard input, until the parent is gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # ctrl+c is the parent's to handle
    if sys.platform != "win32":
        os.nice(3)  # the keyboard comes first
    if sys.platform == "linux" and most_memory:
        with suppress(ValueError):  # there is a lower limit already
            resource.setrlimit(resource.RLIMIT_DATA, (most_memory, most_memory))
    source, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not enter the replies
    # On Windows a library that inspects standard input as it loads, as NumPy's do, would hang
    # behind the thread that waits on this pipe.
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    call = pickle.load(source)
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def listen() -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                requests.put(pickle.load(source))
        os._exit(1)  # the parent is gone

    threading.Thread(target=listen, daemon=True).start()
    relay = _Relay(replies, requests)
    while True:
        try:
            function, arguments = call
            relay.send("return", function(*arguments, relay))
        except PaperReaderError as error:
            relay.send("raise", error)
        except Exception:
            relay.send("raise", RuntimeError(f"In a background process:\n{traceback.format_exc()}"))
        call = requests.get()

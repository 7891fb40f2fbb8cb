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
from typing import IO, Any, Generic, TypeVar

from paperreader.system.errors import PaperReaderError, explaining
from paperreader.system.progress import SILENT, Progress

T = TypeVar("T")


class CancelledError(PaperReaderError):
    pass


class Job(Generic[T]):
    """Calls `function(*arguments, progress)`, which must be importable by name."""

    def __init__(self, function: Callable[..., T], *arguments: object) -> None:
        self._call = (function, arguments)
        self._cancelled = False
        with explaining("start a background process"):
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
            )

    def result(self, progress: Progress = SILENT) -> T:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        try:
            _send(requests, self._call)
            while (message := pickle.load(replies))[0] != "return":
                kind, values = message
                if kind == "raise":
                    raise values
                answer = getattr(progress, kind)(*values)
                if kind == "ask":
                    _send(requests, answer)
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            if self._cancelled:
                raise CancelledError("Cancelled.") from None
            raise PaperReaderError("A background process was stopped. Try again.") from error
        finally:
            self._process.kill()
            self._process.wait()
            for pipe in (requests, replies):
                with suppress(OSError):
                    pipe.close()
        value: T = message[1]
        return value

    def cancel(self) -> None:
        self._cancelled = True
        self._process.kill()


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


class _Relay(Progress):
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


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # ctrl+c is the parent's to handle
    if sys.platform != "win32":
        os.nice(3)  # the keyboard comes first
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
    try:
        function, arguments = call
        relay.send("return", function(*arguments, relay))
    except PaperReaderError as error:
        relay.send("raise", error)
    except Exception:
        relay.send("raise", RuntimeError(f"In a background process:\n{traceback.format_exc()}"))
    os._exit(0)

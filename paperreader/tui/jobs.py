"""Long jobs in other processes: starting them, showing their progress, and cancelling them."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from typing import TypeVar, TypeVarTuple

from paperreader.library.jobs import run_job
from paperreader.library.upkeep import Chore
from paperreader.library.workspace import Workspace
from paperreader.system.child import ChildProcess
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import Progress
from paperreader.system.settings import Folders
from paperreader.system.threads import SerialWorker
from paperreader.tui.render.captions import KeyNames
from paperreader.tui.runner import Runner
from paperreader.tui.widgets.bars import BottomBar

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
DOWNLOADING = "Downloading"
# The bar shows any other job before these, and the last of these before the first.
_BACKGROUND = [
    chore.value for chore in (Chore.PDF_TEXTS, Chore.VECTORS, Chore.INDEX, Chore.EXCHANGE)
]
_HOLDING_SECONDS = 2.0


class _Running(Progress):
    """One running job. It gets the job's reports on a thread, and posts them to the screen's."""

    def __init__(self, prefix: str, label: str, post: Callable[..., object], jobs: "Jobs") -> None:
        self._prefix = prefix
        self._post = post
        self._jobs = jobs
        self.child = ChildProcess()
        self.label = prefix + label
        self.share: float | None = None
        self.notes: list[str] = []

    def step(self, label: str, done: float = 0, total: float | None = None) -> None:
        self.label = self._prefix + label
        self.share = done / total if total else None
        self._post(self._jobs.show_progress)

    def note(self, message: str) -> None:
        self.notes.append(message)
        self._post(self._jobs.show_note, message)

    def ask(self, question: str) -> str | None:
        answer: Future[str | None] = Future()
        self._post(self._jobs.ask, question, answer.set_result)
        return answer.result()


class Jobs:
    """The running jobs. Each has a child process, and a thread here that listens to it."""

    def __init__(self, folders: Folders, runner: Runner, bar: BottomBar, keys: KeyNames) -> None:
        self._folders = folders
        self._runner = runner
        self._bar = bar
        self._keys = keys
        self._running: dict[str, _Running] = {}
        self._token: str | None = None

    def is_running(self, name: str | None = None) -> bool:
        return name in self._running if name else bool(self._running)

    async def run(
        self,
        name: str,
        job: Callable[[Workspace, *Arguments, Progress], T],
        arguments: tuple[*Arguments],
        *,
        holds_keys: bool = False,
        prefix: str = "",
        is_command: bool = True,
    ) -> tuple[T, list[str]]:
        """Run a function of `library.jobs`, and return its result and its notes to the user.

        Only one job of each name runs at a time. If it `holds_keys`, keys that are typed in its
        first moments wait for what follows it. A job that no command started has no keys to hold.
        """
        if name in self._running:
            raise PaperReaderError(
                f"{name} is under way: wait, or press {self._keys.key('cancel')}."
            )
        token = self._token
        running = self._running[name] = _Running(prefix, name, self._bar.call_later, self)

        def listen() -> tuple[T, str | None]:
            with closing(running.child) as child:
                call = partial(run_job, self._folders, token, job, arguments)
                return child.call(call, (), running)

        listener = SerialWorker()
        outcome = asyncio.wrap_future(listener.submit(listen))
        listener.close()
        self.show_progress()
        try:
            if holds_keys:
                await asyncio.wait([outcome], timeout=_HOLDING_SECONDS)
            result, new_token = await (self._runner.aside(outcome) if is_command else outcome)
        except PaperReaderError as error:
            raise type(error)(" ".join([*running.notes, str(error)])) from error
        finally:
            running.child.cancel()  # it is still running if the reader is closing
            del self._running[name]
            self.show_progress()
        if new_token != token:  # or else it might replace one that another job got meanwhile
            self._token = new_token
        return result, running.notes

    def ask(self, question: str, answer: Callable[[str | None], None]) -> None:
        from paperreader.tui.screens.prompt import Prompt  # dialogs load after the first frame

        async def asking() -> None:
            answer(await self._runner.ask(Prompt(question, secret=True)))

        self._runner.run(asking)

    def show_note(self, message: str) -> None:
        if self._running:  # or else the job's last message has it already
            self._bar.warn(message)

    def show_progress(self) -> None:
        job = self._foremost()
        label, share = (job.label, job.share) if job else ("", None)
        self._bar.show_job(label, share, self._keys.key("cancel"))

    def cancel(self, name: str | None = None) -> None:
        """Kill the job of this name, or else the one that the bar shows."""
        if running := self._running.get(name) if name else self._foremost():
            running.child.cancel()

    def _foremost(self) -> _Running | None:
        names = sorted(self._running, key=lambda name: [name != other for other in _BACKGROUND])
        return self._running[names[-1]] if names else None

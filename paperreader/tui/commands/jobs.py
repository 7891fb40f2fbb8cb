"""Long jobs in other processes: starting them, showing their progress, and cancelling them."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any

from paperreader.library.workspace import in_workspace
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import Progress
from paperreader.system.serial_worker import SerialWorker
from paperreader.system.settings import Folders
from paperreader.tui.commands.runner import Runner
from paperreader.tui.render.captions import KeyNames
from paperreader.tui.widgets.bars import BottomBar

if TYPE_CHECKING:
    from paperreader.system.jobs import Job

INDEXING, EMBEDDING, DOWNLOADING = "Indexing", "Reading for meaning", "Downloading"
INDEXING_PDFS, EXCHANGING = "Indexing PDFs", "Exchanging changes"
# The bar shows any other job before these, and the last of these before the first.
_BACKGROUND = (INDEXING_PDFS, EMBEDDING, INDEXING, EXCHANGING)
_HOLDING_SECONDS = 2.0


class _Running(Progress):
    """Hears its job on a thread, and passes everything on to the screen's."""

    def __init__(
        self, prefix: str, label: str, job: "Job[Any]", post: Callable[..., object], jobs: "Jobs"
    ) -> None:
        self._prefix, self.label = prefix, prefix + label
        self.job, self._post, self._jobs = job, post, jobs
        self.share: float | None = None
        self.notes: list[str] = []

    def step(self, label: str, done: float = 0, total: float | None = None) -> None:
        self.label, self.share = self._prefix + label, done / total if total else None
        self._post(self._jobs.show_progress)

    def note(self, message: str) -> None:
        self.notes.append(message)
        self._post(self._jobs.show_note, message)

    def ask(self, question: str) -> str | None:
        answer: Future[str | None] = Future()
        self._post(self._jobs.ask, question, answer.set_result)
        return answer.result()


class Jobs:
    """On the keyboard's thread. Each job has a process, and here a thread that listens to it."""

    def __init__(self, folders: Folders, runner: Runner, bar: BottomBar, keys: KeyNames) -> None:
        self._folders, self._runner, self._bar, self._keys = folders, runner, bar, keys
        self._running: dict[str, _Running] = {}
        self._token: str | None = None

    def is_running(self, name: str | None = None) -> bool:
        return name in self._running if name else bool(self._running)

    async def run(
        self,
        name: str,
        method: str,
        *arguments: object,
        holds_keys: bool = False,
        prefix: str = "",
        is_command: bool = True,
    ) -> tuple[Any, list[str]]:
        """The result and notes of a workspace's method. One job of each name runs at a time.

        If it `holds_keys`, those typed in its first moments wait for what follows it. Only a
        command has the keys to let go of.
        """
        from paperreader.system.jobs import Job

        if name in self._running:
            raise PaperReaderError(
                f"{name} is under way: wait, or press {self._keys.key('cancel')}."
            )
        token = self._token
        job = Job(in_workspace, self._folders, token, method, arguments)
        running = self._running[name] = _Running(prefix, name, job, self._bar.call_later, self)
        listener = SerialWorker()
        outcome = asyncio.wrap_future(listener.submit(lambda: job.result(running)))
        listener.close()
        self.show_progress()
        try:
            if holds_keys:
                await asyncio.wait([outcome], timeout=_HOLDING_SECONDS)
            result, new_token = await (self._runner.aside(outcome) if is_command else outcome)
        except PaperReaderError as error:
            raise type(error)(" ".join([*running.notes, str(error)])) from error
        finally:
            job.cancel()  # it is still running if the reader is closing
            del self._running[name]
            self.show_progress()
        if new_token != token:  # or else it might replace one that another job got meanwhile
            self._token = new_token
        return result, running.notes

    def ask(self, question: str, answer: Callable[[str | None], None]) -> None:
        from paperreader.tui.screens.prompt import Prompt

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
        if running := self._running.get(name) if name else self._foremost():
            running.job.cancel()

    def _foremost(self) -> _Running | None:
        names = sorted(self._running, key=lambda name: [name != one for one in _BACKGROUND])
        return self._running[names[-1]] if names else None

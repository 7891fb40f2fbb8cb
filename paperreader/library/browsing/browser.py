"""One sitting at the library: all of the reader's state, with no terminal."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from paperreader.library.browsing.listing import Listing
from paperreader.library.browsing.mark_queue import MarkQueue
from paperreader.library.browsing.navigator import Load, Navigator, load_at_once
from paperreader.library.browsing.session import load_session, save_session
from paperreader.library.browsing.triage import Triage
from paperreader.library.changes import Change
from paperreader.library.views import View
from paperreader.library.workspace import Workspace
from paperreader.system.errors import PaperReaderError
from paperreader.system.serial_worker import SerialWorker

if TYPE_CHECKING:
    from paperreader.library.browsing.notes import NoteDraft
    from paperreader.library.browsing.shelves import Shelves
    from paperreader.library.browsing.stock import Stock

T = TypeVar("T")
_NOTICEABLE_SECONDS = 0.025
_FEWEST_TO_RANK = 3


class Browser:
    """One thread uses it, and calls `catch_up` with each change that the workspace announces."""

    def __init__(self, workspace: Workspace, load: Load = load_at_once) -> None:
        self._workspace = workspace
        self._writes, self._files = SerialWorker(), SerialWorker()
        self._queue = queue = MarkQueue(workspace.marks, workspace.changes, self._writes)
        self.views = workspace.views.with_marks(lambda: queue.shown)
        self.listing = Listing(self.views, queue)
        self._session = load_session(workspace.folders)
        self.navigator = Navigator(self.views, self.listing, queue, load, self._session)
        self.triage = Triage(self.listing, queue, self.navigator)
        self.searches = workspace.habits.searches
        self._look_for_news()
        self._drafts: list[NoteDraft] = []
        self._ended: deque[Future[list[str]]] = deque()
        workspace.changes.subscribe(self._follow)
        if any(workspace.folders.drafts.glob("*.md")):
            self._report(self._writes, self._recover_drafts)

    @cached_property
    def stock(self) -> "Stock":
        from paperreader.library.browsing.stock import Stock

        return Stock(self._workspace, self.listing, self._queue, self.navigator)

    @property
    def unsaved(self) -> int:
        """How many changes of marks are shown, and not yet known to be stored."""
        return len(self._queue)

    @property
    def is_waiting(self) -> bool:
        """Whether a mark has been on its way for long enough to say so."""
        return self._queue.seconds_behind() > _NOTICEABLE_SECONDS

    def wait(self, seconds: float | None = None) -> bool:
        """Whether all the queued writes have ended within that time."""
        return self._writes.wait(seconds)

    def in_turn(self, write: Callable[[], T]) -> Future[T]:
        """Do something after the marks made so far are stored. Quitting waits for it."""
        return self._writes.submit(write)

    def note(self) -> "NoteDraft | None":
        """The current paper's note, to write in. One that could not be stored comes back."""
        from paperreader.library.browsing.notes import NoteDraft

        row, paper, workspace = self.listing.row, self.listing.paper, self._workspace
        if not (row and paper):
            return None
        failed = (draft for draft in self._drafts if draft.id == paper.id and draft.failure)
        if not (draft := next(failed, None)):
            draft = NoteDraft(row, paper.id, self._queue, workspace.marks, workspace.folders.drafts)
            self._drafts.append(draft)
        return draft

    def catch_up(self, change: Change = Change.QUEUE) -> list[str]:
        """Bring the listing in line with the library. Returns what the user must be told."""
        shown = self._queue.shown
        warnings = [*self._failures(), *self._reports()]
        if Change.PAPERS in change:
            self.notice_papers()
        if change & (Change.PAPERS | Change.INDEX) or self._queue.shown is not shown:
            self.navigator.reload()
        return warnings

    def notice_papers(self) -> None:
        """They have changed. `catch_up` calls it, but a command may need it sooner."""
        self.listing.forget_papers()
        self._look_for_news()

    def remember_search(self, query: str) -> None:
        def save() -> list[str]:
            self._workspace.habits.remember_search(query)
            return []

        if query:
            self.searches = [*(one for one in self.searches if one != query), query]
            self._report(self._files, save)

    def shelves(self) -> "Shelves":
        from paperreader.library.browsing.shelves import shelves

        return shelves(self.views, self._queue.shown, self._workspace.habits.saved_searches)

    def rank_new(self) -> None:
        """Take up the offer of the new papers, ranked for this user."""

        def settle() -> list[str]:
            self._workspace.habits.settle_news()
            return []

        self.listing.offers_new = False
        self._report(self._files, settle)
        self.navigator.enter(View("recommended", "is:new "))

    def _look_for_news(self) -> None:
        is_worth_it = len(self.listing.new_rows) >= _FEWEST_TO_RANK
        self.listing.offers_new = is_worth_it and self._workspace.habits.has_news

    def remember_place(self) -> None:
        session = self.navigator.session()
        if session != self._session:
            self._session = session
            self._files.submit(lambda: save_session(self._workspace.folders, session))

    def close(self, on_delay: Callable[[], object] = lambda: None) -> list[str]:
        """Finish every write. Returns warnings, and raises an error if something was not saved."""
        self.remember_place()
        for draft in self._drafts:
            draft.write(draft.text)  # one more try, if it failed
            draft.finish()
        if not (self._writes.wait(0.5) and self._files.wait(0.5)):
            on_delay()
        for worker in (self._writes, self._files):
            worker.wait()
            worker.close()
        unsaved = [draft for draft in self._drafts if not draft.is_saved]
        notes = [f"Your note on {draft.id} was: {draft.text}" for draft in unsaved]
        if lost := [*self._failures(), *notes]:
            raise PaperReaderError(" ".join(lost))
        return self._reports()

    def _failures(self) -> list[str]:
        return list(dict.fromkeys(f"Not saved. {failure}" for failure in self._queue.collect()))

    def _reports(self) -> list[str]:
        reports = []
        while self._ended:
            try:
                reports += self._ended.popleft().result()
            except PaperReaderError as error:
                reports.append(str(error))
        return reports

    def _follow(self, change: Change) -> None:
        if change in Change.PAPERS | Change.MARKS:
            self._report(self._files, self._workspace.upkeep.refresh_links)

    def _report(self, worker: SerialWorker, work: Callable[[], Iterable[str]]) -> None:
        def ended(future: Future[list[str]]) -> None:
            if future.exception() or future.result():
                self._ended.append(future)
                self._workspace.changes.announce(Change.QUEUE)

        worker.submit(lambda: list(work())).add_done_callback(ended)

    def _recover_drafts(self) -> Iterable[str]:
        from paperreader.library.browsing.notes import recover_drafts

        workspace = self._workspace
        return recover_drafts(workspace.folders.drafts, workspace.views, workspace.marks)

"""The state of one reader session, with no terminal."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from paperreader.domain.highlights import Highlight
from paperreader.domain.marks import MarkChange, Marks
from paperreader.library.changes import Changed
from paperreader.library.finding.view_types import RecommendedView
from paperreader.library.upkeep import Chore
from paperreader.library.workspace import Workspace
from paperreader.reader.library_edits import LibraryEdits
from paperreader.reader.listing import Listing
from paperreader.reader.mark_queue import MarkQueue
from paperreader.reader.navigator import Load, Navigator, load_at_once
from paperreader.reader.notes import NoteDraft, recover_drafts
from paperreader.reader.session import load_session, save_session
from paperreader.reader.triage import Triage
from paperreader.store.preferences import MOST_SEARCHES, NEWS, PAST_SEARCHES, SAVED_SEARCHES
from paperreader.system.errors import PaperReaderError
from paperreader.system.threads import SerialWorker

if TYPE_CHECKING:
    from paperreader.reader.reading import Reading

T = TypeVar("T")
_NOTICEABLE_SECONDS = 0.025
_FEWEST_TO_RANK = 3
_PLACE_SECONDS = 4.0
_LAST_EXCHANGE_SECONDS = 5.0


class Browser:
    """The list, the marks and the open paper. Only the keyboard's thread may use it.

    That thread calls `catch_up` with each announced change. Three others work for it, and never
    touch the listing. `_writes` stores marks and all else that must be in order. `_files` keeps the
    session, past searches, linked files and vaults. `_exchanges` has the shared folder, which may
    hang.
    """

    def __init__(self, workspace: Workspace, load: Load = load_at_once) -> None:
        self._workspace = workspace
        self._preferences = workspace.store.preferences
        self._writes = SerialWorker()
        self._files = SerialWorker()
        self._exchanges = SerialWorker()
        self._queue = queue = MarkQueue(workspace.marks, workspace.changes, self._writes)
        self.views = workspace.views.with_marks(lambda: queue.shown)
        self.listing = Listing(self.views, queue)
        self._session = load_session(workspace.folders)
        self.navigator = Navigator(self.views, self.listing, queue, load, self._session)
        self.triage = Triage(self.listing, queue, self.navigator)
        self.edits = LibraryEdits(workspace, self.listing, queue, self.navigator)
        self.searches: list[str] = workspace.store.preferences.get(PAST_SEARCHES)
        self._look_for_news()
        self.reading: Reading | None = None
        self._place_saved_at = 0.0
        self._drafts: list[NoteDraft] = []
        self._ended: deque[Future[list[str]]] = deque()
        workspace.changes.subscribe(self._follow)
        if any(workspace.folders.drafts.glob("*.md")):
            self._report(self._writes, self._recover_drafts)

    @property
    def unsaved(self) -> int:
        """How many changes of marks are shown, and not yet known to be stored."""
        return len(self._queue)

    @property
    def is_waiting(self) -> bool:
        """Whether a mark has been on its way for long enough to say so."""
        return self._queue.seconds_behind() > _NOTICEABLE_SECONDS

    def wait(self, seconds: float | None = None) -> bool:
        """Wait for the queued writes, and return whether they ended within that time."""
        return self._writes.wait(seconds)

    def in_turn(self, write: Callable[[], T]) -> Future[T]:
        """Do something after the marks made so far are stored. Quitting waits for it."""
        return self._writes.submit(write)

    def exchange(self) -> Future[list[str] | None]:
        """Exchange changes on a thread. The result is warnings, or None if it needs a job."""

        def if_quick() -> list[str] | None:
            upkeep = self._workspace.upkeep
            is_long = upkeep.is_due(Chore.EXCHANGE) and not self._workspace.devices.is_quick()
            return None if is_long else upkeep.catch_up(Chore.EXCHANGE)

        return self._exchanges.submit(if_quick)

    def note(self, on: Highlight | None = None) -> NoteDraft | None:
        """Return a draft of the current paper's note, or of the comment `on` a highlight.

        A draft that could not be stored earlier is returned again.
        """
        row, paper, workspace = self.listing.row, self.listing.paper, self._workspace
        if not (row and paper):
            return None
        of_paper = (draft for draft in self._drafts if draft.id == paper.id and draft.failure)
        failed = (draft for draft in of_paper if (draft.on and draft.on.name) == (on and on.name))
        if not (draft := next(failed, None)):
            draft = NoteDraft(
                row, paper.id, self._queue, workspace.marks, workspace.folders.drafts, on
            )
            self._drafts.append(draft)
        return draft

    def catch_up(self, change: Changed = Changed.QUEUE) -> list[str]:
        """Bring the listing in line with the library. Returns what the user must be told."""
        shown = self._queue.shown
        warnings = [*self._failures(), *self._reports()]
        if Changed.PAPERS in change:
            self.notice_papers()
        if change is Changed.INDEX and self.listing.view.after_mark == "rerank":
            self.navigator.rank_anew()
        elif change & (Changed.PAPERS | Changed.INDEX) or self._queue.shown is not shown:
            self.navigator.reload()
        return warnings

    def notice_papers(self) -> None:
        """Read the papers again. `catch_up` does that too, but a command may need it sooner."""
        self.listing.forget_papers()
        self._look_for_news()

    def remember_search(self, query: str) -> None:
        def save() -> None:
            searches = _with_last(self._preferences.get(PAST_SEARCHES), query)
            self._preferences.set(PAST_SEARCHES, searches[-MOST_SEARCHES:])

        if query:
            self.searches = _with_last(self.searches, query)
            self._report(self._files, save)

    def save_search(self, query: str, on: bool) -> None:
        others = [saved for saved in self._preferences.get(SAVED_SEARCHES) if saved != query]
        self._preferences.set(SAVED_SEARCHES, [*others, query] if on else others)

    def rank_new(self) -> None:
        """Take up the offer of the new papers, ranked for this user."""
        self.listing.offers_new = False
        self._report(self._files, lambda: self._preferences.set(NEWS, False))
        self.navigator.enter(RecommendedView("is:new "))

    def _look_for_news(self) -> None:
        is_worth_it = len(self.listing.new_rows) >= _FEWEST_TO_RANK
        self.listing.offers_new = is_worth_it and self._preferences.get(NEWS)

    def begin_reading(self, reading: "Reading") -> None:
        self.reading = reading
        self._place_saved_at = time.monotonic()
        self.navigator.hold(True)

    def end_reading(self) -> None:
        self._save_reading()
        self.reading = None
        self.navigator.hold(False)

    def _save_reading(self) -> None:
        self._place_saved_at = time.monotonic()
        if (reading := self.reading) and reading.is_placed:
            edit = partial(_with_reading, reading.place, max(1, reading.percent))
            self._queue.change({reading.row: reading.id}, edit, undoable=False)

    def remember_place(self) -> None:
        """Save the view and the cursor, and now and then the place in the open paper."""
        if time.monotonic() - self._place_saved_at > _PLACE_SECONDS:
            self._save_reading()
        session = self.navigator.session()
        if session != self._session:
            self._session = session
            self._files.submit(lambda: save_session(self._workspace.folders, session))

    def close(self, on_delay: Callable[[], object] = lambda: None) -> list[str]:
        """Finish every write. Returns warnings, and raises an error if something was not saved."""
        self._save_reading()
        self.remember_place()
        for draft in self._drafts:
            draft.write(draft.text)  # one more try, if it failed
            draft.finish()
        if not (self._writes.wait(0.5) and self._files.wait(0.5)):
            on_delay()
        self._writes.wait()
        self._files.wait()
        self.exchange()
        self._exchanges.wait(_LAST_EXCHANGE_SECONDS)
        self._files.wait()  # for the linked files, which follow what has arrived
        for worker in (self._writes, self._files, self._exchanges):
            worker.close()
        unsaved = [draft for draft in self._drafts if not draft.is_saved]
        notes = [f"Your note on {draft.id} was: {draft.text}" for draft in unsaved]
        marks = [
            f"Your marks on {id} were: {', '.join(_in_words(changes))}."
            for id, changes in self._queue.lost.items()
        ]
        if lost := [*self._failures(), *marks, *notes]:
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

    def follow_drafts(self) -> None:
        """Update the linked files if a manuscript that one follows has been saved."""
        upkeep = self._workspace.upkeep
        if self._files.wait(0):  # or else looks would pile up behind a slow disk
            self._report(
                self._files,
                lambda: upkeep.catch_up(Chore.LINKED_FILES) if upkeep.has_a_draft_changed() else (),
            )

    def _follow(self, change: Changed) -> None:
        if change in Changed.PAPERS | Changed.MARKS:
            self._report(self._files, lambda: self._workspace.upkeep.catch_up(Chore.LINKED_FILES))

    def _report(self, worker: SerialWorker, work: Callable[[], Iterable[str] | None]) -> None:
        """What the work returns or raises is told to the user at the next `catch_up`."""

        def ended(future: Future[list[str]]) -> None:
            if future.exception() or future.result():
                self._ended.append(future)
                self._workspace.changes.announce(Changed.QUEUE)

        worker.submit(lambda: list(work() or ())).add_done_callback(ended)

    def _recover_drafts(self) -> Iterable[str]:
        workspace = self._workspace
        return recover_drafts(workspace.folders.drafts, workspace.views, workspace.marks)


def _with_last(queries: list[str], query: str) -> list[str]:
    return [*(earlier for earlier in queries if earlier != query), query]


def _in_words(changes: Iterable[MarkChange]) -> Iterator[str]:
    for before, after in changes:
        for name, value in vars(after).items():
            if isinstance(value, bool) and value != getattr(before, name):
                yield name if value else f"not {name}"
        yield from (f"#{tag}" for tag in after.tags if tag not in before.tags)
        yield from (f"not #{tag}" for tag in before.tags if tag not in after.tags)
        if after.note != before.note:
            yield f"the note “{after.note}”"
        for added in (
            highlight for highlight in after.highlights if highlight not in before.highlights
        ):
            yield f"the highlight “{added.text}” {added.comment}".strip()


def _with_reading(place: str, percent: int, marks: Marks) -> Marks:
    """Note where the user is in a paper. Looking back does not lessen how much has been read."""
    return replace(marks, read=True, place=place, progress=max(marks.progress, percent))

"""Marks that show at once and are saved in order, with undo and redo."""

import itertools
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from paperreader.domain.marks import UNMARKED, Edit, MarkChange, Marks, edited
from paperreader.domain.records import Done
from paperreader.library.changes import Announcer, Changed
from paperreader.library.marking import Marking
from paperreader.system.errors import LibraryUpgradedError, PaperReaderError
from paperreader.system.threads import SerialWorker

_NUMBERS = itertools.count()


@dataclass(eq=False)
class Step:
    """What one undo takes back."""

    rows: Mapping[str, int]
    # By id: at first what the user saw change, and once saved what really did.
    changes: Mapping[str, MarkChange]
    number: int = field(default_factory=lambda: next(_NUMBERS))

    def reversal(self) -> dict[str, Edit]:
        return {id: change.reverted for id, change in self.changes.items()}


@dataclass(eq=False)
class LibraryEdit:
    """An import or a removal, as a step. It shows only once it has had its turn."""

    # Is given the ids of the papers that taking it back has restored.
    do: Callable[[Sequence[str]], Done]
    take_back: Callable[[int], Done]
    # What its last turn did. It has a number while it stands.
    done: Done
    is_import: bool = False
    number: int = field(default_factory=lambda: next(_NUMBERS))

    def flip(self) -> None:
        cause = self.done.number
        self.done = self.do(self.done.ids) if cause is None else self.take_back(cause)


class _Write(NamedTuple):
    preview: Mapping[int, Edit]
    # Its result is all the stored marks after it.
    saving: Future[Mapping[int, Marks]]
    on_failure: Callable[[], object]
    queued_at: float


class MarkQueue:
    """It belongs to the keyboard's thread, and writes on the worker's. Any may read `shown`."""

    def __init__(self, marking: Marking, changes: Announcer, worker: SerialWorker) -> None:
        self._marking, self._changes, self._worker = marking, changes, worker
        self._pending: deque[_Write] = deque()
        self._undoable: list[Step | LibraryEdit] = []
        self._redoable: list[Step | LibraryEdit] = []
        # By id, what an upgrade of the library kept from being saved. The worker adds to it.
        self.lost: dict[str, list[MarkChange]] = {}
        self.stored = marking.all()
        self._show(self.stored)

    def _show(self, marks: Mapping[int, Marks]) -> None:
        # The stored marks as they will be when the queue is through.
        self.shown = marks
        # Every frame asks for these, and there may be thousands of marks.
        self.seen_rows = [row for row, one in marks.items() if one.is_seen]
        self.has_bookmarks = any(one.bookmarked for one in marks.values())

    def __len__(self) -> int:
        return len(self._pending)

    def seconds_behind(self) -> float:
        return time.monotonic() - self._pending[0].queued_at if self._pending else 0

    def change(self, targets: Mapping[int, str], edit: Edit, undoable: bool = True) -> Step | None:
        """`targets` are ids by row. None if the edit changes nothing."""
        rows = {id: row for row, id in targets.items()}
        edits = dict.fromkeys(rows, edit)
        step = self._expected(rows, edits)
        if not step.changes:
            return None
        self._save(step, lambda: edits, lambda: self._forget(step))
        if undoable:
            self.record(step)
        return step

    def perform(self, edit: LibraryEdit, is_undoing: bool = False) -> None:
        if is_undoing:
            self._redoable.append(edit)
        else:
            self.record(edit)
        self._flip(edit)

    def record(self, step: Step | LibraryEdit) -> None:
        self._undoable.append(step)
        self._redoable.clear()

    def undo(self) -> Step | LibraryEdit | None:
        """The reversal, as the user sees it. None if there is no step left."""
        return self._reverse(self._undoable, self._redoable)

    def redo(self) -> Step | LibraryEdit | None:
        return self._reverse(self._redoable, self._undoable)

    def submit(
        self,
        preview: Mapping[int, Edit],
        save: Callable[[], object],
        on_failure: Callable[[], object] = lambda: None,
    ) -> None:
        """Show `preview` until `save` has had its turn."""

        def work() -> Mapping[int, Marks]:
            save()
            return self._marking.all()

        self._show(edited(self.shown, preview))
        write = _Write(preview, self._worker.submit(work), on_failure, time.monotonic())
        self._pending.append(write)
        write.saving.add_done_callback(lambda _: self._changes.announce(Changed.QUEUE))

    def collect(self) -> list[PaperReaderError]:
        """Take in what has been saved since, by anyone. Returns why some writes failed."""
        failures = []
        while self._pending and self._pending[0].saving.done():
            write = self._pending.popleft()
            try:
                self.stored = write.saving.result()
            except PaperReaderError as error:
                failures.append(error)
                write.on_failure()
        if not self._pending:
            with suppress(LibraryUpgradedError):  # the failures must still be told
                self.stored = self._marking.all()
        shown = self.stored
        for write in self._pending:
            shown = edited(shown, write.preview)
        if shown != self.shown:
            self._show(shown)
        return failures

    def _expected(self, rows: Mapping[str, int], edits: Mapping[str, Edit]) -> Step:
        before = {id: self.shown.get(rows[id], UNMARKED) for id in edits}
        changes = {id: MarkChange(before[id], edit(before[id])) for id, edit in edits.items()}
        return Step(rows, {id: one for id, one in changes.items() if one.before != one.after})

    def _save(
        self,
        step: Step,
        edits: Callable[[], Mapping[str, Edit]],
        on_failure: Callable[[], object],
        may_be_gone: bool = False,
    ) -> None:
        def save() -> None:
            try:
                step.changes = self._marking.change_each(edits(), may_be_gone)
            except PaperReaderError as error:
                if isinstance(error, LibraryUpgradedError):
                    for id, change in step.changes.items():
                        self.lost.setdefault(id, []).append(change)
                step.changes = {}
                raise

        self.submit({step.rows[id]: edit for id, edit in edits().items()}, save, on_failure)

    def _flip(self, edit: LibraryEdit) -> None:
        self.submit({}, edit.flip, lambda: self._forget(edit))

    def _reverse(
        self, source: list[Step | LibraryEdit], target: list[Step | LibraryEdit]
    ) -> Step | LibraryEdit | None:
        if not source:
            return None
        step = source.pop()
        if isinstance(step, LibraryEdit):
            target.append(step)
            self._flip(step)
            return step
        reversal = self._expected(step.rows, step.reversal())
        seen = Step(reversal.rows, reversal.changes)
        target.append(reversal)

        def put_back() -> None:
            self._forget(reversal)
            if step.changes:
                source.append(step)
                source.sort(key=lambda one: one.number)

        # The edits are drawn up again at their turn, when it is known what the step really did.
        self._save(reversal, step.reversal, put_back, may_be_gone=True)
        return seen

    def _forget(self, step: Step | LibraryEdit) -> None:
        for steps in (self._undoable, self._redoable):
            if step in steps:
                steps.remove(step)

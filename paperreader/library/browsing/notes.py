"""A note being written: stored with each letter, and in a file of its own until that is done."""

import uuid
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import quote, unquote

import filelock

from paperreader.domain.marks import UNMARKED, MarkChange, Marks, rewritten
from paperreader.library.browsing.mark_queue import MarkQueue, Step
from paperreader.library.marking import Marking
from paperreader.library.views import Views
from paperreader.system.errors import PaperReaderError, explaining
from paperreader.text.spans import printable


class _DraftFile:
    """Locked while in use, so that another reader does not take it for one left behind."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = filelock.FileLock(path.with_suffix(".lock"), thread_local=False)

    @property
    def is_claimed(self) -> bool:
        return self._lock.is_locked

    def claim(self) -> None:
        """Raises OSError if another reader has it."""
        if not self.is_claimed:
            self.path.parent.mkdir(exist_ok=True)
            self._lock.acquire(blocking=False)

    def read(self) -> str:
        return printable(self.path.read_text("utf-8-sig", "replace")).strip()

    def write(self, text: str) -> None:
        self.claim()
        self.path.write_text(text, "utf-8")

    def remove(self) -> None:
        with suppress(OSError):
            self.path.unlink(missing_ok=True)
            self._lock.release()
            Path(self._lock.lock_file).unlink(missing_ok=True)


class NoteDraft:
    def __init__(self, row: int, id: str, queue: MarkQueue, marking: Marking, folder: Path) -> None:
        self.id, self._row, self._queue, self._marking = id, row, queue, marking
        self.text = self._original = self._saved = queue.shown.get(row, UNMARKED).note
        self.failure: PaperReaderError | None = None
        self._file = _DraftFile(folder / f"{quote(id, safe='')}.{uuid.uuid4().hex[:8]}.md")

    @property
    def is_saved(self) -> bool:
        return self._saved == self.text

    def write(self, text: str) -> None:
        text = printable(text).strip()
        if text == self.text and not self.failure:
            return
        self.text = text
        with suppress(OSError):  # the library may take it all the same
            self._file.write(text)
        self._queue.submit({self._row: lambda marks: replace(marks, note=text)}, self._save)

    def file(self) -> Path:
        """The text as a file, for an editor. What that saves there outlives this program."""
        with explaining(f"write {self._file.path}"):
            self._file.write(self.text)
        return self._file.path

    def read_file(self) -> str:
        with explaining(f"read {self._file.path}"):
            return self._file.read()

    def finish(self) -> None:
        """Make all that was typed one step of undo."""
        text = self.text
        if text != self._original:
            change = MarkChange(Marks(note=self._original), Marks(note=text))
            self._queue.record(Step({self.id: self._row}, {self.id: change}))
            self._original = text
        if self._file.is_claimed:
            self._queue.submit({}, lambda: self._file.remove() if self.is_saved else None)

    def _save(self) -> None:
        saved, text = self._saved, self.text  # the latest, so a backlog of letters is one commit
        try:
            if saved != text:
                self._marking.change(
                    [self.id], lambda marks: replace(marks, note=rewritten(marks.note, saved, text))
                )
        except PaperReaderError as error:
            self.failure = error
            raise
        self._saved, self.failure = text, None


def recover_drafts(folder: Path, views: Views, marking: Marking) -> Iterator[str]:
    """Store the notes of readers that ended before they could. Yields what to tell the user."""
    for path in sorted(folder.glob("*.*.md")):
        file, id = _DraftFile(path), unquote(path.stem.rpartition(".")[0])
        try:
            file.claim()
            text = file.read()
        except OSError:
            continue
        if text and views.find(id) is None:
            yield f"Your note on {id}, which is no longer in the library, is in {path}."
            continue
        if text and marking.change([id], partial(_with_draft, text)):
            yield f"Recovered your unsaved note on “{views.paper(id).title}”."
        file.remove()


def _with_draft(text: str, marks: Marks) -> Marks:
    """What was stored last may end in the middle of one of the draft's words."""
    is_start = text.startswith(marks.note)
    return replace(marks, note=text) if is_start else marks.joined_with(Marks(note=text))

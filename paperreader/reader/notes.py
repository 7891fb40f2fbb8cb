"""A note or a comment being written: stored with each letter, and in a file until that is done."""

import uuid
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import quote, unquote

from paperreader.domain.highlights import Highlight
from paperreader.domain.marks import UNMARKED, MarkChange, Marks, joined_notes, rewritten
from paperreader.library.finding.views import Views
from paperreader.library.marking import Marking
from paperreader.reader.mark_queue import MarkQueue, Step
from paperreader.spans import printable
from paperreader.system.errors import PaperReaderError, explaining


class _DraftFile:
    """Locked while in use, so that another reader does not take it for one left behind."""

    def __init__(self, path: Path) -> None:
        import filelock  # it would slow the launch

        self.path = path
        self._lock = filelock.FileLock(path.with_suffix(".lock"), thread_local=False)

    @property
    def is_claimed(self) -> bool:
        return self._lock.is_locked

    def claim(self) -> None:
        """Raises OSError if another reader has it."""
        if not self.is_claimed:
            self.path.parent.mkdir(0o700, exist_ok=True)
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
    """A note or comment that is being typed. Each change is queued, and written to a file."""

    def __init__(
        self,
        row: int,
        id: str,
        queue: MarkQueue,
        marking: Marking,
        folder: Path,
        on: Highlight | None,
    ) -> None:
        """Start a draft of the comment `on` a highlight, or else of the paper's note."""
        self.id = id
        self._row = row
        self._queue = queue
        self._marking = marking
        self.on = on
        self.text = self._original = self._saved = _text_in(queue.shown.get(row, UNMARKED), on)
        self.failure: PaperReaderError | None = None
        tag = uuid.uuid4().hex[:8] + (f"-{on.name}" if on else "")
        self._file = _DraftFile(folder / f"{quote(id, safe='')}.{tag}.md")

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
        self._queue.submit({self._row: partial(_with_text, self.on, text)}, self._save)

    def file(self) -> Path:
        """Return the draft's file, for an editor. What that saves there survives a crash."""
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
            change = MarkChange(
                *(_with_text(self.on, version, UNMARKED) for version in (self._original, text))
            )
            self._queue.record(Step({self.id: self._row}, {self.id: change}))
            self._original = text
        if self._file.is_claimed:
            self._queue.submit({}, lambda: self._file.remove() if self.is_saved else None)

    def _save(self) -> None:
        saved, text = self._saved, self.text  # the latest, so a backlog of letters is one commit

        def edit(marks: Marks) -> Marks:
            return _with_text(self.on, rewritten(_text_in(marks, self.on), saved, text), marks)

        try:
            if saved != text:
                self._marking.change([self.id], edit)
        except PaperReaderError as error:
            self.failure = error
            raise
        self._saved = text
        self.failure = None


def _text_in(marks: Marks, on: Highlight | None) -> str:
    highlight = on and marks.highlight(on.name)
    return marks.note if on is None else highlight.comment if highlight else ""


def _with_text(on: Highlight | None, text: str, marks: Marks) -> Marks:
    return marks.with_comment(on, text) if on else replace(marks, note=text)


def recover_drafts(folder: Path, views: Views, marking: Marking) -> Iterator[str]:
    """Store the notes of readers that ended before they could. Yields what to tell the user."""
    for path in sorted(folder.glob("*.*.md")):
        name, _, tag = path.stem.rpartition(".")
        file, id = _DraftFile(path), unquote(name)
        try:
            file.claim()
            text = file.read()
        except OSError:
            continue
        row = views.find(id)
        if text and row is None:
            yield f"Your note on {id}, which is no longer in the library, is in {path}."
            continue
        # A comment whose highlight was never stored joins the paper's note.
        on = marking.all().get(row or 0, UNMARKED).highlight(tag.partition("-")[2])
        if text and marking.change([id], partial(_with_draft, on, text)):
            yield f"Recovered your unsaved note on “{views.paper(id).title}”."
        file.remove()


def _with_draft(on: Highlight | None, text: str, marks: Marks) -> Marks:
    """Join a recovered draft with the stored text, which may end in the middle of a word."""
    stored = _text_in(marks, on)
    return _with_text(on, text if text.startswith(stored) else joined_notes(stored, text), marks)

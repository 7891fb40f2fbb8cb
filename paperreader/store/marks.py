"""Bookmarks, dismissals, tags, notes and what has been read."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from paperreader.domain.marks import UNMARKED, Edit, MarkChange, Marks, edited
from paperreader.store.database import Database

MARK_COLUMNS = "bookmarked, dismissed, read, tags, note, bookmarked_at"


def marks_from(values: Sequence[Any]) -> Marks:
    bookmarked, dismissed, read, tags, note, bookmarked_at = values
    if bookmarked is None:
        return UNMARKED
    names = () if tags == "[]" else tuple(json.loads(tags))
    return Marks(bool(bookmarked), bool(dismissed), bool(read), names, note, bookmarked_at)


class MarkStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._known: tuple[int, Mapping[int, Marks]] = (-1, {})

    def revision(self) -> int:
        return self._database.revision("marks")

    def all(self) -> Mapping[int, Marks]:
        """Every marked row. The same object comes back until a mark changes."""
        revision, (known_revision, known) = self.revision(), self._known
        if revision != known_revision:
            found = self._database.all(f"SELECT row, {MARK_COLUMNS} FROM marks")
            known = {values[0]: marks_from(values[1:]) for values in found}
            self._known = revision, known
        return known

    def of(self, row: int) -> Marks:
        found = self._database.all(f"SELECT {MARK_COLUMNS} FROM marks WHERE row = ?", (row,))
        return marks_from(found[0]) if found else UNMARKED

    def change(self, edits: Mapping[int, Edit]) -> dict[int, MarkChange]:
        """Edit and commit. Returns what became of the rows that changed."""
        changes = {}
        with self._database.transaction():
            known_revision, known = self._known
            is_current = known_revision == self.revision()
            for row, edit in edits.items():
                before = self.of(row)
                if (after := edit(before)) != before:
                    changes[row] = MarkChange(before, after)
                    self._write(row, after)
            if not changes:
                return {}
            revision = self._database.advance("marks")
        if is_current:
            self._known = revision, edited(known, {row: edits[row] for row in changes})
        return changes

    def _write(self, row: int, marks: Marks) -> None:
        if marks == UNMARKED:
            self._database.all("DELETE FROM marks WHERE row = ?", (row,))
            return
        tags = json.dumps(marks.tags, ensure_ascii=False)
        at = marks.bookmarked_at if marks.bookmarked else 0
        self._database.all(
            "INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?, ?, ?, ?)",
            (row, marks.bookmarked, marks.dismissed, marks.read, tags, marks.note, at),
        )

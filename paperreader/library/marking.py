"""Changing marks, and waiting for the commit."""

from collections.abc import Iterable, Mapping

from paperreader.domain.marks import Edit, MarkChange, Marks, bookmarked_rows
from paperreader.library.changes import Announcer, Changed
from paperreader.store import Store


class Marking:
    def __init__(self, store: Store, changes: Announcer) -> None:
        self._store = store
        self._changes = changes

    def all(self) -> Mapping[int, Marks]:
        """The stored marks, by row."""
        return self._store.marks.all()

    def bookmarks(self) -> list[int]:
        return bookmarked_rows(self.all())

    def change(self, ids: Iterable[str], edit: Edit) -> dict[str, MarkChange]:
        """Returns what became of the papers that changed."""
        return self.change_each(dict.fromkeys(ids, edit))

    def change_each(
        self, edits: Mapping[str, Edit], may_be_gone: bool = False
    ) -> dict[str, MarkChange]:
        # By id, since an import that is ahead in the lock may merge a paper into another row.
        with self._store.database.transaction():
            ids = {
                self._store.papers.rows_of([id])[0]: id
                for id in edits
                if not may_be_gone or self._store.papers.find(id)
            }
            changed = self._store.marks.change({row: edits[id] for row, id in ids.items()})
        if changed:
            self._changes.announce(Changed.MARKS)
        return {ids[row]: change for row, change in changed.items()}

"""The marks of all papers as they stand now, and storing the user's edits to them."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from zlib import crc32

from paperreader.domain.marks import UNMARKED, Edit, MarkChange, Marks
from paperreader.store.database import Database, as_json
from paperreader.store.log.actions import SetMark, TextAction
from paperreader.store.log.change import Change, Stamp
from paperreader.store.log.encoding import field_of
from paperreader.store.log.marks import differences, fields_of, users_marks, with_changes
from paperreader.store.log.table import Log

_VERDICTS = ("bookmarked", "dismissed")


@lru_cache(maxsize=256)  # thousands of papers are only read, or have the same tag
def marks_from(text: str | None) -> Marks:
    """Parse the JSON of the table `marks`."""
    return Marks.from_json(json.loads(text)) if text else UNMARKED


class MarkStore:
    """The table of marks, which is derived from the log."""

    def __init__(self, database: Database, log: Log) -> None:
        self._database = database
        self._log = log
        self._known: tuple[int, Mapping[int, Marks]] = (-1, {})
        # The revision that this object's last commit made, and the time of its changes.
        self._last_commit = (-1, -1)

    def revision(self) -> int:
        return self._database.revision("marks")

    def all(self) -> Mapping[int, Marks]:
        """Return the marks of every marked row. It is the same object until a mark changes."""
        if self._database.is_in_transaction:  # the revision does not show its changes yet
            return self._read_all()
        revision, (known_revision, known) = self.revision(), self._known
        if revision != known_revision:
            known = self._read_all()
            self._known = revision, known
        return known

    def _read_all(self) -> dict[int, Marks]:
        found = self._database.all("SELECT row, marks FROM marks")
        return {row: marks_from(text) for row, text in found}

    def checksums(self) -> dict[int, tuple[int, bool]]:
        """Return a checksum of each row's marks, and if it is bookmarked, noted or highlighted."""
        found = self._database.all(
            "SELECT row, CAST(marks AS BLOB), "
            "json_extract(marks, '$.bookmarked', '$.note', '$.highlights[0].name') FROM marks"
        )
        return {row: (crc32(text), kept != "[null,null,null]") for row, text, kept in found}

    def of(self, row: int) -> Marks:
        return marks_from(self._database.value("SELECT marks FROM marks WHERE row = ?", (row,)))

    def change(self, edits: Mapping[int, Edit]) -> dict[int, MarkChange]:
        """Log and commit the user's edits. Returns what became of the rows that changed."""
        with self._database.transaction():
            known_revision, known = self._known
            is_current, now = known_revision == self.revision(), self._log.now()
            results = {row: self._edit(row, edit, now) for row, edit in edits.items()}
            changes = {row: done for row, done in results.items() if done.before != done.after}
            if not changes:
                return {}
            revision = self._database.advance("marks")
            self._last_commit = revision, now.time
        if is_current:
            known = {**known, **{row: change.after for row, change in changes.items()}}
            for row in (row for row, change in changes.items() if change.after == UNMARKED):
                del known[row]
            self._known = revision, known
        return changes

    def put(self, row: int, marks: Marks) -> None:
        """Store a row's derived marks. The caller logs their cause, and advances the revision."""
        if marks == UNMARKED:
            self._database.all("DELETE FROM marks WHERE row = ?", (row,))
        else:
            sql = "INSERT OR REPLACE INTO marks VALUES (?, ?)"
            self._database.all(sql, (row, as_json(marks.as_json())))

    def _edit(self, row: int, edit: Edit, now: Stamp) -> MarkChange:
        before, logged = self.of(row), self._log.of_row(row)
        wanted = edit(before)
        # A mark that an import gave first is the user's too, once they have asked for it.
        asked_for = fields_of(edit(UNMARKED)).keys() - fields_of(users_marks(logged)).keys()
        from_nothing = differences(UNMARKED, wanted)
        actions = {field: action for field, action in from_nothing.items() if field in asked_for}
        actions |= differences(before, wanted)
        # Clear both verdicts. Otherwise another device's, which ours overruled, would return.
        clears_verdict = actions.keys() & _VERDICTS and not (wanted.bookmarked or wanted.dismissed)
        if clears_verdict and any(change.parcel for change in logged):
            actions |= {verdict: SetMark(verdict, None) for verdict in _VERDICTS}
        changes = list(map(now.change, actions.values()))
        after = with_changes(before, changes)
        for change in changes:
            self._log.write(self._compacted(change, logged), row)
        self.put(row, after)
        return MarkChange(before, after)

    def _compacted(self, change: Change, logged: list[Change]) -> Change:
        """Delete the user's last change of the same field, and return the one to log in its place.

        Nothing is deleted if an import, a correction or another device's change came in between.
        """
        action, field = change.action, field_of(change.action)
        for earlier in reversed(logged):
            if earlier.cause is not None or earlier.record or earlier.parcel:
                break
            if field_of(earlier.action) != field:
                continue
            self._log.delete(earlier)
            if isinstance(action, TextAction) and isinstance(earlier.action, TextAction):
                replaces = earlier.action.replaces
                # Unless the user is typing on, a copy elsewhere may hold the earlier text.
                if self._last_commit != (self.revision(), earlier.time):
                    replaces = tuple(dict.fromkeys([*replaces, *action.replaces]))
                return change._replace(action=replace(action, replaces=replaces))
        return change

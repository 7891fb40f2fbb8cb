"""Deriving some papers again from the log, with all the others that they could have met."""

import json
from collections import defaultdict
from collections.abc import Collection, Container, Iterable

from paperreader.domain.records import Trust
from paperreader.store import log
from paperreader.store.applying import Applier
from paperreader.store.attachments import Attachments
from paperreader.store.database import AMONG, Database
from paperreader.store.keys import Keys, Use
from paperreader.store.log import Change, Log
from paperreader.store.marks import users_marks
from paperreader.store.papers import Papers
from paperreader.store.records import Records
from paperreader.store.traces import neighbourhood
from paperreader.store.writer import PaperWriter


def replay(database: Database, rows: Iterable[int], returning: Container[int] = ()) -> set[int]:
    """No later removal takes the `returning` rows. Returns the rows that those have now."""
    first_new_row = Papers(database).next_row()
    while True:
        rows = neighbourhood(database, rows)
        database.all("SAVEPOINT replay")
        run = _Replay(database, rows, returning)
        met = neighbourhood(database, run.run())
        # Others stand as they are now, and not as they were then. So they must go back too.
        if not (others := {row for row in met - rows if row < first_new_row}):
            Records(database).drop_unused()
            Attachments(database).drop_unused()
            database.advance("papers")
            database.advance("marks")
            return run.rows_of(returning)
        database.all("ROLLBACK TO replay")
        rows |= others


def is_chosen(changes: Iterable[Change]) -> bool:
    """Whether the user has marked, corrected or cited the paper that has these changes."""
    own = [change for change in changes if change.cause is None]
    uses = [change.value["use"] for change in own if change.field.startswith(log.KEY)]
    is_corrected = any(
        change.field == log.CORRECTION and change.trust == Trust.EDIT for change in own
    )
    return users_marks(own).is_deliberate or is_corrected or Use.CITED in uses


class _Replay:
    """Records are matched anew, so a paper may come apart, or join another.

    Every other change follows its anchor: the record that gave its paper the id that it names.
    """

    def __init__(
        self, database: Database, rows: Collection[int], returning: Container[int]
    ) -> None:
        self._database, self._rows, self._returning = database, rows, returning
        self._log, self._papers, self._records = Log(database), Papers(database), Records(database)
        self._changes = self._log.of_rows(rows)
        self._by_old_row: dict[int, list[Change]] = defaultdict(list)
        for change in self._changes:
            self._by_old_row[change.row].append(change)
        self._old_rows = {change.number: change.row for change in self._changes}
        self._made_rows = {change.made_row for change in self._changes}
        # The numbers of records, by old row: under each id; of each import; and the first.
        self._anchors: dict[int, dict[str | int | None, int | None]] = {}
        self._applier, self._time = Applier(database, self._row_for), -1

    def run(self) -> set[int]:
        """Returns every row that it has written to."""
        # Each is written again in its turn, so the log never knows more than the papers do.
        given = (json.dumps(list(self._rows)),)
        self._database.all(f"DELETE FROM changes WHERE row {AMONG}", given)
        PaperWriter(self._database).forget(self._rows)
        met: set[int] = set()
        waiting: dict[int, list[Change]] = defaultdict(list)
        for change in self._changes:
            if change.field in log.SOURCE_FIELDS:
                met.update(self._apply_source(change))
            elif change.row in self._anchors or self._has_source(change.row):
                waiting[change.row].append(change)
            else:
                self._keep_key(change, change.row)
                met.add(change.row)
            # A mark may be older than every record that its paper still has.
            for due in waiting.pop(change.row, []) if change.row in self._anchors else []:
                self._apply(due)
        return met

    def rows_of(self, old_rows: Container[int]) -> set[int]:
        firsts = (anchors[None] for row, anchors in self._anchors.items() if row in old_rows)
        return set(map(self._log.row_of, firsts))

    def _apply_source(self, change: Change) -> list[int]:
        if change.time != self._time:
            self._applier, self._time = Applier(self._database, self._row_for), change.time
        applied = self._applier.apply_source(change, self._records.of_change(change))
        if applied is None:
            return []
        anchors = self._anchors.setdefault(change.row, {None: change.number})
        anchors.setdefault(change.paper, change.number)
        anchors[change.time] = change.number
        return [applied.row, *applied.joined]

    def _apply(self, change: Change) -> None:
        anchors = self._anchors[change.row]
        anchor = anchors.get(change.time) or anchors.get(change.paper) or anchors[None]
        row = self._log.row_of(anchor)
        if not self._papers.ids([row]):  # it has been removed
            self._log.write(change, row)
            self._keep_key(change, row)
        elif not (change.field == log.REMOVED and self._must_stay(row)):
            self._applier.apply(change, row)
            for id in self._papers.ids([row]).values():
                anchors.setdefault(id, anchor)

    def _keep_key(self, change: Change, row: int) -> None:
        """One that may be in a manuscript is not given to another paper."""
        is_key = change.field.startswith(log.KEY) and change.cause is None
        if is_key and change.value["use"] > Use.LISTED:
            self._log.write(change, row)
            Keys(self._database).reserve(change, row)

    def _has_source(self, old_row: int) -> bool:
        return any(change.is_source for change in self._by_old_row[old_row])

    def _must_stay(self, row: int) -> bool:
        """Whether a paper that was removed has now joined one that the user wants."""
        old_rows = {self._old_rows.get(change.number, row) for change in self._log.of_row(row)}
        for old_row in old_rows:
            changes = self._by_old_row[old_row]
            was_removed = any(change.field == log.REMOVED for change in changes)
            if old_row in self._returning or (is_chosen(changes) and not was_removed):
                return True
        return False

    def _row_for(self, change: Change) -> int | None:
        """A paper keeps its row, and so its place in lists and its vector."""
        row = change.made_row or (None if change.row in self._made_rows else change.row)
        return None if row is None or self._log.of_row(row) else row

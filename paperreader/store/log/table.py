"""Reading and writing the log's two tables: the changes, and their causes."""

import json
import time
from collections.abc import Collection, Iterator

from paperreader.domain.records import Cause, CauseKind
from paperreader.store.database import AMONG, Database, as_json, storable
from paperreader.store.log.actions import RecordAction
from paperreader.store.log.change import STARTER, Change, Stamp
from paperreader.store.log.encoding import decode, encode

_COLUMNS = (
    "field, value, record, trust, time, device, cause, paper, row, made_row, number, parcel, "
    "first_number, anchor_time"
)
_WRITE = f"INSERT OR REPLACE INTO changes ({_COLUMNS}) VALUES (?{', ?' * _COLUMNS.count(',')})"


class Log:
    """The stored log. Its methods work inside the caller's transaction."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def now(self) -> Stamp:
        """Return a stamp for the user's own changes. It is later than every change in the log."""
        sql = "UPDATE meta SET value = max(value + 1, ?) WHERE name = 'clock' RETURNING value"
        moment = self._database.value(sql, (int(time.time() * 1000),))
        return Stamp(moment, self._database.device)

    def advance_clock(self, moment: int) -> None:
        """Make all later stamps come after this time, which may be from a clock that is ahead."""
        self._database.all("UPDATE meta SET value = max(value, ?) WHERE name = 'clock'", (moment,))

    def begin(self, kind: CauseKind, subject: str, is_starter: bool = False) -> Stamp:
        """Store a new cause, and return the stamp for its changes."""
        stamp = self.now()._replace(time=0) if is_starter else self.now()
        sql = (
            "INSERT INTO causes (number, time, wall_time, kind, subject) VALUES (?, ?, ?, ?, ?) "
            "RETURNING number"
        )
        # The log's own time may be years ahead, if the clock of a paired device is.
        values = stamp.time, int(time.time() * 1000), kind, storable(subject)
        number = self._database.value(sql, (STARTER if is_starter else None, *values))
        return stamp._replace(cause=number)

    def end(self, stamp: Stamp, outcome: str) -> None:
        """Store what came of a cause, in the words that `paperreader imports` shows."""
        self._database.all("UPDATE causes SET outcome = ? WHERE number = ?", (outcome, stamp.cause))

    def causes(self) -> list[Cause]:
        """Return the imports, restores and removals, the oldest first."""
        found = self._database.all(
            "SELECT number, datetime(wall_time / 1000, 'unixepoch', 'localtime'), kind, subject, "
            f"outcome, is_undone FROM causes WHERE number > {STARTER}"
        )
        return [Cause(*values) for values in found]

    def write(self, change: Change, row: int, paper: str = "") -> None:
        """Store a change to a row: at the end of the log, or in its old place if it has a number.

        A change that was made here notes the paper's present id, unless `paper` gives another.
        """
        if not (paper or change.parcel):
            paper = self._database.value("SELECT id FROM papers WHERE row = ?", (row,))
        time, device, cause, action, *place = change._replace(paper=paper or change.paper, row=row)
        field, value = encode(action)
        text = None if value is None else as_json(value)
        trust = action.trust if isinstance(action, RecordAction) else None
        self._database.all(_WRITE, (field, text, change.record, trust, time, device, cause, *place))

    def delete(self, change: Change) -> None:
        self._database.all("DELETE FROM changes WHERE number = ?", (change.number,))

    def delete_rows(self, rows: Collection[int]) -> None:
        """Delete all changes to these rows."""
        self._database.all(f"DELETE FROM changes WHERE row {AMONG}", (json.dumps(list(rows)),))

    def delete_cause(self, cause: int) -> None:
        """Delete a cause's changes, and list it as taken back."""
        self._database.all("DELETE FROM changes WHERE cause = ?", (cause,))
        self._database.all("UPDATE causes SET is_undone = 1 WHERE number = ?", (cause,))

    def of_row(self, row: int) -> list[Change]:
        """Return the changes to one paper, in order."""
        return list(self._select("row = ?", row))

    def of_rows(self, rows: Collection[int]) -> list[Change]:
        """Return the changes to these papers, in order."""
        return list(self._select(f"row {AMONG}", json.dumps(list(rows))))

    def of_parcel(self, name: str) -> list[Change]:
        """Return the changes that came in one parcel, in order."""
        return list(self._select("parcel = ?", name))

    def rows_of(self, cause: int) -> set[int]:
        """Return the rows that a cause has changed."""
        sql = "SELECT row FROM changes WHERE cause = ?"
        return {row for (row,) in self._database.all(sql, (cause,))}

    def row_of(self, number: int | None) -> int:
        """Return the row that the change with this number belongs to now."""
        return int(self._database.value("SELECT row FROM changes WHERE number = ?", (number,)))

    def _select(self, condition: str, given: object) -> Iterator[Change]:
        sql = f"SELECT {_COLUMNS} FROM changes WHERE {condition} ORDER BY number"
        for values in self._database.all(sql, (given,)):
            field, text, record, trust, time, device, cause, *place = values
            action = decode(field, text and json.loads(text), record or 0, trust)
            yield Change(time, device, cause, action, *place)

"""The log of changes. Papers, marks and keys are derived from it, and stored only for speed."""

import json
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from paperreader.domain.records import Cause, CauseKind
from paperreader.store.database import AMONG, Database, as_json, storable

# The fields that bring a paper, each with a record: a source's; that of an import which was taken
# back, for a paper that the user kept; a backup's; and one from format 1, which had no records.
RECORD, KEPT, RESTORED, MIGRATED = "record", "kept", "restored", "migrated"
SOURCE_FIELDS = (RECORD, KEPT, RESTORED, MIGRATED)
# These have a record too: facts to merge into a given paper, and a backup's record of a source.
CORRECTION, ATTACHED = "correction", "attached"
REMOVED, RETURNED, FINGERPRINTS = "removed", "returned", "fingerprints"
# The user has named the paper: by adding its link, or by putting it in a hand-out.
ASKED_FOR = "asked_for"
# Each starts a field's name. Any other field is a mark.
KEY, ALIAS, PDF, SETTLED = "key:", "alias:", "pdf:", "settled:"
# The cause of the starter papers, which is not the user's to take back.
STARTER = 0
# Stands for any cause on another device, which only that one can take back.
ELSEWHERE = -1


class Change(NamedTuple):
    # In milliseconds since 1970. The changes of one import share it, and no two imports do.
    time: int
    device: str
    # The number of an import, restore or removal; None for the user.
    cause: int | None = None
    field: str = ""
    value: Any = None
    record: int | None = None
    trust: int | None = None
    # The id that its paper had, on its own device.
    paper: str = ""
    # The row that its paper has now, or had when it was removed.
    row: int = 0
    # The row of the paper that it made, if it made one.
    made_row: int | None = None
    number: int | None = None
    # The name of the parcel that brought it from another device. None if it is this one's own.
    parcel: str | None = None
    # The number that it had when it was made, if it has another now.
    first_number: int | None = None
    # For another device's, the time of the record that it follows there.
    anchor_time: int | None = None

    def setting(self, field: str, value: Any = None) -> "Change":
        return Change(self.time, self.device, self.cause, field, value)

    @property
    def is_source(self) -> bool:
        """Whether it would make a paper, if there were none."""
        return self.field in SOURCE_FIELDS and not (self.value and self.value.get("is_part"))

    @property
    def is_mark(self) -> bool:
        is_of_paper = self.field in (REMOVED, RETURNED, FINGERPRINTS, ASKED_FOR)
        has_prefix = self.field.startswith((KEY, ALIAS, PDF, SETTLED))
        return self.record is None and not (is_of_paper or has_prefix)

    @property
    def sender(self) -> str:
        return (self.parcel or "").partition("/")[2]

    @property
    def batch(self) -> tuple[int, str, str]:
        """What the changes of one import share."""
        return self.time, self.device, self.sender

    @property
    def turn(self) -> int:
        """It orders the changes of one batch."""
        return self.first_number or self.number or 0


def in_shared_order(changes: Iterable[Change], own_name: str) -> list[Change]:
    """The same on all devices. `own_name` is this one's, as the sender of parcels."""
    return sorted(changes, key=lambda one: (one.time, one.device, one.sender or own_name, one.turn))


def anchor_of(change: Change, sources: Sequence[Change]) -> Change:
    """Of its paper's records, the one that it follows should the paper come apart."""
    sources = [one for one in sources if one.time == change.anchor_time] or sources
    of_batch = (one for one in reversed(sources) if one.batch == change.batch)
    with_id = (one for one in sources if one.paper == change.paper)
    return next(chain(of_batch, with_id), sources[0])


_COLUMNS = ", ".join(Change._fields)
_WRITE = f"INSERT OR REPLACE INTO changes ({_COLUMNS}) VALUES (?{', ?' * _COLUMNS.count(',')})"


class Log:
    """It works inside its caller's transaction."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def now(self) -> Change:
        """A change by the user, with no field yet. It is later than all others, by any clock."""
        sql = "UPDATE meta SET value = max(value + 1, ?) WHERE name = 'clock' RETURNING value"
        moment = self._database.value(sql, (int(time.time() * 1000),))
        return Change(moment, self._database.device)

    def hear_of(self, moment: int) -> None:
        """From another device, whose clock may be ahead. What is done next here is later."""
        self._database.all("UPDATE meta SET value = max(value, ?) WHERE name = 'clock'", (moment,))

    def begin(self, kind: CauseKind, subject: str, is_starter: bool = False) -> Change:
        """Note a new cause. Returns a change of that cause, with no field yet."""
        change = self.now()._replace(time=0) if is_starter else self.now()
        sql = (
            "INSERT INTO causes (number, time, wall_time, kind, subject) VALUES (?, ?, ?, ?, ?) "
            "RETURNING number"
        )
        # The log's own time may be years ahead, if the clock of a paired device is.
        values = change.time, int(time.time() * 1000), kind, storable(subject)
        number = self._database.value(sql, (STARTER if is_starter else None, *values))
        return change._replace(cause=number)

    def end(self, change: Change, outcome: str) -> None:
        sql = "UPDATE causes SET outcome = ? WHERE number = ?"
        self._database.all(sql, (outcome, change.cause))

    def causes(self) -> list[Cause]:
        """The oldest first."""
        found = self._database.all(
            "SELECT number, datetime(wall_time / 1000, 'unixepoch', 'localtime'), kind, subject, "
            f"outcome, is_undone FROM causes WHERE number > {STARTER}"
        )
        return [Cause(*values) for values in found]

    def write(self, change: Change, row: int, paper: str = "") -> None:
        """At the end of the log, or in its old place if it has a number."""
        if not (paper or change.parcel):
            paper = self._database.value("SELECT id FROM papers WHERE row = ?", (row,))
        value = None if change.value is None else as_json(change.value)
        self._database.all(
            _WRITE, change._replace(value=value, paper=paper or change.paper, row=row)
        )

    def delete(self, change: Change) -> None:
        self._database.all("DELETE FROM changes WHERE number = ?", (change.number,))

    def strike_out(self, cause: int) -> None:
        self._database.all("DELETE FROM changes WHERE cause = ?", (cause,))
        self._database.all("UPDATE causes SET is_undone = 1 WHERE number = ?", (cause,))

    def of_row(self, row: int) -> list[Change]:
        return list(self._select("row = ?", row))

    def of_rows(self, rows: Collection[int]) -> list[Change]:
        return list(self._select(f"row {AMONG}", json.dumps(list(rows))))

    def of_parcel(self, name: str) -> list[Change]:
        return list(self._select("parcel = ?", name))

    def rows_of(self, cause: int) -> set[int]:
        sql = "SELECT row FROM changes WHERE cause = ?"
        return {row for (row,) in self._database.all(sql, (cause,))}

    def row_of(self, number: int | None) -> int:
        return int(self._database.value("SELECT row FROM changes WHERE number = ?", (number,)))

    def _select(self, condition: str, given: object) -> Iterator[Change]:
        sql = f"SELECT {_COLUMNS} FROM changes WHERE {condition} ORDER BY number"
        for change in map(Change._make, self._database.all(sql, (given,))):
            yield change._replace(value=change.value and json.loads(change.value))

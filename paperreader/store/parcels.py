"""The parcels that this device has packed or received, and which of them are due for what.

A parcel is all of one device's own changes to one paper. A later version replaces it whole, so
parcels may arrive in any order, or twice.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from paperreader.store.database import AMONG, Database, as_json
from paperreader.store.log.table import Log

# In the column `file`, for a parcel that its own device keeps in the folder. NULL is "not yet".
_NOT_OURS = ""
_TOUCHED = """
    INSERT OR IGNORE INTO unpacked VALUES (old.row);
    INSERT OR IGNORE INTO unplaced SELECT old.parcel WHERE old.parcel IS NOT NULL;
"""
_ADDED = "INSERT OR IGNORE INTO unpacked VALUES (new.row);"
# Only a paired library has them, and so pays for them.
_TRIGGERS = {"INSERT": _ADDED, "DELETE": _TOUCHED, "UPDATE": _TOUCHED + _ADDED}


class Parcel(NamedTuple):
    # "SUBJECT/DEVICE", where the subject is a row of that device's, or its preferences.
    name: str
    version: int
    # As JSON.
    body: str

    @property
    def sender(self) -> str:
        return self.name.partition("/")[2]


class KnownFile(NamedTuple):
    # It differs once the file does.
    stamp: str
    # Why it was not read.
    trouble: str = ""


class Parcels:
    """It works inside its caller's transaction."""

    def __init__(self, database: Database, log: Log) -> None:
        self._database = database
        self._log = log

    def watch(self) -> None:
        """From now on the log says what has changed. At first, all has; and all is written anew."""
        for event, steps in _TRIGGERS.items():
            self._database.all(
                f"CREATE TRIGGER IF NOT EXISTS after_{event} AFTER {event} ON changes "
                f"BEGIN {steps} END"
            )
        for sql in (
            "INSERT OR IGNORE INTO unpacked SELECT row FROM changes "
            "UNION SELECT CAST(name AS INTEGER) FROM parcels",
            "INSERT OR IGNORE INTO unplaced SELECT name FROM parcels",
            "DELETE FROM parcel_files",
        ):
            self._database.all(sql)

    def stop_watching(self) -> None:
        for event in _TRIGGERS:
            self._database.all(f"DROP TRIGGER IF EXISTS after_{event}")

    def get(self, name: str) -> Parcel | None:
        return next(self._select("name = ?", name), None)

    def of_subject(self, subject: str) -> Iterator[Parcel]:
        return self._select("name BETWEEN ?1 || '/' AND ?1 || '/~'", subject)

    def is_news(self, parcel: Parcel) -> bool:
        known = self.get(parcel.name)
        return not known or parcel > known

    def pack(self, name: str, body: Mapping[str, Any]) -> None:
        """A new version of one of this device's, if it differs. An empty one takes all back."""
        known, text = self.get(name), as_json(body)
        if text != (known.body if known else "{}"):
            self._put(Parcel(name, self._log.now().time, text), file=None)

    def receive(self, parcel: Parcel) -> None:
        self._put(parcel, _NOT_OURS)
        self._database.all("INSERT OR IGNORE INTO unplaced VALUES (?)", (parcel.name,))

    def forget(self, device: str) -> None:
        self._database.all("DELETE FROM parcels WHERE name GLOB '*/' || ?", (device,))

    def _put(self, parcel: Parcel, file: str | None) -> None:
        if earlier := self.get(parcel.name):
            self._supersede(earlier, parcel)
        sql = (
            "INSERT OR REPLACE INTO parcels (name, version, body, file) VALUES (?, ?, packed(?), ?)"
        )
        self._database.all(sql, (*parcel, file))

    def _supersede(self, earlier: Parcel, later: Parcel) -> None:
        """Note which of our files have old versions, and whether those hold deleted text."""
        self._database.all(
            "INSERT OR IGNORE INTO superseded SELECT name, file, 0 FROM parcels "
            "WHERE name = ? AND file != ''",
            (earlier.name,),
        )
        kept = set(_texts_in(json.loads(later.body)))
        changed = set(_texts_in(json.loads(earlier.body))) - kept
        if not all(any(text in other for other in kept) for text in changed):
            sql = "UPDATE superseded SET has_deleted_text = 1 WHERE parcel = ?"
            self._database.all(sql, (earlier.name,))

    def _select(self, condition: str, given: object) -> Iterator[Parcel]:
        sql = f"SELECT name, version, unpacked(body) FROM parcels WHERE {condition}"
        return map(Parcel._make, self._database.all(sql, (given,)))

    def due(self, most: int) -> tuple[list[str], list[int]]:
        """The parcels to place in the log, and the rows to pack."""
        names = self._database.all("SELECT parcel FROM unplaced LIMIT ?", (most,))
        rows = self._database.all("SELECT row FROM unpacked LIMIT ?", (most,))
        return [name for (name,) in names], [row for (row,) in rows]

    def tick_off(self, names: Iterable[str] = (), rows: Iterable[int] = ()) -> None:
        self._database.each("DELETE FROM unplaced WHERE parcel = ?", [(one,) for one in names])
        self._database.each("DELETE FROM unpacked WHERE row = ?", [(one,) for one in rows])

    def set_waiting(self, name: str, is_waiting: bool) -> None:
        sql = "UPDATE parcels SET is_waiting = ?2 WHERE name = ?1 AND is_waiting != ?2"
        self._database.all(sql, (name, is_waiting))

    def wake_waiting(self) -> None:
        self._database.all(
            "INSERT OR IGNORE INTO unplaced SELECT name FROM parcels WHERE is_waiting"
        )

    # The rest is about the files of the folder.

    def unwritten(self) -> list[tuple[str, int]]:
        """Their names, and about how long they are."""
        return self._database.all("SELECT name, 2 * length(body) FROM parcels WHERE file IS NULL")

    def written_in(self, files: Iterable[str]) -> list[str]:
        """Return the names of the parcels whose latest version is in one of these files."""
        sql = f"SELECT name FROM parcels WHERE file {AMONG}"
        return [name for (name,) in self._database.all(sql, (as_json(list(files)),))]

    def files_with_deleted_text(self) -> list[str]:
        sql = "SELECT DISTINCT file FROM superseded WHERE has_deleted_text"
        return [name for (name,) in self._database.all(sql)]

    def note_written(self, parcels: Iterable[Parcel], file: str) -> None:
        sql = "UPDATE parcels SET file = ? WHERE name = ? AND version = ?"
        self._database.each(sql, [(file, one.name, one.version) for one in parcels])

    def write_all_again(self) -> None:
        """The other devices' too, since some may never come to a new folder."""
        self._database.all("UPDATE parcels SET file = NULL")

    def files(self) -> dict[str, KnownFile]:
        found = self._database.all("SELECT name, stamp, trouble FROM parcel_files")
        return {name: KnownFile(*rest) for name, *rest in found}

    def note_file(self, name: str, known: KnownFile) -> None:
        self._database.all("INSERT OR REPLACE INTO parcel_files VALUES (?, ?, ?)", (name, *known))

    def forget_files(self, names: Iterable[str]) -> None:
        """Any parcels that this device kept there are written again."""
        given = (json.dumps(list(names)),)
        self._database.all(f"DELETE FROM parcel_files WHERE name {AMONG}", given)
        self._database.all(f"UPDATE parcels SET file = NULL WHERE file {AMONG}", given)

    def forget_superseded(self, files: Iterable[str]) -> None:
        """Call this once those files are gone."""
        self._database.all(f"DELETE FROM superseded WHERE file {AMONG}", (as_json(list(files)),))


def _texts_in(value: Any) -> Iterator[str]:
    """Yield the notes, highlights and comments anywhere in a parcel's body."""
    for name, inner in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(inner, dict | list):
            yield from _texts_in(inner)
        elif name in ("text", "comment", "note") and inner:
            yield str(inner)

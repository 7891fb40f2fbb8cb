"""The record of what this library has written into linked files, and for which paper."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from paperreader.store.database import AMONG, Database, as_json, storable
from paperreader.text.identifiers import Kind

# An old version may come back, from git or a sync. So many of its checksums are remembered.
_MOST_EARLIER = 200
# A paper is followed by its public id. Without one it is followed by its row, or by its old id
# if it has been merged into another paper, which leaves its own row with no changes.
_ROW_NOW = f"""coalesce(
    (SELECT row FROM aliases WHERE alias = written.paper AND kind <= {Kind.ARXIV}),
    (SELECT row FROM papers WHERE row = written.row),
    (SELECT row FROM aliases WHERE alias = written.paper
        AND NOT EXISTS (SELECT 1 FROM changes WHERE row = written.row))
)"""


class Written(NamedTuple):
    """What this library has written under one name: a .bib entry, or its part of a note."""

    row: int
    # Of the entry's versions, or of the note's lines and properties. The latest come last.
    checksums: list[str]


class Ledger:
    """Reads and adds to that record, for one kind of linked file."""

    def __init__(self, database: Database, kind: str) -> None:
        self._database = database
        self._kind = kind

    def under(self, names: Iterable[str]) -> dict[str, Written]:
        """Return what was written under these names, for papers that are still here."""
        found = self._database.all(
            f"SELECT name, {_ROW_NOW}, checksums FROM written WHERE kind = ? AND name {AMONG}",
            (self._kind, as_json(list(names))),
        )
        return {name: Written(row, checksums.split()) for name, row, checksums in found if row}

    def record(self, name: str, row: int, checksums: Sequence[str]) -> None:
        """Call this before the file is written, so that a kill cannot leave our text unowned."""
        with self._database.transaction():
            known, latest = self.under([name]).get(name), dict.fromkeys(checksums)
            earlier = known.checksums if known and known.row == row else []
            kept = [checksum for checksum in earlier if checksum not in latest][-_MOST_EARLIER:]
            self._database.all(
                "INSERT OR REPLACE INTO written SELECT ?, ?, row, id, ? FROM papers WHERE row = ?",
                (self._kind, storable(name), " ".join([*kept, *latest]), row),
            )

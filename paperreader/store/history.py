"""Past imports and removals, with what is needed to take each back."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import astuple
from typing import NamedTuple

from paperreader.domain.marks import Marks
from paperreader.domain.records import Deed
from paperreader.store.database import Database
from paperreader.store.facts import as_json
from paperreader.store.images import Image
from paperreader.store.marks import MarkStore, marks_from
from paperreader.store.papers import Papers
from paperreader.system.errors import PaperReaderError

# The number under which the starter papers come. It is not the user's to take back.
STARTER = 0


def deeds(database: Database) -> list[Deed]:
    """The oldest first."""
    sql = (
        "SELECT number, datetime(time, 'localtime'), subject, outcome, is_removal, is_undone "
        f"FROM imports WHERE number > {STARTER}"
    )
    return [Deed(*values) for values in database.all(sql)]


def open_deed(database: Database, number: int | None) -> Deed:
    """One that has not been taken back; with no `number`, the last such import."""
    known = deeds(database)
    if number is None:
        if standing := [one for one in known if not (one.is_undone or one.is_removal)]:
            return standing[-1]
        raise PaperReaderError("There is no import to take back.")
    deed = next((one for one in known if one.number == number), None)
    if deed is None or deed.is_undone:
        state = "has been taken back already" if deed else "is not among `paperreader imports`"
        raise PaperReaderError(f"Number {number} {state}.")
    return deed


class After(NamedTuple):
    """How an import left a paper's marks and keys."""

    id: str
    marks: Marks
    keys: dict[str, int]


class Line(NamedTuple):
    row: int
    # None for a paper that the import made.
    before: Image | None
    # None for a paper that it merged into another.
    after: After | None


class Journal:
    """Of one import or removal. It works inside its caller's transaction."""

    def __init__(self, database: Database, number: int) -> None:
        self._database, self.number = database, number
        self.last_row = Papers(database).last_row()
        self._noted: set[int] = set()

    @classmethod
    def begin(
        cls, database: Database, subject: str, is_removal: bool = False, number: int | None = None
    ) -> "Journal":
        sql = (
            "INSERT INTO imports (number, time, subject, is_removal) "
            "VALUES (?, datetime(), ?, ?) RETURNING number"
        )
        subject = subject.encode(errors="replace").decode()
        return cls(database, database.value(sql, (number, subject, is_removal)))

    def note(self, rows: Iterable[int], is_whole: bool = False) -> None:
        """Before these papers change. Unless `is_whole`, their records will stay in the library."""
        narrowed = {} if is_whole else {"records": "number"}
        for row in (row for row in rows if row not in self._noted):
            self._noted.add(row)
            before = Image.take(self._database, row, **narrowed) if row <= self.last_row else None
            self._database.all(
                "INSERT INTO journal (import, row, before) VALUES (?, ?, ?)",
                (self.number, row, before and before.text()),
            )

    def end(self, outcome: str) -> None:
        database, marks = self._database, MarkStore(self._database)
        database.all("UPDATE imports SET outcome = ? WHERE number = ?", (outcome, self.number))
        for row in self._noted:
            if id := database.value("SELECT id FROM papers WHERE row = ?", (row,)):
                keys = dict(database.all("SELECT key, use FROM keys WHERE row = ?", (row,)))
                database.all(
                    "UPDATE journal SET after = ? WHERE import = ? AND row = ?",
                    (as_json([id, astuple(marks.of(row)), keys]), self.number, row),
                )
        # An abstract is most of a paper's size, and seldom changes.
        database.all(
            "UPDATE journal SET before = json_remove(before, '$.own.source_abstract') "
            "WHERE import = ? AND json_extract(before, '$.own.source_abstract') = "
            "(SELECT source_abstract FROM papers WHERE row = journal.row)",
            (self.number,),
        )

    def lines(self) -> Iterator[Line]:
        sql = "SELECT row, before, after FROM journal WHERE import = ? ORDER BY row"
        for row, before, after in self._database.all(sql, (self.number,)):
            yield Line(row, before and Image.parse(before), after and _after(*json.loads(after)))

    def close(self) -> None:
        """Once it has been taken back."""
        self._database.all("DELETE FROM journal WHERE import = ?", (self.number,))
        self._database.all("UPDATE imports SET is_undone = 1 WHERE number = ?", (self.number,))


def _after(id: str, marks: list[object], keys: dict[str, int]) -> After:
    return After(id, marks_from([*marks[:3], json.dumps(marks[3]), *marks[4:]]), keys)

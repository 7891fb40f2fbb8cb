"""What each source said of a paper, kept whole."""

import json
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import asdict, replace
from functools import reduce
from typing import Any, NamedTuple

from paperreader.domain.marks import UNMARKED
from paperreader.domain.paper import Paper
from paperreader.domain.records import Record, Trust
from paperreader.store.database import Database
from paperreader.store.facts import SourcedPaper, as_json, facts_of, paper_from
from paperreader.store.matching.identity import Identity
from paperreader.store.merging import merged

_NUMBERS = "SELECT number FROM records WHERE row = ?"


class StoredRecord(NamedTuple):
    trust: int
    origin: str
    body: str


def body_of(record: Record, trust: Mapping[str, int] | None = None) -> str:
    """`trust` is by fact, for a record whose facts are not all trusted alike."""
    paper = record.paper
    body: dict[str, Any] = {
        "facts": facts_of(paper),
        "trust": trust,
        "id": paper.id,
        "key": paper.key,
        "marks": paper.marks != UNMARKED and asdict(paper.marks),
        "events": record.events,
        "prints": record.abstract_prints,
        "unused": record.unused,
    }
    return as_json({name: value for name, value in body.items() if value or name == "facts"})


class Records:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, row: int, record: StoredRecord, import_number: int | None = None) -> None:
        sql = "INSERT INTO records (row, import, trust, origin, body) VALUES (?, ?, ?, ?, ?)"
        self._database.all(sql, (row, import_number, *record))

    def of(self, row: int) -> list[StoredRecord]:
        """In the order in which they merge: those from an earlier library come first."""
        sql = "SELECT trust, origin, body FROM records WHERE row = ? ORDER BY import > 0, number"
        return [StoredRecord(*values) for values in self._database.all(sql, (row,))]

    def numbers(self, row: int) -> list[int]:
        return [one for (one,) in self._database.all(_NUMBERS, (row,))]

    def has_source(self, row: int, among: Container[int]) -> bool:
        """Whether any of these is more than the user's correction."""
        found = self._database.all(f"{_NUMBERS} AND trust != {Trust.EDIT}", (row,))
        return any(number in among for (number,) in found)

    def delete(self, numbers: Iterable[int]) -> None:
        self._database.each("DELETE FROM records WHERE number = ?", [(one,) for one in numbers])

    def move(self, numbers: Iterable[int], row: int) -> None:
        sql = "UPDATE records SET row = ? WHERE number = ?"
        self._database.each(sql, [(row, number) for number in numbers])

    def identities(self, row: int, among: Container[int] | None = None) -> list[Identity]:
        found = self._database.all("SELECT number, body FROM records WHERE row = ?", (row,))
        bodies = [json.loads(text) for number, text in found if among is None or number in among]
        return [
            Identity.of(
                Record(
                    replace(paper_from(body["facts"]), id=body.get("id", "")),
                    events=tuple(body.get("events", ())),
                    abstract_prints=tuple(body.get("prints", ())),
                )
            )
            for body in bodies
        ]

    def merged(self, row: int) -> SourcedPaper:
        return reduce(merged, self._papers(row))

    def _papers(self, row: int) -> Iterator[SourcedPaper]:
        for level, _, text in self.of(row):
            body = json.loads(text)
            paper = replace(paper_from(body["facts"]), key=body.get("key", ""))
            yield (
                SourcedPaper(paper, body["trust"])
                if "trust" in body
                else SourcedPaper.of(paper, level)
            )

    def uncorrected(self, row: int) -> Paper:
        """The paper as its sources have it."""
        given = (one for one in self._papers(row) if Trust.EDIT not in one.trust.values())
        return reduce(merged, given, SourcedPaper(Paper(), {})).paper

    def under_key(self, row: int, key: str) -> Paper | None:
        """The paper as it last came with this key."""
        papers = [paper for paper, _ in self._papers(row) if paper.key == key]
        return papers[-1] if papers else None

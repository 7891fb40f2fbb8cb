"""What each source said of a paper, kept whole. A record that comes again is stored once."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

from paperreader.domain.marks import Marks
from paperreader.domain.paper import Paper, is_preprint
from paperreader.domain.records import LOOKED_UP, PRINTED, PdfFile, Record, Trust
from paperreader.store.database import AMONG, Database, as_json, storable
from paperreader.store.facts import SourcedPaper, facts_from_json, facts_json, facts_of, paper_from
from paperreader.store.fingerprints import digest
from paperreader.store.identity import Identity
from paperreader.store.log.actions import Arrival, RecordAction
from paperreader.store.log.change import Change
from paperreader.store.log.encoding import CORRECTION
from paperreader.store.merging import merged

# Tests a change joined with its record: whether no download would bring that record back.
IS_USERS_RECORD = (
    f"(trust IN ({Trust.LIST}, {Trust.COLLEAGUE}, {Trust.FILE}, {Trust.EDIT}) "
    f"OR origin LIKE '{LOOKED_UP}%')"
)
# Each of a paper's records once, in the order in which they first came.
OF_PAPER = (
    "SELECT origin, trust, unpacked(body) AS body FROM changes JOIN records ON record = "
    "records.number WHERE row = {row} AND trust GROUP BY record ORDER BY min(changes.number)"
)


@dataclass(frozen=True)
class SourcedRecord:
    """A record, with where it came from and how far it is trusted."""

    record: Record
    origin: str
    # None for a backup's paper, which is no source's word.
    trust: int | None
    # For a record whose facts are not all trusted alike.
    trust_by_fact: Mapping[str, int] | None = None

    @classmethod
    def from_json(cls, origin: str, trust: int | None, body: Mapping[str, Any]) -> "SourcedRecord":
        paper = replace(
            paper_from(facts_from_json(body["facts"])),
            id=body.get("id", ""),
            key=body.get("key", ""),
            marks=Marks.from_json(body.get("marks") or {}),
        )
        record = Record(
            paper,
            events=tuple(body.get("events", ())),
            abstract_prints=tuple(body.get("prints", ())),
            unused=body.get("unused", {}),
            is_list_entry=trust == Trust.LIST,
            pdfs=(PdfFile(body["pdf"]),) if "pdf" in body else (),
            is_first_page=body.get("is_first_page", False),
        )
        return cls(record, origin, trust, body.get("trust"))

    def as_json(self) -> dict[str, Any]:
        """Return the record as it is stored, without the columns that were not used."""
        record, paper = self.record, self.record.paper
        optional = {
            "trust": self.trust_by_fact,
            "id": paper.id,
            "key": paper.key,
            "marks": paper.marks.as_json(),
            "events": record.events,
            "prints": record.abstract_prints,
            "pdf": record.pdfs and record.pdfs[0].digest,
            "is_first_page": record.is_first_page,
        }
        given = {name: value for name, value in optional.items() if value}
        return {"facts": facts_json(facts_of(paper)), **given}

    @cached_property
    def identity(self) -> Identity:
        return Identity.of(self.record)

    @property
    def sourced(self) -> SourcedPaper:
        """The record's paper, with the trust of each fact."""
        paper = self.record.paper
        if self.trust_by_fact:
            return SourcedPaper(paper, self.trust_by_fact)
        sourced = SourcedPaper.of(paper, self.trust or Trust.FILE)
        if self.origin.startswith("site:") and paper.authors:
            return sourced._replace(trust={**sourced.trust, "authors": int(Trust.PROFILE)})
        return sourced


class Records:
    """The table of records: what each source has said of a paper."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, given: SourcedRecord) -> int:
        """Store a record, unless the same one is there already, and return its number."""
        body = as_json(given.as_json(), is_sorted=True)
        name = digest(f"{given.origin}\n{given.trust and int(given.trust)}\n{body}")
        # Columns that are not used, such as a count of citations, do not make a record new.
        if given.record.unused:
            body = f'{body[:-1]},"unused":{as_json(given.record.unused)}}}'
        number = self._database.value(
            "INSERT INTO records (digest, origin, body) VALUES (?, ?, ?) "
            "ON CONFLICT (digest) DO UPDATE SET body = excluded.body RETURNING number",
            (name, storable(given.origin), body),
        )
        return int(number)

    def drop_unused(self, among: Iterable[int | None] | None = None) -> None:
        """Delete the records that no change refers to, among these or among all."""
        used = "SELECT 1 FROM changes WHERE record = records.number"
        sql = f"DELETE FROM records WHERE NOT EXISTS ({used})"
        if among is None:
            self._database.all(sql)
        else:
            self._database.all(f"{sql} AND number {AMONG}", (json.dumps(list(among)),))

    def of_action(self, action: RecordAction) -> SourcedRecord:
        """Return the record that an action refers to."""
        sql = "SELECT origin, unpacked(body) FROM records WHERE number = ?"
        ((origin, body),) = self._database.all(sql, (action.record,))
        return SourcedRecord.from_json(origin, action.trust, json.loads(body))

    def repeated_in(self, change: Change) -> int | None:
        """Return the paper's row if this change only repeats what its origin last said."""
        found = self._database.all(
            "SELECT row, time FROM changes JOIN papers USING (row) "
            f"WHERE field = '{Arrival.IMPORTED}' "
            "AND record = ? AND time < ? ORDER BY number DESC LIMIT 1",
            (change.record, change.time),
        )
        for row, time in found:
            has_said_more = self._database.value(
                "SELECT 1 FROM changes JOIN records ON record = records.number WHERE row = ? "
                f"AND time > ? AND time < ? AND field IN ('{Arrival.IMPORTED}', '{CORRECTION}') "
                "AND origin = (SELECT origin FROM records WHERE number = ?)",
                (row, time, change.time, change.record),
            )
            return None if has_said_more else int(row)
        return None

    def of_removed_papers(self) -> list[SourcedRecord]:
        """Return the records from the user's own files whose papers have been removed."""
        rows = self._database.all(
            "SELECT origin, trust, unpacked(body) FROM changes JOIN records ON record = "
            f"records.number WHERE trust IN ({Trust.LIST}, {Trust.FILE}) "
            "AND row NOT IN (SELECT row FROM papers)"
        )
        return [
            SourcedRecord.from_json(origin, trust, json.loads(body)) for origin, trust, body in rows
        ]

    def rows_from(self, origin: str) -> list[int]:
        """Return the rows that this origin has given a record of."""
        sql = "SELECT DISTINCT row FROM records JOIN changes ON record = records.number"
        return [row for (row,) in self._database.all(f"{sql} WHERE origin = ?", (origin,))]

    def is_corrected(self, row: int) -> bool:
        sql = f"SELECT 1 FROM changes WHERE row = ? AND trust = {Trust.EDIT}"
        return bool(self._database.value(sql, (row,)))

    def is_read_off_pdf(self, row: int) -> bool:
        """Whether nothing but PDFs has described this paper, on a first page or in a reference."""
        is_read_off = f"json_extract(body, '$.is_first_page') IS 1 OR origin = '{PRINTED}'"
        sql = f"SELECT min({is_read_off}) FROM ({OF_PAPER})"
        return bool(self._database.value(sql.format(row="?"), (row,)))

    def uncorrected(self, row: int) -> Paper:
        """Return the paper as its sources have it, without the user's corrections."""
        given = (
            sourced for sourced in self._papers(row) if Trust.EDIT not in sourced.trust.values()
        )
        return reduce(merged, given, SourcedPaper(Paper(), {})).paper

    def under_key(self, row: int, key: str) -> Paper | None:
        """Return the paper as it was last imported with this key, if it ever was."""
        papers = [paper for paper, _ in self._papers(row) if paper.key == key]
        return papers[-1] if papers else None

    def as_cited(self, row: int, paper: Paper, key: str) -> Paper:
        """Return a paper under one of its keys, with the entry that came with it, if still true."""
        reference, given = paper.source_reference, self.under_key(row, key)
        originals = reference.originals
        is_corrected = reference.retyped or any(entry.overruled for entry in originals.values())
        if given and not is_corrected and is_preprint(given) == is_preprint(paper):
            reference = replace(
                reference, originals={**originals, **given.source_reference.originals}
            )
        return replace(paper, key=key, source_reference=reference)

    def _papers(self, row: int) -> list[SourcedPaper]:
        return [
            SourcedRecord.from_json(origin, trust, json.loads(body)).sourced
            for origin, trust, body in self._database.all(OF_PAPER.format(row="?"), (row,))
        ]

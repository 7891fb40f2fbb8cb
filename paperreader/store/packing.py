"""Packing this device's own changes into parcels, one for each paper that is worth sending."""

import json
from collections.abc import Sequence
from dataclasses import replace
from os.path import basename
from typing import Any, NamedTuple

from paperreader.cite.sharing import with_only
from paperreader.domain.marks import UNMARKED, Marks
from paperreader.domain.privacy import Private
from paperreader.store import log
from paperreader.store.database import AMONG, Database
from paperreader.store.deleted import Deleted
from paperreader.store.facts import ORIGINAL, RETYPED
from paperreader.store.fingerprints import digest
from paperreader.store.log import Change, Log, anchor_of, in_shared_order
from paperreader.store.marks import HIGHLIGHT, MarkStore
from paperreader.store.papers import Papers
from paperreader.store.parcels import Parcels
from paperreader.store.records import IS_USERS_RECORD, SourcedRecord

# What a backup would hold, by any device's changes; and what the user has removed.
_SHARED = f"""
    SELECT DISTINCT row FROM changes LEFT JOIN records ON record = records.number
    WHERE row {AMONG} AND CASE
        WHEN record THEN {IS_USERS_RECORD} OR field = '{log.RESTORED}'
        WHEN field GLOB '{log.KEY}*' THEN json_extract(value, '$.use')
        WHEN field = '{log.REMOVED}' THEN NOT json_extract(value, '$.is_local')
        ELSE field != '{log.FINGERPRINTS}' AND field NOT GLOB '{log.ALIAS}*'
    END
"""


def pack(database: Database, rows: Sequence[int], device: str) -> None:
    shared = {row for (row,) in database.all(_SHARED, (json.dumps(rows),))}
    for row in rows:
        body = _body(database, row, device) if row in shared else {}
        Parcels(database).pack(f"{row}/{device}", body)


def _body(database: Database, row: int, device: str) -> dict[str, Any]:
    changes = in_shared_order(Log(database).of_row(row), device)
    own = [
        one
        for one in changes
        if not (one.parcel or (one.field == log.REMOVED and one.value["is_local"]))
    ]
    sources = [one for one in changes if one.is_source]
    if not (own and sources):
        return {}
    sql = "SELECT digest FROM records WHERE number = ?"
    anchors = {
        one.number: {"time": one.time, "digest": database.value(sql, (one.record,))}
        for one in sources
    }
    places = {number: place for place, number in enumerate(anchors)}
    packer = _ChangePacker(database, Deleted(changes), MarkStore(database).of(row))
    if not Papers(database).ids([row]):  # a removed paper may be brought back with its marks
        packer = _ChangePacker(database, Deleted(()), UNMARKED)
    return {
        "anchors": list(anchors.values()),
        "changes": [
            packer.packed(change) | {"anchor": places[anchor_of(change, sources).number]}
            for change in own
        ],
    }


class _ChangePacker(NamedTuple):
    """Writes one paper's changes as JSON, with no local path and no text that has been deleted."""

    database: Database
    deleted: Deleted
    current: Marks

    def packed(self, change: Change) -> dict[str, Any]:
        names = ("time", "device", "turn", "paper", "field", "value")
        fields = {name: getattr(change, name) for name in names}
        if change.field == "note" or change.field.startswith(HIGHLIGHT):
            fields["value"] = self.deleted.taken_from_value(
                change.field, change.value, self.current
            )
        fields["has_cause"] = change.cause is not None
        return fields | ({"record": self._record(change)} if change.record else {})

    def _record(self, change: Change) -> dict[str, Any]:
        sql = "SELECT digest, origin, unpacked(body) FROM records WHERE number = ?"
        ((name, origin, text),) = self.database.all(sql, (change.record,))
        body = json.loads(text)
        body.pop("unused", None)  # a column that we do not know may hold paths
        if "marks" in body or any(fact.startswith((ORIGINAL, RETYPED)) for fact in body["facts"]):
            given = SourcedRecord.from_json(origin, change.trust, body)
            marks = self.deleted.taken_from(given.record.paper.marks, self.current)
            paper = with_only(Private.MARKS, replace(given.record.paper, marks=marks))
            body = replace(given, record=given.record._replace(paper=paper)).as_json()
        origin = _without_path(origin)
        return {"digest": name, "origin": origin, "trust": change.trust, "body": body}


def _without_path(origin: str) -> str:
    """Two files of one name stay two origins."""
    return f"sent:{digest(origin):x}/{basename(origin)}" if origin.startswith("file:") else origin

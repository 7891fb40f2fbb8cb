"""Packing this device's own changes into parcels, one for each paper that is worth sending."""

import json
from collections.abc import Sequence
from dataclasses import replace
from os.path import basename
from typing import Any

from paperreader.cite.sharing import with_only
from paperreader.domain.privacy import Private
from paperreader.store import log
from paperreader.store.database import AMONG, Database
from paperreader.store.deleted import Deleted, erase_deleted_text
from paperreader.store.facts import ORIGINAL, RETYPED
from paperreader.store.fingerprints import digest
from paperreader.store.log import Change, Log, anchor_of, in_shared_order
from paperreader.store.papers import Papers
from paperreader.store.records import IS_USERS_RECORD, SourcedRecord
from paperreader.store.replaying import replay
from paperreader.store.sync.parcels import Parcels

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
    if erased := erase_deleted_text(database, shared):
        # Other devices derive their marks without that text, and all must end alike.
        replay(database, erased)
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
    return {
        "anchors": list(anchors.values()),
        "changes": [
            _packed(database, change, changes)
            | {"anchor": places[anchor_of(change, sources).number]}
            for change in own
        ],
    }


def _packed(database: Database, change: Change, all_changes: Sequence[Change]) -> dict[str, Any]:
    fields = {name: getattr(change, name) for name in ("time", "device", "turn", "paper", "field")}
    fields |= {"value": change.value, "has_cause": change.cause is not None}
    if change.record:
        sql = "SELECT digest, origin, unpacked(body) FROM records WHERE number = ?"
        ((name, origin, text),) = database.all(sql, (change.record,))
        body = json.loads(text)
        body.pop("unused", None)  # a column that we do not know may hold paths
        if "marks" in body or any(fact.startswith((ORIGINAL, RETYPED)) for fact in body["facts"]):
            given = SourcedRecord.from_json(origin, change.trust, body)
            body = _fit_to_send(database, given, all_changes).as_json()
        origin = _without_path(origin)
        fields["record"] = {"digest": name, "origin": origin, "trust": change.trust, "body": body}
    return fields


def _fit_to_send(
    database: Database, given: SourcedRecord, changes: Sequence[Change]
) -> SourcedRecord:
    """Return a record of the user's without its paths, and without marks deleted since."""
    paper = given.record.paper
    for current in Papers(database).at([changes[0].row]):  # a removed paper may come back whole
        paper = replace(paper, marks=Deleted(changes).taken_from(paper.marks, current.marks))
    return replace(given, record=given.record._replace(paper=with_only(Private.MARKS, paper)))


def _without_path(origin: str) -> str:
    """Two files of one name stay two origins."""
    return f"sent:{digest(origin):x}/{basename(origin)}" if origin.startswith("file:") else origin

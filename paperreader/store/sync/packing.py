"""Packing this device's own changes into parcels, one for each paper that is worth sending."""

import json
from collections.abc import Sequence
from dataclasses import replace
from os.path import basename
from typing import Any

from paperreader.cite.sharing import with_only
from paperreader.domain.privacy import Private
from paperreader.store import Store
from paperreader.store.database import AMONG
from paperreader.store.deleted import Deleted, erase_deleted_text
from paperreader.store.facts import ORIGINAL, RETYPED
from paperreader.store.fingerprints import digest
from paperreader.store.log.actions import Arrival, RecordAction, Remove
from paperreader.store.log.change import Change, anchor_of, in_shared_order
from paperreader.store.log.encoding import ALIAS, FINGERPRINTS, KEY, REMOVED, encode
from paperreader.store.records import IS_USERS_RECORD, SourcedRecord
from paperreader.store.replaying import replay

# What a backup would hold, by any device's changes; and what the user has removed.
_SHARED = f"""
    SELECT DISTINCT row FROM changes LEFT JOIN records ON record = records.number
    WHERE row {AMONG} AND CASE
        WHEN record THEN {IS_USERS_RECORD} OR field = '{Arrival.RESTORED}'
        WHEN field GLOB '{KEY}*' THEN json_extract(value, '$.use')
        WHEN field = '{REMOVED}' THEN NOT json_extract(value, '$.is_local')
        ELSE field != '{FINGERPRINTS}' AND field NOT GLOB '{ALIAS}*'
    END
"""


def pack(store: Store, rows: Sequence[int], device: str) -> None:
    shared = {row for (row,) in store.database.all(_SHARED, (json.dumps(rows),))}
    if erased := erase_deleted_text(store, shared):
        # Other devices derive their marks without that text, and all must end alike.
        replay(store, erased)
    for row in rows:
        body = _body(store, row, device) if row in shared else {}
        store.parcels.pack(f"{row}/{device}", body)


def _body(store: Store, row: int, device: str) -> dict[str, Any]:
    changes = in_shared_order(store.log.of_row(row), device)
    own = [change for change in changes if _is_ours_to_send(change)]
    sources = [one for one in changes if one.is_source]
    if not (own and sources):
        return {}
    sql = "SELECT digest FROM records WHERE number = ?"
    anchors = {
        one.number: {"time": one.time, "digest": store.database.value(sql, (one.record,))}
        for one in sources
    }
    places = {number: place for place, number in enumerate(anchors)}
    return {
        "anchors": list(anchors.values()),
        "changes": [
            _packed(store, change, changes) | {"anchor": places[anchor_of(change, sources).number]}
            for change in own
        ],
    }


def _is_ours_to_send(change: Change) -> bool:
    """Whether this device made the change, and it is no removal for this device alone."""
    return not (change.parcel or (isinstance(change.action, Remove) and change.action.is_local))


def _packed(store: Store, change: Change, all_changes: Sequence[Change]) -> dict[str, Any]:
    """Return a change as JSON, with its whole record if it has one."""
    action, (field, value) = change.action, encode(change.action)
    fields = {
        "time": change.time,
        "device": change.device,
        "turn": change.turn,
        "paper": change.paper,
    }
    fields |= {"field": field, "value": value, "has_cause": change.cause is not None}
    if isinstance(action, RecordAction):
        sql = "SELECT digest, origin, unpacked(body) FROM records WHERE number = ?"
        ((name, origin, text),) = store.database.all(sql, (change.record,))
        body = json.loads(text)
        body.pop("unused", None)  # a column that we do not know may hold paths
        if "marks" in body or any(fact.startswith((ORIGINAL, RETYPED)) for fact in body["facts"]):
            given = SourcedRecord.from_json(origin, action.trust, body)
            body = _fit_to_send(store, given, all_changes).as_json()
        origin = _without_path(origin)
        fields["record"] = {"digest": name, "origin": origin, "trust": action.trust, "body": body}
    return fields


def _fit_to_send(store: Store, given: SourcedRecord, changes: Sequence[Change]) -> SourcedRecord:
    """Return a record of the user's without its paths, and without marks deleted since."""
    paper = given.record.paper
    for current in store.papers.at([changes[0].row]):  # a removed paper may come back whole
        paper = replace(paper, marks=Deleted(changes).taken_from(paper.marks, current.marks))
    return replace(given, record=given.record._replace(paper=with_only(Private.MARKS, paper)))


def _without_path(origin: str) -> str:
    """Two files of one name stay two origins."""
    return f"sent:{digest(origin):x}/{basename(origin)}" if origin.startswith("file:") else origin

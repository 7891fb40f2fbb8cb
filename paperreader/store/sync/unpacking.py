"""Reading another device's parcel. Nothing in it is trusted to have the right shape."""

import json
from typing import Any, NamedTuple

from paperreader.domain.marks import UNMARKED
from paperreader.spans import one_line
from paperreader.store import log
from paperreader.store.checks import checked_key, checked_marks, checked_number, checked_record
from paperreader.store.facts import checked
from paperreader.store.keys import Use
from paperreader.store.log import Change
from paperreader.store.marks import with_value
from paperreader.store.sync.parcels import Parcel
from paperreader.text.identifiers import Kind

# In milliseconds, the year 4199.
END_OF_TIME = 2**46
_WITH_RECORD = (*log.SOURCE_FIELDS, log.CORRECTION, log.ATTACHED)

# A record, as every device knows it: the time of its change, and its digest.
Anchor = tuple[int, int]


class Sent(NamedTuple):
    change: Change
    # As JSON, if it has one.
    record: Any
    # The record that it follows, and then all that make its paper on the other device.
    anchors: list[Anchor]


def unpacked(parcel: Parcel) -> list[Sent]:
    body = checked(json.loads(parcel.body), dict)
    anchors = [
        (checked_number(one["time"]), checked_number(one["digest"]))
        for one in body.get("anchors", ())
    ]
    return [
        Sent(_change(one, parcel.name, anchor), one.get("record"), [anchor, *anchors])
        for one in body.get("changes", ())
        for anchor in [anchors[one["anchor"]]]
    ]


def _change(given: Any, parcel: str, anchor: Anchor) -> Change:
    cause = log.ELSEWHERE if given["has_cause"] else None
    trust = given["record"]["trust"] if "record" in given else None
    time, device, field, value = (given[name] for name in ("time", "device", "field", "value"))
    change = Change(
        time, device, cause, field, value, trust=trust, parcel=parcel, anchor_time=anchor[0]
    )
    return change._replace(
        paper=checked(given["paper"], str), first_number=checked_number(given["turn"])
    )


def check_paper(parcel: Parcel) -> int:
    """Returns its latest time. Raises one of `DAMAGE` if it could not be applied."""
    sent = unpacked(parcel)
    for change, record, _ in sent:
        checked(change.device, str)
        if checked(change.field, str) in _WITH_RECORD:
            checked_number(record["digest"])
            checked_record(
                change.trust and checked_number(change.trust), record["origin"], record["body"]
            )
            checked(change.value, dict | None)
        else:
            checked(record, type(None))
            _check_value(change.field, change.value)
    return max((checked_number(one.change.time, END_OF_TIME) for one in sent), default=0)


def _check_value(field: str, value: Any) -> None:
    if field.startswith(log.KEY):
        checked_key(value["key"])
        Use(checked_number(value["use"]))
        checked(value["is_main"], bool)
    elif field.startswith(log.ALIAS):
        Kind(checked_number(value["kind"]))
        checked(value["is_main"], bool)
        if field != one_line(field) or field == log.ALIAS:
            raise ValueError(field)
    elif field.startswith(log.PDF):
        checked(value["name"], str)
        checked(value["is_chosen"], bool)
    elif field in (log.FINGERPRINTS, log.REMOVED):
        numbers = value["seen"].values() if field == log.REMOVED else checked(value, list)
        for number in numbers:
            checked_number(number)
    elif field.startswith(log.SETTLED):
        for number in checked(value["replaces"], list):
            checked_number(number)
    elif field not in (log.RETURNED, log.ASKED_FOR):
        _check_mark(field, value)


def _check_mark(field: str, value: Any) -> None:
    if field == "note" or field.startswith("highlight:"):
        for number in checked(value["replaces"], list):
            checked_number(number)
        checked(value.get("text", ""), str)
    if field in ("highlights", "others"):  # they come one by one
        raise ValueError(field)
    checked_marks(json.loads(json.dumps(with_value(UNMARKED, field, value).as_json())))

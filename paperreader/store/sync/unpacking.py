"""Reading another device's parcel. Nothing in it is trusted to have the right shape."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from paperreader.domain.marks import UNMARKED
from paperreader.spans import one_line
from paperreader.store.checks import checked_key, checked_marks, checked_number, checked_record
from paperreader.store.facts import checked
from paperreader.store.log import actions
from paperreader.store.log.change import ELSEWHERE, Change
from paperreader.store.log.encoding import decode
from paperreader.store.log.marks import with_action
from paperreader.store.parcels import Parcel

# In milliseconds, the year 4199.
END_OF_TIME = 2**46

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
    """Read one change. Its record has the number 0 until it is stored here."""
    trust = given["record"]["trust"] if "record" in given else None
    return Change(
        given["time"],
        given["device"],
        ELSEWHERE if given["has_cause"] else None,
        decode(checked(given["field"], str), given["value"], 0, trust),
        paper=checked(given["paper"], str),
        parcel=parcel,
        first_number=checked_number(given["turn"]),
        anchor_time=anchor[0],
    )


def check_paper(parcel: Parcel) -> int:
    """Return the time of a parcel's latest change. Raises one of `DAMAGE` if any is malformed."""
    sent = unpacked(parcel)
    for change, record, _ in sent:
        checked(change.device, str)
        if isinstance(action := change.action, actions.RecordAction):
            checked_number(record["digest"])
            trust = action.trust and checked_number(action.trust)
            checked_record(trust, record["origin"], record["body"])
        else:
            checked(record, type(None))
            _check_action(action)
    return max((checked_number(change.time, END_OF_TIME) for change, _, _ in sent), default=0)


def _check_action(action: actions.Action) -> None:
    match action:
        case actions.UseKey(key, _, is_main):
            checked_key(key)
            checked(is_main, bool)
        case actions.AddAlias(_, alias, is_main):
            checked(is_main, bool)
            if not alias or alias != one_line(alias):
                raise ValueError(alias)
        case actions.AttachPdf(_, name, is_chosen):
            checked(name, str)
            checked(is_chosen, bool)
        case actions.Remove(seen):
            _check_numbers(seen.values())
        case actions.AddFingerprints(numbers) | actions.Settle(_, numbers):
            _check_numbers(numbers)
        case _ if isinstance(action, actions.MarkAction):
            _check_mark(action)


def _check_numbers(numbers: Iterable[object]) -> None:
    for number in numbers:
        checked_number(number)


def _check_mark(action: actions.MarkAction) -> None:
    """Check a mark by applying it, and checking the marks that come of that."""
    match action:
        case actions.SetNote(text, replaces):
            _check_numbers(replaces)
            checked(text, str)
        case actions.SetHighlight(_, fields, replaces):
            _check_numbers(replaces)
            checked(fields.get("text", ""), str)
        case actions.SetMark("highlights" | "others"):  # these have actions of their own
            raise ValueError(action)
    checked_marks(json.loads(json.dumps(with_action(UNMARKED, action).as_json())))

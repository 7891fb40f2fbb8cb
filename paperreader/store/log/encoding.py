"""An action as it is stored and sent: the name of a field, and a value in JSON.

docs/format.md lists the fields. They are part of the stored format, and must never change.
"""

from typing import Any, assert_never

from paperreader.domain.marks import Other
from paperreader.store.log import actions
from paperreader.store.log.actions import Action, Arrival, MarkAction, Use
from paperreader.text.identifiers import Kind

CORRECTION, ATTACHED, FINGERPRINTS = "correction", "attached", "fingerprints"
REMOVED, RETURNED, ASKED_FOR = "removed", "returned", "asked_for"
NOTE, TAGS = "note", "tags"
SOURCE_FIELDS = tuple(arrival.value for arrival in Arrival)
# Each of these is the start of a field, and is followed by a name.
KEY, ALIAS, PDF, SETTLED = "key:", "alias:", "pdf:", "settled:"
TAG, HIGHLIGHT, FROM = "tag:", "highlight:", "from:"
_SOURCE_FLAGS = ("is_part", "is_filed", "revives_nothing")


def field_of(action: Action) -> str:
    """Return the field that an action sets. Of two marks in one field, the later one counts."""
    return encode(action)[0]


def encode(action: Action) -> tuple[str, Any]:
    """Return an action's field and value. Its record and trust are stored beside them."""
    match action:
        case actions.AddSource():
            flags = {flag: True for flag in _SOURCE_FLAGS if getattr(action, flag)}
            return action.arrival.value, flags or None
        case actions.Correct() | actions.KeepRecord():
            return CORRECTION if isinstance(action, actions.Correct) else ATTACHED, None
        case actions.UseKey(key, use, is_main):
            return KEY + key.lower(), {"key": key, "use": int(use), "is_main": is_main}
        case actions.AddAlias(kind, alias, is_main):
            return ALIAS + alias, {"kind": int(kind), "is_main": is_main}
        case actions.AttachPdf(digest, name, is_chosen):
            return PDF + digest, {"name": name, "is_chosen": is_chosen}
        case actions.AddFingerprints(fingerprints):
            return FINGERPRINTS, fingerprints
        case actions.Remove(seen, is_local):
            return REMOVED, {"seen": seen, "is_local": is_local}
        case actions.BringBack() | actions.AskFor():
            return RETURNED if isinstance(action, actions.BringBack) else ASKED_FOR, True
        case actions.Settle(field, replaces):
            return SETTLED + field, {"replaces": replaces}
    return _encode_mark(action)


def _encode_mark(action: MarkAction) -> tuple[str, Any]:
    match action:
        case actions.SetMark(name, value):
            return name, value
        case actions.SetTag(name, spelling):
            return TAG + name, spelling
        case actions.OrderTags(tags):
            return TAGS, tags
        case actions.SetNote(text, replaces):
            return NOTE, {"text": text, "replaces": replaces}
        case actions.SetHighlight(name, fields, replaces):
            return HIGHLIGHT + name, {**fields, "replaces": replaces}
        case actions.SetColleague(name, marks):
            return FROM + name, marks and marks._asdict()
    assert_never(action)


def decode(field: str, value: Any, record: int, trust: int | None) -> Action:
    """Return the action that `encode` made this of. `record` is 0 if it has none."""
    if field in SOURCE_FIELDS:
        flags = (bool(value and value.get(flag)) for flag in _SOURCE_FLAGS)
        return actions.AddSource(record, trust, Arrival(field), *flags)
    if field in (CORRECTION, ATTACHED):
        return (actions.Correct if field == CORRECTION else actions.KeepRecord)(record, trust)
    if field.startswith(KEY):
        return actions.UseKey(value["key"], Use(value["use"]), value["is_main"])
    if field.startswith(ALIAS):
        return actions.AddAlias(Kind(value["kind"]), field.removeprefix(ALIAS), value["is_main"])
    if field.startswith(PDF):
        return actions.AttachPdf(field.removeprefix(PDF), value["name"], value["is_chosen"])
    if field.startswith(SETTLED):
        return actions.Settle(field.removeprefix(SETTLED), tuple(value["replaces"]))
    if field == FINGERPRINTS:
        return actions.AddFingerprints(tuple(value))
    if field == REMOVED:
        return actions.Remove(value["seen"], value["is_local"])
    if field in (RETURNED, ASKED_FOR):
        return actions.BringBack() if field == RETURNED else actions.AskFor()
    return decode_mark(field, value)


def decode_mark(field: str, value: Any) -> MarkAction:
    """Return the action for a field of the marks."""
    if field.startswith(TAG):
        return actions.SetTag(field.removeprefix(TAG), value)
    if field == TAGS:
        return actions.OrderTags(tuple(value))
    if field == NOTE:
        return actions.SetNote(value["text"], tuple(value["replaces"]))
    if field.startswith(HIGHLIGHT):
        fields = {name: part for name, part in value.items() if name != "replaces"}
        return actions.SetHighlight(field.removeprefix(HIGHLIGHT), fields, tuple(value["replaces"]))
    if field.startswith(FROM):
        return actions.SetColleague(field.removeprefix(FROM), Other(**value) if value else None)
    return actions.SetMark(field, value)

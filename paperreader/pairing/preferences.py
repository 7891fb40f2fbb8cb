"""Saved searches, followed categories and a few choices. For each, the later word stands."""

import json
import re
from collections.abc import Mapping
from typing import Any

from paperreader.store.database import Database, as_json
from paperreader.store.log import Log
from paperreader.store.preferences import FOLLOWED, MOST_SEARCHES, SIGNATURES, Preferences
from paperreader.store.sync.parcels import Parcel, Parcels

SUBJECT = "preferences"
_LISTS = ("saved_searches", FOLLOWED, SIGNATURES)
_CHOICES = ("style", "theme", "one_line", "translations")
# By the name of an item, its value as JSON. A style that is a file's path is no item.
_ITEM = re.compile(
    rf"(?:saved_searches:.+|{FOLLOWED}:[a-z-]+(?:\.[A-Za-z-]+)?|one_line|translations"
    rf"|{SIGNATURES}:[0-9a-f]{{8}})"
    r'=(?:true|false)|(?:style|theme)="[\w-]+"',
    re.DOTALL,
)
_AGREED = "shared-preferences"

# By name: {"time": …, "value": …}. A member of a list is named "LIST:MEMBER", and true or false.
Items = dict[str, dict[str, Any]]


def share_preferences(database: Database, device: str) -> None:
    """It takes the write lock only if something differs."""
    preferences, parcels, name = Preferences(database), Parcels(database), f"{SUBJECT}/{device}"
    if not _is_due(preferences, parcels, name):
        return
    with database.transaction():
        items = preferences.recalled(_AGREED, {})
        for item, value in _changed_here(preferences, items).items():
            items[item] = {"time": Log(database).now().time, "value": value}
        agreed, history = _merged(preferences, parcels, items)
        _apply(preferences, {item: one for item, one in agreed.items() if one != items.get(item)})
        preferences.remember(_AGREED, agreed)
        preferences.set("history", history)
        parcels.pack(name, {"items": agreed, "history": history})


def _is_due(preferences: Preferences, parcels: Parcels, name: str) -> bool:
    items, own = preferences.recalled(_AGREED, {}), parcels.get(name)
    agreed, history = _merged(preferences, parcels, items)
    is_sent = own and json.loads(own.body) == {"items": agreed, "history": history}
    return not is_sent or bool(_changed_here(preferences, items))


def _changed_here(preferences: Preferences, items: Items) -> dict[str, Any]:
    values: dict[str, Any] = {name: False for name in items if ":" in name}
    values |= {f"{name}:{one}": True for name in _LISTS for one in preferences.get(name, [])}
    values |= {name: preferences.get(name) for name in _CHOICES}
    return {
        name: value
        for name, value in values.items()
        if _is_item(name, value) and value != items.get(name, {}).get("value")
    }


def _is_item(name: str, value: object) -> bool:
    return bool(_ITEM.fullmatch(f"{name}={as_json(value)}"))


def _merged(preferences: Preferences, parcels: Parcels, items: Items) -> tuple[Items, list[str]]:
    """The items, and the past searches, with those of every device."""
    merged, history = dict(items), preferences.get("history", [])
    for body in (json.loads(one.body) for one in parcels.of_subject(SUBJECT)):
        for name, theirs in body["items"].items():
            merged[name] = max(merged.get(name, theirs), theirs, key=_lateness)
        history = [*(one for one in body["history"] if one not in history), *history]
    return merged, history[-MOST_SEARCHES:]


def _lateness(item: Mapping[str, Any]) -> tuple[int, str]:
    return item["time"], as_json(item["value"])


def _apply(preferences: Preferences, items: Items) -> None:
    for item, one in sorted(items.items(), key=lambda pair: _lateness(pair[1])):
        name, _, member = item.partition(":")
        if member:
            others = [text for text in preferences.get(name, []) if text != member]
            preferences.set(name, [*others, member] if one["value"] else others)
        else:
            preferences.set(name, one["value"])


def check_preferences(parcel: Parcel) -> int:
    """Returns its latest time. Raises ValueError, or the like, if it has a wrong shape."""
    body = json.loads(parcel.body)
    history, items = body["history"], body["items"]
    is_text = isinstance(history, list) and all(isinstance(one, str) for one in history)
    if not (is_text and all(_is_item(name, one["value"]) for name, one in items.items())):
        raise ValueError(body)
    times = [one["time"] for one in items.values()]
    if len(history) > MOST_SEARCHES or not all(0 <= time <= parcel.version for time in times):
        raise ValueError(body)
    return parcel.version

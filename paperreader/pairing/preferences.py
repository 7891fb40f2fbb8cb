"""Saved searches, followed categories and a few choices. For each, the later word stands."""

import json
import re
from collections.abc import Mapping
from typing import Any

from paperreader.store import Store
from paperreader.store.database import as_json
from paperreader.store.parcels import Parcel, Parcels
from paperreader.store.preferences import (
    CHOICES,
    FOLLOWED,
    LISTS,
    MOST_SEARCHES,
    PAST_SEARCHES,
    SIGNATURES,
    Memo,
    Preference,
    Preferences,
)

SUBJECT = "preferences"
# By the name of an item, its value as JSON. A style that is a file's path is no item.
_ITEM = re.compile(
    rf"(?:saved_searches:.+|{FOLLOWED.name}:[a-z-]+(?:\.[A-Za-z-]+)?|one_line|translations"
    rf"|{SIGNATURES.name}:[0-9a-f]{{8}})"
    r'=(?:true|false)|(?:style|theme)="[\w-]+"',
    re.DOTALL,
)

# By name: {"time": …, "value": …}. A member of a list is named "LIST:MEMBER", and true or false.
Items = dict[str, dict[str, Any]]
_AGREED = Memo[Items]("shared-preferences", {})
_BY_NAME: dict[str, Preference[Any]] = {key.name: key for key in (*LISTS, *CHOICES)}


def share_preferences(store: Store, device: str) -> None:
    """It takes the write lock only if something differs."""
    preferences, parcels, name = store.preferences, store.parcels, f"{SUBJECT}/{device}"
    if not _is_due(preferences, parcels, name):
        return
    with store.database.transaction():
        items = preferences.get(_AGREED)
        for item, value in _changed_here(preferences, items).items():
            items[item] = {"time": store.log.now().time, "value": value}
        agreed, history = _merged(preferences, parcels, items)
        _apply(preferences, {item: one for item, one in agreed.items() if one != items.get(item)})
        preferences.set(_AGREED, agreed)
        preferences.set(PAST_SEARCHES, history)
        parcels.pack(name, {"items": agreed, "history": history})


def _is_due(preferences: Preferences, parcels: Parcels, name: str) -> bool:
    items, own = preferences.get(_AGREED), parcels.get(name)
    agreed, history = _merged(preferences, parcels, items)
    is_sent = own and json.loads(own.body) == {"items": agreed, "history": history}
    return not is_sent or bool(_changed_here(preferences, items))


def _changed_here(preferences: Preferences, items: Items) -> dict[str, Any]:
    values: dict[str, Any] = {name: False for name in items if ":" in name}
    values |= {f"{key.name}:{member}": True for key in LISTS for member in preferences.get(key)}
    values |= {key.name: preferences.stored(key) for key in CHOICES}
    return {
        name: value
        for name, value in values.items()
        if _is_item(name, value) and value != items.get(name, {}).get("value")
    }


def _is_item(name: str, value: object) -> bool:
    return bool(_ITEM.fullmatch(f"{name}={as_json(value)}"))


def _merged(preferences: Preferences, parcels: Parcels, items: Items) -> tuple[Items, list[str]]:
    """The items, and the past searches, with those of every device."""
    merged, history = dict(items), preferences.get(PAST_SEARCHES)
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
            others = [text for text in preferences.get(_BY_NAME[name]) if text != member]
            preferences.set(_BY_NAME[name], [*others, member] if one["value"] else others)
        else:
            preferences.set(_BY_NAME[name], one["value"])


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

"""Reading one file of the shared folder: all of it, or nothing."""

import json
import math
import re
from pathlib import Path
from typing import Any, NamedTuple

from paperreader.pairing.folder import FORMAT, LARGEST, NEWER, File
from paperreader.pairing.preferences import SUBJECT, check_preferences
from paperreader.spans import one_line
from paperreader.store.checks import DAMAGE, checked_number
from paperreader.store.database import as_json
from paperreader.store.parcels import Parcel, Parcels
from paperreader.store.sync.unpacking import END_OF_TIME, check_paper

_DEVICE = re.compile(r"[0-9a-f]{12}")
_NAME = re.compile(rf"(?:[1-9][0-9]{{0,17}}|{SUBJECT})/{_DEVICE.pattern}")
_FORMAT = re.compile(rb'"paperreader_pairing"\s*:\s*(\d{1,9})')
_INCOMPLETE = "has not arrived whole, or is damaged. It is read once it has changed"


class Delivery(NamedTuple):
    device: str = ""
    name: str = ""
    # Those that are newer than what is here.
    parcels: tuple[Parcel, ...] = ()
    latest: int = 0
    trouble: str = ""


def read(file: File, known: Parcels) -> Delivery:
    """Raises OSError, which may pass."""
    if file.size > LARGEST:
        return Delivery(trouble=f"is over the limit of {LARGEST // 10**6} MB, and was left alone")
    data = Path(file.path).read_bytes()
    if (stated := _FORMAT.search(data[:1000])) and int(stated[1]) > FORMAT:
        return Delivery(trouble=NEWER)
    try:
        return _delivery(json.loads(data, parse_float=_finite, parse_constant=_finite), known)
    except DAMAGE:
        return Delivery(trouble=_INCOMPLETE)


def _delivery(given: Any, known: Parcels) -> Delivery:
    if checked_number(given["paperreader_pairing"]) > FORMAT:
        return Delivery(trouble=NEWER)
    parcels = [
        Parcel(one["name"], checked_number(one["version"], END_OF_TIME), as_json(one["body"]))
        for one in given["parcels"]
    ]
    if not (_DEVICE.fullmatch(given["device"]) and all(_NAME.fullmatch(p.name) for p in parcels)):
        raise ValueError("a name")
    new = tuple(filter(known.is_news, sorted(parcels)))
    times = [
        (check_preferences if one.name.startswith(SUBJECT) else check_paper)(one) for one in new
    ]
    latest = max([*times, *(one.version for one in parcels)], default=0)
    return Delivery(given["device"], one_line(given["name"] + "")[:80], new, latest)


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number

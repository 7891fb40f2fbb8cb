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


class Incoming(NamedTuple):
    """What one file brings: the device that wrote it and its parcels, or why it was not read."""

    device: str = ""
    name: str = ""
    # Only the parcels that are newer than what is here.
    parcels: tuple[Parcel, ...] = ()
    latest: int = 0
    trouble: str = ""


def read(file: File, known: Parcels) -> Incoming:
    """Read and check a file. An OSError is passed on, since a later try may work."""
    if file.size > LARGEST:
        return Incoming(trouble=f"is over the limit of {LARGEST // 10**6} MB, and was left alone")
    data = Path(file.path).read_bytes()
    if (stated := _FORMAT.search(data[:1000])) and int(stated[1]) > FORMAT:
        return Incoming(trouble=NEWER)
    try:
        return _incoming(json.loads(data, parse_float=_finite, parse_constant=_finite), known)
    except DAMAGE:
        return Incoming(trouble=_INCOMPLETE)


def _incoming(given: Any, known: Parcels) -> Incoming:
    if checked_number(given["paperreader_pairing"]) > FORMAT:
        return Incoming(trouble=NEWER)
    parcels = [
        Parcel(
            parcel["name"], checked_number(parcel["version"], END_OF_TIME), as_json(parcel["body"])
        )
        for parcel in given["parcels"]
    ]
    if not (_DEVICE.fullmatch(given["device"]) and all(_NAME.fullmatch(p.name) for p in parcels)):
        raise ValueError("a name")
    new = tuple(filter(known.is_news, sorted(parcels)))
    times = [
        (check_preferences if parcel.name.startswith(SUBJECT) else check_paper)(parcel)
        for parcel in new
    ]
    latest = max([*times, *(parcel.version for parcel in parcels)], default=0)
    return Incoming(given["device"], one_line(given["name"] + "")[:80], new, latest)


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number

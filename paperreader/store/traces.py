"""Hashes of whatever could make two papers meet: ids, links, titles, abstracts and keys.

Papers that no chain of traces joins cannot have affected each other. So taking an import back need
only derive again the papers that it touched, and their neighbours. A removed paper keeps them.
"""

import json
from collections.abc import Iterable

from paperreader.store.database import AMONG, Database
from paperreader.store.fingerprints import digest

# An untitled paper files its sentences negated, and finds those of any other.
_NEIGHBOURS = f"""
    SELECT row FROM traces WHERE trace IN (SELECT trace FROM traces WHERE row {AMONG}) UNION
    SELECT row FROM fingerprints WHERE print IN (SELECT -print FROM fingerprints WHERE row {AMONG})
"""


def leave_traces(database: Database, row: int, traces: Iterable[str | int | None]) -> None:
    hashes = {digest(one.lower()) if isinstance(one, str) else one for one in traces if one}
    database.each("INSERT OR IGNORE INTO traces VALUES (?, ?)", [(row, one) for one in hashes])


def has_trace(database: Database, text: str) -> bool:
    return bool(database.value("SELECT 1 FROM traces WHERE trace = ?", (digest(text.lower()),)))


def neighbourhood(database: Database, rows: Iterable[int]) -> set[int]:
    """These rows, and all that a chain of traces leads to."""
    found, latest = set[int](), set(rows)
    while latest:
        found |= latest
        given = json.dumps(list(latest))
        latest = {row for (row,) in database.all(_NEIGHBOURS, (given, given))} - found
    return found

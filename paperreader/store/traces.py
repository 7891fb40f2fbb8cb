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


class Traces:
    """The table of traces. A trace is given as a text, or as a fingerprint."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, row: int, traces: Iterable[str | int | None]) -> None:
        """Note that a paper has these traces. Empty ones are ignored."""
        given = filter(None, traces)
        hashes = {digest(trace.lower()) if isinstance(trace, str) else trace for trace in given}
        sql = "INSERT OR IGNORE INTO traces VALUES (?, ?)"
        self._database.each(sql, [(row, trace) for trace in hashes])

    def has(self, text: str) -> bool:
        """Whether any paper has this trace, even a paper that was removed."""
        sql = "SELECT 1 FROM traces WHERE trace = ?"
        return bool(self._database.value(sql, (digest(text.lower()),)))

    def neighbourhood(self, rows: Iterable[int]) -> set[int]:
        """Return these rows, and all that a chain of shared traces leads to."""
        found, latest = set[int](), set(rows)
        while latest:
            found |= latest
            given = json.dumps(list(latest))
            latest = {row for (row,) in self._database.all(_NEIGHBOURS, (given, given))} - found
        return found

"""The user's own PDFs. The log says which content is a paper's; where it lies is this machine's."""

import json
import os
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes

from paperreader.domain.records import PdfFile
from paperreader.store.database import AMONG, Database
from paperreader.store.log.encoding import PDF

# Written as the index has it.
IS_PDF = f"field GLOB '{PDF}*'"
# Of a paper's PDFs the main one is the last that the user chose, or else the last to turn up.
ATTACHMENTS = f"""
    SELECT row, substr(field, {len(PDF) + 1}) AS digest, json_extract(value, '$.name') AS name,
        max(iif(json_extract(value, '$.is_chosen'), number, 0)) AS chosen,
        max(parcel IS NULL) AS is_own
    FROM changes WHERE {IS_PDF} AND {{condition}}
    GROUP BY row, field ORDER BY chosen DESC, min(number) DESC
"""


class Attachment(NamedTuple):
    row: int
    digest: str
    name: str
    # Whether the user attached it by hand.
    is_chosen: bool
    # Where it has been seen, the latest first.
    paths: list[str]


def path_from(stored: str) -> str:
    """Paths are stored percent-encoded, since a file's name need not be text."""
    return os.fsdecode(unquote_to_bytes(stored))


class Attachments:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Attachment]:
        """Of each paper, the main one first. Another device's count once they are found here."""
        paths: dict[str, list[str]] = {}
        for digest, path in self._database.all(
            "SELECT digest, path FROM pdf_places ORDER BY rowid DESC"
        ):
            paths.setdefault(digest, []).append(path_from(path))
        sql = ATTACHMENTS.format(condition="EXISTS (SELECT 1 FROM papers WHERE row = changes.row)")
        return [
            Attachment(row, digest, name, bool(chosen), paths.get(digest, []))
            for row, digest, name, chosen, is_own in self._database.all(sql)
            if is_own or digest in paths
        ]

    def rows_with(self, digest: str) -> list[int]:
        sql = f"SELECT row FROM changes CROSS JOIN papers USING (row) WHERE {IS_PDF} AND field = ?"
        found = self._database.all(f"{sql} ORDER BY number", (PDF + digest,))
        return list(dict.fromkeys(row for (row,) in found))

    def locate(self, file: PdfFile) -> str:
        """Note where it lies. Returns where it lay before, if it has moved."""
        sql = "SELECT path FROM pdf_places WHERE digest = ?"
        known = [path for (path,) in self._database.all(sql, (file.digest,))]
        path = quote(os.fsencode(file.path))
        if path in known:
            return ""
        gone = [one for one in known if not os.path.isfile(path_from(one))]
        self._database.all(f"DELETE FROM pdf_places WHERE path {AMONG}", (json.dumps(gone),))
        self._database.all("INSERT OR REPLACE INTO pdf_places VALUES (?, ?)", (path, file.digest))
        return path_from(gone[0]) if gone else ""

    def recall(self, digest: str, stored_paths: Iterable[str]) -> None:
        """From a backup, so that what is known here stands."""
        sql = "INSERT OR IGNORE INTO pdf_places VALUES (?, ?)"
        self._database.each(sql, [(path, digest) for path in stored_paths])

    def drop_unused(self) -> None:
        used = f"SELECT 1 FROM changes WHERE {IS_PDF} AND field = '{PDF}' || digest"
        self._database.all(f"DELETE FROM pdf_places WHERE NOT EXISTS ({used})")

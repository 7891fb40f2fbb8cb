"""The user's own PDFs. The log says which content is a paper's; where it lies is this machine's."""

import json
import os
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes

from paperreader.domain.records import PdfFile
from paperreader.store.database import AMONG, Database
from paperreader.store.log.encoding import PDF

# SQLite uses its partial index only for exactly this text.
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
    """One PDF of one paper."""

    row: int
    digest: str
    name: str
    # Whether the user attached it by hand.
    is_chosen: bool
    # Where it has been seen, the latest first.
    paths: list[str]


def path_from(stored: str) -> str:
    """Decode a stored path. Paths are percent-encoded, since a file's name need not be text."""
    return os.fsdecode(unquote_to_bytes(stored))


class Attachments:
    """Reads which PDFs the papers have, and keeps the table of where those files lie."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Attachment]:
        """Return every attachment, each paper's main one first.

        One from another device is left out until its file has been found here.
        """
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
        """Return the rows of the papers that have the PDF with this content."""
        sql = f"SELECT row FROM changes CROSS JOIN papers USING (row) WHERE {IS_PDF} AND field = ?"
        found = self._database.all(f"{sql} ORDER BY number", (PDF + digest,))
        return list(dict.fromkeys(row for (row,) in found))

    def are_all_at(self, row: int, path: str) -> bool:
        """Whether all of a paper's PDFs are versions of one file. Old ones keep only its name."""
        sql = (
            "SELECT json_extract(value, '$.name'), path FROM changes LEFT JOIN pdf_places "
            f"ON field = '{PDF}' || digest WHERE row = ? AND {IS_PDF}"
        )
        return all(
            path_from(stored) == path if stored else name == os.path.basename(path)
            for name, stored in self._database.all(sql, (row,))
        )

    def locate(self, file: PdfFile) -> str:
        """Note where a PDF lies. Return its old path if it has moved, and otherwise ""."""
        sql = "SELECT path FROM pdf_places WHERE digest = ?"
        known = [path for (path,) in self._database.all(sql, (file.digest,))]
        path = quote(os.fsencode(file.path))
        if path in known:
            return ""
        gone = [old for old in known if not os.path.isfile(path_from(old))]
        self._database.all(f"DELETE FROM pdf_places WHERE path {AMONG}", (json.dumps(gone),))
        self._database.all("INSERT OR REPLACE INTO pdf_places VALUES (?, ?)", (path, file.digest))
        return path_from(gone[0]) if gone else ""

    def recall(self, digest: str, stored_paths: Iterable[str]) -> None:
        """Add a PDF's paths from a backup, unless something else is known to lie there."""
        sql = "INSERT OR IGNORE INTO pdf_places VALUES (?, ?)"
        self._database.each(sql, [(path, digest) for path in stored_paths])

    def drop_unused(self) -> None:
        """Forget the paths of PDFs that no paper has any more."""
        used = f"SELECT 1 FROM changes WHERE {IS_PDF} AND field = '{PDF}' || digest"
        self._database.all(f"DELETE FROM pdf_places WHERE NOT EXISTS ({used})")

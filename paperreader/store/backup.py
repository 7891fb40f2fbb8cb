"""Everything that the user made or brought, as one JSON file."""

import json
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from paperreader.domain.records import Trust
from paperreader.store import Store
from paperreader.store.attachments import ATTACHMENTS, IS_PDF
from paperreader.store.database import AMONG
from paperreader.store.deleted import SETTLED_JSON
from paperreader.store.facts import LISTS
from paperreader.store.log.actions import Use
from paperreader.store.log.encoding import HIGHLIGHT
from paperreader.store.papers import COLUMN_FACTS
from paperreader.store.records import IS_USERS_RECORD, OF_PAPER
from paperreader.system.errors import explaining
from paperreader.system.files import write_atomically
from paperreader.system.settings import Folders

FORMAT = 4
_KEPT_DAYS = 5
_AT_A_TIME = 2500
_IN_USE = (
    f"SELECT row FROM marks UNION ALL SELECT row FROM keys WHERE use >= {Use.FILED} "
    f"UNION ALL SELECT row FROM changes WHERE trust = {Trust.EDIT} "
    # A highlight that the user took off would return with its PDF.
    f"UNION ALL SELECT row FROM changes AS pdfs WHERE {IS_PDF} AND EXISTS (SELECT 1 FROM changes "
    f"WHERE row = pdfs.row AND field GLOB '*{HIGHLIGHT}*')"
)
_PRECIOUS = (
    f"{_IN_USE} UNION ALL SELECT row FROM keys WHERE use = {Use.FIXED} "
    f"UNION ALL SELECT row FROM changes WHERE {IS_PDF} "
    "UNION ALL SELECT row FROM changes JOIN records ON record = records.number "
    f"WHERE {IS_USERS_RECORD}"
)
_RECORDS = (
    "json((SELECT json_group_array(json_object('trust', trust, 'origin', origin, 'body', "
    f"json(body))) FROM ({OF_PAPER.format(row='papers.row')})))"
)
_PDFS = f"""json((
    SELECT json_group_array(json_object('digest', digest, 'name', name, 'is_chosen', chosen > 0,
        'paths', json((SELECT json_group_array(path) FROM pdf_places WHERE digest = own.digest))))
    FROM ({ATTACHMENTS.format(condition="row = papers.row")}) AS own
))"""
_FACTS = ", ".join(
    f"'{name}', {f'json({name})' if name in LISTS else name}" for name in COLUMN_FACTS
)
# SQLite writes the JSON, since the daily backup is part of what a bookmark costs.
_ENTRIES = f"""
    SELECT CAST(group_concat(json_object(
        'paper', json_object('id', id, 'key', key, {_FACTS}, 'marks', json(marks)),
        'other_facts', json(other_facts),
        'trust', json(trust),
        'aliases', json((SELECT json_group_array(json_object('kind', kind, 'id', alias))
            FROM aliases WHERE row = papers.row)),
        'keys', json((SELECT json_group_array(json_object('key', key, 'use', use))
            FROM keys WHERE row = papers.row)),
        'pdfs', {_PDFS},
        'settled', {SETTLED_JSON},
        'records', {{records}}
    ), ',' || char(10)) AS BLOB)
    FROM papers LEFT JOIN marks USING (row) WHERE row {AMONG}
"""


def write_backup(store: Store, folders: Folders, path: Path, overwrite: bool) -> int:
    """Returns how many papers it holds: all but those that a download would bring back."""
    return _write(store, folders, path, _PRECIOUS, _RECORDS, overwrite)


def rotate_backups(store: Store, folders: Folders) -> None:
    """Keep today's marks, and those of the last few days on which they changed."""
    with explaining(f"write a backup in {folders.backups}"):
        folders.backups.mkdir(0o700, exist_ok=True)
        today = folders.backups / f"marks-{date.today()}.json"
        # A library made anew after damage must not replace the backup that is to restore it.
        birth = store.database.value("SELECT value FROM meta WHERE name = 'library'")
        _write(store, folders, today.with_stem(f"{today.stem}-{birth}"), _IN_USE, "NULL", True)
        for old in sorted(folders.backups.glob(f"marks-*-{birth}.json"))[:-_KEPT_DAYS]:
            old.unlink(missing_ok=True)


def _write(
    store: Store, folders: Folders, path: Path, chosen: str, records: str, overwrite: bool
) -> int:
    with explaining(f"read {folders.config_file}"):
        has_config = folders.config_file.is_file()
        config = folders.config_file.read_text("utf-8", "replace") if has_config else None

    def pieces() -> Iterator[bytes]:
        found = store.database.all("SELECT * FROM preferences")
        preferences = {name: json.loads(value) for name, value in found}
        head = {"paperreader_backup": FORMAT, "preferences": preferences, "config": config}
        yield json.dumps(head)[:-1].encode() + b', "papers": [\n'
        for start in range(0, len(rows), _AT_A_TIME):
            part = json.dumps(rows[start : start + _AT_A_TIME])
            yield b",\n" if start else b""
            yield store.database.value(_ENTRIES.format(records=records), (part,))
        yield b"\n]}\n"

    with store.database.transaction(writing=False):
        # As one value: for each row that it fetches, a thread must wait for its turn.
        sql = f"SELECT json_group_array(row) FROM papers WHERE row IN ({chosen})"
        rows = json.loads(store.database.value(sql))
        write_atomically(path, pieces(), overwrite, is_private=True)
    return len(rows)

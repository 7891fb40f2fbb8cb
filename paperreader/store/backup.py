"""Everything that the user made or brought, as one JSON file."""

import json
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from paperreader.domain.records import LOOKED_UP, Trust
from paperreader.store.database import Database
from paperreader.store.facts import FACTS, LISTS
from paperreader.store.keys import Use
from paperreader.system.errors import explaining
from paperreader.system.files import write_atomically
from paperreader.system.settings import Folders

FORMAT = 2
_KEPT_DAYS = 5
_AT_A_TIME = 500
_IN_USE = (
    f"SELECT row FROM marks UNION SELECT row FROM keys WHERE use = {Use.CITED} AND row > 0 "
    f"UNION SELECT row FROM records WHERE trust = {Trust.EDIT}"
)
_PRECIOUS = (
    f"{_IN_USE} UNION SELECT row FROM keys WHERE use = {Use.FIXED} AND row > 0 "
    f"UNION SELECT row FROM records WHERE trust IN ({Trust.FILE}, {Trust.HEARSAY}) "
    f"OR origin LIKE '{LOOKED_UP}%'"
)
_RECORDS = (
    "json((SELECT json_group_array(json_array(trust, origin, json(body))) FROM "
    "(SELECT * FROM records WHERE row = papers.row ORDER BY import > 0, number)))"
)
_COLUMNS = ", ".join(f"'{name}', {f'json({name})' if name in LISTS else name}" for name in FACTS)
# SQLite writes the JSON, since the daily backup is part of what a bookmark costs.
_ENTRIES = f"""
    SELECT CAST(group_concat(json_object(
        'paper', json_object('id', id, 'key', key, {_COLUMNS}, 'marks', json_object(
            'bookmarked', bookmarked, 'dismissed', dismissed, 'read', read,
            'bookmarked_at', iif(bookmarked, bookmarked_at, NULL),
            'tags', json(coalesce(tags, '[]')), 'note', coalesce(note, ''))),
        'reference', json(reference),
        'trust', json(trust),
        'aliases', json((SELECT json_group_array(json_array(kind, alias)) FROM aliases
            WHERE row = papers.row)),
        'keys', json((SELECT json_group_array(json_array(key, use)) FROM keys
            WHERE row = papers.row)),
        'records', {{records}}
    ), ',' || char(10)) AS BLOB)
    FROM papers LEFT JOIN marks USING (row) WHERE row IN (SELECT value FROM json_each(?))
"""


def write_backup(database: Database, folders: Folders, path: Path, overwrite: bool) -> int:
    """Returns how many papers it holds: all but those that a download would bring back."""
    return _write(database, folders, path, _PRECIOUS, _RECORDS, overwrite)


def rotate_backups(database: Database, folders: Folders) -> None:
    """Keep today's marks, and those of the last few days on which they changed."""
    with explaining(f"write a backup in {folders.backups}"):
        folders.backups.mkdir(exist_ok=True)
        today = folders.backups / f"marks-{date.today()}.json"
        # A library made anew after damage must not replace the backup that is to restore it.
        birth = database.value("SELECT value FROM meta WHERE name = 'library'")
        _write(database, folders, today.with_stem(f"{today.stem}-{birth}"), _IN_USE, "NULL", True)
        for old in sorted(folders.backups.glob(f"marks-*-{birth}.json"))[:-_KEPT_DAYS]:
            old.unlink(missing_ok=True)


def _write(
    database: Database, folders: Folders, path: Path, chosen: str, records: str, overwrite: bool
) -> int:
    with explaining(f"read {folders.config_file}"):
        has_config = folders.config_file.is_file()
        config = folders.config_file.read_text("utf-8", "replace") if has_config else None

    def pieces() -> Iterator[bytes]:
        found = database.all("SELECT * FROM preferences")
        preferences = {name: json.loads(value) for name, value in found}
        head = {"paperreader_backup": FORMAT, "preferences": preferences, "config": config}
        yield json.dumps(head)[:-1].encode() + b', "papers": [\n'
        for start in range(0, len(rows), _AT_A_TIME):
            part = json.dumps(rows[start : start + _AT_A_TIME])
            yield b",\n" * bool(start)
            yield database.value(_ENTRIES.format(records=records), (part,))
        yield b"\n]}\n"

    with database.transaction(writing=False):
        rows = [row for (row,) in database.all(chosen)]
        write_atomically(path, pieces(), overwrite)
    return len(rows)

"""Opening a library: one that is new or of an earlier format is first brought up to date."""

from contextlib import suppress

from paperreader.store import schema
from paperreader.store.database import Database
from paperreader.system.errors import explaining
from paperreader.system.files import make_private
from paperreader.system.settings import Folders


def open_database(folders: Folders) -> Database:
    with explaining(f"create {folders.data}"):
        folders.data.mkdir(0o700, parents=True, exist_ok=True)
    _keep_private(folders)
    database = Database(folders)
    try:
        if database.format() < len(schema.MIGRATIONS):
            _migrate(database, folders)
    except BaseException:
        database.close()
        raise
    return database


def _keep_private(folders: Folders) -> None:
    """Make all that the library stores readable by its owner alone, if it is not yet."""
    with suppress(OSError):  # whatever needs the folder or the file will say what is wrong
        if not folders.database.exists():
            folders.database.touch(0o600)
        folders.cache.mkdir(0o700, parents=True, exist_ok=True)
    places = folders.data, folders.database, folders.backups, folders.drafts, folders.cache
    if [place for place in places if make_private(place)]:
        for file in (*folders.data.glob(f"{folders.database.name}-*"), *folders.backups.glob("*")):
            make_private(file)


def _migrate(database: Database, folders: Folders) -> None:
    """In one transaction, so that a kill leaves the old format whole."""
    from paperreader.formats.json_papers import starter_batch
    from paperreader.store.intake import add_batches
    from paperreader.store.migrations.format_2 import convert_library

    database.all("PRAGMA journal_mode = WAL")
    with database.large_transaction():
        found = database.format()  # another process may have been first
        if 0 < found < len(schema.MIGRATIONS):
            with explaining(f"back up the library to {folders.backups}"):
                folders.backups.mkdir(0o700, exist_ok=True)
                (copy := folders.backups / f"format-{found}.sqlite").touch(0o600)
            database.copy_to(copy)
        for step in schema.MIGRATIONS[found:]:
            for statement in step.split(";"):
                database.all(statement)
        if found <= 2:
            convert_library(database)
        database.all(f"PRAGMA application_id = {schema.APPLICATION_ID}")
        database.all(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")
        if found == 0:
            add_batches(database, [starter_batch()])
    database.give_back_room()

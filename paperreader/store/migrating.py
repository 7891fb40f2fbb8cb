"""Opening a library: one that is new or of an earlier format is first brought up to date."""

from paperreader.store import schema
from paperreader.store.database import Database
from paperreader.system.errors import explaining
from paperreader.system.settings import Folders


def open_database(folders: Folders) -> Database:
    with explaining(f"create {folders.data}"):
        folders.data.mkdir(parents=True, exist_ok=True)
    database = Database(folders)
    try:
        if database.format() < len(schema.MIGRATIONS):
            _migrate(database, folders)
    except BaseException:
        database.close()
        raise
    return database


def _migrate(database: Database, folders: Folders) -> None:
    """In one transaction, so that a kill leaves the old format whole."""
    from paperreader.formats.json_papers import starter_batch
    from paperreader.store.format_2 import convert_library
    from paperreader.store.intake import add_batches

    database.all("PRAGMA journal_mode = WAL")
    with database.large_transaction():
        found = database.format()  # another process may have been first
        if 0 < found < len(schema.MIGRATIONS):
            with explaining(f"back up the library to {folders.backups}"):
                folders.backups.mkdir(exist_ok=True)
            database.copy_to(folders.backups / f"format-{found}.sqlite")
        for format, step in enumerate(schema.MIGRATIONS[found:], found):
            for statement in step.split(";"):
                database.all(statement)
            if format == 2:
                convert_library(database)
        database.all(f"PRAGMA application_id = {schema.APPLICATION_ID}")
        database.all(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")
        if found == 0:
            add_batches(database, [starter_batch()])
    database.give_back_room()

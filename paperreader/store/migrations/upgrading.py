"""Bringing a new or an older library to the current format."""

from paperreader.formats.json_papers import starter_batch
from paperreader.store import Store, schema
from paperreader.store.intake import add_batches
from paperreader.store.migrations.format_2 import convert_library
from paperreader.system.errors import explaining
from paperreader.system.settings import Folders


def upgrade(store: Store, folders: Folders) -> None:
    """Run the missing migrations in one transaction, so that a kill leaves the old format whole."""
    database = store.database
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
            convert_library(store)
        database.all(f"PRAGMA application_id = {schema.APPLICATION_ID}")
        database.all(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")
        if found == 0:
            add_batches(store, [starter_batch()])
    database.vacuum()

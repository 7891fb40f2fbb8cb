"""Opening a library: one that is new or of an earlier format is first brought up to date."""

from contextlib import suppress

from paperreader.store import Store, schema
from paperreader.store.database import Database
from paperreader.system.errors import explaining
from paperreader.system.files import make_private
from paperreader.system.settings import Folders


def open_store(folders: Folders) -> Store:
    """Open the library's file. It is created or upgraded first, if need be."""
    with explaining(f"create {folders.data}"):
        folders.data.mkdir(0o700, parents=True, exist_ok=True)
    _keep_private(folders)
    store = Store(Database(folders))
    try:
        if store.database.format() < len(schema.MIGRATIONS):
            from paperreader.store.migrations.upgrading import upgrade  # few launches need it

            upgrade(store, folders)
    except BaseException:
        store.database.close()
        raise
    return store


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

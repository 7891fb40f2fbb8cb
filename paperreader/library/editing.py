"""Changing which papers are here, and their facts. `Workspace` loads this at its first use."""

from pathlib import Path

from paperreader.library.changes import Announcer, Changed
from paperreader.library.citing.correcting import Correction
from paperreader.library.history import History
from paperreader.library.ingest.importer import Importer
from paperreader.store import Store
from paperreader.store.restoring import Restored, restore_backup
from paperreader.system.settings import Folders


class Editing:
    """Imports, removals, corrections and restores, none of which uses the network."""

    def __init__(self, store: Store, changes: Announcer, folders: Folders) -> None:
        self._store = store
        self._changes = changes
        self._folders = folders
        self.importer = Importer(store, changes, folders.blocks)
        self.history = History(store, changes)

    def correction(self, name: str) -> Correction:
        """Start to correct the facts of the paper with this id or key."""
        return Correction(self._store, self._changes, self._folders.drafts, name)

    def restore(self, path: Path) -> Restored:
        """Merge a backup into the library."""
        restored = restore_backup(self._store, self._folders, path)
        self._changes.announce(Changed.PAPERS)
        return restored

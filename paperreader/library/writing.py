"""All that is written for use outside the library. `Workspace` loads this at its first use."""

from pathlib import Path

from paperreader.library.citing.citations import Citations
from paperreader.library.finding.views import Views
from paperreader.library.mirrors.bib.links import BibLinks
from paperreader.library.mirrors.vault.vaults import Vaults
from paperreader.library.outputs import Outputs
from paperreader.library.pdfs.files import PdfFiles
from paperreader.store import Store
from paperreader.store.backup import write_backup
from paperreader.system.settings import Folders


class Writing:
    """Citations, exports, backups, linked .bib files and vaults."""

    def __init__(self, store: Store, folders: Folders, views: Views, pdfs: PdfFiles) -> None:
        self._store = store
        self._folders = folders
        self.outputs = Outputs(folders, store.preferences)
        self.links = BibLinks(store, views.matching)
        self.vaults = Vaults(store, views, pdfs, self.links, folders)
        self.citations = Citations(store, self.links, views.completed)

    def backup(self, path: Path, overwrite: bool) -> int:
        """Write a backup, and return how many papers it has."""
        self.outputs.check(path)
        return write_backup(self._store, self._folders, path, overwrite)

    def refresh(self) -> list[str]:
        """Update all linked files and vaults, and return warnings."""
        return self.links.refresh() + self.vaults.refresh()

    def claim_earlier_links(self) -> list[str]:
        """Find our own pieces in the files that were linked under format 3. Return warnings."""
        return self.links.claim_earlier_links() + self.vaults.claim_earlier_links()

"""Keeping folders of notes in step with the library. One more bookmark costs one note."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING
from zlib import crc32

from paperreader.index.text_shards import stamp_of
from paperreader.library.pdf_files import PdfFiles
from paperreader.library.vault.update import Memo, Update, VaultChange
from paperreader.library.views import Views
from paperreader.store.database import Database, locked
from paperreader.store.keys import Use
from paperreader.store.marks import MarkStore
from paperreader.store.preferences import Preferences
from paperreader.system.errors import PaperReaderError, explaining
from paperreader.system.progress import SILENT, Progress
from paperreader.system.settings import Folders

if TYPE_CHECKING:
    from paperreader.library.citing.bib_links import BibLinks


class Vaults:
    def __init__(
        self,
        database: Database,
        views: Views,
        pdfs: PdfFiles,
        links: Callable[[], "BibLinks"],
        folders: Folders,
    ) -> None:
        self._database, self._views, self._pdfs, self._links = database, views, pdfs, links
        self._preferences, self._folders = Preferences(database), folders

    def queries(self) -> dict[str, str]:
        """By folder. An empty one is for what is bookmarked, noted or highlighted."""
        return dict(self._preferences.get("vaults", {}))

    def link(self, path: Path, query: str, progress: Progress = SILENT) -> VaultChange:
        name = os.path.abspath(path)
        if query:
            self._views.matching(query)  # a bad one must leave no folder behind
        with explaining(f"create the folder {path}"):
            os.makedirs(name, exist_ok=True)
        with self._database.transaction():
            self._preferences.set("vaults", self.queries() | {name: query})
            self._preferences.remember(f"vault:{name}", None)
        return self._update(name, query, progress)

    def unlink(self, path: Path) -> None:
        with self._database.transaction():
            vaults = self.queries()
            if vaults.pop(os.path.abspath(path), None) is None:
                raise PaperReaderError(f"{path} is not being kept up to date.")
            self._preferences.set("vaults", vaults)

    def refresh(self) -> list[str]:
        """Returns warnings: a note's failure undoes no mark."""
        warnings: list[str] = []
        for name, query in self.queries().items():
            try:
                warnings += self._update(name, query, SILENT).warnings
            except PaperReaderError as error:
                warnings.append(f"{error} To stop updating it: paperreader vault --stop {name}")
        return warnings

    def _update(self, name: str, query: str, progress: Progress) -> VaultChange:
        if not os.path.isdir(name):
            raise PaperReaderError(f"The vault {name} is not there.")
        with explaining(f"update {name}"), locked(self._folders.data / "vault.lock"):
            stored = self._preferences.recalled(f"vault:{name}", None) or [-1, [], []]
            memo = Memo(stored[0], dict(stored[1]), dict(stored[2]))
            marks = MarkStore(self._database).checksums()
            kept = [row for row, (_, is_kept) in marks.items() if is_kept]
            wanted = self._views.matching(query) if query else kept
            files = {row: stamp_of(path) or "" for row, path in self._pdfs.all().items()}

            def state_of(row: int) -> int:
                of_marks = marks[row][0] if row in marks else 0
                return crc32(os.fsencode(files[row]), of_marks) if row in files else of_marks

            update = Update(Path(name), memo, self._database, self._views, self._folders.blocks)
            update.locate()
            rows = dict.fromkeys([*wanted, *(row for row, path in memo.paths.items() if path)])
            due = [row for row in rows if memo.states.get(row) != state_of(row)]
            if new := [row for row in due if not memo.paths.get(row)]:
                self._links().clear_keys(new, Use.FILED)  # a file is named after its key
                update.name_notes(new)
            for row in update.write(due, files.keys(), progress):
                memo.states[row] = state_of(row)
            now = [memo.revision, *([*map(list, one.items())] for one in (memo.paths, memo.states))]
            if now != stored:
                self._preferences.remember(f"vault:{name}", now)
            return update.change

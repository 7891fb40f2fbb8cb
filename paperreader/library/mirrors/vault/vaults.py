"""Keeping folders of notes in step with the library. One more bookmark costs one note."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING
from zlib import crc32

from paperreader.index.text_shards import stamp_of
from paperreader.library.finding.views import Views
from paperreader.library.mirrors.mirror import Mirror
from paperreader.library.mirrors.vault.update import Memo, Update, VaultChange
from paperreader.library.pdfs.files import PdfFiles
from paperreader.store.database import Database, locked
from paperreader.store.keys import Use
from paperreader.store.marks import MarkStore
from paperreader.store.preferences import VAULTS
from paperreader.system.errors import PaperReaderError, explaining
from paperreader.system.progress import SILENT, Progress
from paperreader.system.settings import Folders

if TYPE_CHECKING:
    from paperreader.library.mirrors.bib.links import BibLinks


class Vaults(Mirror):
    """The linked folders. An empty query is for what is bookmarked, noted or highlighted."""

    preference, command = VAULTS, "vault"

    def __init__(
        self,
        database: Database,
        views: Views,
        pdfs: PdfFiles,
        links: Callable[[], "BibLinks"],
        folders: Folders,
    ) -> None:
        super().__init__(database)
        self._views, self._pdfs, self._links, self._folders = views, pdfs, links, folders

    def link(self, path: Path, query: str, progress: Progress = SILENT) -> VaultChange:
        name = os.path.abspath(path)
        if query:
            self._views.matching(query)  # a bad one must leave no folder behind
        with explaining(f"create the folder {path}"):
            os.makedirs(name, exist_ok=True)
        self._preferences.remember(f"vault:{name}", Memo(paths=self._memo_of(name).paths).stored())
        self._note_link(path, query)
        return self._update(name, query, progress)

    def _follow(self, name: str, query: str) -> list[str]:
        return self._update(name, query, SILENT).warnings

    def _claim(self, name: str, query: str) -> list[str]:
        """Look at every note that is there, as if all their papers had changed."""
        memo = self._memo_of(name)
        deleted = {row: state for row, state in memo.states.items() if not memo.paths.get(row)}
        self._preferences.remember(f"vault:{name}", Memo(-1, memo.paths, deleted).stored())
        return self._follow(name, query)

    def _memo_of(self, name: str) -> Memo:
        revision, paths, states = self._preferences.recalled(f"vault:{name}", None) or (-1, [], [])
        return Memo(revision, dict(paths), dict(states))

    def _update(self, name: str, query: str, progress: Progress) -> VaultChange:
        if not os.path.isdir(name):
            raise PaperReaderError(f"The vault {name} is not there.")
        with explaining(f"update {name}"), locked(self._folders.data / "vault.lock"):
            memo, marks = self._memo_of(name), MarkStore(self._database).checksums()
            kept = [row for row, (_, is_kept) in marks.items() if is_kept]
            wanted = dict.fromkeys(self._views.matching(query) if query else kept)
            files = {row: stamp_of(path) or "" for row, path in self._pdfs.all().items()}
            stored = memo.stored()

            def state_of(row: int) -> int:
                of_marks = marks[row][0] if row in marks else 0
                state = crc32(os.fsencode(files[row]), of_marks) if row in files else of_marks
                return state if row in wanted else ~state

            update = Update(Path(name), memo, self._database, self._views, self._folders.blocks)
            update.locate([Path(other) for other in self.queries() if other != name])
            rows = dict.fromkeys([*wanted, *(row for row, path in memo.paths.items() if path)])
            due = [row for row in rows if memo.states.get(row) != state_of(row)]
            if new := [row for row in due if not memo.paths.get(row)]:
                # A file is named after its key.
                update.change.warnings += self._links().clear_keys(new, Use.FILED)
                update.name_notes(new)
            for row in update.write(due, wanted, files.keys(), progress):
                memo.states[row] = state_of(row)
            if memo.stored() != stored:
                self._preferences.remember(f"vault:{name}", memo.stored())
            paths = filter(None, map(memo.paths.get, wanted))
            update.change.elsewhere = sum(not path.startswith(name + os.sep) for path in paths)
            return update.change

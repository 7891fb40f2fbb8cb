"""Keeping folders of notes in step with the library. One more bookmark costs one note."""

import os
from pathlib import Path
from zlib import crc32

from paperreader.library.finding.views import Views
from paperreader.library.mirrors.bib.links import BibLinks
from paperreader.library.mirrors.mirror import Mirror
from paperreader.library.mirrors.vault.update import (
    StoredState,
    VaultChange,
    VaultState,
    VaultUpdate,
)
from paperreader.library.pdfs.files import PdfFiles
from paperreader.store import Store
from paperreader.store.log.actions import Use
from paperreader.store.preferences import VAULTS, Memo
from paperreader.system.errors import PaperReaderError, explaining
from paperreader.system.files import stamp_of
from paperreader.system.locks import exclusively
from paperreader.system.progress import SILENT, Progress
from paperreader.system.settings import Folders


def _saved_state(name: str) -> Memo[StoredState]:
    """Return the memo in which a linked folder's state is kept."""
    return Memo(f"vault:{name}", VaultState().stored())


class Vaults(Mirror):
    """The linked folders. An empty query is for what is bookmarked, noted or highlighted."""

    preference, command = VAULTS, "vault"

    def __init__(
        self,
        store: Store,
        views: Views,
        pdfs: PdfFiles,
        links: BibLinks,
        folders: Folders,
    ) -> None:
        super().__init__(store)
        self._views = views
        self._pdfs = pdfs
        self._links = links
        self._folders = folders

    def link(self, path: Path, query: str, progress: Progress = SILENT) -> VaultChange:
        name = os.path.abspath(path)
        if query:
            self._views.matching(query)  # a bad one must leave no folder behind
        with explaining(f"create the folder {path}"):
            os.makedirs(name, exist_ok=True)
        self._preferences.set(
            _saved_state(name), VaultState(paths=self._stored_state(name).paths).stored()
        )
        self._note_link(path, query)
        return self._update(name, query, progress)

    def _follow(self, name: str, query: str) -> list[str]:
        return self._update(name, query, SILENT).warnings

    def _claim(self, name: str, query: str) -> list[str]:
        """Look at every note that is there, as if all their papers had changed."""
        state = self._stored_state(name)
        deleted = {
            row: checksum for row, checksum in state.states.items() if not state.paths.get(row)
        }
        unwritten = VaultState(state.revision, state.paths, deleted)
        self._preferences.set(_saved_state(name), unwritten.stored())
        return self._follow(name, query)

    def _stored_state(self, name: str) -> VaultState:
        revision, paths, states = self._preferences.get(_saved_state(name))
        return VaultState(revision, dict(paths), dict(states))

    def _update(self, name: str, query: str, progress: Progress) -> VaultChange:
        if not os.path.isdir(name):
            raise PaperReaderError(f"The vault {name} is not there.")
        lock = self._folders.data / "vault.lock"
        with explaining(f"update {name}"), exclusively(lock, "writing a vault", progress):
            state, marks = self._stored_state(name), self._store.marks.checksums()
            kept = [row for row, (_, is_kept) in marks.items() if is_kept]
            wanted = dict.fromkeys(self._views.matching(query) if query else kept)
            files = {row: stamp_of(path) or "" for row, path in self._pdfs.all().items()}
            stored = state.stored()

            def state_of(row: int) -> int:
                of_marks = marks[row][0] if row in marks else 0
                checksum = crc32(os.fsencode(files[row]), of_marks) if row in files else of_marks
                return checksum if row in wanted else ~checksum

            update = VaultUpdate(Path(name), state, self._store, self._views, self._folders.blocks)
            update.locate([Path(other) for other in self.queries() if other != name])
            rows = dict.fromkeys([*wanted, *(row for row, path in state.paths.items() if path)])
            due = [row for row in rows if state.states.get(row) != state_of(row)]
            if new := [row for row in due if not state.paths.get(row)]:
                # A file is named after its key.
                update.change.warnings += self._links.assign_keys(new, Use.FILED)
                update.name_notes(new)
            for row in update.write(due, wanted, files.keys(), progress):
                state.states[row] = state_of(row)
            if state.stored() != stored:
                self._preferences.set(_saved_state(name), state.stored())
            paths = filter(None, map(state.paths.get, wanted))
            update.change.elsewhere = sum(not path.startswith(name + os.sep) for path in paths)
            return update.change

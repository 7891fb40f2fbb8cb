"""Adding papers from files and pasted text."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from paperreader.domain.marks import UNMARKED, Marks
from paperreader.domain.records import Batch, ImportReport, Listener
from paperreader.library.changes import Announcer, Changed
from paperreader.library.indexer import Indexer
from paperreader.store.database import Database
from paperreader.store.intake import add_batches
from paperreader.store.papers import Papers
from paperreader.system.errors import explaining
from paperreader.system.progress import SILENT, Progress

PASTED = "pasted text"


class Request(NamedTuple):
    paths: tuple[Path, ...] = ()
    # For the papers that name none.
    venue: str | None = None
    encoding: str | None = None
    # What each of its papers gains.
    marks: Marks = UNMARKED
    # In place of files.
    text: str = ""
    looked_up: tuple[Batch, ...] = ()

    @property
    def name(self) -> str:
        names = ", ".join(path.name or str(path) for path in self.paths[:3])
        return names or ("links" if self.looked_up else PASTED)


class Importer:
    def __init__(self, database: Database, changes: Announcer, indexer: Indexer | None) -> None:
        """With an `indexer`, indexing starts while the papers are being stored."""
        self._indexer = indexer
        self._database, self._changes, self._papers = database, changes, Papers(database)

    def run(
        self, request: Request, is_trial: bool = False, progress: Progress = SILENT
    ) -> ImportReport:
        """A trial gives the same report, and stores nothing."""
        from paperreader.formats import read_paths

        if request.looked_up:
            return self.add(request.looked_up, progress, request.marks, is_trial)
        if request.text:
            with explaining("write a temporary file"), tempfile.TemporaryDirectory() as folder:
                path = Path(folder, PASTED)
                path.write_bytes(request.text.encode(errors="replace"))
                return self.run(request._replace(paths=(path,), text=""), is_trial, progress)
        batches = read_paths(request.paths, request.venue, request.encoding, self._papers.known_as)
        return self.add(batches, progress, request.marks, is_trial)

    def add(
        self,
        batches: Iterable[Batch],
        progress: Progress,
        marks: Marks = UNMARKED,
        is_trial: bool = False,
    ) -> ImportReport:
        indexer = None if is_trial else self._indexer
        listener_for = indexer.head_start if indexer else lambda _: Listener()
        try:
            report = add_batches(self._database, batches, progress, marks, is_trial, listener_for)
        except BaseException:
            if indexer:
                indexer.close()
            raise
        if not is_trial:
            self._changes.announce(Changed.PAPERS)
        return report

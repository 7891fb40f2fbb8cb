"""Opens a library, and offers what a user can do with it. Each part is imported on first use."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Any

from paperreader.domain.marks import UNMARKED
from paperreader.domain.paper import Paper
from paperreader.index.manifest import built_at
from paperreader.index.model import Model
from paperreader.library.changes import Announcer, Changed
from paperreader.library.finding.indexer import Indexer
from paperreader.library.finding.meaning import Meaning
from paperreader.library.finding.view_types import InboxView
from paperreader.library.finding.views import Views
from paperreader.library.marking import Marking
from paperreader.library.pdfs.files import PdfFiles
from paperreader.store.marks import MarkStore
from paperreader.store.migrations.opening import open_database
from paperreader.store.papers import Papers
from paperreader.store.preferences import (
    BIB_FILES,
    FOLLOWED,
    PAIRING,
    UNCLAIMED_LINKS,
    VAULTS,
    Preferences,
    saved_etags,
)
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import SILENT, Progress
from paperreader.system.settings import Folders, Settings, load_settings

if TYPE_CHECKING:
    from paperreader.library.citing.citations import Citations
    from paperreader.library.citing.correcting import Correction
    from paperreader.library.devices import Devices
    from paperreader.library.finding.references import References
    from paperreader.library.history import History
    from paperreader.library.ingest.adder import Adder
    from paperreader.library.ingest.downloader import Downloader
    from paperreader.library.ingest.importer import Importer
    from paperreader.library.ingest.inbox import Inbox
    from paperreader.library.mirrors.bib.links import BibLinks
    from paperreader.library.mirrors.vault.vaults import Vaults
    from paperreader.library.outputs import Outputs
    from paperreader.library.pdfs.documents import Documents
    from paperreader.sources.source import Context, Login
    from paperreader.store.restoring import Restored


class Workspace:
    """The whole library, as the reader and the shell use it. Programs use `Library`."""

    def __init__(self, folders: Folders, indexes_at_once: bool = False) -> None:
        """`indexes_at_once` if the caller calls `keep_up` after each change."""
        self.folders, self._indexes_at_once = folders, indexes_at_once
        self._database = database = open_database(folders)
        self.preferences = Preferences(database)
        papers, marks = Papers(database), MarkStore(database)
        self._marks_at_start, self._is_backup_due = marks.revision(), True
        model = Model(folders.model)
        self.pdfs = PdfFiles(database, lambda: self.settings.pdf_folder, folders.blocks)
        self.indexer = Indexer(folders, papers, model, self.pdfs)
        self.meaning = Meaning(folders, model, papers, self.indexer, marks.all)
        self.changes = Announcer(
            {
                Changed.PAPERS: papers.revision,
                Changed.MARKS: marks.revision,
                Changed.INDEX: lambda: (built_at(folders.index), built_at(folders.texts)),
                Changed.MODEL: model.stamp,
            }
        )
        self._is_index_due = self._are_links_due = False
        self.changes.subscribe(self._note)
        self.marks = Marking(database, marks, self.changes)
        self.views = Views(papers, self.indexer, marks.all, self._completed)
        self._link_warnings: list[str] = []
        self._marks_at_last_refresh = self._marks_at_start
        if self.preferences.recalled(UNCLAIMED_LINKS, []):
            self._link_warnings = (
                self.links.claim_earlier_links() + self.vaults.claim_earlier_links()
            )

    def close(self) -> None:
        self.indexer.close()
        self._back_up()
        self._database.close()

    def _back_up(self) -> None:
        with suppress(PaperReaderError):  # the marks themselves are safe already
            if self._is_backup_due and self._database.revision("marks") != self._marks_at_start:
                from paperreader.store.backup import rotate_backups

                rotate_backups(self._database, self.folders)
                self._is_backup_due = False

    def finish(self, progress: Progress) -> list[str]:
        """The last `keep_up`, with the daily backup beside it. What it adds is in the next."""
        usual = sys.getswitchinterval()
        sys.setswitchinterval(usual / 25)  # or the backup would wait 5 ms after each system call
        (backup := Thread(target=self._back_up)).start()
        try:
            return self.keep_up(progress)
        finally:
            backup.join()
            sys.setswitchinterval(usual)

    def _completed(self, papers: Iterable[tuple[int, Paper]]) -> Iterator[tuple[int, Paper]]:
        for row, paper in self.pdfs.added_to(papers):
            if paper.highlights:
                from paperreader.library.pdfs.highlights import placed

                paper = placed(paper, self.folders.blocks)
            yield row, paper

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.folders)

    @cached_property
    def citations(self) -> "Citations":
        from paperreader.library.citing.citations import Citations

        return Citations(self._database, self.links, self._completed)

    @cached_property
    def links(self) -> "BibLinks":
        from paperreader.library.mirrors.bib.links import BibLinks

        return BibLinks(self._database, self.views.matching)

    @cached_property
    def vaults(self) -> "Vaults":
        from paperreader.library.mirrors.vault.vaults import Vaults

        return Vaults(self._database, self.views, self.pdfs, lambda: self.links, self.folders)

    @cached_property
    def outputs(self) -> "Outputs":
        from paperreader.library.outputs import Outputs

        return Outputs(self.folders, self.preferences)

    def correction(self, name: str) -> "Correction":
        from paperreader.library.citing.correcting import Correction

        return Correction(self._database, self.changes, self.folders.drafts, name)

    @cached_property
    def importer(self) -> "Importer":
        from paperreader.library.ingest.importer import Importer

        indexer = self.indexer if self._indexes_at_once else None
        return Importer(self._database, self.changes, indexer, self.folders.blocks)

    @cached_property
    def history(self) -> "History":
        from paperreader.library.history import History

        return History(self._database, self.changes)

    @cached_property
    def downloader(self) -> "Downloader":
        from paperreader.library.ingest.downloader import Downloader

        return Downloader(self._database, self.importer, self._context)

    @cached_property
    def inbox(self) -> "Inbox":
        from paperreader.library.ingest.inbox import Inbox

        days = self.settings.inbox_days
        return Inbox(self._database, self.changes, self.importer, self._context, days)

    @cached_property
    def devices(self) -> "Devices":
        from paperreader.library.devices import Devices

        return Devices(self._database, self.changes)

    @property
    def is_paired(self) -> bool:
        return bool(self.preferences.recalled(PAIRING, {}).get("folder"))

    def exchange(self, progress: Progress = SILENT) -> list[str]:
        """With the other devices, if there are any. Returns warnings."""
        return self.devices.exchange(progress) if self.is_paired else []

    def followed(self) -> list[str]:
        """The inbox's categories."""
        return list(self.preferences.get(FOLLOWED, []))

    def inbox_view(self) -> InboxView:
        """Of the papers that are unseen now. Those stay in it until they are judged."""
        marks, brought = self.marks.all(), Papers(self._database).from_inbox()
        unseen = (row for row in brought if not marks.get(row, UNMARKED).is_seen)
        return InboxView(
            rows=tuple(sorted(unseen, reverse=True)),
            searches=tuple(self.preferences.get("saved_searches", [])),
            days=self.settings.inbox_days,
        )

    @cached_property
    def documents(self) -> "Documents":
        from paperreader.library.pdfs.documents import Documents

        return Documents(self._database, self._context, self.pdfs, self.folders.blocks)

    @cached_property
    def references(self) -> "References":
        from paperreader.library.finding.references import References

        return References(self._database, self.documents, self.indexer)

    @cached_property
    def adder(self) -> "Adder":
        from paperreader.library.ingest.adder import Adder

        return Adder(self._database, self.importer, self._context)

    @cached_property
    def login(self) -> "Login":
        from paperreader.sources.source import Login

        return Login()

    def _context(self, progress: Progress) -> "Context":
        from paperreader.sources.source import Context

        etags = saved_etags(self._database)
        return Context(progress, self.folders.cache, etags, self.login, self.views.find)

    def prepare(self, progress: Progress = SILENT, query: str = "") -> None:
        """Do what a search should wait for: index new papers, and embed them if they are few."""
        self.indexer.update(progress)
        self.meaning.embed_a_few(progress)
        self.indexer.prepare_texts(query, progress)

    def _note(self, change: Changed) -> None:
        if change is Changed.PAPERS:
            self._is_index_due = True
        if change in Changed.PAPERS | Changed.MARKS:
            self._are_links_due = True

    def keep_up(self, progress: Progress = SILENT) -> list[str]:
        """Bring other devices, the index, linked files and vaults up to date. Returns warnings."""
        # A linked file may fix a key, which is then sent; and what arrives must be followed too.
        return self._follow(progress) + self.exchange(progress) + self._follow(progress)

    def _follow(self, progress: Progress) -> list[str]:
        if self._is_index_due:
            self._is_index_due = False
            self.prepare(progress)
        return self.refresh_links()

    def refresh_links(self) -> list[str]:
        """Update the linked files and vaults, if anything has changed. Returns warnings."""
        warnings, self._link_warnings = self._link_warnings, []
        # Citing announces nothing, but may give a paper a key that a linked file must gain.
        if self._are_links_due or self._database.revision("marks") != self._marks_at_last_refresh:
            self._are_links_due = False
            warnings += self.links.refresh() if self.preferences.get(BIB_FILES) else []
            warnings += self.vaults.refresh() if self.preferences.get(VAULTS) else []
            self._marks_at_last_refresh = self._database.revision("marks")
        return warnings

    def backup(self, path: Path, overwrite: bool) -> int:
        from paperreader.store.backup import write_backup

        self.outputs.check(path)
        return write_backup(self._database, self.folders, path, overwrite)

    def restore(self, path: Path) -> "Restored":
        from paperreader.store.restoring import restore_backup

        restored = restore_backup(self._database, self.folders, path)
        self.changes.announce(Changed.PAPERS)
        return restored

    def damage(self) -> str | None:
        return self._database.damage()


def in_workspace(
    folders: Folders, token: str | None, method: str, arguments: Sequence[Any], progress: Progress
) -> tuple[Any, str | None]:
    """Call a method such as "indexer.update", as one of the reader's jobs does in its process.

    OpenReview's token goes in and comes back, so that the user logs in once for the evening.
    """
    with closing(Workspace(folders)) as workspace:
        workspace.login.token = token
        return attrgetter(method)(workspace)(*arguments, progress), workspace.login.token

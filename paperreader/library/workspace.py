"""An open library, with all that can be done to it."""

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from paperreader.index.manifest import built_at
from paperreader.index.model import Model
from paperreader.library.changes import Announcer, Changed
from paperreader.library.choices import Choices
from paperreader.library.finding.indexer import Indexer
from paperreader.library.finding.meaning import Meaning
from paperreader.library.finding.view_types import InboxView
from paperreader.library.finding.views import Views
from paperreader.library.marking import Marking
from paperreader.library.pdfs.documents import Documents
from paperreader.library.pdfs.files import PdfFiles
from paperreader.library.upkeep import Upkeep
from paperreader.sources.source import Login
from paperreader.store.backup import rotate_backups
from paperreader.store.migrations.opening import open_store
from paperreader.system.errors import PaperReaderError
from paperreader.system.settings import Folders, Settings, load_settings

if TYPE_CHECKING:
    from paperreader.library.devices import Devices
    from paperreader.library.editing import Editing
    from paperreader.library.finding.references import References
    from paperreader.library.online import Online
    from paperreader.library.writing import Writing


class Workspace:
    """The whole library, as the reader and the shell use it. Other programs use `Library`.

    It only makes the parts. Five of them are imported at their first use, since the
    reader's first screen needs none: `editing`, `online`, `writing`, `references` and `devices`.
    """

    def __init__(self, folders: Folders) -> None:
        self.folders = folders
        self.store = store = open_store(folders)
        self._marks_at_start = store.marks.revision()
        model = Model(folders.model)
        self.changes = Announcer(
            {
                Changed.PAPERS: store.papers.revision,
                Changed.MARKS: store.marks.revision,
                Changed.INDEX: lambda: (built_at(folders.index), built_at(folders.texts)),
                Changed.MODEL: model.stamp,
            }
        )
        self.login = Login()
        self.choices = Choices(store.preferences)
        self.marks = Marking(store, self.changes)
        self.pdfs = PdfFiles(store, lambda: self.settings.pdf_folder, folders.blocks)
        self.documents = Documents(
            store,
            self.pdfs,
            folders.blocks,
            lambda rows, progress: self.online.fetcher.pdfs(rows, progress),
        )
        self.indexer = Indexer(folders, store.papers, model, self.pdfs)
        self.meaning = Meaning(folders, model, store.papers, self.indexer, store.marks.all)
        self.views = Views(store.papers, self.indexer, store.marks.all, self.pdfs)
        self.upkeep = Upkeep(
            store,
            self.changes,
            self.indexer,
            self.meaning,
            lambda: self.writing,
            lambda: self.devices,
        )
        self.upkeep.claim_earlier_links()

    def close(self) -> None:
        """Close the library, after the daily backup if any marks have changed."""
        with suppress(PaperReaderError):  # the marks themselves are safe already
            if self.store.marks.revision() != self._marks_at_start:
                rotate_backups(self.store, self.folders)
        self.store.database.close()

    def inbox_view(self) -> InboxView:
        """Return a view of the inbox's papers that are unseen now."""
        return self.views.inbox(self.choices.saved_searches.get(), self.settings.inbox_days)

    @cached_property
    def settings(self) -> Settings:
        """What config.toml says. A fault in it is an error only for what needs a setting."""
        return load_settings(self.folders)

    @cached_property
    def editing(self) -> "Editing":
        from paperreader.library.editing import Editing

        return Editing(self.store, self.changes, self.folders)

    @cached_property
    def online(self) -> "Online":
        from paperreader.library.online import Online

        importer = self.editing.importer
        return Online(self.store, self.changes, self.folders, importer, self.pdfs, self.login)

    @cached_property
    def writing(self) -> "Writing":
        from paperreader.library.writing import Writing

        return Writing(self.store, self.folders, self.views, self.pdfs)

    @cached_property
    def references(self) -> "References":
        from paperreader.library.finding.references import References

        return References(self.store, self.documents, self.indexer)

    @cached_property
    def devices(self) -> "Devices":
        from paperreader.library.devices import Devices

        return Devices(self.store, self.changes)

"""All that uses the network. `Workspace` loads this at its first use."""

from functools import cached_property

from paperreader.library.changes import Announcer
from paperreader.library.finding.meaning import Meaning
from paperreader.library.ingest.adder import Adder
from paperreader.library.ingest.downloader import Downloader
from paperreader.library.ingest.importer import Importer
from paperreader.library.ingest.inbox import Inbox
from paperreader.library.pdfs.fetcher import Fetcher
from paperreader.library.pdfs.files import PdfFiles
from paperreader.sources.model import download_model
from paperreader.sources.source import Context, Login
from paperreader.store import Store
from paperreader.system.progress import Progress
from paperreader.system.settings import Folders, load_settings


class Online:
    """Downloads: of venues, arXiv's announcements, single papers, reviews, PDFs and the model."""

    def __init__(
        self,
        store: Store,
        changes: Announcer,
        folders: Folders,
        importer: Importer,
        pdfs: PdfFiles,
        login: Login,
    ) -> None:
        self._store = store
        self._changes = changes
        self._folders = folders
        self._importer = importer
        self._login = login
        self.downloader = Downloader(store, importer, self._context)
        self.adder = Adder(store, importer, self._context)
        self.fetcher = Fetcher(store, pdfs, self._context)

    @cached_property
    def inbox(self) -> Inbox:
        days = load_settings(self._folders).inbox_days
        return Inbox(self._store, self._changes, self._importer, self._context, days)

    def fetch_model(self, meaning: Meaning, progress: Progress) -> None:
        """Download the embedding model, unless it is here or could not run on this machine."""
        if meaning.can_fetch:
            download_model(meaning.model.folder, progress)

    def _context(self, progress: Progress) -> Context:
        etags, has_paper = self._store.downloads.etags(), self._store.papers.find
        return Context(progress, self._folders.cache, etags, self._login, has_paper)

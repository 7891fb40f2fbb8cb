"""What is here of a paper besides its facts: the text of its PDF, and its reviews."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from paperreader.domain.document import Document
from paperreader.domain.records import Post
from paperreader.library.pdfs.files import PdfFiles, absence_of, version_of
from paperreader.library.pdfs.pdf_reader import PdfReader
from paperreader.store import Store
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import SILENT, Progress

# Downloads the PDFs of some rows, and returns their paths.
DownloadPdfs = Callable[[Sequence[int], Progress], dict[int, Path]]


class Documents:
    """Opens a paper's PDF for reading, and has its saved reviews."""

    def __init__(self, store: Store, files: PdfFiles, cache: Path, download: DownloadPdfs) -> None:
        """`cache` is the folder for the parsed blocks of PDFs."""
        self._store = store
        self._files = files
        self._cache = cache
        self._download = download

    def saved_reviews(self, row: int) -> list[Post] | None:
        """Return a paper's reviews, or None if they have never been fetched."""
        return self._store.downloads.reviews(row)

    def pdf_here(self, row: int) -> Path | None:
        """Return the path of a paper's PDF, or None if it has to be downloaded.

        If the user's own file has gone, that is an error, and no reason to use the network.
        """
        if not (path := self._files.of(row)) and (missing := self._files.missing().get(row)):
            key = self._store.keys.current(row)
            raise PaperReaderError(
                f"No PDF of {key} is here: {absence_of(missing)} "
                f"`paperreader pdf {key}` downloads one."
            )
        return path

    def reader(self, path: Path) -> PdfReader:
        return PdfReader(path, self._cache)

    def read(self, row: int, progress: Progress = SILENT) -> Document:
        """Return a paper's whole text. Its PDF is downloaded first, if it is not here."""
        path = self.pdf_here(row) or self._download([row], progress)[row]
        self._files.keep_name(row, path)
        with closing(self.reader(path)) as pdf, self.advising(path):
            document = pdf.whole(progress)
        if version := version_of(path):
            progress.note(f"This is {version}.")
        if document.notice:
            progress.note(document.notice)
        return document

    @contextmanager
    def advising(self, path: Path) -> Iterator[None]:
        """Add advice to an error about a downloaded file, which blocks a new download."""
        try:
            yield
        except PaperReaderError as error:
            is_download = path.parent == self._files.folder()
            advice = " Delete it to download it again." if is_download else ""
            raise PaperReaderError(f"{error}{advice}") from error

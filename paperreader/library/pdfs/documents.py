"""A paper's reviews and its PDF: fetched when asked for, and kept."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from paperreader.domain.document import Document
from paperreader.domain.paper import Paper
from paperreader.domain.records import Post
from paperreader.library.pdfs.files import PdfFiles, absence_of, version_of
from paperreader.library.pdfs.pdf_reader import PdfReader
from paperreader.sources.source import Context
from paperreader.store.database import Database
from paperreader.store.keys import Keys, Use
from paperreader.store.papers import Papers
from paperreader.store.preferences import save_reviews, saved_reviews
from paperreader.system.errors import PaperReaderError, explaining
from paperreader.system.files import write_atomically
from paperreader.system.progress import SILENT, Progress
from paperreader.text.identifiers import Kind

if TYPE_CHECKING:
    from paperreader.sources.pdf import PdfFinder

PDF_PAUSE_SECONDS = 1.5


class Documents:
    def __init__(
        self,
        database: Database,
        context: Callable[[Progress], Context],
        files: PdfFiles,
        cache: Path,
    ) -> None:
        """`cache` is where the blocks of PDFs go."""
        self._database, self._papers, self._context = database, Papers(database), context
        self._files, self._folder, self._cache = files, files.folder, cache
        self._last_pdf = 0.0

    def saved_reviews(self, row: int) -> list[Post] | None:
        return saved_reviews(self._database, row)

    def fetch_reviews(self, row: int, progress: Progress) -> list[Post]:
        from paperreader.formats.services.openreview_threads import thread_from
        from paperreader.sources.openreview import OpenReview

        if not (forum := dict(self._papers.aliases(row)[::-1]).get(Kind.OPENREVIEW)):
            raise PaperReaderError(
                "This paper has no OpenReview page, so it has no reviews to fetch."
            )
        thread = thread_from(OpenReview(self._context(progress)).forum(forum), forum)
        if not thread:
            raise PaperReaderError(
                "OpenReview shows no reviews of this paper: they may not be public."
            )
        save_reviews(self._database, forum, thread)
        return thread

    def pdf_here(self, row: int) -> Path | None:
        """If the user's own file has gone, that is an error, and no reason to ask the network."""
        if not (path := self._files.of(row)) and (missing := self._files.missing().get(row)):
            key = Keys(self._database).current(row)
            raise PaperReaderError(
                f"No PDF of {key} is here: {absence_of(missing)} "
                f"`paperreader pdf {key}` downloads one."
            )
        return path

    def keep_name(self, row: int, path: Path) -> None:
        """A file is found by its paper's key, which therefore must not change any more."""
        if path.parent == self._folder():
            Keys(self._database).hand_out([row], Use.CITED)

    def pdfs(self, rows: Sequence[int], progress: Progress) -> dict[int, Path]:
        """Each is downloaded unless it is here already. Among several, a failure is only noted."""
        paths, finder, among = {}, None, _OneOfMany(progress, len(rows))
        for among.done, row in enumerate(rows):
            try:
                paper = self._papers.one(row)
                if not (path := self._files.of(row)):
                    finder = finder or self._finder(among if rows[1:] else progress)
                    path = self._download(row, paper, finder)
                    if version_of(path) and rows[1:]:
                        progress.note(f"The PDF of {paper.key} is {version_of(path)}.")
                self.keep_name(row, path)
                paths[row] = path
            except PaperReaderError as error:
                if len(rows) == 1:
                    raise
                progress.note(str(error))
        return paths

    def reader(self, path: Path) -> PdfReader:
        return PdfReader(path, self._cache)

    def read(self, row: int, progress: Progress = SILENT) -> Document:
        """With its PDF downloaded first, if it is not here."""
        self.pdf_here(row)
        path = self.pdfs([row], progress)[row]
        with closing(self.reader(path)) as pdf, self.advising(path):
            document = pdf.whole(progress)
        for remark in filter(
            None, (version_of(path) and f"This is {version_of(path)}.", document.notice)
        ):
            progress.note(remark)
        return document

    @contextmanager
    def advising(self, path: Path) -> Iterator[None]:
        """A bad file in our folder stands in the way of a new download."""
        try:
            yield
        except PaperReaderError as error:
            advice = " Delete it to download it again." if path.parent == self._folder() else ""
            raise PaperReaderError(f"{error}{advice}") from error

    def _finder(self, progress: Progress) -> "PdfFinder":
        from paperreader.sources.pdf import PdfFinder

        return PdfFinder(self._context(progress))

    def _download(self, row: int, paper: Paper, finder: "PdfFinder") -> Path:
        time.sleep(max(0, self._last_pdf + PDF_PAUSE_SECONDS - time.monotonic()))
        path, ids = self._files.download_path(paper.key), dict(self._papers.aliases(row)[::-1])
        try:
            data, is_preprint = finder.find(paper, ids, f"Downloading {path.name}")
        except PaperReaderError as error:
            raise PaperReaderError(
                f"No PDF of {paper.key}. {error}, and save it as {path}"
            ) from error
        finally:
            self._last_pdf = time.monotonic()
        path = self._files.download_path(paper.key, is_preprint)
        with explaining(f"create {path.parent}"):
            path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, [data])
        return path


class _OneOfMany(Progress):
    """Shows how far the whole selection is, in place of each file's own progress."""

    def __init__(self, whole: Progress, total: int) -> None:
        self._whole, self._total, self.done = whole, total, 0

    def step(self, label: str, done: float = 0, total: float | None = None) -> None:
        self._whole.step(f"{self.done + 1} of {self._total}: {label}", self.done, self._total)

    def note(self, message: str) -> None:
        self._whole.note(message)

    def ask(self, question: str) -> str | None:
        return self._whole.ask(question)

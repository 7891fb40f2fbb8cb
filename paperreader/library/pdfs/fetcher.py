"""Downloading what belongs to one paper: its reviews and its PDF."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from paperreader.domain.paper import Paper
from paperreader.domain.records import Post
from paperreader.formats.services.openreview_threads import thread_from
from paperreader.library.pdfs.files import PdfFiles, version_of
from paperreader.sources.openreview import OpenReview
from paperreader.sources.pdf import PdfFinder
from paperreader.sources.source import Context
from paperreader.store import Store
from paperreader.system.errors import PaperReaderError, explaining
from paperreader.system.files import write_atomically
from paperreader.system.progress import Progress
from paperreader.text.identifiers import Kind

PDF_PAUSE_SECONDS = 1.5


class Fetcher:
    """Downloads reviews and PDFs, and keeps them."""

    def __init__(
        self, store: Store, files: PdfFiles, context: Callable[[Progress], Context]
    ) -> None:
        self._store = store
        self._papers = store.papers
        self._files = files
        self._context = context
        self._last_pdf = 0.0

    def reviews(self, row: int, progress: Progress) -> list[Post]:
        """Download a paper's reviews from OpenReview, and store them."""
        if not (forum := dict(self._papers.aliases(row)[::-1]).get(Kind.OPENREVIEW)):
            raise PaperReaderError(
                "This paper has no OpenReview page, so it has no reviews to fetch."
            )
        thread = thread_from(OpenReview(self._context(progress)).forum(forum), forum)
        if not thread:
            raise PaperReaderError(
                "OpenReview shows no reviews of this paper: they may not be public."
            )
        self._store.downloads.save_reviews(forum, thread)
        return thread

    def pdfs(self, rows: Sequence[int], progress: Progress) -> dict[int, Path]:
        """Download the PDFs that are not here, and return the paths of all, by row.

        If there are several papers, a failure is only a note to `progress`.
        """
        paths, finder, among = {}, None, _OneOfMany(progress, len(rows))
        for among.done, row in enumerate(rows):
            try:
                paper = self._papers.one(row)
                if not (path := self._files.of(row)):
                    finder = finder or PdfFinder(self._context(among if rows[1:] else progress))
                    path = self._download(row, paper, finder)
                    if version_of(path) and rows[1:]:
                        progress.note(f"The PDF of {paper.key} is {version_of(path)}.")
                self._files.keep_name(row, path)
                paths[row] = path
            except PaperReaderError as error:
                if len(rows) == 1:
                    raise
                progress.note(str(error))
        return paths

    def _download(self, row: int, paper: Paper, finder: PdfFinder) -> Path:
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

"""A paper's reviews and its PDF: fetched when asked for, and kept."""

import re
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from paperreader.domain.paper import Paper
from paperreader.domain.records import Post
from paperreader.formats.services.openreview_threads import thread_from
from paperreader.sources.source import Context
from paperreader.store.database import Database
from paperreader.store.keys import Keys, Use
from paperreader.store.papers import Papers
from paperreader.store.preferences import save_reviews, saved_reviews
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import Progress
from paperreader.text.identifiers import Kind

PDF_PAUSE_SECONDS = 1.5
_UNSAFE_IN_NAME = re.compile(r"[/:*?<>|]")


class Documents:
    def __init__(self, database: Database, context: Callable[[Progress], Context]) -> None:
        self._database, self._papers, self._context = database, Papers(database), context
        self._last_pdf = 0.0

    def saved_reviews(self, row: int) -> list[Post] | None:
        return saved_reviews(self._database, row)

    def fetch_reviews(self, row: int, progress: Progress) -> list[Post]:
        from paperreader.sources.openreview import OpenReview

        forum = next(
            (name for kind, name in self._papers.aliases(row) if kind is Kind.OPENREVIEW), None
        )
        if not forum:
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

    def pdfs(self, rows: Sequence[int], folder: Path, progress: Progress) -> dict[int, Path]:
        """Each is downloaded unless it is there already. Among several, a failure is only noted."""
        paths = {}
        for row, paper in self._papers.each(rows):
            try:
                paths[row] = self._pdf(paper, folder, progress)
                Keys(self._database).hand_out([row], Use.CITED)  # the file is named after it
            except PaperReaderError as error:
                if len(rows) == 1:
                    raise
                progress.note(str(error))
        return paths

    def _pdf(self, paper: Paper, folder: Path, progress: Progress) -> Path:
        from paperreader.sources.pdf import download_pdf

        path = folder / f"{_UNSAFE_IN_NAME.sub(lambda sign: f'%{ord(sign[0]):X}', paper.key)}.pdf"
        if not path.is_file():
            time.sleep(max(0, self._last_pdf + PDF_PAUSE_SECONDS - time.monotonic()))
            try:
                download_pdf(paper, path, self._context(progress))
            finally:
                self._last_pdf = time.monotonic()
        return path

    @staticmethod
    def pdf_pages(path: Path) -> list[str]:
        from paperreader.formats.pdf_text import read_pages

        return read_pages(path)

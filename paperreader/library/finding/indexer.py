"""Opening and building the two indexes: of the papers, and of the text of their PDFs.

This is a boundary of lazy loading: NumPy and Whoosh are imported when an index is first used.
"""

import threading
from functools import partial
from typing import TYPE_CHECKING

from paperreader.index.model import Model
from paperreader.library.pdfs.files import PdfFiles
from paperreader.library.pdfs.pdf_reader import PdfReader, read_each
from paperreader.search.query import needs_texts, parse_query
from paperreader.store.papers import Papers
from paperreader.system.progress import SILENT, Progress
from paperreader.system.settings import Folders

if TYPE_CHECKING:
    from paperreader.index.word_index import CurrentIndex


class Indexer:
    """Keeps both indexes up to date. If `thorough`, their files are also checked for damage."""

    def __init__(self, folders: Folders, papers: Papers, model: Model, pdfs: PdfFiles) -> None:
        self._folders = folders
        self._papers = papers
        self._model = model
        self._pdfs = pdfs
        self._opening = threading.Lock()
        self._current: CurrentIndex | None = None

    @property
    def current(self) -> "CurrentIndex":
        from paperreader.index.word_index import CurrentIndex

        with self._opening:
            if self._current is None:
                self._current = CurrentIndex(
                    self._folders, self._papers, self._model, self._pdfs.all
                )
            return self._current

    def is_behind(self) -> bool:
        """Whether some paper is not indexed as it is now."""
        return bool(self.current.get().unindexed)

    def update(self, progress: Progress = SILENT, thorough: bool = False) -> int:
        """Index the papers that are new or changed, and return how many they were."""
        if not (thorough or self.is_behind()):
            return 0
        from paperreader.index.builder import update_index

        return update_index(self._folders.index, self._papers, progress, thorough)

    def unindexed_pdfs(self) -> int:
        return self.current.texts.now().unindexed

    def update_texts(self, progress: Progress = SILENT, thorough: bool = False) -> int:
        """Index the PDFs that are new or changed, and return how many they were."""
        if not (self.unindexed_pdfs() or (thorough and self.current.texts.exists)):
            return 0
        from paperreader.index.text_builder import update_texts

        read = partial(read_each, cache=self._folders.blocks, read=PdfReader.whole)
        paths = self._pdfs.all().values()
        return update_texts(self._folders.texts, paths, read, progress, thorough)

    def prepare_texts(self, query: str, progress: Progress = SILENT) -> None:
        """Index the PDFs first, if this query searches inside them."""
        if needs_texts(parse_query(query)):
            self.update_texts(progress)

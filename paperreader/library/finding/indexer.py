"""Keeping the index up to date. NumPy is imported on first use, and Whoosh only to build."""

import threading
from functools import partial
from typing import TYPE_CHECKING

from paperreader.domain.records import Listener
from paperreader.index.model import Model
from paperreader.library.pdfs.files import PdfFiles
from paperreader.store.papers import Papers
from paperreader.system.progress import SILENT, Progress
from paperreader.system.settings import Folders

if TYPE_CHECKING:
    from paperreader.index.head_start import HeadStart
    from paperreader.index.word_index import CurrentIndex

_WORTH_A_HEAD_START = 1000


class Indexer:
    def __init__(self, folders: Folders, papers: Papers, model: Model, pdfs: PdfFiles) -> None:
        self._folders, self._papers, self._model, self._pdfs = folders, papers, model, pdfs
        self._opening = threading.Lock()
        self._current: CurrentIndex | None = None
        self._begun: HeadStart | None = None

    @property
    def current(self) -> "CurrentIndex":
        with self._opening:
            if self._current is None:
                from paperreader.index.word_index import CurrentIndex

                self._current = CurrentIndex(
                    self._folders, self._papers, self._model, self._pdfs.all
                )
            return self._current

    def is_behind(self) -> bool:
        return bool(self.current.get().unindexed)

    def update(self, progress: Progress = SILENT, thorough: bool = False) -> int:
        """Returns how many papers it had to index."""
        count = self._build(progress, thorough) if self._begun else 0
        return count + (self._build(progress, thorough) if thorough or self.is_behind() else 0)

    def unindexed_pdfs(self) -> int:
        return self.current.texts.now().unindexed

    def update_texts(self, progress: Progress = SILENT, thorough: bool = False) -> int:
        """Returns how many PDFs it had to index."""
        if not (self.unindexed_pdfs() or (thorough and self.current.texts.exists)):
            return 0
        from paperreader.index.text_builder import update_texts
        from paperreader.library.pdfs.pdf_reader import PdfReader, read_each

        read = partial(read_each, cache=self._folders.blocks, read=PdfReader.whole)
        return update_texts(
            self._folders.texts, self._pdfs.all().values(), read, progress, thorough
        )

    def prepare_texts(self, query: str, progress: Progress = SILENT) -> None:
        from paperreader.search.query import needs_texts, parse_query

        if needs_texts(parse_query(query)):
            self.update_texts(progress)

    def head_start(self, records: int) -> Listener:
        """For an import that `update` or `close` will follow at once."""
        self.close()
        if records < _WORTH_A_HEAD_START:
            return Listener()
        from paperreader.index.head_start import HeadStart

        self._begun = HeadStart(self._folders.index, self._papers, records)
        return self._begun

    def close(self) -> None:
        if begun := self._begun:
            self._begun = None
            begun.close()

    def _build(self, progress: Progress, thorough: bool) -> int:
        from paperreader.index.builder import update_index

        try:
            return update_index(self._folders.index, self._papers, progress, thorough, self._begun)
        finally:
            self.close()

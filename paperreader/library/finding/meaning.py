"""The embedding model and the papers' vectors: fetching, building, and what they still lack."""

import shutil
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import TYPE_CHECKING

from paperreader.index.model import Model
from paperreader.library.finding.indexer import Indexer
from paperreader.store.papers import Papers
from paperreader.system.errors import PaperReaderError, explaining
from paperreader.system.progress import SILENT, Progress
from paperreader.system.settings import Folders

if TYPE_CHECKING:
    from paperreader.index.vector_builder import Embed

# So many take a few seconds, and are embedded without being asked for.
_FEW_PAPERS = 300


class Meaning:
    def __init__(
        self,
        folders: Folders,
        model: Model,
        papers: Papers,
        indexer: Indexer,
        marked: Callable[[], Collection[int]],
    ) -> None:
        self._folders, self.model, self._papers = folders, model, papers
        self._indexer, self._marked = indexer, marked

    @property
    def has_model(self) -> bool:
        return bool(self.model.name)

    @property
    def can_fetch(self) -> bool:
        """Whether a download would help."""
        return self.model.can_run and not (self.has_model or self.model.is_users)

    def fetch(self, progress: Progress) -> None:
        if self.can_fetch:
            from paperreader.sources.model import download_model

            download_model(self.model.folder, progress)

    def remove(self) -> bool:
        """Whether there was anything. The folder that PAPERREADER_MODEL names stays."""
        found = [one for one in (self._folders.model, self._folders.vectors) if one.exists()]
        found = [one for one in found if not (self.model.is_users and one == self.model.folder)]
        for folder in found:
            with explaining(f"remove {folder}"):
                shutil.rmtree(folder)
        return bool(found)

    def missing(self) -> int:
        """How many papers a model that is here has still to read."""
        if not self.has_model:
            return 0
        index = self._indexer.current.get()
        vectors = self._indexer.current.vectors(index)
        return index.columns.count - (vectors.count if vectors else 0)

    def embed(self, progress: Progress = SILENT, most: int | None = None) -> int:
        """Returns how many papers got a vector."""
        from paperreader.index.vector_builder import update_vectors
        from paperreader.index.vectors import vector_file

        if not self.has_model:
            raise PaperReaderError(
                self.model.trouble or "There is no model: run `paperreader model`."
            )
        path = vector_file(self._folders.vectors, self.model.name)
        return update_vectors(path, self._papers, self._embedding, progress, self._marked(), most)

    def embed_a_few(self, progress: Progress = SILENT) -> None:
        with suppress(PaperReaderError):  # they are ranked by words, and a search will say so
            if self.missing():
                self.embed(progress, most=_FEW_PAPERS)

    def _embedding(self) -> "Embed":
        if embedder := self.model.embedder():
            return embedder.embed
        raise PaperReaderError(self.model.trouble)

"""The embedding model and the papers' vectors: building them, and what they still lack."""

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
    """The model that ranks by meaning, and the vectors that it gives the papers."""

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

    def remove(self) -> bool:
        """Delete the downloaded model and the vectors. Return whether there was anything."""
        users_model = self.model.folder if self.model.is_users else None
        folders = self._folders.model, self._folders.vectors
        found = [folder for folder in folders if folder.exists() and folder != users_model]
        for folder in found:
            with explaining(f"remove {folder}"):
                shutil.rmtree(folder)
        return bool(found)

    def missing(self) -> int:
        """Return how many papers lack a vector, or 0 if there is no model."""
        if not self.has_model:
            return 0
        index = self._indexer.current.get()
        vectors = self._indexer.current.vectors(index)
        return index.columns.count - (vectors.count if vectors else 0)

    def embed(self, progress: Progress = SILENT, most: int | None = None) -> int:
        """Give the papers their vectors, unless more than `most` lack one. Return how many."""
        from paperreader.index.vector_builder import update_vectors

        if not self.has_model:
            raise PaperReaderError(
                self.model.trouble or "There is no model: run `paperreader model`."
            )
        folder, name = self._folders.vectors, self.model.name
        return update_vectors(
            folder, name, self._papers, self._embedding, progress, self._marked(), most
        )

    def embed_a_few(self, progress: Progress = SILENT) -> None:
        """Embed the papers that lack a vector, but only if that takes a few seconds at most."""
        with suppress(PaperReaderError):  # they are ranked by words, and a search will say so
            if self.missing():
                self.embed(progress, most=_FEW_PAPERS)

    def _embedding(self) -> "Embed":
        if embedder := self.model.embedder():
            return embedder.embed
        raise PaperReaderError(self.model.trouble)

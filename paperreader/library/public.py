"""The library as programs use it. Every release keeps what is here."""

import os
import sys
import traceback
import warnings
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path
from typing import Self

from paperreader.domain.document import Document
from paperreader.domain.highlights import Highlight
from paperreader.domain.paper import Paper
from paperreader.domain.records import ImportReport
from paperreader.library.finding.view_types import RecommendedView, SearchView, SimilarView, View
from paperreader.library.ingest.request import Request
from paperreader.library.upkeep import Chore
from paperreader.library.workspace import Workspace
from paperreader.system.errors import PaperReaderError
from paperreader.system.settings import Folders


class Library:
    """One person's papers and marks. An id may also be a citation key or the paper's URL."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        workspace.changes.subscribe(lambda _: _warn(workspace.upkeep.keep_up()))
        _warn(workspace.upkeep.catch_up(Chore.EXCHANGE))

    @classmethod
    def open(cls, home: str | os.PathLike[str] | None = None) -> Self:
        """The library in `home`, else in PAPERREADER_HOME, else in the user data directory."""
        return cls(Workspace(Folders.find(home)))

    def close(self) -> None:
        self._workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def import_file(
        self, path: str | os.PathLike[str], *, venue: str | None = None, encoding: str | None = None
    ) -> ImportReport:
        """Import a file or folder, all or nothing, and index it."""
        return self._workspace.editing.importer.run(Request((Path(path),), venue, encoding))

    def get(self, id: str) -> Paper:
        return self._workspace.views.paper(id)

    def search(
        self, query: str = "", limit: int | None = 20, *, sort: str = "match"
    ) -> list[Paper]:
        """The best matches. A `limit` of 0 or None gives all."""
        return self._listed(SearchView(query=query, sort=sort), limit)

    def read(self, id: str) -> Document:
        """The paper's whole text. Its PDF is downloaded first, if it is not here."""
        (row,) = self._workspace.views.rows_of([id])
        return self._workspace.documents.read(row)

    def highlights(self, id: str) -> list[Highlight]:
        """In reading order, each with its `text`, `page`, `comment` and any `trouble`."""
        return list(self.get(id).highlights)

    def similar(self, ids: Iterable[str], limit: int | None = 20) -> list[Paper]:
        """The papers most like these, without them."""
        views = self._workspace.views
        seeds = tuple(paper.id for paper in views.papers(views.rows_of(ids)))
        return self._listed(SimilarView(seeds=seeds), limit)

    def recommend(self, limit: int | None = 20, *, query: str = "", tag: str = "") -> list[Paper]:
        """Unmarked papers that match `query`, ranked from the bookmarks or from a tag's papers."""
        return self._listed(RecommendedView(query=query, tag=tag or ""), limit)

    def bookmark(self, id: str, on: bool = True) -> None:
        """Bookmark a paper; with `on=False`, remove its bookmark."""
        self._workspace.marks.change([id], lambda marks: marks.with_bookmark(on))

    def bookmarks(self) -> list[Paper]:
        return self._workspace.views.papers(self._workspace.marks.bookmarks())

    def cite(self, ids: Iterable[str], style: str = "bibtex") -> str:
        """A citation of these papers. What it lacks is reported with `warnings.warn`."""
        names = [ids] if isinstance(ids, str) else list(ids)
        rows = self._workspace.views.rows_of(names)
        citation = self._workspace.writing.citations.cite(rows, os.fspath(style), names)
        _warn([*citation.warnings, *self._workspace.upkeep.keep_up()])
        return citation.text

    def _listed(self, view: View, limit: int | None) -> list[Paper]:
        if limit is not None and limit < 0:
            raise PaperReaderError("A limit cannot be negative; 0 gives all papers.")
        self._workspace.upkeep.prepare_search(query=view.query)
        views = self._workspace.views
        return views.papers(views.results(view).rows[: limit or None])


def _warn(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=_caller_level())


def _caller_level() -> int:
    """How far up the stack the program is that called into this package."""
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe(1)))
    ours = takewhile(lambda frame: frame.f_globals.get("__package__") == __package__, frames)
    return 1 + sum(1 for _ in ours)

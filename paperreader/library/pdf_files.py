"""Where each paper's PDF lies: among the user's own files, or in the folder of downloads."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from paperreader.domain.paper import Paper
from paperreader.store.attachments import Attachments
from paperreader.store.database import Database
from paperreader.store.keys import Keys
from paperreader.system.errors import PaperReaderError

# Gives papers, each with its row, what only this machine's files can tell.
Completion = Callable[[Iterable[tuple[int, Paper]]], Iterator[tuple[int, Paper]]]
_UNSAFE_IN_NAME = re.compile(r"[/:*?<>|]")
# No key has a space, so this name is no other paper's.
_PREPRINT = " (arXiv)"


def version_of(path: Path) -> str:
    """What to say of a file that is not the published paper."""
    return "arXiv's version" if path.stem.endswith(_PREPRINT) else ""


class _Pdf(NamedTuple):
    name: str
    # Of its copies.
    paths: list[str]

    @property
    def path(self) -> str | None:
        return next(filter(os.path.isfile, self.paths), None)


class PdfFiles:
    """Each answer looks at the disk, since files come and go behind our back."""

    def __init__(self, database: Database, folder: Callable[[], Path]) -> None:
        """`folder` is where downloads go."""
        self._database, self.folder = database, folder
        self._known: tuple[object, dict[int, list[_Pdf]]] = None, {}

    def of(self, row: int) -> Path | None:
        return next(map(Path, _here(self._by_row().get(row, ()))), None)

    def all(self) -> dict[int, str]:
        """By row, the main PDF of each paper that has one here."""
        found = ((row, next(_here(pdfs), None)) for row, pdfs in self._by_row().items())
        return {row: path for row, path in found if path}

    def missing(self) -> dict[int, str]:
        """By row, where a paper's own PDF was, if it has none here."""
        return {
            row: next(iter(pdfs[0].paths), pdfs[0].name)
            for row, pdfs in self._by_row().items()
            if not any(_here(pdfs))
        }

    def added_to(self, papers: Iterable[tuple[int, Paper]]) -> Iterator[tuple[int, Paper]]:
        known = self._by_row()
        for row, paper in papers:
            paths = tuple(dict.fromkeys(_here(known.get(row, ()))))
            yield row, replace(paper, pdf_paths=paths) if paths else paper

    def download_path(self, key: str, is_preprint: bool = False) -> Path:
        name = _UNSAFE_IN_NAME.sub(lambda sign: f"%{ord(sign[0]):X}", key)
        return self.folder() / f"{name}{_PREPRINT if is_preprint else ''}.pdf"

    def _by_row(self) -> dict[int, list[_Pdf]]:
        """The user's own come first, and the published version before arXiv's."""
        names: list[str] = []
        with suppress(OSError, PaperReaderError):  # a bad config.toml is reported elsewhere
            names = [name for name in os.listdir(self.folder()) if name.endswith(".pdf")]
        database = self._database
        state = names, database.revision("papers"), names and database.revision("marks")
        if state != self._known[0]:
            known: dict[int, list[_Pdf]] = {}
            for one in Attachments(database).all():
                known.setdefault(one.row, []).append(_Pdf(one.name, one.paths))
            keys = {name: unquote(name[:-4].removesuffix(_PREPRINT)) for name in names}
            rows = Keys(database).rows_named(keys.values()) if keys else {}
            for name in sorted(keys, key=lambda name: _PREPRINT in name):
                if row := rows.get(keys[name]):
                    known.setdefault(row, []).append(_Pdf(name, [str(self.folder() / name)]))
            self._known = state, known
        return self._known[1]


def _here(pdfs: Iterable[_Pdf]) -> Iterator[str]:
    return filter(None, (pdf.path for pdf in pdfs))

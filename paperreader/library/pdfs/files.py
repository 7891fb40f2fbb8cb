"""Where each paper's PDF lies: among the user's own files, or in the folder of downloads."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from paperreader.domain.paper import Paper
from paperreader.library.pdfs.contents import PdfContents
from paperreader.store import Store
from paperreader.store.attachments import Attachment
from paperreader.store.log.actions import Use
from paperreader.system.errors import PaperReaderError

# Gives papers, each with its row, what only this machine's files can tell.
Completion = Callable[[Iterable[tuple[int, Paper]]], Iterator[tuple[int, Paper]]]
_UNSAFE_IN_NAME = re.compile(r"[/:*?<>|]")
# No key has a space, so this name is no other paper's.
_PREPRINT = " (arXiv)"


def version_of(path: Path) -> str:
    """Return "arXiv's version" for a downloaded preprint, and otherwise ""."""
    return "arXiv's version" if path.stem.endswith(_PREPRINT) else ""


def absence_of(path: str) -> str:
    """Return what to say of a path that `PdfFiles.missing` gives, and what the user can do."""
    if os.path.isabs(path) and os.path.isfile(path):
        return f"{path} now holds another document. If it is this paper after all, attach it again."
    return f"{path} is missing. If it has moved, import its new folder."


class _Pdf(NamedTuple):
    name: str
    # Of its copies.
    paths: list[str]
    # None for a file in the folder of downloads, which is known by its name.
    attachment: Attachment | None = None


class PdfFiles:
    """Finds the papers' PDFs. Each answer looks at the disk, since files can change at any time."""

    def __init__(self, store: Store, folder: Callable[[], Path], cache: Path) -> None:
        """`folder` is where downloads go, and `cache` where the blocks of PDFs do."""
        self._store = store
        self.folder = folder
        self.cache = cache
        self._contents = PdfContents(store.papers, cache)
        self._known: tuple[object, dict[int, list[_Pdf]]] = None, {}

    def of(self, row: int) -> Path | None:
        """Return the path of a paper's main PDF, if it is here."""
        with self._looking() as known:
            return next(map(Path, self._here(known.get(row, ()))), None)

    def all(self) -> dict[int, str]:
        """Return, by row, the main PDF of each paper that has one here."""
        with self._looking() as known:
            found = ((row, next(self._here(pdfs), None)) for row, pdfs in known.items())
            return {row: path for row, path in found if path}

    def missing(self) -> dict[int, str]:
        """Return, by row, the last known path of each attached PDF that is not here now."""
        with self._looking() as known:
            return {
                row: next(iter(pdfs[0].paths), pdfs[0].name)
                for row, pdfs in known.items()
                if not any(self._here(pdfs))
            }

    def added_to(self, papers: Iterable[tuple[int, Paper]]) -> Iterator[tuple[int, Paper]]:
        """Yield each paper with its `pdf_paths` filled in."""
        with self._looking() as known:
            for row, paper in papers:
                paths = tuple(dict.fromkeys(self._here(known.get(row, ()))))
                yield row, replace(paper, pdf_paths=paths) if paths else paper

    @contextmanager
    def _looking(self) -> Iterator[dict[int, list[_Pdf]]]:
        yield self._by_row()
        self._contents.save()

    def _here(self, pdfs: Iterable[_Pdf]) -> Iterator[str]:
        """Yield one path for each of these PDFs that is here."""
        for _, paths, attachment in pdfs:
            holds = (
                partial(self._contents.holds, attachment=attachment)
                if attachment
                else os.path.isfile
            )
            yield from islice(filter(holds, paths), 1)

    def keep_name(self, row: int, path: Path) -> None:
        """Fix the paper's key if this file is a download, since those are found by their keys."""
        key = self._store.keys.current(row)
        if path in (self.download_path(key), self.download_path(key, is_preprint=True)):
            self._store.keys.hand_out([row], Use.CITED)

    def download_path(self, key: str, is_preprint: bool = False) -> Path:
        name = _UNSAFE_IN_NAME.sub(lambda sign: f"%{ord(sign[0]):X}", key)
        return self.folder() / f"{name}{_PREPRINT if is_preprint else ''}.pdf"

    def _by_row(self) -> dict[int, list[_Pdf]]:
        """Return each paper's PDFs: the user's own first, and the published one before arXiv's."""
        names: list[str] = []
        with suppress(OSError, PaperReaderError):  # a bad config.toml is reported elsewhere
            names = [name for name in os.listdir(self.folder()) if name.endswith(".pdf")]
        store = self._store
        state = names, store.database.revision("papers"), names and store.database.revision("marks")
        if state != self._known[0]:
            known: dict[int, list[_Pdf]] = {}
            for attachment in store.attachments.all():
                known.setdefault(attachment.row, []).append(
                    _Pdf(attachment.name, attachment.paths, attachment)
                )
            keys = {name: unquote(name[:-4].removesuffix(_PREPRINT)) for name in names}
            rows = store.keys.rows_named(keys.values()) if keys else {}
            for name in sorted(keys, key=lambda name: _PREPRINT in name):
                if row := rows.get(keys[name]):
                    known.setdefault(row, []).append(_Pdf(name, [str(self.folder() / name)]))
            self._known = state, known
        return self._known[1]

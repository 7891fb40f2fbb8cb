"""Reading a PDF in a child process, so that no file can crash or hang the caller; and the cache."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from paperreader.document.checks import check_file
from paperreader.domain.document import Block, Document
from paperreader.system.errors import PaperReaderError, explaining
from paperreader.system.files import write_atomically
from paperreader.system.jobs import ChildProcess, ChildStoppedError
from paperreader.system.progress import SILENT, Progress

T = TypeVar("T")
# Raise it when the parser's results change, so that old blocks are made again.
_PARSER = 1
# For one page, or one picture.
PATIENCE_SECONDS = 20.0
_MOST_MEMORY = 4 << 30
_FIRST_PAGES = 2


class PdfReader:
    """For one file. Its methods wait, and may be called on any thread, one at a time."""

    def __init__(self, path: Path, cache: Path) -> None:
        self.path, self._cache = path, cache
        self._child: ChildProcess | None = None
        self._digest = ""

    def opening(self) -> Document:
        """The whole of it if that is cached, and else its first pages."""
        return self._cached() or self._parsed(_FIRST_PAGES, SILENT)

    def whole(self, progress: Progress = SILENT) -> Document:
        return self._cached() or self._parsed(None, progress)

    def call(
        self, function: str | Callable[..., T], *arguments: object, progress: Progress = SILENT
    ) -> T:
        """In the child, with the path before the arguments."""
        self._child = child = self._child or ChildProcess(_MOST_MEMORY)
        try:
            return child.call(function, (self.path, *arguments), progress, PATIENCE_SECONDS)
        except (ChildStoppedError, RuntimeError) as error:
            self.close()
            cause = "takes too long to read" if child.is_overdue else "cannot be read"
            raise PaperReaderError(
                f"{self.path} {cause}: it may be damaged. Try it in a viewer."
            ) from error

    def close(self) -> None:
        """It also ends a call that another thread is waiting for."""
        if child := self._child:
            self._child = None
            child.close()

    @property
    def digest(self) -> str:
        """Of the file's content."""
        if not self._digest:
            check_file(self.path)
            with explaining(f"read {self.path}"), self.path.open("rb") as file:
                self._digest = hashlib.file_digest(file, "sha256").hexdigest()[:32]
        return self._digest

    def _cached(self) -> Document | None:
        with suppress(OSError, ValueError, TypeError, KeyError):
            stored = json.loads((self._cache / f"{self.digest}.json").read_bytes())
            if stored["parser"] == _PARSER:
                blocks = tuple(map(Block.from_stored, stored["blocks"]))
                return Document(stored["pages"], blocks, stored["scanned"])
        return None

    def _parsed(self, pages: int | None, progress: Progress) -> Document:
        document: Document = self.call(
            "paperreader.document.parsing:parse", pages, progress=progress
        )
        if document.is_whole:
            with suppress(OSError, PaperReaderError):
                self._store(document)
        return document

    def _store(self, document: Document) -> None:
        blocks = [block.stored() for block in document.blocks]
        stored: dict[str, Any] = {
            "parser": _PARSER,
            "pages": document.pages,
            "scanned": document.scanned,
            "blocks": blocks,
        }
        self._cache.mkdir(parents=True, exist_ok=True)
        write_atomically(self._cache / f"{self.digest}.json", [json.dumps(stored).encode()])

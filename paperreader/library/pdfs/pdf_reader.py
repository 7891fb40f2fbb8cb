"""Reading a PDF in a child process, so that no file can crash or hang the caller; and the cache."""

import json
import queue
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from paperreader.document.checks import digest_of
from paperreader.domain.document import Annotation, Block, Document, FirstPage
from paperreader.system.errors import PaperReaderError
from paperreader.system.files import write_atomically
from paperreader.system.jobs import ChildProcess, ChildStoppedError
from paperreader.system.progress import SILENT, Progress

T = TypeVar("T")
# Raise it when the parser's results change, so that old blocks are made again.
_PARSER = 4
# For one page, or one picture.
PATIENCE_SECONDS = 20.0
_MOST_MEMORY = 4 << 30
_FIRST_PAGES = 2
_CHILDREN = 2


class PdfReader:
    """For one file at a time. Its methods wait, and may be called on any thread, one at a time."""

    def __init__(self, path: Path, cache: Path, digest: str = "") -> None:
        """With a `digest`, the cache is asked for that content, whatever the file has now."""
        self.path, self._cache, self._digest = path, cache, digest
        self._child: ChildProcess | None = None

    def turn_to(self, path: Path) -> None:
        """The child stays, since starting one takes as long as ten pages."""
        self.path, self._digest = path, ""

    def cached_first_page(self) -> FirstPage | None:
        with suppress(TypeError, KeyError):
            return FirstPage(**self.load(".first")["page"])
        return None

    def first_page(self) -> FirstPage:
        if cached := self.cached_first_page():
            return cached
        page: FirstPage = self.call("paperreader.document.first_page:first_page_of")
        self.save(".first", page=page._asdict())
        return page

    def annotations(self) -> list[Annotation]:
        with suppress(TypeError, KeyError):
            return [Annotation(**one) for one in self.load(".annotations")["all"]]
        found: list[Annotation] = self.call("paperreader.document.annotations:annotations_of")
        self.save(".annotations", all=[one._asdict() for one in found])
        return found

    def opening(self) -> Document:
        """The whole of it if that is cached, and else its first pages."""
        return self.cached() or self._parsed(_FIRST_PAGES, SILENT)

    def whole(self, progress: Progress = SILENT) -> Document:
        return self.cached() or self._parsed(None, progress)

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
        self._digest = self._digest or digest_of(self.path)
        return self._digest

    def cached(self) -> Document | None:
        with suppress(ValueError, TypeError, KeyError):
            stored = self.load("")
            blocks = tuple(map(Block.from_stored, stored["blocks"]))
            return Document(
                stored["pages"], blocks, stored["scanned"], labels=tuple(stored["labels"])
            )
        return None

    def _parsed(self, pages: int | None, progress: Progress) -> Document:
        document: Document = self.call(
            "paperreader.document.parsing:parse", pages, progress=progress
        )
        if document.is_whole:
            blocks = [block.stored() for block in document.blocks]
            self.save(
                "",
                pages=document.pages,
                scanned=document.scanned,
                labels=document.labels,
                blocks=blocks,
            )
        return document

    def load(self, kind: str) -> dict[str, Any]:
        """From the cache. Empty unless this parser has left it, whole."""
        with suppress(OSError, ValueError, TypeError, KeyError):
            stored = json.loads((self._cache / f"{self.digest}{kind}.json").read_bytes())
            if stored["parser"] == _PARSER:
                return dict(stored)
        return {}

    def save(self, kind: str, **values: object) -> None:
        text = json.dumps({"parser": _PARSER, **values})
        with suppress(OSError, PaperReaderError):
            self._cache.mkdir(parents=True, exist_ok=True)
            write_atomically(self._cache / f"{self.digest}{kind}.json", [text.encode()])


def read_each(
    paths: Sequence[Path], cache: Path, read: Callable[[PdfReader], T]
) -> Generator[tuple[Path, T | PaperReaderError], None, None]:
    """In order, two at a time. A file that cannot be read gives its error, and stops no other."""
    readers = [PdfReader(Path(), cache) for _ in range(_CHILDREN)]
    idle: queue.SimpleQueue[PdfReader] = queue.SimpleQueue()
    for reader in readers:
        idle.put(reader)

    def attempt(path: Path) -> T | PaperReaderError:
        reader = idle.get()
        try:
            reader.turn_to(path)
            return read(reader)
        except PaperReaderError as error:
            return error
        finally:
            idle.put(reader)

    pool = ThreadPoolExecutor(_CHILDREN)
    try:
        yield from zip(paths, pool.map(attempt, paths), strict=True)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for reader in readers:
            reader.close()

"""Reading a PDF in a child process, so that no file can crash or hang the caller; and the cache."""

import json
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any, TypeVar, TypeVarTuple

from paperreader.document.checks import digest_of
from paperreader.document.tasks import read_annotations, read_blocks, read_first_page
from paperreader.domain.document import Annotation, Block, Document, FirstPage
from paperreader.system.child import ChildProcess, ChildStoppedError
from paperreader.system.errors import PaperReaderError
from paperreader.system.files import write_atomically
from paperreader.system.progress import SILENT, Progress
from paperreader.system.threads import side_by_side

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
# Raise it when the parser's results change, so that old blocks are made again.
_PARSER = 8
# For one page, or one picture.
PATIENCE_SECONDS = 20.0
_MOST_MEMORY = 4 << 30
_FIRST_PAGES = 2
_CHILDREN = 2


class PdfReader:
    """Reads a PDF, or what is cached of it. Any thread may call its methods, one at a time."""

    def __init__(self, path: Path, cache: Path, digest: str = "") -> None:
        """With a `digest`, the cache is asked for that content, whatever the file has now."""
        self.path = path
        self._cache = cache
        self._digest = digest
        self._child: ChildProcess | None = None

    def turn_to(self, path: Path) -> None:
        """Go on with another file. The child stays: starting one takes as long as ten pages."""
        self.path = path
        self._digest = ""

    def cached_first_page(self) -> FirstPage | None:
        with suppress(TypeError, KeyError):
            return FirstPage(**self.load(".first")["page"])
        return None

    def first_page(self) -> FirstPage:
        if cached := self.cached_first_page():
            return cached
        page = self.call(read_first_page, ())
        self.save(".first", page=page._asdict())
        return page

    def annotations(self) -> list[Annotation]:
        with suppress(TypeError, KeyError):
            return [Annotation(**stored) for stored in self.load(".annotations")["all"]]
        found = self.call(read_annotations, ())
        self.save(".annotations", all=[annotation._asdict() for annotation in found])
        return found

    def opening(self) -> Document:
        """Return the whole document if it is cached, and otherwise only its first pages."""
        return self.cached() or self._parsed(_FIRST_PAGES, SILENT)

    def whole(self, progress: Progress = SILENT) -> Document:
        return self.cached() or self._parsed(None, progress)

    def call(
        self,
        function: Callable[[Path, *Arguments, Progress], T],
        arguments: tuple[*Arguments],
        progress: Progress = SILENT,
    ) -> T:
        """Call a function in the child process, with the PDF's path as its first argument."""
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
        """End the child process, and with it any call that another thread is waiting for."""
        if child := self._child:
            self._child = None
            child.close()

    @property
    def digest(self) -> str:
        self._digest = self._digest or digest_of(self.path)
        return self._digest

    def cached(self) -> Document | None:
        """Return the whole document if it has been parsed before."""
        with suppress(ValueError, TypeError, KeyError):
            stored = self.load("")
            blocks = tuple(map(Block.from_stored, stored["blocks"]))
            return Document(
                stored["pages"], blocks, stored["scanned"], labels=tuple(stored["labels"])
            )
        return None

    def _parsed(self, pages: int | None, progress: Progress) -> Document:
        document = self.call(read_blocks, (pages,), progress)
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
        """Return what `save` has cached, or {} if it is missing, damaged or outdated."""
        with suppress(OSError, ValueError, TypeError, KeyError):
            stored = json.loads((self._cache / f"{self.digest}{kind}.json").read_bytes())
            if stored["parser"] == _PARSER:
                return dict(stored)
        return {}

    def save(self, kind: str, **values: object) -> None:
        """Cache some values under the file's content. A failure to do so is ignored."""
        text = json.dumps({"parser": _PARSER, **values})
        with suppress(OSError, PaperReaderError):
            self._cache.mkdir(parents=True, exist_ok=True)
            write_atomically(self._cache / f"{self.digest}{kind}.json", [text.encode()])


def read_each(
    paths: Sequence[Path], cache: Path, read: Callable[[PdfReader], T]
) -> Generator[tuple[Path, T | PaperReaderError], None, None]:
    """Yield each path with `read`'s result, in order. A file that fails gives its error."""

    def attempt(reader: PdfReader, path: Path) -> T | PaperReaderError:
        reader.turn_to(path)
        try:
            return read(reader)
        except PaperReaderError as error:
            return error

    with ExitStack() as stack:
        readers = [stack.enter_context(closing(PdfReader(Path(), cache))) for _ in range(_CHILDREN)]
        results = stack.enter_context(closing(side_by_side(attempt, readers, paths)))
        yield from zip(paths, results, strict=True)

"""Opens a file, a .gz file or standard input, within the size limit."""

import gzip
import io
import sys
import tempfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, TextIO

from paperreader.formats import limits
from paperreader.system.errors import PaperReaderError, explaining

STANDARD_INPUT = Path("-")
_CHUNK = 1 << 20


@dataclass(frozen=True)
class InputFile:
    """An open file to import, which can be read from its start any number of times."""

    name: str
    data: IO[bytes]
    size: int
    encoding: str = "utf-8-sig"
    # Returns the text of all the .bib files of the same import, which BibTeX would read as one.
    companions: Callable[[], str] = str
    # Returns the library's row for a title or link. A match shows that a line of a list is a paper.
    find: Callable[[str], int | None] = lambda _: None
    # Its reader counts here, by kind, what it has left out.
    left_out: Counter[str] = field(default_factory=Counter)

    @contextmanager
    def text(self, newline: str | None = None) -> Iterator[TextIO]:
        self.data.seek(0)
        reader = io.TextIOWrapper(self.data, encoding=self.encoding, newline=newline)
        try:
            yield reader
        finally:
            if not self.data.closed:
                reader.detach()

    def read_text(self, length: int = -1) -> str:
        with self.text() as text:
            return text.read(length)

    def start(self) -> str:
        """Return the first 64K characters. Raise UnicodeError if they look like binary data."""
        start = self.read_text(1 << 16)
        if start.count("\0") > len(start) // 100:
            raise UnicodeError("it is full of NUL bytes")
        return start


@contextmanager
def opened(
    path: Path, encoding: str | None = None, skip_empty: bool = False
) -> Iterator[InputFile]:
    """Open an input, and turn errors that occur while it is read into messages for the user.

    An empty file is an error, unless `skip_empty` is set.
    """
    name = "standard input" if path == STANDARD_INPUT else str(path)
    try:
        b"a".decode(encoding or "utf-8", errors="ignore")
    except (LookupError, UnicodeError) as error:
        raise PaperReaderError(
            f"{encoding!r} is not an encoding; try gb18030 or cp1252."
        ) from error
    try:
        with explaining(f"read {name}"), ExitStack() as stack:
            data = (
                sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb"))
            )
            if not data.seekable():
                data = _spooled(data, stack, "is")
            if data.seek(0, io.SEEK_END) > limits.FILE_BYTES:
                raise limits.too_many_bytes()
            if path.suffix.lower() == ".gz":
                data.seek(0)
                data = _spooled(gzip.GzipFile(fileobj=data), stack, "unpacks to")
            size = data.seek(0, io.SEEK_END)
            if not size and not skip_empty:
                raise PaperReaderError(f"{name} is empty.")
            yield InputFile(name, data, size, encoding or "utf-8-sig")
    except limits.TooLargeError as error:
        raise PaperReaderError(f"{name} {error}. Nothing was imported.") from error
    except (EOFError, zlib.error) as error:
        raise PaperReaderError(f"{name} is a cut-off or damaged .gz file.") from error
    except UnicodeError as error:
        raise PaperReaderError(
            f"{name} is not {encoding or 'UTF-8'} text. Save it as UTF-8, or name its encoding: "
            "`paperreader import --encoding gb18030` (or cp1252, utf-16…)."
        ) from error


def _spooled(source: IO[bytes] | gzip.GzipFile, stack: ExitStack, verb: str) -> IO[bytes]:
    """Copy a stream to a temporary file. `verb` is for the message if the stream is too large."""
    spool = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    while chunk := source.read(_CHUNK):
        if spool.tell() + len(chunk) > limits.FILE_BYTES:
            raise limits.too_many_bytes(verb)
        spool.write(chunk)
    return spool

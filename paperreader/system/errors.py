"""The one exception that users see."""

from collections.abc import Iterator
from contextlib import contextmanager


class PaperReaderError(Exception):
    """An expected failure. Its message names the cause and what to do next."""


class LibraryUpgradedError(PaperReaderError):
    """A newer version has migrated the library, so this one can store nothing more."""


@contextmanager
def explaining(action: str) -> Iterator[None]:
    """Turn a file system failure into "Cannot <action>: <cause>"."""
    try:
        yield
    except OSError as error:
        raise PaperReaderError(f"Cannot {action}: {error.strerror or error}.") from error
